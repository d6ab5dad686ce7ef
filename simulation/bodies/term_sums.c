#include "simulation/bodies/term_sums.h"

#include <stdatomic.h>

enum {
    /* Terms come patch by patch, so a pair that is not among the last few is seldom there at all.
     */
    RECENT_SUMS = 12
};

typedef struct Pass {
    TermSums *sums;
    const HostTerms *host;
    const int *row_nodes;
    const Bodies *bodies;
    const uint8_t *moves;
    const Vec3 *positions;
    atomic_bool out_of_memory;
} Pass;

/* A term's weighted sum moves by weight linear + angular x arm, as one body does. */
typedef struct Lever {
    int body;
    double weight;
    Vec3 arm;
} Lever;

static int find_levers(const Pass *pass, const Term *term, Lever levers[4])
{
    int count = 0;
    for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
        int node = pass->row_nodes[term->rows[corner]];
        int body = pass->bodies->node_bodies.items[node];
        if (!pass->moves[body]) {
            continue;
        }
        int own = 0;
        while (own < count && levers[own].body != body) {
            own++;
        }
        if (own == count) {
            levers[count++] = (Lever){.body = body};
        }
        Vec3 arm = vec3_sub(pass->positions[node], pass->bodies->list.items[body].pivot);
        levers[own].weight += term->weights[corner];
        levers[own].arm = vec3_add_scaled(levers[own].arm, arm, term->weights[corner]);
    }
    return count;
}

/* NULL if memory runs out. */
static PairSum *sum_of(PairSumArray *list, int high, int low)
{
    for (int index = list->count - 1; index >= int_max(list->count - RECENT_SUMS, 0); index--) {
        if (list->items[index].bodies.high == high && list->items[index].bodies.low == low) {
            return &list->items[index];
        }
    }
    return array_push(list, (PairSum){.bodies = {high, low}}) == STATUS_OK
               ? &list->items[list->count - 1]
               : NULL;
}

static inline Twist wrench_at(Lever lever, Vec3 force)
{
    return (Twist){vec3_scale(force, lever.weight), vec3_cross(lever.arm, force)};
}

/* `responses` are the wrenches on the higher body, as the term's sum moves along each axis. */
static inline void add_between(RigidBlock *restrict block, const Twist responses[3], Lever lever)
{
    const double arm[3] = {lever.arm.x, lever.arm.y, lever.arm.z};
    Twist *columns = block->columns;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        int last = (axis + 2) % 3;
        columns[axis] = twist_add_scaled(columns[axis], responses[axis], lever.weight);
        columns[3 + axis] =
            twist_add_scaled(twist_add_scaled(columns[3 + axis], responses[last], arm[next]),
                             responses[next], -arm[last]);
    }
}

static Status add_term(const Pass *pass, int index, PairSumArray *list)
{
    const Term *term = &pass->host->terms.items[index];
    Lever levers[4];
    int count = find_levers(pass, term, levers);
    /* A body's contact with itself moves along with it. */
    const double rounding = 1e-5;
    bool is_own = count == 1 && fabs(levers[0].weight) < rounding;
    Sym3 s = term_stiffness(term);
    for (const Lever *high = levers; high < levers + count; high++) {
        PairSum *sum = sum_of(list, high->body, high->body);
        TRY(sum ? STATUS_OK : STATUS_NO_MEMORY);
        sum->wrench =
            twist_add_scaled(sum->wrench, wrench_at(*high, pass->host->forces.items[index]), 1);
        if (is_own) {
            break;
        }
        const Twist responses[3] = {wrench_at(*high, vec3(s.xx, s.xy, s.xz)),
                                    wrench_at(*high, vec3(s.xy, s.yy, s.yz)),
                                    wrench_at(*high, vec3(s.xz, s.yz, s.zz))};
        add_between(&sum->block, responses, *high);
        for (const Lever *low = levers; low < levers + count; low++) {
            if (low->body < high->body) {
                sum = sum_of(list, high->body, low->body);
                TRY(sum ? STATUS_OK : STATUS_NO_MEMORY);
                add_between(&sum->block, responses, *low);
            }
        }
    }
    return STATUS_OK;
}

static void add_terms(void *context, int first, int end)
{
    Pass *pass = context;
    PairSumArray *list = &pass->sums->chunks.items[first / TERMS_PER_CHUNK];
    list->count = 0;
    for (int index = first; index < end; index++) {
        if (add_term(pass, index, list) != STATUS_OK) {
            pass->out_of_memory = true;
        }
    }
}

Status term_sums_find(TermSums *sums, const HostTerms *host, const Bodies *bodies,
                      const uint8_t *moves, const Vec3 *positions)
{
    sums->chunk_count = (host->terms.count + TERMS_PER_CHUNK - 1) / TERMS_PER_CHUNK;
    TRY(array_grow_zeroed(&sums->chunks, sums->chunk_count));
    Pass pass = {sums, host, system_row_nodes(host->system), bodies, moves, positions, false};
    pool_run(host->pool, host->terms.count, TERMS_PER_CHUNK, add_terms, &pass);
    return pass.out_of_memory ? STATUS_NO_MEMORY : STATUS_OK;
}

void term_sums_free(TermSums *sums)
{
    for (int chunk = 0; chunk < sums->chunks.count; chunk++) {
        array_free(&sums->chunks.items[chunk]);
    }
    array_free(&sums->chunks);
}
