#include "cloth/assembly/fitting.h"

#include "cloth/assembly/clearing.h"
#include "cloth/assembly/easing.h"
#include "cloth/assembly/layering.h"
#include "cloth/assembly/openings.h"
#include "cloth/assembly/panels.h"
#include "cloth/assembly/relaxing.h"
#include "cloth/assembly/routes.h"

enum {
    DRAWING_ROUNDS = 20,
    LOOK_INTERVAL = 6, /* rounds: long enough to start falling */
    MOST_ROUNDS = 90,  /* of hanging, and of clearing */
};

static const Handling DRAWING = {.momentum = 0.95, .starch = 0.5};
static const Handling HANGING = {
    .momentum = 0.98, .starch = 0.5, .has_weight = true, .friction = 2};
static const Handling CLEARING = {
    .momentum = 0.8, .starch = 1, .has_weight = true, .friction = 0.5, .leaves_limbs = true};

/* Hanging ends when nothing falls faster than this share of a free fall. */
static const double STILL_SHARE = 0.3;

static double stitch_length(const Toile *toile, const Stitch *stitch)
{
    return vec3_distance(toile->points.items[stitch->ends[0]],
                         toile->points.items[stitch->ends[1]]);
}

/* The stitches shorten to nothing, and then pull harder. */
static void draw(Toile *toile)
{
    for (int index = 0; index < toile->stitches.count; index++) {
        Stitch *stitch = &toile->stitches.items[index];
        stitch->start_length = stitch_length(toile, stitch);
    }
    Handling handling = DRAWING;
    int count = DRAWING_ROUNDS * toile_round_length(toile);
    for (int iteration = 0; 2 * iteration < 3 * count; iteration++) {
        double share = (double)iteration / count;
        handling.thread_left = 1 - smoothstep(share);
        handling.more_pull = MOST_MORE_PULL * smoothstep(4 * (share - 1));
        toile_relax(toile, handling);
    }
}

static bool is_falling(const Toile *toile)
{
    double free_fall = TOILE_FALL * toile->spacing / (1 - HANGING.momentum);
    for (int node = 0; node < toile->nodes.count; node++) {
        Vec3 move = vec3_sub(toile->points.items[node], toile->before.items[node]);
        if (-vec3_dot(move, toile->forms.up) > STILL_SHARE * free_fall) {
            return true;
        }
    }
    return false;
}

/* A toile is too slack to carry a skirt. So what bears the garment stays, and the rest comes down.
 */
static Status hang(Toile *toile)
{
    SCRATCH ByteArray was_free = {0};
    for (int node = 0; node < toile->nodes.count; node++) {
        TRY(array_push(&was_free, toile->nodes.items[node].mobility > 0));
        toile->nodes.items[node].mobility *= !toile_touches(toile, node);
    }
    TRY(openings_hold(toile, 0));
    for (int round = 1; round < MOST_ROUNDS && (round % LOOK_INTERVAL > 0 || is_falling(toile));
         round++) {
        TRY(toile_relax_round(toile, HANGING));
    }
    for (int node = 0; node < toile->nodes.count; node++) {
        toile->nodes.items[node].mobility = was_free.items[node];
    }
    return STATUS_OK;
}

/* m: how far down a seam is led, as a crotch is. A waist may follow it, and sinks no farther,
 * though a wide skirt that closes to a cone draws it down. */
static double deepest_route(const Toile *toile)
{
    double deepest = 0;
    for (int index = 0; index < toile->holds.count; index++) {
        const Hold *hold = &toile->holds.items[index];
        deepest = larger(deepest, -vec3_dot(hold->way, toile->forms.up) * larger(hold->gain, 0));
    }
    return deepest;
}

Status toile_sew(Toile *toile)
{
    TRY(panels_survey(toile));
    TRY(layers_rank(toile));
    TRY(panels_slide(toile));
    panels_ignore_bystanders(toile);
    TRY(openings_follow_limbs(toile));
    TRY(route_stitches(toile));
    TRY(openings_hold(toile, 2 * (deepest_route(toile) + toile->spacing)));
    TRY(toile_string(toile));
    draw(toile);
    TRY(toile_ease(toile));
    TRY(toile_join(toile));
    TRY(hang(toile));
    TRY(toile_join(toile));
    /* Without its weight, what stretch is left is the body's doing. */
    Handling weightless = CLEARING;
    weightless.has_weight = false;
    TRY(toile_relax_round(toile, weightless));
    return toile_relax_round(toile, weightless);
}

Status toile_clear(Toile *toile)
{
    int crossings = 1;
    for (int round = 0; round < MOST_ROUNDS && crossings > 0; round++) {
        /* By now, what still passes through a limb is meant to be round it. */
        for (int node = 0; round == DRAWING_ROUNDS && node < toile->nodes.count; node++) {
            toile->nodes.items[node].ignored = 0;
        }
        TRY(toile_relax_round(toile, CLEARING));
        TRY(toile_take_in(toile, &crossings));
    }
    return STATUS_OK;
}
