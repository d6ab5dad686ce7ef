/* Inputs that change frame by frame: through arrays, through scene files, and from the cache. */
#include "base/os/file.h"
#include "base/os/folder.h"
#include "base/text/text.h"
#include "tests/modifier/hosting.h"

/* A sheet that is pinned along one side, over a smaller one that rises into it from frame 3. */
#define SETTINGS(cloth, collider)                                                                  \
    "'frames': 6, 'cloths': [{'remesh': {'min_edge': 0.12}, " cloth "}], 'colliders': [{"          \
    "'transform': {'scale': 0.5, 'translate': [0.25, 0.1, -0.05]}, " collider "}]"
#define ANIMATED "'animated': true"

enum {
    FRAMES = 6
};

typedef struct Stage {
    Path scratch;
    Path run;
    Sheet sheet;
    Pleat *straight; /* at the last frame, with all its frames in `run` */
} Stage;

static Vec3 pin_shift(int frame)
{
    return vec3(0.015625 * frame, 0, 0.03125 * int_min(frame, 4));
}

static Vec3 collider_shift(int frame)
{
    return vec3(0, 0, 0.125 * int_max(frame - 2, 0));
}

static double pins(Vec3 position)
{
    return larger(2 * position.y - 1, 0);
}

static double weaker_pins(Vec3 position)
{
    return pins(position) / 2;
}

static double detail(Vec3 position)
{
    return position.x / 2;
}

static Pleat *host_stage(const Stage *stage)
{
    Pleat *pleat = host_sheet("{" SETTINGS(ANIMATED, ANIMATED) "}", &stage->sheet);
    give_sheet(pleat, COLLIDER, &stage->sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &stage->sheet, pins));
    check(pleat, give_weights(pleat, PLEAT_DETAIL_WEIGHTS, &stage->sheet, detail));
    check(pleat, pleat_set_ints(pleat, CLOTH, PLEAT_KEPT_EDGES, (int32_t[]){6, 7}, 2));
    return pleat;
}

/* Weights and winds are set once, so later frames have them only if the run remembers. */
static void feed(Pleat *pleat, const Stage *stage, int frame)
{
    check(pleat, give_shifted(pleat, CLOTH, &stage->sheet, pin_shift(frame)));
    check(pleat, give_shifted(pleat, COLLIDER, &stage->sheet, collider_shift(frame)));
    if (frame == 2) {
        check(pleat, pleat_set(pleat, "wind", "[0, 1, 2]"));
        check(pleat, pleat_set(pleat, "cloths.0.wind", "[1, 0, 0]"));
        check(pleat, pleat_set(pleat, "gravity", "[0, 0, -5]"));
    }
    if (frame == 3) {
        check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &stage->sheet, weaker_pins));
    }
}

static void play(Pleat *pleat, const Stage *stage, int first, int last)
{
    for (int frame = first; frame <= last; frame++) {
        feed(pleat, stage, frame);
        advance_by(pleat, 1);
    }
}

static int set_up(void **fixture)
{
    static Stage stage;
    *fixture = &stage;
    stage.scratch = scratch_make();
    stage.run = scratch_path(&stage.scratch, "run");
    stage.sheet = sheet_make(4);
    stage.straight = host_stage(&stage);
    check(stage.straight, start_in(stage.straight, &stage.run, NULL));
    play(stage.straight, &stage, 1, FRAMES);
    return 0;
}

static int tear_down(void **fixture)
{
    Stage *stage = *fixture;
    pleat_destroy(stage->straight);
    sheet_free(&stage->sheet);
    scratch_remove(&stage->scratch);
    return 0;
}

static int progress_of(Pleat *pleat, const char *key)
{
    json_t *progress = query(pleat, "progress");
    int value = (int)json_integer_value(json_object_get(progress, key));
    json_decref(progress);
    return value;
}

static void assert_same_last_file(const Path *a, const Path *b)
{
    CharArray bytes[2] = {{0}};
    Error error;
    assert_ok(file_read(scratch_path(a, "state_0006.pleat").text, INT32_MAX, &bytes[0], &error));
    assert_ok(file_read(scratch_path(b, "state_0006.pleat").text, INT32_MAX, &bytes[1], &error));
    assert_int_equal(bytes[0].count, bytes[1].count);
    assert_memory_equal(bytes[0].items, bytes[1].items, bytes[0].count);
    array_free(&bytes[0]);
    array_free(&bytes[1]);
}

static void a_rising_collider_lifts_the_cloth_in_the_same_frame(void **fixture)
{
    const Stage *stage = *fixture;
    Vec3Array points = get_points(stage->straight, PLEAT_POSITIONS);
    int over = 0;
    for (int node = 0; node < points.count; node++) {
        double gap = points.items[node].z - (-0.05 + 0.5 * collider_shift(FRAMES).z);
        over += gap > 0 && gap < 0.005;
    }
    assert_above(over, 3);
}

static void a_run_resumes_from_its_directory_alone(void **fixture)
{
    const Stage *stage = *fixture;
    Path run = scratch_path(&stage->scratch, "resumed");
    Pleat *pleat = host_stage(stage);
    check(pleat, start_in(pleat, &run, NULL));
    for (int frame = 1; frame <= FRAMES; frame++) {
        pleat_destroy(pleat);
        pleat = pleat_create();
        check(pleat, pleat_load(pleat, run.text));
        check(pleat, start_in(pleat, &run, "resume"));
        play(pleat, stage, frame, frame);
    }
    assert_same_last_file(&run, &stage->run);
    pleat_destroy(pleat);
}

static void seeking_shows_each_frame_and_changes_no_later_one(void **fixture)
{
    const Stage *stage = *fixture;
    Path run = scratch_path(&stage->scratch, "sought");
    Pleat *pleat = host_stage(stage);
    Pleat *reader = pleat_create();
    check(pleat, start_in(pleat, &run, NULL));
    check(reader, start_in(reader, &stage->run, "read_only"));
    for (int frame = 1; frame <= FRAMES; frame++) {
        check(pleat, pleat_seek(pleat, 0));
        for (int cached = 1; cached < frame; cached++) {
            if (frame % 2) {
                feed(pleat, stage, cached);
            }
            advance_by(pleat, 1);
            assert_int_equal(progress_of(pleat, "cached"), frame - 1);
        }
        play(pleat, stage, frame, frame);
        check(reader, pleat_seek(reader, frame));
        assert_same_cloth(reader, pleat);
        assert_memory_equal(get_points(reader, PLEAT_INPUT_POSITIONS).items,
                            get_points(pleat, PLEAT_INPUT_POSITIONS).items, 25 * sizeof(Vec3));
    }
    assert_same_last_file(&run, &stage->run);
    check(reader, pleat_seek(reader, 2));
    check_refused(reader, pleat_seek(reader, FRAMES + 1), "has frames 0 to 6, and no frame 7");
    assert_int_equal(progress_of(reader, "frame"), 2);
    assert_int_equal(progress_of(reader, "cached"), FRAMES);
    pleat_destroy(reader);
    pleat_destroy(pleat);
}

static void play_with_a_gust(Pleat *pleat, const Stage *stage)
{
    feed(pleat, stage, 3);
    check(pleat, pleat_set(pleat, "cloths.0.wind", "[9, 0, 0]"));
    advance_by(pleat, 1);
    assert_int_equal(progress_of(pleat, "cached"), 3);
    play(pleat, stage, 4, FRAMES);
}

static void a_stored_frame_is_made_again_if_its_animation_has_changed(void **fixture)
{
    const Stage *stage = *fixture;
    Path runs[2] = {scratch_path(&stage->scratch, "straight"),
                    scratch_path(&stage->scratch, "changed")};
    for (int run = 0; run < 2; run++) {
        Pleat *pleat = host_stage(stage);
        check(pleat, start_in(pleat, &runs[run], NULL));
        play(pleat, stage, 1, run == 0 ? 2 : FRAMES);
        check(pleat, run == 0 ? PLEAT_OK : pleat_seek(pleat, 2));
        play_with_a_gust(pleat, stage);
        pleat_destroy(pleat);
    }
    assert_same_last_file(&runs[0], &runs[1]);
}

static double last_given(Pleat *pleat, const char *path, size_t expected_count)
{
    const double *values = NULL;
    size_t count = 0;
    check(pleat, pleat_get_doubles(pleat, path, PLEAT_GIVEN_VALUES, &values, &count));
    assert_int_equal(count, expected_count);
    return values[count - 1];
}

static void assert_given_as_fed(Pleat *pleat, int frame)
{
    assert_true(last_given(pleat, COLLIDER ".positions", 75) == collider_shift(frame).z);
    assert_true(last_given(pleat, CLOTH ".pin_weights", 25) == (frame < 3 ? 1 : 0.5));
    assert_true((last_given(pleat, "gravity", 3) == -5) == (frame >= 2));
}

static void each_frame_gives_back_what_it_was_made_from(void **fixture)
{
    const Stage *stage = *fixture;
    Pleat *reader = pleat_create();
    Pleat *unstored = host_stage(stage);
    check(reader, start_in(reader, &stage->run, "read_only"));
    check(unstored, start_in(unstored, NULL, NULL));
    for (int frame = 1; frame <= FRAMES; frame++) {
        play(unstored, stage, frame, frame);
        assert_given_as_fed(unstored, frame);
        check(reader, pleat_seek(reader, FRAMES - frame));
        assert_given_as_fed(reader, FRAMES - frame);
    }
    assert_same_cloth(unstored, stage->straight);
    check_refused(
        reader,
        pleat_get_doubles(reader, CLOTH, PLEAT_GIVEN_VALUES, &(const double *){0}, &(size_t){0}),
        "cloths.0: is nothing that can change");
    pleat_destroy(reader);
    pleat_destroy(unstored);
}

static void a_seek_shows_the_threads_that_are_left(void **fixture)
{
    const Stage *stage = *fixture;
    Path run = scratch_path(&stage->scratch, "sewn");
    Pleat *pleat = host_sheet("{'cloths': [{'remesh': {'mode': 'off'}}]}", &stage->sheet);
    const int32_t threads[] = {0, 4, 20, 24};
    check(pleat, pleat_set_ints(pleat, CLOTH, PLEAT_THREAD_NODES, threads, 4));
    check(pleat, start_in(pleat, &run, NULL));
    advance_by(pleat, 1);
    check(pleat, pleat_seek(pleat, 0));
    assert_int_equal(get_indices(pleat, PLEAT_THREAD_NODES).count, 4);
    assert_memory_equal(get_indices(pleat, PLEAT_THREAD_NODES).items, threads, sizeof threads);
    assert_int_equal(get_indices(pleat, PLEAT_ISLANDS).count, 25);
    pleat_destroy(pleat);
}

static int cancel_when_due(void *calls_left)
{
    return --*(int *)calls_left == 0;
}

static void a_cancelled_frame_keeps_what_was_set_for_it(void **fixture)
{
    const Stage *stage = *fixture;
    Pleat *pleat = host_stage(stage);
    int calls_left = 0;
    pleat_set_callbacks(pleat, NULL, cancel_when_due, &calls_left);
    check(pleat, start_in(pleat, NULL, NULL));
    for (int frame = 1; frame <= FRAMES; frame++) {
        feed(pleat, stage, frame);
        calls_left = 3;
        assert_int_equal(pleat_advance(pleat), PLEAT_CANCELLED);
        advance_by(pleat, 1);
    }
    assert_same_cloth(pleat, stage->straight);
    pleat_destroy(pleat);
}

static void write_frame(const Stage *stage, const char *name, int frame, Vec3 shift)
{
    CharArray text = {0};
    for (int node = 0; node < stage->sheet.positions.count; node++) {
        Vec3 point = vec3_add(stage->sheet.positions.items[node], shift);
        assert_ok(text_format(&text, "v %.17g %.17g %.17g\n", point.x, point.y, point.z));
    }
    for (int corner = 0; corner < stage->sheet.corners.count; corner++) {
        assert_ok(text_format(&text, corner % 4 ? " %d" : "\nf %d",
                              stage->sheet.corners.items[corner] + 1));
    }
    Error error;
    Error file = json_format("%s_%d.obj", name, frame);
    assert_ok(file_write(scratch_path(&stage->scratch, file.message).text, text.items, text.count,
                         &error));
    array_free(&text);
}

/* Sets a list of weights for each of the paints. */
static void set_weights(Pleat *pleat, const Stage *stage, const char *path, Paint *const *paints)
{
    CharArray text = {0};
    for (int frame = 0; paints[frame]; frame++) {
        assert_ok(text_append(&text, frame ? "], " : "["));
        for (int node = 0; node < stage->sheet.positions.count; node++) {
            assert_ok(text_format(&text, node ? ", %g" : "[%g",
                                  paints[frame](stage->sheet.positions.items[node])));
        }
    }
    assert_ok(text_append(&text, "]]"));
    check(pleat, pleat_set(pleat, path, text.items));
    array_free(&text);
}

static void scene_keys_give_the_frames_that_arrays_do(void **fixture)
{
    const Stage *stage = *fixture;
    for (int frame = 0; frame <= FRAMES; frame++) {
        write_frame(stage, "cloth", frame, pin_shift(frame));
        write_frame(stage, "body", frame, collider_shift(frame));
    }
    Error settings = json_format(
        "{'wind': [[0, 0, 0], [0, 0, 0], [0, 1, 2]], 'gravity': [[0, 0, -9.81], [0, 0, -9.81], [0, "
        "0, -5]], " SETTINGS("'sequence': '%s/cloth_%%d.obj', 'kept_edges': [[6, 7]], 'wind': [[0, "
                             "0, 0], [0, 0, 0], [1, 0, 0]]",
                             "'sequence': '%s/body_%%d.obj'") "}",
        stage->scratch.text, stage->scratch.text);
    Path run = scratch_path(&stage->scratch, "keyed");
    Pleat *pleat = pleat_create();
    check(pleat, pleat_set(pleat, "", settings.message));
    set_weights(pleat, stage, "cloths.0.pin_weights",
                (Paint *[]){pins, pins, pins, weaker_pins, NULL});
    set_weights(pleat, stage, "cloths.0.detail", (Paint *[]){detail, NULL});
    check(pleat, start_in(pleat, &run, NULL));
    advance_by(pleat, 2);
    check(pleat, pleat_finish(pleat));
    check(pleat, pleat_load(pleat, run.text));
    check(pleat, start_in(pleat, &run, "resume"));
    check_refused(pleat, give_shifted(pleat, CLOTH, &stage->sheet, vec3(0, 0, 1)),
                  "\"animated\": true");
    advance_by(pleat, FRAMES - 2);
    assert_same_cloth(pleat, stage->straight);
    pleat_destroy(pleat);
}

static void an_animated_object_that_stays_is_a_plain_one(void **fixture)
{
    const Stage *stage = *fixture;
    Pleat *hosts[2] = {host_stage(stage), host_stage(stage)};
    check(hosts[0], pleat_set(hosts[0], "cloths.0.animated", "false"));
    check(hosts[0], pleat_set(hosts[0], "colliders.0.animated", "false"));
    for (int host = 0; host < 2; host++) {
        check(hosts[host], start_in(hosts[host], NULL, NULL));
    }
    check(hosts[1], give_shifted(hosts[1], COLLIDER, &stage->sheet, vec3(0, 0, 0)));
    for (int host = 0; host < 2; host++) {
        advance_by(hosts[host], 4);
    }
    assert_same_cloth(hosts[0], hosts[1]);
    pleat_destroy(hosts[0]);
    pleat_destroy(hosts[1]);
}

static void other_weights_make_a_run_stale(void **fixture)
{
    const Stage *stage = *fixture;
    Path run = scratch_path(&stage->scratch, "stale");
    Pleat *pleat = host_stage(stage);
    check(pleat, start_in(pleat, &run, NULL));
    check(pleat, pleat_finish(pleat));
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &stage->sheet, weaker_pins));
    check_refused(pleat, start_in(pleat, &run, "resume"), "has other pin weights");
    check(pleat, start_in(pleat, &run, "overwrite"));
    pleat_destroy(pleat);
}

static void an_animated_run_is_exported_and_viewed_without_its_host(void **fixture)
{
    const Stage *stage = *fixture;
    Pleat *pleat = pleat_create();
    Error arguments =
        json_format("{'input': '%s', 'obj': '%s'}", stage->run.text, stage->scratch.text);
    check(pleat, pleat_tool(pleat, "export", arguments.message, NULL));
    assert_true(file_exists(scratch_path(&stage->scratch, "frame_0006.obj").text));
    Path page = scratch_path(&stage->scratch, "page.html");
    arguments = json_format("{'input': '%s', 'output': '%s'}", stage->run.text, page.text);
    check(pleat, pleat_tool(pleat, "view", arguments.message, NULL));
    assert_true(file_exists(page.text));
    pleat_destroy(pleat);
}

/* A folder is in the way of the frame's file, and is then taken away. */
static void fail_to_save(Pleat *pleat, const Path *run, int frame)
{
    Path obstacle = scratch_path(run, json_format("state_%04d.pleat", frame).message);
    Error error;
    assert_ok(folder_make(obstacle.text, &error));
    assert_int_equal(pleat_advance(pleat), PLEAT_IO);
    scratch_remove(&obstacle);
}

static void what_is_set_before_a_save_is_retried_is_for_the_next_frame(void **fixture)
{
    const Stage *stage = *fixture;
    Path run = scratch_path(&stage->scratch, "retried");
    Pleat *pleat = host_stage(stage);
    check(pleat, start_in(pleat, &run, NULL));
    feed(pleat, stage, 1);
    fail_to_save(pleat, &run, 1);
    assert_int_equal(progress_of(pleat, "frame"), 1);
    assert_int_equal(progress_of(pleat, "cached"), 0);
    feed(pleat, stage, 2);
    advance_by(pleat, 2);
    play(pleat, stage, 3, FRAMES);
    assert_same_last_file(&run, &stage->run);
    pleat_destroy(pleat);
}

static void a_frame_that_is_given_up_keeps_what_was_set_for_it(void **fixture)
{
    const Stage *stage = *fixture;
    Path run = scratch_path(&stage->scratch, "given_up");
    Pleat *pleat = host_stage(stage);
    check(pleat, start_in(pleat, &run, NULL));
    play(pleat, stage, 1, 1);
    feed(pleat, stage, 2);
    fail_to_save(pleat, &run, 2);
    check(pleat, pleat_seek(pleat, 1));
    advance_by(pleat, 1);
    play(pleat, stage, 3, FRAMES);
    assert_same_last_file(&run, &stage->run);
    pleat_destroy(pleat);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rising_collider_lifts_the_cloth_in_the_same_frame),
        cmocka_unit_test(a_run_resumes_from_its_directory_alone),
        cmocka_unit_test(seeking_shows_each_frame_and_changes_no_later_one),
        cmocka_unit_test(a_stored_frame_is_made_again_if_its_animation_has_changed),
        cmocka_unit_test(each_frame_gives_back_what_it_was_made_from),
        cmocka_unit_test(a_seek_shows_the_threads_that_are_left),
        cmocka_unit_test(a_cancelled_frame_keeps_what_was_set_for_it),
        cmocka_unit_test(scene_keys_give_the_frames_that_arrays_do),
        cmocka_unit_test(an_animated_object_that_stays_is_a_plain_one),
        cmocka_unit_test(other_weights_make_a_run_stale),
        cmocka_unit_test(an_animated_run_is_exported_and_viewed_without_its_host),
        cmocka_unit_test(what_is_set_before_a_save_is_retried_is_for_the_next_frame),
        cmocka_unit_test(a_frame_that_is_given_up_keeps_what_was_set_for_it),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
