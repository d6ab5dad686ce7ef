/* Writes a frame as an OBJ file. */
#include <stdlib.h>

#include "scene/export/shape.h"

Status scene_write_obj(const Scene *scene, const State *state, const char *path, Error *error)
{
    int count = model_soft_count(&scene->model);
    Shape *shapes = calloc(count, sizeof *shapes);
    ObjObject *objects = calloc(count, sizeof *objects);
    Status status = shapes && objects ? STATUS_OK : STATUS_NO_MEMORY;
    for (int index = 0; status == STATUS_OK && index < count; index++) {
        status = shape_from_mesh(&shapes[index], scene, state, index);
        objects[index] = (ObjObject){shapes[index].name, &shapes[index].surface, NULL};
    }
    if (status == STATUS_OK) {
        status = obj_write(path, objects, count, error);
    }
    for (int index = 0; shapes && index < count; index++) {
        shape_free(&shapes[index]);
    }
    free(shapes);
    free(objects);
    return status;
}
