#include "gpu/solver/pairs.h"

Status pairs_add_bodies(PairSet *set, int count)
{
    for (int added = 0; added < count; added++) {
        int body = set->latest.count;
        TRY(array_push(&set->latest, -1));
        TRY(pairs_add(set, body, body));
    }
    return STATUS_OK;
}

Status pairs_start_without_any(PairSet *set, int body_count)
{
    pairs_clear(set);
    TRY(array_resize(&set->latest, body_count));
    for (int body = 0; body < body_count; body++) {
        set->latest.items[body] = -1;
    }
    return STATUS_OK;
}

Status pairs_add(PairSet *set, int high, int low)
{
    TRY(array_reserve(&set->earlier, set->pairs.count + 1));
    TRY(array_push(&set->pairs, (BodyPair){high, low}));
    set->earlier.items[set->earlier.count++] = set->latest.items[high];
    set->latest.items[high] = set->pairs.count - 1;
    return STATUS_OK;
}

Status pairs_copy(PairSet *set, const PairSet *other)
{
    TRY(array_copy(&set->pairs, &other->pairs));
    TRY(array_copy(&set->latest, &other->latest));
    return array_copy(&set->earlier, &other->earlier);
}

void pairs_truncate(PairSet *set, int count)
{
    while (set->pairs.count > count) {
        BodyPair pair = set->pairs.items[--set->pairs.count];
        set->latest.items[pair.high] = set->earlier.items[--set->earlier.count];
    }
}

void pairs_clear(PairSet *set)
{
    set->pairs.count = 0;
    set->latest.count = 0;
    set->earlier.count = 0;
}

void pairs_free(PairSet *set)
{
    array_free(&set->pairs, &set->latest, &set->earlier);
}
