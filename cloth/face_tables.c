#include "cloth/face_tables.h"

#include "cloth/solid/tetrahedron_tables.h"

enum {
    FACES_PER_CHUNK = 256
};

typedef struct Build {
    FaceTables *tables;
    const Model *model;
    const Packed *packed;
    const int *node_rows;
} Build;

static bool owns_side(const PackedFace *face, int index, int side)
{
    return face->across[side] == NO_SIDE || index < face->across[side] / 3;
}

/* A membrane's stiffness between two nodes does not depend on their distance, so links are equal.
 */
static Status order_rows(FaceTables *tables, const Packed *packed, System *system)
{
    tables->links.count = 0;
    for (int index = 0; index < packed->faces.count; index++) {
        const PackedFace *face = &packed->faces.items[index];
        for (int side = 0; side < 3; side++) {
            if (owns_side(face, index, side)) {
                int next = (side + 1) % 3;
                NodeLink link = {{face->nodes[side], face->nodes[next]}, 1};
                TRY(array_push(&tables->links, link));
            }
        }
    }
    TRY(tetrahedra_link(packed, &tables->links));
    return system_order(system, packed->positions.items, packed->positions.count,
                        tables->links.items, tables->links.count);
}

static Status place_faces(const Build *build, int bins)
{
    Tiling *tiling = &build->tables->tiling;
    TRY(array_resize(&tiling->places, build->packed->faces.count));
    for (int face = 0; face < tiling->places.count; face++) {
        tiling->places.items[face] = build->node_rows[build->packed->faces.items[face].nodes[0]];
    }
    return tiling_place(tiling, bins);
}

static void measure_faces(void *context, int first, int end)
{
    const Build *build = context;
    FaceTables *tables = build->tables;
    for (int face = first; face < end; face++) {
        float fields[MEMBRANE_FIELDS];
        tables->plates.items[face] = element_measure(build->packed, build->model, face, fields);
        tiling_put(&tables->tiling, tables->membranes.items, face, fields, MEMBRANE_FIELDS);
    }
}

static void connect_side(const Build *build, int index, int side)
{
    FaceTables *tables = build->tables;
    const PackedFace *face = &build->packed->faces.items[index];
    int place = tables->tiling.places.items[index];
    int row = build->node_rows[face->nodes[side]];
    int far_row = build->node_rows[face->nodes[(side + 2) % 3]];
    int wing_row = far_row;
    int other_half = TILE_INDEX(tables->tiling.count - 1, 0, SIDE_FIELDS);
    int across = face->across[side];
    if (across != NO_SIDE) {
        wing_row = build->node_rows[build->packed->faces.items[across / 3].nodes[(across + 2) % 3]];
        other_half = TILE_INDEX(tables->tiling.places.items[across / 3], across % 3, SIDE_FIELDS);
    }
    int *stencils = tables->stencils.items;
    stencils[TILE_INDEX(place, STENCIL_CORNERS + side, STENCIL_FIELDS)] = row;
    stencils[TILE_INDEX(place, STENCIL_WINGS + side, STENCIL_FIELDS)] = wing_row;
    stencils[TILE_INDEX(place, STENCIL_ACROSS + side, STENCIL_FIELDS)] = other_half;

    bool has_hinge = wing_row != far_row && owns_side(face, index, side);
    Coupling *couplings = tables->couplings.items;
    couplings[TILE_INDEX(place, side, FACE_COUPLINGS)] =
        (Coupling){{row, build->node_rows[face->nodes[(side + 1) % 3]]}};
    couplings[TILE_INDEX(place, 3 + side, FACE_COUPLINGS)] =
        (Coupling){{has_hinge ? far_row : -1, wing_row}};
}

static void join_faces(void *context, int first, int end)
{
    const Build *build = context;
    FaceTables *tables = build->tables;
    for (int face = first; face < end; face++) {
        float fields[BENDING_FIELDS];
        element_join(build->packed, tables->plates.items, face, fields);
        tiling_put(&tables->tiling, tables->bendings.items, face, fields, BENDING_FIELDS);
        for (int side = 0; side < 3; side++) {
            connect_side(build, face, side);
        }
    }
}

static Status make_room(FaceTables *tables, int faces)
{
    int64_t count = tables->tiling.count;
    TRY(array_resize(&tables->plates, faces));
    TRY(array_resize_zeroed(&tables->stencils, count * STENCIL_FIELDS));
    TRY(array_resize_zeroed(&tables->membranes, count * MEMBRANE_FIELDS));
    TRY(array_resize_zeroed(&tables->bendings, count * BENDING_FIELDS));
    TRY(array_resize(&tables->couplings, count * FACE_COUPLINGS));
    for (int place = faces; place < tables->tiling.count; place++) {
        for (int coupling = 0; coupling < FACE_COUPLINGS; coupling++) {
            tables->couplings.items[TILE_INDEX(place, coupling, FACE_COUPLINGS)] =
                (Coupling){{-1, -1}};
        }
    }
    return STATUS_OK;
}

Status face_tables_build(FaceTables *tables, const Model *model, const Packed *packed,
                         System *system, Pool *pool)
{
    TRY(order_rows(tables, packed, system));
    Build build = {tables, model, packed, system_node_rows(system)};
    int bins = system_row_count(system) / BIN_ROWS;
    TRY(place_faces(&build, bins));
    TRY(make_room(tables, packed->faces.count));
    pool_run(pool, packed->faces.count, FACES_PER_CHUNK, measure_faces, &build);
    pool_run(pool, packed->faces.count, FACES_PER_CHUNK, join_faces, &build);
    return tiling_list_sources(&tables->tiling, tables->stencils.items, STENCIL_NODES,
                               STENCIL_FIELDS, bins);
}

void face_tables_free(FaceTables *tables)
{
    array_free(&tables->stencils);
    array_free(&tables->membranes);
    array_free(&tables->bendings);
    array_free(&tables->couplings);
    array_free(&tables->links);
    array_free(&tables->plates);
    tiling_free(&tables->tiling);
}
