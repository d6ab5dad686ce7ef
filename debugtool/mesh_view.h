/* A snapshot's mesh as `inspect` sees it. It follows no list and trusts no handle. */
#pragma once

#include "base/json/json.h"
#include "mesh/io/snapshot/fields.h"
#include "mesh/io/snapshot/snapshot.h"
#include "mesh/validate.h"

/* Start with only `snapshot` set. */
typedef struct MeshView {
    const Snapshot *snapshot;
    IntArray numbers[ELEMENT_KINDS]; /* by slot: the index in the exported mesh */
    ByteArray marks[ELEMENT_KINDS];  /* by slot: whether it is related to the element asked for */
    FindingArray findings;
    IntArray islands; /* by Node index; empty for a broken mesh */
    int island_count;
} MeshView;

Status mesh_view_prepare(MeshView *view);
void mesh_view_free(MeshView *view);

Record mesh_view_record(const MeshView *view, ElementKind kind, int slot);

/* An index; null for no handle; or the slot and generation of an element that does not exist. */
json_t *mesh_view_reference(const MeshView *view, ElementKind kind, Handle handle);
Status mesh_view_put_fields(const MeshView *view, const StoredField *fields, const Record *record,
                            json_t *result);

/* Marks an element, all that is built on it, its own references, and the Nodes of its Verts. */
Status mesh_view_mark_related(MeshView *view, ElementKind kind, int slot);
