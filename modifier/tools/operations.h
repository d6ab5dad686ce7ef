/* The remesh tool's `operations`: splits, collapses and flips of chosen edges. */
#pragma once

#include "base/json/field.h"
#include "base/warning.h"
#include "remesh/remesh.h"

/* Does them in order. One that cannot be done, or whose edge is not there, is a warning. */
Status operate_as_listed(const Field *arguments, Remesher *remesher, const RemeshJob *job,
                         WarningArray *warnings);
