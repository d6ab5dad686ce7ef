/* Cuts a lattice's cells into finer cubes where a surface is thin. Cubes that touch differ by one
 * halving at most (Labelle and Shewchuk 2007, section 6). */
#pragma once

#include "base/sort.h"
#include "mesh/tetrahedra/fill/lattice.h"

enum {
    OCTREE_DEPTH = 7, /* halvings of a cell */
    /* Steps across a cell, so many that the finest cube's centre is on one. */
    CELL_STEPS = 2 << OCTREE_DEPTH,
    CORNERS_OF_EIGHTHS = 27,
    NO_POINT = -1
};

/* A place, in steps along the lattice's axes. A cube goes by the site of its centre. */
typedef struct Site {
    int at[3];
} Site;

/* Its points are the corners and centres of its cubes: the lattice's own under their numbers, then
 * the finer ones. The caller sets `lattice`, and zeroes the rest. */
typedef struct Octree {
    const Lattice *lattice;
    KeyedArray splits;      /* the cubes that are cut in eight */
    ByteArray split_cells;  /* the same for whole cells, by half a point's number; or empty */
    KeyedArray fine_points; /* by rising number */
} Octree;

void octree_free(Octree *octree);

/* Asks for cubes of a cell halved `level` times, at a position and for one cube around it. */
Status octree_refine_at(Octree *octree, Vec3 position, int level);
/* Must follow that, before any other use. Cuts what else it has to, and numbers the points anew. */
Status octree_balance(Octree *octree);

static inline Site site_moved(Site site, int axis, int steps)
{
    site.at[axis] += steps;
    return site;
}

/* By `steps` along each axis: forwards for a set bit of `octant`, and else backwards. */
static inline Site site_in_octant(Site site, int octant, int steps)
{
    for (int axis = 0; axis < 3; axis++) {
        site.at[axis] += octant >> axis & 1 ? steps : -steps;
    }
    return site;
}

static inline Site site_between(Site a, Site b)
{
    return (Site){{(a.at[0] + b.at[0]) / 2, (a.at[1] + b.at[1]) / 2, (a.at[2] + b.at[2]) / 2}};
}

/* In steps. */
static inline int cube_width(Site centre)
{
    return 2 * (centre.at[0] & -centre.at[0]);
}

static inline Site corner_of_eighths(Site cube, int index)
{
    int half = cube_width(cube) / 2;
    for (int axis = 0; axis < 3; axis++, index /= 3) {
        cube.at[axis] += (index % 3 - 1) * half;
    }
    return cube;
}

static inline int octree_point_count(const Octree *octree)
{
    return octree->lattice->point_count + octree->fine_points.count;
}

/* Or NO_POINT. */
int octree_point_at(const Octree *octree, Site site);
Site octree_site_of(const Octree *octree, int point);
Vec3 octree_position(const Octree *octree, Site site);

static inline Vec3 octree_point_position(const Octree *octree, int point)
{
    return octree_position(octree, octree_site_of(octree, point));
}

bool octree_is_split(const Octree *octree, Site cube);
/* Whether a cube is a cell, or an eighth of one that is split. */
bool octree_has_cube(const Octree *octree, Site cube);
/* Whether a point is the centre of a cube that is not split, rather than a corner. */
bool octree_is_centre(const Octree *octree, Site point);
/* In steps: of the finest cube that a point belongs to. */
int octree_width_at(const Octree *octree, Site point);

/* How many times the cell is halved at a position. */
int octree_level_at(const Octree *octree, Vec3 position);

static inline double octree_spacing_at(const Octree *octree, Vec3 position)
{
    return ldexp(octree->lattice->spacing, -octree_level_at(octree, position));
}

/* Sites as keys of a sort, and back. */
uint64_t octree_key_of(const Octree *octree, Site site);
Site octree_site_from_key(const Octree *octree, uint64_t key);
