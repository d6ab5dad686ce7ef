/* Shared libraries that pleat can do without, opened while it runs. */
#pragma once

typedef struct Library Library;
typedef void LibraryFunction(void);

/* The OpenCL ICD loader, or NULL. It stays loaded, since drivers leave threads running. */
Library *library_open_opencl(void);

/* Or NULL. Cast it to its own type before calling it. */
LibraryFunction *library_function(Library *library, const char *name);
