#include "contact/move.h"

enum {
    CONTACTS_PER_CHUNK = 256
};

typedef struct Measuring {
    Contact *contacts;
    const Vec3 *points;
} Measuring;

static void measure_some(void *context, int first, int end)
{
    const Measuring *measuring = context;
    for (Contact *own = measuring->contacts + first; own < measuring->contacts + end; own++) {
        own->distance = contact_separation(own, measuring->points);
    }
}

void contacts_measure(const ContactArray *contacts, const Move *move)
{
    pool_run(move->pool, contacts->count, CONTACTS_PER_CHUNK, measure_some,
             &(Measuring){contacts->items, move->to});
}
