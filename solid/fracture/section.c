#include "solid/fracture/section.h"

/* A face whose normal is within this sine of being across the pull would rub as the pieces part,
 * and one that leans further would hook them together. Such faces count for so many times their
 * area. */
static const double LEAST_FACING = 0.05;
static const double RUBBING_COST = 4;
static const double HOOKING_COST = 50;

/* A face's cost is its area over this plus its overload, so that a break keeps to a neck. */
static const double LEAST_OVERLOAD = 0.25;

void section_free(Section *section)
{
    array_free(&section->tetrahedra, &section->cells, &section->cell_of, &section->queue);
}

typedef struct Span {
    double low, high;
} Span;

/* The heights of a tetrahedron's corners over the plane through `origin`. */
static Span span_of(const Section *section, int tetrahedron, Vec3 origin)
{
    Span span = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        int node = section->state->mesh.tetrahedra.items[tetrahedron].nodes[corner];
        double height =
            vec3_dot(section->pull, vec3_sub(section->state->positions.items[node], origin));
        span = (Span){smaller(span.low, height), larger(span.high, height)};
    }
    return span;
}

static Status add_cell(Section *section, int tetrahedron)
{
    if (tetrahedron == NO_NEIGHBOUR || section->cell_of.items[tetrahedron] > 0) {
        return STATUS_OK;
    }
    TRY(array_push(&section->tetrahedra, tetrahedron));
    section->cell_of.items[tetrahedron] = section->tetrahedra.count;
    return array_push(&section->cells, (Cell){.kind = CELL_FREE});
}

Status section_find(Section *section, int seed, int node, Vec3 pull, double *overload)
{
    const SolidState *state = section->state;
    Vec3 origin = state->positions.items[node];
    section->pull = pull;
    section->tetrahedra.count = 0;
    section->cells.count = 0;
    TRY(array_resize_zeroed(&section->cell_of, state->mesh.tetrahedra.count));
    TRY(add_cell(section, seed));
    Span first = span_of(section, seed, origin);
    double reach = (first.high - first.low) / 4;
    double volume = 0;
    double total = 0;
    for (int cell = 0; cell < section->cells.count; cell++) {
        int index = section->tetrahedra.items[cell];
        Span span = span_of(section, index, origin);
        if (span.low > reach || span.high < -reach) {
            section->cells.items[cell].kind = span.low > reach ? CELL_SINK : CELL_SOURCE;
            continue;
        }
        RestShape shape = solid_first_shape(state, index);
        volume += rest_shape_volume(&shape);
        total += rest_shape_volume(&shape) * section->overloads[index];
        for (int side = 0; side < 4; side++) {
            TRY(add_cell(section, state->mesh.tetrahedra.items[index].neighbours[side]));
        }
    }
    *overload = total / volume;
    return STATUS_OK;
}

static Vec3 face_cross(Triangle face, const Vec3Array *positions)
{
    const Vec3 *at = positions->items;
    return triangle_cross(at[face.corners[0]], at[face.corners[1]], at[face.corners[2]]);
}

/* Of parting a face with this tetrahedron below it. */
static double cost_of(const Section *section, const double *room, int index, int side)
{
    const SolidState *state = section->state;
    const Tetrahedron *tetrahedron = &state->mesh.tetrahedra.items[index];
    Triangle face = tetrahedron_side(tetrahedron, side);
    if (room[face.corners[0]] == 0 || room[face.corners[1]] == 0 || room[face.corners[2]] == 0) {
        return INFINITY;
    }
    double facing = vec3_dot(vec3_unit(face_cross(face, &state->positions)), section->pull);
    double hindrance = facing > LEAST_FACING    ? 1
                       : facing > -LEAST_FACING ? RUBBING_COST
                                                : HOOKING_COST;
    double overload =
        (section->overloads[index] + section->overloads[tetrahedron->neighbours[side]]) / 2;
    return hindrance * vec3_length(face_cross(face, &state->mesh.positions)) /
           (LEAST_OVERLOAD + larger(overload, 0));
}

static void join_cells(Section *section, const double *room)
{
    for (int arc = 0; arc < 4 * section->cells.count; arc++) {
        Cell *cell = &section->cells.items[arc / 4];
        int index = section->tetrahedra.items[arc / 4];
        int side = arc % 4;
        int neighbour = section->state->mesh.tetrahedra.items[index].neighbours[side];
        cell->next[side] = neighbour == NO_NEIGHBOUR ? -1 : section->cell_of.items[neighbour] - 1;
        cell->costs[side] = cell->next[side] < 0 ? 0 : cost_of(section, room, index, side);
    }
}

Status section_choose(Section *section, const double *room, IntArray *sides)
{
    bool found = false;
    join_cells(section, room);
    TRY(min_cut(&section->cells, &section->queue, &found));
    sides->count = 0;
    const Cell *cells = section->cells.items;
    for (int arc = 0; found && arc < 4 * section->cells.count; arc++) {
        int next = cells[arc / 4].next[arc % 4];
        if (next >= 0 && cells[arc / 4].is_with_sources && !cells[next].is_with_sources) {
            TRY(array_push(sides, 4 * section->tetrahedra.items[arc / 4] + arc % 4));
        }
    }
    return STATUS_OK;
}
