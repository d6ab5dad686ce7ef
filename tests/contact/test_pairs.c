/* Distances and the continuous test of single pairs.
 *
 * Given files of queries from Wang et al. 2021, "A Large-Scale Benchmark and an Inclusion-Based
 * Algorithm for Continuous Collision Detection", it checks those instead. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "contact/geometry/time_of_impact.h"
#include "contact/vector/kernels.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const double GAP = 0.002;

/* The point of a side for parameters in the unit square. */
static Vec3 between_sides(PairKind kind, const Vec3 points[4], double u, double v)
{
    if (kind == PAIR_EDGE_EDGE) {
        return vec3_sub(vec3_lerp(points[0], points[1], u), vec3_lerp(points[2], points[3], v));
    }
    return vec3_sub(points[0], vec3_lerp(points[1], vec3_lerp(points[2], points[3], v), u));
}

static Vec3 weighted(const Closest *closest, const Vec3 points[4])
{
    Vec3 sum = {0};
    for (int point = 0; point < 4; point++) {
        sum = vec3_add_scaled(sum, points[point], closest->weights[point]);
    }
    return sum;
}

/* Points of a coarse lattice are often equal, collinear, coplanar or parallel. */
static Vec3 random_point(Random *random, bool on_lattice)
{
    if (!on_lattice) {
        return random_vec3(random, 0.03);
    }
    return vec3(random_index(random, 3) * 0.01, random_index(random, 3) * 0.01,
                random_index(random, 2) * 0.01);
}

static void check_closest(PairKind kind, const Vec3 points[4], const Closest *closest,
                          double share_error, double error)
{
    double sums[2] = {0};
    for (int point = 0; point < 4; point++) {
        bool second = point >= (int)kind;
        assert_true((second ? -1 : 1) * closest->weights[point] >= 0);
        sums[second] += closest->weights[point];
    }
    assert_near(sums[0], 1, share_error);
    assert_near(sums[1], -1, share_error);
    Vec3 between = vec3_scale(closest->normal, closest->distance);
    assert_below(vec3_distance(weighted(closest, points), between), error);
    for (int sample = 0; sample < 36; sample++) {
        Vec3 other = between_sides(kind, points, sample % 6 / 5.0, floor(sample / 6.0) / 5);
        assert_below(closest->distance, vec3_length(other) + error);
    }
}

TEST(closest_points_lie_on_both_sides_and_none_are_closer)
{
    Random random = {1};
    for (int trial = 0; trial < 20000; trial++) {
        PairKind kind = trial % 2 ? PAIR_POINT_FACE : PAIR_EDGE_EDGE;
        Vec3 points[4];
        for (int point = 0; point < 4; point++) {
            points[point] = random_point(&random, trial % 4 < 2);
        }
        Closest closest = pair_closest(kind, points);
        assert_near(vec3_length(closest.normal), 1, 1e-12);
        check_closest(kind, points, &closest, 1e-12, 1e-12);
        if (closest.distance > 1e-6) {
            assert_near(pair_separation(kind, points, closest.normal), closest.distance, 1e-11);
        }
    }
}

/* Returns how many floats could not place within a thousandth of their distance. */
static int check_queue(PairKind kind, const Vec3 *from, const Vec3 *to, const PairQueue *queue)
{
    int rough = 0;
    for (int pair = 0; pair < queue->count; pair++) {
        const Vec3 *points = to + queue->points[pair][0];
        Closest closest = {.distance = queue->distances[pair]};
        closest.normal =
            vec3(queue->normals[0][pair], queue->normals[1][pair], queue->normals[2][pair]);
        for (int point = 0; point < 4; point++) {
            closest.weights[point] = queue->weights[point][pair];
        }
        double error = queue->errors[pair];
        double exact = pair_closest(kind, points).distance;
        check_closest(kind, points, &closest, 1e-6, 2 * error + 1e-12);
        assert_below(exact, closest.distance + error + 1e-15);
        rough += exact > 1e-4 && error > 1e-3 * exact;
        double start = pair_separation(kind, from + queue->points[pair][0], closest.normal);
        double least = smaller(start, pair_separation(kind, points, closest.normal));
        assert_below(queue->least[pair], least + 1e-15);
        assert_near(queue->least[pair], least, 1e-6);
    }
    return rough;
}

TEST(every_instruction_set_measures_a_queue_as_single_pairs_are_measured)
{
    Random random = {6};
    int rough = 0;
    for (int trial = 0; trial < 240; trial++) {
        Vec3 from[4 * QUEUE_PAIRS];
        Vec3 to[4 * QUEUE_PAIRS];
        PairQueue queue = {.count = 1 + random_index(&random, QUEUE_PAIRS)};
        for (int point = 0; point < 4 * queue.count; point++) {
            from[point] = random_point(&random, false);
            to[point] = random_point(&random, point / 4 % 2);
            queue.points[point / 4][point % 4] = point;
        }
        PairKind kind = trial % 2 ? PAIR_POINT_FACE : PAIR_EDGE_EDGE;
        int instructions = trial / 2 % ((int)cpu_widest_instructions() + 1);
        pair_kernels((Instructions)instructions)->measure(kind, from, to, &queue);
        rough += check_queue(kind, from, to, &queue);
    }
    assert_in_range(rough, 0, 150); /* a hundredth */
}

TEST(nearly_parallel_edges_have_a_steady_normal_far_from_the_origin)
{
    Vec3 far = vec3(1000, -1000, 1000);
    for (int exponent = 3; exponent < 18; exponent++) {
        double skew = pow(10, -exponent);
        Vec3 points[4] = {{0, 0, 1e-4}, {0.1, 0, 1e-4}, {0.03, -skew, 0}, {0.09, skew, 0}};
        for (int point = 0; point < 4; point++) {
            points[point] = vec3_add(points[point], far);
        }
        Closest closest = pair_closest(PAIR_EDGE_EDGE, points);
        assert_below(vec3_distance(closest.normal, vec3(0, 0, 1)), 1e-5);
        assert_near(closest.distance, 1e-4, 1e-11);
    }
}

/* The continuous test as the narrow phase makes it: floats clear what they can. */
static bool is_stopped(PairKind kind, const Vec3 from[4], const Vec3 to[4], double gap)
{
    PairQueue queue = {.count = 1, .points = {{0, 1, 2, 3}}};
    pair_kernels(cpu_widest_instructions())->measure(kind, from, to, &queue);
    Closest stop;
    return queue.least[0] < FLOOR_SHARE * gap &&
           pair_time_of_impact(kind, from, to, gap, &stop) < 1;
}

TEST(floats_clear_no_pair_that_meets_whatever_its_size_and_place)
{
    Random random = {9};
    for (int trial = 0; trial < 20000; trial++) {
        PairKind kind = trial % 2 ? PAIR_POINT_FACE : PAIR_EDGE_EDGE;
        double size = pow(10, random_index(&random, 7) - 3);
        Vec3 shape[4];
        for (int point = 0; point < 4; point++) {
            shape[point] = random_vec3(&random, size);
        }
        /* The sides share a point at the end of the move. */
        Vec3 miss = between_sides(kind, shape, 0.3, 0.6);
        Vec3 far = random_vec3(&random, 1000);
        Vec3 from[4];
        Vec3 to[4];
        for (int point = 0; point < 4; point++) {
            to[point] = vec3_add(vec3_add_scaled(shape[point], miss, -(point < (int)kind)), far);
            from[point] = vec3_add(to[point], random_vec3(&random, size));
        }
        assert_true(is_stopped(kind, from, to, 1e-8));
    }
}

static double distance_at(PairKind kind, const Vec3 from[4], const Vec3 to[4], double share)
{
    Vec3 points[4];
    for (int point = 0; point < 4; point++) {
        points[point] = vec3_lerp(from[point], to[point], share);
    }
    return pair_closest(kind, points).distance;
}

TEST(a_pair_stays_over_its_floor_through_its_time_of_impact_and_stops_near_it)
{
    Random random = {2};
    int stopped = 0;
    for (int trial = 0; trial < 4000; trial++) {
        PairKind kind = trial % 2 ? PAIR_POINT_FACE : PAIR_EDGE_EDGE;
        Vec3 from[4];
        Vec3 to[4];
        for (int point = 0; point < 4; point++) {
            from[point] = random_point(&random, trial % 4 < 2);
            to[point] = random_point(&random, trial % 4 < 2);
        }
        Closest stop;
        double share = pair_time_of_impact(kind, from, to, GAP, &stop);
        double floor = pair_floor(GAP, distance_at(kind, from, to, 0));
        for (int sample = 0; sample <= 200; sample++) {
            assert_below(floor - 1e-12, distance_at(kind, from, to, share * sample / 200));
        }
        if (share < 1) {
            stopped++;
            assert_near(stop.distance, distance_at(kind, from, to, share), 1e-12);
            assert_below(stop.distance, GAP);
        }
    }
    assert_in_range(stopped, 500, 3500);
}

static double drop_onto_face(double start, Vec3 end)
{
    Vec3 from[4] = {{0, 0, start}, {-9, -9, 0}, {9, -9, 0}, {0, 9, 0}};
    Vec3 to[4] = {end, from[1], from[2], from[3]};
    Closest stop;
    return pair_time_of_impact(PAIR_POINT_FACE, from, to, GAP, &stop);
}

TEST(a_point_slides_any_distance_just_over_a_face)
{
    assert_near(drop_onto_face(1e-5, vec3(3, 0, 1e-5)), 1, 0);
}

TEST(a_point_that_is_pressed_again_and_again_keeps_a_least_distance)
{
    double height = GAP;
    for (int move = 0; move < 1000; move++) {
        height += (-1 - height) * drop_onto_face(height, vec3(0, 0, -1));
    }
    assert_near(height, LEAST_SHARE * GAP, 0.01 * LEAST_SHARE * GAP);
    assert_near(drop_onto_face(height, vec3(0, 0, GAP)), 1, 0);
}

/* Eight rows of three fractions and the answer. */
static bool read_query(FILE *file, Vec3 points[8], bool *hits)
{
    for (int point = 0; point < 8; point++) {
        char line[1024];
        if (!fgets(line, sizeof line, file)) {
            return false;
        }
        double numbers[7];
        char *next = line;
        for (int number = 0; number < 7; number++) {
            numbers[number] = strtod(next, &next);
            next += *next == ',';
        }
        points[point] =
            vec3(numbers[0] / numbers[1], numbers[2] / numbers[3], numbers[4] / numbers[5]);
        *hits = numbers[6] != 0;
    }
    return true;
}

static bool check_queries(const char *path)
{
    const double gap = 1e-8;
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return false;
    }
    PairKind kind = strstr(path, "edge-edge") ? PAIR_EDGE_EDGE : PAIR_POINT_FACE;
    int counts[2][2] = {0}; /* by truth, then answer */
    Vec3 points[8];
    bool hits = false;
    while (read_query(file, points, &hits)) {
        counts[hits][is_stopped(kind, points, points + 4, gap)]++;
    }
    (void)fclose(file);
    printf("%s: %d hits found, %d missed; %d misses cleared, %d taken for hits\n", path,
           counts[1][1], counts[1][0], counts[0][0], counts[0][1]);
    return counts[1][0] == 0 && counts[0][0] + counts[0][1] + counts[1][1] > 0;
}

int main(int argument_count, char **arguments)
{
    if (argument_count > 1) {
        int failures = 0;
        for (int argument = 1; argument < argument_count; argument++) {
            failures += !check_queries(arguments[argument]);
        }
        return failures > 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closest_points_lie_on_both_sides_and_none_are_closer),
        cmocka_unit_test(every_instruction_set_measures_a_queue_as_single_pairs_are_measured),
        cmocka_unit_test(floats_clear_no_pair_that_meets_whatever_its_size_and_place),
        cmocka_unit_test(nearly_parallel_edges_have_a_steady_normal_far_from_the_origin),
        cmocka_unit_test(a_pair_stays_over_its_floor_through_its_time_of_impact_and_stops_near_it),
        cmocka_unit_test(a_point_slides_any_distance_just_over_a_face),
        cmocka_unit_test(a_point_that_is_pressed_again_and_again_keeps_a_least_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
