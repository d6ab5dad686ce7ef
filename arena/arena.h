/* A generational arena: fixed-size items in reusable slots, named by handles that go stale when
 * their item is removed. Insert and remove take constant time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/array.h"
#include "base/os/pool.h"

/* A slot's generation is odd while it holds an item, so the zero handle names nothing. */
typedef struct Handle {
    uint32_t index;
    uint32_t generation;
} Handle;

typedef struct Arena {
    char *items; /* moves when the arena grows: keep handles across an insert, not pointers */
    uint32_t *generations;
    size_t item_bytes;
    int slots; /* used so far, holes included */
    int capacity;
    int count;
    IntArray free_slots; /* the last is reused first; it has room for every slot */
} Arena;

Arena arena_make(size_t item_bytes);
void arena_free(Arena *arena);
/* `copy` is made or empty; it gets the same slots, generations and free list. `pool` may be NULL.
 */
Status arena_copy(Arena *copy, const Arena *arena, Pool *pool);

/* For each slot, its item's place among the items in slot order; -1 for a hole. */
Status arena_number_slots(const Arena *arena, IntArray *numbers);

/* Makes room, so that the next `added` inserts and any removals cannot fail. */
Status arena_reserve(Arena *arena, int added);
/* Adds a zeroed item. */
Status arena_insert(Arena *arena, Handle *handle);

/* Adds an item in room that was reserved. The caller must write all of it. */
static inline Handle arena_claim(Arena *arena)
{
    IntArray *holes = &arena->free_slots;
    int slot = arena->slots;
    if (holes->count > 0) {
        slot = holes->items[--holes->count];
    } else {
        arena->generations[arena->slots++] = 0;
    }
    arena->count++;
    return (Handle){(uint32_t)slot, ++arena->generations[slot]};
}

static inline bool arena_holds(const Arena *arena, Handle handle)
{
    return handle.index < (uint32_t)arena->slots && (handle.generation & 1) &&
           arena->generations[handle.index] == handle.generation;
}

/* False, and nothing changes, if the handle is stale. The hole's bytes mean nothing. */
static inline bool arena_remove(Arena *arena, Handle handle)
{
    if (!arena_holds(arena, handle)) {
        return false;
    }
    arena->count--;
    /* A slot whose generations have run out is retired, or old handles would come back to life. */
    if (++arena->generations[handle.index] != 0) {
        arena->free_slots.items[arena->free_slots.count++] = (int)handle.index;
    }
    return true;
}

/* NULL if the handle is stale. */
static inline void *arena_get(const Arena *arena, Handle handle)
{
    return arena_holds(arena, handle) ? arena->items + handle.index * arena->item_bytes : NULL;
}

/* The first item in slot `slot` or later; the zero handle if there is none. */
static inline Handle arena_first_from(const Arena *arena, uint32_t slot)
{
    for (; slot < (uint32_t)arena->slots; slot++) {
        if (arena->generations[slot] & 1) {
            return (Handle){slot, arena->generations[slot]};
        }
    }
    return (Handle){0, 0};
}

enum {
    BRANCH_HOLES = 8 /* the most that one has at any time */
};

/* A view of an arena that shares its items, and has holes of its own. So threads can insert and
 * remove at once, each in its own branch, as long as no two change one item. */
typedef struct ArenaBranch {
    int holes[BRANCH_HOLES];
    int hole_count;
    int growth; /* items that it has gained */
} ArenaBranch;

/* Gives the branch the slots that the next `added` inserts would take, in room that was reserved.
 */
void arena_branch_off(Arena *arena, int added, ArenaBranch *branch);
/* Once all are branched off. The view must not grow, nor outlive the branch. */
Arena arena_branch_view(const Arena *arena, ArenaBranch *branch);
void arena_branch_close(const Arena *view, ArenaBranch *branch);
void arena_merge(Arena *arena, const ArenaBranch *branch);
