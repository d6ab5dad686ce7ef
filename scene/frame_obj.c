/* Writes a frame as an OBJ file. */
#include <stdlib.h>

#include "scene/scene.h"

static Status export_object(const Scene *scene, const State *state, int index, Surface *surface,
                            ObjObject *object)
{
    int solid = index - state->meshes.count;
    if (solid < 0) {
        *object = (ObjObject){scene->origins.items[index].name, surface, NULL};
        return reference_export_mesh(scene->model.cloths.items[index].reference,
                                     &state->meshes.items[index], surface);
    }
    *object = (ObjObject){scene->solid_origins.items[solid].name, surface, NULL};
    const SolidState *own = &state->solids.items[solid];
    IntArray nodes = {0};
    Status status = solid_mesh_surface(&own->mesh, own->positions.items, surface, &nodes);
    array_free(&nodes);
    return status;
}

Status scene_write_obj(const Scene *scene, const State *state, const char *path, Error *error)
{
    int count = state->meshes.count + state->solids.count;
    Surface *surfaces = calloc(count, sizeof *surfaces);
    ObjObject *objects = calloc(count, sizeof *objects);
    Status status = surfaces && objects ? STATUS_OK : STATUS_NO_MEMORY;
    for (int index = 0; status == STATUS_OK && index < count; index++) {
        status = export_object(scene, state, index, &surfaces[index], &objects[index]);
    }
    if (status == STATUS_OK) {
        status = obj_write(path, objects, count, error);
    }
    for (int index = 0; surfaces && index < count; index++) {
        surface_free(&surfaces[index]);
    }
    free(surfaces);
    free(objects);
    return status;
}
