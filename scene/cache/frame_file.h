/* A frame as an archive: its whole State, its counts and its warnings. */
#pragma once

#include "scene/cache/archive.h"
#include "simulation/simulation.h"

/* What ties a frame to its run. */
typedef struct FrameLinks {
    uint64_t identity; /* of the scene */
    uint64_t previous; /* the checksum of the frame that it was made from; 0 for frame 0 */
} FrameLinks;

/* A zeroed FrameScratch is ready. */
typedef struct FrameScratch {
    ByteArray column;
    IntArray slots;
    CharArray text;

    Pool *pool; /* if given, half of a mesh is put or got on a second thread, with these: */
    ArchiveWriter second_writer;
    Archive second_archive;
    ByteArray second_column;
    IntArray second_slots;
} FrameScratch;

/* Frees all but the meshes' layouts as last compressed, which the next frame may copy. */
void frame_scratch_shrink(FrameScratch *scratch);
void frame_scratch_free(FrameScratch *scratch);

Status frame_put(ArchiveWriter *writer, FrameLinks links, const Model *model, const State *state,
                 const FrameReport *report, const WarningArray *warnings, FrameScratch *scratch);

/* Refuses an archive that is not of this frame and this scene. */
Status frame_get_counts(Archive *archive, uint64_t identity, int frame, FrameLinks *links,
                        FrameReport *report, FrameScratch *scratch);
/* Appends them. */
Status frame_get_warnings(Archive *archive, WarningArray *warnings, FrameScratch *scratch);
/* Replaces `state` with one that is safe to use with `model`; on failure, with an empty one. */
Status frame_get_state(Archive *archive, const Model *model, State *state, FrameScratch *scratch);
/* Replaces `outline` with just what shows the cloths: Nodes with positions and velocities, Verts
 * with Nodes, rest points and addresses, and Faces with Verts. Only a cloth whose input has threads
 * gets Edges, with Verts and Faces. Solids are whole. It keeps its memory. */
Status frame_get_outline(Archive *archive, const Model *model, State *outline,
                         FrameScratch *scratch);
