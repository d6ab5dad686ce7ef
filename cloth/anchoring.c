#include "cloth/anchoring.h"

#include "mesh/numbering.h"
#include "remesh/reference/locate.h"

static Triangle nodes_of(const Mesh *mesh, const Numbering *numbering, FaceHandle face)
{
    Triangle nodes;
    for (int corner = 0; corner < 3; corner++) {
        nodes.corners[corner] =
            numbering->node_numbers
                .items[mesh_vert(mesh, mesh_face(mesh, face)->verts[corner])->node.index];
    }
    return nodes;
}

static Status list_faces(const Model *model, const State *state, int index, TriangleArray *faces)
{
    (void)model;
    const Mesh *mesh = &state->meshes.items[index];
    SCOPED(numbering_free) Numbering numbering = {0};
    TRY(mesh_number(mesh, &numbering));
    faces->count = 0;
    FOR_EACH_FACE (mesh, face) {
        TRY(array_push(faces, nodes_of(mesh, &numbering, face)));
    }
    return STATUS_OK;
}

static Status find_addresses(const Model *model, const State *state, int index,
                             AddressArray *points)
{
    const Mesh *mesh = &state->meshes.items[index];
    SCRATCH ARRAY(FaceHandle) handles = {0};
    SCRATCH MeshPointArray on_mesh = {0};
    TRY(array_resize_zeroed(&handles, mesh->faces.count));
    int count = 0;
    FOR_EACH_FACE (mesh, face) {
        handles.items[count++] = face;
    }
    for (const Address *point = points->items; point < points->items + points->count; point++) {
        TRY(array_push(&on_mesh,
                       (MeshPoint){handles.items[point->face],
                                   {point->weights[0], point->weights[1], point->weights[2]}}));
    }
    return locate_addresses(model->cloths.items[index].reference, mesh, &on_mesh, points->items);
}

/* A position of the input becomes a corner of a face there. */
static Status add_sample(const Reference *reference, Address address, Samples *samples)
{
    if (address.face >= reference->faces.count ||
        address.face < -reference_surface(reference)->positions.count) {
        return STATUS_BAD_INPUT;
    }
    if (address_is_hook(address)) {
        int position = hook_position(address);
        TRY(reference_has_corner(reference, position) ? STATUS_OK : STATUS_BAD_INPUT);
        int corner = reference->corners.items[reference->first_corners.items[position]];
        address = (Address){.face = corner / 3};
        address.weights[corner % 3] = 1;
    }
    return array_push(&samples->addresses, address);
}

static Status locate(const Model *model, const State *state, int index,
                     const AddressArray *addresses, PointBlendArray *blends)
{
    const Reference *reference = model->cloths.items[index].reference;
    const Mesh *mesh = &state->meshes.items[index];
    SCOPED(samples_free) Samples samples = {0};
    SCRATCH MeshPointArray points = {0};
    SCOPED(numbering_free) Numbering numbering = {0};
    for (int at = 0; at < addresses->count; at++) {
        TRY(add_sample(reference, addresses->items[at], &samples));
    }
    TRY(samples_index(&samples, reference));
    TRY(locate_samples(reference, mesh, &samples, &points));
    TRY(mesh_number(mesh, &numbering));
    TRY(array_resize(blends, points.count));
    for (int at = 0; at < points.count; at++) {
        const double *weights = points.items[at].weights;
        TRY(HANDLE_IS_SET(points.items[at].face) ? STATUS_OK : STATUS_BAD_INPUT);
        blends->items[at] = (PointBlend){nodes_of(mesh, &numbering, points.items[at].face),
                                         {weights[0], weights[1], weights[2]}};
    }
    return STATUS_OK;
}

static double finest_edge(const Model *model, int index)
{
    const Cloth *cloth = &model->cloths.items[index];
    return cloth->remesh.mode == REMESH_DYNAMIC ? cloth_finest_edge(cloth) : 0;
}

const Anchoring CLOTH_ANCHORING = {list_faces, find_addresses, locate, finest_edge};
