/* What commands share in carrying out a Call. */
#pragma once

#include "cli/output.h"

/* Wrong usage if the option with this key was given a larger number. */
Exit check_at_most(const Call *call, const char *key, double limit);
/* The same for each option that the library has a limit for. */
Exit check_limits(const Call *call);

/* Removes an argument that is the command's own, not the library's; says whether it was given. */
bool take_flag(const Call *call, const char *key);

/* Runs one of the library's tools, and prints its warnings and any error. If `result` is not NULL,
 * it gets what the tool gave, for the caller to json_decref, or NULL on failure. */
Exit call_tool(Pleat *pleat, const char *tool, const json_t *arguments, json_t **result);

/* The library's answer, for the caller to json_decref; NULL on failure. */
json_t *call_query(Pleat *pleat, const char *topic);
