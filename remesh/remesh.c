#include "remesh/remesh.h"

#include <stdlib.h>

#include "remesh/sizing/budget.h"

/* The gap between the two lengths, and the band, keep a mesh from going back and forth. */
static const Rules ADAPTIVE_RULES = {.split_above = 1, .collapse_below = 0.9, .flip_band = 0.3};

/* Adaptive cloth is at its finest only in places, so `min_edge` is refused only when it would
 * take this many faces everywhere. */
static const double ABSURD_FACES = 1e9;

enum {
    /* The first sizing fields of a start tell more of the input's triangles than of its shape. */
    FRESH_ROUNDS = 3,
    START_ROUNDS = 40,
    BUDGET_TRIES = 6, /* of a static remesh */
};

Status remesher_create(Remesher **remesher)
{
    *remesher = calloc(1, sizeof **remesher);
    return *remesher ? STATUS_OK : STATUS_NO_MEMORY;
}

void remesher_free(Remesher *remesher)
{
    if (!remesher) {
        return;
    }
    array_free(&remesher->flips, &remesher->splits, &remesher->spares, &remesher->waiting_flips,
               &remesher->waiting_splits, &remesher->waiting_spares);
    batch_free(&remesher->batch);
    node_queue_free(&remesher->touched);
    node_queue_free(&remesher->collapses);
    array_free(&remesher->round, &remesher->order, &remesher->marks, &remesher->flood,
               &remesher->bends, &remesher->newly_touched);
    mesh_diff_free(&remesher->diff);
    search_free(&remesher->search);
    sizer_free(&remesher->sizer);
    free(remesher);
}

static Status check_length(const char *name, double length, Error *error)
{
    if (!(length > 0 && isfinite(length))) {
        return FAIL(error, STATUS_BAD_INPUT, "%s must be a length above 0, not %g", name, length);
    }
    return STATUS_OK;
}

/* m^2. Of two lengths, one that is longer than the mesh saves no more faces; so the mesh counts as
 * that long. */
static double area_to_cover(const Reference *reference, RemeshSettings settings)
{
    double longer = settings.min_edge_v > 0 ? larger(settings.min_edge, settings.min_edge_v) : 0;
    return larger(reference->rest_area, longer * sqrt(reference->rest_area));
}

double remesh_even_faces(double area, double edge)
{
    return area / (TYPICAL_FACE_AREA * square(edge));
}

static double faces_at(const Reference *reference, RemeshSettings settings, double length)
{
    return remesh_even_faces(area_to_cover(reference, settings), length);
}

double remesh_least_faces(const Reference *reference, RemeshSettings settings)
{
    double length =
        settings.mode == REMESH_STATIC ? static_edge_length(settings) : settings.max_edge;
    return settings.mode == REMESH_OFF ? 0 : faces_at(reference, settings, length);
}

static Status check_face_count(const Reference *reference, RemeshSettings settings,
                               const char *name, double length, double limit, Error *error)
{
    double faces = faces_at(reference, settings, length);
    if (!(faces <= limit) && settings.max_faces == 0) {
        return FAIL(
            error, STATUS_BAD_INPUT,
            "%s of %g m would need about %.2g faces on this mesh's %.3g m^2, past the limit "
            "of %.0f; use at least %.2g, set max_faces, or check the mesh's units",
            name, length, faces, reference->rest_area, limit, 1.05 * length * sqrt(faces / limit));
    }
    return STATUS_OK;
}

static Status check_static(const Reference *reference, RemeshSettings settings, Error *error)
{
    if (settings.min_edge_v != 0) {
        TRY(check_length("the edge length along v", settings.min_edge_v, error));
        if (!reference_has_uvs(reference)) {
            return FAIL(error, STATUS_BAD_INPUT,
                        "two edge lengths apply along u and v, but the mesh has no UVs; give one");
        }
    }
    return check_face_count(reference, settings, "an edge length", static_edge_length(settings),
                            FACE_LIMIT, error);
}

static Status check_dynamic(const Reference *reference, RemeshSettings settings, Error *error)
{
    TRY(check_length("max_edge", settings.max_edge, error));
    if (settings.min_edge > settings.max_edge) {
        return FAIL(error, STATUS_BAD_INPUT, "min_edge (%g) is above max_edge (%g)",
                    settings.min_edge, settings.max_edge);
    }
    if (!(settings.min_aspect > 0 && settings.min_aspect <= 1)) {
        return FAIL(error, STATUS_BAD_INPUT, "min_aspect must be above 0 and at most 1, not %g",
                    settings.min_aspect);
    }
    TRY(check_face_count(reference, settings, "a max_edge", settings.max_edge, FACE_LIMIT, error));
    return check_face_count(reference, settings, "a min_edge", settings.min_edge, ABSURD_FACES,
                            error);
}

Status remesh_check_settings(const Reference *reference, RemeshSettings settings, Error *error)
{
    if (settings.mode == REMESH_OFF) {
        return STATUS_OK;
    }
    bool uniform = settings.mode == REMESH_STATIC;
    TRY(check_length(uniform ? "the edge length" : "min_edge", settings.min_edge, error));
    if (!(settings.max_angle > 0 && settings.max_angle <= PI)) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "max_angle must be above 0 and at most 180 degrees, not %g",
                    settings.max_angle / radians(1));
    }
    return uniform ? check_static(reference, settings, error)
                   : check_dynamic(reference, settings, error);
}

Status begin_job(Remesher *remesher, const RemeshJob *job, bool moving, Error *error)
{
    RemeshSettings settings = job->settings;
    TRY(remesh_check_settings(job->reference, settings, error));
    bool two_lengths = settings.mode == REMESH_STATIC && settings.min_edge_v > 0;
    double finest =
        two_lengths ? smaller(settings.min_edge, settings.min_edge_v) : settings.min_edge;
    mesh_unseal(job->mesh);
    remesher->job = job;
    remesher->mesh = job->mesh;
    remesher->reference = job->reference;
    remesher->error = error;
    remesher->rules = ADAPTIVE_RULES;
    remesher->moving = moving;
    remesher->operations = 0;
    remesher->is_sampled = false;
    remesher->tolerance = INPUT_TOLERANCE * finest;
    remesher->least_cosine = cos(settings.max_angle);
    node_queue_clear(&remesher->touched);
    remesher->flips.count = 0;
    batch_reset(&remesher->batch);
    return search_prepare(&remesher->search, job->reference);
}

/* Narain, Samii and O'Brien 2012, section 3. */
static Status adapt(Remesher *remesher, SizingMemory memory)
{
    TRY(sample_sizing(&remesher->sizer, remesher->job));
    remesher->is_sampled = true;
    budget_fit(&remesher->sizer, remesher->job, memory);
    apply_sizing(&remesher->sizer, remesher->job, memory);
    budget_loosen(remesher);
    TRY(survey_edges(remesher));
    TRY(remesher->moving ? flip_in_batches(remesher) : flip_until_stable(remesher));
    TRY(remesher->moving ? split_in_batches(remesher) : split_long_edges(remesher));
    TRY(collapse_short_edges(remesher));
    return budget_enforce(remesher);
}

static Status adapt_until_settled(Remesher *remesher)
{
    for (int round = 0; round < START_ROUNDS; round++) {
        int64_t before = remesher->operations;
        TRY(adapt(remesher, round < FRESH_ROUNDS ? SIZING_AFRESH : SIZING_FADING));
        if (remesher->operations == before) {
            break;
        }
    }
    return STATUS_OK;
}

static Status remesh_statically(Remesher *remesher, RemeshJob *job, Error *error)
{
    for (int guess = 0; guess < BUDGET_TRIES; guess++) {
        budget_lengthen(&job->settings, remesh_least_faces(job->reference, job->settings));
    }
    int tries = 0;
    do {
        TRY(begin_job(remesher, job, false, error));
        TRY(remesh_uniformly(remesher));
    } while (++tries < BUDGET_TRIES && job->mesh->faces.count > job->settings.max_faces &&
             budget_lengthen(&job->settings, job->mesh->faces.count));
    return STATUS_OK;
}

Status remesh_start(Remesher *remesher, const RemeshJob *job, Error *error)
{
    if (job->settings.mode == REMESH_OFF) {
        return STATUS_OK;
    }
    /* An extra term is by Face slot, so it cannot outlive the first round. */
    RemeshJob plain = *job;
    plain.extra_sizing = NULL;
    if (job->settings.mode == REMESH_STATIC) {
        return remesh_statically(remesher, &plain, error);
    }
    TRY(begin_job(remesher, &plain, false, error));
    return adapt_until_settled(remesher);
}

Status remesh_warn_over_budget(const RemeshJob *job, WarningArray *warnings)
{
    int limit = job->settings.max_faces;
    if (limit == 0 || job->mesh->faces.count <= limit) {
        return STATUS_OK;
    }
    return warn(warnings, "over_max_faces", 0, job->reference->surface.positions.items[0],
                "max_faces is %d, but the mesh needs %d faces to keep its shape, outlines, seams, "
                "creases and pins",
                limit, job->mesh->faces.count);
}

Status remesh_adapt(Remesher *remesher, const RemeshJob *job, Error *error)
{
    if (job->settings.mode != REMESH_DYNAMIC) {
        return STATUS_OK;
    }
    TRY(begin_job(remesher, job, true, error));
    TRY(adapt(remesher, SIZING_FADING));
    TRY(job->notch_strain > 0 ? straighten_tears(remesher) : STATUS_OK);
    restore_momentum(remesher);
    return STATUS_OK;
}

Status remesh_weld(Remesher *remesher, const RemeshJob *job, double within, Error *error)
{
    TRY(begin_job(remesher, job, true, error));
    TRY(weld_shut_threads(remesher, within));
    restore_momentum(remesher);
    return STATUS_OK;
}

Status remesh_operate(Remesher *remesher, const RemeshJob *job, OperationKind kind, EdgeHandle edge,
                      bool *done, Error *error)
{
    TRY(begin_job(remesher, job, false, error));
    return try_by_hand(remesher, kind, edge, done);
}
