/* Small scenes for contact's geometry, with no physics. Any failure here fails the test. */
#pragma once

#include "model/world.h"
#include "tests/simulation/shapes.h"

#define STAGE_THICKNESS 0.002

typedef struct Stage {
    Model model;
    State state;
    Device *device; /* for the grids, or NULL */
    World world;
    Detector *detector; /* the world's */
    Vec3Array from;     /* both start as the State's points */
    Vec3Array to;
    ContactArray contacts;
} Stage;

/* A rectangle about the origin, facing up, of `columns` by `rows` cells. UVs are its x and y. */
Surface stage_sheet(double width, double depth, int columns, int rows);
/* Turns by Euler angles, then shifts. */
Surface stage_moved(Surface surface, Vec3 degrees, Vec3 shift);

/* These take over the surface. `pins` is as for reference_create. */
void stage_add_cloth(Stage *stage, Surface surface, RestKind rest, const int *pins);
Collider *stage_add_collider(Stage *stage, Surface surface);
Collider *stage_add_plane(Stage *stage, Vec3 point, Vec3 normal);
/* Makes it go evenly through the first second. */
void stage_key(Collider *collider, Vec3 translate, Vec3 rotate);

/* Makes the world, once everything is added. */
void stage_open(Stage *stage, Pool *pool);
/* Gives the world the State again, and resets `from` and `to`. */
void stage_reload(Stage *stage);
void stage_sweep(Stage *stage, double reach);
/* The least of the last sweep's. */
double stage_time_of_impact(const Stage *stage);

/* Among cloths, and between them and mesh colliders, by brute force. */
int stage_crossings(const Stage *stage, const Vec3 *points);
void stage_free(Stage *stage);
