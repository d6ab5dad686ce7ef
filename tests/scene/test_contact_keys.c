/* `contact_weights` and `layer`, on their way into the model and through the cache. */
#include "scene/cache/scene_file.h"
#include "tests/scene/scenes.h"

/* A square whose first vertex is in no face, so that mending renumbers the others. */
static const char LOOSE_SQUARE[] = "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 2 3 4 5\n";

static Scene make_weighted(const Path *mesh, const char *collider_weights)
{
    Error text;
    error_write(
        &text,
        "{'cloths': [{'mesh': '%s', 'contact_weights': [0.5, 0, 1, 1, 0], 'layer': -2}, " SQUARE
        "}], 'colliders': [{'mesh': '%s', 'contact_weights': %s}]}",
        mesh->text, mesh->text, collider_weights);
    return make_scene(text.message);
}

static void assert_weighted(const Model *model)
{
    const Cloth *cloths = model->cloths.items;
    const Vec3Array *positions = &reference_surface(cloths[0].reference)->positions;
    assert_int_equal(cloths[0].contact_weights.count, 4);
    for (int position = 0; position < positions->count; position++) {
        assert_near(cloths[0].contact_weights.items[position], positions->items[position].x, 0);
    }
    assert_true(cloths[0].has_layer && cloths[0].layer == -2);
    assert_true(!cloths[1].has_layer && cloths[1].contact_weights.count == 0);
    const DoubleArray *weights = &model->colliders.items[0].contact_weights;
    assert_int_equal(weights->count, 5);
    assert_memory_equal(weights->items, ((double[]){1, 0, 0.25, 1, 1}), 5 * sizeof(double));
}

TEST(they_reach_the_model_and_are_stored_and_compared)
{
    Path scratch = scratch_make();
    Path mesh = write_scratch_file(&scratch, "loose.obj", LOOSE_SQUARE);
    Scene scene = make_weighted(&mesh, "[1, 0, 0.25, 1, 1]");
    assert_weighted(&scene.model);

    Error error;
    Path file = scratch_path(&scratch, "scene.pleat");
    ArchiveWriter writer = {0};
    Archive archive = {0};
    Scene stored = {0};
    uint64_t identity = 0;
    assert_ok(scene_put(&writer, &scene, identity));
    assert_ok(archive_save(&writer, file.text, &(uint64_t){0}, &error));
    assert_ok(archive_load(&archive, file.text, &error));
    assert_ok(scene_get(&archive, &stored, &identity));
    assert_weighted(&stored.model);

    Scene other = make_weighted(&mesh, "[1, 1, 0.25, 1, 1]");
    assert_ok(scene_compare(&stored, &scene, &error));
    assert_int_equal(scene_compare(&stored, &other, &error), STATUS_BAD_INPUT);
    assert_string_equal(error.message, "colliders.0.mesh has other contact weights");
    archive_writer_free(&writer);
    archive_free(&archive);
    scene_free(&scene);
    scene_free(&stored);
    scene_free(&other);
    scratch_remove(&scratch);
}

TEST(mistakes_are_named)
{
    const char *const mistakes[][2] = {
        {"{'cloths': [" SQUARE ", 'contact_weights': [1, 0]}]}",
         "cloths.0.contact_weights: must be a list of 25 numbers"},
        {"{'cloths': [" SQUARE ", 'layer': 0.5}]}", "cloths.0.layer: must be a whole number"},
        {"{'cloths': [" SQUARE "}], 'colliders': [{'plane': {}, 'contact_weights': [1]}]}",
         "colliders.0.contact_weights: does not go with \"plane\""},
    };
    for (int index = 0; index < ARRAY_LENGTH(mistakes); index++) {
        Scene scene = {0};
        Error error;
        assert_int_equal(try_scene(mistakes[index][0], &scene, &error), STATUS_BAD_INPUT);
        assert_contains(error.message, mistakes[index][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_reach_the_model_and_are_stored_and_compared),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
