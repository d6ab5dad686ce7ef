#include "base/os/drivers/library.h"

#include <dlfcn.h>
#include <string.h>

#ifdef __APPLE__
static const char OPENCL_LIBRARY[] = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
static const char OPENCL_LIBRARY[] = "libOpenCL.so.1";
#endif

Library *library_open_opencl(void)
{
    return dlopen(OPENCL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
}

LibraryFunction *library_function(Library *library, const char *name)
{
    /* C has no cast from a pointer to data to a pointer to a function. */
    void *address = dlsym(library, name);
    LibraryFunction *function = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}
