/* A mesh as tables with a row for each slot, which debugtool/viewer/data/mesh.js reads. */
#include "debugtool/page/page.h"
#include "spatial/bounds.h"

/* Coordinates keep at least this many steps across their cloth: strain then shows to 0.1% on an
 * edge of a hundredth of its size. */
#define COORDINATE_STEPS 1e5
/* Sizing lengths are logarithms with this many steps to a doubling: good to 2%. */
#define SIZING_STEPS 16
/* The length of a sizing direction, whose coordinates are whole: good to 3 degrees. */
#define DIRECTION_STEPS 15

/* How many of a Vert's Edges may be threads before its sizing is given up on. */
enum {
    MOST_THREADS_SKIPPED = 16
};

typedef struct MeshTables {
    Page *page;
    const PageMesh *cloth;
    Table *node, *position;
    Table *vert, *rest, *uv, *sizing;
    Table *edge, *edge_links;
    Table *face, *face_links;
} MeshTables;

static void extend(Vec3 *low, Vec3 *high, Vec3 point)
{
    if (vec3_is_finite(point)) {
        *low = vec3_min(*low, point);
        *high = vec3_max(*high, point);
    }
}

double page_unit_for(Bounds extent)
{
    double most = vec3_distance(extent.low, extent.high) / COORDINATE_STEPS;
    if (!isnormal(most)) {
        return 1 / COORDINATE_STEPS;
    }
    double power = pow(10, floor(log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

static void choose_units(const PageMesh *cloth, double *length_unit, double *uv_unit)
{
    Bounds rests = NO_BOUNDS;
    Bounds uvs = rests;
    FOR_EACH_VERT (cloth->mesh, vert) {
        extend(&rests.low, &rests.high, mesh_vert(cloth->mesh, vert)->rest);
        if (cloth->uvs) {
            extend(&uvs.low, &uvs.high,
                   vec3(cloth->uvs[vert.index].x, cloth->uvs[vert.index].y, 0));
        }
    }
    *length_unit = page_unit_for(rests);
    *uv_unit = page_unit_for(uvs);
}

/* The slot plus 1; 0 if unset, and -1 if stale. */
static double reference_code(const Arena *arena, Handle handle)
{
    return !HANDLE_IS_SET(handle) ? 0 : arena_holds(arena, handle) ? handle.index + 1.0 : -1;
}

#define CODE(arena, handle) reference_code(&(arena), (Handle){(handle).index, (handle).generation})

/* The rest corners of some Face at the Vert, if one can be reached. */
static bool find_rest_face(const Mesh *mesh, VertHandle vert, Vec3 *corners)
{
    EdgeHandle next = mesh_vert(mesh, vert)->first_edge;
    for (int i = 0; i < MOST_THREADS_SKIPPED && mesh_has_edge(mesh, next); i++) {
        const Edge *edge = mesh_edge(mesh, next);
        if (mesh_has_face(mesh, edge->faces[0])) {
            const Face *face = mesh_face(mesh, edge->faces[0]);
            for (int k = 0; k < 3; k++) {
                if (!mesh_has_vert(mesh, face->verts[k])) {
                    return false;
                }
                corners[k] = mesh_vert(mesh, face->verts[k])->rest;
            }
            return true;
        }
        next = edge->next_edge[!HANDLES_EQUAL(edge->verts[0], vert)];
    }
    return false;
}

/* Sizing within the surface: the shorter length, the ratio, and the longer one's direction. */
static void put_sizing(const MeshTables *tables, VertHandle vert)
{
    const Mesh *mesh = tables->cloth->mesh;
    Vec3 corners[3] = {0};
    bool has_face = find_rest_face(mesh, vert, corners);
    Vec3 first = vec3_unit(vec3_sub(corners[1], corners[0]));
    Vec3 second = vec3_unit(vec3_cross(triangle_cross(corners[0], corners[1], corners[2]), first));

    Sym3 sizing = mesh_vert(mesh, vert)->sizing;
    double along = sym3_quadratic(sizing, first);
    double across = sym3_quadratic(sizing, second);
    double mixed = vec3_dot(first, sym3_apply(sizing, second));
    double spread = hypot((along - across) / 2, mixed);
    double most = (along + across) / 2 + spread;
    double least = (along + across) / 2 - spread;
    if (!has_face || !(least > 0) || !isfinite(most)) {
        table_set(tables->sizing, (int)vert.index, (double[5]){0});
        return;
    }
    double ratio = round(SIZING_STEPS * log2(most / least) / 2);
    double angle = atan2(-2 * mixed, across - along) / 2;
    Vec3 longer = vec3_add_scaled(vec3_scale(first, cos(angle)), second, sin(angle));
    /* Either end will do, so take the one that changes least between steps. */
    longer = vec3_scale(longer, copysign(DIRECTION_STEPS, longer.x + longer.y + longer.z));
    table_set(tables->sizing, (int)vert.index,
              (double[]){-SIZING_STEPS * log2(most) / 2, ratio, longer.x, longer.y, longer.z});
}

static void put_node(const MeshTables *tables, Handle handle)
{
    const Node *node = arena_get(&tables->cloth->mesh->nodes, handle);
    Vec3 position = node->position;
    table_set(tables->node, (int)handle.index, (double[]){handle.generation, node->pin});
    table_set_point(tables->position, (int)handle.index, position);
    extend(&tables->page->low, &tables->page->high, position);
}

static void put_vert(const MeshTables *tables, Handle handle)
{
    const Mesh *mesh = tables->cloth->mesh;
    const Vert *vert = arena_get(&mesh->verts, handle);
    int slot = (int)handle.index;
    table_set(tables->vert, slot, (double[]){handle.generation, CODE(mesh->nodes, vert->node)});
    table_set_point(tables->rest, slot, vert->rest);
    if (tables->cloth->uvs) {
        Vec2 uv = tables->cloth->uvs[slot];
        table_set(tables->uv, slot, (double[]){uv.x, uv.y});
    }
    put_sizing(tables, (VertHandle){handle.index, handle.generation});
}

static void put_edge(const MeshTables *tables, Handle handle)
{
    const Mesh *mesh = tables->cloth->mesh;
    const Edge *edge = arena_get(&mesh->edges, handle);
    /* An Edge turns round whenever its first Face goes. Only the links depend on which way. */
    bool turns = !tables->cloth->with_links && edge->verts[0].index > edge->verts[1].index;
    table_set(tables->edge, (int)handle.index,
              (double[]){handle.generation, CODE(mesh->verts, edge->verts[turns]),
                         CODE(mesh->verts, edge->verts[!turns]), edge->flags});
    if (tables->cloth->with_links) {
        table_set(tables->edge_links, (int)handle.index,
                  (double[]){CODE(mesh->faces, edge->faces[0]), CODE(mesh->faces, edge->faces[1]),
                             CODE(mesh->edges, edge->twin)});
    }
}

static void put_face(const MeshTables *tables, Handle handle)
{
    const Mesh *mesh = tables->cloth->mesh;
    const Face *face = arena_get(&mesh->faces, handle);
    double row[4] = {handle.generation};
    double links[3];
    for (int k = 0; k < 3; k++) {
        row[k + 1] = CODE(mesh->verts, face->verts[k]);
        links[k] = CODE(mesh->edges, face->edges[k]);
    }
    table_set(tables->face, (int)handle.index, row);
    if (tables->cloth->with_links) {
        table_set(tables->face_links, (int)handle.index, links);
    }
}

/* One kind of element. */
typedef struct KindTable {
    const Arena *arena;
    Table *table; /* whose first column is the generation */
    void (*put)(const MeshTables *tables, Handle handle);
} KindTable;

static void put_slot(const MeshTables *tables, KindTable kind, uint32_t slot)
{
    if (slot >= (uint32_t)kind.arena->slots) {
        return;
    }
    Handle handle = {slot, kind.arena->generations[slot]};
    if (arena_holds(kind.arena, handle)) {
        kind.put(tables, handle);
    } else {
        table_set_first(kind.table, (int)slot, handle.generation);
    }
}

static void put_set(const MeshTables *tables, const KindTable *kinds, const ElementSet *set)
{
    for (int i = 0; i < set->nodes.count; i++) {
        put_slot(tables, kinds[ELEMENT_NODE], set->nodes.items[i].index);
    }
    for (int i = 0; i < set->verts.count; i++) {
        put_slot(tables, kinds[ELEMENT_VERT], set->verts.items[i].index);
    }
    for (int i = 0; i < set->edges.count; i++) {
        put_slot(tables, kinds[ELEMENT_EDGE], set->edges.items[i].index);
    }
    for (int i = 0; i < set->faces.count; i++) {
        put_slot(tables, kinds[ELEMENT_FACE], set->faces.items[i].index);
    }
}

/* A unit counts only the first time, when its table is made. */
static Status open_tables(MeshTables *tables, double length_unit, double uv_unit)
{
    const PageMesh *cloth = tables->cloth;
    const Mesh *mesh = cloth->mesh;
    const struct {
        Table **table;
        TableShape shape;
        int rows;
    } layout[] = {
        {&tables->node, {cloth->object, "node", 2, 1}, mesh->nodes.slots},
        {&tables->position, {cloth->object, "position", 3, length_unit}, mesh->nodes.slots},
        {&tables->vert, {cloth->object, "vert", 2, 1}, mesh->verts.slots},
        {&tables->rest, {cloth->object, "rest", 3, length_unit}, mesh->verts.slots},
        {&tables->uv, {cloth->object, "uv", 2, uv_unit}, cloth->uvs ? mesh->verts.slots : 0},
        {&tables->sizing, {cloth->object, "sizing", 5, 1}, mesh->verts.slots},
        {&tables->edge, {cloth->object, "edge", 4, 1}, mesh->edges.slots},
        {&tables->face, {cloth->object, "face", 4, 1}, mesh->faces.slots},
        {&tables->edge_links,
         {cloth->object, "edge_links", 3, 1},
         cloth->with_links ? mesh->edges.slots : 0},
        {&tables->face_links,
         {cloth->object, "face_links", 3, 1},
         cloth->with_links ? mesh->faces.slots : 0},
    };
    for (int i = 0; i < ARRAY_LENGTH(layout); i++) {
        TRY(tables_open(&tables->page->tables, layout[i].shape, layout[i].rows, layout[i].table));
    }
    return STATUS_OK;
}

/* An arena loses slots only when it is compacted, after which old handles name other elements. */
static Status count_compactions(Page *page, int object, const KindTable *kinds)
{
    bool has_shrunk = false;
    for (int kind = 0; kind < ELEMENT_KINDS; kind++) {
        has_shrunk = has_shrunk || kinds[kind].table->rows < kinds[kind].table->first_new_row;
    }
    if (has_shrunk) {
        Table *count = NULL;
        TRY(tables_open(&page->tables, (TableShape){object, "compactions", 1, 1}, 1, &count));
        table_set_first(count, 0, count->cells.items[0] + 1);
    }
    return STATUS_OK;
}

Status page_put_mesh(Page *page, const PageMesh *cloth, const MeshDiff *diff)
{
    double length_unit = 1;
    double uv_unit = 1;
    if (!diff) {
        choose_units(cloth, &length_unit, &uv_unit);
    }
    MeshTables tables = {.page = page, .cloth = cloth};
    TRY(open_tables(&tables, length_unit, uv_unit));
    const KindTable kinds[ELEMENT_KINDS] = {
        [ELEMENT_NODE] = {&cloth->mesh->nodes, tables.node, put_node},
        [ELEMENT_VERT] = {&cloth->mesh->verts, tables.vert, put_vert},
        [ELEMENT_EDGE] = {&cloth->mesh->edges, tables.edge, put_edge},
        [ELEMENT_FACE] = {&cloth->mesh->faces, tables.face, put_face},
    };
    for (int kind = 0; kind < ELEMENT_KINDS; kind++) {
        int first = diff ? kinds[kind].table->first_new_row : 0;
        for (int slot = first; slot < kinds[kind].arena->slots; slot++) {
            put_slot(&tables, kinds[kind], (uint32_t)slot);
        }
    }
    if (diff) {
        put_set(&tables, kinds, &diff->removed);
        put_set(&tables, kinds, &diff->added);
        put_set(&tables, kinds, &diff->changed);
    }
    return count_compactions(page, cloth->object, kinds);
}
