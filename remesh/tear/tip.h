/* Keeps the mesh fit to be cut round the tip of a tear. For this folder only. */
#pragma once

#include "remesh/remesher.h"

/* Mends the shapes round a Node, and gives a dynamic mesh its finest edges there. */
Status refine_around(Remesher *remesher, NodeHandle node);
