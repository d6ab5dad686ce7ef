#include "tests/simulation/probe.h"

#include "gpu/buffer.h"
#include "simulation/kinds.h"
#include "tests/support/check.h"

static const double STEP = 0.01;

void probe_open(Probe *probe, const char *device)
{
    Rig *rig = &probe->rig;
    rig_open(rig, device, 1);
    if (rig->model.cloths.count > 0) {
        assert_ok(array_push(&rig->state.meshes, mesh_make()));
        assert_ok(
            reference_build_mesh(rig->model.cloths.items[0].reference, rig->state.meshes.items));
    }
    if (rig->model.solids.count > 0) {
        assert_ok(array_push(&rig->state.solids, (SolidState){0}));
        assert_ok(solid_state_start(rig->state.solids.items, rig->model.solids.items, 0));
    }
    probe->packed = rig_pack(rig, &rig->state);
    probe->nodes = probe->packed.positions.count;
    assert_in_range(probe->nodes, 3, PROBE_NODES);
    for (int node = 0; node < probe->nodes; node++) {
        probe->start.at[node] = probe->packed.positions.items[node];
        probe->loads[node].inertia = 1e-9;
    }
    assert_ok(energy_create(KINDS, rig->device, rig->pool, &probe->energy));
    assert_ok(energy_set_mesh(probe->energy, &rig->model, &probe->packed, &rig->error));
}

void probe_free(Probe *probe)
{
    energy_free(probe->energy);
    packed_free(&probe->packed);
    rig_free(&probe->rig);
}

static void linearise_at(Probe *probe, const Field *positions)
{
    assert_ok(energy_start_step(probe->energy, probe->start.at, STEP));
    assert_ok(energy_set_loads(probe->energy, probe->start.at, probe->loads));
    assert_ok(energy_move(probe->energy, probe->start.at, positions->at, probe->sweeps));
    energy_linearise(probe->energy);
    assert_ok(energy_sum_forces(probe->energy, false));
}

Field probe_forces(Probe *probe, const Field *positions)
{
    linearise_at(probe, positions);
    const System *system = energy_system(probe->energy);
    BufferView view = {.buffer = system_buffers(system)->right,
                       .bytes = (size_t)system_row_count(system) * QUAD_BYTES};
    assert_ok(buffers_view(probe->rig.device, &view, 1, &probe->rig.error));
    const float *table = view.data;
    Field forces = {0};
    for (int node = 0; node < probe->nodes; node++) {
        const float *quad = table + 4L * system_node_rows(system)[node];
        forces.at[node] = vec3(quad[0], quad[1], quad[2]);
    }
    return forces;
}

double probe_energy_change(Probe *probe, const Field *positions, const Field *move)
{
    linearise_at(probe, positions);
    const System *system = energy_system(probe->energy);
    FloatArray quads = {0};
    assert_ok(array_resize_zeroed(&quads, 4L * system_row_count(system)));
    for (int node = 0; node < probe->nodes; node++) {
        float *quad = &quads.items[4L * system_node_rows(system)[node]];
        quad[0] = (float)move->at[node].x;
        quad[1] = (float)move->at[node].y;
        quad[2] = (float)move->at[node].z;
    }
    Buffer *solution = system_buffers(system)->solution;
    assert_ok(buffer_write_array(probe->rig.device, &solution, &quads));
    array_free(&quads);
    double change = 0;
    assert_ok(energy_change(probe->energy, 1, &change, &probe->rig.error));
    return change;
}

static Vec3 block_times(const float *block, Vec3 vector)
{
    Mat3 matrix = {{{block[0], block[1], block[2]},
                    {block[3], block[4], block[5]},
                    {block[6], block[7], block[8]}}};
    return mat3_apply(matrix, vector);
}

Field probe_hessian_times(Probe *probe, const Field *positions, const Field *move)
{
    linearise_at(probe, positions);
    MatrixCopy matrix = {0};
    assert_ok(system_assemble(energy_system(probe->energy), &probe->rig.error));
    assert_ok(system_copy_matrix(energy_system(probe->energy), &matrix, &probe->rig.error));
    const int *nodes = matrix.row_nodes.items;
    Field product = {0};
    for (int row = 0; row < matrix.row_nodes.count; row++) {
        Vec3 sum = block_times(&matrix.diagonal.items[9L * row], move->at[nodes[row]]);
        for (int slot = matrix.row_starts.items[row]; slot < matrix.row_starts.items[row + 1];
             slot++) {
            sum = vec3_add(sum, block_times(&matrix.values.items[9L * slot],
                                            move->at[nodes[matrix.columns.items[slot]]]));
        }
        product.at[nodes[row]] = sum;
    }
    matrix_copy_free(&matrix);
    return product;
}

Field field_add(const Field *a, const Field *b, double factor)
{
    Field sum;
    for (int node = 0; node < PROBE_NODES; node++) {
        sum.at[node] = vec3_add_scaled(a->at[node], b->at[node], factor);
    }
    return sum;
}

double field_dot(const Field *a, const Field *b)
{
    double sum = 0;
    for (int node = 0; node < PROBE_NODES; node++) {
        sum += vec3_dot(a->at[node], b->at[node]);
    }
    return sum;
}

double field_difference(const Field *a, const Field *b)
{
    Field difference = field_add(a, b, -1);
    return sqrt(field_dot(&difference, &difference) / field_dot(b, b));
}
