#include "scene/outcome/percentile.h"

#include <stdlib.h>

static int compare(const void *first, const void *second)
{
    const Weighted *a = first;
    const Weighted *b = second;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

double weighted_percentile(WeightedArray *items, double share)
{
    qsort(items->items, (size_t)items->count, sizeof *items->items, compare);
    double left = 0;
    for (int index = 0; index < items->count; index++) {
        left += share * items->items[index].weight;
    }
    int index = 0;
    for (; index < items->count - 1 && left > items->items[index].weight; index++) {
        left -= items->items[index].weight;
    }
    return items->items[index].value;
}
