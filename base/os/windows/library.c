#include "base/os/drivers/library.h"

#include "base/os/windows/wide.h"

/* Drivers put it in the system's folder. One in the current folder could be anybody's. */
Library *library_open_opencl(void)
{
    return (Library *)LoadLibraryExW(L"OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

LibraryFunction *library_function(Library *library, const char *name)
{
    return (LibraryFunction *)GetProcAddress((HMODULE)library, name);
}
