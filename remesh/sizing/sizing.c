/* Narain, Samii and O'Brien 2012, section 4, with the buckling of Narain, Pfaff and O'Brien 2013.
 * Terms are taken for each Face, joined by a tensor maximum, limited, and averaged to the Verts. */
#include "remesh/sizing/sizing.h"

#include <string.h>

#include "remesh/flat_fan.h"

/* m/s: how much the velocity may change over one edge. */
static const double VELOCITY_STEP = 0.75;

/* Curvature is averaged about each Vert, which blunts a fold's crest. Aiming at this share of
 * `max_angle` keeps nine faces in ten of a drape under it. */
static const double ANGLE_MARGIN = 0.85;

/* m^2: compression of 1% asks for edges of 35 mm. Thin cloth buckles finer than that, but coarse
 * faces are compressed whenever they cut across a fold, so this only has to let folds begin. */
static const double LEAST_BUCKLING = 1.2e-5;

/* The share of a sizing that is no longer needed which moving cloth forgets in one remesh. */
static const double FADING = 0.5;

/* Cloth that turns or deforms slower than this, in 1/s, forgets slower in proportion. */
static const double STILL_RATE = 0.5;

/* Where cloth turns faster than this, in 1/s, a fold has passed on before the next remesh. A sizing
 * that chased each would be late and mostly noise. So that cloth aims at this share of `max_angle`
 * and forgets this share, which leaves it the envelope of the folds that come by. */
static const double FLUTTER_RATE = 8;
static const double FLUTTER_MARGIN = 1.2;
static const double FLUTTER_FADING = 0.3;

/* Still cloth forgets only while its sizing is more than this times what it needs. */
static const double STILL_MARGIN = 1.8;

enum {
    CHUNK = 256,
    /* To sum at the Verts, each thread reads all Faces and adds to its own range of Verts, so the
     * order of each sum is fixed. More threads than this would mostly read. */
    MOST_RANGES = 6,
};

typedef struct Buckling {
    double area; /* m^2: as a RemeshJob's */
    double root; /* m */
} Buckling;

typedef struct SizingRun {
    Sizer *sizer;
    const RemeshJob *job;
    SizingMemory memory;
    Buckling buckling; /* of a job that has no traits */
} SizingRun;

static Buckling buckling_from(double asked)
{
    double area = larger(asked, LEAST_BUCKLING);
    return (Buckling){area, sqrt(area)};
}

void sizer_free(Sizer *sizer)
{
    array_free(&sizer->faces, &sizer->edges, &sizer->verts);
}

/* A Face's second and third corners in its own axes are (base, 0) and (along, height). */
typedef struct Layout {
    double inverse_base, along, inverse_height;
} Layout;

/* F^T F, for the gradient F of the values at the corners. */
static Sym2 gradient_squared(Layout layout, Vec3 first, Vec3 second, Vec3 third)
{
    Vec3 x = vec3_scale(vec3_sub(second, first), layout.inverse_base);
    Vec3 y = vec3_add_scaled(vec3_sub(third, first), x, -layout.along);
    return sym2_gram(x, vec3_scale(y, layout.inverse_height));
}

static void sample_face(const Mesh *mesh, const Face *face, FaceSample *sample)
{
    Vec3 rests[3];
    const Node *nodes[3];
    for (int corner = 0; corner < 3; corner++) {
        const Vert *vert = mesh_vert(mesh, face->verts[corner]);
        sample->verts[corner] = (int)face->verts[corner].index;
        rests[corner] = vert->rest;
        nodes[corner] = mesh_node(mesh, vert->node);
    }
    Vec3 base = vec3_sub(rests[1], rests[0]);
    Vec3 side = vec3_sub(rests[2], rests[0]);
    Vec3 cross = vec3_cross(base, side);
    double base_length = vec3_length(base);
    double cross_length = vec3_length(cross);
    double inverse_cross = 1 / cross_length;
    Layout layout = {1 / base_length, 0, base_length * inverse_cross};
    sample->area = cross_length / 2;
    sample->rest_normal = vec3_scale(cross, inverse_cross);
    sample->axes.x = vec3_scale(base, layout.inverse_base);
    sample->axes.y = vec3_cross(sample->rest_normal, sample->axes.x);
    layout.along = vec3_dot(side, sample->axes.x);

    Vec3 points[3] = {nodes[0]->position, nodes[1]->position, nodes[2]->position};
    Vec3 world_cross = triangle_cross(points[0], points[1], points[2]);
    sample->world_normal = vec3_unit(world_cross);
    sample->world_area = vec3_length(world_cross) / 2;
    Sym2 stretch = gradient_squared(layout, points[0], points[1], points[2]);
    sample->compression = sym2_scale(sym2_sub((Sym2){1, 1, 0}, stretch), 0.5);
    sample->shear =
        gradient_squared(layout, nodes[0]->velocities[VELOCITY_NOW],
                         nodes[1]->velocities[VELOCITY_NOW], nodes[2]->velocities[VELOCITY_NOW]);
}

static void sample_faces(void *context, int first, int end)
{
    const SizingRun *run = context;
    const Mesh *mesh = run->job->mesh;
    for (int slot = first; slot < end; slot++) {
        FaceHandle face = {(uint32_t)slot, mesh->faces.generations[slot]};
        run->sizer->faces.items[slot].area = 0;
        if (mesh_has_face(mesh, face)) {
            sample_face(mesh, mesh_face(mesh, face), &run->sizer->faces.items[slot]);
        }
    }
}

/* Twice the tangent of half the dihedral angle, which is the angle itself for gentle folds. It
 * stops growing at about 160 degrees. */
static double turn_between(Vec3 normal, Vec3 neighbour, Vec3 along)
{
    double sine = vec3_dot(vec3_cross(normal, neighbour), along) / vec3_length(along);
    double turn = 2 * sine / larger(1 + vec3_dot(normal, neighbour), 0.05);
    return isfinite(turn) ? turn : 0;
}

/* An edge turns the normal across itself; each end has half of it, on each side of a seam half of
 * that (Cohen-Steiner and Morvan 2003). */
static Sym3 edge_bend(const SizingRun *run, const Edge *edge)
{
    const Mesh *mesh = run->job->mesh;
    bool seam = HANDLE_IS_SET(edge->twin);
    FaceHandle across = seam ? mesh_edge(mesh, edge->twin)->faces[0] : edge->faces[1];
    const FaceSample *own = &run->sizer->faces.items[edge->faces[0].index];
    const FaceSample *other = &run->sizer->faces.items[across.index];
    const Vert *from = mesh_vert(mesh, edge->verts[0]);
    const Vert *to = mesh_vert(mesh, edge->verts[1]);
    Vec3 along = vec3_sub(to->rest, from->rest);
    Vec3 world_along =
        vec3_sub(mesh_node(mesh, to->node)->position, mesh_node(mesh, from->node)->position);
    double turn = turn_between(own->world_normal, other->world_normal, world_along);
    if (!run->job->reference->flat && !(edge->flags & EDGE_SEWN)) {
        /* The tangent of a difference. */
        double rest = turn_between(own->rest_normal, other->rest_normal, along);
        turn = (turn - rest) / larger(1 + turn * rest / 4, 0.05);
    }
    return sym3_outer(vec3_cross(own->rest_normal, along),
                      turn / ((seam ? 4 : 2) * vec3_length(along)));
}

static void sample_edges(void *context, int first, int end)
{
    const SizingRun *run = context;
    const Mesh *mesh = run->job->mesh;
    for (int slot = first; slot < end; slot++) {
        EdgeHandle handle = {(uint32_t)slot, mesh->edges.generations[slot]};
        const Edge *edge = mesh_has_edge(mesh, handle) ? mesh_edge(mesh, handle) : NULL;
        EdgeSample *sample = &run->sizer->edges.items[slot];
        if (edge && !edge_is_thread(edge) && !edge_is_boundary(edge)) {
            *sample = (EdgeSample){{(int)edge->verts[0].index, (int)edge->verts[1].index},
                                   edge_bend(run, edge)};
        } else {
            *sample = (EdgeSample){0};
        }
    }
}

static bool is_within(int slot, int first, int end)
{
    return (unsigned)(slot - first) < (unsigned)(end - first);
}

static void gather_curvatures(void *context, int first, int end)
{
    const SizingRun *run = context;
    const Sizer *sizer = run->sizer;
    const Mesh *mesh = run->job->mesh;
    VertSample *verts = sizer->verts.items;
    memset(verts + first, 0, (size_t)(end - first) * sizeof *verts);
    for (int slot = 0; slot < sizer->faces.count; slot++) {
        const FaceSample *face = &sizer->faces.items[slot];
        for (int corner = 0; corner < 3 && face->area > 0; corner++) {
            if (is_within(face->verts[corner], first, end)) {
                verts[face->verts[corner]].area += face->area;
            }
        }
    }
    for (int slot = 0; slot < sizer->edges.count; slot++) {
        const EdgeSample *edge = &sizer->edges.items[slot];
        for (int side = 0; side < 2; side++) {
            if (is_within(edge->verts[side], first, end)) {
                Sym3 *sum = &verts[edge->verts[side]].curvature;
                *sum = sym3_add(*sum, edge->bend);
            }
        }
    }
    for (int slot = first; slot < end; slot++) {
        VertSample *vert = &verts[slot];
        if (vert->area > 0) {
            VertHandle handle = mesh_vert_from(mesh, (uint32_t)slot);
            vert->input_curvature =
                reference_curvature(run->job->reference, mesh_vert(mesh, handle)->address);
            vert->curvature =
                sym3_add(sym3_scale(vert->curvature, 3 / vert->area), vert->input_curvature);
        }
    }
}

/* In 1/m^2: the mean over its corners, so that folds which turn both ways do not cancel. */
static Sym2 curvature_squared(const SizingRun *run, const FaceSample *face, bool of_input)
{
    Sym2 sum = {0};
    for (int corner = 0; corner < 3; corner++) {
        const VertSample *vert = &run->sizer->verts.items[face->verts[corner]];
        Sym3 curvature = of_input ? vert->input_curvature : vert->curvature;
        sum = sym2_add(sum, sym2_square(sym2_from_space(curvature, face->axes)));
    }
    return sym2_scale(sum, 1.0 / 3);
}

/* A sheet with curvature k across its load buckles, at any wavelength, only above a strain of
 * 2 k sqrt(buckling). */
static Sym2 compression_term(Buckling buckling, Sym2 compression, Sym2 curvature)
{
    Eigen2 strains = sym2_eigen(compression);
    if (strains.high <= 0) {
        return (Sym2){0};
    }
    double along_high = sym2_inner(curvature, strains.axis);
    double along_low = sym2_trace(curvature) - along_high;
    strains.high -= 2 * buckling.root * sqrt(larger(along_low, 0));
    strains.low -= 2 * buckling.root * sqrt(larger(along_high, 0));
    strains.high = larger(strains.high, 0) / buckling.area;
    strains.low = larger(strains.low, 0) / buckling.area;
    return sym2_from_eigen(strains);
}

double remesh_detail_for(RemeshSettings settings, double length)
{
    if (length >= settings.max_edge || length <= settings.min_edge) {
        return length < settings.max_edge;
    }
    return log(length / settings.max_edge) / log(settings.min_edge / settings.max_edge);
}

/* In m. Each step of detail shortens edges by one factor, and the corner that asks most decides. */
static double longest_wanted(const RemeshJob *job, const FaceSample *face)
{
    double detail = 0;
    for (int corner = 0; job->detail && corner < 3; corner++) {
        Address address =
            mesh_vert(job->mesh, mesh_vert_from(job->mesh, (uint32_t)face->verts[corner]))->address;
        const int *positions = job->reference->surface.faces.items[address.face].corners;
        double own = 0;
        for (int share = 0; share < 3; share++) {
            own += address.weights[share] * job->detail[positions[share]];
        }
        detail = larger(detail, own);
    }
    RemeshSettings limits = job->settings;
    return detail > 0 ? larger(limits.max_edge * pow(limits.min_edge / limits.max_edge, detail),
                               limits.min_edge)
                      : limits.max_edge;
}

/* What a face's sizing needs of its fabric. */
typedef struct Loading {
    Sym2 compression;
    Buckling buckling;
    double notch_strain;
} Loading;

/* With S for the scaling and C for the squared stretch from rest space, that from the scaled face
 * is S^-1 C S^-1. */
static Sym2 scaled_compression(Sym2 compression, Sym2 scaling)
{
    Sym2 c = sym2_sub((Sym2){1, 1, 0}, sym2_scale(compression, 2));
    Sym2 s = sym2_scale((Sym2){scaling.yy, scaling.xx, -scaling.xy},
                        1 / (scaling.xx * scaling.yy - square(scaling.xy)));
    Sym2 stretch = {
        sym2_inner(c, (Sym2){square(s.xx), square(s.xy), s.xx * s.xy}),
        sym2_inner(c, (Sym2){square(s.xy), square(s.yy), s.xy * s.yy}),
        sym2_inner(c, (Sym2){s.xx * s.xy, s.xy * s.yy, (s.xx * s.yy + square(s.xy)) / 2}),
    };
    return sym2_scale(sym2_sub((Sym2){1, 1, 0}, stretch), 0.5);
}

static Loading loading_of(const SizingRun *run, int slot)
{
    const RemeshJob *job = run->job;
    const FaceSample *face = &run->sizer->faces.items[slot];
    if (!job->traits.of) {
        return (Loading){face->compression, run->buckling, job->notch_strain};
    }
    FaceCorners corners = mesh_corners(job->mesh, mesh_face_from(job->mesh, (uint32_t)slot));
    FaceTraits traits = job->traits.of(job->traits.context, corners.verts);
    return (Loading){
        scaled_compression(face->compression, sym2_from_space(traits.scaling, face->axes)),
        buckling_from(traits.buckling), traits.notch_strain};
}

static bool is_at_strained_notch(const RemeshJob *job, const FaceSample *face,
                                 const Loading *loading)
{
    if (loading->notch_strain == 0 ||
        1 - 2 * sym2_eigen(loading->compression).low < square(1 + loading->notch_strain)) {
        return false;
    }
    bool found = false;
    for (int corner = 0; corner < 3 && !found; corner++) {
        VertHandle vert = mesh_vert_from(job->mesh, (uint32_t)face->verts[corner]);
        found = node_is_notch(job->mesh, mesh_node_of(job->mesh, vert));
    }
    return found;
}

/* From 0 to 1. `shear` is the trace of a sample's. */
static double flutter_of(double shear)
{
    return smaller(shear / square(FLUTTER_RATE), 1);
}

static Sym3 face_sizing(const SizingRun *run, int slot)
{
    const RemeshJob *job = run->job;
    const FaceSample *face = &run->sizer->faces.items[slot];
    Loading loading = loading_of(run, slot);
    if (is_at_strained_notch(job, face, &loading)) {
        return sym3_isotropic(1 / square(job->settings.min_edge));
    }
    Sym2 curvature = curvature_squared(run, face, false);
    Sym2 sizing = job->is_prestrained
                      ? (Sym2){0}
                      : compression_term(loading.buckling, loading.compression, curvature);
    if (!job->reference->flat) {
        curvature = sym2_max(curvature, curvature_squared(run, face, true));
    }
    double margin =
        ANGLE_MARGIN + (FLUTTER_MARGIN - ANGLE_MARGIN) * flutter_of(sym2_trace(face->shear));
    sizing = sym2_max(sizing, sym2_scale(curvature, 1 / square(margin * job->settings.max_angle)));
    sizing = sym2_max(sizing, sym2_scale(face->shear, 1 / square(VELOCITY_STEP)));
    if (job->extra_sizing) {
        sizing = sym2_max(sizing, sym2_from_space(job->extra_sizing[slot], face->axes));
    }
    Eigen2 eigen = sym2_eigen(sizing);
    double coarsest = 1 / square(longest_wanted(job, face));
    eigen.high = clamped(eigen.high, coarsest, 1 / square(job->settings.min_edge));
    eigen.low = clamped(eigen.low, larger(coarsest, square(job->settings.min_aspect) * eigen.high),
                        eigen.high);
    /* Along the normal too, or edges would seem shorter where the rest shape turns. */
    return sym3_add(sym2_to_space(sym2_from_eigen(eigen), face->axes),
                    sym3_outer(face->rest_normal, eigen.low));
}

static void size_faces(void *context, int first, int end)
{
    const SizingRun *run = context;
    for (int slot = first; slot < end; slot++) {
        if (run->sizer->faces.items[slot].area > 0) {
            run->sizer->faces.items[slot].sizing = face_sizing(run, slot);
        }
    }
}

static void gather_sizings(void *context, int first, int end)
{
    const Sizer *sizer = context;
    for (int slot = 0; slot < sizer->faces.count; slot++) {
        const FaceSample *face = &sizer->faces.items[slot];
        for (int corner = 0; corner < 3 && face->area > 0; corner++) {
            if (!is_within(face->verts[corner], first, end)) {
                continue;
            }
            VertSample *vert = &sizer->verts.items[face->verts[corner]];
            bool mirrored = vec3_dot(vert->normal, face->rest_normal) < 0;
            vert->normal = vec3_add_scaled(vert->normal, face->rest_normal,
                                           mirrored ? -face->area : face->area);
            vert->shear += face->area * sym2_trace(face->shear);
            vert->sizing = sym3_add(vert->sizing, sym3_scale(face->sizing, face->area));
        }
    }
}

/* Each remesh disturbs the next sizing field, so a mesh that simply followed it would never rest.
 * Refining is at once; coarsening is gradual, and within a margin stops when the cloth does. */
static Sym3 with_memory(const VertSample *sample, Sym3 wanted, Sym3 old)
{
    Axes axes = axes_around(vec3_unit(sample->normal));
    Sym2 needed = sym2_from_space(wanted, axes);
    Sym2 spare = sym2_positive_part(sym2_sub(sym2_from_space(old, axes), needed));
    double activity = smaller(sqrt(sample->shear / sample->area) / STILL_RATE, 1);
    if (sym2_trace(spare) > (STILL_MARGIN - 1) * sym2_trace(needed)) {
        activity = 1;
    }
    double fading = FADING + (FLUTTER_FADING - FADING) * flutter_of(sample->shear / sample->area);
    return sym3_add(wanted, sym2_to_space(sym2_scale(spare, 1 - fading * activity), axes));
}

Sym3 vert_sizing(const VertSample *sample, double scale, Sym3 old, SizingMemory memory)
{
    Sym3 wanted = sym3_scale(sample->sizing, scale / sample->area);
    return memory == SIZING_FADING ? with_memory(sample, wanted, old) : wanted;
}

static void size_verts(void *context, int first, int end)
{
    const SizingRun *run = context;
    const Mesh *mesh = run->job->mesh;
    for (int slot = first; slot < end; slot++) {
        const VertSample *sample = &run->sizer->verts.items[slot];
        if (sample->area > 0) {
            Vert *vert = mesh_vert(mesh, mesh_vert_from(mesh, (uint32_t)slot));
            vert->sizing = vert_sizing(sample, run->sizer->scale, vert->sizing, run->memory);
        }
    }
}

Status sample_sizing(Sizer *sizer, const RemeshJob *job)
{
    const Mesh *mesh = job->mesh;
    TRY(array_resize(&sizer->faces, mesh->faces.slots));
    TRY(array_resize(&sizer->edges, mesh->edges.slots));
    TRY(array_resize(&sizer->verts, mesh->verts.slots));
    SizingRun run = {sizer, job, SIZING_AFRESH, buckling_from(job->buckling)};
    pool_run(job->pool, sizer->faces.count, CHUNK, sample_faces, &run);
    pool_run(job->pool, sizer->edges.count, CHUNK, sample_edges, &run);
    int range = CHUNK + sizer->verts.count / int_min(pool_threads(job->pool), MOST_RANGES);
    pool_run(job->pool, sizer->verts.count, range, gather_curvatures, &run);
    pool_run(job->pool, sizer->faces.count, CHUNK, size_faces, &run);
    pool_run(job->pool, sizer->verts.count, range, gather_sizings, sizer);
    return STATUS_OK;
}

void apply_sizing(Sizer *sizer, const RemeshJob *job, SizingMemory memory)
{
    SizingRun run = {.sizer = sizer, .job = job, .memory = memory};
    pool_run(job->pool, sizer->verts.count, CHUNK, size_verts, &run);
}
