/* The search against trying every pair, and against itself with nothing cached. */
#include "contact/detector.h"
#include "contact/geometry/time_of_impact.h"

#include "gpu/open.h"
#include "tests/gpu/devices.h"
#include "tests/simulation/stage.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

/* Wavy sheets through and around a still ball and a moving box. Edges are so long that every gap
 * is the thickness. */
static void open_tangle(Stage *stage, uint64_t seed, Vec3 centre, Pool *pool)
{
    Random random = {seed};
    for (int cloth = 0; cloth < 2; cloth++) {
        Surface sheet = stage_sheet(0.1, 0.09, 8 - 2 * cloth, 7);
        for (int point = 0; point < sheet.positions.count; point++) {
            Vec3 *at = &sheet.positions.items[point];
            *at = vec3(at->x * 0.5, at->y,
                       0.01 * sin(at->x * 90) + random_between(&random, 0, 0.004));
        }
        Vec3 turn = random_vec3(&random, cloth ? 20 : 180);
        stage_add_cloth(stage, stage_moved(sheet, turn, centre), REST_UV, NULL);
    }
    Vec3 aside = vec3_add(centre, random_vec3(&random, 0.03));
    stage_add_collider(stage, stage_moved(ball_surface(0.02, 4), vec3(0, 0, 0), aside));
    Collider *box = stage_add_collider(
        stage, stage_moved(box_surface(vec3(0.05, 0.05, 0.05)), vec3(9, 9, 9), centre));
    stage_key(box, random_vec3(&random, 0.05), random_vec3(&random, 90));
    box->motion.pivot = centre;
    stage_open(stage, pool);
}

/* Moves about `share` of the cloth's points: together, by a turn, and each on its own. */
static void disturb(const Stage *stage, Random *random, double size, double share, Vec3 *points)
{
    Vec3 shift = random_vec3(random, size);
    Vec3 spin = random_vec3(random, 10 * size);
    Vec3 pivot = points[0];
    for (int point = 0; point < surfaces_collider_start(&stage->detector->surfaces, 0); point++) {
        Vec3 turn = vec3_cross(spin, vec3_sub(points[point], pivot));
        Vec3 step = vec3_add(vec3_add(shift, turn), random_vec3(random, size / 5));
        if (random_between(random, 0, 1) < share) {
            points[point] = vec3_add(points[point], step);
        }
    }
}

static uint64_t name_of(PairKind kind, const int points[4])
{
    uint64_t first = (uint64_t)points[0];
    uint64_t second = (uint64_t)points[1] << 20 | (uint64_t)points[2] << 10 | (uint64_t)points[3];
    if (kind == PAIR_EDGE_EDGE) {
        first = pair_key(points[0], points[1]) % 1000003 + 1024;
        second = pair_key(points[2], points[3]) % 1000003 + 1024;
        return pair_key((int)first, (int)second);
    }
    return first << 32 | second;
}

enum {
    STOPS = 1,
    MAY_BE_GHOST = 2, /* it is nearest at the rim of a face, or at the end of an edge */
    MOST_POINTS = 1024,
    OBJECTS = 4,
};

typedef struct Brute {
    const Stage *stage;
    double reach;
    KeyedArray expected;                 /* with those flags */
    double depths[MOST_POINTS][OBJECTS]; /* m: of a point in the gap of an object's nearest face */
} Brute;

static double *depth_of(Brute *brute, const int points[4])
{
    return &brute->depths[points[0]]
                         [surfaces_object_of(&brute->stage->detector->surfaces, points[3])];
}

static void try_pair(Brute *brute, PairKind kind, const int points[4])
{
    int cloth_points = surfaces_collider_start(&brute->stage->detector->surfaces, 0);
    bool skip = points[0] >= cloth_points && points[3] >= cloth_points;
    Vec3 from[4];
    Vec3 to[4];
    for (int point = 0; point < 4; point++) {
        from[point] = brute->stage->from.items[points[point]];
        to[point] = brute->stage->to.items[points[point]];
        skip = skip || (point >= (int)kind &&
                        (points[point] == points[0] || points[point] == points[kind - 1]));
    }
    if (skip) {
        return;
    }
    Closest stop;
    bool stops = pair_time_of_impact(kind, from, to, STAGE_THICKNESS, &stop) < 1;
    Closest end = pair_closest(kind, to);
    double depth = brute->reach * STAGE_THICKNESS - end.distance;
    if (stops || depth > 0) {
        bool is_at_rim = end.weights[0] * end.weights[1] * end.weights[2] * end.weights[3] == 0;
        assert_ok(array_push(&brute->expected, (Keyed){name_of(kind, points),
                                                       stops ? STOPS : is_at_rim * MAY_BE_GHOST}));
    }
    if (kind == PAIR_POINT_FACE) {
        *depth_of(brute, points) = larger(*depth_of(brute, points), depth);
    }
}

static void list_elements(const Surfaces *surfaces, TriangleArray *faces, KeyedArray *edges)
{
    for (int index = 0; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        for (int face = 0; face < object->tessellation.faces.count; face++) {
            Triangle triangle = object->tessellation.faces.items[face];
            for (int corner = 0; corner < 3; corner++) {
                triangle.corners[corner] += object->first_point;
            }
            assert_ok(array_push(faces, triangle));
            for (int side = 0; side < 3; side++) {
                uint64_t key = pair_key(triangle.corners[side], triangle.corners[(side + 1) % 3]);
                assert_ok(array_push(edges, (Keyed){.key = key}));
            }
        }
    }
    assert_ok(sort_keyed(edges));
}

static void try_every_pair(Brute *brute)
{
    TriangleArray faces = {0};
    KeyedArray edges = {0};
    list_elements(&brute->stage->detector->surfaces, &faces, &edges);
    for (int point = 0; point < brute->stage->from.count; point++) {
        for (int face = 0; face < faces.count; face++) {
            const int *corners = faces.items[face].corners;
            try_pair(brute, PAIR_POINT_FACE, (int[]){point, corners[0], corners[1], corners[2]});
        }
    }
    for (int first = 0; first < edges.count; first = keyed_run_end(&edges, first)) {
        for (int second = 0; second < first; second = keyed_run_end(&edges, second)) {
            uint64_t a = edges.items[first].key;
            uint64_t b = edges.items[second].key;
            try_pair(brute, PAIR_EDGE_EDGE,
                     (int[]){(int)(a >> 32), (int)(uint32_t)a, (int)(b >> 32), (int)(uint32_t)b});
        }
    }
    assert_ok(sort_keyed(&brute->expected));
    array_free(&faces);
    array_free(&edges);
}

/* Whatever is left out, each point still meets the nearest face of each object. */
static void check_nearest_faces(Brute *brute)
{
    const Stage *stage = brute->stage;
    for (int index = 0; index < stage->contacts.count; index++) {
        const Contact *contact = &stage->contacts.items[index];
        const int *points = contact->points;
        const Vec3 *to = stage->to.items;
        if (contact_first_side(contact) == PAIR_POINT_FACE) {
            Vec3 pair[4] = {to[points[0]], to[points[1]], to[points[2]], to[points[3]]};
            double depth =
                brute->reach * STAGE_THICKNESS - pair_closest(PAIR_POINT_FACE, pair).distance;
            *depth_of(brute, points) *= depth < *depth_of(brute, points) - 1e-7;
        }
    }
    for (int entry = 0; entry < MOST_POINTS * OBJECTS; entry++) {
        assert_near(brute->depths[entry / OBJECTS][entry % OBJECTS], 0, 1e-7);
    }
}

static void check_against_every_pair(const Stage *stage, double reach)
{
    Brute brute = {.stage = stage, .reach = reach};
    try_every_pair(&brute);
    KeyedArray found = {0};
    for (int index = 0; index < stage->contacts.count; index++) {
        const Contact *contact = &stage->contacts.items[index];
        assert_true(index == 0 || contact->key > contact[-1].key);
        uint64_t name = name_of((PairKind)contact_first_side(contact), contact->points);
        assert_ok(array_push(&found, (Keyed){name, contact->time_of_impact < 1}));
    }
    assert_ok(sort_keyed(&found));
    assert_true(found.count > 20);
    int next = 0;
    int undecided = 0; /* a pair that grazes its floor may be stopped or cleared */
    for (int index = 0; index < brute.expected.count; index++) {
        Keyed expected = brute.expected.items[index];
        if (next < found.count && found.items[next].key == expected.key) {
            undecided += found.items[next++].value != (expected.value & STOPS);
        } else {
            assert_int_equal(expected.value, MAY_BE_GHOST);
        }
    }
    assert_int_equal(next, found.count);
    assert_below(undecided, 0.01 * found.count);
    check_nearest_faces(&brute);
    array_free(&found);
    array_free(&brute.expected);
}

TEST(every_instruction_set_finds_what_trying_every_pair_finds)
{
    for (int seed = 0; seed < 12; seed++) {
        Stage stage = {0};
        open_tangle(&stage, (uint64_t)seed, vec3(seed % 2 * 1000, 0, 0), NULL);
        stage.detector->search.kernels =
            pair_kernels((Instructions)(seed % ((int)cpu_widest_instructions() + 1)));
        Random random = {100 + (uint64_t)seed};
        double size = seed < 6 ? 0.002 : 0.04;
        disturb(&stage, &random, size, 1, stage.to.items);
        world_pose_colliders(&stage.world, 10 * size, stage.to.items);
        stage_sweep(&stage, 1);
        check_against_every_pair(&stage, 1);
        stage_free(&stage);
    }
}

/* Its nodes lie over the ground's points and edges, then a hair beside them, then anywhere. */
TEST(a_node_on_flat_ground_meets_one_face_which_pushes_upright)
{
    const double shifts[] = {0, 1e-9, 1e-6, 2e-5, 3e-4, 0.0037};
    for (int shift = 0; shift < 2 * ARRAY_LENGTH(shifts); shift++) {
        Stage stage = {0};
        Vec3 place = vec3(shifts[shift / 2], 0.4 * shifts[shift / 2] + shift % 2 / 64.0,
                          0.6 * STAGE_THICKNESS);
        stage_add_cloth(&stage, stage_moved(stage_sheet(0.125, 0.125, 8, 4), vec3(0, 0, 0), place),
                        REST_UV, NULL);
        stage_add_collider(&stage, stage_sheet(0.25, 0.25, 8, 8));
        stage_open(&stage, NULL);
        stage_sweep(&stage, 1);
        int counts[9 * 5] = {0};
        for (int index = 0; index < stage.contacts.count; index++) {
            const Contact *contact = &stage.contacts.items[index];
            if (contact->points[0] < ARRAY_LENGTH(counts) &&
                contact_first_side(contact) == PAIR_POINT_FACE) {
                counts[contact->points[0]]++;
                assert_near(contact->normal.z, 1, 1e-4);
            }
        }
        /* Within rounding of an edge, each face there may count. */
        int most = shift / 2 > 0 && shifts[shift / 2] < 1e-4 ? 8 : 1;
        for (int node = 0; node < ARRAY_LENGTH(counts); node++) {
            assert_in_range(counts[node], 1, most);
        }
        stage_free(&stage);
    }
}

/* The least distance between the hulls of two sets of four points, which do not meet. */
static double hulls_apart(const Vec3 *first, const Vec3 *second)
{
    double least = INFINITY;
    for (int pair = 0; pair < 256; pair++) {
        int a = pair % 4, b = pair / 4 % 4, c = pair / 16 % 4, d = pair / 64;
        Vec3 edges[4] = {first[a], first[b], second[c], second[d]};
        least =
            a < b && c < d ? smaller(least, pair_closest(PAIR_EDGE_EDGE, edges).distance) : least;
        for (int side = 0; side < 2 && b < c && c < d; side++) {
            const Vec3 *face = side ? first : second;
            Vec3 points[4] = {(side ? second : first)[a], face[b], face[c], face[d]};
            least = smaller(least, pair_closest(PAIR_POINT_FACE, points).distance);
        }
    }
    return least;
}

TEST(patches_that_a_slab_parts_are_that_far_apart_all_through_the_move)
{
    Random random = {7};
    int parted = 0;
    for (int trial = 0; trial < 600; trial++) {
        const PairKernels *kernels =
            pair_kernels((Instructions)(trial % ((int)cpu_widest_instructions() + 1)));
        Vec3 points[2][8];
        Vec3 aside = random_vec3(&random, 0.03);
        for (int point = 0; point < 8; point++) {
            Vec3 centre = vec3_add_scaled(vec3(trial % 2 * 1000, 0, 0), aside, point >= 4);
            points[0][point] = vec3_add(centre, random_vec3(&random, 0.01));
            points[1][point] = vec3_add(points[0][point], random_vec3(&random, 0.004));
        }
        PatchMove moves[2] = {0};
        for (int side = 0; side < 2; side++) {
            Patch patch = {.point_count = 4};
            for (int place = 0; place < PATCH_WIDTH; place++) {
                patch.points[place] = 4 * side + (place < 4 ? place : 0);
            }
            kernels->follow(&patch, (const Vec3 *[]){points[0], points[1]}, &moves[side],
                            &(PatchChange){0});
        }
        double apart = kernels->apart(&moves[0], &moves[1], 0.001);
        parted += apart > 0.001;
        for (int time = 0; time <= 4 && apart > 0; time++) {
            Vec3 now[8];
            for (int point = 0; point < 8; point++) {
                now[point] = vec3_lerp(points[0][point], points[1][point], time / 4.0);
            }
            assert_above(hulls_apart(now, now + 4), apart);
        }
    }
    assert_in_range(parted, 400, 590);
}

static void check_against_fresh(const Stage *used, Stage *fresh, double reach)
{
    assert_ok(pair_search_reset(&fresh->detector->search));
    assert_ok(array_copy(&fresh->from, &used->from));
    assert_ok(array_copy(&fresh->to, &used->to));
    stage_sweep(fresh, reach);
    assert_true(used->contacts.count > 0);
    assert_int_equal(used->contacts.count, fresh->contacts.count);
    assert_memory_equal(used->contacts.items, fresh->contacts.items,
                        (size_t)used->contacts.count * sizeof(Contact));
}

static void check_against_fresh_searches(Device *device, Pool *pool)
{
    Stage used = {.device = device};
    Stage fresh = {0};
    open_tangle(&used, 7, vec3(0, 0, 0), pool);
    open_tangle(&fresh, 7, vec3(0, 0, 0), NULL);
    Random random = {4};
    for (int sweep = 0; sweep < 300; sweep++) {
        if (sweep % 10 == 9) {
            assert_ok(array_copy(&used.from, &used.to));
            world_pose_colliders(&used.world, sweep / 300.0, used.to.items);
        }
        disturb(&used, &random, 0.003 * pow(0.5, sweep % 10), sweep % 3 ? 1 : 0.02, used.to.items);
        double reach = sweep % 50 < 47 ? 1 : 0.75;
        stage_sweep(&used, reach);

        check_against_fresh(&used, &fresh, reach);
    }
    stage_free(&used);
    stage_free(&fresh);
}

TEST(results_depend_neither_on_earlier_sweeps_nor_on_threads)
{
    Pool *pool = NULL;
    assert_ok(pool_create(3, &pool));
    check_against_fresh_searches(NULL, pool);
    pool_free(pool);
}

/* Links to it are left, and what they learn while it is away must not outlast that. */
TEST(skin_that_is_far_is_not_followed_and_is_found_when_it_returns)
{
    Stage stage = {0};
    Stage fresh = {0};
    open_tangle(&stage, 3, vec3(0, 0, 0), NULL);
    open_tangle(&fresh, 3, vec3(0, 0, 0), NULL);
    const PairSearch *search = &stage.detector->search;
    int first = surfaces_collider_start(&stage.detector->surfaces, 1);
    Random random = {5};
    for (int sweep = 0; sweep < 13; sweep++) {
        Vec3 away = vec3_scale(vec3(sweep % 3 - 1, sweep % 3 == 1, 0), sweep % 2);
        world_pose_colliders(&stage.world, 0, stage.to.items);
        for (int point = first; point < stage.to.count; point++) {
            stage.from.items[point] = stage.to.items[point] = vec3_add(stage.to.items[point], away);
        }
        disturb(&stage, &random, 1e-5, 1, stage.to.items);
        stage_sweep(&stage, 1);
        check_against_fresh(&stage, &fresh, 1);
        assert_int_equal(search->followed.count == search->row_count, sweep % 2);
    }
    stage_free(&fresh);
    stage_free(&stage);
}

TEST(grids_on_a_device_give_the_same_bytes_as_the_host)
{
    Device *device = NULL;
    Error error;
    assert_ok(device_open(test_has_opencl() ? "opencl" : "cpu", NULL, &device, &error));
    check_against_fresh_searches(device, NULL);
    assert_true(device_traffic(device).launches > 30);
    device_close(device);
}

TEST(a_new_rest_shape_on_the_same_faces_is_noticed)
{
    Stage stage = {0};
    stage_add_cloth(&stage, stage_sheet(0.008, 0.008, 4, 4), REST_UV, NULL);
    stage_open(&stage, NULL);
    stage_sweep(&stage, 1);
    assert_int_equal(stage.contacts.count, 0);
    Mesh *mesh = &stage.state.meshes.items[0];
    FOR_EACH_VERT (mesh, vert) {
        mesh_vert(mesh, vert)->rest = vec3_scale(mesh_vert(mesh, vert)->rest, 3);
    }
    stage_reload(&stage);
    stage_sweep(&stage, 1);
    assert_true(stage.contacts.count > 0);
    stage_free(&stage);
}

TEST(moves_cut_to_their_time_of_impact_never_make_a_crossing)
{
    Stage stage = {0};
    for (int cloth = 0; cloth < 3; cloth++) {
        Surface sheet = stage_sheet(0.06, 0.06, 4 + cloth, 5);
        stage_add_cloth(&stage,
                        stage_moved(sheet, vec3(0, 0, 25 * cloth), vec3(0, 0, 0.003 * cloth)),
                        REST_UV, NULL);
    }
    stage_add_collider(&stage, stage_moved(box_surface(vec3(0.02, 0.02, 0.02)), vec3(30, 30, 0),
                                           vec3(0, 0, -0.02)));
    stage_open(&stage, NULL);
    Random random = {5};
    int stopped = 0;
    for (int move = 0; move < 1500; move++) {
        disturb(&stage, &random, 0.01, 0.02, stage.to.items);
        stage_sweep(&stage, 1);
        double share = stage_time_of_impact(&stage);
        stopped += share < 1;
        for (int point = 0; point < stage.from.count; point++) {
            stage.to.items[point] =
                vec3_lerp(stage.from.items[point], stage.to.items[point], share);
        }
        assert_ok(array_copy(&stage.from, &stage.to));
        if (move % 10 == 9) {
            assert_int_equal(stage_crossings(&stage, stage.to.items), 0);
        }
    }
    assert_in_range(stopped, 500, 1490);
    stage_free(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_finds_what_trying_every_pair_finds),
        cmocka_unit_test(a_node_on_flat_ground_meets_one_face_which_pushes_upright),
        cmocka_unit_test(patches_that_a_slab_parts_are_that_far_apart_all_through_the_move),
        cmocka_unit_test(results_depend_neither_on_earlier_sweeps_nor_on_threads),
        cmocka_unit_test(skin_that_is_far_is_not_followed_and_is_found_when_it_returns),
        cmocka_unit_test(grids_on_a_device_give_the_same_bytes_as_the_host),
        cmocka_unit_test(a_new_rest_shape_on_the_same_faces_is_noticed),
        cmocka_unit_test(moves_cut_to_their_time_of_impact_never_make_a_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
