/* What a pattern says of its panels, beside their shape. */
#pragma once

#include "base/array.h"

enum {
    PANEL_NAME_BYTES = 64
};

/* The part of a body that a panel is for. A run stores these numbers. */
typedef enum PanelLabel {
    LABEL_NONE,
    LABEL_BODY,
    LABEL_ARM,
    LABEL_LEG,
    LABEL_COUNT,
} PanelLabel;

/* A panel has the input's positions from `first_position` up to the next panel's. */
typedef struct PanelName {
    int first_position;
    char name[PANEL_NAME_BYTES];
    PanelLabel label;
} PanelName;

typedef ARRAY(PanelName) PanelNameArray;
