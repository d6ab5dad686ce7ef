# Sets `archives` to Debian's static libraries, and `notices` to the commands that copy their
# licences to `stage`. `missing` names the variables of those that are not found.

# bundle(PACKAGE NAMES...) finds a static library, and the notice that its Debian package has.
macro(bundle package)
    set(names ${ARGN})
    list(TRANSFORM names REPLACE ".+" "lib\\0.a")
    find_library(PLEAT_ARCHIVE_${package} NAMES ${names})
    find_file(PLEAT_NOTICE_${package} copyright PATHS /usr/share/doc/${package} NO_DEFAULT_PATH)
    list(APPEND archives ${PLEAT_ARCHIVE_${package}})
    list(APPEND notices COMMAND ${CMAKE_COMMAND} -E copy ${PLEAT_NOTICE_${package}}
         ${stage}/pleat/licenses/${ARGV1}.txt)
    if(NOT PLEAT_ARCHIVE_${package} OR NOT PLEAT_NOTICE_${package})
        list(APPEND missing PLEAT_ARCHIVE_${package} PLEAT_NOTICE_${package})
    endif()
endmacro()

bundle(libjansson-dev jansson)
bundle(libmsgpack-dev msgpack-c msgpackc)
bundle(libxxhash-dev xxhash)
bundle(libzstd-dev zstd)
bundle(zlib1g-dev zlib z)
