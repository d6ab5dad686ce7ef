#include "solid/fracture/min_cut.h"
#include "tests/simulation/audit.h"
#include "tests/simulation/solids.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const double LENGTH = 0.2;
static const double WIDTH = 0.04;

/* A bar along z, whose top is pulled by `strain` of its length in half a second. */
static Solid *add_pulled_bar(Rig *rig, double strain)
{
    Solid *bar = rig_add_block(rig, vec3(WIDTH, WIDTH, LENGTH), vec3(0, 0, LENGTH / 2), 0.012);
    pin_layer(bar, -1, 1e-6);
    pin_move(pin_layer(bar, LENGTH - 1e-6, 1), 0.5, vec3(0, 0, strain * LENGTH), vec3(0, 0, 0));
    return bar;
}

static double lasting_strain(double strain, double yield_strain)
{
    Rig rig = {0};
    Solid *bar = add_pulled_bar(&rig, strain);
    bar->material.yield_strain = yield_strain;
    bar->material.poisson = 0;
    bar->material.damping = 0.02;
    bar->pins.items[1].until = 0.6;
    rig_start(&rig);
    rig_run_checked(&rig, 24);
    assert_near(solid_volume(rig.state.solids.items) / (square(WIDTH) * LENGTH), 1, 0.003);
    double length = solid_bounds(rig.state.solids.items).high.z;
    rig_free(&rig);
    return length / LENGTH - 1;
}

TEST(a_bar_springs_back_from_under_its_yield_strain_and_keeps_what_is_over)
{
    assert_near(lasting_strain(0.04, 0.05), 0, 0.001);
    assert_near(lasting_strain(0.15, 0.05), 1.15 / 1.05 - 1, 0.01);
}

static double narrowest_width(const SolidState *state)
{
    double narrowest = INFINITY;
    for (int node = 0; node < state->positions.count; node++) {
        if (state->mesh.positions.items[node].x > WIDTH / 2 - 1e-6) {
            narrowest = smaller(narrowest, 2 * state->positions.items[node].x);
        }
    }
    return narrowest;
}

static void make_taffy(Rig *rig)
{
    SolidMaterial *material = &add_pulled_bar(rig, 0.5)->material;
    material->yield_strain = 0.05;
    material->tear_strain = 0.5;
}

TEST(taffy_necks_and_breaks_in_two_with_all_of_its_volume)
{
    Rig rig = {0};
    make_taffy(&rig);
    rig_start(&rig);
    while (rig.output.report.islands == 1 && rig.state.frame < 12) {
        rig_run_checked(&rig, 1);
    }
    /* Even flow would have thinned it by this. */
    double even = 1 / sqrt(1 + 0.5 * rig.state.frame / 12);
    assert_below(narrowest_width(rig.state.solids.items), 0.95 * even * WIDTH);
    rig_run_checked(&rig, 12);
    int smallest = 0;
    assert_int_equal(solid_pieces(rig.state.solids.items, &smallest), 2);
    assert_int_equal(rig.output.report.islands, 2);
    assert_near(solid_volume(rig.state.solids.items) / (square(WIDTH) * LENGTH), 1, 0.01);
    rig_free(&rig);
}

TEST(frames_that_flow_and_break_depend_on_the_state_alone)
{
    assert_frames_are_pure(make_taffy, 9);
}

static int pieces_after(double strain, double tear_strain)
{
    Rig rig = {0};
    add_pulled_bar(&rig, strain)->material.tear_strain = tear_strain;
    rig_start(&rig);
    rig_run_checked(&rig, 14);
    int pieces = rig.output.report.islands;
    rig_free(&rig);
    return pieces;
}

TEST(an_elastic_bar_breaks_just_past_its_tear_strain_and_not_before)
{
    assert_int_equal(pieces_after(0.27, 0.3), 1);
    assert_int_equal(pieces_after(0.33, 0.3), 2);
}

TEST(pieces_that_are_pushed_together_again_collide)
{
    Rig rig = {0};
    Solid *bar = add_pulled_bar(&rig, 0.2);
    bar->material.tear_strain = 0.15;
    bar->material.damping = 0.01;
    assert_ok(array_push(&bar->pins.items[1].motion.keys,
                         (MotionKey){.time = 0.8, .translate = {0, 0, -0.005}}));
    rig_start(&rig);
    rig_run_checked(&rig, 21);
    assert_int_equal(rig.output.report.islands, 2);
    assert_above(rig.output.report.contacts, 10);
    rig_free(&rig);
}

TEST(brittle_bodies_shatter_without_crumbs_crossings_or_a_gain_of_energy)
{
    Random random = {8};
    for (int trial = 0; trial < 3; trial++) {
        Rig rig = {0};
        Surface surface = trial % 2 ? ball_surface(0.1, 8) : box_surface(vec3(0.2, 0.15, 0.1));
        surface_place(&surface, random_vec3(&random, 180), vec3(0, 0, 0.16));
        Solid *body = rig_fill_solid(&rig, surface, 0.04);
        body->material.young = 2e5;
        body->material.tear_strain = 0.08;
        body->velocity.z = -5;
        rig_add_plane(&rig, 0, 0.4);
        rig_start(&rig);
        double energy = rig.output.report.kinetic_energy;
        rig_run_checked(&rig, 4);
        int smallest = 0;
        assert_in_range(solid_pieces(rig.state.solids.items, &smallest), 2, 20);
        assert_above(smallest, int_min(100, body->mesh.tetrahedra.count / 20) - 1);
        assert_below(rig.output.report.kinetic_energy, energy);
        rig_free(&rig);
    }
}

enum {
    CELLS = 10
};

/* A ring, in which each cell is joined to the next two. */
static void make_random_graph(Random *random, Cell cells[CELLS])
{
    const int offsets[4] = {1, 2, CELLS - 1, CELLS - 2};
    for (int cell = 0; cell < CELLS; cell++) {
        cells[cell].kind = cell == 0 ? CELL_SOURCE : cell == 4 || cell == 5 ? CELL_SINK : CELL_FREE;
        for (int arc = 0; arc < 4; arc++) {
            cells[cell].next[arc] = (cell + offsets[arc]) % CELLS;
            cells[cell].costs[arc] =
                random_index(random, 3) ? random_between(random, 0, 1) : INFINITY;
        }
    }
}

static double cost_of_division(const Cell cells[CELLS], unsigned with_sources)
{
    double cost = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        bool is_in = with_sources >> cell & 1;
        cost += cells[cell].kind == (is_in ? CELL_SINK : CELL_SOURCE) ? INFINITY : 0;
        for (int arc = 0; arc < 4 && is_in; arc++) {
            cost += with_sources >> cells[cell].next[arc] & 1 ? 0 : cells[cell].costs[arc];
        }
    }
    return cost;
}

TEST(min_cut_is_the_cheapest_of_all_divisions)
{
    Random random = {9};
    CellArray graph = {0};
    IntArray queue = {0};
    for (int trial = 0; trial < 200; trial++) {
        Cell cells[CELLS] = {0};
        make_random_graph(&random, cells);
        double cheapest = INFINITY;
        for (unsigned division = 0; division < 1U << CELLS; division++) {
            cheapest = smaller(cheapest, cost_of_division(cells, division));
        }
        bool found = false;
        graph.count = 0;
        assert_ok(array_append(&graph, cells, CELLS));
        assert_ok(min_cut(&graph, &queue, &found));
        assert_int_equal(found, isfinite(cheapest));
        unsigned chosen = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            chosen |= (unsigned)graph.items[cell].is_with_sources << cell;
        }
        assert_true(!found || cost_of_division(cells, chosen) < cheapest + 1e-12);
    }
    array_free(&graph);
    array_free(&queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bar_springs_back_from_under_its_yield_strain_and_keeps_what_is_over),
        cmocka_unit_test(taffy_necks_and_breaks_in_two_with_all_of_its_volume),
        cmocka_unit_test(frames_that_flow_and_break_depend_on_the_state_alone),
        cmocka_unit_test(an_elastic_bar_breaks_just_past_its_tear_strain_and_not_before),
        cmocka_unit_test(pieces_that_are_pushed_together_again_collide),
        cmocka_unit_test(brittle_bodies_shatter_without_crumbs_crossings_or_a_gain_of_energy),
        cmocka_unit_test(min_cut_is_the_cheapest_of_all_divisions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
