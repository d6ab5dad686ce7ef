/* Moves a Sheet into a System, and the solution back. */
#include "gpu/driver.h"
#include "gpu/solver/parts.h"
#include "tests/gpu/sheet.h"

typedef struct FloatQuad {
    float x, y, z, w;
} FloatQuad;

typedef ARRAY(FloatQuad) FloatQuadArray;

/* Spare floats and padding rows hold NaN, which the system must never let in. */
static FloatQuad float_quad(Vec3 v)
{
    return (FloatQuad){(float)v.x, (float)v.y, (float)v.z, NAN};
}

Status sheet_order(const Sheet *sheet, System *system)
{
    TRY(system_set_rigid(system, &sheet->rigid));
    return system_order(system, sheet->positions.items, sheet->positions.count, sheet->links.items,
                        sheet->links.count);
}

static void nodes_to_rows(const System *system, int *indices, int count)
{
    const int *rows = system_node_rows(system);
    for (int index = 0; index < count; index++) {
        indices[index] = indices[index] < 0 ? -1 : rows[indices[index]];
    }
}

static Status couple_rows(const System *system, const CouplingArray *nodes, CouplingArray *rows)
{
    TRY(array_copy(rows, nodes));
    for (int index = 0; index < rows->count; index++) {
        nodes_to_rows(system, rows->items[index].rows, 2);
    }
    return STATUS_OK;
}

Status sheet_set_pattern(const Sheet *sheet, System *system, Error *error)
{
    SCOPED(pattern_free) Pattern pattern = {0};
    TRY(couple_rows(system, &sheet->couplings, &pattern.blocks));
    TRY(couple_rows(system, &sheet->wings, &pattern.dyads));
    return system_set_pattern(system, &pattern, error);
}

Status sheet_set_terms(const Sheet *sheet, System *system, Error *error)
{
    ARRAY(Term) terms = {0};
    TRY(array_copy(&terms, &sheet->terms));
    for (int index = 0; index < terms.count; index++) {
        nodes_to_rows(system, terms.items[index].rows, 4);
    }
    Status status = system_set_terms(system, system->device->pool,
                                     (TermList){.items = terms.items, .count = terms.count}, error);
    array_free(&terms);
    return status;
}

static Status write_rows(const Sheet *sheet, Device *device, System *system, FloatQuadArray *quads)
{
    SystemBuffers buffers = *system_buffers(system);
    size_t count = (size_t)system_row_count(system);
    TRY(array_resize(quads, 4 * count + 1));
    FloatQuad *places = quads->items;
    FloatQuad *right = places + count;
    FloatQuad *mass = right + count;
    for (size_t row = 0; row < count; row++) {
        int node = system_row_nodes(system)[row];
        places[row] = right[row] = mass[2 * row] = mass[2 * row + 1] =
            float_quad(vec3(NAN, NAN, NAN));
        if (node >= 0) {
            Sym3 m = sheet->masses.items[node];
            places[row] = float_quad(sheet->positions.items[node]);
            right[row] = float_quad(sheet->right.items[node]);
            mass[2 * row] = float_quad(vec3(m.xx, m.yy, m.zz));
            mass[2 * row + 1] = float_quad(vec3(m.xy, m.xz, m.yz));
        }
        places[row].w = node >= 0 && !sheet->fixed.items[node] ? 1 : 0;
    }
    TRY(buffer_write(device, &buffers.places, places, count * QUAD_BYTES));
    TRY(buffer_write(device, &buffers.right, right, count * QUAD_BYTES));
    return buffer_write(device, &buffers.mass, mass, 2 * count * QUAD_BYTES);
}

static Status write_blocks(const Sheet *sheet, Device *device, System *system, FloatArray *floats)
{
    SystemBuffers buffers = *system_buffers(system);
    for (int index = 0; index < 3 * sheet->blocks.count; index++) {
        Vec3 row = sheet->blocks.items[index / 3].rows[index % 3];
        TRY(array_append(floats, ((float[]){(float)row.x, (float)row.y, (float)row.z}), 3));
    }
    return buffer_write_array(device, &buffers.blocks, floats);
}

static uint32_t both_halves(double high, double low)
{
    return (uint32_t)(uint16_t)(int)high << 16 | (uint16_t)(int)low;
}

static Status write_dyads(const Sheet *sheet, Device *device, System *system)
{
    typedef struct StoredDyad {
        uint32_t parts[3];
        float scale;
    } StoredDyad;
    SCRATCH ARRAY(StoredDyad) stored = {0};
    for (int index = 0; index < sheet->dyads.count; index++) {
        Dyad dyad = sheet->dyads.items[index];
        TRY(array_push(&stored, (StoredDyad){{both_halves(dyad.left.x, dyad.right.x),
                                              both_halves(dyad.left.y, dyad.right.y),
                                              both_halves(dyad.left.z, dyad.right.z)},
                                             dyad.scale}));
    }
    Buffer *dyads = system_buffers(system)->dyads;
    return buffer_write_array(device, &dyads, &stored);
}

Status sheet_set_values(const Sheet *sheet, Device *device, System *system)
{
    FloatQuadArray quads = {0};
    FloatArray floats = {0};
    Status status = write_rows(sheet, device, system, &quads);
    if (status == STATUS_OK) {
        status = write_blocks(sheet, device, system, &floats);
    }
    array_free(&floats);
    array_free(&quads);
    TRY(status);
    return write_dyads(sheet, device, system);
}

Status sheet_load(const Sheet *sheet, Device *device, System *system, Error *error)
{
    TRY(sheet_order(sheet, system));
    TRY(sheet_set_pattern(sheet, system, error));
    TRY(sheet_set_values(sheet, device, system));
    TRY(sheet_set_terms(sheet, system, error));
    return system_assemble(system, error);
}

Status sheet_read_solution(Device *device, System *system, Vec3Array *solution, Error *error)
{
    int count = system_row_count(system);
    BufferView view = {.buffer = system_buffers(system)->solution,
                       .bytes = (size_t)count * QUAD_BYTES};
    TRY(buffers_view(device, &view, 1, error));
    TRY(array_resize(solution, count));
    const FloatQuad *rows = view.data;
    solution->count = 0;
    for (int row = 0; row < count; row++) {
        int node = system_row_nodes(system)[row];
        if (node >= 0) {
            solution->items[node] = vec3(rows[row].x, rows[row].y, rows[row].z);
            solution->count++;
        }
    }
    return STATUS_OK;
}
