# Builds the release, then builds and tests pleat on each system itself, and runs the release there.
name: systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
      - run: tar -czf sources.tar.gz -C build-release sources
      - uses: actions/upload-artifact@v4
        with:
          name: sources
          path: sources.tar.gz

  test:
    needs: release
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {platform: linux-x64, runner: ubuntu-24.04, shell: bash, program: pleat}
          - {platform: macos-arm64, runner: macos-15, shell: bash, program: pleat}
          - {platform: windows-x64, runner: windows-2025, shell: "msys2 {0}", program: pleat.exe}
    defaults:
      run:
        shell: ${{ matrix.shell }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: CLANG64
          pacboy: clang:p cmake:p ninja:p python:p
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Build
        run: |
          cmake -E tar xf sources.tar.gz
          cmake -S . -B build -G Ninja -DPLEAT_SOURCES="$PWD/sources"
          cmake --build build --target pleat addon c_tests
      - name: Run the C tests
        run: ctest --test-dir build --label-regex '^c$' --parallel 3 --output-on-failure --no-tests=error
      - name: Run the released program
        env:
          PLEAT: ${{ github.workspace }}/pleat-${{ matrix.platform }}/${{ matrix.program }}
        run: |
          cmake -E tar xf pleat-${{ matrix.platform }}.zip
          python3 -m unittest tests.release.test_program
