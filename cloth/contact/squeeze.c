#include "cloth/contact/squeeze.h"

#include "base/disjoint_sets.h"

/* As shares of the gap. Pairs nearer than the first bear hundreds of times the cloth's weight, and
 * only those that are being crushed get nearer than the second. */
static const double PRESSED_SEPARATION = 0.5;
static const double CRUSHED_SEPARATION = 0.3;

/* Forces oppose each other when their sum is under this share of their sizes. Those of a ball that
 * hits cloth keep half even when it is wrapped to its equator. */
static const double OPPOSED_SHARE = 0.3;

static int first_free_node(const Touch *touch, const Move *move)
{
    for (int corner = 0; corner < 4; corner++) {
        if (point_is_free(move, touch->points[corner]) && touch->weights[corner] != 0) {
            return touch->points[corner];
        }
    }
    return -1;
}

static bool presses(const Pair *pair, const Move *move)
{
    const Touch *touch = &pair->touch;
    return pair_pushes(pair) && touch->distance < PRESSED_SEPARATION * touch->gap &&
           first_free_node(touch, move) >= 0;
}

static void join_nodes(Squeezes *squeezes, const Touch *touch, const Move *move)
{
    int first = first_free_node(touch, move);
    for (int corner = 0; corner < 4; corner++) {
        if (point_is_free(move, touch->points[corner]) && touch->weights[corner] != 0) {
            sets_join(&squeezes->parents, first, touch->points[corner]);
        }
    }
}

/* Between free nodes the weights cancel, so what is left comes from a pin or collider. */
static void add_force(Squeezes *squeezes, const Pair *pair, const Move *move)
{
    double weight = 0;
    for (int corner = 0; corner < 4; corner++) {
        weight += point_is_free(move, pair->touch.points[corner]) ? pair->touch.weights[corner] : 0;
    }
    int root = sets_find(&squeezes->parents, first_free_node(&pair->touch, move));
    Squeeze *group = &squeezes->groups.items[root];
    group->net = vec3_add_scaled(group->net, pair->touch.normal, weight * pair->grip.push);
    group->total += fabs(weight) * pair->grip.push;
}

Status squeezes_find(Squeezes *squeezes, const PairArray *pairs, const Move *move)
{
    TRY(sets_reset(&squeezes->parents, move->node_count));
    TRY(array_resize_zeroed(&squeezes->groups, move->node_count));
    for (int index = 0; index < pairs->count; index++) {
        if (presses(&pairs->items[index], move)) {
            join_nodes(squeezes, &pairs->items[index].touch, move);
        }
    }
    for (int index = 0; index < pairs->count; index++) {
        if (presses(&pairs->items[index], move)) {
            add_force(squeezes, &pairs->items[index], move);
        }
    }
    return STATUS_OK;
}

void squeezes_free(Squeezes *squeezes)
{
    array_free(&squeezes->parents);
    array_free(&squeezes->groups);
}

bool touch_is_squeezed(Squeezes *squeezes, const Touch *touch, const Move *move)
{
    if (touch->distance >= CRUSHED_SEPARATION * touch->gap) {
        return false;
    }
    int node = first_free_node(touch, move);
    if (node < 0) {
        return true;
    }
    const Squeeze *group = &squeezes->groups.items[sets_find(&squeezes->parents, node)];
    return vec3_length(group->net) < OPPOSED_SHARE * group->total;
}
