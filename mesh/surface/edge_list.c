#include "mesh/surface/edge_list.h"

/* There must be room for one more edge. */
static int find_or_add(EdgeList *list, int one, int other)
{
    int low = one < other ? one : other;
    int high = one < other ? other : one;
    for (int edge = list->firsts.items[low]; edge >= 0; edge = list->nexts.items[edge]) {
        if (list->edges.items[edge].ends[1] == high) {
            return edge;
        }
    }
    int edge = list->edges.count++;
    list->edges.items[edge] = (Segment){{low, high}};
    list->nexts.items[edge] = list->firsts.items[low];
    list->firsts.items[low] = edge;
    return edge;
}

Status edge_list_find(EdgeList *list, const Surface *surface)
{
    int64_t corners = 3LL * surface->faces.count;
    list->edges.count = 0;
    TRY(array_reserve(&list->edges, corners + surface->threads.count));
    TRY(array_resize(&list->nexts, corners + surface->threads.count));
    TRY(array_resize(&list->corner_edges, corners));
    TRY(array_resize(&list->firsts, surface->positions.count));
    for (int position = 0; position < list->firsts.count; position++) {
        list->firsts.items[position] = -1;
    }
    int *corner_edge = list->corner_edges.items;
    for (int face = 0; face < surface->faces.count; face++) {
        const int *ends = surface->faces.items[face].corners;
        for (int corner = 0; corner < 3; corner++) {
            *corner_edge++ = find_or_add(list, ends[corner], ends[(corner + 1) % 3]);
        }
    }
    for (int thread = 0; thread < surface->threads.count; thread++) {
        const int *ends = surface->threads.items[thread].ends;
        (void)find_or_add(list, ends[0], ends[1]);
    }
    return STATUS_OK;
}

void edge_list_free(EdgeList *list)
{
    array_free(&list->edges, &list->corner_edges, &list->firsts, &list->nexts);
}
