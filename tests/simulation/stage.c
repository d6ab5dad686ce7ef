#include "tests/simulation/stage.h"

#include "simulation/kinds.h"
#include "tests/simulation/brute_crossings.h"
#include "tests/support/check.h"

static void add_cells(Surface *surface, int columns, int rows)
{
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int first = row * (columns + 1) + column;
            int above = first + columns + 1;
            assert_ok(array_push(&surface->faces, (Triangle){{first, first + 1, above + 1}}));
            assert_ok(array_push(&surface->faces, (Triangle){{first, above + 1, above}}));
        }
    }
}

Surface stage_sheet(double width, double depth, int columns, int rows)
{
    Surface sheet = {0};
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            Vec2 at =
                vec2(width * ((double)column / columns - 0.5), depth * ((double)row / rows - 0.5));
            assert_ok(array_push(&sheet.positions, vec3(at.x, at.y, 0)));
            assert_ok(array_push(&sheet.uvs, at));
        }
    }
    add_cells(&sheet, columns, rows);
    assert_ok(array_copy(&sheet.face_uvs, &sheet.faces));
    return sheet;
}

Surface stage_moved(Surface surface, Vec3 degrees, Vec3 shift)
{
    surface_place(&surface, degrees, shift);
    return surface;
}

void stage_add_cloth(Stage *stage, Surface surface, RestKind rest, const int *pins)
{
    Cloth cloth = {
        .material = {.thickness = STAGE_THICKNESS, .friction = 0.4},
        .remesh = {.min_edge = 0.01, .max_edge = 0.2, .max_angle = radians(17), .min_aspect = 0.25},
    };
    Error error;
    assert_ok(reference_create(&surface, rest, pins, &cloth.reference, &error));
    Mesh mesh = mesh_make();
    assert_ok(reference_build_mesh(cloth.reference, &mesh));
    assert_ok(array_push(&stage->model.cloths, cloth));
    assert_ok(array_push(&stage->state.meshes, mesh));
    surface_free(&surface);
}

static Collider *add_collider(Stage *stage, Collider collider)
{
    collider.friction = 0.3;
    assert_ok(array_push(&stage->model.colliders, collider));
    return &stage->model.colliders.items[stage->model.colliders.count - 1];
}

Collider *stage_add_collider(Stage *stage, Surface surface)
{
    return add_collider(stage, (Collider){.kind = COLLIDER_MESH, .surface = surface});
}

Collider *stage_add_plane(Stage *stage, Vec3 point, Vec3 normal)
{
    return add_collider(stage,
                        (Collider){.kind = COLLIDER_PLANE, .point = point, .normal = normal});
}

void stage_key(Collider *collider, Vec3 translate, Vec3 rotate)
{
    assert_ok(array_push(&collider->motion.keys, (MotionKey){0}));
    assert_ok(array_push(&collider->motion.keys, (MotionKey){1, translate, rotate}));
}

void stage_open(Stage *stage, Pool *pool)
{
    stage->model.fps = 24;
    stage->model.gravity = vec3(0, 0, -9.81);
    assert_ok(world_init(&stage->world, &stage->model, KINDS, stage->device, pool));
    stage->detector = &stage->world.collisions.detector;
    stage_reload(stage);
}

void stage_reload(Stage *stage)
{
    assert_ok(world_set_surfaces(&stage->world, &stage->state));
    assert_ok(world_points(&stage->world, &stage->state, &stage->from));
    assert_ok(array_copy(&stage->to, &stage->from));
}

void stage_sweep(Stage *stage, double reach)
{
    assert_ok(detector_sweep(stage->detector, stage->from.items, stage->to.items, reach,
                             &stage->contacts));
}

double stage_time_of_impact(const Stage *stage)
{
    double least = 1;
    for (int contact = 0; contact < stage->contacts.count; contact++) {
        least = smaller(stage->contacts.items[contact].time_of_impact, least);
    }
    return least;
}

int stage_crossings(const Stage *stage, const Vec3 *points)
{
    const Surfaces *surfaces = &stage->detector->surfaces;
    TriangleArray cloth = {0};
    TriangleArray colliders = {0};
    for (int index = 0; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        TriangleArray *faces = surfaces_is_soft(surfaces, index) ? &cloth : &colliders;
        for (int face = 0; face < object->tessellation.faces.count; face++) {
            const int *corners = object->tessellation.faces.items[face].corners;
            int first = object->first_point;
            assert_ok(array_push(
                faces, (Triangle){{first + corners[0], first + corners[1], first + corners[2]}}));
        }
    }
    int count = brute_crossings_between(points, &cloth, &cloth) +
                brute_crossings_between(points, &cloth, &colliders) +
                brute_crossings_between(points, &colliders, &cloth);
    array_free(&cloth);
    array_free(&colliders);
    return count;
}

void stage_free(Stage *stage)
{
    world_free(&stage->world);
    model_free(&stage->model);
    state_free(&stage->state);
    array_free(&stage->from);
    array_free(&stage->to);
    array_free(&stage->contacts);
}
