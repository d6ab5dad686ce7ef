#include "gpu/opencl/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include "base/os/drivers/user_cache.h"
#include "base/os/file.h"
#include "base/os/folder.h"

/* A cache file is a checksum and then the driver's binary, since drivers crash on damaged ones. */
enum {
    CHECKSUM_BYTES = sizeof(uint64_t),
    LARGEST_CACHE_BYTES = 256 << 20,
};

typedef struct Build {
    ProgramTarget target;
    char options[64];
    uint64_t key;
    bool has_cache;
    Path folder;
    Path file;
    CharArray bytes;
} Build;

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

static void name_cache_file(Build *build)
{
    static const cl_device_info names[] = {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION,
                                           CL_DRIVER_VERSION};
    build->key = hash_text(build->options, hash_text((const char *)opencl_source, 0));
    for (int index = 0; index < ARRAY_LENGTH(names); index++) {
        OpenClText fact = opencl_device_text(build->target.cl, build->target.device, names[index]);
        build->key = hash_text(fact.text, build->key);
    }
    Error unused;
    build->has_cache = user_cache_folder(&build->folder) &&
                       path_format(&build->file, &unused, "%s/kernels-%016" PRIx64 ".bin",
                                   build->folder.text, build->key) == STATUS_OK;
}

static uint64_t checksum(const Build *build)
{
    size_t size = (size_t)build->bytes.count - CHECKSUM_BYTES;
    return XXH3_64bits_withSeed(build->bytes.items + CHECKSUM_BYTES, size, build->key);
}

static cl_int compile(const Build *build, cl_program program)
{
    return build->target.cl->BuildProgram(program, 1, &build->target.device, build->options, NULL,
                                          NULL);
}

/* Or NULL. */
static cl_program load_binary(Build *build)
{
    Error unused;
    if (!build->has_cache ||
        file_read(build->file.text, LARGEST_CACHE_BYTES, &build->bytes, &unused) != STATUS_OK ||
        build->bytes.count <= CHECKSUM_BYTES) {
        return NULL;
    }
    uint64_t expected = checksum(build);
    if (memcmp(build->bytes.items, &expected, CHECKSUM_BYTES) != 0) {
        return NULL;
    }
    const ProgramTarget *target = &build->target;
    const unsigned char *binary = (const unsigned char *)build->bytes.items + CHECKSUM_BYTES;
    size_t size = (size_t)build->bytes.count - CHECKSUM_BYTES;
    cl_program program = target->cl->CreateProgramWithBinary(target->context, 1, &target->device,
                                                             &size, &binary, NULL, NULL);
    if (program && compile(build, program) != CL_SUCCESS) {
        target->cl->ReleaseProgram(program);
        return NULL;
    }
    return program;
}

static void save_binary(Build *build, cl_program program)
{
    const OpenCl *cl = build->target.cl;
    Error unused;
    size_t size = 0;
    if (!build->has_cache || folder_make(build->folder.text, &unused) != STATUS_OK ||
        cl->GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) !=
            CL_SUCCESS ||
        array_resize(&build->bytes, CHECKSUM_BYTES + size) != STATUS_OK) {
        return;
    }
    char *binary = build->bytes.items + CHECKSUM_BYTES;
    if (cl->GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) ==
        CL_SUCCESS) {
        uint64_t sum = checksum(build);
        memcpy(build->bytes.items, &sum, CHECKSUM_BYTES);
        (void)file_write(build->file.text, build->bytes.items, (size_t)build->bytes.count, &unused);
    }
}

static Status report_log(Build *build, cl_program program, cl_int code, Error *error)
{
    const ProgramTarget *target = &build->target;
    size_t size = 0;
    target->cl->GetProgramBuildInfo(program, target->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    TRY(array_resize_zeroed(&build->bytes, size + 1));
    target->cl->GetProgramBuildInfo(program, target->device, CL_PROGRAM_BUILD_LOG, size,
                                    build->bytes.items, NULL);
    return FAIL(error, STATUS_DEVICE, "the driver cannot compile the kernels (OpenCL error %d): %s",
                code, build->bytes.items);
}

static Status compile_source(Build *build, cl_program *program, Error *error)
{
    const char *source = (const char *)opencl_source;
    cl_int code = CL_SUCCESS;
    *program =
        build->target.cl->CreateProgramWithSource(build->target.context, 1, &source, NULL, &code);
    if (!*program) {
        return FAIL(error, STATUS_DEVICE, "the driver refuses the kernels (OpenCL error %d)", code);
    }
    code = compile(build, *program);
    if (code != CL_SUCCESS) {
        return report_log(build, *program, code, error);
    }
    save_binary(build, *program);
    return STATUS_OK;
}

Status program_build(ProgramTarget target, cl_program *program, Error *error)
{
    Build build = {.target = target};
    /* Without -w, some drivers print warnings on the user's terminal. */
    (void)snprintf(build.options, sizeof build.options, "-cl-std=CL1.2 -w -DLANE_COUNT=%d",
                   target.lane_count);
    name_cache_file(&build);
    *program = load_binary(&build);
    Status status = *program ? STATUS_OK : compile_source(&build, program, error);
    array_free(&build.bytes);
    return status;
}
