#include "tests/simulation/solids.h"

#include "base/sort.h"
#include "mesh/tetrahedra/fill.h"
#include "mesh/tetrahedra/islands.h"
#include "tests/simulation/brute_crossings.h"
#include "tests/support/check.h"

SolidMaterial test_jelly(void)
{
    return (SolidMaterial){.density = 1000,
                           .young = 3e4,
                           .poisson = 0.4,
                           .damping = 0.002,
                           .thickness = 0.002,
                           .friction = 0.5};
}

Solid *rig_add_solid(Rig *rig, SolidMesh mesh)
{
    Solid solid = {.mesh = mesh, .material = test_jelly()};
    assert_ok(solid_mesh_connect(&solid.mesh, &rig->error));
    for (int node = 0; node < mesh.positions.count; node++) {
        assert_ok(array_push(&solid.node_pins, NO_PIN));
    }
    assert_ok(array_push(&rig->model.solids, solid));
    rig->model.fps = 24;
    return &rig->model.solids.items[rig->model.solids.count - 1];
}

Solid *rig_fill_solid(Rig *rig, Surface surface, double edge)
{
    SolidMesh mesh = {0};
    WarningArray warnings = {0};
    assert_ok(surface_fill(&surface, edge, "solid", (Cancel){0}, &mesh, &warnings, &rig->error));
    array_free(&warnings);
    surface_free(&surface);
    return rig_add_solid(rig, mesh);
}

Solid *rig_add_block(Rig *rig, Vec3 size, Vec3 centre, double edge)
{
    Surface surface = box_surface(size);
    surface_place(&surface, vec3(0, 0, 0), centre);
    return rig_fill_solid(rig, surface, edge);
}

PinGroup *pin_layer(Solid *solid, double low, double high)
{
    for (int node = 0; node < solid->node_pins.count; node++) {
        double z = solid->mesh.positions.items[node].z;
        if (z >= low && z <= high) {
            solid->node_pins.items[node] = solid->pins.count;
        }
    }
    assert_ok(array_push(&solid->pins, (PinGroup){.until = INFINITY}));
    return &solid->pins.items[solid->pins.count - 1];
}

void pin_move(PinGroup *group, double seconds, Vec3 translate, Vec3 degrees)
{
    assert_ok(array_push(&group->motion.keys, (MotionKey){0}));
    assert_ok(array_push(&group->motion.keys, (MotionKey){seconds, translate, degrees}));
}

double solid_volume(const SolidState *state)
{
    return solid_mesh_volume(&(SolidMesh){state->positions, state->mesh.tetrahedra});
}

Bounds solid_bounds(const SolidState *state)
{
    return bounds_of(state->positions.items, state->positions.count);
}

double solid_edge_strain(const SolidState *state)
{
    double largest = 0;
    for (int edge = 0; edge < 6 * state->mesh.tetrahedra.count; edge++) {
        const int *nodes = state->mesh.tetrahedra.items[edge / 6].nodes;
        int start = nodes[EDGE_CORNERS[edge % 6][0]];
        int end = nodes[EDGE_CORNERS[edge % 6][1]];
        double now = vec3_distance(state->positions.items[start], state->positions.items[end]);
        double rest =
            vec3_distance(state->mesh.positions.items[start], state->mesh.positions.items[end]);
        largest = larger(largest, fabs(now / rest - 1));
    }
    return largest;
}

int solid_pieces(const SolidState *state, int *smallest)
{
    Islands islands = {0};
    assert_ok(islands_find(&state->mesh, &islands));
    int count = islands.count;
    *smallest = state->mesh.tetrahedra.count;
    for (int island = 0; island < count; island++) {
        int size = 0;
        for (int index = 0; index < islands.of_tetrahedron.count; index++) {
            size += islands.of_tetrahedron.items[index] == island;
        }
        *smallest = int_min(*smallest, size);
    }
    islands_free(&islands);
    return count;
}

static void assert_two_faces_at_each_edge(const TriangleArray *faces)
{
    KeyedArray edges = {0};
    for (int side = 0; side < 3 * faces->count; side++) {
        const int *nodes = faces->items[side / 3].corners;
        assert_ok(array_push(&edges, (Keyed){pair_key(nodes[side % 3], nodes[(side + 1) % 3]), 0}));
    }
    assert_ok(sort_keyed(&edges));
    for (int first = 0; first < edges.count; first += 2) {
        assert_int_equal(keyed_run_end(&edges, first), first + 2);
    }
    array_free(&edges);
}

static void append_surface(Surface *all, const Surface *own)
{
    for (int face = 0; face < own->faces.count; face++) {
        const int *nodes = own->faces.items[face].corners;
        int first = all->positions.count;
        assert_ok(array_push(&all->faces,
                             (Triangle){{first + nodes[0], first + nodes[1], first + nodes[2]}}));
    }
    assert_ok(array_append(&all->positions, own->positions.items, own->positions.count));
}

static void check_frame(Rig *rig)
{
    Surface all = {0};
    IntArray nodes = {0};
    for (int object = 0; object < model_soft_count(&rig->model); object++) {
        Surface own = {0};
        if (object < rig->model.cloths.count) {
            assert_ok(reference_export_mesh(rig->model.cloths.items[object].reference,
                                            &rig->state.meshes.items[object], &own));
        } else {
            const SolidState *solid = &rig->state.solids.items[object - rig->model.cloths.count];
            assert_ok(solid_mesh_validate(&solid->mesh, &rig->error));
            assert_ok(solid_mesh_surface(&solid->mesh, solid->positions.items, &own, &nodes));
            assert_two_faces_at_each_edge(&own.faces);
        }
        append_surface(&all, &own);
        surface_free(&own);
    }
    assert_int_equal(brute_self_crossings(&all), 0);
    for (int node = 0; rig->model.colliders.count > 0 && node < all.positions.count; node++) {
        assert_true(all.positions.items[node].z > 0);
    }
    assert_int_equal(rig->warnings.count, 0);
    array_free(&nodes);
    surface_free(&all);
}

void rig_run_checked(Rig *rig, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        rig_run(rig, 1);
        check_frame(rig);
    }
}
