#include "gpu/solver/cluster.h"

#include <float.h>

#include "base/sort.h"

enum {
    FREE = -1,
    CANDIDATE = -2, /* free, and beside the growing cluster */
    /* How many of the newest candidates are weighed. It bounds the work beside a hub. */
    MOST_WEIGHED = 64,
};

typedef struct Growth {
    Clusters *clusters;
    ClusterGraph graph;
    ClusterNode *nodes;
    int limit;
    int front;     /* no cluster before this one has a free neighbour */
    int next_free; /* no node before this one is free */
    int size;      /* of the growing cluster */
    Vec3 sum;      /* of its positions */
} Growth;

static Status list_neighbours(Clusters *clusters, ClusterGraph graph)
{
    TRY(array_resize_zeroed(&clusters->neighbour_starts, graph.node_count + 1));
    TRY(array_resize(&clusters->neighbours, 2LL * graph.link_count));
    TRY(array_resize(&clusters->nodes, graph.node_count));
    int *cursors = clusters->neighbour_starts.items + 1;
    for (int link = 0; link < graph.link_count; link++) {
        cursors[graph.links[link].nodes[0]]++;
        cursors[graph.links[link].nodes[1]]++;
    }
    for (int node = 0; node < graph.node_count; node++) {
        clusters->nodes.items[node] = (ClusterNode){.cluster = FREE, .free_links = cursors[node]};
    }
    lengths_to_cursors(&clusters->neighbour_starts);
    for (int index = 0; index < graph.link_count; index++) {
        NodeLink link = graph.links[index];
        for (int end = 0; end < 2; end++) {
            int node = link.nodes[end];
            clusters->neighbours.items[cursors[node]++] =
                (ClusterNeighbour){link.nodes[1 - end], link.strength};
            clusters->nodes.items[node].strength += link.strength;
        }
    }
    return STATUS_OK;
}

static void join(Growth *growth, int node)
{
    Clusters *clusters = growth->clusters;
    growth->nodes[node].cluster = cluster_count(clusters);
    clusters->members.items[clusters->members.count++] = node;
    growth->size++;
    growth->sum = vec3_add(growth->sum, growth->graph.positions[node]);
    int end = clusters->neighbour_starts.items[node + 1];
    int count = clusters->candidates.count;
    for (int index = clusters->neighbour_starts.items[node]; index < end; index++) {
        ClusterNeighbour neighbour = clusters->neighbours.items[index];
        ClusterNode *other = &growth->nodes[neighbour.node];
        other->free_links--;
        other->strength -= neighbour.strength;
        other->pull += neighbour.strength;
        /* Without a branch, which could not be predicted. */
        int is_new = other->cluster == FREE;
        other->cluster += is_new * (CANDIDATE - FREE);
        clusters->candidates.items[count] = neighbour.node;
        count += is_new;
    }
    clusters->candidates.count = count;
}

/* Prefers a node that is near, and whose links lead into the cluster more than to free nodes. */
static int take_best_candidate(Growth *growth)
{
    IntArray *candidates = &growth->clusters->candidates;
    Vec3 center = vec3_scale(growth->sum, 1.0 / growth->size);
    int best = candidates->count - 1;
    double best_cost = DBL_MAX;
    for (int index = int_max(0, candidates->count - MOST_WEIGHED); index < candidates->count;
         index++) {
        int node = candidates->items[index];
        double distance = vec3_length_squared(vec3_sub(growth->graph.positions[node], center));
        double cost = distance * (growth->nodes[node].strength / growth->nodes[node].pull);
        best = cost < best_cost ? index : best;
        best_cost = smaller(cost, best_cost);
    }
    int node = candidates->items[best];
    candidates->items[best] = candidates->items[--candidates->count];
    return node;
}

/* Or -1. */
static int loneliest_beside(const Growth *growth, int cluster)
{
    const Clusters *clusters = growth->clusters;
    int best = -1;
    unsigned fewest = UINT32_MAX;
    for (int member = clusters->starts.items[cluster]; member < clusters->starts.items[cluster + 1];
         member++) {
        int node = clusters->members.items[member];
        if (growth->nodes[node].free_links == 0) {
            continue;
        }
        int end = clusters->neighbour_starts.items[node + 1];
        for (int index = clusters->neighbour_starts.items[node]; index < end; index++) {
            int other = clusters->neighbours.items[index].node;
            unsigned taken = growth->nodes[other].cluster < 0 ? 0 : UINT32_MAX;
            unsigned links = (unsigned)growth->nodes[other].free_links | taken;
            best = links < fewest ? other : best;
            fewest = links < fewest ? links : fewest;
        }
    }
    return best;
}

/* There must be a free node. */
static int choose_seed(Growth *growth)
{
    for (; growth->front < cluster_count(growth->clusters); growth->front++) {
        int seed = loneliest_beside(growth, growth->front);
        if (seed >= 0) {
            return seed;
        }
    }
    while (growth->nodes[growth->next_free].cluster >= 0) {
        growth->next_free++;
    }
    return growth->next_free;
}

/* A cluster that is hemmed in while small takes in what else lies beside the same older cluster,
 * or, if it is a whole piece, another piece. Else -1. */
static int choose_second_seed(Growth *growth)
{
    if (2 * growth->size > growth->limit ||
        growth->clusters->members.count == growth->graph.node_count) {
        return -1;
    }
    bool is_whole_piece = growth->front == cluster_count(growth->clusters);
    return is_whole_piece ? choose_seed(growth) : loneliest_beside(growth, growth->front);
}

static Status close_cluster(Growth *growth)
{
    Clusters *clusters = growth->clusters;
    Vec3 center = vec3_scale(growth->sum, 1.0 / growth->size);
    growth->size = 0;
    growth->sum = vec3(0, 0, 0);
    TRY(array_push(&clusters->starts, clusters->members.count));
    return array_push(&clusters->centers, center);
}

static Status cluster_range(Growth *growth, NodeRange range)
{
    for (int node = range.first; node < range.end; node++) {
        join(growth, node);
        bool is_full = growth->size == growth->limit || node + 1 == range.end;
        TRY(is_full ? close_cluster(growth) : STATUS_OK);
    }
    return STATUS_OK;
}

static Status grow_cluster(Growth *growth)
{
    Clusters *clusters = growth->clusters;
    join(growth, choose_seed(growth));
    while (growth->size < growth->limit) {
        int node = clusters->candidates.count > 0 ? take_best_candidate(growth)
                                                  : choose_second_seed(growth);
        if (node < 0) {
            break;
        }
        join(growth, node);
    }
    while (clusters->candidates.count > 0) {
        ClusterNode *left_out =
            &growth->nodes[clusters->candidates.items[--clusters->candidates.count]];
        left_out->cluster = FREE;
        left_out->pull = 0;
    }
    return close_cluster(growth);
}

/* Those from `first` on, by the mean number of their nodes. */
static Status sort_clusters(Clusters *clusters, int first)
{
    SCRATCH IntArray starts = {0};
    SCRATCH IntArray members = {0};
    SCRATCH Vec3Array centers = {0};
    SCRATCH KeyedArray order = {0};
    TRY(array_copy(&starts, &clusters->starts));
    TRY(array_copy(&members, &clusters->members));
    TRY(array_copy(&centers, &clusters->centers));
    for (int cluster = first; cluster < centers.count; cluster++) {
        uint64_t sum = 0;
        for (int member = starts.items[cluster]; member < starts.items[cluster + 1]; member++) {
            sum += (uint64_t)members.items[member];
        }
        uint64_t size = (uint64_t)(starts.items[cluster + 1] - starts.items[cluster]);
        TRY(array_push(&order, (Keyed){sum / size, cluster}));
    }
    TRY(sort_keyed(&order));
    int next = starts.items[first];
    for (int cluster = first; cluster < centers.count; cluster++) {
        int old = order.items[cluster - first].value;
        for (int member = starts.items[old]; member < starts.items[old + 1]; member++) {
            clusters->members.items[next++] = members.items[member];
            clusters->nodes.items[members.items[member]].cluster = cluster;
        }
        clusters->starts.items[cluster + 1] = next;
        clusters->centers.items[cluster] = centers.items[old];
    }
    return STATUS_OK;
}

Status clusters_make(Clusters *clusters, ClusterGraph graph, int limit)
{
    TRY(list_neighbours(clusters, graph));
    TRY(array_reserve(&clusters->members, graph.node_count));
    TRY(array_reserve(&clusters->candidates, graph.node_count + 1));
    TRY(array_resize_zeroed(&clusters->starts, 1));
    clusters->members.count = 0;
    clusters->centers.count = 0;
    clusters->candidates.count = 0;
    Growth growth = {
        .clusters = clusters, .graph = graph, .nodes = clusters->nodes.items, .limit = limit};
    for (int index = 0; index < graph.apart_count; index++) {
        TRY(cluster_range(&growth, graph.apart[index]));
    }
    int first_grown = cluster_count(clusters);
    while (clusters->members.count < graph.node_count) {
        TRY(grow_cluster(&growth));
    }
    array_retire(&clusters->neighbours);
    return sort_clusters(clusters, first_grown);
}

void clusters_free(Clusters *clusters)
{
    array_free(&clusters->starts, &clusters->members, &clusters->centers, &clusters->nodes,
               &clusters->neighbour_starts, &clusters->neighbours, &clusters->candidates);
}
