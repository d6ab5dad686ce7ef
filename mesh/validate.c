#include "mesh/validate.h"

#include <stdarg.h>
#include <stdio.h>

#include "mesh/adjacency.h"

/* How far an address's weights may be from summing to 1: rounding, and no more. */
static const double WEIGHT_SUM_TOLERANCE = 1e-9;

typedef struct Validator {
    const Mesh *mesh;
    FindingArray *findings;
    Status status;
    ElementKind kind; /* of the element being checked */
    uint32_t slot;
    ByteArray listed_verts; /* by slot: whether its Node's list has it */
    ByteArray listed_ends;  /* by Edge slot: a bit for each end whose Vert's list has it */
    IntArray seen_from;     /* by Node slot: 1 + the slot of the last Node with an Edge to it */
    IntArray seen_through;  /* by Node slot: that Edge's slot */
} Validator;

static void look_at(Validator *validator, ElementKind kind, uint32_t slot)
{
    validator->kind = kind;
    validator->slot = slot;
}

/* Returns `holds`, and records a finding if it is false. */
PRINTF_LIKE(3) static bool expect(Validator *validator, bool holds, const char *format, ...)
{
    if (!holds && validator->status == STATUS_OK) {
        Finding finding = {.kind = validator->kind, .slot = (int)validator->slot};
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(finding.words, sizeof finding.words, format, arguments);
        va_end(arguments);
        validator->status = array_push(validator->findings, finding);
    }
    return holds;
}

#define EXPECT_CURRENT(validator, kind, handle)                                                    \
    expect(validator, mesh_has_##kind((validator)->mesh, handle),                                  \
           "refers to " #kind " slot %u, generation %u, which does not exist", (handle).index,     \
           (handle).generation)

#define EXPECT_CURRENT_IF_SET(validator, kind, handle)                                             \
    (void)(!HANDLE_IS_SET(handle) || EXPECT_CURRENT(validator, kind, handle))

static void check_node_and_vert_handles(Validator *validator)
{
    const Mesh *mesh = validator->mesh;
    FOR_EACH_NODE (mesh, handle) {
        const Node *node = mesh_node(mesh, handle);
        look_at(validator, ELEMENT_NODE, handle.index);
        expect(validator, HANDLE_IS_SET(node->first_vert), "has no verts");
        EXPECT_CURRENT_IF_SET(validator, vert, node->first_vert);
    }
    FOR_EACH_VERT (mesh, handle) {
        const Vert *vert = mesh_vert(mesh, handle);
        look_at(validator, ELEMENT_VERT, handle.index);
        expect(validator, HANDLE_IS_SET(vert->first_edge), "has no edges");
        EXPECT_CURRENT(validator, node, vert->node);
        EXPECT_CURRENT_IF_SET(validator, vert, vert->next_vert);
        EXPECT_CURRENT_IF_SET(validator, edge, vert->first_edge);
    }
}

static void check_edge_and_face_handles(Validator *validator)
{
    const Mesh *mesh = validator->mesh;
    FOR_EACH_EDGE (mesh, handle) {
        const Edge *edge = mesh_edge(mesh, handle);
        look_at(validator, ELEMENT_EDGE, handle.index);
        for (int end = 0; end < 2; end++) {
            EXPECT_CURRENT(validator, vert, edge->verts[end]);
            EXPECT_CURRENT_IF_SET(validator, edge, edge->next_edge[end]);
            EXPECT_CURRENT_IF_SET(validator, face, edge->faces[end]);
        }
        EXPECT_CURRENT_IF_SET(validator, edge, edge->twin);
    }
    FOR_EACH_FACE (mesh, handle) {
        const Face *face = mesh_face(mesh, handle);
        look_at(validator, ELEMENT_FACE, handle.index);
        for (int corner = 0; corner < 3; corner++) {
            EXPECT_CURRENT(validator, vert, face->verts[corner]);
            EXPECT_CURRENT(validator, edge, face->edges[corner]);
        }
    }
}

static void check_node(Validator *validator, NodeHandle handle)
{
    const Mesh *mesh = validator->mesh;
    const Node *node = mesh_node(mesh, handle);
    look_at(validator, ELEMENT_NODE, handle.index);
    expect(validator, vec3_is_finite(node->position), "has a position that is not finite");
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        expect(validator, vec3_is_finite(node->velocities[kind]),
               "has a velocity that is not finite");
    }
    FOR_EACH_VERT_OF_NODE (mesh, handle, vert) {
        uint8_t *listed = &validator->listed_verts.items[vert.index];
        if (!expect(validator, mesh_node_of(mesh, vert).index == handle.index,
                    "lists vert slot %u, which belongs to another node", vert.index) ||
            !expect(validator, !*listed, "lists vert slot %u twice", vert.index)) {
            return;
        }
        *listed = 1;
    }
}

static void check_vert(Validator *validator, VertHandle handle)
{
    const Mesh *mesh = validator->mesh;
    const Vert *vert = mesh_vert(mesh, handle);
    const double *weights = vert->address.weights;
    look_at(validator, ELEMENT_VERT, handle.index);
    expect(validator, validator->listed_verts.items[handle.index], "is not in its node's list");
    expect(validator, vec3_is_finite(vert->rest), "has a rest point that is not finite");
    expect(validator,
           weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 &&
               fabs(weights[0] + weights[1] + weights[2] - 1) < WEIGHT_SUM_TOLERANCE,
           "has an address outside its face");
    FOR_EACH_EDGE_OF_VERT (mesh, handle, edge) {
        int end = edge_end_of(mesh_edge(mesh, edge), handle);
        uint8_t *listed = &validator->listed_ends.items[edge.index];
        if (!expect(validator, mesh_edge(mesh, edge)->verts[end].index == handle.index,
                    "lists edge slot %u, which does not end at it", edge.index) ||
            !expect(validator, !(*listed & (1 << end)), "lists edge slot %u twice", edge.index)) {
            return;
        }
        *listed |= (uint8_t)(1 << end);
    }
}

static void check_twin(Validator *validator, EdgeHandle handle)
{
    const Mesh *mesh = validator->mesh;
    const Edge *edge = mesh_edge(mesh, handle);
    const Edge *twin = mesh_edge(mesh, edge->twin);
    expect(validator, HANDLES_EQUAL(twin->twin, handle), "is not the twin of its twin");
    expect(validator, HANDLE_IS_SET(edge->faces[0]) && !HANDLE_IS_SET(edge->faces[1]),
           "has a twin, but not exactly one face");
    expect(validator, edge->flags == twin->flags, "has other flags than its twin");
    expect(validator,
           mesh_node_of(mesh, edge->verts[0]).index == mesh_node_of(mesh, twin->verts[1]).index &&
               mesh_node_of(mesh, edge->verts[1]).index == mesh_node_of(mesh, twin->verts[0]).index,
           "does not run against its twin between the same nodes");
}

static void check_edge(Validator *validator, EdgeHandle handle)
{
    const Mesh *mesh = validator->mesh;
    const Edge *edge = mesh_edge(mesh, handle);
    look_at(validator, ELEMENT_EDGE, handle.index);
    expect(validator,
           mesh_node_of(mesh, edge->verts[0]).index != mesh_node_of(mesh, edge->verts[1]).index,
           "joins a node to itself");
    for (int end = 0; end < 2; end++) {
        expect(validator, validator->listed_ends.items[handle.index] & (1 << end),
               "is not in the list of vert slot %u", edge->verts[end].index);
        if (HANDLE_IS_SET(edge->faces[end])) {
            const Face *face = mesh_face(mesh, edge->faces[end]);
            expect(validator, face->edges[face_side_of(face, handle) % 3].index == handle.index,
                   "lists face slot %u, which does not have it", edge->faces[end].index);
        }
    }
    if (!HANDLE_IS_SET(edge->faces[1])) {
        expect(validator, edge_is_thread(edge) || (edge->flags & EDGE_KEPT),
               "is on a boundary or seam, but is not kept");
    } else {
        expect(validator, HANDLE_IS_SET(edge->faces[0]), "has a second face but no first");
    }
    if (HANDLE_IS_SET(edge->twin)) {
        check_twin(validator, handle);
    }
}

static void check_face(Validator *validator, FaceHandle handle)
{
    const Mesh *mesh = validator->mesh;
    const Face *face = mesh_face(mesh, handle);
    look_at(validator, ELEMENT_FACE, handle.index);
    for (int side = 0; side < 3; side++) {
        const Edge *edge = mesh_edge(mesh, face->edges[side]);
        int end = edge_end_of(edge, face->verts[side]);
        if (expect(validator,
                   edge->verts[end].index == face->verts[side].index &&
                       edge->verts[!end].index == face->verts[next_corner(side)].index,
                   "has edge slot %u as a side, but it joins other verts",
                   face->edges[side].index)) {
            expect(validator, HANDLES_EQUAL(edge->faces[end], handle),
                   "is not listed by edge slot %u in the direction that it runs",
                   face->edges[side].index);
        }
    }
    expect(validator, mesh_rest_area(mesh, handle) > 0, "has no area at rest");
}

/* Needs sound lists. */
static void check_for_doubles(Validator *validator, NodeHandle node)
{
    const Mesh *mesh = validator->mesh;
    FOR_EACH_SPOKE (mesh, node, spoke) {
        if (edge_is_second_twin(mesh_edge(mesh, spoke.edge), spoke.edge)) {
            continue;
        }
        uint32_t far = mesh_node_of(mesh, spoke.far).index;
        if (far < node.index) {
            continue;
        }
        look_at(validator, ELEMENT_EDGE, spoke.edge.index);
        expect(validator, validator->seen_from.items[far] != (int)node.index + 1,
               "joins the same nodes as edge slot %d", validator->seen_through.items[far]);
        validator->seen_from.items[far] = (int)node.index + 1;
        validator->seen_through.items[far] = (int)spoke.edge.index;
        Wing wings[2];
        if (mesh_wings(mesh, spoke.edge, wings) == 2) {
            expect(validator,
                   mesh_node_of(mesh, wings[0].tip).index != mesh_node_of(mesh, wings[1].tip).index,
                   "lies between two faces on the same nodes");
        }
    }
}

static void check_links(Validator *validator)
{
    const Mesh *mesh = validator->mesh;
    FOR_EACH_NODE (mesh, node) {
        check_node(validator, node);
    }
    FOR_EACH_VERT (mesh, vert) {
        check_vert(validator, vert);
    }
    FOR_EACH_EDGE (mesh, edge) {
        check_edge(validator, edge);
    }
    FOR_EACH_FACE (mesh, face) {
        check_face(validator, face);
    }
}

static bool is_sound_so_far(const Validator *validator)
{
    return validator->findings->count == 0 && validator->status == STATUS_OK;
}

/* Each stage follows only what the one before has found sound. */
static Status check_in_stages(Validator *validator)
{
    const Mesh *mesh = validator->mesh;
    TRY(array_resize_zeroed(&validator->listed_verts, mesh->verts.slots));
    TRY(array_resize_zeroed(&validator->listed_ends, mesh->edges.slots));
    TRY(array_resize_zeroed(&validator->seen_from, mesh->nodes.slots));
    TRY(array_resize_zeroed(&validator->seen_through, mesh->nodes.slots));
    check_node_and_vert_handles(validator);
    check_edge_and_face_handles(validator);
    if (is_sound_so_far(validator)) {
        check_links(validator);
    }
    if (is_sound_so_far(validator)) {
        FOR_EACH_NODE (mesh, node) {
            check_for_doubles(validator, node);
        }
    }
    return validator->status;
}

Status mesh_validate(const Mesh *mesh, FindingArray *findings)
{
    findings->count = 0;
    Validator validator = {.mesh = mesh, .findings = findings};
    Status status = check_in_stages(&validator);
    array_free(&validator.listed_verts, &validator.listed_ends, &validator.seen_from,
               &validator.seen_through);
    return status;
}
