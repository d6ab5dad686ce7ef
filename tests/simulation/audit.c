#include "tests/simulation/audit.h"

#include <string.h>

#include "mesh/adjacency.h"
#include "mesh/validate.h"
#include "model/packed.h"
#include "tests/simulation/brute_crossings.h"
#include "tests/simulation/rigids.h"
#include "tests/support/check.h"

Collider *rig_add_collider(Rig *rig, Surface surface, double friction)
{
    Collider collider = {.kind = COLLIDER_MESH, .surface = surface, .friction = friction};
    assert_ok(array_push(&rig->model.colliders, collider));
    return &rig->model.colliders.items[rig->model.colliders.count - 1];
}

Collider *rig_add_plane(Rig *rig, double height, double friction)
{
    Collider *plane = rig_add_collider(rig, (Surface){0}, friction);
    plane->kind = COLLIDER_PLANE;
    plane->point = vec3(0, 0, height);
    plane->normal = vec3(0, 0, 1);
    return plane;
}

static int collider_crossings(const Collider *collider, double frames, double fps,
                              const Surface *cloth)
{
    Pose pose = motion_pose(&collider->motion, frames / fps);
    int crossings = 0;
    if (collider->kind == COLLIDER_PLANE) {
        Vec3 point = pose_apply(&pose, collider->point);
        Vec3 normal = mat3_apply(pose.turn, collider->normal);
        for (int node = 0; node < cloth->positions.count; node++) {
            crossings += vec3_dot(vec3_sub(cloth->positions.items[node], point), normal) < 0;
        }
        return crossings;
    }
    Surface body = {0};
    assert_ok(surface_copy(&body, &collider->surface));
    int count = body.positions.count;
    int last = collider->sequence.count / count - 1;
    for (int index = 0; index < count; index++) {
        Vec3 *point = &body.positions.items[index];
        if (last >= 0) {
            const Vec3 *track = &collider->sequence.items[index];
            ptrdiff_t before = int_min((int)frames, last);
            ptrdiff_t after = int_min((int)frames + 1, last);
            *point = vec3_lerp(track[before * count], track[after * count], frames - floor(frames));
        }
        *point = pose_apply(&pose, *point);
    }
    crossings = brute_crossings(cloth, &body);
    surface_free(&body);
    return crossings;
}

/* What has been let go, or could not be untangled, is inside a collider for a while. */
static bool may_be_in_colliders(const Rig *rig)
{
    return rig->state.crossings.count > 0 || rig_warned(rig, "pinched");
}

/* With the colliders where the scene has them, which is where they are unless they have given way.
 */
static int scene_crossings(const Rig *rig, const Surface *cloth, double frames)
{
    int crossings = 0;
    for (int index = 0; index < rig->model.colliders.count; index++) {
        crossings +=
            collider_crossings(&rig->model.colliders.items[index], frames, rig->model.fps, cloth);
    }
    return crossings;
}

/* Numbered as a step's positions are. */
static void append_cloth(Surface *all, const Mesh *mesh)
{
    SCOPED(numbering_free) Numbering numbering = {0};
    assert_ok(mesh_number(mesh, &numbering));
    FOR_EACH_FACE (mesh, face) {
        Triangle nodes;
        for (int corner = 0; corner < 3; corner++) {
            NodeHandle node = mesh_node_of(mesh, mesh_face(mesh, face)->verts[corner]);
            nodes.corners[corner] = all->positions.count + numbering.node_numbers.items[node.index];
        }
        assert_ok(array_push(&all->faces, nodes));
    }
    for (int number = 0; number < mesh->nodes.count; number++) {
        assert_ok(array_push(&all->positions,
                             mesh_node(mesh, numbered_node(mesh, &numbering, number))->position));
    }
}

/* Their nodes follow the cloths' only in a scene without solids. None may cross itself. */
static void append_rigids(Surface *all, const Rig *rig)
{
    for (int rigid = 0; rigid < rig->state.rigids.count; rigid++) {
        rig_append_rigid(rig, rigid, all);
    }
}

int rig_crossings(const Rig *rig)
{
    Surface all = {0};
    for (int cloth = 0; cloth < rig->state.meshes.count; cloth++) {
        append_cloth(&all, &rig->state.meshes.items[cloth]);
    }
    append_rigids(&all, rig);
    int crossings = brute_self_crossings(&all) + scene_crossings(rig, &all, rig->state.frame);
    surface_free(&all);
    return crossings;
}

typedef struct Auditor {
    const Rig *rig;
    Audit audit;
    Surface cloth; /* all of them, as they are remeshed */
    bool is_apart; /* the cloths have been clear of each other and themselves */
    int remeshed;
    double share; /* of the frame that is done */
} Auditor;

static void check(Auditor *auditor, int with_colliders)
{
    int own = brute_self_crossings(&auditor->cloth);
    auditor->is_apart |= own == 0;
    int crossings =
        (auditor->is_apart ? own : 0) + (may_be_in_colliders(auditor->rig) ? 0 : with_colliders);
    auditor->audit.crossings = int_max(auditor->audit.crossings, crossings);
    auditor->audit.checks++;
}

/* Only a cloth that is alone may tear. */
static Status remesh_begins(void *context, int frame, int round, int cloth, const Mesh *mesh)
{
    (void)frame;
    (void)mesh;
    Auditor *auditor = context;
    if (cloth == 0) {
        surface_free(&auditor->cloth);
        auditor->remeshed = 0;
    }
    auditor->share = round > 0 ? auditor->share : 0;
    return STATUS_OK;
}

static Status remesh_ends(void *context, const Mesh *mesh)
{
    Auditor *auditor = context;
    FindingArray findings = {0};
    assert_ok(mesh_validate(mesh, &findings));
    auditor->audit.faults += findings.count;
    array_free(&findings);
    append_cloth(&auditor->cloth, mesh);
    if (++auditor->remeshed == auditor->rig->model.cloths.count) {
        const Rig *rig = auditor->rig;
        append_rigids(&auditor->cloth, rig);
        check(auditor,
              rig->state.held_points.count > 0
                  ? 0
                  : scene_crossings(rig, &auditor->cloth, rig->state.frame + auditor->share));
    }
    return STATUS_OK;
}

/* Against the colliders as they were simulated, with their dents. */
static int simulated_crossings(const Model *model, const Surface *cloth, const Vec3 *points)
{
    int crossings = 0;
    for (int index = 0; index < model->colliders.count; index++) {
        Collider placed = {.kind = model->colliders.items[index].kind};
        placed.surface.faces = model->colliders.items[index].surface.faces;
        int count = placed.kind == COLLIDER_PLANE
                        ? 3
                        : model->colliders.items[index].surface.positions.count;
        assert_ok(array_append(&placed.surface.positions, points, count));
        placed.point = points[0];
        placed.normal = triangle_cross(points[0], points[1], points[2]);
        crossings += collider_crossings(&placed, 0, model->fps, cloth);
        array_free(&placed.surface.positions);
        points += count;
    }
    return crossings;
}

static Status step_done(void *context, double share, const Vec3 *positions)
{
    Auditor *auditor = context;
    Vec3 *points = auditor->cloth.positions.items;
    double seconds = (share - auditor->share) / auditor->rig->model.fps;
    /* A frame that is taken again stays at a share of 1. */
    for (int point = 0; point < auditor->cloth.positions.count && seconds > 0; point++) {
        auditor->audit.fastest = larger(auditor->audit.fastest,
                                        vec3_distance(points[point], positions[point]) / seconds);
    }
    memcpy(points, positions, (size_t)auditor->cloth.positions.count * sizeof *points);
    for (int face = 0; face < auditor->cloth.faces.count; face++) {
        const int *corners = auditor->cloth.faces.items[face].corners;
        double area = triangle_area(points[corners[0]], points[corners[1]], points[corners[2]]);
        auditor->audit.faults += !(area > 1e-14);
    }
    auditor->share = share;
    check(auditor, simulated_crossings(&auditor->rig->model, &auditor->cloth,
                                       positions + auditor->cloth.positions.count));
    return STATUS_OK;
}

Audit rig_run_audited(Rig *rig, int frames)
{
    Auditor auditor = {.rig = rig, .is_apart = rig->state.crossings.count == 0};
    rig->output.watcher = (SimulationWatcher){.remesh_begins = remesh_begins,
                                              .remesh_ends = remesh_ends,
                                              .step_done = step_done,
                                              .context = &auditor};
    for (int frame = 0; frame < frames; frame++) {
        rig_run(rig, 1);
        auditor.audit.dents = int_max(auditor.audit.dents, rig->state.held_points.count);
        auditor.audit.iterations += rig->output.report.newton;
        auditor.audit.steps += rig->output.report.steps;
    }
    surface_free(&auditor.cloth);
    rig->output.watcher = (SimulationWatcher){0};
    return auditor.audit;
}
