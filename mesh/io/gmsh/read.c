/* Reads $MeshFormat, $Nodes and $Elements, and skips every other section. */
#include "mesh/io/gmsh.h"

#include <limits.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "base/text_file.h"
#include "mesh/io/gmsh/scanner.h"
#include "mesh/solid/cell.h"

/* By Gmsh's number for a type of element. One of higher order lists its corners first. */
static const struct {
    int nodes;
    CellKind cell; /* 0 for a point, a line or a face */
} ELEMENT_TYPES[] = {
    [1] = {2, 0},
    [2] = {3, 0},
    [3] = {4, 0},
    [4] = {4, CELL_TETRAHEDRON},
    [5] = {8, CELL_HEXAHEDRON},
    [6] = {6, CELL_PRISM},
    [7] = {5, CELL_PYRAMID},
    [8] = {3, 0},
    [9] = {6, 0},
    [10] = {9, 0},
    [11] = {10, CELL_TETRAHEDRON},
    [12] = {27, CELL_HEXAHEDRON},
    [13] = {18, CELL_PRISM},
    [14] = {14, CELL_PYRAMID},
    [15] = {1, 0},
    [16] = {8, 0},
    [17] = {20, CELL_HEXAHEDRON},
    [18] = {15, CELL_PRISM},
    [19] = {13, CELL_PYRAMID},
    [20] = {9, 0},
    [21] = {10, 0},
    [22] = {12, 0},
    [23] = {15, 0},
    [24] = {15, 0},
    [25] = {21, 0},
    [26] = {4, 0},
    [27] = {5, 0},
    [28] = {6, 0},
    [29] = {20, CELL_TETRAHEDRON},
    [30] = {35, CELL_TETRAHEDRON},
    [31] = {56, CELL_TETRAHEDRON},
};

typedef struct Reader {
    Scanner scanner;
    int version;      /* 2 or 4 */
    IntegerKind tags; /* how nodes and elements are named */
    KeyedArray nodes; /* the index of each tag; sorted at the first $Elements */
    bool has_elements;
    SolidMesh *mesh;
} Reader;

static Status skip_integers(Scanner *scanner, IntegerKind kind, int count, const char *what)
{
    int64_t ignored = 0;
    for (int index = 0; index < count; index++) {
        TRY(scan_integer(scanner, kind, what, &ignored));
    }
    return STATUS_OK;
}

static Status read_format(Reader *reader)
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

static Status read_tag(Reader *reader)
{
    int64_t tag = 0;
    TRY(scan_integer(&reader->scanner, reader->tags, "a node's tag", &tag));
    Keyed node = {(uint64_t)tag, reader->nodes.count};
    return array_push(&reader->nodes, node);
}

/* `parameters` more numbers say where the node is on its curve or surface. */
static Status read_position(Reader *reader, int parameters)
{
    double numbers[6] = {0};
    for (int index = 0; index < 3 + parameters; index++) {
        TRY(scan_real(&reader->scanner, "a coordinate", &numbers[index]));
        if (index < 3 && !(fabs(numbers[index]) <= COORDINATE_LIMIT)) {
            return SCANNER_REFUSE(&reader->scanner, "a coordinate is too large, or not a number");
        }
    }
    scan_record_end(&reader->scanner);
    return array_push(&reader->mesh->positions, vec3(numbers[0], numbers[1], numbers[2]));
}

static Status read_node_count(Reader *reader, IntegerKind kind, int *count)
{
    return scan_count(&reader->scanner, kind, "the number of nodes",
                      INPUT_ITEM_LIMIT - reader->nodes.count, count);
}

static Status read_nodes_2(Reader *reader)
{
    int count = 0;
    TRY(read_node_count(reader, INTEGER_TEXT, &count));
    scan_line_end(&reader->scanner);
    for (int node = 0; node < count; node++) {
        TRY(read_tag(reader));
        TRY(read_position(reader, 0));
    }
    return STATUS_OK;
}

static Status read_node_block(Reader *reader)
{
    Scanner *scanner = &reader->scanner;
    int dimension = 0;
    int is_parametric = 0;
    int count = 0;
    TRY(scan_count(scanner, INTEGER_INT, "a block's dimension", 3, &dimension));
    TRY(skip_integers(scanner, INTEGER_INT, 1, "a block's entity"));
    TRY(scan_count(scanner, INTEGER_INT, "a block's parametric flag", 1, &is_parametric));
    TRY(read_node_count(reader, INTEGER_SIZE, &count));
    scan_record_end(scanner);
    for (int node = 0; node < count; node++) {
        TRY(read_tag(reader));
        scan_spaces(scanner);
    }
    for (int node = 0; node < count; node++) {
        TRY(read_position(reader, is_parametric ? dimension : 0));
    }
    return STATUS_OK;
}

/* Version 4 groups nodes and elements by the entity that they belong to. */
static Status read_blocks(Reader *reader, Status (*read_block)(Reader *))
{
    int count = 0;
    TRY(scan_count(&reader->scanner, INTEGER_SIZE, "the number of blocks", INT_MAX, &count));
    TRY(skip_integers(&reader->scanner, INTEGER_SIZE, 3, "the count and the range of tags"));
    scan_record_end(&reader->scanner);
    for (int block = 0; block < count; block++) {
        TRY(read_block(reader));
    }
    return STATUS_OK;
}

static Status sort_tags(Reader *reader)
{
    TRY(sort_keyed(&reader->nodes));
    for (int index = 1; index < reader->nodes.count; index++) {
        uint64_t tag = reader->nodes.items[index].key;
        if (tag == reader->nodes.items[index - 1].key) {
            return SCANNER_REFUSE(&reader->scanner, "two of the nodes above have the tag %lld",
                                  (long long)tag);
        }
    }
    return STATUS_OK;
}

static Status read_corner(Reader *reader, int *node)
{
    int64_t tag = 0;
    TRY(scan_integer(&reader->scanner, reader->tags, "an element's node", &tag));
    int found = keyed_find(&reader->nodes, (uint64_t)tag);
    if (found < 0) {
        return SCANNER_REFUSE(&reader->scanner,
                              "an element uses node %lld, which $Nodes does not have",
                              (long long)tag);
    }
    *node = reader->nodes.items[found].value;
    return STATUS_OK;
}

static Status read_type(Scanner *scanner, int *type)
{
    TRY(scan_count(scanner, INTEGER_INT, "an element's type", INT_MAX, type));
    if (*type >= ARRAY_LENGTH(ELEMENT_TYPES) || ELEMENT_TYPES[*type].nodes == 0) {
        return SCANNER_REFUSE(scanner, "elements of type %d are not known; mesh with tetrahedra",
                              *type);
    }
    return STATUS_OK;
}

static Status read_element_nodes(Reader *reader, int type)
{
    CellKind cell = ELEMENT_TYPES[type].cell;
    int nodes[CELL_HEXAHEDRON] = {0};
    for (int corner = 0; corner < (int)cell; corner++) {
        TRY(read_corner(reader, &nodes[corner]));
    }
    TRY(skip_integers(&reader->scanner, reader->tags, ELEMENT_TYPES[type].nodes - (int)cell,
                      "an element's node"));
    TRY(cell ? solid_mesh_add_cell(reader->mesh, cell, nodes) : STATUS_OK);
    if (reader->mesh->tetrahedra.count > TETRAHEDRON_LIMIT) {
        return SCANNER_REFUSE(&reader->scanner, "has over %d tetrahedra, which is the limit",
                              TETRAHEDRON_LIMIT);
    }
    scan_record_end(&reader->scanner);
    return STATUS_OK;
}

/* Text gives each element a type and a number of labels; binary gives them once for a run. */
static Status read_element_run(Reader *reader, int *left)
{
    Scanner *scanner = &reader->scanner;
    int type = 0;
    int count = 1;
    int labels = 0;
    TRY(skip_integers(scanner, INTEGER_INT, !scanner->is_binary, "an element's tag"));
    TRY(read_type(scanner, &type));
    if (scanner->is_binary) {
        TRY(scan_count(scanner, INTEGER_INT, "the length of a run of elements", *left, &count));
    }
    TRY(scan_count(scanner, INTEGER_INT, "the number of an element's tags", INT_MAX - 1, &labels));
    for (int element = 0; element < count; element++) {
        TRY(skip_integers(scanner, INTEGER_INT, labels + scanner->is_binary, "an element's tag"));
        TRY(read_element_nodes(reader, type));
    }
    *left -= count;
    return STATUS_OK;
}

static Status read_elements_2(Reader *reader)
{
    int left = 0;
    TRY(scan_count(&reader->scanner, INTEGER_TEXT, "the number of elements", INT_MAX, &left));
    scan_line_end(&reader->scanner);
    while (left > 0) {
        TRY(read_element_run(reader, &left));
    }
    return STATUS_OK;
}

static Status read_element_block(Reader *reader)
{
    Scanner *scanner = &reader->scanner;
    int type = 0;
    int count = 0;
    TRY(skip_integers(scanner, INTEGER_INT, 2, "a block's dimension and entity"));
    TRY(read_type(scanner, &type));
    TRY(scan_count(scanner, INTEGER_SIZE, "the number of elements", INT_MAX, &count));
    scan_record_end(scanner);
    for (int element = 0; element < count; element++) {
        TRY(skip_integers(scanner, INTEGER_SIZE, 1, "an element's tag"));
        TRY(read_element_nodes(reader, type));
    }
    return STATUS_OK;
}

static Status read_section(Reader *reader, const char *name)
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
    if (is_nodes && reader->has_elements) {
        return SCANNER_REFUSE(scanner, "$Nodes must come before $Elements");
    }
    if (is_nodes) {
        TRY(reader->version == 2 ? read_nodes_2(reader) : read_blocks(reader, read_node_block));
    } else {
        TRY(reader->has_elements ? STATUS_OK : sort_tags(reader));
        reader->has_elements = true;
        TRY(reader->version == 2 ? read_elements_2(reader)
                                 : read_blocks(reader, read_element_block));
    }
    return scan_section_end(scanner, name);
}

static Status read_sections(Reader *reader)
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
    Reader reader = {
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
    CharArray bytes = {0};
    Status status = file_read(path, MESH_FILE_BYTES_LIMIT, &bytes, error);
    if (status == STATUS_OK) {
        status = gmsh_parse(&bytes, path, mesh, error);
    }
    array_free(&bytes);
    return status;
}

bool gmsh_is_path(const char *path)
{
    return path_has_extension(path, ".msh");
}
