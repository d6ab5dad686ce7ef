/* Takes the place of the pattern reader in the add-on's library. Blender gives it meshes, never
 * pattern files, and that reader alone needs GEOS and with it the C++ runtime. */
#include "mesh/io/pattern/pattern.h"

Status pattern_read(const char *path, ObjFile *file, Error *error)
{
    (void)file;
    return FAIL(error, STATUS_BAD_INPUT, "%s: sewing patterns need the command line", path);
}
