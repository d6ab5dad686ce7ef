/* Each operation from its cheapest test to its costliest, the guard; then the action, and the
 * watcher. */
#include "remesh/operations/creases.h"
#include "remesh/operations/quality.h"

Operation operation_on_edge(const Mesh *mesh, OperationKind kind, EdgeHandle edge)
{
    Wing wings[2] = {0};
    int count = mesh_wings(mesh, edge, wings);
    Operation operation = {.kind = kind, .edge = edge};
    operation.ends[0] = mesh_node_of(mesh, wings[0].from);
    operation.ends[1] = mesh_node_of(mesh, wings[0].to);
    for (int i = 0; i < count; i++) {
        operation.wings[i] = mesh_node_of(mesh, wings[i].tip);
    }
    return operation;
}

bool guard_allows(const Remesher *remesher, const Operation *operation)
{
    const RemeshGuard *guard = &remesher->job->guard;
    return !guard->allows || guard->allows(guard->context, remesher->mesh, operation);
}

/* NULL when nobody watches, which saves keeping it. */
MeshDiff *wanted_diff(Remesher *remesher)
{
    return remesher->job->watcher.operation_done ? &remesher->diff : NULL;
}

Status list_touched_nodes(const Mesh *mesh, const Operation *operation, NodeHandleArray *nodes)
{
    nodes->count = 0;
    if (operation->kind != OPERATION_SPLIT && operation->kind != OPERATION_FLIP) {
        FOR_EACH_SPOKE (mesh, operation->ends[0], spoke) {
            TRY(array_push(nodes, mesh_node_of(mesh, spoke.far)));
        }
        return STATUS_OK;
    }
    for (int i = 0; i < 2; i++) {
        TRY(array_push(nodes, operation->ends[i]));
        if (HANDLE_IS_SET(operation->wings[i])) {
            TRY(array_push(nodes, operation->wings[i]));
        }
    }
    return STATUS_OK;
}

void count_operations(Remesher *remesher, int count)
{
    if (remesher->operations == 0 && count > 0 && remesher->moving) {
        measure_momentum(remesher);
    }
    remesher->operations += count;
}

Status operation_begin(Remesher *remesher, const Operation *operation)
{
    count_operations(remesher, 1);
    mesh_diff_clear(&remesher->diff);
    TRY(list_touched_nodes(remesher->mesh, operation, &remesher->newly_touched));
    return node_queue_add_all(&remesher->touched, &remesher->newly_touched);
}

Status operation_finish(Remesher *remesher, const Operation *operation)
{
    const MeshWatcher *watcher = &remesher->job->watcher;
    if (!watcher->operation_done) {
        return STATUS_OK;
    }
    return watcher->operation_done(watcher->context, remesher->mesh, operation, &remesher->diff);
}

/* `middles` gets the new Node's Verts as they would be. */
static void describe_split(const Mesh *mesh, EdgeHandle edge, const Placement *placement,
                           Vert middles[2], Change *change)
{
    Wing wings[2];
    int count = 0;
    for (int i = mesh_wings(mesh, edge, wings) - 1; i >= 0; i--) {
        const Vert *from = mesh_vert(mesh, wings[i].from);
        const Vert *to = mesh_vert(mesh, wings[i].to);
        const Vert *tip = mesh_vert(mesh, wings[i].tip);
        const RestPoint *point = &placement->points[wings[i].edge.index != edge.index];
        middles[i] = (Vert){.rest = point->rest,
                            .address = point->address,
                            .sizing = sym3_lerp(from->sizing, to->sizing, 0.5)};
        change->before[count] = change->before[count + 1] = (Facet){{from, to, tip}};
        change->after[count++] = (Facet){{from, &middles[i], tip}};
        change->after[count++] = (Facet){{&middles[i], to, tip}};
    }
    change->before_count = count;
    change->after_count = count;
}

bool split_lowers_quality(Remesher *remesher, EdgeHandle edge, const Placement *placement)
{
    Vert middles[2];
    Change change;
    describe_split(remesher->mesh, edge, placement, middles, &change);
    return (remesher->moving && makes_sliver(remesher, &change)) || distorts_uvs(remesher, &change);
}

bool split_is_allowed(Remesher *remesher, Operation *operation, const Placement *placement)
{
    operation->position = placement->position;
    return mesh_can_split(remesher->mesh, operation->edge, placement) &&
           guard_allows(remesher, operation);
}

bool split_on_chord_is_allowed(Remesher *remesher, Operation *operation, Placement *placement)
{
    placement->position = point_on_chord(remesher->mesh, operation->edge, placement->fraction);
    return remesher->moving && split_is_allowed(remesher, operation, placement);
}

Status do_split(Remesher *remesher, const Operation *operation, const Placement *placement,
                NodeHandle *added)
{
    TRY(operation_begin(remesher, operation));
    TRY(mesh_split(remesher->mesh, operation->edge, placement, wanted_diff(remesher), added));
    TRY(node_queue_add(&remesher->touched, *added));
    return operation_finish(remesher, operation);
}

bool propose_split(Remesher *remesher, EdgeHandle edge, double fraction, bool forced,
                   Operation *operation, Placement *placement)
{
    if (!place_split(remesher, edge, fraction, placement) ||
        (!forced && split_lowers_quality(remesher, edge, placement))) {
        return false;
    }
    *operation = operation_on_edge(remesher->mesh, OPERATION_SPLIT, edge);
    return split_is_allowed(remesher, operation, placement) ||
           split_on_chord_is_allowed(remesher, operation, placement);
}

Status try_split(Remesher *remesher, EdgeHandle edge, double fraction, bool forced,
                 NodeHandle *added)
{
    *added = (NodeHandle){0};
    Operation operation;
    Placement placement;
    return propose_split(remesher, edge, fraction, forced, &operation, &placement)
               ? do_split(remesher, &operation, &placement, added)
               : STATUS_OK;
}

static void describe_flip(const Mesh *mesh, EdgeHandle edge, Change *change)
{
    Wing wings[2] = {0};
    mesh_wings(mesh, edge, wings);
    for (int i = 0; i < 2; i++) {
        const Vert *from = mesh_vert(mesh, wings[i].from);
        const Vert *tip = mesh_vert(mesh, wings[i].tip);
        change->before[i] = (Facet){{from, mesh_vert(mesh, wings[i].to), tip}};
        change->after[i] = (Facet){{from, mesh_vert(mesh, wings[!i].tip), tip}};
    }
    change->before_count = 2;
    change->after_count = 2;
}

/* In any way but by its shape. */
static bool distorts(Remesher *remesher, const Change *change)
{
    return adds_strain(remesher, change) || distorts_uvs(remesher, change) ||
           strays_from_input(remesher, change);
}

bool flip_is_allowed(Remesher *remesher, EdgeHandle edge, Operation *operation)
{
    const Mesh *mesh = remesher->mesh;
    if (!mesh_can_flip(mesh, edge)) {
        return false;
    }
    CreasePlan creases;
    plan_flip_creases(mesh, edge, &creases);
    if (spoils_creases(remesher, &creases)) {
        return false;
    }
    Change change;
    describe_flip(mesh, edge, &change);
    *operation = operation_on_edge(mesh, OPERATION_FLIP, edge);
    return (remesher->rules.at_tip || !worsens_shape(remesher, &change)) &&
           !distorts(remesher, &change) && guard_allows(remesher, operation);
}

Status flip_with_creases(Mesh *mesh, EdgeHandle edge, MeshDiff *diff, EdgeHandle *added)
{
    CreasePlan creases;
    plan_flip_creases(mesh, edge, &creases);
    TRY(mesh_flip(mesh, edge, diff, added));
    apply_creases(mesh, &creases);
    return STATUS_OK;
}

Status do_flip(Remesher *remesher, const Operation *operation, EdgeHandle *added)
{
    TRY(operation_begin(remesher, operation));
    TRY(flip_with_creases(remesher->mesh, operation->edge, wanted_diff(remesher), added));
    return operation_finish(remesher, operation);
}

Status try_flip(Remesher *remesher, EdgeHandle edge, EdgeHandle *added)
{
    *added = (EdgeHandle){0};
    Operation operation;
    return flip_is_allowed(remesher, edge, &operation) ? do_flip(remesher, &operation, added)
                                                       : STATUS_OK;
}

static void describe_collapse(const Ring *ring, const RingSpoke *target, Change *change)
{
    Facet folded[2];
    int folds = 0;
    int count = 0;
    for (const RingSpoke *spoke = ring->spokes; spoke < ring->spokes + ring->count; spoke++) {
        const Vert *onto = ring_spoke_from(ring, target, spoke->near)->far;
        Facet facet = {{spoke->near, spoke->far, spoke->next}};
        if (spoke->next && spoke->far != onto && spoke->next != onto) {
            change->before[count] = facet;
            change->after[count++] = (Facet){{onto, spoke->far, spoke->next}};
        } else if (spoke->next && folds < 2) {
            folded[folds++] = facet;
        }
    }
    change->after_count = count;
    while (folds > 0) {
        change->before[count++] = folded[--folds];
    }
    change->before_count = count;
}

bool collapse_is_allowed(Remesher *remesher, const Ring *ring, const RingSpoke *target,
                         Operation *operation)
{
    const Mesh *mesh = remesher->mesh;
    NodeHandle gone = target->near->node;
    Change change;
    describe_collapse(ring, target, &change);
    if (worsens_shape(remesher, &change) || !mesh_can_collapse(mesh, target->edge, gone) ||
        adds_strain(remesher, &change) || loses_point(remesher, &change, target->near->rest) ||
        distorts_uvs(remesher, &change) || strays_from_input(remesher, &change)) {
        return false;
    }
    CreasePlan creases;
    plan_collapse_creases(mesh, gone, target->far->node, &creases);
    if (spoils_creases(remesher, &creases)) {
        return false;
    }
    *operation = operation_on_edge(mesh, OPERATION_COLLAPSE, target->edge);
    operation->ends[0] = gone;
    operation->ends[1] = target->far->node;
    operation->position = mesh_node(mesh, target->far->node)->position;
    return guard_allows(remesher, operation);
}

Status collapse_with_creases(Mesh *mesh, const Operation *operation, MeshDiff *diff)
{
    CreasePlan creases;
    plan_collapse_creases(mesh, operation->ends[0], operation->ends[1], &creases);
    TRY(mesh_collapse(mesh, operation->edge, operation->ends[0], diff));
    apply_creases(mesh, &creases);
    return STATUS_OK;
}

Status do_collapse(Remesher *remesher, const Operation *operation)
{
    TRY(operation_begin(remesher, operation));
    TRY(collapse_with_creases(remesher->mesh, operation, wanted_diff(remesher)));
    return operation_finish(remesher, operation);
}

Status try_collapse(Remesher *remesher, const Ring *ring, const RingSpoke *target, bool *done)
{
    Operation operation;
    *done = collapse_is_allowed(remesher, ring, target, &operation);
    return *done ? do_collapse(remesher, &operation) : STATUS_OK;
}

/* `moved` gets the Node's Verts as they would be. */
static void describe_move(const Ring *ring, const Placement *placement, Vert moved[2],
                          Change *change)
{
    const Vert *olds[2] = {ring->spokes[0].near, ring->spokes[ring->count - 1].near};
    for (int i = 0; i < (olds[0] == olds[1] ? 1 : 2); i++) {
        moved[i] = *olds[i];
        moved[i].rest = placement->points[i].rest;
        moved[i].address = placement->points[i].address;
    }
    int count = 0;
    for (const RingSpoke *spoke = ring->spokes; spoke < ring->spokes + ring->count; spoke++) {
        if (spoke->next) {
            change->before[count] = (Facet){{spoke->near, spoke->far, spoke->next}};
            change->after[count++] =
                (Facet){{&moved[spoke->near != olds[0]], spoke->far, spoke->next}};
        }
    }
    change->before_count = count;
    change->after_count = count;
}

static Operation operation_of_move(NodeHandle node, const Placement *placement)
{
    return (Operation){.kind = OPERATION_MOVE, .ends = {node}, .position = placement->position};
}

bool placement_is_allowed(Remesher *remesher, const Ring *ring, const Placement *placement)
{
    NodeHandle node = ring->spokes[0].near->node;
    if (!mesh_can_move(remesher->mesh, node, placement)) {
        return false;
    }
    Vert moved[2];
    Change change;
    describe_move(ring, placement, moved, &change);
    Operation operation = operation_of_move(node, placement);
    /* Only a cut moves the Node of a moving mesh. A split mends a long edge later. */
    return (remesher->moving || !worsens_lengths(remesher, &change)) &&
           !worsens_shape(remesher, &change) && !distorts(remesher, &change) &&
           guard_allows(remesher, &operation);
}

bool move_is_allowed(Remesher *remesher, const Ring *ring, const Slide *slide, Placement *placement)
{
    return place_move(remesher, ring->spokes[0].near->node, slide, placement) &&
           placement_is_allowed(remesher, ring, placement);
}

Status do_move(Remesher *remesher, NodeHandle node, const Placement *placement)
{
    Operation operation = operation_of_move(node, placement);
    TRY(operation_begin(remesher, &operation));
    TRY(mesh_move(remesher->mesh, node, placement, wanted_diff(remesher)));
    return operation_finish(remesher, &operation);
}

Status try_move(Remesher *remesher, const Ring *ring, const Slide *slide)
{
    Placement placement;
    return move_is_allowed(remesher, ring, slide, &placement)
               ? do_move(remesher, ring->spokes[0].near->node, &placement)
               : STATUS_OK;
}
