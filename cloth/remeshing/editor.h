/* What any edit of a cloth's mesh needs: a remesher, and a guard that knows where all else is. */
#pragma once

#include "contact/guard/guard.h"
#include "model/world.h"

/* A zeroed Editor is empty. */
typedef struct Editor {
    World *world;
    Remesher *remesher;
    Guard guard;
    ARRAY(GuardedObject) objects;
} Editor;

/* Free it even if this fails. */
Status editor_init(Editor *editor, World *world);
void editor_free(Editor *editor);

/* Before the state's meshes are edited, in place and one after another. */
Status editor_begin(Editor *editor, const State *state);

/* A guarded job on one of them, with the cloth's own settings. */
RemeshJob editor_job(Editor *editor, State *state, int cloth, MeshWatcher watcher);
