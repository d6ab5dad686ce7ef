#include "gpu/launch.h"
#include "tests/gpu/devices.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    COUNT = 5 * BIN_ROWS
};

typedef struct Probe {
    float source[COUNT][4];
    int indices[COUNT];
    float gathered[COUNT][2][4];
    float mixed[COUNT];
    float total;
} Probe;

static void run_probe(Device *device, Probe *probe)
{
    Error error;
    Buffer *source = NULL;
    Buffer *indices = NULL;
    Buffer *gathered = NULL;
    Buffer *mixed = NULL;
    Buffer *partials = NULL;
    assert_ok(buffer_write(device, &source, probe->source, sizeof probe->source));
    assert_ok(buffer_write(device, &indices, probe->indices, sizeof probe->indices));
    assert_ok(buffer_zero(device, &gathered, sizeof probe->gathered));
    assert_ok(buffer_reserve(device, &mixed, sizeof probe->mixed));
    assert_ok(buffer_reserve(device, &partials, COUNT * sizeof(float)));
    LAUNCH(device, probe_lanes, COUNT, .source = source, .indices = indices, .gathered = gathered,
           .mixed = mixed, .partials = partials, .scale = 2);
    assert_ok(buffer_read(device, gathered, probe->gathered, sizeof probe->gathered, &error));
    assert_ok(buffer_read(device, mixed, probe->mixed, sizeof probe->mixed, &error));
    Buffer *total = NULL;
    assert_ok(buffer_sum(device, partials, COUNT, &total));
    assert_ok(buffer_read(device, total, &probe->total, sizeof probe->total, &error));
    buffer_free(&total);
    buffers_free(&source, &indices, &gathered, &mixed, &partials);
}

static void check_probe(const Probe *probe)
{
    double total = 0;
    for (int element = 0; element < COUNT; element++) {
        int index = probe->indices[element];
        const float *own = probe->source[element];
        const float *far = probe->source[index];
        assert_memory_equal(probe->gathered[element][0], far, QUAD_BYTES);
        assert_memory_equal(probe->gathered[element][1], own, QUAD_BYTES);
        double root = 2 * sqrt(fabs((double)probe->source[index / 4][index % 4]));
        bool both = own[0] < own[1] && own[2] >= own[3];
        assert_near(probe->mixed[element], both ? fmin(root, far[3]) : fmax(root, 0.5), 1e-6);
        total += own[0] + 2.0 * own[1] + 3.0 * own[3];
    }
    assert_near(probe->total, total, 1e-4);
}

TEST(lanes_match_scalar_arithmetic_on_every_device)
{
    TestDevices devices = test_devices_open();
    Random random = {1};
    for (int device = 0; device < devices.count; device++) {
        Probe probe = {0};
        for (int element = 0; element < COUNT; element++) {
            probe.indices[element] = random_index(&random, COUNT);
            for (int part = 0; part < 4; part++) {
                probe.source[element][part] = (float)random_between(&random, -1, 1);
            }
        }
        run_probe(devices.items[device], &probe);
        check_probe(&probe);
    }
    test_devices_close(&devices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_match_scalar_arithmetic_on_every_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
