/* A field's load is the mesh's area in its metric, to which the number of faces is proportional.
 * The Verts hold the last field, so the mesh itself tells how many faces a load gives, and nothing
 * else is remembered between frames. */
#include "remesh/sizing/budget.h"

/* Shares of `max_faces`. Between the least and all of it the load is held as it is; without that
 * band the mesh would hunt about the aim for ever. */
static const double AIMED_SHARE = 0.93;
static const double LEAST_SHARE = 0.85;

/* A face's area in the metric, on the low side, so that a guess rather falls short of the aim. */
static const double FACE_LOAD = 0.17;

/* Of the load that the budget should bear. What still has too many faces there is held by edges
 * that are kept, and a coarser field would change nothing. */
static const double LEAST_LOAD_SHARE = 1.0 / 16;

/* Of an even mesh's edge. A crease asks for edges as fine as are allowed, and with no such floor a
 * few creases would take the whole budget. */
static const double FINEST_SHARE = 0.25;

/* The most that memory adds to a load, as a factor. */
static const double MEMORY_FACTOR = 4;
static const double LOAD_ROUNDING = 1e-9;

/* Radians: a coarse face may turn this far from the input, and still looks the same way. */
static const double WIDEST_TURN = PI / 3;

enum {
    TRIALS = 6,
    ENFORCING_ROUNDS = 40,
};

static double vert_load(const VertSample *sample, Sym3 sizing)
{
    Eigen2 eigen = sym2_eigen(sym2_from_space(sizing, axes_around(vec3_unit(sample->normal))));
    return sample->area / 3 * sqrt(larger(eigen.high * eigen.low, 0));
}

/* With a `scale` of 0, of the field that the Verts have. */
static double load_at(const Sizer *sizer, const Mesh *mesh, SizingMemory memory, double scale)
{
    double load = 0;
    FOR_EACH_VERT (mesh, handle) {
        const VertSample *sample = &sizer->verts.items[handle.index];
        Sym3 old = mesh_vert(mesh, handle)->sizing;
        if (sample->area > 0) {
            load += vert_load(sample, scale > 0 ? vert_sizing(sample, scale, old, memory) : old);
        }
    }
    return load;
}

static double least_load(const RemeshJob *job)
{
    return LEAST_LOAD_SHARE * FACE_LOAD * job->settings.max_faces;
}

static double allowed_load(const Sizer *sizer, const RemeshJob *job)
{
    double load = load_at(sizer, job->mesh, SIZING_AFRESH, 0);
    int faces = load > 0 ? job->mesh->faces.count : 0;
    if (faces < LEAST_SHARE * job->settings.max_faces) {
        load += FACE_LOAD * (AIMED_SHARE * job->settings.max_faces - faces);
    }
    return larger(load, least_load(job)) * (1 + LOAD_ROUNDING);
}

/* By false position. A load that fell short every frame would wear the mesh away. */
static double largest_scale(const Sizer *sizer, const RemeshJob *job, SizingMemory memory)
{
    double allowed = allowed_load(sizer, job);
    double high = smaller(allowed / load_at(sizer, job->mesh, SIZING_AFRESH, 1), 1);
    double excess = load_at(sizer, job->mesh, memory, high) - allowed;
    if (memory == SIZING_AFRESH || excess <= 0) {
        return high;
    }
    double low = high / MEMORY_FACTOR;
    double shortfall = allowed - load_at(sizer, job->mesh, memory, low);
    double scale = low;
    for (int trial = 0; trial < TRIALS && shortfall > 0; trial++) {
        scale = low + (high - low) * shortfall / (shortfall + excess);
        double miss = load_at(sizer, job->mesh, memory, scale) - allowed;
        *(miss > 0 ? &high : &low) = scale;
        *(miss > 0 ? &excess : &shortfall) = fabs(miss);
    }
    return scale;
}

void budget_fit(Sizer *sizer, const RemeshJob *job, SizingMemory memory)
{
    sizer->scale = 1;
    if (job->settings.max_faces > 0) {
        sizer->scale = largest_scale(sizer, job, memory);
        sizer->load = load_at(sizer, job->mesh, memory, sizer->scale);
    }
}

static double widened_angle(double angle, double stretch)
{
    return larger(angle, smaller(angle * stretch, WIDEST_TURN));
}

/* m: the limit on edges at which an even mesh has the aimed faces. */
static double even_edge(RemeshSettings settings, double area)
{
    return sqrt(area / (TYPICAL_FACE_AREA * AIMED_SHARE * settings.max_faces));
}

void remesh_limit_finest(RemeshSettings *settings, double area)
{
    if (settings->max_faces > 0) {
        settings->min_edge = larger(settings->min_edge, FINEST_SHARE * even_edge(*settings, area));
        settings->max_edge = larger(settings->max_edge, settings->min_edge);
    }
}

void budget_loosen(Remesher *remesher)
{
    RemeshSettings settings = remesher->job->settings;
    double stretch = 1 / sqrt(remesher->sizer.scale);
    if (stretch > 1) {
        double even = even_edge(settings, remesher->reference->rest_area);
        remesher->tolerance = INPUT_TOLERANCE * larger(stretch * settings.min_edge, even);
        remesher->least_cosine = cos(widened_angle(settings.max_angle, stretch));
    }
}

Status budget_enforce(Remesher *remesher)
{
    Mesh *mesh = remesher->mesh;
    int limit = remesher->job->settings.max_faces;
    Sizer *sizer = &remesher->sizer;
    for (int round = 0; round < ENFORCING_ROUNDS && limit > 0 && mesh->faces.count > limit;
         round++) {
        double factor = AIMED_SHARE * limit / mesh->faces.count;
        factor = larger(factor, least_load(remesher->job) / sizer->load);
        if (factor >= 1 - 2 * LOAD_ROUNDING) {
            break;
        }
        FOR_EACH_VERT (mesh, handle) {
            Vert *vert = mesh_vert(mesh, handle);
            vert->sizing = sym3_scale(vert->sizing, factor);
        }
        sizer->scale *= factor;
        sizer->load *= factor;
        budget_loosen(remesher);
        TRY(collapse_short_edges(remesher));
    }
    return STATUS_OK;
}

bool budget_lengthen(RemeshSettings *settings, double faces)
{
    if (settings->max_faces == 0 || faces <= AIMED_SHARE * settings->max_faces) {
        return false;
    }
    double stretch = sqrt(faces / (AIMED_SHARE * settings->max_faces));
    settings->min_edge *= stretch;
    settings->min_edge_v *= stretch;
    settings->max_angle = widened_angle(settings->max_angle, stretch);
    return true;
}
