/* The typed arrays of pleat.h, on their way in. */
#pragma once

#include "modifier/pleat.h"
#include "scene/scene.h"

Status input_set_doubles(SceneInputArray *inputs, const char *object, PleatDoubles array,
                         const double *values, size_t count, Error *error);
Status input_set_ints(SceneInputArray *inputs, const char *object, PleatInts array,
                      const int32_t *values, size_t count, Error *error);
