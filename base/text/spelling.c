#include "base/text/spelling.h"

#include <limits.h>
#include <string.h>

#include "base/text/text.h"

enum {
    LONGEST_WORD = 40 /* letters past this are not compared */
};

static bool same_letter(char a, char b)
{
    return lower_case(a) == lower_case(b);
}

/* Letters inserted, removed, replaced, or swapped with a neighbour (Damerau 1964). A replacement
 * counts twice, so that a word is nearer to a longer form of itself than to any short word. */
static int edit_distance(const char *a, const char *b)
{
    int rows = (int)smaller((double)strlen(a), LONGEST_WORD);
    int columns = (int)smaller((double)strlen(b), LONGEST_WORD);
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            if (row == 0 || column == 0) {
                cost[row][column] = row + column;
                continue;
            }
            int best = int_min(cost[row - 1][column], cost[row][column - 1]) + 1;
            if (same_letter(a[row - 1], b[column - 1])) {
                best = int_min(best, cost[row - 1][column - 1]);
            }
            if (row > 1 && column > 1 && same_letter(a[row - 1], b[column - 2]) &&
                same_letter(a[row - 2], b[column - 1])) {
                best = int_min(best, cost[row - 2][column - 2] + 1);
            }
            cost[row][column] = best;
        }
    }
    return cost[rows][columns];
}

const char *spelling_nearest(const char *word, const char *const *names)
{
    const char *nearest = NULL;
    int least = INT_MAX;
    for (; *names; names++) {
        int distance = edit_distance(word, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}
