/* What a pattern calls its panels, for messages. */
#pragma once

#include "base/array.h"

enum {
    PANEL_NAME_BYTES = 64
};

/* A panel has the input's positions from `first_position` up to the next panel's. */
typedef struct PanelName {
    int first_position;
    char name[PANEL_NAME_BYTES];
} PanelName;

typedef ARRAY(PanelName) PanelNameArray;
