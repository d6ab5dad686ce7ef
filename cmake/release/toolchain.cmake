# Builds for PLEAT_PLATFORM with the zig that scripts/configure-release installs.
cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build-release/tools)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES PLEAT_PLATFORM)

# zig leaves both off, where gcc and clang have them on. No wider vectors are used by this alone.
set(x64_flags "-mevex512 -fomit-frame-pointer")

if(PLEAT_PLATFORM STREQUAL linux-x64)
    set(CMAKE_SYSTEM_NAME Linux)
    set(CMAKE_SYSTEM_PROCESSOR x86_64)
    set(triple x86_64-linux-gnu.2.28)
    set(flags ${x64_flags})
elseif(PLEAT_PLATFORM STREQUAL windows-x64)
    set(CMAKE_SYSTEM_NAME Windows)
    set(CMAKE_SYSTEM_PROCESSOR AMD64)
    set(triple x86_64-windows-gnu)
    set(flags ${x64_flags})
    set(CMAKE_RC_COMPILER ${tools}/rc)
    set(CMAKE_C_STANDARD_LIBRARIES ${tools}/ucrt.lib CACHE STRING "See ucrt.def")
    set(CMAKE_CROSSCOMPILING_EMULATOR wine)
elseif(PLEAT_PLATFORM STREQUAL macos-arm64)
    set(CMAKE_SYSTEM_NAME Darwin)
    set(CMAKE_SYSTEM_PROCESSOR arm64)
    set(triple aarch64-macos.11.0)
    set(CMAKE_INSTALL_NAME_DIR @loader_path) # and not the folder that it was built in
    set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
    set(CMAKE_INSTALL_NAME_TOOL false) # CMake wants one named, though nothing is installed
endif()

set(CMAKE_C_COMPILER ${tools}/ziglang/zig cc -target ${triple})
set(CMAKE_AR ${tools}/ar)
set(CMAKE_RANLIB ${tools}/ranlib)
# zig builds the C runtime again for each choice of these two, so CMake's own trials get them too.
set(CMAKE_C_FLAGS_INIT "-O2 -s ${flags}")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_SKIP_RPATH ON)
