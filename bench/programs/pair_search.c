/* pair_search SIDE: the seconds of one sweep of a waving sheet of SIDE by SIDE cells, from nothing
 * and again after a small change. It flies 6 cm in the move, and its cells are 1 cm. */
#include <stdio.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "simulation/kinds.h"

static const double CELL = 0.01; /* m */
static const double STEP = 0.01; /* s */

enum {
    STEPS = 9
};

typedef struct Flight {
    Surface sheet;
    Model model;
    State state;
    World world;
    Vec3Array from;
    Vec3Array to;
    ContactArray contacts;
    Error error;
} Flight;

static Status make_sheet(int side, Surface *sheet)
{
    for (int row = 0; row <= side; row++) {
        for (int column = 0; column <= side; column++) {
            int node = sheet->positions.count;
            TRY(array_push(&sheet->positions, vec3(CELL * column, CELL * row, 0)));
            if (row < side && column < side) {
                TRY(array_push(&sheet->faces, (Triangle){{node, node + 1, node + side + 2}}));
                TRY(array_push(&sheet->faces,
                               (Triangle){{node, node + side + 2, node + side + 1}}));
            }
        }
    }
    return STATUS_OK;
}

static Status open_flight(Flight *flight, int side)
{
    TRY(make_sheet(side, &flight->sheet));
    Cloth cloth = {.material = {.thickness = 0.002}};
    TRY(reference_create(&flight->sheet, REST_SHAPE, NULL, &cloth.reference, &flight->error));
    TRY(array_push(&flight->model.cloths, cloth));
    TRY(array_push(&flight->state.meshes, mesh_make()));
    TRY(reference_build_mesh(cloth.reference, &flight->state.meshes.items[0]));
    return world_init(&flight->world, &flight->model, KINDS, NULL, NULL);
}

static Status place(const Flight *flight, double time, Vec3Array *points)
{
    TRY(array_resize(points, flight->sheet.positions.count));
    for (int node = 0; node < points->count; node++) {
        Vec3 rest = flight->sheet.positions.items[node];
        double phase = 9 * rest.x + 4 * rest.y - 8 * time;
        Vec3 wave = vec3(0, 0.03 * cos(phase), 0.06 * sin(phase));
        points->items[node] = vec3_add_scaled(vec3_add(rest, wave), vec3(3, 1, -5), time);
    }
    return STATUS_OK;
}

static Status time_sweep(Flight *flight, double end_time, double *seconds)
{
    TRY(place(flight, end_time, &flight->to));
    double start = clock_seconds();
    TRY(detector_sweep(&flight->world.collisions.detector, flight->from.items, flight->to.items, 1,
                       &flight->contacts));
    *seconds = clock_seconds() - start;
    return flight->contacts.count == 0
               ? STATUS_OK
               : FAIL(&flight->error, STATUS_FAILED, "a sheet that touches nothing has contacts");
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double seconds[STEPS])
{
    qsort(seconds, STEPS, sizeof *seconds, compare_seconds);
    return seconds[STEPS / 2];
}

static Status measure(Flight *flight, int side)
{
    TRY(open_flight(flight, side));
    TRY(world_set_surfaces(&flight->world, &flight->state));
    double full[STEPS];
    double repeat[STEPS];
    for (int step = 0; step < STEPS; step++) {
        TRY(pair_search_reset(&flight->world.collisions.detector.search));
        TRY(place(flight, STEP * step, &flight->from));
        TRY(time_sweep(flight, STEP * (step + 1), &full[step]));
        TRY(time_sweep(flight, STEP * (step + 1.02), &repeat[step]));
    }
    printf("{\"faces\": %d, \"full\": %g, \"repeat\": %g}\n", flight->sheet.faces.count,
           median(full), median(repeat));
    return STATUS_OK;
}

int main(int count, char **words)
{
    static Flight flight = {.error = {"out of memory"}};
    long side = count == 2 ? strtol(words[1], NULL, 10) : 0;
    Status status = side > 0 && side < 10000
                        ? measure(&flight, (int)side)
                        : FAIL(&flight.error, STATUS_BAD_INPUT, "usage: pair_search SIDE");
    if (status != STATUS_OK) {
        (void)fprintf(stderr, "%s\n", flight.error.message);
    }
    return status != STATUS_OK;
}
