/* A collider as tables, which debugtool/viewer/data/colliders.js reads. Its pose is kept apart from
 * its points, so that only one that deforms costs anything after the first step. */
#include "debugtool/page/page.h"
#include "model/collider_pose.h"

/* m: far under a cloth's gap from a collider. */
#define POINT_UNIT 1e-5
/* Of a rotation's entries and a shift: still 0.01 mm at a kilometre. */
#define POSE_UNIT 1e-8

/* As two points: one on it, and one a normal away. */
static Status put_plane(Tables *tables, int object, const Collider *plane)
{
    Table *points = NULL;
    TRY(tables_open(tables, (TableShape){object, "points", 3, POINT_UNIT}, 2, &points));
    table_set_point(points, 0, plane->point);
    table_set_point(points, 1, vec3_add(plane->point, plane->normal));
    return STATUS_OK;
}

static Status put_shell(Tables *tables, int object, const Model *model, const Collider *shell,
                        int frame, Table **points)
{
    const Surface *surface = &shell->surface;
    int count = surface->positions.count;
    TRY(tables_open(tables, (TableShape){object, "points", 3, POINT_UNIT}, count, points));
    Vec3Array positions = {0};
    TRY(array_resize(&positions, count));
    collider_shape(model, shell, frame / model->fps, NULL, positions.items);
    for (int i = 0; i < count; i++) {
        table_set_point(*points, i, positions.items[i]);
    }
    array_free(&positions);
    Table *triangles = NULL;
    TRY(tables_open(tables, (TableShape){object, "triangles", 3, 1}, surface->faces.count,
                    &triangles));
    for (int i = triangles->first_new_row; i < surface->faces.count; i++) {
        const int *corners = surface->faces.items[i].corners;
        table_set(triangles, i, (double[]){corners[0], corners[1], corners[2]});
    }
    return STATUS_OK;
}

Status page_put_collider(Page *page, int object, const Model *model, int collider,
                         const State *state)
{
    const Collider *shape = &model->colliders.items[collider];
    Pose pose = motion_pose(&shape->motion, state->frame / model->fps);
    Table *rows = NULL;
    TRY(tables_open(&page->tables, (TableShape){object, "pose", 3, POSE_UNIT}, 4, &rows));
    for (int k = 0; k < 3; k++) {
        table_set_point(rows, k, pose.turn.rows[k]);
    }
    table_set_point(rows, 3, pose.shift);

    if (shape->kind == COLLIDER_PLANE) {
        return put_plane(&page->tables, object, shape);
    }
    Table *points = NULL;
    TRY(put_shell(&page->tables, object, model, shape, state->frame, &points));
    Pose back = pose_inverse(pose);
    for (int i = 0; i < state->held_points.count; i++) {
        const HeldPoint *held = &state->held_points.items[i];
        if (held->collider == collider && held->point >= 0 && held->point < points->rows) {
            table_set_point(points, held->point, pose_apply(&back, held->position));
        }
    }
    return STATUS_OK;
}
