/* The sections of a Gmsh file that make the mesh. */
#pragma once

#include "base/sort.h"
#include "mesh/io/gmsh/scanner.h"
#include "mesh/tetrahedra/solid_mesh.h"

typedef struct GmshReader {
    Scanner scanner;
    int version;      /* 2 or 4 */
    IntegerKind tags; /* how nodes and elements are named */
    KeyedArray nodes; /* the index of each tag; sorted at the first $Elements */
    bool has_elements;
    SolidMesh *mesh;
} GmshReader;

/* Each reads what is between a section's name and its end. */
Status gmsh_read_nodes(GmshReader *reader);
Status gmsh_read_elements(GmshReader *reader);

/* Version 4 groups nodes and elements by the entity that they belong to. */
Status gmsh_read_blocks(GmshReader *reader, Status (*read_block)(GmshReader *));
