#include "cloth/packed.h"

#include "cloth/solid/packing.h"
#include "cloth/tearing/leak.h"
#include "cloth/tuck.h"
#include "mesh/adjacency.h"

/* s: a pin that lets go exactly as a step starts must not hold through it by rounding. */
static const double TIME_ROUNDING = 1e-9;

enum {
    FACES_PER_CHUNK = 512
};

static bool pin_holds(const PinGroup *group, double time)
{
    return time + TIME_ROUNDING < group->until;
}

static Status make_room(Packed *packed, const State *state)
{
    int64_t nodes = 0;
    int64_t faces = 0;
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        nodes += state->meshes.items[cloth].nodes.count;
        faces += state->meshes.items[cloth].faces.count;
    }
    packed->first_solid_node = (int)nodes;
    for (int solid = 0; solid < state->solids.count; solid++) {
        nodes += state->solids.items[solid].positions.count;
    }
    TRY(array_resize(&packed->positions, nodes));
    TRY(array_resize(&packed->rest_positions, nodes));
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        TRY(array_resize(&packed->velocities[kind], nodes));
    }
    TRY(array_resize_zeroed(&packed->masses, nodes));
    TRY(array_resize(&packed->node_objects, nodes));
    TRY(array_resize(&packed->fixed, nodes));
    packed->pins.count = 0;
    packed->soft_pins.count = 0;
    packed->threads.count = 0;
    return array_resize(&packed->faces, faces);
}

/* One cloth, and the numbers of its first node and face. */
typedef struct Part {
    const Cloth *cloth;
    const Mesh *mesh;
    int index;
    int first_node;
    int first_face;
    LeadInFrame frame;
} Part;

static PinTarget target_of(const Part *part, const Node *node)
{
    const Reference *reference = part->cloth->reference;
    Address address = mesh_vert(part->mesh, node->first_vert)->address;
    Vec3 still = reference_position(reference, address);
    if (address.face < 0) {
        return (PinTarget){.start = still};
    }
    const int *corners = reference_surface(reference)->faces.items[address.face].corners;
    return drive_target(&part->cloth->drive, &part->frame, corners, address.weights, still);
}

Status packed_add_pin(Packed *packed, int node, const PinGroup *group, PinTarget target)
{
    if (group && pin_holds(group, packed->time) &&
        (!group->is_painted || target.weight >= FULL_PIN_WEIGHT)) {
        return array_push(&packed->pins, (PackedPin){node, group, target});
    }
    return target.weight > 0 ? array_push(&packed->soft_pins, (SoftPin){node, target}) : STATUS_OK;
}

static Status pack_nodes(Packed *packed, const Part *part)
{
    TRY(array_resize(&packed->node_numbers, part->mesh->nodes.slots));
    int number = part->first_node;
    FOR_EACH_NODE (part->mesh, handle) {
        const Node *node = mesh_node(part->mesh, handle);
        packed->node_numbers.items[handle.index] = number;
        packed->positions.items[number] = node->position;
        packed->rest_positions.items[number] = mesh_rest_of(part->mesh, node->first_vert);
        for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
            packed->velocities[kind].items[number] = node->velocities[kind];
        }
        packed->node_objects.items[number] = part->index;
        const PinGroup *group = node->pin == NO_PIN ? NULL : &part->cloth->pins.items[node->pin];
        if (group || part->cloth->drive.pin_weights.count > 0) {
            TRY(packed_add_pin(packed, number, group, target_of(part, node)));
        }
        number++;
    }
    return STATUS_OK;
}

static int side_across(const Packed *packed, const Mesh *mesh, FaceHandle handle, int side)
{
    FaceHandle neighbour = mesh_face_across(mesh, handle, side);
    if (!HANDLE_IS_SET(neighbour)) {
        return NO_SIDE;
    }
    EdgeHandle own = mesh_face(mesh, handle)->edges[side];
    EdgeHandle twin = mesh_edge(mesh, own)->twin;
    int its_side = face_side_of(mesh_face(mesh, neighbour), HANDLE_IS_SET(twin) ? twin : own);
    return 3 * packed->face_numbers.items[neighbour.index] + its_side;
}

static FloatVector narrowed(Vec3 vector)
{
    return (FloatVector){(float)vector.x, (float)vector.y, (float)vector.z};
}

static PackedFace pack_face(const Packed *packed, const Part *part, FaceHandle handle)
{
    const Mesh *mesh = part->mesh;
    const Face *face = mesh_face(mesh, handle);
    bool flat = reference_rest_kind(part->cloth->reference) == REST_UV;
    PackedFace result = {.cloth = part->index,
                         .warp = narrowed(reference_warp(part->cloth->reference, mesh, handle))};
    Vec3 origin = mesh_rest_of(mesh, face->verts[0]);
    for (int corner = 0; corner < 3; corner++) {
        const Vert *vert = mesh_vert(mesh, face->verts[corner]);
        result.nodes[corner] = packed->node_numbers.items[vert->node.index];
        if (corner > 0) {
            result.corners[corner - 1] = narrowed(vec3_sub(vert->rest, origin));
        }
        result.across[corner] = side_across(packed, mesh, handle, corner);
        bool is_flat = flat || (mesh_edge(mesh, face->edges[corner])->flags & EDGE_SEWN);
        result.flat_sides |= is_flat << corner;
    }
    return result;
}

typedef struct Packing {
    Packed *packed;
    const Part *part;
} Packing;

static void pack_some_faces(void *context, int first, int end)
{
    const Packing *packing = context;
    Packed *packed = packing->packed;
    for (int index = first; index < end; index++) {
        packed->faces.items[packing->part->first_face + index] =
            pack_face(packed, packing->part, packed->face_handles.items[index]);
    }
}

static Status pack_faces(Packed *packed, const Part *part)
{
    TRY(array_resize(&packed->face_numbers, part->mesh->faces.slots));
    TRY(array_resize(&packed->face_handles, part->mesh->faces.count));
    int count = 0;
    FOR_EACH_FACE (part->mesh, handle) {
        packed->face_numbers.items[handle.index] = part->first_face + count;
        packed->face_handles.items[count++] = handle;
    }
    pool_run(packed->pool, count, FACES_PER_CHUNK, pack_some_faces, &(Packing){packed, part});
    return STATUS_OK;
}

/* Half of each open, sewn edge at the Node; its mean edge if it has none, as a lone thread's end.
 */
static double seam_length_at(const Mesh *mesh, NodeHandle node)
{
    double sewn = 0;
    double all = 0;
    int count = 0;
    FOR_EACH_SPOKE (mesh, node, spoke) {
        const Edge *edge = mesh_edge(mesh, spoke.edge);
        if (!edge_is_thread(edge)) {
            double length = vec3_distance(mesh_rest_of(mesh, edge->verts[0]),
                                          mesh_rest_of(mesh, edge->verts[1]));
            sewn += (edge->flags & EDGE_SEWN) && edge_is_boundary(edge) ? length / 2 : 0;
            all += length;
            count++;
        }
    }
    return sewn > 0 ? sewn : all / int_max(count, 1);
}

static void pack_tuck(const Packed *packed, const Mesh *mesh, EdgeHandle handle,
                      PackedThread *thread)
{
    Tuck tuck;
    thread->tucked = find_tuck(mesh, handle, &tuck);
    Vec3 fold = {0};
    for (int point = 0; point < 4 && thread->tucked; point++) {
        thread->tuck_nodes[point] = packed->node_numbers.items[tuck.nodes[point].index];
        thread->tuck_weights[point] = tuck.weights[point];
        fold = vec3_add_scaled(fold, mesh_node(mesh, tuck.nodes[point])->position,
                               tuck.weights[point]);
    }
    thread->tuck_length = vec3_length(fold);
}

static Status pack_threads(Packed *packed, const Part *part)
{
    const Mesh *mesh = part->mesh;
    const Reference *reference = part->cloth->reference;
    if (reference_surface(reference)->threads.count == 0) {
        return STATUS_OK;
    }
    FOR_EACH_EDGE (mesh, handle) {
        const Edge *edge = mesh_edge(mesh, handle);
        if (!edge_is_thread(edge)) {
            continue;
        }
        const Vert *ends[2] = {mesh_vert(mesh, edge->verts[0]), mesh_vert(mesh, edge->verts[1])};
        PackedThread thread = {
            .nodes = {packed->node_numbers.items[ends[0]->node.index],
                      packed->node_numbers.items[ends[1]->node.index]},
            .addresses = {ends[0]->address, ends[1]->address},
            .length = vec3_distance(mesh_position_of(mesh, edge->verts[0]),
                                    mesh_position_of(mesh, edge->verts[1])),
            .start_length = vec3_distance(reference_position(reference, ends[0]->address),
                                          reference_position(reference, ends[1]->address)),
            .seam_length =
                (seam_length_at(mesh, ends[0]->node) + seam_length_at(mesh, ends[1]->node)) / 2,
        };
        pack_tuck(packed, mesh, handle, &thread);
        TRY(array_push(&packed->threads, thread));
    }
    return STATUS_OK;
}

/* A coarse mesh on a curved input has less area than the input, yet must weigh the same. */
static void lump_masses(Packed *packed, const Part *part)
{
    double *masses = packed->masses.items;
    double total_area = 0;
    for (int index = 0; index < part->mesh->faces.count; index++) {
        const PackedFace *face = &packed->faces.items[part->first_face + index];
        double area =
            triangle_area(packed_rest(face, 0), packed_rest(face, 1), packed_rest(face, 2));
        total_area += area;
        for (int corner = 0; corner < 3; corner++) {
            masses[face->nodes[corner]] += area / 3;
        }
    }
    double mass = part->cloth->material.density * reference_rest_area(part->cloth->reference);
    for (int index = 0; index < part->mesh->nodes.count; index++) {
        masses[part->first_node + index] *= mass / total_area;
    }
}

static void mark_fixed(Packed *packed)
{
    for (int node = 0; node < packed->fixed.count; node++) {
        packed->fixed.items[node] = packed->masses.items[node] == 0;
    }
    for (int pin = 0; pin < packed->pins.count; pin++) {
        packed->fixed.items[packed->pins.items[pin].node] = true;
    }
}

Status pack(Packed *packed, const Model *model, const State *state, double time)
{
    packed->time = time;
    TRY(make_room(packed, state));
    TRY(array_resize(&packed->pressures, state->meshes.count));
    Part part = {.frame = lead_in_frame(model, time)};
    for (; part.index < state->meshes.count; part.index++) {
        part.cloth = &model->cloths.items[part.index];
        part.mesh = &state->meshes.items[part.index];
        TRY(pack_nodes(packed, &part));
        TRY(pack_faces(packed, &part));
        TRY(pack_threads(packed, &part));
        lump_masses(packed, &part);
        packed->pressures.items[part.index] = pressure_left(part.cloth, part.mesh);
        part.first_node += part.mesh->nodes.count;
        part.first_face += part.mesh->faces.count;
    }
    TRY(solids_pack(packed, model, state));
    mark_fixed(packed);
    return STATUS_OK;
}

bool packed_release_pins(Packed *packed, double time)
{
    int kept = 0;
    for (int pin = 0; pin < packed->pins.count; pin++) {
        if (pin_holds(packed->pins.items[pin].group, time)) {
            packed->pins.items[kept++] = packed->pins.items[pin];
        }
    }
    if (kept == packed->pins.count) {
        return false;
    }
    packed->pins.count = kept;
    mark_fixed(packed);
    return true;
}

void unpack(const Packed *packed, State *state)
{
    int number = 0;
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        const Mesh *mesh = &state->meshes.items[cloth];
        FOR_EACH_NODE (mesh, handle) {
            Node *node = mesh_node(mesh, handle);
            node->position = packed->positions.items[number];
            for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
                node->velocities[kind] = packed->velocities[kind].items[number];
            }
            number++;
        }
    }
    solids_unpack(packed, state);
}

double packed_kinetic_energy(const Packed *packed)
{
    const Vec3 *velocities = packed->velocities[VELOCITY_NOW].items;
    double energy = 0;
    for (int node = 0; node < packed->masses.count; node++) {
        energy += packed->masses.items[node] * vec3_length_squared(velocities[node]) / 2;
    }
    return energy;
}

void packed_free(Packed *packed)
{
    array_free(&packed->positions);
    array_free(&packed->rest_positions);
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        array_free(&packed->velocities[kind]);
    }
    array_free(&packed->masses);
    array_free(&packed->pressures);
    array_free(&packed->node_objects);
    array_free(&packed->fixed);
    array_free(&packed->pins);
    array_free(&packed->soft_pins);
    array_free(&packed->faces);
    array_free(&packed->threads);
    array_free(&packed->tetrahedra);
    array_free(&packed->node_numbers);
    array_free(&packed->face_numbers);
    array_free(&packed->face_handles);
}
