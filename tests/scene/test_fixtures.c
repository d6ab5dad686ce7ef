/* Files of released formats, which every later version must still open. */
#include "scene/animation/apply.h"
#include "scene/cache/cache.h"
#include "tests/support/check.h"

#define FIXTURES PLEAT_SOURCE_DIR "/tests/scene/fixtures/"
#define assert_vec3(actual, ...) assert_below(vec3_distance((actual), vec3(__VA_ARGS__)), 1e-12)

static void check_cloth(const Cloth *cloth)
{
    const Material *material = &cloth->material;
    const double numbers[][2] = {
        {material->density, 0.3},        {material->stretch[0], 400},
        {material->stretch[1], 900},     {material->shear, 50},
        {material->poisson, 0.2},        {material->bend[0], 2e-5},
        {material->bend[1], 3e-5},       {material->damping, 0.004},
        {material->thickness, 0.003},    {material->friction, 0.6},
        {material->strain_limit, 0.05},  {cloth->remesh.min_edge, 0.1},
        {cloth->remesh.max_edge, 0.3},   {cloth->remesh.max_angle, PI / 6},
        {cloth->remesh.min_aspect, 0.5}, {cloth->pins.items[0].until, 1.5},
    };
    for (int number = 0; number < ARRAY_LENGTH(numbers); number++) {
        assert_near(numbers[number][0], numbers[number][1], 1e-15);
    }
    assert_near(reference_rest_area(cloth->reference), 0.25, 1e-15);
    assert_vec3(cloth->velocity, 0, 0.25, 0);
    Vec3 pinned = reference_surface(cloth->reference)->positions.items[1];
    assert_vec3(pinned, 0, 0.5, 1);
    Pose halfway = motion_pose(&cloth->pins.items[1].motion, 1);
    assert_vec3(pose_apply(&halfway, pinned), -0.5, 0, 1.5);
    assert_true(isinf(cloth->pins.items[1].until));
}

static void check_scene(Scene *scene)
{
    const Model *model = &scene->model;
    assert_int_equal(scene->frames, 2);
    assert_int_equal(scene->warnings.count, 0);
    assert_near(model->fps, 30, 0);
    assert_vec3(model->gravity, 0, 0, -5);
    assert_vec3(model->wind, 1, 2, 3);
    assert_near(model->air_density, 0.5, 0);
    assert_near(model->solver.max_step, 0.005, 0);
    assert_near(model->solver.tolerance, 0.002, 0);
    check_cloth(&model->cloths.items[0]);
    assert_int_equal(model->cloths.items[1].remesh.mode, REMESH_OFF);

    const Collider *colliders = model->colliders.items;
    assert_vec3(colliders[0].point, 0, 0, -4);
    assert_vec3(colliders[0].normal, 0, 0, 1);
    assert_near(colliders[0].friction, 0.1, 0);
    assert_vec3(colliders[1].surface.positions.items[2], 7, 3, 0);
    assert_vec3(motion_pose(&colliders[1].motion, 0).shift, 1, 0, 0);
    assert_near(colliders[1].friction, 0.3, 0);
    assert_ok(scene_apply_inputs(scene, 2, &(FrameInputs){0}, &(FrameInputs){0}));
    assert_vec3(colliders[2].sequence.items[5], 0, 1, -1);
}

TEST(a_scene_of_version_1_means_what_it_did)
{
    Scene scene = {0};
    Error error;
    assert_ok(scene_read(FIXTURES "scene_1/scene.json", &scene, &error));
    check_scene(&scene);
    scene_free(&scene);
}

/* The run's own OBJ frame has every cloth's nodes and faces, one cloth after another. */
static void check_against_obj(const Cache *cache, const State *state, const Surface *expected)
{
    int nodes = 0;
    int faces = 0;
    Surface surface = {0};
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        assert_ok(reference_export_mesh(cache->scene.model.cloths.items[cloth].reference,
                                        &state->meshes.items[cloth], &surface));
        for (int face = 0; face < surface.faces.count; face++, faces++) {
            for (int corner = 0; corner < 3; corner++) {
                int node = surface.faces.items[face].corners[corner];
                assert_int_equal(nodes + node, expected->faces.items[faces].corners[corner]);
                assert_below(vec3_distance(surface.positions.items[node],
                                           expected->positions.items[nodes + node]),
                             1e-8);
            }
        }
        nodes += surface.positions.count;
    }
    assert_int_equal(faces, expected->faces.count);
    surface_free(&surface);
}

TEST(a_cache_of_version_1_holds_what_it_did)
{
    Cache cache = {0};
    State state = {0};
    FrameRow row;
    ObjFile expected = {0};
    Error error;
    assert_ok(cache_open(FIXTURES "cache_1", &cache, &error));
    check_scene(&cache.scene);
    assert_int_equal(cache.frame_count, 3);
    assert_ok(cache_read_frame(&cache, 2, &state, &row, NULL, &error));
    assert_ok(obj_read(FIXTURES "cache_1/frame_0002.obj", &expected, &error));
    check_against_obj(&cache, &state, &expected.surface);
    assert_int_equal(state.frame, 2);
    assert_near(state.last_step, 1.0 / 30 / 7, 1e-12);
    assert_int_equal(row.report.faces, expected.surface.faces.count);
    assert_int_equal(row.report.steps, 7);
    obj_file_free(&expected);
    state_free(&state);
    cache_close(&cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_of_version_1_means_what_it_did),
        cmocka_unit_test(a_cache_of_version_1_holds_what_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
