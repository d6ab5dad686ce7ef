#include "cloth/elements/face_tables.h"

#include <string.h>

#include "base/os/memory.h"

enum {
    FACES_PER_CHUNK = 16 * BIN_ROWS /* whole tiles, so that no two threads write one */
};

typedef struct Build {
    FaceTables *tables;
    const Model *model;
    const Packed *packed;
    const int *node_rows;
    const Pattern *pattern;
    float *membranes;
    float *bendings;
} Build;

static bool owns_side(const PackedFace *face, int index, int side)
{
    return face->across[side] == NO_SIDE || index < face->across[side] / 3;
}

/* A membrane's stiffness between two nodes does not depend on their distance, so links are equal.
 */
Status faces_link(const Packed *packed, NodeLinkArray *links)
{
    for (int index = 0; index < packed->faces.count; index++) {
        const PackedFace *face = &packed->faces.items[index];
        for (int side = 0; side < 3; side++) {
            if (owns_side(face, index, side)) {
                int next = (side + 1) % 3;
                NodeLink link = {{face->nodes[side], face->nodes[next]}, 1};
                TRY(array_push(links, link));
            }
        }
    }
    return STATUS_OK;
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
    int coupling = TILE_INDEX(place, side, SIDE_FIELDS);
    build->pattern->blocks.items[coupling] =
        (Coupling){{row, build->node_rows[face->nodes[(side + 1) % 3]]}};
    build->pattern->dyads.items[coupling] = (Coupling){{has_hinge ? far_row : -1, wing_row}};
}

/* Faces that are side by side in the tables are far apart as packed. */
static void prefetch_faces(const Build *build, int first, int end)
{
    for (int place = first; place < end; place++) {
        const PackedFace *face =
            &build->packed->faces.items[build->tables->tiling.elements.items[place]];
        memory_prefetch(face, 1);
        memory_prefetch(&face->warp.z, 1);
    }
}

static void connect_faces(void *context, int first, int end)
{
    const Build *build = context;
    prefetch_faces(build, first, end);
    for (int place = first; place < end; place++) {
        for (int side = 0; side < 3; side++) {
            connect_side(build, build->tables->tiling.elements.items[place], side);
        }
    }
}

static void connect_padding(FaceTables *tables, int place, const Pattern *pattern)
{
    for (int field = 0; field < STENCIL_FIELDS; field++) {
        tables->stencils.items[TILE_INDEX(place, field, STENCIL_FIELDS)] =
            field < STENCIL_ACROSS ? 0 : TILE_INDEX(place, 0, SIDE_FIELDS);
    }
    for (int side = 0; side < 3; side++) {
        int coupling = TILE_INDEX(place, side, SIDE_FIELDS);
        pattern->blocks.items[coupling] = pattern->dyads.items[coupling] = (Coupling){{-1, -1}};
    }
}

Status face_tables_connect(FaceTables *tables, const Packed *packed, Rows rows, Pattern *pattern)
{
    Build build = {.tables = tables, .packed = packed, .node_rows = system_node_rows(rows.system)};
    TRY(place_faces(&build, system_row_count(rows.system) / BIN_ROWS));
    int64_t count = tables->tiling.count;
    TRY(array_resize(&tables->stencils, count * STENCIL_FIELDS));
    TRY(array_resize(&pattern->blocks, count * SIDE_FIELDS));
    TRY(array_resize(&pattern->dyads, count * SIDE_FIELDS));
    build.pattern = pattern;
    pool_run(rows.pool, packed->faces.count, FACES_PER_CHUNK, connect_faces, &build);
    for (int place = packed->faces.count; place < count; place++) {
        connect_padding(tables, place, pattern);
    }
    return STATUS_OK;
}

static void measure_faces(void *context, int first, int end)
{
    const Build *build = context;
    FaceTables *tables = build->tables;
    prefetch_faces(build, first, end);
    ShellFabric fabric = {0};
    for (int place = first; place < end; place++) {
        int face = tables->tiling.elements.items[place];
        float fields[MEMBRANE_FIELDS];
        tables->plates.items[face] =
            shell_measure(build->packed, build->model, face, &fabric, fields);
        tiling_put(&tables->tiling, build->membranes, face, fields, MEMBRANE_FIELDS);
    }
}

static void join_faces(void *context, int first, int end)
{
    const Build *build = context;
    FaceTables *tables = build->tables;
    prefetch_faces(build, first, end);
    for (int place = first; place < end; place++) {
        memory_prefetch(&tables->plates.items[tables->tiling.elements.items[place]], sizeof(Plate));
    }
    for (int place = first; place < end; place++) {
        int face = tables->tiling.elements.items[place];
        float fields[BENDING_FIELDS];
        shell_join(build->packed, tables->plates.items, face, fields);
        tiling_put(&tables->tiling, build->bendings, face, fields, BENDING_FIELDS);
    }
}

/* Gives a table to fill, with its last tile zeroed: all the padding is there. */
static Status edit_table(const Tiling *tiling, Device *device, Buffer **table, size_t field_count,
                         float **fields)
{
    TRY(buffer_edit(device, table, tiling->count * field_count * sizeof(float), fields));
    memset(*fields + (tiling->count - BIN_ROWS) * field_count, 0,
           BIN_ROWS * field_count * sizeof(float));
    return STATUS_OK;
}

static bool dampings_differ(const Model *model)
{
    bool differ = false;
    for (int index = 0; index < model->cloths.count; index++) {
        const Cloth *cloth = &model->cloths.items[index];
        for (int region = 0; region < cloth->regions.count; region++) {
            differ |= cloth->regions.items[region].material.damping != cloth->material.damping;
        }
    }
    return differ;
}

static Status fill_edge_dampings(FaceTables *tables, const Model *model, const Packed *packed,
                                 Device *device)
{
    float *table = NULL;
    TRY(edit_table(&tables->tiling, device, &tables->device.edge_dampings, SIDE_FIELDS, &table));
    for (int face = 0; face < packed->faces.count; face++) {
        float dampings[SIDE_FIELDS];
        for (int side = 0; side < 3; side++) {
            int across = packed->faces.items[face].across[side];
            int other = across == NO_SIDE ? face : across / 3;
            dampings[side] = (float)larger(packed_material(packed, model, face)->damping,
                                           packed_material(packed, model, other)->damping);
        }
        tiling_put(&tables->tiling, table, face, dampings, SIDE_FIELDS);
    }
    return STATUS_OK;
}

Status face_tables_measure(FaceTables *tables, const Model *model, const Packed *packed, Rows rows)
{
    Device *device = rows.device;
    Tiling *tiling = &tables->tiling;
    TRY(tiling_list_sources(tiling, tables->stencils.items, FACE_CORNERS, STENCIL_FIELDS,
                            system_row_count(rows.system) / BIN_ROWS));
    TRY(buffer_lend_array(device, &tables->device.stencils, &tables->stencils));
    TRY(buffer_lend_array(device, &tables->device.source_starts, &tiling->source_starts));
    TRY(buffer_lend_array(device, &tables->device.sources, &tiling->sources));
    Build build = {.tables = tables, .model = model, .packed = packed};
    TRY(array_resize(&tables->plates, packed->faces.count));
    TRY(edit_table(tiling, device, &tables->device.membranes, MEMBRANE_FIELDS, &build.membranes));
    TRY(edit_table(tiling, device, &tables->device.bendings, BENDING_FIELDS, &build.bendings));
    pool_run(rows.pool, packed->faces.count, FACES_PER_CHUNK, measure_faces, &build);
    pool_run(rows.pool, packed->faces.count, FACES_PER_CHUNK, join_faces, &build);
    array_retire(&tables->plates);
    tables->bendings.count = 0;
    if (packed->creases.count > 0) {
        TRY(array_append(&tables->bendings, build.bendings,
                         (int64_t)tiling->count * BENDING_FIELDS));
    }
    tables->has_edge_dampings = dampings_differ(model);
    return tables->has_edge_dampings ? fill_edge_dampings(tables, model, packed, device)
                                     : STATUS_OK;
}

void face_tables_free(FaceTables *tables)
{
    buffers_free(&tables->device.stencils, &tables->device.membranes, &tables->device.bendings,
                 &tables->device.source_starts, &tables->device.sources,
                 &tables->device.edge_dampings);
    array_free(&tables->stencils, &tables->bendings, &tables->plates);
    tiling_free(&tables->tiling);
}
