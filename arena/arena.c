#include "arena/arena.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_CAPACITY = 16,
    SLOTS_PER_CHUNK = 1024,
};

Arena arena_make(size_t item_bytes)
{
    return (Arena){.item_bytes = item_bytes};
}

void arena_free(Arena *arena)
{
    free(arena->items);
    free(arena->generations);
    array_free(&arena->free_slots);
    *arena = arena_make(arena->item_bytes);
}

static Status grow(Arena *arena, int64_t capacity)
{
    if (capacity > INT_MAX || (uint64_t)capacity > SIZE_MAX / arena->item_bytes) {
        return STATUS_NO_MEMORY;
    }
    TRY(array_reserve(&arena->free_slots, capacity));
    char *items = realloc(arena->items, (size_t)capacity * arena->item_bytes);
    if (!items) {
        return STATUS_NO_MEMORY;
    }
    arena->items = items;
    uint32_t *generations = realloc(arena->generations, (size_t)capacity * sizeof *generations);
    if (!generations) {
        return STATUS_NO_MEMORY;
    }
    arena->generations = generations;
    arena->capacity = (int)capacity;
    return STATUS_OK;
}

typedef struct Copying {
    Arena *copy;
    const Arena *arena;
} Copying;

static void copy_slots(void *context, int first, int end)
{
    Arena *copy = ((Copying *)context)->copy;
    const Arena *arena = ((Copying *)context)->arena;
    size_t offset = (size_t)first * arena->item_bytes;
    size_t count = (size_t)(end - first);
    memcpy(copy->items + offset, arena->items + offset, count * arena->item_bytes);
    memcpy(copy->generations + first, arena->generations + first, count * sizeof(uint32_t));
}

Status arena_copy(Arena *copy, const Arena *arena, Pool *pool)
{
    if (copy->item_bytes != arena->item_bytes) {
        arena_free(copy);
        copy->item_bytes = arena->item_bytes;
    }
    if (copy->capacity < arena->slots) {
        TRY(grow(copy, arena->capacity)); /* or it would move again at its first insert */
    }
    TRY(array_copy(&copy->free_slots, &arena->free_slots));
    pool_run(pool, arena->slots, SLOTS_PER_CHUNK, copy_slots, &(Copying){copy, arena});
    copy->slots = arena->slots;
    copy->count = arena->count;
    return STATUS_OK;
}

Status arena_number_slots(const Arena *arena, IntArray *numbers)
{
    TRY(array_resize(numbers, arena->slots));
    for (int slot = 0, next = 0; slot < arena->slots; slot++) {
        numbers->items[slot] = arena->generations[slot] & 1 ? next++ : -1;
    }
    return STATUS_OK;
}

Status arena_reserve(Arena *arena, int added)
{
    int64_t wanted = (int64_t)arena->slots + added;
    if (wanted <= arena->capacity) {
        return STATUS_OK;
    }
    int64_t ample = (int64_t)arena->capacity + arena->capacity / 2 + SMALLEST_CAPACITY;
    return grow(arena, ample < wanted || ample > INT_MAX ? wanted : ample);
}

Status arena_insert(Arena *arena, Handle *handle)
{
    if (arena->free_slots.count == 0) {
        TRY(arena_reserve(arena, 1));
    }
    *handle = arena_claim(arena);
    memset(arena_get(arena, *handle), 0, arena->item_bytes);
    return STATUS_OK;
}

void arena_branch_off(Arena *arena, int added, ArenaBranch *branch)
{
    assert(added <= BRANCH_HOLES);
    *branch = (ArenaBranch){.hole_count = added};
    while (added > 0) {
        Handle handle = arena_claim(arena);
        arena->generations[handle.index]--;
        arena->count--;
        branch->holes[--added] = (int)handle.index;
    }
}

Arena arena_branch_view(const Arena *arena, ArenaBranch *branch)
{
    Arena view = *arena;
    view.count = 0;
    view.free_slots = (IntArray){branch->holes, branch->hole_count, BRANCH_HOLES};
    return view;
}

void arena_branch_close(const Arena *view, ArenaBranch *branch)
{
    assert(view->free_slots.items == branch->holes && view->free_slots.count <= BRANCH_HOLES);
    branch->hole_count = view->free_slots.count;
    branch->growth = view->count;
}

void arena_merge(Arena *arena, const ArenaBranch *branch)
{
    arena->count += branch->growth;
    for (int hole = 0; hole < branch->hole_count; hole++) {
        arena->free_slots.items[arena->free_slots.count++] = branch->holes[hole];
    }
}
