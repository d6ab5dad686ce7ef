#include "mesh/tetrahedra/fill/octree.h"

enum {
    STEP_BITS = OCTREE_DEPTH + 1,
    HALF_CELL = CELL_STEPS / 2
};

void octree_free(Octree *octree)
{
    array_free(&octree->splits, &octree->split_cells, &octree->fine_points);
}

static int corner_of_cell(const Octree *octree, Site site)
{
    return lattice_point(octree->lattice, site.at[0] >> STEP_BITS, site.at[1] >> STEP_BITS,
                         site.at[2] >> STEP_BITS);
}

uint64_t octree_key_of(const Octree *octree, Site site)
{
    uint64_t key = (uint64_t)corner_of_cell(octree, site);
    for (int axis = 2; axis >= 0; axis--) {
        key = key << STEP_BITS | (uint64_t)(site.at[axis] & (CELL_STEPS - 1));
    }
    return key;
}

Site octree_site_from_key(const Octree *octree, uint64_t key)
{
    Site site;
    for (int axis = 0; axis < 3; axis++) {
        int layer = lattice_layer(octree->lattice, (int)(key >> 3 * STEP_BITS), axis);
        site.at[axis] = layer * CELL_STEPS + (int)(key >> axis * STEP_BITS & (CELL_STEPS - 1));
    }
    return site;
}

static bool is_on_lattice(Site site)
{
    int x = site.at[0];
    return x % HALF_CELL == 0 && ((x ^ site.at[1]) | (x ^ site.at[2])) % CELL_STEPS == 0;
}

int octree_point_at(const Octree *octree, Site site)
{
    if (is_on_lattice(site)) {
        return corner_of_cell(octree, site) + (site.at[0] % CELL_STEPS != 0);
    }
    int found = keyed_find(&octree->fine_points, octree_key_of(octree, site));
    return found < 0 ? NO_POINT : octree->lattice->point_count + found;
}

Site octree_site_of(const Octree *octree, int point)
{
    int fine = point - octree->lattice->point_count;
    if (fine >= 0) {
        return octree_site_from_key(octree, octree->fine_points.items[fine].key);
    }
    Site site;
    for (int axis = 0; axis < 3; axis++) {
        site.at[axis] =
            lattice_layer(octree->lattice, point, axis) * CELL_STEPS + point % 2 * HALF_CELL;
    }
    return site;
}

Vec3 octree_position(const Octree *octree, Site site)
{
    const Lattice *lattice = octree->lattice;
    Vec3 position = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double *planes = &lattice->planes[axis].items[site.at[axis] / CELL_STEPS];
        double share = (double)(site.at[axis] % CELL_STEPS) / CELL_STEPS;
        position = vec3_add_scaled(position, lattice->axes[axis],
                                   (1 - share) * planes[0] + share * planes[1]);
    }
    return position;
}

/* The cube of a width that a site is in, or at whose low side it is. */
static Site cube_around(Site site, int width)
{
    for (int axis = 0; axis < 3; axis++) {
        site.at[axis] = (site.at[axis] & -width) + width / 2;
    }
    return site;
}

bool octree_is_split(const Octree *octree, Site cube)
{
    if (octree->splits.count == 0) {
        return false;
    }
    return cube_width(cube) == CELL_STEPS
               ? octree->split_cells.items[corner_of_cell(octree, cube) / 2]
               : keyed_find(&octree->splits, octree_key_of(octree, cube)) >= 0;
}

bool octree_has_cube(const Octree *octree, Site cube)
{
    int width = cube_width(cube);
    return width == CELL_STEPS || octree_is_split(octree, cube_around(cube, 2 * width));
}

bool octree_is_centre(const Octree *octree, Site point)
{
    int width = cube_width(point);
    Site cube = cube_around(point, width);
    return width <= CELL_STEPS && cube.at[1] == point.at[1] && cube.at[2] == point.at[2] &&
           !octree_is_split(octree, point);
}

static int level_at(const Octree *octree, Site site)
{
    int level = 0;
    while (octree_is_split(octree, cube_around(site, CELL_STEPS >> level))) {
        level++;
    }
    return level;
}

int octree_width_at(const Octree *octree, Site point)
{
    int level = 0;
    for (int octant = 0; octant < 8; octant++) {
        level = int_max(level, level_at(octree, site_in_octant(point, octant, 1)));
    }
    return octree_is_centre(octree, point) ? cube_width(point) : CELL_STEPS >> level;
}

/* The nearest that is not in the clear outer layers. */
static int steps_within(const Lattice *lattice, int axis, int steps)
{
    int end = (lattice->cells[axis] - CLEAR_LAYERS) * CELL_STEPS;
    return int_max(int_min(steps, end - 1), CLEAR_LAYERS * CELL_STEPS);
}

static Site site_near(const Lattice *lattice, Vec3 position)
{
    Site site;
    for (int axis = 0; axis < 3; axis++) {
        const double *planes = lattice->planes[axis].items;
        double height = vec3_dot(position, lattice->axes[axis]);
        int low = 0;
        for (int high = lattice->cells[axis]; high - low > 1;) {
            int middle = (low + high) / 2;
            *(planes[middle] <= height ? &low : &high) = middle;
        }
        double share = clamped((height - planes[low]) / (planes[low + 1] - planes[low]), 0, 1);
        site.at[axis] = steps_within(lattice, axis, (int)((low + share) * CELL_STEPS));
    }
    return site;
}

int octree_level_at(const Octree *octree, Vec3 position)
{
    return octree->splits.count > 0 ? level_at(octree, site_near(octree->lattice, position)) : 0;
}

static Status add_site(const Octree *octree, KeyedArray *sites, Site site)
{
    return array_push(sites, (Keyed){octree_key_of(octree, site), 0});
}

Status octree_refine_at(Octree *octree, Vec3 position, int level)
{
    int width = CELL_STEPS >> level;
    Site site = site_near(octree->lattice, position);
    for (int octant = 0; octant < 8; octant++) {
        Site beside = site_in_octant(site, octant, width);
        for (int axis = 0; axis < 3; axis++) {
            beside.at[axis] = steps_within(octree->lattice, axis, beside.at[axis]);
        }
        TRY(add_site(octree, &octree->splits, cube_around(beside, 2 * width)));
    }
    return STATUS_OK;
}

/* Splits the parent of each cube that touches a split one of this width. */
static Status split_around(Octree *octree, int width)
{
    TRY(sort_keyed_uniquely(&octree->splits));
    for (int index = 0, count = octree->splits.count; index < count; index++) {
        Site cube = octree_site_from_key(octree, octree->splits.items[index].key);
        for (int octant = 0; octant < 8 && cube_width(cube) == width; octant++) {
            TRY(add_site(octree, &octree->splits,
                         cube_around(site_in_octant(cube, octant, width), 2 * width)));
        }
    }
    return STATUS_OK;
}

static Status add_points_of_eighths(Octree *octree, Site cube)
{
    int half = cube_width(cube) / 2;
    for (int octant = 0; octant < 8; octant++) {
        TRY(add_site(octree, &octree->fine_points, site_in_octant(cube, octant, half / 2)));
    }
    for (int index = 0; index < CORNERS_OF_EIGHTHS; index++) {
        Site corner = corner_of_eighths(cube, index);
        TRY(is_on_lattice(corner) ? STATUS_OK : add_site(octree, &octree->fine_points, corner));
    }
    return STATUS_OK;
}

Status octree_balance(Octree *octree)
{
    for (int level = OCTREE_DEPTH - 1; level > 0; level--) {
        TRY(split_around(octree, CELL_STEPS >> level));
    }
    TRY(sort_keyed_uniquely(&octree->splits));
    TRY(array_resize_zeroed(&octree->split_cells, octree->lattice->point_count / 2));
    octree->fine_points.count = 0;
    for (int index = 0; index < octree->splits.count; index++) {
        Site cube = octree_site_from_key(octree, octree->splits.items[index].key);
        octree->split_cells.items[corner_of_cell(octree, cube) / 2] = true;
        TRY(add_points_of_eighths(octree, cube));
    }
    return sort_keyed_uniquely(&octree->fine_points);
}
