#include "cloth/kind.h"

#include "cloth/anchoring.h"
#include "cloth/assembly/assembly.h"
#include "cloth/assembly/garment.h"
#include "cloth/elements/face_energy.h"
#include "cloth/packing.h"
#include "cloth/remeshing/remeshing.h"
#include "cloth/sewing/open_seams.h"
#include "cloth/sewing/thread_pulls.h"
#include "cloth/sewing/threads.h"
#include "cloth/surface.h"
#include "cloth/tearing/false_strain.h"
#include "cloth/tearing/tearing.h"
#include "contact/untangle/pulls.h"
#include "mesh/compact.h"
#include "mesh/islands.h"
#include "model/objects/regions.h"

typedef struct ClothWork {
    World *world;
    Editor editor;
    ObstacleSizer *obstacle_sizer;
    Tearing tearing;
    StrainGauge gauge;
    ContactArray thread_pulls;
} ClothWork;

static Status start(const Model *model, int index, State *state)
{
    TRY(array_push(&state->meshes, mesh_make()));
    return reference_build_mesh(model->cloths.items[index].reference, &state->meshes.items[index]);
}

static Vec3 starting_velocity(const Model *model, int index)
{
    return model->cloths.items[index].velocity;
}

static double prestrain_time(const Model *model, int index)
{
    const Cloth *cloth = &model->cloths.items[index];
    return cloth_shrinks(cloth) ? cloth_relaxation_time(cloth) : 0;
}

static Status count(const Model *model, State *state, int index, bool with_islands,
                    FrameReport *report)
{
    (void)model;
    const Mesh *mesh = &state->meshes.items[index];
    SCRATCH IntArray node_islands = {0};
    int islands = 0;
    TRY(with_islands ? mesh_find_islands(mesh, &node_islands, &islands) : STATUS_OK);
    report->faces += mesh->faces.count;
    report->islands += islands;
    return STATUS_OK;
}

static Status open_work(void *memory, World *world)
{
    ClothWork *work = memory;
    work->world = world;
    work->tearing.editor = &work->editor;
    for (int cloth = 0; cloth < world->model->cloths.count; cloth++) {
        world->is_assembled.items[cloth] =
            cloth_is_garment(&world->model->cloths.items[cloth], world_surfaces(world));
    }
    TRY(editor_init(&work->editor, world));
    return obstacle_sizer_create(world, &work->obstacle_sizer);
}

static void close_work(void *memory)
{
    ClothWork *work = memory;
    editor_free(&work->editor);
    obstacle_sizer_free(work->obstacle_sizer);
    tearing_free(&work->tearing);
    strain_gauge_free(&work->gauge);
    array_free(&work->thread_pulls);
}

static Status remesh(void *memory, State *state, FrameOutput *output)
{
    ClothWork *work = memory;
    work->tearing.rounds = 0;
    TRY(false_strain_begin(&work->gauge, work->world->model, state));
    TRY(remesh_cloths(&work->editor, work->obstacle_sizer, state, output));
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        if (cloth_yields(&work->world->model->cloths.items[cloth])) {
            TRY(mesh_take_creases(&state->meshes.items[cloth]));
        }
        mesh_seal(&state->meshes.items[cloth], work->world->pool);
    }
    return false_strain_end(&work->gauge, work->world->model, state);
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

static Status arrange(void *memory, State *state)
{
    World *world = ((ClothWork *)memory)->world;
    const Model *model = world->model;
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        /* A fine input may have left far more holes than elements. */
        TRY(mesh_compact(&state->meshes.items[cloth]));
        place_pins(&state->meshes.items[cloth], &model->cloths.items[cloth],
                   model_first_time(model));
    }
    return STATUS_OK;
}

static Status assemble(void *memory, State *state, FrameOutput *output)
{
    return assemble_garments(((ClothWork *)memory)->world, state, output);
}

static Status damp_garments(void *memory, Packed *packed)
{
    const World *world = ((ClothWork *)memory)->world;
    const Model *model = world->model;
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        if (world->is_assembled.items[cloth]) {
            packed->objects.items[cloth].drag =
                settling_drag(&model->cloths.items[cloth], model_age(model, packed->time));
        }
    }
    return STATUS_OK;
}

static Status find_thread_pulls(void *memory, const Vec3 *points)
{
    ClothWork *work = memory;
    return thread_pulls_find(world_surfaces(work->world), &work->world->packed, points,
                             &work->thread_pulls);
}

static Status add_threads(void *memory, const Move *move, double length, double time,
                          HostTerms *host)
{
    const ClothWork *work = memory;
    const World *world = work->world;
    TRY(pulls_add_terms(&work->thread_pulls, &world->collisions.solver, move, length, false, host));
    return sewing_add_terms(world->model, &world->packed, move->to, time, host);
}

static Status tear(void *memory, State *state, bool is_settled, BreakResult *result,
                   FrameOutput *output)
{
    return tearing_advance(&((ClothWork *)memory)->tearing, state, is_settled, result, output);
}

static Status warn_of_seams(void *memory, FrameOutput *output)
{
    const World *world = ((ClothWork *)memory)->world;
    return open_seams_warn(world->model, &world->packed, output->report.frame, output->warnings);
}

const Kind CLOTH_KIND = {
    .start = start,
    .list_nodes = cloth_list_nodes,
    .starting_velocity = starting_velocity,
    .prestrain_time = prestrain_time,
    .pack = cloth_pack,
    .unpack = cloth_unpack,
    .count = count,
    .surface = cloth_surface,
    .read_surface = cloth_read_surface,
    .mark_overstretched = cloth_mark_overstretched,
    .anchoring = &CLOTH_ANCHORING,
    .elements = &FACE_ELEMENTS,
    .work_size = sizeof(ClothWork),
    .open = open_work,
    .close = close_work,
    .remesh = remesh,
    .arrange = arrange,
    .assemble = assemble,
    .begin_steps = damp_garments,
    .begin_step = find_thread_pulls,
    .add_terms = add_threads,
    .tear = tear,
    .warn = warn_of_seams,
};
