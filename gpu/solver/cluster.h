/* Splits a graph into small, compact clusters in near-linear time.
 *
 * Each cluster starts at the loneliest node beside the oldest cluster that still has free
 * neighbours, so few nodes are stranded. It grows along its strongest links. Clusters are then
 * numbered as their nodes are, so that a thread has about the same nodes in loops over either. */
#pragma once

#include "gpu/solver/problem.h"

typedef struct ClusterGraph {
    const Vec3 *positions;
    int node_count;
    const NodeLink *links;
    int link_count;
    /* Nodes without links. Each range fills clusters of its own, and these come first. */
    const NodeRange *apart;
    int apart_count;
} ClusterGraph;

typedef struct ClusterNeighbour {
    int node;
    float strength;
} ClusterNeighbour;

typedef struct ClusterNode {
    int cluster;    /* negative while it is free */
    int free_links; /* to free nodes */
    float strength; /* of its links to free nodes */
    float pull;     /* of its links to the growing cluster */
} ClusterNode;

typedef struct Clusters {
    IntArray starts;  /* into members; one more than there are clusters */
    IntArray members; /* nodes */
    Vec3Array centers;
    ARRAY(ClusterNode) nodes;

    IntArray neighbour_starts;
    ARRAY(ClusterNeighbour) neighbours;
    IntArray candidates;
} Clusters;

/* Replaces `clusters` with ones of at most `limit` nodes. With a limit of two or more, any graph of
 * two or more nodes gets fewer clusters than nodes. */
Status clusters_make(Clusters *clusters, ClusterGraph graph, int limit);
void clusters_free(Clusters *clusters);

static inline int cluster_count(const Clusters *clusters)
{
    return clusters->centers.count;
}
