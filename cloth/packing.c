#include "cloth/packing.h"

#include "cloth/cavities.h"
#include "cloth/elements/shell.h"
#include "cloth/sewing/curl.h"
#include "cloth/tearing/leak.h"
#include "mesh/adjacency.h"
#include "model/objects/regions.h"

enum {
    FACES_PER_CHUNK = 512,
    NODES_PER_CHUNK = 256,
};

Status cloth_list_nodes(const Model *model, const State *state, int index, NodeStateArray *nodes)
{
    (void)model;
    const Mesh *mesh = &state->meshes.items[index];
    SCOPED(numbering_free) Numbering numbering = {0};
    TRY(mesh_number(mesh, &numbering));
    for (int number = 0; number < mesh->nodes.count; number++) {
        const Node *node = mesh_node(mesh, numbered_node(mesh, &numbering, number));
        NodeOrigin origin = {node->pin != NO_PIN, mesh_vert(mesh, node->first_vert)->address.face};
        TRY(array_push(nodes, (NodeState){node->position, node->velocities[VELOCITY_NOW], origin}));
    }
    return STATUS_OK;
}

/* One cloth, and the numbers of its first node and face. */
typedef struct Part {
    const Cloth *cloth;
    const Mesh *mesh;
    int index;
    int first_node;
    int first_face;
    uint64_t materials; /* their checksum */
    LeadInFrame frame;
    Numbering *numbering;
} Part;

static int number_of(const Part *part, NodeHandle node)
{
    return part->first_node + part->numbering->node_numbers.items[node.index];
}

static PinTarget target_of(const Part *part, const Node *node)
{
    const Reference *reference = part->cloth->reference;
    Address address = mesh_vert(part->mesh, node->first_vert)->address;
    Vec3 still = reference_position(reference, address);
    if (address_is_hook(address)) {
        int hook = hook_position(address);
        PinTarget target = pin_animation_target(&part->cloth->pin_animation, &part->frame,
                                                (int[3]){hook, hook, hook}, address.weights, still);
        target.weight = ceil(target.weight); /* a soft pin pulls by mass, of which it has none */
        target.last_weight = ceil(target.last_weight);
        return target;
    }
    const int *corners = reference_surface(reference)->faces.items[address.face].corners;
    return pin_animation_target(&part->cloth->pin_animation, &part->frame, corners, address.weights,
                                still);
}

static const PinGroup *group_of(const Part *part, const Node *node)
{
    return node->pin == NO_PIN ? NULL : &part->cloth->pins.items[node->pin];
}

typedef struct Packing {
    Packed *packed;
    const Part *part;
} Packing;

static void pack_some_nodes(void *context, int first, int end)
{
    const Part *part = ((const Packing *)context)->part;
    Packed *packed = ((const Packing *)context)->packed;
    for (int own = first, number = part->first_node + first; own < end; own++, number++) {
        const Node *node = mesh_node(part->mesh, numbered_node(part->mesh, part->numbering, own));
        packed->positions.items[number] = node->position;
        packed->rest_positions.items[number] = mesh_rest_of(part->mesh, node->first_vert);
        for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
            packed->velocities[kind].items[number] = node->velocities[kind];
        }
    }
}

static Status pack_pins(Packed *packed, const Part *part)
{
    bool is_painted = part->cloth->pin_animation.pin_weights.count > 0;
    if (part->cloth->pins.count == 0 && !is_painted) {
        return STATUS_OK;
    }
    for (int own = 0; own < part->mesh->nodes.count; own++) {
        const Node *node = mesh_node(part->mesh, numbered_node(part->mesh, part->numbering, own));
        const PinGroup *group = group_of(part, node);
        if (group || is_painted) {
            TRY(packed_add_pin(packed, part->first_node + own, group, target_of(part, node)));
        }
    }
    return STATUS_OK;
}

static int side_across(const Part *part, FaceHandle handle, int side)
{
    const Mesh *mesh = part->mesh;
    FaceHandle neighbour = mesh_face_across(mesh, handle, side);
    if (!HANDLE_IS_SET(neighbour)) {
        return NO_SIDE;
    }
    EdgeHandle own = mesh_face(mesh, handle)->edges[side];
    EdgeHandle twin = mesh_edge(mesh, own)->twin;
    int its_side = face_side_of(mesh_face(mesh, neighbour), HANDLE_IS_SET(twin) ? twin : own);
    return 3 * (part->first_face + part->numbering->face_numbers.items[neighbour.index]) + its_side;
}

static FloatVector narrowed(Vec3 vector)
{
    return (FloatVector){(float)vector.x, (float)vector.y, (float)vector.z};
}

static double shrunk_length(const Part *part, const Edge *edge)
{
    const Mesh *mesh = part->mesh;
    Vec3 along = vec3_sub(mesh_rest_of(mesh, edge->verts[1]), mesh_rest_of(mesh, edge->verts[0]));
    return vec3_length(sym3_apply(fabric_of(part->cloth, mesh, edge->faces[0]).scaling, along));
}

/* What shrinking the other side gathers is not taken up: an elastic band must be free to stretch
 * back to its cut length. */
static double gathered_share(const Part *part, const Edge *edge)
{
    const Mesh *mesh = part->mesh;
    if (!(edge->flags & EDGE_SEWN) || !HANDLE_IS_SET(edge->twin)) {
        return 0;
    }
    const Edge *twin = mesh_edge(mesh, edge->twin);
    double ratio = mesh_rest_length(mesh, twin) / mesh_rest_length(mesh, edge);
    if (!cloth_is_plain(part->cloth) && ratio < 1) {
        ratio = larger(ratio, shrunk_length(part, twin) / shrunk_length(part, edge));
    }
    return larger(1 - ratio, 0);
}

static PackedFace pack_face(const Part *part, FaceHandle handle, const Sym3 *scaling)
{
    const Mesh *mesh = part->mesh;
    const Face *face = mesh_face(mesh, handle);
    bool flat = reference_rest_kind(part->cloth->reference) == REST_UV;
    PackedFace result = {.cloth = part->index,
                         .warp = narrowed(reference_warp(part->cloth->reference, mesh, handle))};
    Vec3 origin = mesh_rest_of(mesh, face->verts[0]);
    for (int corner = 0; corner < 3; corner++) {
        const Vert *vert = mesh_vert(mesh, face->verts[corner]);
        result.nodes[corner] = number_of(part, vert->node);
        if (corner > 0) {
            Vec3 side = vec3_sub(vert->rest, origin);
            result.corners[corner - 1] = narrowed(scaling ? sym3_apply(*scaling, side) : side);
        }
        result.across[corner] = side_across(part, handle, corner);
        const Edge *edge = mesh_edge(mesh, face->edges[corner]);
        result.flat_sides |= (flat || (edge->flags & EDGE_SEWN)) << corner;
        result.gathered[corner] = (uint16_t)(UINT16_MAX * gathered_share(part, edge));
    }
    return result;
}

static void pack_some_faces(void *context, int first, int end)
{
    const Packing *packing = context;
    const Part *part = packing->part;
    Packed *packed = packing->packed;
    for (int index = first; index < end; index++) {
        FaceHandle handle = numbered_face(part->mesh, part->numbering, index);
        int face = part->first_face + index;
        if (cloth_is_plain(part->cloth)) {
            packed->faces.items[face] = pack_face(part, handle, NULL);
            continue;
        }
        Fabric fabric = fabric_of(part->cloth, part->mesh, handle);
        packed->faces.items[face] = pack_face(part, handle, &fabric.scaling);
        if (part->cloth->regions.count > 0) {
            packed->face_materials.items[face] = fabric.material;
        }
    }
}

/* Those of the last packing are still there, and serve if the mesh and the materials are as they
 * were. */
static Status pack_faces(Packed *packed, Part *part)
{
    TRY(array_resize(&packed->faces, (int64_t)part->first_face + part->mesh->faces.count));
    if (part->cloth->regions.count > 0) {
        TRY(array_resize(&packed->face_materials, packed->faces.count));
    }
    uint64_t place = (uint64_t)part->first_face << 32 | (uint64_t)part->first_node;
    uint64_t source = mesh_layout_checksum(part->mesh, place ^ part->materials);
    if (source == packed->cloths.items[part->index].source) {
        return STATUS_OK;
    }
    for (int cloth = part->index; cloth < packed->cloths.count; cloth++) {
        packed->cloths.items[cloth].source = 0; /* its faces may lie over those of later cloths */
    }
    TRY(mesh_number(part->mesh, part->numbering));
    pool_run(packed->pool, part->mesh->faces.count, FACES_PER_CHUNK, pack_some_faces,
             &(Packing){packed, part});
    array_retire(&part->numbering->face_numbers);
    packed->cloths.items[part->index].source = source;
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
            double length = mesh_rest_length(mesh, edge);
            sewn += (edge->flags & EDGE_SEWN) && edge_is_boundary(edge) ? length / 2 : 0;
            all += length;
            count++;
        }
    }
    return sewn > 0 ? sewn : all / int_max(count, 1);
}

static void pack_curl(const Part *part, EdgeHandle handle, PackedThread *thread)
{
    const Mesh *mesh = part->mesh;
    Curl curl;
    thread->is_curled = find_curl(mesh, handle, &curl);
    Vec3 fold = {0};
    for (int point = 0; point < 4 && thread->is_curled; point++) {
        thread->curl_nodes[point] = number_of(part, curl.nodes[point]);
        thread->curl_weights[point] = curl.weights[point];
        fold = vec3_add_scaled(fold, mesh_node(mesh, curl.nodes[point])->position,
                               curl.weights[point]);
    }
    thread->curl_length = vec3_length(fold);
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
            .nodes = {number_of(part, ends[0]->node), number_of(part, ends[1]->node)},
            .addresses = {ends[0]->address, ends[1]->address},
            .length = vec3_distance(mesh_position_of(mesh, edge->verts[0]),
                                    mesh_position_of(mesh, edge->verts[1])),
            .start_length = vec3_distance(reference_position(reference, ends[0]->address),
                                          reference_position(reference, ends[1]->address)),
        };
        if (edge_is_hanger(mesh, edge)) {
            const Node *hook = mesh_node(mesh, ends[address_is_hook(ends[1]->address)]->node);
            TRY(packed_add_hanger(packed, (PackedHanger){thread, group_of(part, hook)},
                                  target_of(part, hook)));
            continue;
        }
        thread.seam_length =
            (seam_length_at(mesh, ends[0]->node) + seam_length_at(mesh, ends[1]->node)) / 2;
        pack_curl(part, handle, &thread);
        TRY(array_push(&packed->threads, thread));
    }
    return STATUS_OK;
}

/* To a factor that is the same for all of a cloth's faces. Shrinking does not change it. */
static double face_mass(const Packed *packed, const Part *part, int index)
{
    if (cloth_is_plain(part->cloth)) {
        const PackedFace *face = &packed->faces.items[index];
        return triangle_area(packed_rest(face, 0), packed_rest(face, 1), packed_rest(face, 2));
    }
    double density =
        part->cloth->regions.count > 0 ? packed->face_materials.items[index].density : 1;
    FaceHandle handle = numbered_face(part->mesh, part->numbering, index - part->first_face);
    return density * mesh_rest_area(part->mesh, handle);
}

/* A coarse mesh on a curved input has less area than the input, yet must weigh the same. */
static void lump_masses(Packed *packed, const Part *part)
{
    double *masses = packed->masses.items;
    double total = 0;
    for (int face = part->first_face; face < packed->faces.count; face++) {
        double own = face_mass(packed, part, face);
        total += own;
        for (int corner = 0; corner < 3; corner++) {
            masses[packed->faces.items[face].nodes[corner]] += own / 3;
        }
    }
    double mass = cloth_mass(part->cloth);
    for (int index = 0; index < part->mesh->nodes.count; index++) {
        masses[part->first_node + index] *= mass / total;
    }
}

static Status pack_creases(Packed *packed, const Part *part)
{
    const Mesh *mesh = part->mesh;
    if (!mesh_takes_creases(mesh) && packed->creases.count == 0) {
        return STATUS_OK;
    }
    TRY(array_grow_zeroed(&packed->creases, 3LL * packed->faces.count));
    double *creases = packed->creases.items + 3 * (size_t)part->first_face;
    for (int number = 0; number < mesh->faces.count; number++) {
        FaceHandle face = numbered_face(mesh, part->numbering, number);
        for (int side = 0; side < 3; side++) {
            *creases++ = mesh_crease(mesh, mesh_face(mesh, face)->edges[side]);
        }
    }
    return STATUS_OK;
}

static Status pack_part(Packed *packed, Part *part)
{
    TRY(pack_faces(packed, part));
    pool_run(packed->pool, part->mesh->nodes.count, NODES_PER_CHUNK, pack_some_nodes,
             &(Packing){packed, part});
    TRY(pack_pins(packed, part));
    TRY(pack_creases(packed, part));
    lump_masses(packed, part);
    return pack_threads(packed, part);
}

Status cloth_pack(const Model *model, const State *state, int index, Packed *packed)
{
    const Cloth *cloth = &model->cloths.items[index];
    const Mesh *mesh = &state->meshes.items[index];
    PackedObject *object = NULL;
    TRY(packed_add_object(packed, (ObjectId){OBJECT_CLOTH, index}, mesh->nodes.count, &object));
    object->first_element = packed->faces.count;
    object->element_count = mesh->faces.count;
    object->materials = cloth_materials_checksum(cloth);
    shell_set_vibration(cloth, object);
    object->holds_loose_pieces = cloth->holds_loose_pieces;
    object->pressure = pressure_left(cloth, mesh);
    object->flows = mesh_takes_creases(mesh);
    object->wind = vec3_add(model->wind, cloth->wind);
    TRY(array_grow_zeroed(&packed->cloths, index + 1));
    Part part = {.cloth = cloth,
                 .mesh = mesh,
                 .index = index,
                 .first_node = object->first_node,
                 .first_face = object->first_element,
                 .materials = object->materials,
                 .frame = lead_in_frame(model, packed->time),
                 .numbering = &packed->cloths.items[index].numbering};
    TRY(pack_part(packed, &part));
    return cloth->cavity_count > 0 ? cavities_pack(cloth, state, object, packed) : STATUS_OK;
}

typedef struct Unpacking {
    const Packed *packed;
    const PackedObject *object;
    const Mesh *mesh;
    const Numbering *numbering;
} Unpacking;

static void unpack_creases(const Unpacking *unpacking)
{
    const Mesh *mesh = unpacking->mesh;
    const double *creases =
        unpacking->packed->creases.items + 3 * (size_t)unpacking->object->first_element;
    for (int number = 0; number < mesh->faces.count; number++) {
        const Face *face = mesh_face(mesh, numbered_face(mesh, unpacking->numbering, number));
        for (int side = 0; side < 3; side++) {
            mesh_set_crease(mesh, face->edges[side], *creases++);
        }
    }
}

static void unpack_nodes(void *context, int first, int end)
{
    const Unpacking own = *(const Unpacking *)context;
    for (int number = first; number < end; number++) {
        Node *node = mesh_node(own.mesh, numbered_node(own.mesh, own.numbering, number));
        int packed = own.object->first_node + number;
        node->position = own.packed->positions.items[packed];
        for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
            node->velocities[kind] = own.packed->velocities[kind].items[packed];
        }
    }
}

void cloth_unpack(const Packed *packed, const PackedObject *object, State *state)
{
    Unpacking unpacking = {packed, object, &state->meshes.items[object->id.index],
                           &packed->cloths.items[object->id.index].numbering};
    if (mesh_takes_creases(unpacking.mesh)) {
        unpack_creases(&unpacking);
    }
    pool_run(packed->pool, object->node_count, NODES_PER_CHUNK, unpack_nodes, &unpacking);
}
