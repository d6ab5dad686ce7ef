/* Gmsh's MSH files: versions 2.2 and 4.1 in, as text or binary, and 4.1 out, as text. */
#pragma once

#include "mesh/tetrahedra/solid_mesh.h"

/* Whether a path ends in ".msh", in any case. */
bool gmsh_is_path(const char *path);

/* Each fills an empty `mesh` with a position for every node, in the file's order, and with the
 * tetrahedra as they are, unconnected: solid_mesh_repair comes next. Other volume elements are
 * split into tetrahedra, and those of higher order keep only their corners. On failure the mesh is
 * left empty, and the error reads "name:line: cause". gmsh_parse may change `bytes`. */
Status gmsh_read(const char *path, SolidMesh *mesh, Error *error);
Status gmsh_parse(CharArray *bytes, const char *name, SolidMesh *mesh, Error *error);

/* Appends a whole file to `text`. Numbers have 17 digits, so they read back the same. */
Status gmsh_print(const SolidMesh *mesh, CharArray *text);
/* Atomically, as file_write does. */
Status gmsh_write(const char *path, const SolidMesh *mesh, Error *error);
