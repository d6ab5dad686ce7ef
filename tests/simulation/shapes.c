#include "tests/simulation/shapes.h"

#include "model/animation/motion.h"
#include "tests/support/check.h"

static void add_cell(Surface *surface, int first, int columns, bool rising)
{
    int corners[4] = {first, first + 1, first + columns + 2, first + columns + 1};
    for (int half = 0; half < 2; half++) {
        int start = 2 * half + !rising;
        Triangle face = {{corners[start], corners[(start + 1) % 4], corners[(start + 2) % 4]}};
        assert_ok(array_push(&surface->faces, face));
        assert_ok(array_push(&surface->face_uvs, face));
    }
}

Surface sheet_surface(Vec2 size, int columns, int rows)
{
    Surface surface = {0};
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            Vec2 uv = vec2(size.x * column / columns, size.y * row / rows);
            assert_ok(array_push(&surface.uvs, uv));
            assert_ok(array_push(&surface.positions, vec3(uv.x, uv.y, 0)));
            if (row < rows && column < columns) {
                add_cell(&surface, row * (columns + 1) + column, columns, (row + column) % 2);
            }
        }
    }
    return surface;
}

void surface_place(Surface *surface, Vec3 degrees, Vec3 shift)
{
    Pose pose = {mat3_from_euler_degrees(degrees), shift};
    for (int index = 0; index < surface->positions.count; index++) {
        surface->positions.items[index] = pose_apply(&pose, surface->positions.items[index]);
    }
}

Surface ball_surface(double radius, int rings)
{
    Surface surface = sheet_surface(vec2(2 * PI, PI), 2 * rings, rings);
    for (int index = 0; index < surface.positions.count; index++) {
        Vec2 angles = surface.uvs.items[index];
        Vec3 direction =
            vec3(cos(angles.x) * sin(angles.y), sin(angles.x) * sin(angles.y), -cos(angles.y));
        surface.positions.items[index] = vec3_scale(direction, radius);
    }
    return surface;
}

Surface box_surface(Vec3 size)
{
    static const int sides[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    Surface surface = {0};
    for (int corner = 0; corner < 8; corner++) {
        Vec3 point = vec3(((corner & 1) - 0.5) * size.x, ((corner >> 1 & 1) - 0.5) * size.y,
                          ((corner >> 2) - 0.5) * size.z);
        assert_ok(array_push(&surface.positions, point));
    }
    for (int side = 0; side < 6; side++) {
        const int *corners = sides[side];
        assert_ok(array_push(&surface.faces, (Triangle){{corners[0], corners[1], corners[2]}}));
        assert_ok(array_push(&surface.faces, (Triangle){{corners[0], corners[2], corners[3]}}));
    }
    return surface;
}
