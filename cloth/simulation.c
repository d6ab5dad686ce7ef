#include "cloth/simulation.h"

#include <stdlib.h>

#include "base/os/clock.h"
#include "cloth/contact/guard.h"
#include "cloth/contact/obstacle_sizing.h"
#include "cloth/contact/panels.h"
#include "cloth/contact/start.h"
#include "cloth/open_seams.h"
#include "cloth/pace.h"
#include "cloth/preroll.h"
#include "cloth/sewing.h"
#include "cloth/solid/census.h"
#include "cloth/stillness.h"
#include "cloth/untangling.h"
#include "mesh/adjacency.h"
#include "mesh/compact.h"

/* m: a thread's pull fades below this, so under tension it gets no shorter however thin the cloth.
 */
static const double WELD_REACH = 0.005;
/* A share of `tear_strain`. A coarse mesh would hide how strained a notch is. */
static const double NOTCH_REFINED_AT = 0.5;

struct Simulation {
    const Model *model;
    Device *device;
    Pool *pool;
    Remesher *remesher;
    Sweeper *sweeper;
    Guard *guard;
    ObstacleSizer *obstacle_sizer;
    Step step;
    Tearing tearing;
    State next; /* the frame being made, so that a failure leaves the caller's alone */
};

static Status create_parts(Simulation *made, const Model *model, Device *device, Pool *pool)
{
    made->model = model;
    made->device = device;
    made->pool = pool;
    TRY(remesher_create(&made->remesher));
    /* On the host, a grid that is asked as it is needed is the faster. */
    TRY(sweeper_create(model, device_is_built_in(device) ? NULL : device, pool, &made->sweeper));
    TRY(guard_create(made->sweeper, &made->guard));
    TRY(obstacle_sizer_create(made->sweeper, &made->obstacle_sizer));
    made->tearing = (Tearing){.model = model, .remesher = made->remesher, .guard = made->guard};
    return step_init(&made->step, model, device, pool, made->sweeper);
}

Status simulation_create(const Model *model, Device *device, Pool *pool, Simulation **simulation,
                         Error *error)
{
    Simulation *made = calloc(1, sizeof *made);
    Status status = made ? create_parts(made, model, device, pool) : STATUS_NO_MEMORY;
    if (status != STATUS_OK) {
        simulation_free(made);
        return FAIL(error, status, "not enough memory to start the simulation");
    }
    *simulation = made;
    return STATUS_OK;
}

void simulation_free(Simulation *simulation)
{
    if (!simulation) {
        return;
    }
    remesher_free(simulation->remesher);
    tearing_free(&simulation->tearing);
    step_free(&simulation->step);
    obstacle_sizer_free(simulation->obstacle_sizer);
    guard_free(simulation->guard);
    sweeper_free(simulation->sweeper);
    state_free(&simulation->next);
    free(simulation);
}

/* Euler's load for a strip of length L is pi^2 bend / L^2. */
static double buckling_of(const Material *material)
{
    return square(PI) * sqrt(material->bend[0] * material->bend[1] /
                             (material->stretch[0] * material->stretch[1]));
}

static bool remeshes_now(const Cloth *cloth, bool is_first)
{
    RemeshMode mode = cloth->remesh.mode;
    return mode == REMESH_DYNAMIC || (mode == REMESH_STATIC && is_first);
}

static double weld_reach(const Cloth *cloth)
{
    return larger(CLOSED_THICKNESSES * cloth->material.thickness,
                  smaller(WELD_REACH, cloth->remesh.min_edge / 2));
}

static bool welds_now(const Cloth *cloth, const Mesh *mesh, bool is_first)
{
    if (!cloth->sewing.weld || is_first ||
        reference_surface(cloth->reference)->threads.count == 0) {
        return false;
    }
    FOR_EACH_EDGE (mesh, edge) {
        if (edge_is_thread(mesh_edge(mesh, edge))) {
            return true;
        }
    }
    return false;
}

static Status remesh_cloth(Simulation *simulation, State *state, int index, bool is_first,
                           FrameOutput *output)
{
    const Cloth *cloth = &simulation->model->cloths.items[index];
    RemeshJob job = {
        .mesh = &state->meshes.items[index],
        .reference = cloth->reference,
        .settings = cloth->remesh,
        .buckling = buckling_of(&cloth->material),
        .detail = cloth->detail.count > 0 ? cloth->detail.items : NULL,
        .force_split = sewing_splits_together(cloth->sewing),
        .notch_strain = NOTCH_REFINED_AT * cloth->material.tear_strain,
        .watcher = output->watcher.remesh,
        .pool = simulation->pool,
    };
    guard_attach(simulation->guard, index, &job);
    if (is_first) {
        TRY(remesh_start(simulation->remesher, &job, output->error));
        return remesh_warn_over_budget(&job, output->warnings);
    }
    if (welds_now(cloth, job.mesh, is_first)) {
        TRY(remesh_weld(simulation->remesher, &job, weld_reach(cloth), output->error));
    }
    if (!remeshes_now(cloth, is_first)) {
        return STATUS_OK;
    }
    TRY(obstacle_sizing(simulation->obstacle_sizer, state, index, &job.extra_sizing));
    return remesh_adapt(simulation->remesher, &job, output->error);
}

static Status remesh_cloths(Simulation *simulation, State *state, FrameOutput *output)
{
    double started = clock_seconds();
    const SimulationWatcher *watcher = &output->watcher;
    bool is_first = output->report.frame == model_first_frame(simulation->model);
    bool guarded = false;
    bool spared = stillness_spares_remesh(simulation->model, state);
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        const Mesh *mesh = &state->meshes.items[cloth];
        if (watcher->remesh_begins) {
            TRY(watcher->remesh_begins(watcher->context, output->report.frame, 0, cloth, mesh));
        }
        const Cloth *own = &simulation->model->cloths.items[cloth];
        if ((remeshes_now(own, is_first) && !spared) || welds_now(own, mesh, is_first)) {
            TRY(guarded ? STATUS_OK : guard_begin(simulation->guard, state));
            guarded = true;
            TRY(remesh_cloth(simulation, state, cloth, is_first, output));
        }
        if (watcher->remesh_ends) {
            TRY(watcher->remesh_ends(watcher->context, mesh));
        }
        output->report.faces += mesh->faces.count;
    }
    output->report.remesh_seconds = clock_seconds() - started;
    return STATUS_OK;
}

static void place_pins(Mesh *mesh, const Cloth *cloth, double time)
{
    FOR_EACH_NODE (mesh, handle) {
        Node *node = mesh_node(mesh, handle);
        if (node->pin != NO_PIN) {
            Pose pose = motion_pose(&cloth->pins.items[node->pin].motion, time);
            node->position = pose_apply(&pose, node->position);
        }
    }
}

/* Has `make` make a frame, and words the failures that contact leaves without a message: a
 * device's, which stays on the device, and points that are not finite. */
static Status explained(Status (*make)(Simulation *, State *, FrameOutput *),
                        Simulation *simulation, State *state, FrameOutput *output)
{
    Error *error = output->error;
    Error earlier = *error;
    error->message[0] = '\0';
    Status status = make(simulation, state, output);
    if (status == STATUS_OK) {
        *error = earlier;
    } else if (status == STATUS_DEVICE) {
        (void)device_check(simulation->device, error);
    } else if (status == STATUS_FAILED && !error->message[0]) {
        error_write(error, "frame %d: positions are not finite", output->report.frame);
    }
    return status;
}

static Status make_first_frame(Simulation *simulation, State *state, FrameOutput *output)
{
    const Model *model = simulation->model;
    double time = model_first_time(model);
    state->frame = model_first_frame(model);
    output->report = (FrameReport){.frame = state->frame};
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        TRY(array_push(&state->meshes, mesh_make()));
        TRY(reference_build_mesh(model->cloths.items[cloth].reference,
                                 &state->meshes.items[cloth]));
    }
    TRY(array_resize_zeroed(&state->solids, model->solids.count));
    for (int solid = 0; solid < model->solids.count; solid++) {
        TRY(solid_state_start(&state->solids.items[solid], &model->solids.items[solid], time));
    }
    TRY(remesh_cloths(simulation, state, output));
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        /* A fine input may have left far more holes than elements. */
        TRY(mesh_compact(&state->meshes.items[cloth]));
        place_pins(&state->meshes.items[cloth], &model->cloths.items[cloth], time);
    }
    TRY(panels_move_clear(simulation->sweeper, state));
    TRY(start_apart(simulation->sweeper, state));
    TRY(untangle_start(&simulation->step, state, output));
    TRY(tearing_report(model, state, &output->report));
    return solids_report(state, model_can_tear(model), &output->report);
}

static Status make_next_frame(Simulation *simulation, State *state, FrameOutput *output)
{
    FrameReport *report = &output->report;
    *report = (FrameReport){.frame = state->frame + 1};
    TRY(remesh_cloths(simulation, state, output));
    double started = clock_seconds();
    simulation->step.response.seconds = 0;
    simulation->tearing.rounds = 0;
    simulation->tearing.seconds = 0;
    TRY(pace_frame(&simulation->step, &simulation->tearing, state, output));
    TRY(tearing_report(simulation->model, state, report));
    TRY(solids_report(state, model_can_tear(simulation->model), report));
    report->remesh_seconds += simulation->tearing.seconds;
    report->contact_seconds = simulation->step.response.seconds;
    report->solve_seconds =
        clock_seconds() - started - report->contact_seconds - simulation->tearing.seconds;
    report->kinetic_energy = packed_kinetic_energy(&simulation->step.packed);
    return open_seams_warn(simulation->model, &simulation->step.packed, state->frame,
                           output->warnings);
}

static bool may_edit_meshes(const Model *model)
{
    for (int index = 0; index < model->cloths.count; index++) {
        const Cloth *cloth = &model->cloths.items[index];
        if (cloth->remesh.mode == REMESH_DYNAMIC || cloth->material.tear_strain > 0 ||
            reference_surface(cloth->reference)->threads.count > 0) {
            return true;
        }
    }
    return false;
}

static Status advance_copy(Simulation *simulation, State *state, FrameOutput *output)
{
    int old_warnings = output->warnings->count;
    TRY((may_edit_meshes(simulation->model) ? state_copy : state_copy_motion)(&simulation->next,
                                                                              state));
    Status status = explained(make_next_frame, simulation, &simulation->next, output);
    if (status != STATUS_OK) {
        output->warnings->count = old_warnings;
        return status;
    }
    State old = *state;
    *state = simulation->next;
    simulation->next = old;
    return STATUS_OK;
}

Status simulation_advance(Simulation *simulation, State *state, FrameOutput *output)
{
    Status status = advance_copy(simulation, state, output);
    state_unshare(&simulation->next, state);
    return status;
}

Status simulation_start(Simulation *simulation, State *state, FrameOutput *output)
{
    int old_warnings = output->warnings->count;
    TRY(explained(make_first_frame, simulation, state, output));
    while (state->frame < 0) {
        FrameReport before = output->report;
        TRY(simulation_advance(simulation, state, output));
        preroll_add_work(&before, &output->report);
    }
    preroll_gather_warnings(output->warnings, old_warnings);
    preroll_launch(simulation->model, state);
    TRY(pack(&simulation->step.packed, simulation->model, state, 0));
    output->report.kinetic_energy = packed_kinetic_energy(&simulation->step.packed);
    return STATUS_OK;
}

Status simulation_matrix(Simulation *simulation, const State *state, MatrixCopy *matrix,
                         Error *error)
{
    Scheme scheme = pace_first_step(simulation->model, state);
    double time = state->frame / simulation->model->fps + scheme.length;
    TRY(step_take_state(&simulation->step, state, error));
    return step_matrix(&simulation->step, &scheme, time, matrix, error);
}
