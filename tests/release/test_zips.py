"""The zips of a platform, in the folder that PLEAT_ZIPS names. scripts/release runs its class."""

import os
import re
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

from tests.cli.harness import PROJECT

HEADER = (PROJECT / "modifier" / "pleat.h").read_text()
API = set(re.findall(r"PLEAT_API[^;(#]*\b(pleat_\w+)\(", HEADER))


def output(*words, **options):
    return subprocess.check_output(words, text=True, **options)


class Zips:
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        for name in ("pleat", "pleat-blender"):
            archive = Path(os.environ["PLEAT_ZIPS"], f"{name}-{cls.platform}.zip").resolve()
            output("cmake", "-E", "tar", "xf", archive, cwd=cls.folder)
        cls.program = cls.folder / f"pleat-{cls.platform}" / cls.program_name
        cls.library = cls.folder / "pleat" / cls.library_name
        cls.binaries = (cls.program, cls.library)

    def test_both_have_the_licences(self):
        for binary in self.binaries:
            self.assertTrue(binary.with_name("LICENSE").exists())
            self.assertLessEqual({"jansson", "msgpack-c", "xxhash", "zlib", "zstd", "zig"},
                                 {path.stem for path in binary.with_name("licenses").iterdir()})

    def test_they_do_not_name_the_folder_that_they_were_built_in(self):
        for binary in self.binaries:
            self.assertFalse(bytes(PROJECT / "build-release") in binary.read_bytes(), binary)

    def test_the_manifest_names_the_platform(self):
        manifest = tomllib.loads(self.library.with_name("blender_manifest.toml").read_text())
        self.assertEqual(manifest["platforms"], [self.platform])

    def test_the_library_exports_the_api_and_no_more(self):
        self.assertIn("pleat_advance", API)
        self.assertEqual(self.exports(), API)

    def test_the_kernels_use_every_width_of_vector(self):
        for binary in self.binaries:
            code = output("llvm-objdump", "-d", "--no-show-raw-insn", binary)
            for instruction in self.vector_instructions:
                self.assertTrue(re.search(instruction, code), f"{binary} has no {instruction}")


class X64(Zips):
    vector_instructions = (r"\tmulps.*%xmm", r"\tvfmadd\d+ps.*%ymm", r"\tvfmadd\d+ps.*%zmm")


class Linux(X64, unittest.TestCase):
    platform, program_name, library_name = "linux-x64", "pleat", "libpleat.so"

    def exports(self):
        return set(output("nm", "-D", "--defined-only", "-j", self.library).split())

    def test_no_symbol_is_newer_than_glibc_2_28(self):
        for binary in self.binaries:
            versions = re.findall(r"GLIBC_2\.(\d+)", output("objdump", "-T", binary))
            self.assertLessEqual(max(map(int, versions)), 28)

    def test_they_need_only_glibc(self):
        for binary in self.binaries:
            needed = re.findall(r"NEEDED +([^.]+)", output("objdump", "-p", binary))
            self.assertIn("libc", needed)
            self.assertLessEqual(set(needed),
                                 {"libc", "libm", "libdl", "libpthread", "ld-linux-x86-64"})

    def test_the_program_runs_in_a_root_that_has_only_glibc(self):
        root = self.folder / "root"
        shutil.copytree(self.program.parent, root)
        for library in re.findall(r"(/\S+) \(", output("ldd", self.program)):
            output("cp", "--parents", "--dereference", library, root)
        (root / "tmp").mkdir()
        as_root = () if os.geteuid() == 0 else ("unshare", "--map-root-user")
        chroot = shutil.which("chroot", path="/usr/sbin:/usr/bin")
        for command in ("simulate examples/hang.json --frames 3 --quiet", "view hang",
                        "export hang --usd hang.usda"):
            output(*as_root, chroot, root, "/pleat", *command.split())
        self.assertIn("<canvas", (root / "hang.html").read_text())
        self.assertIn("#usda", (root / "hang.usda").read_text())

    def test_the_program_runs_on_the_oldest_x64_processor(self):
        command = ("qemu-x86_64", "-cpu", "Opteron_G1", self.program)
        self.assertIn("128-bit vectors", output(*command, "devices", env={
            "PATH": os.environ["PATH"], "OCL_ICD_VENDORS": str(self.program.parent)}))
        output(*command, "simulate", self.program.with_name("examples") / "sphere.json", "--quiet",
               "--device", "cpu", "--frames", "2", "-o", self.folder / "old")


class Windows(X64, unittest.TestCase):
    platform, program_name, library_name = "windows-x64", "pleat.exe", "pleat.dll"

    def exports(self):
        table = output("llvm-readobj", "--coff-exports", self.library)
        return set(re.findall(r"Name: (\S+)", table))

    def test_they_need_only_what_comes_with_windows(self):
        for binary in self.binaries:
            imports = output("llvm-readobj", "--coff-imports", binary)
            needed = re.findall(r"name: (\S+)", imports.lower())
            self.assertIn("kernel32.dll", needed)
            for name in needed:
                self.assertRegex(name, r"^(kernel32|shell32|ws2_32|ucrtbase|api-ms-win-.*)\.dll")

    def test_they_copy_memory_with_the_systems_fast_routines(self):
        for binary in self.binaries:
            symbols = re.findall(r"Symbol: (\S+)", output("llvm-readobj", "--coff-imports", binary))
            self.assertLessEqual({"memcpy", "memmove", "memset"}, set(symbols))


class Macos(Zips, unittest.TestCase):
    platform, program_name, library_name = "macos-arm64", "pleat", "libpleat.dylib"
    vector_instructions = (r"\tfmla\.4s",)

    def exports(self):
        table = output("llvm-objdump", "--macho", "--exports-trie", self.library)
        return set(re.findall(r" _([a-zA-Z]\w*)$", table, re.M))  # the linker's own start with __

    def test_every_symbol_is_found_in_the_systems_library(self):
        for binary in self.binaries:
            needed = output("llvm-nm", "-m", "--undefined-only", binary).splitlines()
            self.assertTrue(any("_malloc" in line for line in needed))
            self.assertEqual([line for line in needed if "(from libSystem)" not in line], [])

    def test_they_are_signed_and_for_macos_11(self):
        """Apple silicon runs no code without a signature, though it need be nobody's."""
        for binary in self.binaries:
            headers = output("llvm-objdump", "--macho", "--private-headers", binary)
            for part in ("ARM64", "LC_CODE_SIGNATURE", "minos 11.0"):
                self.assertIn(part, headers)

    def test_the_program_may_be_run(self):
        self.assertTrue(self.program.stat().st_mode & 0o100)
