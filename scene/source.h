/* What a scene is built from: its settings, and the meshes that stand in for files. */
#pragma once

#include "base/json/document.h"
#include "base/os/file.h"
#include "base/os/pool.h"
#include "mesh/character/character.h"
#include "mesh/io/obj/obj.h"
#include "mesh/tetrahedra/solid_mesh.h"
#include "scene/mending.h"

enum {
    OBJECT_NAME_BYTES = 32
};

/* What a host says of an input's polygons, as `appearance` has it. Each may be empty. */
typedef struct Appearance {
    IntArray materials;
    IntArray groups;
    IntArray smoothing;
    SegmentArray sharp_edges;
} Appearance;

/* What a host or a scene says of an input's nodes and edges. Each may be empty. */
typedef struct InputMarks {
    DoubleArray pin_weights;     /* by node, frame after frame from 0; the last frame's are held */
    DoubleArray detail;          /* likewise */
    DoubleArray contact_weights; /* by node */
    SegmentArray kept_edges;
    Vec3Array lead_in;          /* by node, pose after pose: as a LeadIn's, but positions */
    DoubleArray region_weights; /* by node, for each region that has no name */
    Vec3Array rest_positions;   /* by node */
    Appearance appearance;      /* until it is read into the tags */
} InputMarks;

typedef struct InputTetrahedron {
    int nodes[4];
} InputTetrahedron;

/* What a surface was filled with, which a run keeps. A zeroed one is none. */
typedef struct Filled {
    uint64_t checksum; /* of what it was made from */
    SolidMesh mesh;
} Filled;

/* One object's mesh as it was read or given, before it is placed or mended. */
typedef struct SceneInput {
    char object[OBJECT_NAME_BYTES]; /* "cloths.0", "colliders.1" */
    const char *name;               /* in exports: the scene's, whose settings hold it; or NULL */
    ObjFile file;
    /* Of a solid that has them, over the file's positions; unchecked. */
    ARRAY(InputTetrahedron) tetrahedra;
    Filled filled;       /* of a solid that was read from a run */
    Vec3Array sequence;  /* a deforming mesh's positions, frame after frame from 0; else empty */
    Character character; /* of a collider that has an animation; `file` is its rest pose */
    InputMarks marks;
    FileIdArray files; /* that it was read from */
    Mending mending;   /* of one that was read from a run */
} SceneInput;

typedef ARRAY(SceneInput) SceneInputArray;

/* A zeroed SceneSource is empty. */
typedef struct SceneSource {
    Document document;
    /* Unchecked. Each needs only positions, polygons and threads: its faces are made from them. */
    SceneInputArray given;
    const SceneInputArray *earlier; /* if not NULL, whose mendings count in place of the given */
    bool pins_come_later; /* it is only to be remeshed, so loose ends of threads may yet be hooks */
    Pool *pool;           /* borrowed, to read files on; or NULL */
} SceneSource;

void scene_inputs_free(SceneInputArray *inputs);
/* NULL if the object has none. */
SceneInput *scene_inputs_find(const SceneInputArray *inputs, const char *object);
/* Appends an empty input, which stays where it is until the next is added. */
Status scene_inputs_add(SceneInputArray *inputs, const char *object, SceneInput **input);

/* Whether it has none of the arrays that a host can give. */
bool scene_input_is_empty(const SceneInput *input);
/* Makes the empty `input` a checked and triangulated copy of `given`. Without polygon sizes, all
 * are triangles; without corner UVs, there are none. */
Status scene_input_accept(SceneInput *input, const SceneInput *given, Error *error);

void appearance_free(Appearance *appearance);
Status input_marks_copy(InputMarks *copy, const InputMarks *marks);

/* As document_set, but that the path "" is all of the settings. A file that the value names takes
 * the place of a mesh that was given, and keeps its marks. */
Status scene_source_set(SceneSource *source, const char *path, const char *value, Error *error);

void scene_source_free(SceneSource *source);
/* Fills an empty source from a scene file, however that was saved. */
Status scene_source_read(const char *path, SceneSource *source, Error *error);
