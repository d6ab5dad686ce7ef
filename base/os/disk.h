/* For base/ only: the system's own calls on files and folders, which posix/ and windows/ each
 * define. Paths are UTF-8. A call that fails sets errno, for SYSTEM_FAIL. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/os/path.h"

/* An open file. Child processes do not inherit it. */
typedef intptr_t Descriptor;

typedef enum EntryKind {
    ENTRY_NONE,
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_PIPE,
    ENTRY_DEVICE,
} EntryKind;

/* What a path leads to, through any links. */
typedef struct Entry {
    EntryKind kind;
    int64_t bytes;
    uint64_t device;
    uint64_t node;
    unsigned permissions;
} Entry;

Entry disk_entry(const char *path);
bool disk_is_link(const char *path);
/* Absolute, without links, and with forward slashes. The path must exist. */
bool disk_real_path(const char *path, Path *real);
bool disk_may_write_in(const char *folder);

/* Does not wait long for a pipe that has no writer. */
bool disk_open_to_read(const char *path, Descriptor *file, Entry *entry);
/* A device or a pipe. */
bool disk_open_to_write(const char *path, Descriptor *file);
/* Makes the file if need be. */
bool disk_open_to_append(const char *path, Descriptor *file);

/* These two exclude each other caller until the descriptor is closed or its process dies, and fail
 * with EWOULDBLOCK. A claimed file is made or emptied, and may be renamed or removed while open. */
bool disk_claim_file(const char *path, Descriptor *file);
bool disk_lock_folder(const char *folder, Descriptor *lock);
void disk_unlock_folder(Descriptor lock);

/* These give how many bytes they moved, or -1. Reading gives 0 at the end. */
int64_t disk_read(Descriptor file, void *bytes, size_t room);
int64_t disk_write(Descriptor file, const void *bytes, size_t count);
/* A network disk may say only now that it is full. */
bool disk_finish_writing(Descriptor file);
void disk_set_permissions(Descriptor file, unsigned permissions);
void disk_close(Descriptor file);

/* Replaces `to` in one step. */
bool disk_rename(const char *from, const char *to);
bool disk_remove(const char *path);
bool disk_make_folder(const char *path);

/* Gives `visit` each name in the folder, until it returns false. */
typedef bool NameVisitor(void *context, const char *name);
bool disk_list(const char *folder, NameVisitor *visit, void *context);

/* A binary file in the temporary folder, which goes when it is closed; or NULL. */
FILE *disk_open_scratch(void);

/* The system's words for an errno that these calls set. */
bool disk_describe_error(int code, char *words, size_t bytes);
