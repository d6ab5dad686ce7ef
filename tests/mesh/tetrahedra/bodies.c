#include "tests/mesh/tetrahedra/bodies.h"

#include "mesh/tetrahedra/face_tree.h"
#include "mesh/tetrahedra/fill.h"
#include "tests/mesh/specimens.h"
#include "tests/support/check.h"

void body_add(Surface *body, const Surface *part, Vec3 scale, Vec3 degrees, Vec3 shift)
{
    int first = body->positions.count;
    Mat3 turn = mat3_from_euler_degrees(degrees);
    for (int node = 0; node < part->positions.count; node++) {
        Vec3 at = part->positions.items[node];
        at = mat3_apply(turn, vec3(at.x * scale.x, at.y * scale.y, at.z * scale.z));
        assert_ok(array_push(&body->positions, vec3_add(at, shift)));
    }
    for (int face = 0; face < part->faces.count; face++) {
        const int *at = part->faces.items[face].corners;
        assert_ok(
            array_push(&body->faces, (Triangle){{first + at[0], first + at[1], first + at[2]}}));
    }
}

void body_add_box(Surface *body, Vec3 size, Vec3 degrees, Vec3 centre)
{
    Surface cube = specimen_cube();
    Bounds bounds = bounds_of(cube.positions.items, cube.positions.count);
    Surface centred = {0};
    body_add(&centred, &cube, vec3(1, 1, 1), UNTURNED, vec3_scale(bounds_centre(bounds), -1));
    body_add(body, &centred, vec3_scale(size, 1 / bounds_size(bounds)), degrees, centre);
    surface_free(&centred);
    surface_free(&cube);
}

static Vec3 ball_at(double u, double v)
{
    return vec3(cos(2 * PI * u) * sin(PI * v), sin(2 * PI * u) * sin(PI * v), -cos(PI * v));
}

Surface body_ball(int rows)
{
    return specimen_grid(2 * rows, rows, true, false, ball_at);
}

double body_volume(const Surface *body)
{
    double volume = 0;
    for (int face = 0; face < body->faces.count; face++) {
        Vec3 corner = body->positions.items[body->faces.items[face].corners[0]];
        volume += vec3_dot(surface_face_cross(body, face), corner) / 6;
    }
    return volume;
}

SolidMesh body_fill(const Surface *body, double edge, WarningArray *warnings)
{
    SolidMesh mesh = {0};
    WarningArray unwanted = {0};
    Error error = {0};
    if (surface_fill(body, edge, "body", (Cancel){0}, &mesh, warnings ? warnings : &unwanted,
                     &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    if (unwanted.count > 0) {
        fail_msg("%s", unwanted.items[0].message);
    }
    return mesh;
}
