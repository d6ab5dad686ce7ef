/* Hangs a square of cloth from two corners, with no file in or out.
 *
 *     cc embed.c $(pkg-config --cflags --libs pleat) -o embed && ./embed */
#include <pleat.h>
#include <stdio.h>

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

enum {
    FRAMES = 12
};

static const char SETTINGS[] = "{\"cloths\": [{\"pins\": [{\"nodes\": [0, 1]}],"
                               "               \"remesh\": {\"min_edge\": 0.03}}]}";
static const double POSITIONS[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const int32_t TRIANGLES[] = {0, 1, 2, 0, 2, 3};

static PleatStatus start(Pleat *pleat)
{
    PleatStatus status = pleat_set(pleat, "", SETTINGS);
    if (status == PLEAT_OK) {
        status =
            pleat_set_doubles(pleat, "cloths.0", PLEAT_POSITIONS, POSITIONS, LENGTH(POSITIONS));
    }
    if (status == PLEAT_OK) {
        status =
            pleat_set_ints(pleat, "cloths.0", PLEAT_CORNER_NODES, TRIANGLES, LENGTH(TRIANGLES));
    }
    return status == PLEAT_OK ? pleat_start(pleat, "{\"device\": \"cpu\"}") : status;
}

static PleatStatus show(Pleat *pleat, int frame)
{
    const double *positions = NULL;
    size_t count = 0;
    PleatStatus status = pleat_get_doubles(pleat, "cloths.0", PLEAT_POSITIONS, &positions, &count);
    if (status != PLEAT_OK) {
        return status;
    }
    double lowest = 0;
    for (size_t z = 2; z < count; z += 3) {
        lowest = positions[z] < lowest ? positions[z] : lowest;
    }
    printf("frame %d: %zu nodes, the lowest at %.3f m\n", frame, count / 3, lowest);
    return PLEAT_OK;
}

int main(void)
{
    Pleat *pleat = pleat_create();
    if (!pleat) {
        return 1;
    }
    PleatStatus status = start(pleat);
    for (int frame = 1; status == PLEAT_OK && frame <= FRAMES; frame++) {
        status = pleat_advance(pleat);
        if (status == PLEAT_OK) {
            status = show(pleat, frame);
        }
    }
    if (status != PLEAT_OK) {
        (void)fprintf(stderr, "%s\n", pleat_error(pleat));
    }
    pleat_destroy(pleat);
    return status != PLEAT_OK;
}
