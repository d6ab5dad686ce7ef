#include "tests/remesh/workpiece.h"

#include "mesh/adjacency.h"
#include "tests/support/check.h"

RemeshSettings static_settings(double edge)
{
    RemeshSettings settings = dynamic_settings(edge, edge);
    settings.mode = REMESH_STATIC;
    return settings;
}

RemeshSettings dynamic_settings(double min_edge, double max_edge)
{
    return (RemeshSettings){.mode = REMESH_DYNAMIC,
                            .min_edge = min_edge,
                            .max_edge = max_edge,
                            .max_angle = radians(17),
                            .min_aspect = 0.25};
}

Workpiece *workpiece_create(Surface surface, RestKind rest, const int *pins,
                            RemeshSettings settings)
{
    Workpiece *piece = test_calloc(1, sizeof *piece);
    Error error;
    assert_ok(reference_create(&surface, rest, pins, &piece->reference, &error));
    assert_ok(reference_build_mesh(piece->reference, &piece->mesh));
    assert_ok(remesher_create(&piece->remesher));
    piece->job =
        (RemeshJob){.mesh = &piece->mesh, .reference = piece->reference, .settings = settings};
    piece->topology = topology_of(&piece->mesh);
    surface_free(&surface);
    return piece;
}

void workpiece_free(Workpiece *piece)
{
    remesher_free(piece->remesher);
    mesh_free(&piece->mesh);
    reference_free(piece->reference);
    test_free(piece);
}

void workpiece_start(Workpiece *piece)
{
    Error error;
    assert_ok(remesh_start(piece->remesher, &piece->job, &error));
    assert_valid(&piece->mesh);
    assert_topology(&piece->mesh, piece->topology);
}

void workpiece_adapt(Workpiece *piece)
{
    Error error;
    assert_ok(remesh_adapt(piece->remesher, &piece->job, &error));
    assert_valid(&piece->mesh);
    assert_topology(&piece->mesh, piece->topology);
}

static void measure_face(const Workpiece *piece, const Face *face, Measures *measures)
{
    Vec3 rests[3];
    Vec2 uvs[3];
    for (int corner = 0; corner < 3; corner++) {
        const Vert *vert = mesh_vert(&piece->mesh, face->verts[corner]);
        rests[corner] = vert->rest;
        uvs[corner] = reference_uv(piece->reference, vert->address);
    }
    measures->area += triangle_area(rests[0], rests[1], rests[2]);
    measures->uv_area += fabs(vec2_cross(vec2_sub(uvs[1], uvs[0]), vec2_sub(uvs[2], uvs[0]))) / 2;
    double least = 180;
    for (int corner = 0; corner < 3; corner++) {
        Vec3 side = vec3_sub(rests[next_corner(corner)], rests[corner]);
        Vec3 other = vec3_sub(rests[previous_corner(corner)], rests[corner]);
        Vec3 extent = vec3_max(side, vec3_scale(side, -1));
        double angle =
            atan2(vec3_length(vec3_cross(side, other)), vec3_dot(side, other)) / radians(1);
        least = smaller(least, angle);
        measures->widest_angle = larger(measures->widest_angle, angle);
        measures->longest_edge = larger(measures->longest_edge, vec3_length(side));
        measures->longest_extent = vec3_max(measures->longest_extent, extent);
        measures->mean_extent =
            vec3_add_scaled(measures->mean_extent, extent, 1.0 / 3 / piece->mesh.faces.count);
    }
    measures->least_angle = smaller(measures->least_angle, least);
    measures->sharp_faces += least < 25;
}

Measures workpiece_measure(const Workpiece *piece)
{
    Measures measures = {.least_angle = 180};
    FOR_EACH_FACE (&piece->mesh, face) {
        measure_face(piece, mesh_face(&piece->mesh, face), &measures);
    }
    return measures;
}
