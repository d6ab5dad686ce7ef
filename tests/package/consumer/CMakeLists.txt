# A project outside the tree, as docs/install.md shows it. The test copies embed.c beside this file.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

if(PLEAT_URL)
    include(FetchContent)
    FetchContent_Declare(pleat GIT_REPOSITORY ${PLEAT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(pleat)
else()
    find_package(pleat 0.1 REQUIRED)
endif()

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE pleat::pleat)
