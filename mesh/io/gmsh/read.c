/* Reads $MeshFormat, $Nodes and $Elements, and skips every other section. */
#include "mesh/io/gmsh/gmsh.h"

#include <limits.h>
#include <string.h>

#include "base/limits.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/number.h"
#include "base/text/text.h"
#include "base/text_file.h"
#include "mesh/io/gmsh/reader.h"

static Status read_format(GmshReader *reader)
{
    Scanner *scanner = &reader->scanner;
    double version = 0;
    int is_binary = 0;
    TRY(scan_real(scanner, "the version", &version));
    if (version != 4.1 && !(version >= 2 && version < 3)) {
        return SCANNER_REFUSE(scanner, "is Gmsh's version %g; save it as version 4.1 or 2.2",
                              version);
    }
    reader->version = (int)version;
    reader->tags = reader->version == 2 ? INTEGER_INT : INTEGER_SIZE;
    TRY(scan_count(scanner, INTEGER_TEXT, "the file's type", 1, &is_binary));
    TRY(scan_count(scanner, INTEGER_TEXT, "the size of a number", INT_MAX, &scanner->size_bytes));
    if (is_binary && scanner->size_bytes != 8 &&
        (scanner->size_bytes != 4 || reader->version == 2)) {
        return SCANNER_REFUSE(scanner, "has numbers of %d bytes; save it as text",
                              scanner->size_bytes);
    }
    scanner->is_binary = is_binary;
    scan_line_end(scanner);
    if (is_binary) {
        int64_t one = 0;
        TRY(scan_integer(scanner, INTEGER_INT, "the mark of the byte order", &one));
        scanner->is_big_endian = one != 1;
        if (one != 1 && one != 1 << 24) {
            return SCANNER_REFUSE(scanner, "says that it is binary, but its data is not");
        }
    }
    return scan_section_end(scanner, "MeshFormat");
}

Status gmsh_read_blocks(GmshReader *reader, Status (*read_block)(GmshReader *))
{
    int count = 0;
    TRY(scan_count(&reader->scanner, INTEGER_SIZE, "the number of blocks", INT_MAX, &count));
    TRY(scan_past_integers(&reader->scanner, INTEGER_SIZE, 3, "the count and the range of tags"));
    scan_record_end(&reader->scanner);
    for (int block = 0; block < count; block++) {
        TRY(read_block(reader));
    }
    return STATUS_OK;
}

static Status read_section(GmshReader *reader, const char *name)
{
    Scanner *scanner = &reader->scanner;
    bool is_nodes = strcmp(name, "Nodes") == 0;
    if (reader->version == 0 && strcmp(name, "MeshFormat") == 0) {
        return read_format(reader);
    }
    if (reader->version == 0 && strcmp(name, "Comments") != 0) {
        return SCANNER_REFUSE(scanner, "has no $MeshFormat; save it as Gmsh's version 4.1 or 2.2");
    }
    if (!is_nodes && strcmp(name, "Elements") != 0) {
        return scan_skip_section(scanner, name);
    }
    TRY(is_nodes ? gmsh_read_nodes(reader) : gmsh_read_elements(reader));
    return scan_section_end(scanner, name);
}

static Status read_sections(GmshReader *reader)
{
    char name[SECTION_NAME_BYTES];
    TRY(scan_section_start(&reader->scanner, name));
    while (name[0]) {
        TRY(read_section(reader, name));
        TRY(scan_section_start(&reader->scanner, name));
    }
    if (reader->mesh->tetrahedra.count == 0) {
        return FAIL(reader->scanner.error, STATUS_BAD_INPUT,
                    "%s: has no tetrahedra; mesh its volume, as `gmsh -3` does",
                    reader->scanner.name);
    }
    return STATUS_OK;
}

/* Whether the file's type, after its version, is 1. */
static bool is_binary(const char *bytes)
{
    static const char START[] = "$MeshFormat";
    if (strncmp(bytes, START, strlen(START)) != 0) {
        return false;
    }
    bytes += strlen(START);
    double version = 0;
    bytes = number_parse(bytes + strspn(bytes, " \r\n"), &version);
    return bytes && strncmp(bytes, " 1 ", 3) == 0;
}

Status gmsh_parse(CharArray *bytes, const char *name, SolidMesh *mesh, Error *error)
{
    TRY(text_append(bytes, ""));
    if (!is_binary(bytes->items)) {
        TRY(text_decode(bytes, name, error));
    }
    GmshReader reader = {
        .scanner = {bytes->items, bytes->items, bytes->items + bytes->count, name, .error = error},
        .mesh = mesh,
    };
    Status status = read_sections(&reader);
    array_free(&reader.nodes);
    if (status != STATUS_OK) {
        solid_mesh_free(mesh);
    }
    return status;
}

Status gmsh_read(const char *path, SolidMesh *mesh, Error *error)
{
    SCRATCH CharArray bytes = {0};
    TRY(file_read(path, MESH_FILE_BYTES_LIMIT, &bytes, error));
    return gmsh_parse(&bytes, path, mesh, error);
}

bool gmsh_is_path(const char *path)
{
    return path_has_extension(path, ".msh");
}
