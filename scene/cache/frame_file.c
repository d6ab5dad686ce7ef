#include "scene/cache/frame_file.h"

#include <stdio.h>
#include <string.h>

#include "mesh/by_kind.h"
#include "model/objects/regions.h"
#include "scene/cache/frame_columns.h"
#include "scene/cache/rigid_file.h"
#include "scene/cache/rod_file.h"
#include "scene/cache/solid_file.h"
#include "scene/cache/state_check.h"

enum {
    GROUP_BYTES = 48,
    MOST_LIST_ITEMS = 1 << 24 /* crossings, held points or warnings of one frame */
};

void frame_scratch_free(FrameScratch *scratch)
{
    array_free(&scratch->column, &scratch->slots, &scratch->text);
    archive_writer_free(&scratch->second_writer);
    archive_free(&scratch->second_archive);
    array_free(&scratch->second_column, &scratch->second_slots);
}

void frame_scratch_shrink(FrameScratch *scratch)
{
    array_free(&scratch->column, &scratch->slots, &scratch->second_column, &scratch->second_slots,
               &scratch->second_writer.planes, &scratch->second_writer.bytes);
}

static void name_arena(int cloth, ElementKind kind, char group[GROUP_BYTES])
{
    (void)snprintf(group, GROUP_BYTES, "cloths.%d.%ss", cloth, element_kind_name(kind));
}

/* Holes are not stored: their bytes mean nothing. */
static Status list_rows(const Arena *arena, IntArray *slots, TableRows *rows)
{
    TRY(array_resize(slots, arena->slots));
    *rows = (TableRows){arena->items, slots->items, 0};
    for (int slot = 0; slot < arena->slots; slot++) {
        slots->items[rows->count] = slot;
        rows->count += (int)(arena->generations[slot] & 1);
    }
    return STATUS_OK;
}

typedef struct MeshPutting {
    ArchiveWriter *writer;
    const State *state;
    FrameScratch *scratch;
} MeshPutting;

/* The kinds of element from `first` to before `end`, and a thread's working memory. */
typedef struct ArenaPutting {
    const Mesh *mesh;
    int cloth;
    ElementKind first, end;
    ByteArray *column;
    IntArray *slots;
} ArenaPutting;

static Status put_arenas(ArchiveWriter *writer, const void *context)
{
    const ArenaPutting *putting = context;
    for (ElementKind kind = putting->first; kind < putting->end; kind++) {
        const Arena *arena = mesh_arena(putting->mesh, kind);
        char group[GROUP_BYTES];
        name_arena(putting->cloth, kind, group);
        TRY(archive_put(writer, group, "generations", COLUMN_INTS, arena->generations,
                        arena->slots));
        TRY(archive_put_array(writer, group, "free_slots", COLUMN_INTS, &arena->free_slots));
        TableRows rows;
        TRY(list_rows(arena, putting->slots, &rows));
        TRY(table_put(writer, group, &ELEMENT_TABLES[kind], rows, putting->column));
    }
    return STATUS_OK;
}

static Status put_nodes(void *context)
{
    const MeshPutting *putting = context;
    FrameScratch *scratch = putting->scratch;
    for (int cloth = 0; cloth < putting->state->meshes.count; cloth++) {
        ArenaPutting nodes = {&putting->state->meshes.items[cloth],
                              cloth,
                              ELEMENT_NODE,
                              ELEMENT_VERT,
                              &scratch->column,
                              &scratch->slots};
        TRY(put_arenas(putting->writer, &nodes));
    }
    return STATUS_OK;
}

/* All but the Nodes, which is the same from one remesh to the next. */
static Status put_layouts(void *context)
{
    const MeshPutting *putting = context;
    FrameScratch *scratch = putting->scratch;
    TRY(archive_begin(&scratch->second_writer));
    for (int cloth = 0; cloth < putting->state->meshes.count; cloth++) {
        const Mesh *mesh = &putting->state->meshes.items[cloth];
        ArenaPutting layout = {mesh,
                               cloth,
                               ELEMENT_VERT,
                               ELEMENT_KINDS,
                               &scratch->second_column,
                               &scratch->second_slots};
        TRY(archive_put_if_changed(&scratch->second_writer,
                                   mesh_layout_checksum(mesh, (uint64_t)cloth), put_arenas,
                                   &layout));
    }
    return STATUS_OK;
}

/* Of the Edges in the order of their slots. */
static Status put_creases(ArchiveWriter *writer, int cloth, const Mesh *mesh)
{
    SCRATCH DoubleArray creases = {0};
    FOR_EACH_EDGE (mesh, edge) {
        TRY(array_push(&creases, mesh_crease(mesh, edge)));
    }
    char group[GROUP_BYTES];
    name_arena(cloth, ELEMENT_EDGE, group);
    return archive_put_array(writer, group, "crease", COLUMN_DOUBLES, &creases);
}

static Status put_meshes(ArchiveWriter *writer, const State *state, FrameScratch *scratch)
{
    MeshPutting putting = {writer, state, scratch};
    TRY(pool_overlap(scratch->pool, put_nodes, put_layouts, &putting));
    TRY(archive_put_all(writer, &scratch->second_writer));
    archive_writer_retire(&scratch->second_writer);
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        const Mesh *mesh = &state->meshes.items[cloth];
        TRY(mesh_takes_creases(mesh) ? put_creases(writer, cloth, mesh) : STATUS_OK);
    }
    return STATUS_OK;
}

static Status put_list(ArchiveWriter *writer, const char *group, const Table *table, void *items,
                       int count, FrameScratch *scratch)
{
    TRY(archive_put(writer, group, "count", COLUMN_INTS, &count, 1));
    return table_put(writer, group, table, (TableRows){items, NULL, count}, &scratch->column);
}

/* For lists that most scenes lack. */
#define PUT_IF_ANY(writer, group, table, list, scratch)                                            \
    ((list)->count > 0 ? put_list(writer, group, table, (list)->items, (list)->count, scratch)     \
                       : STATUS_OK)

static Status put_warnings(ArchiveWriter *writer, const WarningArray *warnings,
                           FrameScratch *scratch)
{
    TRY(put_list(writer, "warnings", &WARNING_TABLE, warnings->items, warnings->count, scratch));
    scratch->text.count = 0;
    for (int index = 0; index < warnings->count; index++) {
        const Warning *warning = &warnings->items[index];
        TRY(array_append(&scratch->text, warning->code, strlen(warning->code) + 1));
        TRY(array_append(&scratch->text, warning->message, strlen(warning->message) + 1));
    }
    return archive_put_array(writer, "warnings", "text", COLUMN_BYTES, &scratch->text);
}

Status frame_put(ArchiveWriter *writer, FrameLinks links, const Model *model, const State *state,
                 const FrameReport *report, const WarningArray *warnings, FrameScratch *scratch)
{
    writer->pool = scratch->second_writer.pool = scratch->pool;
    TRY(archive_begin(writer));
    TRY(archive_put(writer, "run", "identity", COLUMN_DOUBLES, &links.identity, 1));
    TRY(archive_put(writer, "run", "previous", COLUMN_DOUBLES, &links.previous, 1));
    FrameReport counts = *report;
    TRY(table_put(writer, "counts", &COUNTS_TABLE, (TableRows){&counts, NULL, 1},
                  &scratch->column));
    if (report->islands > 0) {
        TRY(archive_put(writer, "counts", "islands", COLUMN_INTS, &report->islands, 1));
    }
    TRY(put_warnings(writer, warnings, scratch));
    State numbers = *state;
    TRY(table_put(writer, "state", &STATE_TABLE, (TableRows){&numbers, NULL, 1}, &scratch->column));
    TRY(put_list(writer, "crossings", &CROSSING_TABLE, state->crossings.items,
                 state->crossings.count, scratch));
    TRY(put_list(writer, "held_points", &HELD_POINT_TABLE, state->held_points.items,
                 state->held_points.count, scratch));
    TRY(PUT_IF_ANY(writer, "eddies", &EDDIES_TABLE, &state->eddies, scratch));
    TRY(PUT_IF_ANY(writer, "ties", &TIE_TABLE, &state->ties, scratch));
    TRY(PUT_IF_ANY(writer, "pin_offsets", &PIN_OFFSET_TABLE, &state->pin_offsets, scratch));
    TRY(PUT_IF_ANY(writer, "cavities", &CAVITY_TABLE, &state->cavities, scratch));
    if (state->false_strains.count > 0) {
        TRY(archive_put_array(writer, "cloths", "false_strain", COLUMN_DOUBLES,
                              &state->false_strains));
    }
    TRY(put_meshes(writer, state, scratch));
    for (int solid = 0; solid < state->solids.count; solid++) {
        TRY(solid_state_put(writer, solid, &state->solids.items[solid],
                            &model->solids.items[solid]));
    }
    TRY(rod_states_put(writer, state));
    return rigids_put(writer, state, &scratch->column);
}

Status frame_get_counts(Archive *archive, uint64_t identity, int frame, FrameLinks *links,
                        FrameReport *report, FrameScratch *scratch)
{
    TRY(archive_get(archive, "run", "identity", COLUMN_DOUBLES, &links->identity, 1));
    TRY(archive_get(archive, "run", "previous", COLUMN_DOUBLES, &links->previous, 1));
    if (links->identity != identity) {
        return FAIL(archive->error, STATUS_BAD_INPUT, "%s: is a frame of another scene",
                    archive->path.text);
    }
    *report = (FrameReport){0};
    TRY(table_get(archive, "counts", &COUNTS_TABLE, (TableRows){report, NULL, 1}, NULL,
                  &scratch->column));
    TRY(archive_get(archive, "counts", "islands", COLUMN_INTS, &report->islands, 1));
    if (report->frame != frame) {
        return ARCHIVE_FAIL(archive, "it holds frame %d, not %d", report->frame, frame);
    }
    return STATUS_OK;
}

static Status get_count(Archive *archive, const char *group, int *count)
{
    TRY(archive_get(archive, group, "count", COLUMN_INTS, count, 1));
    if (*count < 0 || *count > MOST_LIST_ITEMS) {
        return ARCHIVE_FAIL(archive, "it has %d %s", *count, group);
    }
    return STATUS_OK;
}

/* Copies the string at `at`, which then passes it, but never the text's last NUL. */
static void take_string(const CharArray *text, int *at, char *string, size_t bytes)
{
    (void)snprintf(string, bytes, "%s", text->items + *at);
    *at = int_min(*at + (int)strlen(text->items + *at) + 1, text->count - 1);
}

Status frame_get_warnings(Archive *archive, WarningArray *warnings, FrameScratch *scratch)
{
    int count = 0;
    TRY(get_count(archive, "warnings", &count));
    if (count == 0) {
        return STATUS_OK;
    }
    TRY(archive_get_array(archive, "warnings", "text", COLUMN_BYTES, &scratch->text));
    if (count > scratch->text.count) {
        return ARCHIVE_FAIL(archive, "its warnings have no text");
    }
    TRY(array_push(&scratch->text, '\0'));
    TRY(array_reserve(warnings, (int64_t)warnings->count + count));
    Warning *added = warnings->items + warnings->count;
    TRY(table_get(archive, "warnings", &WARNING_TABLE, (TableRows){added, NULL, count}, NULL,
                  &scratch->column));
    for (int index = 0, at = 0; index < count; index++) {
        take_string(&scratch->text, &at, added[index].code, WARNING_CODE_BYTES);
        take_string(&scratch->text, &at, added[index].message, WARNING_MESSAGE_BYTES);
    }
    warnings->count += count;
    return STATUS_OK;
}

/* Gives the arena its slots and its free list. */
static Status get_slots(Archive *archive, const char *group, Arena *arena, FrameScratch *scratch)
{
    IntArray *generations = &scratch->slots;
    TRY(archive_get_array(archive, group, "generations", COLUMN_INTS, generations));
    if (generations->count == 0) {
        return ARCHIVE_FAIL(archive, "it has no %s", group);
    }
    arena->slots = 0;
    arena->count = 0;
    TRY(arena_reserve(arena, generations->count));
    arena->slots = generations->count;
    for (int slot = 0; slot < arena->slots; slot++) {
        arena->generations[slot] = (uint32_t)generations->items[slot];
        arena->count += generations->items[slot] & 1;
    }
    TRY(archive_get_array(archive, group, "free_slots", COLUMN_INTS, &arena->free_slots));
    for (int hole = 0; hole < arena->free_slots.count; hole++) {
        int slot = arena->free_slots.items[hole];
        if (slot < 0 || slot >= arena->slots || generations->items[slot] & 1) {
            return ARCHIVE_FAIL(archive, "slot %d of %s is listed as free, and is not", slot,
                                group);
        }
        generations->items[slot] = 1; /* so that it is not free twice */
    }
    return STATUS_OK;
}

typedef struct MeshGetting {
    Archive *archive;
    int cloth;
    const Table *tables;
    Mesh *mesh;
    FrameScratch *scratch;
} MeshGetting;

static Status get_items(const MeshGetting *getting, ElementKind kind, Archive *archive,
                        ByteArray *column, IntArray *slots)
{
    if (getting->tables[kind].field_count == 0) {
        return STATUS_OK;
    }
    Arena *arena = mesh_arena(getting->mesh, kind);
    memset(arena->items, 0, arena->slots * arena->item_bytes);
    char group[GROUP_BYTES];
    name_arena(getting->cloth, kind, group);
    TableRows rows;
    TRY(list_rows(arena, slots, &rows));
    return table_get(archive, group, &getting->tables[kind], rows, getting->mesh, column);
}

static Status get_nodes_and_faces(void *context)
{
    const MeshGetting *getting = context;
    FrameScratch *scratch = getting->scratch;
    TRY(get_items(getting, ELEMENT_NODE, getting->archive, &scratch->column, &scratch->slots));
    return get_items(getting, ELEMENT_FACE, getting->archive, &scratch->column, &scratch->slots);
}

static Status get_verts_and_edges(void *context)
{
    const MeshGetting *getting = context;
    FrameScratch *scratch = getting->scratch;
    Archive *archive = &scratch->second_archive;
    TRY(get_items(getting, ELEMENT_VERT, archive, &scratch->second_column, &scratch->second_slots));
    return get_items(getting, ELEMENT_EDGE, archive, &scratch->second_column,
                     &scratch->second_slots);
}

/* A kind whose table has no field is left out. */
static Status get_mesh(Archive *archive, int cloth, const Table tables[ELEMENT_KINDS], Mesh *mesh,
                       FrameScratch *scratch)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        char group[GROUP_BYTES];
        name_arena(cloth, kind, group);
        if (tables[kind].field_count > 0) {
            TRY(get_slots(archive, group, mesh_arena(mesh, kind), scratch));
        }
    }
    Error second_error;
    TRY(archive_share(archive, &scratch->second_archive, &second_error));
    MeshGetting getting = {archive, cloth, tables, mesh, scratch};
    Status status = pool_overlap(scratch->pool, get_nodes_and_faces, get_verts_and_edges, &getting);
    if (status == STATUS_BAD_INPUT && !archive->is_broken) {
        *archive->error = second_error;
        archive->is_broken = true;
    }
    return status;
}

static Status get_creases(Archive *archive, int cloth, Mesh *mesh)
{
    SCRATCH DoubleArray creases = {0};
    char group[GROUP_BYTES];
    name_arena(cloth, ELEMENT_EDGE, group);
    TRY(array_resize(&creases, mesh->edges.count));
    TRY(archive_get(archive, group, "crease", COLUMN_DOUBLES, creases.items, creases.count));
    TRY(mesh_take_creases(mesh));
    const double *crease = creases.items;
    FOR_EACH_EDGE (mesh, edge) {
        if (!isfinite(*crease)) {
            return ARCHIVE_FAIL(archive, "%s.crease has one that is no angle", group);
        }
        mesh->creases.items[edge.index] = *crease++;
    }
    return STATUS_OK;
}

static Status get_solids(Archive *archive, const Model *model, State *state)
{
    if (state->solids.count == 0) {
        TRY(array_resize_zeroed(&state->solids, model->solids.count));
    }
    for (int solid = 0; solid < model->solids.count; solid++) {
        TRY(solid_state_get(archive, solid, &model->solids.items[solid],
                            &state->solids.items[solid]));
    }
    return STATUS_OK;
}

/* They are stored from the first frame that is simulated. */
static Status get_eddies(Archive *archive, const Model *model, State *state, ByteArray *column)
{
    int count = turbulence_count(&model->fields) * model_soft_count(model);
    if (count == 0 || state->frame == model_first_frame(model)) {
        return STATUS_OK;
    }
    TRY(array_resize_zeroed(&state->eddies, count));
    return table_get(archive, "eddies", &EDDIES_TABLE,
                     (TableRows){state->eddies.items, NULL, count}, NULL, column);
}

/* Returns from the function on failure, as TRY does. */
#define GET_LIST(archive, group, table, list, column)                                              \
    do {                                                                                           \
        int rows = 0;                                                                              \
        TRY(get_count(archive, group, &rows));                                                     \
        TRY(array_resize_zeroed(list, rows));                                                      \
        TRY(table_get(archive, group, table, (TableRows){(list)->items, NULL, rows}, NULL,         \
                      column));                                                                    \
    } while (0)

static Status get_state(Archive *archive, const Model *model, State *state, FrameScratch *scratch)
{
    ByteArray *column = &scratch->column;
    TRY(table_get(archive, "state", &STATE_TABLE, (TableRows){state, NULL, 1}, NULL, column));
    GET_LIST(archive, "crossings", &CROSSING_TABLE, &state->crossings, column);
    GET_LIST(archive, "held_points", &HELD_POINT_TABLE, &state->held_points, column);
    GET_LIST(archive, "ties", &TIE_TABLE, &state->ties, column);
    GET_LIST(archive, "pin_offsets", &PIN_OFFSET_TABLE, &state->pin_offsets, column);
    GET_LIST(archive, "cavities", &CAVITY_TABLE, &state->cavities, column);
    TRY(get_eddies(archive, model, state, column));
    TRY(archive_get_array(archive, "cloths", "false_strain", COLUMN_DOUBLES,
                          &state->false_strains));
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        TRY(array_push(&state->meshes, mesh_make()));
        TRY(get_mesh(archive, cloth, ELEMENT_TABLES, &state->meshes.items[cloth], scratch));
        if (cloth_yields(&model->cloths.items[cloth])) {
            TRY(get_creases(archive, cloth, &state->meshes.items[cloth]));
        }
    }
    TRY(get_solids(archive, model, state));
    TRY(rigids_get(archive, model, state, column));
    TRY(rod_states_get(archive, model, state));
    TRY(multipliers_get(archive, state, column));
    Status status = state_check(state, model, archive->error);
    if (status == STATUS_BAD_INPUT) {
        archive_blame(archive);
    }
    return status;
}

Status frame_get_state(Archive *archive, const Model *model, State *state, FrameScratch *scratch)
{
    state_free(state);
    Status status = get_state(archive, model, state, scratch);
    if (status != STATUS_OK) {
        state_free(state);
    }
    return status;
}

Status frame_get_outline(Archive *archive, const Model *model, State *outline,
                         FrameScratch *scratch)
{
    while (outline->meshes.count < model->cloths.count) {
        TRY(array_push(&outline->meshes, mesh_make()));
    }
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        Mesh *mesh = &outline->meshes.items[cloth];
        Table tables[ELEMENT_KINDS];
        memcpy(tables, OUTLINE_TABLES, sizeof tables);
        if (reference_surface(model->cloths.items[cloth].reference)->threads.count == 0) {
            tables[ELEMENT_EDGE].field_count = 0;
        }
        TRY(get_mesh(archive, cloth, tables, mesh, scratch));
        if (!outline_is_sound(mesh, &model->cloths.items[cloth])) {
            return ARCHIVE_FAIL(archive, "the faces of cloths.%d are not on its input", cloth);
        }
    }
    TRY(get_solids(archive, model, outline));
    TRY(rod_states_get(archive, model, outline));
    return rigids_get(archive, model, outline, &scratch->column);
}
