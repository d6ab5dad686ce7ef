#include "simulation/step/energy.h"

#include <stdlib.h>

#include "gpu/launch.h"
#include "mesh/checksum.h"

typedef struct Part {
    const Elements *elements;
    void *self;
    int count;                /* of elements, with their padding */
    CornerForces forces;      /* as last linearised */
    Buffer *partials, *total; /* of a change of energy */
} Part;

/* The kernels over nodes also sum the forces and energy of the first part, which always has some
 * padding. That saves a scene of cloth alone a launch and a wait. */
struct Energy {
    Part parts[SOFT_KINDS]; /* of the kinds that have elements */
    int part_count;
    Rows rows;
    float rate; /* 1/s */
    Buffer *coarse_positions, *fine_positions, *loads, *shifts, *outside_forces;
    NodeLinkArray links;
    Pattern pattern;
    bool has_mesh;
    uint64_t checksum; /* of that mesh */
};

#define FOR_EACH_KIND(energy, part)                                                                \
    for (Part * (part) = (energy)->parts; (part) < (energy)->parts + (energy)->part_count; (part)++)

static Status create_parts(Energy *energy, const Kind *const *kinds)
{
    for (int kind = 0; kind < SOFT_KINDS; kind++) {
        const Elements *elements = kinds[kind]->elements;
        if (elements) {
            Part *part = &energy->parts[energy->part_count++];
            *part = (Part){.elements = elements, .self = calloc(1, elements->size)};
            TRY(part->self ? STATUS_OK : STATUS_NO_MEMORY);
        }
    }
    return system_create(energy->rows.device, &energy->rows.system);
}

Status energy_create(const Kind *const *kinds, Device *device, Pool *pool, Energy **energy)
{
    Energy *made = calloc(1, sizeof *made);
    if (!made) {
        return STATUS_NO_MEMORY;
    }
    made->rows = (Rows){.device = device, .pool = pool};
    Status status = create_parts(made, kinds);
    if (status != STATUS_OK) {
        energy_free(made);
        return status;
    }
    *energy = made;
    return STATUS_OK;
}

void energy_free(Energy *energy)
{
    if (!energy) {
        return;
    }
    buffers_free(&energy->coarse_positions, &energy->fine_positions, &energy->loads,
                 &energy->shifts, &energy->outside_forces);
    system_free(energy->rows.system);
    FOR_EACH_KIND (energy, part) {
        if (part->self) {
            part->elements->free(part->self);
        }
        free(part->self);
        buffers_free(&part->partials, &part->total);
    }
    array_free(&energy->links);
    pattern_free(&energy->pattern);
    free(energy);
}

System *energy_system(const Energy *energy)
{
    return energy->rows.system;
}

void energy_discard_blocks(Energy *energy)
{
    buffer_discard(system_buffers(energy->rows.system)->blocks);
    buffer_discard(system_buffers(energy->rows.system)->dyads);
}

void energy_restart(Energy *energy)
{
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0 && part->elements->restart) {
            part->elements->restart(part->self);
        }
    }
}

static uint64_t checksum_of(Energy *energy, const Packed *packed)
{
    uint64_t checksum = array_checksum(&packed->fixed, array_checksum(&packed->rest_positions, 0));
    FOR_EACH_KIND (energy, part) {
        checksum = part->elements->hash(packed, checksum);
    }
    return checksum;
}

static Status set_rigid(System *system, const Packed *packed)
{
    SCRATCH NodeRangeArray ranges = {0};
    for (int index = 0; index < packed->objects.count; index++) {
        const PackedObject *object = &packed->objects.items[index];
        NodeRange nodes = {object->first_node, packed_node_end(object)};
        TRY(object->is_rigid ? array_push(&ranges, nodes) : STATUS_OK);
    }
    return system_set_rigid(system, &ranges);
}

static Status connect(Energy *energy, const Packed *packed)
{
    energy->links.count = 0;
    energy->pattern.blocks.count = 0;
    energy->pattern.dyads.count = 0;
    FOR_EACH_KIND (energy, part) {
        TRY(part->elements->link(packed, &energy->links));
    }
    TRY(set_rigid(energy->rows.system, packed));
    TRY(system_order(energy->rows.system, packed->rest_positions.items,
                     packed->rest_positions.count, energy->links.items, energy->links.count));
    FOR_EACH_KIND (energy, part) {
        TRY(part->elements->connect(part->self, packed, energy->rows, &energy->pattern,
                                    &part->count));
    }
    return STATUS_OK;
}

typedef struct NewMesh {
    Energy *energy;
    const Model *model;
    const Packed *packed;
    Error *error;
} NewMesh;

static Status measure(void *context)
{
    const NewMesh *mesh = context;
    Energy *energy = mesh->energy;
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0) {
            int rows = part == energy->parts ? system_row_count(energy->rows.system) : 0;
            TRY(part->elements->measure(part->self, mesh->model, mesh->packed, energy->rows));
            TRY(buffer_reserve(energy->rows.device, &part->partials,
                               ((size_t)part->count + (size_t)rows) * sizeof(float)));
        }
    }
    return STATUS_OK;
}

static Status set_pattern(void *context)
{
    const NewMesh *mesh = context;
    return system_set_pattern(mesh->energy->rows.system, &mesh->energy->pattern, mesh->error);
}

Status energy_set_mesh(Energy *energy, const Model *model, const Packed *packed, Error *error)
{
    uint64_t checksum = checksum_of(energy, packed);
    if (energy->has_mesh && checksum == energy->checksum) {
        energy_restart(energy);
        return system_restart(energy->rows.system, error);
    }
    energy->has_mesh = false;
    TRY(connect(energy, packed));
    TRY(device_overlap(energy->rows.device, measure, set_pattern,
                       &(NewMesh){energy, model, packed, error}));
    array_retire(&energy->pattern.blocks);
    array_retire(&energy->pattern.dyads);
    array_retire(&energy->links);
    energy->has_mesh = true;
    energy->checksum = checksum;
    return STATUS_OK;
}

uint64_t energy_mesh_checksum(const Energy *energy)
{
    return energy->checksum;
}

Status energy_flow(Energy *energy, Packed *packed)
{
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0 && part->elements->flow) {
            bool changed = false;
            Status status = part->elements->flow(part->self, packed, energy->rows, &changed);
            energy->has_mesh &= !changed;
            TRY(status);
        }
    }
    return STATUS_OK;
}

static ElementPass pass_of(const Energy *energy)
{
    return (ElementPass){energy->rows,           energy->rate,   energy->coarse_positions,
                         energy->fine_positions, energy->shifts, NULL};
}

Status energy_start_step(Energy *energy, const Vec3 *positions, double length)
{
    energy->rate = (float)(1 / length);
    TRY(rows_write_positions(energy->rows, &energy->coarse_positions, &energy->fine_positions,
                             positions));
    ElementPass pass = pass_of(energy);
    pass.positions = positions;
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0) {
            part->elements->start_step(part->self, &pass);
        }
    }
    return STATUS_OK;
}

Status energy_set_loads(Energy *energy, const Vec3 *positions, const NodeLoad *loads)
{
    return rows_write_loads(energy->rows, &energy->loads, loads, positions);
}

Status energy_move(Energy *energy, const Vec3 *from, const Vec3 *to, int sweeps)
{
    TRY(rows_write_quads(energy->rows, &energy->shifts, to, from));
    ElementPass pass = pass_of(energy);
    pass.positions = to;
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0 && part->elements->relax) {
            part->elements->relax(part->self, &pass, sweeps);
        }
    }
    return STATUS_OK;
}

void energy_follow(Energy *energy)
{
    ElementPass pass = pass_of(energy);
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0 && part->elements->follow) {
            part->elements->follow(part->self, &pass);
        }
    }
}

Status energy_set_terms(Energy *energy, const HostTerms *host, Error *error)
{
    TermList terms = {host->terms.items, host->terms.count, host->forces.items, NULL};
    if (terms.count > 0) {
        TRY(buffer_edit(energy->rows.device, &energy->outside_forces,
                        (size_t)system_row_count(energy->rows.system) * QUAD_BYTES,
                        &terms.row_forces));
    }
    Pool *pool = device_takes_host_cores(energy->rows.device) ? NULL : energy->rows.pool;
    return system_set_terms(energy->rows.system, pool, terms, error);
}

void energy_linearise(Energy *energy)
{
    ElementPass pass = pass_of(energy);
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0) {
            part->forces = part->elements->linearise(part->self, &pass);
        }
    }
}

Status energy_sum_forces(Energy *energy, bool has_terms)
{
    Device *device = energy->rows.device;
    const SystemBuffers *system = system_buffers(energy->rows.system);
    int rows = system_row_count(energy->rows.system);
    if (!has_terms) {
        TRY(buffer_zero(device, &energy->outside_forces, (size_t)rows * QUAD_BYTES));
    }
    FOR_EACH_KIND (energy, part) {
        if (part->count > 0 && part != energy->parts) {
            LAUNCH(device, nodes_gather, rows, .source_starts = part->forces.source_starts,
                   .sources = part->forces.sources, .corner_forces = part->forces.forces,
                   .forces = energy->outside_forces);
        }
    }
    CornerForces first = energy->parts[0].forces;
    LAUNCH(device, nodes_linearise, rows, .rows = energy->loads, .shifts = energy->shifts,
           .outside_forces = energy->outside_forces, .source_starts = first.source_starts,
           .sources = first.sources, .corner_forces = first.forces, .right = system->right,
           .mass = system->mass, .places = system->places);
    return STATUS_OK;
}

static Buffer *buffer_of(const Energy *energy, SystemVector vector)
{
    const SystemBuffers *buffers = system_buffers(energy->rows.system);
    return vector == SYSTEM_FORCES ? buffers->right : buffers->solution;
}

Status energy_get_vector(Energy *energy, SystemVector vector, Vec3 *values, int node_count,
                         Error *error)
{
    BufferView view = {.buffer = buffer_of(energy, vector),
                       .bytes = (size_t)system_row_count(energy->rows.system) * QUAD_BYTES};
    TRY(buffers_view(energy->rows.device, &view, 1, error));
    rows_take_quads(energy->rows, view.data, values, node_count);
    return STATUS_OK;
}

Status energy_set_vector(Energy *energy, SystemVector vector, const Vec3 *values)
{
    Buffer *buffer = buffer_of(energy, vector);
    return rows_write_quads(energy->rows, &buffer, values, NULL);
}

/* `rider` is viewed in the same wait. */
static Status sum_changes(Energy *energy, double step_size, bool with_nodes, BufferView *rider,
                          double *change, Error *error)
{
    Device *device = energy->rows.device;
    ElementPass pass = pass_of(energy);
    BufferView views[1 + SOFT_KINDS] = {*rider};
    int count = 1;
    FOR_EACH_KIND (energy, part) {
        if (part->count == 0) {
            continue;
        }
        part->elements->change(part->self, &pass, (float)step_size, part->partials);
        int rows = with_nodes && part == energy->parts ? system_row_count(energy->rows.system) : 0;
        if (rows > 0) {
            LAUNCH(device, nodes_change, rows, .rows = energy->loads, .shifts = energy->shifts,
                   .direction = system_buffers(energy->rows.system)->solution,
                   .partials = part->partials, .element_count = part->count,
                   .step_size = (float)step_size);
        }
        TRY(buffer_sum(device, part->partials, part->count + rows, &part->total));
        views[count++] = (BufferView){.buffer = part->total, .bytes = sizeof(float)};
    }
    TRY(buffers_view(device, views, count, error));
    *rider = views[0];
    *change = 0;
    for (int index = 1; index < count; index++) {
        *change += *(const float *)views[index].data;
    }
    return STATUS_OK;
}

Status energy_change(Energy *energy, double step_size, double *change, Error *error)
{
    return sum_changes(energy, step_size, true, &(BufferView){0}, change, error);
}

Status energy_read_direction(Energy *energy, double step_size, Vec3Array *direction, double *change,
                             Error *error)
{
    BufferView view = {.buffer = system_buffers(energy->rows.system)->solution,
                       .bytes = (size_t)system_row_count(energy->rows.system) * QUAD_BYTES};
    TRY(sum_changes(energy, step_size, true, &view, change, error));
    rows_take_quads(energy->rows, view.data, direction->items, direction->count);
    return STATUS_OK;
}

/* At a rate of zero, nothing is damped. */
Status energy_strain_changes(Energy *energy, const Vec3 *from, const Vec3 *at, const Vec3 *to,
                             double *steps, int count, Error *error)
{
    const int sweeps = 8;
    Buffer *direction = system_buffers(energy->rows.system)->solution;
    TRY(rows_write_quads(energy->rows, &direction, to, at));
    float rate = energy->rate;
    energy->rate = 0;
    Status status = energy_move(energy, from, at, sweeps);
    for (double *step = steps; step < steps + count && status == STATUS_OK; step++) {
        status = sum_changes(energy, *step, false, &(BufferView){0}, step, error);
    }
    energy->rate = rate;
    return status;
}
