/* Until a solid cracks, its frames leave out the tetrahedra, which the scene has. */
#include "scene/cache/solid_file.h"

#include <stdio.h>
#include <string.h>

static const char *const VELOCITY_NAMES[VELOCITY_KINDS] = {[VELOCITY_NOW] = "velocity",
                                                           [VELOCITY_BEFORE] = "velocity_before",
                                                           [VELOCITY_MEAN] = "velocity_mean"};

Status filled_put(ArchiveWriter *writer, const SolidOrigin *origin, const SolidMesh *mesh)
{
    const char *object = origin->input->object;
    if (origin->input->tetrahedra.count > 0) {
        return STATUS_OK;
    }
    TRY(archive_put(writer, object, "filled_of", COLUMN_DOUBLES, &origin->checksum, 1));
    TRY(archive_put_array(writer, object, "filled_positions", COLUMN_DOUBLES, &mesh->positions));
    return archive_put_array(writer, object, "filled_tetrahedra", COLUMN_INTS, &mesh->tetrahedra);
}

Status filled_get(Archive *archive, const char *object, Filled *filled)
{
    SolidMesh *mesh = &filled->mesh;
    TRY(archive_get(archive, object, "filled_of", COLUMN_DOUBLES, &filled->checksum, 1));
    TRY(archive_get_array(archive, object, "filled_positions", COLUMN_DOUBLES, &mesh->positions));
    return archive_get_array(archive, object, "filled_tetrahedra", COLUMN_INTS, &mesh->tetrahedra);
}

static void name_group(int index, char group[OBJECT_NAME_BYTES])
{
    (void)snprintf(group, OBJECT_NAME_BYTES, "solids.%d", index);
}

static bool is_whole(const SolidState *state, const Solid *solid)
{
    const TetrahedronArray *first = &solid->mesh.tetrahedra;
    return state->origins.count == solid->mesh.positions.count &&
           memcmp(state->mesh.tetrahedra.items, first->items, first->count * sizeof(Tetrahedron)) ==
               0;
}

Status solid_state_put(ArchiveWriter *writer, int index, const SolidState *state,
                       const Solid *solid)
{
    char group[OBJECT_NAME_BYTES];
    name_group(index, group);
    TRY(archive_put_array(writer, group, "position", COLUMN_DOUBLES, &state->positions));
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        TRY(archive_put_array(writer, group, VELOCITY_NAMES[kind], COLUMN_DOUBLES,
                              &state->velocities[kind]));
    }
    TRY(archive_put_array(writer, group, "shapes", COLUMN_DOUBLES, &state->shapes));
    if (is_whole(state, solid)) {
        return STATUS_OK;
    }
    TRY(archive_put_array(writer, group, "origins", COLUMN_INTS, &state->origins));
    return archive_put_array(writer, group, "tetrahedra", COLUMN_INTS, &state->mesh.tetrahedra);
}

/* The solid's own nodes come first, and every corner is a copy of the node that it was. */
static bool descends_from(const SolidState *state, const SolidMesh *first)
{
    const IntArray *origins = &state->origins;
    bool holds = origins->count >= first->positions.count &&
                 state->mesh.tetrahedra.count == first->tetrahedra.count;
    for (int node = 0; holds && node < origins->count; node++) {
        int origin = origins->items[node];
        holds = node < first->positions.count ? origin == node
                                              : origin >= 0 && origin < first->positions.count;
    }
    for (int corner = 0; holds && corner < 4 * first->tetrahedra.count; corner++) {
        int node = state->mesh.tetrahedra.items[corner / 4].nodes[corner % 4];
        holds = node >= 0 && node < origins->count &&
                origins->items[node] == first->tetrahedra.items[corner / 4].nodes[corner % 4];
    }
    return holds;
}

static Status get_cracks(Archive *archive, const char *group, const SolidMesh *first,
                         SolidState *state)
{
    SolidMesh *mesh = &state->mesh;
    TRY(archive_get_array(archive, group, "origins", COLUMN_INTS, &state->origins));
    if (state->origins.count == 0) {
        TRY(array_resize(&state->origins, first->positions.count));
        for (int node = 0; node < first->positions.count; node++) {
            state->origins.items[node] = node;
        }
        return solid_mesh_copy(mesh, first);
    }
    TRY(archive_get_array(archive, group, "tetrahedra", COLUMN_INTS, &mesh->tetrahedra));
    if (!descends_from(state, first)) {
        return ARCHIVE_FAIL(archive, "the tetrahedra of %s are not those of its scene", group);
    }
    TRY(array_resize(&mesh->positions, state->origins.count));
    for (int node = 0; node < mesh->positions.count; node++) {
        mesh->positions.items[node] = first->positions.items[state->origins.items[node]];
    }
    Error fault;
    return solid_mesh_validate(mesh, &fault) == STATUS_OK
               ? STATUS_OK
               : ARCHIVE_FAIL(archive, "in %s, %s", group, fault.message);
}

static Status get_vectors(Archive *archive, const char *group, const char *name, int count,
                          Vec3Array *vectors)
{
    TRY(archive_get_array(archive, group, name, COLUMN_DOUBLES, vectors));
    bool is_sound = vectors->count == count;
    for (int node = 0; node < vectors->count; node++) {
        is_sound &= vec3_is_finite(vectors->items[node]);
    }
    return is_sound ? STATUS_OK
                    : ARCHIVE_FAIL(archive, "%s lacks a finite %s for each node", group, name);
}

static Status get_shapes(Archive *archive, const char *group, const Solid *solid, SolidState *state)
{
    TRY(archive_get_array(archive, group, "shapes", COLUMN_DOUBLES, &state->shapes));
    bool is_sound = state->shapes.count ==
                    (solid->material.yield_strain > 0 ? solid->mesh.tetrahedra.count : 0);
    for (int index = 0; index < state->shapes.count; index++) {
        double volume = rest_shape_volume(&state->shapes.items[index]);
        is_sound &= volume > 0 && isfinite(volume);
    }
    return is_sound ? STATUS_OK
                    : ARCHIVE_FAIL(archive, "%s lacks a shape for each tetrahedron", group);
}

Status solid_state_get(Archive *archive, int index, const Solid *solid, SolidState *state)
{
    char group[OBJECT_NAME_BYTES];
    name_group(index, group);
    state->islands.count = 0;
    TRY(get_cracks(archive, group, &solid->mesh, state));
    int count = state->origins.count;
    TRY(get_vectors(archive, group, "position", count, &state->positions));
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        TRY(get_vectors(archive, group, VELOCITY_NAMES[kind], count, &state->velocities[kind]));
    }
    return get_shapes(archive, group, solid, state);
}
