/* Narain, Samii and O'Brien 2012, section 4, refine by the distance to an obstacle's tangent plane,
 * which also refines cloth that merely lands on a floor, and follows every wobble of a gap. Here
 * the collider's own bends ask for the edges that cloth would need to follow them. */
#include "cloth/remeshing/obstacle_sizing.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "mesh/adjacency.h"
#include "model/collider_pose.h"
#include "model/objects/regions.h"
#include "spatial/closest.h"

/* Radians: a collider that turns more than this at one edge has a crease there, not a curve. */
static const double SHARP_TURN = 0.73;
/* A curve asks for edges this many times longer than `max_angle` would. The sharpest of many edges
 * overstates it, and cloth that does wrap it is refined further for its own curvature. */
static const double LENIENCE = 2.5;
/* A bend is felt as far off as the edge length that it asks for, up to this many `min_edge`. */
static const double MOST_RANGE = 3;
/* A bend stands for gentler ones within this share of their range, and this cosine of their way. */
static const double MERGED_RANGE = 0.5;
static const double MERGED_COSINE = 0.85;
/* A face feels no bend that asks for edges this many times as long as its own. Coarsening takes
 * frames, so it will feel the bend in good time. */
static const double NEEDLESS_SIZE = 1.8;

enum {
    FACES_PER_CHUNK = 256,
    PATCHES_PER_CHUNK = 32,
    TIERS = 4,
};

/* An edge of a collider, across which cloth needs short edges. */
typedef struct Bend {
    Vec3 ends[2];
    Vec3 along; /* of unit length */
    double length;
    Vec3 travel;  /* m, until the next remesh */
    double size;  /* m: the edge length that it asks for */
    double range; /* m: the distance at which it has faded out */
} Bend;

typedef ARRAY(Bend) BendArray;

/* Bends that ask for about one length, so that fine faces pass all the gentle ones by at once. */
typedef struct Tier {
    BendArray list;
    MortonTree tree;
    double least_size; /* m */
} Tier;

typedef struct Bends {
    Tier tiers[TIERS]; /* each for twice the length of the one before */
    Vec3 travel;       /* the trees go with the cloth, so that both sweep less */
    bool found;
} Bends;

struct ObstacleSizer {
    const World *world;
    ARRAY(Bends) still; /* for each cloth, whose settings they depend on */
    Bends moving;
    double seconds;          /* until the next remesh */
    Vec3Array points[2];     /* of one collider, now and then */
    ARRAY(BendArray) chunks; /* of its patches; it never shrinks */
    ARRAY(Sym3) sizing;
};

/* A cloth's face, and the sizing that it has gathered. */
typedef struct SizedFace {
    Vec3 corners[3];
    Vec3 rest[3];
    Vec3 normal; /* of any length */
    Vec3 centre;
    double radius;        /* m, about the centre */
    double needless_size; /* m */
    Vec3 travel;
    Sym3 in_world;
    Sym3 in_rest;
} SizedFace;

Status obstacle_sizer_create(const World *world, ObstacleSizer **sizer)
{
    ObstacleSizer *made = calloc(1, sizeof *made);
    if (!made || array_resize_zeroed(&made->still, world->model->cloths.count) != STATUS_OK) {
        free(made);
        return STATUS_NO_MEMORY;
    }
    made->world = world;
    *sizer = made;
    return STATUS_OK;
}

static void bends_free(Bends *bends)
{
    for (Tier *tier = bends->tiers; tier < bends->tiers + TIERS; tier++) {
        array_free(&tier->list);
        morton_tree_free(&tier->tree);
    }
}

void obstacle_sizer_free(ObstacleSizer *sizer)
{
    if (!sizer) {
        return;
    }
    for (int cloth = 0; cloth < sizer->still.count; cloth++) {
        bends_free(&sizer->still.items[cloth]);
    }
    array_free(&sizer->still);
    bends_free(&sizer->moving);
    for (int chunk = 0; chunk < sizer->chunks.count; chunk++) {
        array_free(&sizer->chunks.items[chunk]);
    }
    array_free(&sizer->points[0], &sizer->points[1], &sizer->chunks, &sizer->sizing);
    free(sizer);
}

/* The radius of the surface's curve across an edge: 0 at a crease or an outline, and infinite
 * where it is flat or has no area to tell by. Winding does not matter. */
static double bend_radius(const Tessellation *collider, const Vec3 *points, int start, int end)
{
    /* A face whose height is under this share of the edge has no direction to speak of. */
    const double sliver = 1e-6;
    Vec3 edge = vec3_sub(points[end], points[start]);
    Vec3 along = vec3_unit(edge);
    Vec3 wings[2];
    int count = 0;
    const Fans *fans = &collider->fans;
    for (int entry = fans->starts.items[start]; entry < fans->starts.items[start + 1]; entry++) {
        const Triangle *face = &collider->faces.items[fans->faces.items[entry]];
        if (count < 2 && triangle_has(face, end)) {
            int tip = face->corners[0] ^ face->corners[1] ^ face->corners[2] ^ start ^ end;
            Vec3 offset = vec3_sub(points[tip], points[start]);
            wings[count] = vec3_across(offset, along);
            if (vec3_length(wings[count++]) <= sliver * vec3_length(edge)) {
                return INFINITY;
            }
        }
    }
    if (count < 2) {
        return 0;
    }
    double lengths[2] = {vec3_length(wings[0]), vec3_length(wings[1])};
    /* Twice the tangent of half the angle, which is about the angle until that is sharp. */
    double turn = 2 * vec3_length(vec3_cross(wings[0], wings[1])) /
                  (lengths[0] * lengths[1] - vec3_dot(wings[0], wings[1]));
    double between_centres = (lengths[0] + lengths[1]) / 3;
    return turn >= 0 && turn <= SHARP_TURN ? between_centres / turn : 0;
}

static inline Vec3 nearest_on_bend(const Bend *bend, Vec3 point)
{
    double reached = vec3_dot(bend->along, vec3_sub(point, bend->ends[0]));
    return vec3_add_scaled(bend->ends[0], bend->along, clamped(reached, 0, bend->length));
}

static bool stands_for(const Bend *kept, const Bend *bend)
{
    bool stands = fabs(vec3_dot(kept->along, bend->along)) > MERGED_COSINE;
    for (int end = 0; end < 2 && stands; end++) {
        stands = vec3_distance(nearest_on_bend(kept, bend->ends[end]), bend->ends[end]) <
                 MERGED_RANGE * bend->range;
    }
    return stands;
}

static double range_of(const Cloth *cloth, double size)
{
    double min_edge = cloth->remesh.min_edge;
    return smaller(size, MOST_RANGE * min_edge) + min_edge + cloth_most_thickness(cloth);
}

/* Writes a patch's bends, sharpest first, and returns their number. */
static int measure_bends(const Tessellation *collider, const Patch *patch, const Cloth *cloth,
                         const Vec3 *const points[2], Bend bends[PATCH_EDGES])
{
    const RemeshSettings *settings = &cloth->remesh;
    int count = 0;
    for (int edge = 0; edge < patch->edge_count; edge++) {
        int start = patch->points[patch->edges[0][edge]];
        int end = patch->points[patch->edges[1][edge]];
        Bend bend = {.ends = {points[0][start], points[0][end]}};
        bend.along = vec3_unit(vec3_sub(bend.ends[1], bend.ends[0]));
        bend.length = vec3_distance(bend.ends[0], bend.ends[1]);
        if (bend.length == 0) {
            continue;
        }
        bend.size =
            larger(LENIENCE * settings->max_angle * bend_radius(collider, points[0], start, end),
                   settings->min_edge);
        if (bend.size >= settings->max_edge) {
            continue;
        }
        bend.range = range_of(cloth, bend.size);
        bend.travel = vec3_lerp(vec3_sub(points[1][start], bend.ends[0]),
                                vec3_sub(points[1][end], bend.ends[1]), 0.5);
        int place = count++;
        for (; place > 0 && bends[place - 1].size > bend.size; place--) {
            bends[place] = bends[place - 1];
        }
        bends[place] = bend;
    }
    return count;
}

static Bounds swept_bounds(const Vec3 *points, int count, Vec3 travel)
{
    Bounds now = bounds_of(points, count);
    return bounds_joined(now, (Bounds){vec3_add(now.low, travel), vec3_add(now.high, travel)});
}

typedef struct BendPass {
    const ContactObject *collider;
    const Patch *patches;
    const Cloth *cloth;
    const Vec3 *points[2];
    Bounds reach; /* of the cloth: no bend outside it is felt */
    BendArray *chunks;
    atomic_bool out_of_memory;
} BendPass;

static void list_bends(void *context, int first, int end)
{
    BendPass *pass = context;
    BendArray *list = &pass->chunks[first / PATCHES_PER_CHUNK];
    list->count = 0;
    for (const Patch *patch = pass->patches + first; patch < pass->patches + end; patch++) {
        Bounds swept = bounds_joined(patch_bounds(patch, pass->points[0]),
                                     patch_bounds(patch, pass->points[1]));
        if (bounds_separation(swept, pass->reach) > 0) {
            continue;
        }
        Bend measured[PATCH_EDGES];
        int count = measure_bends(&pass->collider->tessellation, patch, pass->cloth, pass->points,
                                  measured);
        int own = list->count;
        for (const Bend *bend = measured; bend < measured + count; bend++) {
            bool needed = true;
            for (int kept = own; kept < list->count && needed; kept++) {
                needed = !stands_for(&list->items[kept], bend);
            }
            if (needed && array_push(list, *bend) != STATUS_OK) {
                pass->out_of_memory = true;
            }
        }
    }
}

static Status add_bend(Bends *bends, const Bend *bend, double min_edge)
{
    Tier *tier = &bends->tiers[int_min(ilogb(bend->size / min_edge), TIERS - 1)];
    Bounds swept = swept_bounds(bend->ends, 2, vec3_sub(bend->travel, bends->travel));
    tier->least_size = smaller(bend->size, tier->least_size);
    TRY(morton_tree_add(&tier->tree, bounds_grown(swept, bend->range), tier->list.count));
    return array_push(&tier->list, *bend);
}

static Status add_bends(ObstacleSizer *sizer, BendPass *pass, Bends *bends)
{
    int chunks = (pass->collider->patch_count + PATCHES_PER_CHUNK - 1) / PATCHES_PER_CHUNK;
    TRY(array_grow_zeroed(&sizer->chunks, chunks));
    pass->chunks = sizer->chunks.items;
    pool_run(sizer->world->pool, pass->collider->patch_count, PATCHES_PER_CHUNK, list_bends, pass);
    TRY(pass->out_of_memory ? STATUS_NO_MEMORY : STATUS_OK);
    for (int chunk = 0; chunk < chunks; chunk++) {
        for (int index = 0; index < pass->chunks[chunk].count; index++) {
            TRY(add_bend(bends, &pass->chunks[chunk].items[index], pass->cloth->remesh.min_edge));
        }
    }
    return STATUS_OK;
}

static Status find_bends(ObstacleSizer *sizer, const State *state, const Cloth *cloth, bool moving,
                         Bounds reach, Bends *bends)
{
    const Model *model = sizer->world->model;
    const Surfaces *surfaces = world_surfaces(sizer->world);
    for (Tier *tier = bends->tiers; tier < bends->tiers + TIERS; tier++) {
        tier->list.count = 0;
        tier->least_size = INFINITY;
        morton_tree_clear(&tier->tree);
    }
    for (int index = surfaces->soft_count; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        if (object->is_plane || object->moves != moving) {
            continue;
        }
        BendPass pass = {.collider = object,
                         .patches = surfaces->patches.items + object->first_patch,
                         .cloth = cloth,
                         .points = {object->shape.items, object->shape.items},
                         .reach = reach};
        for (int ahead = 0; moving && ahead < 2; ahead++) {
            TRY(array_resize(&sizer->points[ahead], object->shape.count));
            collider_pose(model, &model->colliders.items[model_object(model, index).index],
                          (state->frame + ahead) / model->fps, sizer->world->pool,
                          sizer->points[ahead].items);
            pass.points[ahead] = sizer->points[ahead].items;
        }
        /* A host gives only the next frame's pose, so later ones are foreseen from that. */
        for (int point = 0; moving && point < object->shape.count; point++) {
            Vec3 *later = &sizer->points[1].items[point];
            *later = vec3_lerp(pass.points[0][point], *later, sizer->seconds * model->fps);
        }
        TRY(add_bends(sizer, &pass, bends));
    }
    for (Tier *tier = bends->tiers; tier < bends->tiers + TIERS; tier++) {
        TRY(morton_tree_pack(&tier->tree));
    }
    bends->found = true;
    return STATUS_OK;
}

/* About how near the face comes to the bend: the moment is that of its centre's closest pass. */
static double least_distance(const SizedFace *face, const Bend *bend)
{
    const Vec3 *corners = face->corners;
    Vec3 centre = face->centre;
    Vec3 travel = vec3_sub(face->travel, bend->travel);
    if (2 * face->radius < bend->range && bend->length < 2 * bend->range) {
        /* Both are small, so treat the face as a ball, and aim it at where the bend is nearest now.
         */
        double ahead = vec3_dot(travel, vec3_sub(nearest_on_bend(bend, centre), centre));
        centre =
            vec3_add_scaled(centre, travel, clamped(ahead / vec3_length_squared(travel), 0, 1));
        return larger(vec3_distance(centre, nearest_on_bend(bend, centre)) - face->radius, 0);
    }
    Vec3 paths[4] = {centre, vec3_add(centre, travel), bend->ends[0], bend->ends[1]};
    Closest pass = pair_closest(PAIR_EDGE_EDGE, paths);
    Vec3 shift = vec3_scale(travel, pass.weights[1]);
    Vec3 on_bend = vec3_lerp(bend->ends[0], bend->ends[1], -pass.weights[3]);
    Vec3 pair[4] = {vec3_sub(on_bend, shift), corners[0], corners[1], corners[2]};
    Closest closest = pair_closest(PAIR_POINT_FACE, pair);
    Vec3 on_face = vec3_add_scaled(on_bend, closest.normal, -closest.distance);
    return vec3_distance(on_face, nearest_on_bend(bend, on_face));
}

/* The gradient, over the rest shape, of the distance along a direction in the world. */
static Vec3 in_rest_space(const SizedFace *face, Vec3 direction)
{
    Vec3 first = vec3_sub(face->rest[1], face->rest[0]);
    Vec3 second = vec3_sub(face->rest[2], face->rest[0]);
    Vec3 across = vec3_cross(first, second);
    Vec3 mixed = vec3_sub(
        vec3_scale(second, vec3_dot(direction, vec3_sub(face->corners[1], face->corners[0]))),
        vec3_scale(first, vec3_dot(direction, vec3_sub(face->corners[2], face->corners[0]))));
    double size = vec3_length_squared(across);
    return size > 0 ? vec3_scale(vec3_cross(mixed, across), 1 / size) : across;
}

/* Adds only what the face lacks across the bend, which is close to a tensor maximum. */
static void feel_bend(SizedFace *face, const Bend *bend)
{
    /* A bend that could add under this share of what it asks is not worth its distance. */
    const double worthwhile = 0.2;
    Vec3 across = vec3_cross(face->normal, bend->along);
    double has = sym3_quadratic(face->in_world, across);
    double scale = vec3_length_squared(across);
    if (has * square(bend->size) >= (1 - worthwhile) * scale) {
        return;
    }
    /* Level near the bend, so that the wobble of a gap changes nothing. */
    double fade = clamped(2 - 2 * least_distance(face, bend) / bend->range, 0, 1);
    double lacks = (square(fade / bend->size) - has / scale) / scale;
    if (lacks > 0) {
        face->in_world = sym3_add(face->in_world, sym3_outer(across, lacks));
        face->in_rest = sym3_add(face->in_rest, sym3_outer(in_rest_space(face, across), lacks));
    }
}

static Status feel_bends(const Bends *bends, SizedFace *face, IntArray *near)
{
    Bounds swept = swept_bounds(face->corners, 3, vec3_sub(face->travel, bends->travel));
    for (const Tier *tier = bends->tiers; tier < bends->tiers + TIERS; tier++) {
        near->count = 0;
        TRY(tier->least_size < face->needless_size ? morton_tree_find(&tier->tree, swept, near)
                                                   : STATUS_OK);
        for (int entry = 0; entry < near->count; entry++) {
            const Bend *bend = &tier->list.items[near->items[entry]];
            if (bend->size < face->needless_size) {
                feel_bend(face, bend);
            }
        }
    }
    return STATUS_OK;
}

static double least_size(const Bends *bends)
{
    double least = INFINITY;
    for (const Tier *tier = bends->tiers; tier < bends->tiers + TIERS; tier++) {
        least = smaller(tier->least_size, least);
    }
    return least;
}

static double needless_size(const Mesh *mesh, FaceHandle handle)
{
    const VertHandle *verts = mesh_face(mesh, handle)->verts;
    double longest = 0; /* squared */
    for (int side = 0; side < 3; side++) {
        Vec3 edge = vec3_sub(mesh_vert(mesh, verts[side])->rest,
                             mesh_vert(mesh, verts[(side + 1) % 3])->rest);
        longest = larger(vec3_length_squared(edge), longest);
    }
    return NEEDLESS_SIZE * sqrt(longest);
}

static void read_face(const Mesh *mesh, FaceHandle handle, double seconds, SizedFace *face)
{
    for (int corner = 0; corner < 3; corner++) {
        const Vert *vert = mesh_vert(mesh, mesh_face(mesh, handle)->verts[corner]);
        const Node *node = mesh_node(mesh, vert->node);
        face->corners[corner] = node->position;
        face->rest[corner] = vert->rest;
        face->centre = vec3_add_scaled(face->centre, node->position, 1.0 / 3);
        face->travel = vec3_add_scaled(face->travel, node->velocities[VELOCITY_NOW], seconds / 3);
    }
    for (int corner = 0; corner < 3; corner++) {
        face->radius = larger(vec3_distance(face->corners[corner], face->centre), face->radius);
    }
    face->normal = triangle_cross(face->corners[0], face->corners[1], face->corners[2]);
}

typedef struct SizingPass {
    const ObstacleSizer *sizer;
    const Mesh *mesh;
    const Bends *still;
    double least_size; /* m */
    atomic_bool out_of_memory;
} SizingPass;

static void size_faces(void *context, int first, int end)
{
    SizingPass *pass = context;
    const ObstacleSizer *sizer = pass->sizer;
    IntArray near = {0};
    for (FaceHandle handle = mesh_face_from(pass->mesh, (uint32_t)first);
         HANDLE_IS_SET(handle) && (int)handle.index < end;
         handle = mesh_face_from(pass->mesh, handle.index + 1)) {
        double needless = needless_size(pass->mesh, handle);
        if (pass->least_size >= needless) {
            continue;
        }
        SizedFace face = {.needless_size = needless};
        read_face(pass->mesh, handle, sizer->seconds, &face);
        if (feel_bends(pass->still, &face, &near) != STATUS_OK ||
            feel_bends(&sizer->moving, &face, &near) != STATUS_OK) {
            pass->out_of_memory = true;
        }
        sizer->sizing.items[handle.index] = face.in_rest;
    }
    array_free(&near);
}

/* Gives the box within which it may feel a bend. */
static Bounds follow_cloth(const Mesh *mesh, const Cloth *cloth, double seconds, Vec3 *mean_travel)
{
    Bounds bounds = bounds_at(mesh_node(mesh, mesh_node_from(mesh, 0))->position);
    Vec3 sum = {0};
    FOR_EACH_NODE (mesh, handle) {
        const Node *node = mesh_node(mesh, handle);
        Vec3 travel = vec3_scale(node->velocities[VELOCITY_NOW], seconds);
        bounds = bounds_with(bounds_with(bounds, node->position), vec3_add(node->position, travel));
        sum = vec3_add(sum, travel);
    }
    *mean_travel = vec3_scale(sum, 1.0 / mesh->nodes.count);
    return bounds_grown(bounds, range_of(cloth, INFINITY));
}

Status obstacle_sizing(ObstacleSizer *sizer, const State *state, int cloth, int frames,
                       const Sym3 **sizing)
{
    const Model *model = sizer->world->model;
    const Cloth *own = &model->cloths.items[cloth];
    const Mesh *mesh = &state->meshes.items[cloth];
    Bends *still = &sizer->still.items[cloth];
    *sizing = NULL;
    sizer->seconds = frames / model->fps;
    Bounds everywhere = bounds_grown((Bounds){0}, INFINITY);
    TRY(still->found ? STATUS_OK : find_bends(sizer, state, own, false, everywhere, still));
    Bounds reach = follow_cloth(mesh, own, sizer->seconds, &sizer->moving.travel);
    TRY(find_bends(sizer, state, own, true, reach, &sizer->moving));
    SizingPass pass = {sizer, mesh, still, smaller(least_size(still), least_size(&sizer->moving)),
                       false};
    if (isinf(pass.least_size)) {
        return STATUS_OK;
    }
    TRY(array_resize_zeroed(&sizer->sizing, mesh->faces.slots));
    pool_run(sizer->world->pool, mesh->faces.slots, FACES_PER_CHUNK, size_faces, &pass);
    if (pass.out_of_memory) {
        return STATUS_NO_MEMORY;
    }
    *sizing = sizer->sizing.items;
    return STATUS_OK;
}
