#include "tests/mesh/specimens.h"

#include "tests/support/check.h"

static void add_cell(TriangleArray *faces, int low, int right, int diagonal, int above)
{
    assert_ok(array_push(faces, (Triangle){{low, right, diagonal}}));
    assert_ok(array_push(faces, (Triangle){{low, diagonal, above}}));
}

Surface specimen_grid(int columns, int rows, bool closed_u, bool closed_v, ShapeAt *shape)
{
    Surface surface = {0};
    int width = columns + !closed_u;
    int height = rows + !closed_v;
    for (int y = 0; y <= rows; y++) {
        for (int x = 0; x <= columns; x++) {
            Vec2 uv = vec2((double)x / columns, (double)y / rows);
            assert_ok(array_push(&surface.uvs, uv));
            if (x < width && y < height) {
                assert_ok(array_push(&surface.positions, shape(uv.x, uv.y)));
            }
            if (x < columns && y < rows) {
                int low = y * (columns + 1) + x;
                int right = (x + 1) % width;
                int upper = (y + 1) % height * width;
                add_cell(&surface.face_uvs, low, low + 1, low + columns + 2, low + columns + 1);
                add_cell(&surface.faces, y * width + x, y * width + right, upper + right,
                         upper + x);
            }
        }
    }
    return surface;
}

static Vec3 on_plane(double u, double v)
{
    return vec3(u, v, 0);
}

Surface specimen_sheet(int cells)
{
    return specimen_grid(cells, cells, false, false, on_plane);
}

static int uv_index(Surface *surface, Vec2 uv)
{
    for (int index = 0; index < surface->uvs.count; index++) {
        if (vec2_length(vec2_sub(surface->uvs.items[index], uv)) == 0) {
            return index;
        }
    }
    assert_ok(array_push(&surface->uvs, uv));
    return surface->uvs.count - 1;
}

static Vec2 patchwork_uv(Vec3 point, Vec3 centre)
{
    if (centre.x > 0.5) {
        return vec2(point.x + 1, point.y);
    }
    /* Opens the seam along y = 1/2 by shearing the part above it. */
    double lift = centre.y > 0.5 ? larger(1.0 / 3 - point.x, 0) / 4 : 0;
    return vec2(point.x, point.y + lift);
}

static void add_patchwork_face(Surface *surface, Triangle face)
{
    Vec3 centre = {0, 0, 0};
    for (int corner = 0; corner < 3; corner++) {
        centre = vec3_add_scaled(centre, surface->positions.items[face.corners[corner]], 1.0 / 3);
    }
    if (fabs(centre.x - 0.75) < 1.0 / 12 && fabs(centre.y - 0.25) < 1.0 / 12) {
        return;
    }
    Triangle uvs;
    for (int corner = 0; corner < 3; corner++) {
        Vec3 point = surface->positions.items[face.corners[corner]];
        uvs.corners[corner] = uv_index(surface, patchwork_uv(point, centre));
    }
    assert_ok(array_push(&surface->faces, face));
    assert_ok(array_push(&surface->face_uvs, uvs));
}

/* Hangs each position that is in no face on threads, since a mended surface has no loose ones. */
static void hang_unused_positions(Surface *surface)
{
    ByteArray used = {0};
    assert_ok(array_resize_zeroed(&used, surface->positions.count));
    for (int corner = 0; corner < 3 * surface->faces.count; corner++) {
        used.items[surface->faces.items[corner / 3].corners[corner % 3]] = 1;
    }
    for (int position = 0; position < used.count; position++) {
        for (int end = 0; end < 2 && !used.items[position]; end++) {
            assert_ok(array_push(&surface->threads, (Segment){{position, end}}));
        }
    }
    array_free(&used);
}

Surface specimen_patchwork(int cells)
{
    Surface sheet = specimen_sheet(cells);
    Surface surface = {0};
    assert_ok(array_copy(&surface.positions, &sheet.positions));
    int last = sheet.positions.count - 1;
    Vec3 extras[3] = {{1.25, 1, 0}, {1.25, 1.25, 0}, {0, -0.5, 0}};
    assert_ok(array_append(&surface.positions, extras, 3));
    for (int face = 0; face < sheet.faces.count; face++) {
        add_patchwork_face(&surface, sheet.faces.items[face]);
    }
    add_patchwork_face(&surface, (Triangle){{last, last + 1, last + 2}});
    assert_ok(array_push(&surface.threads, (Segment){{cells, last + 1}}));
    assert_ok(array_push(&surface.threads, (Segment){{cells + 2, cells + 4}}));
    hang_unused_positions(&surface);
    surface_free(&sheet);
    return surface;
}

static Vec3 on_tube(double u, double v)
{
    return vec3(cos(2 * PI * u) / 4, sin(2 * PI * u) / 4, v);
}

Surface specimen_tube(int around, int along)
{
    return specimen_grid(around, along, true, false, on_tube);
}

static Vec3 on_torus(double u, double v)
{
    double radius = 1 + 0.4 * cos(2 * PI * v);
    return vec3(radius * cos(2 * PI * u), radius * sin(2 * PI * u), 0.4 * sin(2 * PI * v));
}

Surface specimen_torus(int around, int across)
{
    return specimen_grid(around, across, true, true, on_torus);
}

Surface specimen_of(const Vec3 *positions, int position_count, const Triangle *faces,
                    int face_count)
{
    Surface surface = {0};
    assert_ok(array_append(&surface.positions, positions, position_count));
    assert_ok(array_append(&surface.faces, faces, face_count));
    return surface;
}

Surface specimen_cube(void)
{
    static const int SIDES[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    Surface surface = {0};
    for (int corner = 0; corner < 8; corner++) {
        assert_ok(array_push(&surface.positions, vec3(corner & 1, corner >> 1 & 1, corner >> 2)));
    }
    for (int side = 0; side < 6; side++) {
        add_cell(&surface.faces, SIDES[side][0], SIDES[side][1], SIDES[side][2], SIDES[side][3]);
    }
    return surface;
}

Surface specimen_tetrahedron(void)
{
    const Vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0.3, 0.3, 0.2}};
    const Triangle faces[] = {{{0, 2, 1}}, {{0, 1, 3}}, {{1, 2, 3}}, {{2, 0, 3}}};
    return specimen_of(positions, 4, faces, 4);
}

Surface specimen_disc(int sides)
{
    Surface surface = {0};
    for (int side = 0; side < sides; side++) {
        double angle = 2 * PI * side / sides;
        assert_ok(array_push(&surface.positions, vec3(cos(angle), sin(angle), 0)));
        assert_ok(array_push(&surface.faces, (Triangle){{sides, side, (side + 1) % sides}}));
    }
    assert_ok(array_push(&surface.positions, vec3(0, 0, 0)));
    return surface;
}

Surface specimen_rough(Random *random)
{
    int columns = 3 + random_index(random, 14);
    int rows = 3 + random_index(random, 14);
    Surface surface =
        random_index(random, 2) ? specimen_torus(columns, rows) : specimen_tube(columns, rows);
    double roughness = square(random_between(random, 0, 0.5));
    /* Compilers differ in the order in which they work out a call's arguments. */
    Vec3 stretch = {.x = 1};
    stretch.z = random_between(random, 0.02, 2);
    stretch.y = random_between(random, 0.1, 1);
    for (int i = 0; i < surface.positions.count; i++) {
        Vec3 point = vec3_add(surface.positions.items[i], random_vec3(random, roughness));
        surface.positions.items[i] = vec3(point.x, point.y * stretch.y, point.z * stretch.z);
    }
    return surface;
}
