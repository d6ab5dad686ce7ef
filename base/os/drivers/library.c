#include "base/os/drivers/library.h"

#include <dlfcn.h>
#include <string.h>

Library *library_open_opencl(void)
{
    return dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
}

LibraryFunction *library_function(Library *library, const char *name)
{
    /* C has no cast from a pointer to data to a pointer to a function. */
    void *address = dlsym(library, name);
    LibraryFunction *function = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}
