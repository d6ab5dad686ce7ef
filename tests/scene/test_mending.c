/* A run keeps its cloths as they were mended, whatever a later version would make of them. */
#include "scene/cache/cache.h"
#include "scene/cache/scene_file.h"
#include "tests/scene/scenes.h"

#define SCENE "{'cloths': [" SQUARE "}]}"

static void store(const Scene *scene, const Path *directory)
{
    ArchiveWriter writer = {0};
    uint64_t checksum = 0;
    Error error;
    assert_ok(scene_put(&writer, scene, 1));
    assert_ok(
        archive_save(&writer, scratch_path(directory, "scene.pleat").text, &checksum, &error));
    archive_writer_free(&writer);
}

/* The source of a stored square, as a version that turns the first face's corners would have it. */
static SceneSource mended_otherwise(const Path *directory)
{
    Scene scene = make_scene(SCENE);
    store(&scene, directory);
    scene_free(&scene);
    SceneSource source = {0};
    Error error;
    assert_ok(cache_read_source(directory->text, &source, &error));
    Surface *surface = &source.given.items[0].mending.mended.surface;
    for (int list = 0; list < 2; list++) {
        Triangle *face = list ? surface->faces.items : surface->face_uvs.items;
        *face = (Triangle){{face->corners[1], face->corners[2], face->corners[0]}};
    }
    return source;
}

static bool is_turned(const Scene *scene)
{
    const Surface *surface = reference_surface(scene->model.cloths.items[0].reference);
    return surface->faces.items[0].corners[0] !=
           scene->inputs.items[0].file.surface.faces.items[0].corners[0];
}

static bool builds_turned(const SceneSource *source)
{
    Scene scene = {0};
    Error error;
    assert_ok(scene_build(source, &scene, &error));
    bool turned = is_turned(&scene);
    scene_free(&scene);
    return turned;
}

TEST(a_run_opens_and_resumes_with_its_own_mending)
{
    Path directory = scratch_make();
    SceneSource stored = mended_otherwise(&directory);
    Scene scene = {0};
    Cache cache = {0};
    Error error;
    assert_ok(scene_build(&stored, &scene, &error));
    store(&scene, &directory);
    assert_ok(cache_open(directory.text, &cache, &error));
    assert_true(is_turned(&cache.scene));

    SceneSource from_file = {0};
    assert_ok(parse_source(SCENE, &from_file, &error));
    assert_false(builds_turned(&from_file));
    from_file.earlier = &stored.given;
    assert_true(builds_turned(&from_file));
    scene_source_free(&from_file);
    cache_close(&cache);
    scene_free(&scene);
    scene_source_free(&stored);
    scratch_remove(&directory);
}

TEST(a_mending_of_another_input_or_a_broken_one_is_not_used)
{
    Path directory = scratch_make();
    Error error;
    for (int fault = 0; fault < 6; fault++) {
        SceneSource source = mended_otherwise(&directory);
        Mended *mended = &source.given.items[0].mending.mended;
        if (fault < 2) {
            const char *key = fault ? "cloths.0.transform.scale" : "cloths.0.merge_distance";
            assert_ok(scene_source_set(&source, key, "0.1", &error));
        }
        mended->surface.faces.items[5].corners[1] += fault == 2 ? 99 : 0;
        mended->position_of.items[3] += fault == 3 ? 99 : 0;
        mended->input_face.count -= fault == 4;
        mended->surface.positions.items[3].x += fault == 5 ? NAN : 0;
        assert_false(builds_turned(&source));
        scene_source_free(&source);
    }
    scratch_remove(&directory);
}

TEST(a_run_keeps_the_names_of_panels)
{
    Path directory = scratch_make();
    Scene scene = make_scene(SCENE);
    PanelNameArray *panels = &scene.inputs.items[0].file.panels;
    assert_ok(array_push(panels, (PanelName){0, "front", LABEL_NONE}));
    assert_ok(array_push(panels, (PanelName){12, " 2 left\nsleeve", LABEL_ARM}));
    store(&scene, &directory);
    Cache cache = {0};
    Error error;
    assert_ok(cache_open(directory.text, &cache, &error));
    const PanelNameArray *found = &cache.scene.model.cloths.items[0].panels;
    assert_int_equal(found->count, 2);
    assert_memory_equal(found->items, panels->items, 2 * sizeof(PanelName));
    cache_close(&cache);
    scene_free(&scene);
    scratch_remove(&directory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_opens_and_resumes_with_its_own_mending),
        cmocka_unit_test(a_mending_of_another_input_or_a_broken_one_is_not_used),
        cmocka_unit_test(a_run_keeps_the_names_of_panels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
