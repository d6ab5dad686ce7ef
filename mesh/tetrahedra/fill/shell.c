/* Far faces count as dipoles (Barill, Dickson, Schmidt, Levin and Jacobson 2018). */
#include "mesh/tetrahedra/fill/shell.h"

#include "base/sort.h"

/* In a dipole's radii: beyond this it stands for its faces. */
static const double FAR = 2.5;

/* How far from a face its two sides are probed, as a share of its size or of a segment. */
static const double PROBE = 1e-5;

/* Where the eight octants round a point are probed. They differ, so that no probe lies in a
 * diagonal face. */
static const Vec3 AROUND = {7e-3, 9e-3, 13e-3};

/* On the surface, the winding number is on average this far from a whole number when the holes
 * have two fifths of its area. A box without a lid has 0.1, half a sphere 0.21, a sheet 0.5. */
static const double LARGEST_LEAK = 0.2;

static const double GOLDEN_RATIO = 1.618033988749895;
/* The share of a face's area that keeps a probe off its edges. */
static const double MARGIN = 0.01;

enum {
    PIECE_PROBES = 16,
    TURNING_ROUNDS = 2, /* a piece that lay in one that was inside out is turned back in the next */
    BISECTIONS = 12
};

void shell_free(Shell *shell)
{
    pieces_free(&shell->pieces);
    face_tree_free(&shell->faces);
    array_free(&shell->dipoles);
}

static Vec3 face_centre(const Surface *surface, int face)
{
    Vec3 corners[3];
    surface_face_corners(surface, face, corners);
    return triangle_centre(corners);
}

static Dipole dipole_of(const Shell *shell, const TreeBox *box)
{
    const Surface *surface = &shell->pieces.surface;
    Dipole dipole = {0};
    double total = 0;
    for (int index = box->first; index < box->end; index++) {
        int face = shell->faces.tree.order.items[index];
        Vec3 cross = surface_face_cross(surface, face);
        double weight = vec3_length(cross);
        total += weight;
        dipole.centre = vec3_lerp(dipole.centre, face_centre(surface, face), weight / total);
        dipole.vector_area = vec3_add_scaled(dipole.vector_area, cross, 0.5);
    }
    dipole.radius = vec3_length(vec3_max(vec3_sub(box->bounds.high, dipole.centre),
                                         vec3_sub(dipole.centre, box->bounds.low)));
    return dipole;
}

static void sum_dipoles(Shell *shell)
{
    for (int box = 0; box < shell->dipoles.count; box++) {
        shell->dipoles.items[box] = dipole_of(shell, &shell->faces.tree.boxes.items[box]);
    }
}

/* Van Oosterom and Strackee 1983. */
static double solid_angle(const Surface *surface, int face, Vec3 point)
{
    Vec3 rays[3];
    double lengths[3];
    surface_face_corners(surface, face, rays);
    for (int corner = 0; corner < 3; corner++) {
        rays[corner] = vec3_sub(rays[corner], point);
        lengths[corner] = vec3_length(rays[corner]);
    }
    double below = lengths[0] * lengths[1] * lengths[2];
    for (int corner = 0; corner < 3; corner++) {
        below += lengths[corner] * vec3_dot(rays[(corner + 1) % 3], rays[(corner + 2) % 3]);
    }
    return 2 * atan2(vec3_dot(rays[0], vec3_cross(rays[1], rays[2])), below);
}

double shell_winding(const Shell *shell, Vec3 point)
{
    const BoxTree *tree = &shell->faces.tree;
    double angle = 0;
    int pending[BOX_TREE_DEPTH] = {0};
    for (int count = 1; count > 0;) {
        const TreeBox *box = &tree->boxes.items[pending[--count]];
        const Dipole *dipole = &shell->dipoles.items[pending[count]];
        Vec3 ray = vec3_sub(dipole->centre, point);
        double squared = vec3_length_squared(ray);
        if (squared > square(FAR * dipole->radius)) {
            angle += vec3_dot(ray, dipole->vector_area) / (squared * sqrt(squared));
        } else if (box->children) {
            pending[count++] = box->children;
            pending[count++] = box->children + 1;
        } else {
            for (int index = box->first; index < box->end; index++) {
                angle += solid_angle(&shell->pieces.surface, tree->order.items[index], point);
            }
        }
    }
    return angle / (4 * PI);
}

bool shell_is_exposed(const Shell *shell, Vec3 point, double size)
{
    for (int octant = 0; octant < 8; octant++) {
        Vec3 step = vec3(octant & 1 ? AROUND.x : -AROUND.x, octant & 2 ? AROUND.y : -AROUND.y,
                         octant & 4 ? AROUND.z : -AROUND.z);
        if (!shell_holds(shell, vec3_add_scaled(point, step, size))) {
            return true;
        }
    }
    return false;
}

/* `side` is 1 for the front and -1 for the back. */
static double winding_beside(const Shell *shell, Probe probe, double side)
{
    Vec3 cross = surface_face_cross(&shell->pieces.surface, probe.face);
    return shell_winding(
        shell, vec3_add_scaled(probe.position, cross, side * PROBE / sqrt(vec3_length(cross))));
}

/* The winding number is negative only in a piece that is inside out. Where a piece folds through
 * itself that is so too, but for few of its faces. */
static bool is_inside_out(const Shell *shell, const Keyed *faces, int count)
{
    int probes = int_min(count, PIECE_PROBES);
    int negative = 0;
    for (int probe = 0; probe < probes; probe++) {
        int face = faces[(int64_t)probe * count / probes].value;
        negative += winding_beside(shell, (Probe){face, face_centre(&shell->pieces.surface, face)},
                                   1) < -0.5;
    }
    return 4 * negative > probes;
}

static Status turn_pieces(Shell *shell, KeyedArray *faces)
{
    TRY(array_resize(faces, shell->pieces.of_face.count));
    for (int face = 0; face < faces->count; face++) {
        faces->items[face] = (Keyed){(uint64_t)shell->pieces.of_face.items[face], face};
    }
    TRY(sort_keyed(faces));
    IntArray turned = {0};
    TRY(array_reserve(&turned, faces->count));
    for (int round = 0; round < TURNING_ROUNDS; round++) {
        turned.count = 0;
        for (int first = 0, end = 0; first < faces->count; first = end) {
            end = keyed_run_end(faces, first);
            bool turns = is_inside_out(shell, &faces->items[first], end - first);
            for (int index = first; turns && index < end; index++) {
                turned.items[turned.count++] = faces->items[index].value;
            }
        }
        if (turned.count == 0) {
            break;
        }
        for (int index = 0; index < turned.count; index++) {
            turn_face_over(&shell->pieces.surface, turned.items[index]);
        }
        sum_dipoles(shell);
    }
    array_free(&turned);
    return STATUS_OK;
}

/* Within a face, one weight follows the probe's place in its area and the other the golden ratio.
 */
static void spread_probes(Shell *shell)
{
    const Surface *surface = &shell->pieces.surface;
    double step = surface_area(surface) / SHELL_PROBES;
    double passed = 0;
    for (int index = 0, face = 0; index < SHELL_PROBES; index++) {
        double wanted = (index + 0.5) * step;
        double area = vec3_length(surface_face_cross(surface, face)) / 2;
        while (passed + area < wanted && face + 1 < surface->faces.count) {
            passed += area;
            area = vec3_length(surface_face_cross(surface, ++face)) / 2;
        }
        Vec3 corners[3];
        surface_face_corners(surface, face, corners);
        Vec3 across = vec3_lerp(corners[1], corners[2], fmod((index + 1) * GOLDEN_RATIO, 1));
        double out = sqrt(clamped((wanted - passed) / area, MARGIN, 1 - MARGIN));
        shell->probes[index] = (Probe){face, vec3_lerp(corners[0], across, out)};
    }
}

Status shell_build(Shell *shell)
{
    TRY(face_tree_build(&shell->faces, &shell->pieces.surface));
    TRY(array_resize(&shell->dipoles, shell->faces.tree.boxes.count));
    sum_dipoles(shell);
    spread_probes(shell);
    SCRATCH KeyedArray faces = {0};
    return turn_pieces(shell, &faces);
}

double shell_volume(const Shell *shell)
{
    const Surface *surface = &shell->pieces.surface;
    double volume = 0;
    for (int face = 0; face < surface->faces.count; face++) {
        Vec3 arm = vec3_sub(face_centre(surface, face), shell->dipoles.items[0].centre);
        volume += vec3_dot(surface_face_cross(surface, face), arm) / 6;
    }
    return volume;
}

bool shell_encloses_something(const Shell *shell)
{
    double leak = 0;
    for (int index = 0; index < SHELL_PROBES; index++) {
        double winding = winding_beside(shell, shell->probes[index], -1);
        leak += fabs(winding - larger(round(winding), 1));
    }
    return leak < LARGEST_LEAK * SHELL_PROBES;
}

double shell_entry(const Shell *shell, Vec3 outside, Vec3 inside)
{
    double hit = face_tree_first_hit(&shell->faces, outside, inside, 0);
    while (hit <= 1) {
        if (shell_holds(shell, vec3_lerp(outside, inside, hit + PROBE))) {
            return hit;
        }
        hit = face_tree_first_hit(&shell->faces, outside, inside, hit + PROBE);
    }
    double low = 0; /* it comes in through a hole */
    double high = 1;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        *(shell_holds(shell, vec3_lerp(outside, inside, middle)) ? &high : &low) = middle;
    }
    return (low + high) / 2;
}

double shell_next_face(const Shell *shell, Vec3 start, Vec3 end)
{
    return face_tree_first_hit(&shell->faces, start, end, PROBE);
}

double shell_exit(const Shell *shell, Vec3 start, Vec3 end)
{
    double hit = shell_next_face(shell, start, end);
    while (hit <= 1 && shell_holds(shell, vec3_lerp(start, end, hit + PROBE))) {
        hit = face_tree_first_hit(&shell->faces, start, end, hit + PROBE);
    }
    return hit;
}
