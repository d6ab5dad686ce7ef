#pragma once

#include "mesh/io/obj/obj.h"

/* By the path's extension: a pattern (.json), glTF in its rest pose (.gltf, .glb), or else OBJ.
 * Fills an empty `file`, and leaves it empty on failure. */
Status mesh_file_read(const char *path, ObjFile *file, Error *error);
