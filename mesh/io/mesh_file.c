#include "mesh/io/mesh_file.h"

#include "base/os/path.h"
#include "mesh/io/gltf/gltf.h"
#include "mesh/io/pattern/pattern.h"

static Status read_gltf_mesh(const char *path, ObjFile *file, Error *error)
{
    GltfFile gltf = {0};
    TRY(gltf_read(path, NULL, &gltf, error));
    *file = gltf.mesh;
    gltf.mesh = (ObjFile){0};
    gltf_file_free(&gltf);
    return STATUS_OK;
}

Status mesh_file_read(const char *path, ObjFile *file, Error *error)
{
    if (gltf_is_path(path)) {
        return read_gltf_mesh(path, file, error);
    }
    return path_has_extension(path, ".json") ? pattern_read(path, file, error)
                                             : obj_read(path, file, error);
}
