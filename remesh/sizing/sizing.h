/* The sizing field of a cloth, from its shape and motion. For this folder only. */
#pragma once

#include "base/math/sym2.h"
#include "remesh/job.h"

/* Tensors here are in rest space, or in a Face's own axes. */
typedef struct FaceSample {
    int verts[3]; /* slots */
    double area;  /* at rest; 0 for an empty slot */
    Axes axes;
    Vec3 rest_normal;
    Vec3 world_normal;
    double world_area;
    Sym2 compression; /* minus the Green strain */
    Sym2 shear;       /* 1/s^2: the square of the velocity's gradient */
    Sym3 sizing;
} FaceSample;

typedef struct EdgeSample {
    int verts[2];
    Sym3 bend; /* m: each end's share of the change of curvature, times area */
} EdgeSample;

/* Sums over a Vert's Faces, weighted by area, until they are made means. */
typedef struct VertSample {
    double area;
    double shear; /* the trace of its Faces' */
    Vec3 normal;
    Sym3 curvature;       /* 1/m: as it is now */
    Sym3 input_curvature; /* 1/m */
    Sym3 sizing;
} VertSample;

/* Working memory, by slot. A zeroed Sizer is ready. */
typedef struct Sizer {
    ARRAY(FaceSample) faces;
    ARRAY(EdgeSample) edges;
    ARRAY(VertSample) verts;
    double scale; /* on the whole field: under 1 where `max_faces` binds */
    double load;  /* with `max_faces`: the mesh's area in the field's metric */
} Sizer;

typedef enum SizingMemory {
    SIZING_AFRESH,
    SIZING_FADING, /* what the Verts have gives way only slowly to a coarser field */
} SizingMemory;

void sizer_free(Sizer *sizer);

/* Fills the samples with what the mesh asks for. */
Status sample_sizing(Sizer *sizer, const RemeshJob *job);
/* Sets every Vert's sizing from its sample and the sizer's `scale`. */
void apply_sizing(Sizer *sizer, const RemeshJob *job, SizingMemory memory);

/* What one Vert gets, whose sizing was `old`. */
Sym3 vert_sizing(const VertSample *sample, double scale, Sym3 old, SizingMemory memory);
