#include "contact/contact_set.h"

#include <assert.h>

#include "base/os/clock.h"
#include "contact/rigid_fit.h"

enum {
    CONTACTS_PER_CHUNK = 512
};

void contact_set_free(ContactSet *set)
{
    array_free(&set->contacts, &set->lent, &set->carried, &set->merged);
}

static void swap_contacts(ContactArray *a, ContactArray *b)
{
    ContactArray kept = *a;
    *a = *b;
    *b = kept;
}

static void put_lent_aside(ContactSet *set)
{
    if (set->is_lent) {
        swap_contacts(&set->contacts, &set->lent);
        set->is_lent = false;
    }
}

static Status sweep_between(ContactSet *set, Detector *detector, const Vec3 *from, const Vec3 *to,
                            bool is_glance)
{
    double started = clock_seconds();
    put_lent_aside(set);
    set->is_whole = false;
    set->kept = 0;
    Status status = is_glance ? detector_glance(detector, from, to, &set->contacts)
                              : detector_sweep(detector, from, to, 1, &set->contacts);
    set->seconds += clock_seconds() - started;
    return status;
}

void contact_set_keep(ContactSet *set, const Detector *detector, const Vec3 *points)
{
    set->kept = set->is_current && set->is_whole ? detector_checksum_at(detector, points) : 0;
}

Status contact_set_carry(ContactSet *set, Detector *detector, const Move *move)
{
    if (!set->is_current) {
        bool is_kept = set->kept != 0 && set->kept == detector_checksum_at(detector, move->from);
        TRY(is_kept ? STATUS_OK : sweep_between(set, detector, move->from, move->from, false));
        set->is_current = true;
        set->is_carried = false;
        set->blocked = 0;
    }
    contacts_measure(&set->contacts, move);
    return STATUS_OK;
}

Status contact_set_glance_carried(ContactSet *set, Detector *detector, const Move *move)
{
    ContactArray *carried = &set->carried;
    ContactArray *merged = &set->merged;
    const ContactArray *swept = &set->contacts;
    assert(!set->is_lent);
    swap_contacts(carried, &set->contacts);
    TRY(contact_set_glance(set, detector, move));
    merged->count = 0;
    int next = 0;
    for (const Contact *old = carried->items; old < carried->items + carried->count; old++) {
        if (old->distance < old->gap) {
            continue;
        }
        int first = next;
        while (next < swept->count && swept->items[next].key < old->key) {
            next++;
        }
        TRY(array_append(merged, swept->items + first, next - first));
        if (next == swept->count || swept->items[next].key != old->key) {
            TRY(array_push(merged, *old));
        }
    }
    TRY(array_append(merged, swept->items + next, swept->count - next));
    swap_contacts(merged, &set->contacts);
    set->is_carried = true;
    return STATUS_OK;
}

static void count_blocked(void *contacts, int first, int end, void *count)
{
    int blocked = 0;
    for (int index = first; index < end; index++) {
        blocked += contact_is_blocked((const Contact *)contacts + index);
    }
    *(double *)count = blocked;
}

static Status sweep_move(ContactSet *set, Detector *detector, const Move *move, bool is_glance)
{
    rigid_fit(move);
    TRY(sweep_between(set, detector, move->from, move->to, is_glance));
    set->is_carried = false;
    set->is_current = false;
    double blocked = 0;
    pool_sum(move->pool, set->contacts.count, CONTACTS_PER_CHUNK, count_blocked,
             set->contacts.items, &blocked);
    set->blocked = (int)blocked;
    set->is_whole = !is_glance && blocked == 0 && !detector_exempts(detector);
    return STATUS_OK;
}

Status contact_set_sweep(ContactSet *set, Detector *detector, const Move *move)
{
    return sweep_move(set, detector, move, false);
}

Status contact_set_glance(ContactSet *set, Detector *detector, const Move *move)
{
    return sweep_move(set, detector, move, true);
}
