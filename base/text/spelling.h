/* Finds what a mistyped word was meant to be. */
#pragma once

/* The one of `names`, which end with NULL, that the fewest edits make of `word`, in any letter
 * case. NULL if there are no names. */
const char *spelling_nearest(const char *word, const char *const *names);
