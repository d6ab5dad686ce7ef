/* Pfaff, Narain, de Joya and O'Brien 2014: a cut goes where the stress sends it, so the edge that
 * it meets is split there. Where that would make a sliver, the near end of that edge comes to the
 * cut instead, and only if it cannot does the cut go to it. */
#include "remesh/tear/crack_path.h"

/* Radians. A tear turns by at most this from one Edge to the next ... */
static const double SHARPEST_TURN = 0.6;
/* ... and starts at least this far from a boundary. */
static const double LEAST_FROM_BOUNDARY = 0.7;
/* Radians: it follows a seam that runs within this of its path. */
static const double SEAM_CAPTURE = 0.7;

/* Radians. An Edge within the first of the path will do; within the second, it is better than a
 * split. */
static const double ON_PATH = 0.02;
static const double NEARLY_ON_PATH = 0.15;

/* A split that leaves less than this share of an edge, and of the cut, makes slivers. */
static const double LEAST_PIECE = 0.3;

enum {
    MOST_FLIPS = 3 /* of edges that are in a cut's way */
};

/* Without flaws a tear looks cut with scissors. They are waves of 2 to 6 cm that never line up, in
 * radians a metre, and each is as steep as this. */
static const Vec3 FLAW_WAVES[] = {{293, 71, 113},  {-89, 277, 47},  {59, -97, 263},
                                  {139, 127, -53}, {-101, 61, 149}, {83, -67, 31}};
static const double FLAW_SLOPE = 0.3;

static int face_at(const FlatFan *flat, double angle)
{
    int face = 0;
    while (face + 1 < flat->fan.count && flat->angles[face + 1] < angle) {
        face++;
    }
    return face;
}

/* By the law of sines. */
static double share_of_far_side(const FlatFan *flat, int face, const Vec3 sides[2], double angle)
{
    double before = vec3_length(sides[0]) * sin(angle - flat->angles[face]);
    double after = vec3_length(sides[1]) * sin(flat->angles[face + 1] - angle);
    return before / (before + after);
}

/* Infinite if the plane does not pass through this Face. */
static double crossing_in(const Mesh *mesh, const FlatFan *flat, int face, Vec3 pull)
{
    Spoke spoke = flat->fan.spokes[face];
    Vec3 origin = mesh_position_of(mesh, spoke.vert);
    double first = vec3_dot(pull, vec3_sub(mesh_position_of(mesh, spoke.far), origin));
    double last =
        vec3_dot(pull, vec3_sub(mesh_position_of(mesh, spoke_vert_behind(mesh, spoke)), origin));
    if (first * last > 0 || first == last) {
        return INFINITY;
    }
    Vec3 sides[2];
    rest_sides_of(mesh, spoke, sides);
    return flat->angles[face] +
           angle_between(sides[0], vec3_lerp(sides[0], sides[1], first / (first - last)));
}

/* m: how far the cloth's flaws draw a tear aside at a rest point. */
static double flaw_at(Vec3 point)
{
    double offset = 0;
    for (int wave = 0; wave < ARRAY_LENGTH(FLAW_WAVES); wave++) {
        offset +=
            FLAW_SLOPE * sin(vec3_dot(FLAW_WAVES[wave], point)) / vec3_length(FLAW_WAVES[wave]);
    }
    return offset;
}

/* The turn that makes up the change of that offset over the cut. These cancel along a tear, so it
 * is ragged but keeps its direction. */
static double swerve_at(const Mesh *mesh, const FlatFan *flat, double angle)
{
    int face = face_at(flat, angle);
    Vec3 sides[2];
    rest_sides_of(mesh, flat->fan.spokes[face], sides);
    Vec3 start = mesh_rest_of(mesh, flat->fan.spokes[face].vert);
    Vec3 way = vec3_lerp(sides[0], sides[1], share_of_far_side(flat, face, sides, angle));
    return atan((flaw_at(vec3_add(start, way)) - flaw_at(start)) / vec3_length(way));
}

bool crack_angle(const Mesh *mesh, const FlatFan *flat, Vec3 pull, double *angle)
{
    double middle = flat_fan_span(flat) / 2;
    *angle = INFINITY;
    for (int face = 0; face < flat->fan.count; face++) {
        double crossing = crossing_in(mesh, flat, face, pull);
        *angle = fabs(crossing - middle) < fabs(*angle - middle) ? crossing : *angle;
    }
    if (*angle == INFINITY) {
        return false;
    }
    if (!flat->fan.closed) {
        *angle += swerve_at(mesh, flat, *angle);
        bool is_tip = mesh_node(mesh, flat->fan.node)->flags & NODE_TIP;
        double play = is_tip ? SHARPEST_TURN : larger(middle - LEAST_FROM_BOUNDARY, 0);
        *angle = clamped(*angle, middle - play, middle + play);
    }
    return true;
}

/* The far end of the inner Edge nearest to the angle that has all of `flags`, and leads to no pin.
 */
static NodeHandle nearest_spoke(const Mesh *mesh, const FlatFan *flat, double angle, double within,
                                uint32_t flags)
{
    NodeHandle nearest = {0};
    for (int i = !flat->fan.closed; i < flat->fan.count; i++) {
        Spoke spoke = flat->fan.spokes[i];
        NodeHandle far = mesh_node_of(mesh, spoke.far);
        double off = fabs(flat->angles[i] - angle);
        off = flat->fan.closed ? smaller(off, flat_fan_span(flat) - off) : off;
        if (off < within && mesh_node(mesh, far)->pin == NO_PIN &&
            (mesh_edge(mesh, spoke.edge)->flags & flags) == flags) {
            within = off;
            nearest = far;
        }
    }
    return nearest;
}

/* Where a cut meets the far side of a Face. */
typedef struct Exit {
    EdgeHandle edge;
    double fraction; /* from the Edge's first Vert */
    double margin;   /* the fraction at each end within which a split would make a sliver */
    NodeHandle near; /* that end */
    bool is_pinned;  /* either end is */
} Exit;

static Exit exit_at(const Mesh *mesh, const FlatFan *flat, double angle)
{
    int index = face_at(flat, angle);
    Spoke spoke = flat->fan.spokes[index];
    Vec3 sides[2];
    rest_sides_of(mesh, spoke, sides);
    double share = share_of_far_side(flat, index, sides, angle);
    const Face *face = mesh_face(mesh, spoke.face);
    Exit exit = {.edge = face->edges[next_corner(face_side_of(face, spoke.edge))]};
    const VertHandle *ends = mesh_edge(mesh, exit.edge)->verts;
    exit.fraction = ends[0].index == spoke.far.index ? share : 1 - share;
    double cut_length = vec3_length(vec3_lerp(sides[0], sides[1], share));
    exit.margin = LEAST_PIECE * smaller(cut_length / vec3_distance(sides[0], sides[1]), 1);
    exit.near = mesh_node_of(mesh, ends[exit.fraction > 0.5]);
    for (int end = 0; end < 2; end++) {
        exit.is_pinned |= mesh_node(mesh, mesh_node_of(mesh, ends[end]))->pin != NO_PIN;
    }
    return exit;
}

/* Whether a Node at the exit would make a stub with a corner of the Faces there, but `spared`. */
static bool makes_stub(const Remesher *remesher, const Exit *exit, double fraction,
                       NodeHandle spared)
{
    const Mesh *mesh = remesher->mesh;
    Wing wings[2];
    bool makes = false;
    for (int i = mesh_wings(mesh, exit->edge, wings) - 1; i >= 0; i--) {
        Vec3 point = vec3_lerp(mesh_rest_of(mesh, wings[i].from), mesh_rest_of(mesh, wings[i].to),
                               i == 0 ? fraction : 1 - fraction);
        VertHandle corners[3] = {wings[i].from, wings[i].to, wings[i].tip};
        for (int corner = 0; corner < 3; corner++) {
            makes |=
                !HANDLES_EQUAL(mesh_node_of(mesh, corners[corner]), spared) &&
                vec3_distance(point, mesh_rest_of(mesh, corners[corner])) < remesher->shortest_cut;
        }
    }
    return makes;
}

static bool may_bring_near_end(Remesher *remesher, const Exit *exit, Placement *placement)
{
    Ring ring;
    return smaller(exit->fraction, 1 - exit->fraction) < LEAST_PIECE &&
           ring_gather(remesher->mesh, exit->near, &ring) && !ring.fixed && !ring.on_line &&
           !HANDLE_IS_SET(ring.thread) && !makes_stub(remesher, exit, exit->fraction, exit->near) &&
           place_split(remesher, exit->edge, exit->fraction, placement) &&
           placement_is_allowed(remesher, &ring, placement);
}

/* Leaves `far` unset if the side that the cut meets is too near to something to be split. */
static Status try_exit(Remesher *remesher, const FlatFan *flat, double angle, const Exit *exit,
                       NodeHandle *far)
{
    const Mesh *mesh = remesher->mesh;
    *far = nearest_spoke(mesh, flat, angle, SEAM_CAPTURE, EDGE_SEWN);
    *far = HANDLE_IS_SET(*far) ? *far : nearest_spoke(mesh, flat, angle, ON_PATH, 0);
    if (HANDLE_IS_SET(*far) || exit->is_pinned) {
        return STATUS_OK;
    }
    Placement placement;
    if (may_bring_near_end(remesher, exit, &placement)) {
        *far = exit->near;
        return do_move(remesher, exit->near, &placement);
    }
    *far = nearest_spoke(mesh, flat, angle, NEARLY_ON_PATH, 0);
    double fraction = clamped(exit->fraction, exit->margin, 1 - exit->margin);
    /* A kept edge cannot make way, so the cut to it may be short. */
    NodeHandle spared =
        mesh_edge(mesh, exit->edge)->flags & EDGE_KEPT ? flat->fan.node : (NodeHandle){0};
    if (HANDLE_IS_SET(*far) || makes_stub(remesher, exit, fraction, spared)) {
        return STATUS_OK;
    }
    NodeHandle added[2];
    TRY(try_split_with_partner(remesher, exit->edge, fraction, true, added));
    *far = added[0];
    return STATUS_OK;
}

Status crack_lay_edge(Remesher *remesher, FlatFan *flat, double angle, NodeHandle *far)
{
    const Mesh *mesh = remesher->mesh;
    NodeHandle first = mesh_node_of(mesh, flat->fan.spokes[0].far);
    for (int turn = 0; turn < MOST_FLIPS; turn++) {
        Exit exit = exit_at(mesh, flat, angle);
        EdgeHandle flipped = {0};
        TRY(try_exit(remesher, flat, angle, &exit, far));
        if (HANDLE_IS_SET(*far)) {
            return STATUS_OK;
        }
        TRY(exit.is_pinned ? STATUS_OK : try_flip(remesher, exit.edge, &flipped));
        if (!HANDLE_IS_SET(flipped)) {
            break;
        }
        if (!flat_fan_from(mesh, flat->fan.node, first, flat)) {
            return STATUS_OK;
        }
    }
    *far = nearest_spoke(mesh, flat, angle, PI / 2, 0);
    return STATUS_OK;
}
