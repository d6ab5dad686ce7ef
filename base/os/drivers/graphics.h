#pragma once

#include <stdbool.h>

/* False only where the system shows no graphics card at all. It loads no driver, so it is quick. */
bool graphics_card_is_possible(void);
