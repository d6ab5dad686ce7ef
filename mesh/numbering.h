/* The numbers that a Mesh's Nodes and Faces have in a simulation's flat arrays. Remeshing scatters
 * neighbours over the slots. These run along a Morton curve through rest space instead, so that a
 * thread's share of each array is about the same piece of cloth, and stays in its cache. */
#pragma once

#include "mesh/mesh.h"

/* A zeroed Numbering is empty. It depends on nothing but what mesh_layout_checksum covers. */
typedef struct Numbering {
    IntArray node_slots; /* by number, as is the next */
    IntArray face_slots;
    IntArray node_numbers; /* by slot, as is the next */
    IntArray face_numbers;
} Numbering;

/* The Mesh must have a Face. */
Status mesh_number(const Mesh *mesh, Numbering *numbering);
void numbering_free(Numbering *numbering);

static inline NodeHandle numbered_node(const Mesh *mesh, const Numbering *numbering, int number)
{
    int slot = numbering->node_slots.items[number];
    return (NodeHandle){(uint32_t)slot, mesh->nodes.generations[slot]};
}

static inline FaceHandle numbered_face(const Mesh *mesh, const Numbering *numbering, int number)
{
    int slot = numbering->face_slots.items[number];
    return (FaceHandle){(uint32_t)slot, mesh->faces.generations[slot]};
}
