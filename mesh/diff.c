#include "mesh/diff.h"

/* Searches run from the end, where the elements of the latest operations are. */
#define DEFINE_DIFF_EVENTS(Type, kind)                                                             \
    static int find_##kind(const ElementSet *set, Type##Handle handle)                             \
    {                                                                                              \
        int place = set->kind##s.count - 1;                                                        \
        while (place >= 0 && !HANDLES_EQUAL(set->kind##s.items[place], handle)) {                  \
            place--;                                                                               \
        }                                                                                          \
        return place;                                                                              \
    }                                                                                              \
    static bool take_##kind(ElementSet *set, Type##Handle handle)                                  \
    {                                                                                              \
        int place = find_##kind(set, handle);                                                      \
        if (place >= 0) {                                                                          \
            set->kind##s.items[place] = set->kind##s.items[--set->kind##s.count];                  \
        }                                                                                          \
        return place >= 0;                                                                         \
    }                                                                                              \
    Status mesh_diff_add_##kind(MeshDiff *diff, Type##Handle handle)                               \
    {                                                                                              \
        return array_push(&diff->added.kind##s, handle);                                           \
    }                                                                                              \
    Status mesh_diff_remove_##kind(MeshDiff *diff, Type##Handle handle)                            \
    {                                                                                              \
        if (take_##kind(&diff->added, handle)) {                                                   \
            return STATUS_OK;                                                                      \
        }                                                                                          \
        take_##kind(&diff->changed, handle);                                                       \
        return array_push(&diff->removed.kind##s, handle);                                         \
    }                                                                                              \
    Status mesh_diff_change_##kind(MeshDiff *diff, Type##Handle handle)                            \
    {                                                                                              \
        if (find_##kind(&diff->added, handle) >= 0 || find_##kind(&diff->changed, handle) >= 0) {  \
            return STATUS_OK;                                                                      \
        }                                                                                          \
        return array_push(&diff->changed.kind##s, handle);                                         \
    }

DEFINE_DIFF_EVENTS(Node, node)
DEFINE_DIFF_EVENTS(Vert, vert)
DEFINE_DIFF_EVENTS(Edge, edge)
DEFINE_DIFF_EVENTS(Face, face)

static void clear_set(ElementSet *set)
{
    set->nodes.count = 0;
    set->verts.count = 0;
    set->edges.count = 0;
    set->faces.count = 0;
}

void mesh_diff_clear(MeshDiff *diff)
{
    clear_set(&diff->added);
    clear_set(&diff->removed);
    clear_set(&diff->changed);
}

static void free_set(ElementSet *set)
{
    array_free(&set->nodes, &set->verts, &set->edges, &set->faces);
}

void mesh_diff_free(MeshDiff *diff)
{
    free_set(&diff->added);
    free_set(&diff->removed);
    free_set(&diff->changed);
}

const char *operation_kind_name(OperationKind kind)
{
    static const char *const NAMES[OPERATION_KINDS] = {"split", "collapse", "flip", "move",
                                                       "weld",  "separate", "rip"};
    return NAMES[kind];
}
