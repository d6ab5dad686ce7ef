/* Edges that cross a fold make it a row of kinks. Flips that lower the total absolute curvature lay
 * them along it (Dyn, Hormann, Kim and Levin 2001), which the sizing metric cannot do where
 * `min_edge` has made it round. */
#include "remesh/metric.h"
#include "remesh/remesher.h"

/* Shares of `max_angle`. A flip is done for a gain of the first, and one that the metric asks for
 * is refused at a loss of the second, so none is undone. */
static const double WORTHWHILE_ANGLE = 0.12;
static const double TOLERATED_ANGLE = 0.08;

typedef struct Flat {
    Vec3 normal;
    double area; /* m^2, twice over */
} Flat;

static Flat flat_through(Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 cross = triangle_cross(a, b, c);
    double area = vec3_length(cross);
    return (Flat){vec3_scale(cross, 1 / area), area};
}

/* The sizer's samples hold until the first operation. */
static Flat flat_of(const Remesher *remesher, FaceHandle face)
{
    if (remesher->is_sampled && remesher->operations == 0) {
        const FaceSample *sample = &remesher->sizer.faces.items[face.index];
        return (Flat){sample->world_normal, 2 * sample->world_area};
    }
    const Mesh *mesh = remesher->mesh;
    const VertHandle *verts = mesh_face(mesh, face)->verts;
    return flat_through(mesh_position_of(mesh, verts[0]), mesh_position_of(mesh, verts[1]),
                        mesh_position_of(mesh, verts[2]));
}

/* About the angle between two faces, times their area. */
static double kink(Flat one, Flat other)
{
    return (one.area + other.area) * vec3_distance(one.normal, other.normal);
}

/* Radians, over the edge's two faces: how much smoother they and their neighbours would lie. */
static double gain_of_flip(const Remesher *remesher, EdgeHandle handle)
{
    const Mesh *mesh = remesher->mesh;
    const Edge *edge = mesh_edge(mesh, handle);
    Vec3 ends[2];
    Vec3 tips[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = mesh_position_of(mesh, edge->verts[i]);
        tips[i] = mesh_position_of(mesh, mesh_vert_opposite(mesh, edge->faces[i], handle));
    }
    Flat old[2] = {flat_of(remesher, edge->faces[0]), flat_of(remesher, edge->faces[1])};
    Flat made[2] = {flat_through(ends[0], tips[1], tips[0]),
                    flat_through(ends[1], tips[0], tips[1])};
    double gain = kink(old[0], old[1]) - kink(made[0], made[1]);
    for (int i = 0; i < 2; i++) {
        const Face *face = mesh_face(mesh, edge->faces[i]);
        int side = face_side_of(face, handle);
        int rims[2] = {next_corner(side), previous_corner(side)};
        for (int rim = 0; rim < 2; rim++) {
            const FaceHandle *faces = mesh_edge(mesh, face->edges[rims[rim]])->faces;
            FaceHandle across = faces[faces[0].index == edge->faces[i].index];
            if (HANDLE_IS_SET(across)) {
                Flat beside = flat_of(remesher, across);
                gain += kink(old[i], beside) - kink(made[i == rim], beside);
            }
        }
    }
    return gain / (old[0].area + old[1].area);
}

/* On a curved rest shape, a flip would change the shape itself. */
static bool aligns(const Remesher *remesher)
{
    return remesher->moving && remesher->reference->flat && !remesher->rules.at_tip;
}

bool flip_would_kink(const Remesher *remesher, EdgeHandle edge)
{
    return aligns(remesher) &&
           gain_of_flip(remesher, edge) < -TOLERATED_ANGLE * remesher->job->settings.max_angle;
}

bool edge_was_bent(const Remesher *remesher, EdgeHandle handle)
{
    const FaceHandle *faces = mesh_edge(remesher->mesh, handle)->faces;
    const FaceSample *samples = remesher->sizer.faces.items;
    return remesher->is_sampled && HANDLE_IS_SET(faces[1]) &&
           vec3_length_squared(vec3_sub(samples[faces[0].index].world_normal,
                                        samples[faces[1].index].world_normal)) >
               square(WORTHWHILE_ANGLE * remesher->job->settings.max_angle);
}

bool flip_would_align(const Remesher *remesher, EdgeHandle handle)
{
    const Mesh *mesh = remesher->mesh;
    const Edge *edge = mesh_edge(mesh, handle);
    if (!aligns(remesher) || (edge->flags & EDGE_KEPT) || edge_is_thread(edge)) {
        return false;
    }
    const Vert *from = mesh_vert(mesh, edge->verts[0]);
    const Vert *to = mesh_vert(mesh, edge->verts[1]);
    const Vert *tips[2] = {mesh_vert(mesh, mesh_vert_opposite(mesh, edge->faces[0], handle)),
                           mesh_vert(mesh, mesh_vert_opposite(mesh, edge->faces[1], handle))};
    return metric_length_squared(tips[0], tips[1]) <= square(remesher->rules.split_above) &&
           gain_of_flip(remesher, handle) > WORTHWHILE_ANGLE * remesher->job->settings.max_angle &&
           smaller(face_shape(from, tips[1], tips[0]), face_shape(to, tips[0], tips[1])) >
               BAD_SHAPE;
}
