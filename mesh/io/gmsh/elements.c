#include <limits.h>

#include "base/limits.h"
#include "mesh/io/gmsh/reader.h"
#include "mesh/tetrahedra/cell.h"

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

static Status sort_tags(GmshReader *reader)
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

static Status read_corner(GmshReader *reader, int *node)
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

static Status read_element_nodes(GmshReader *reader, int type)
{
    CellKind cell = ELEMENT_TYPES[type].cell;
    int nodes[CELL_HEXAHEDRON] = {0};
    for (int corner = 0; corner < (int)cell; corner++) {
        TRY(read_corner(reader, &nodes[corner]));
    }
    TRY(scan_past_integers(&reader->scanner, reader->tags, ELEMENT_TYPES[type].nodes - (int)cell,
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
static Status read_element_run(GmshReader *reader, int *left)
{
    Scanner *scanner = &reader->scanner;
    int type = 0;
    int count = 1;
    int labels = 0;
    TRY(scan_past_integers(scanner, INTEGER_INT, !scanner->is_binary, "an element's tag"));
    TRY(read_type(scanner, &type));
    if (scanner->is_binary) {
        TRY(scan_count(scanner, INTEGER_INT, "the length of a run of elements", *left, &count));
    }
    TRY(scan_count(scanner, INTEGER_INT, "the number of an element's tags", INT_MAX - 1, &labels));
    for (int element = 0; element < count; element++) {
        TRY(scan_past_integers(scanner, INTEGER_INT, labels + scanner->is_binary,
                               "an element's tag"));
        TRY(read_element_nodes(reader, type));
    }
    *left -= count;
    return STATUS_OK;
}

static Status read_elements_2(GmshReader *reader)
{
    int left = 0;
    TRY(scan_count(&reader->scanner, INTEGER_TEXT, "the number of elements", INT_MAX, &left));
    scan_line_end(&reader->scanner);
    while (left > 0) {
        TRY(read_element_run(reader, &left));
    }
    return STATUS_OK;
}

static Status read_element_block(GmshReader *reader)
{
    Scanner *scanner = &reader->scanner;
    int type = 0;
    int count = 0;
    TRY(scan_past_integers(scanner, INTEGER_INT, 2, "a block's dimension and entity"));
    TRY(read_type(scanner, &type));
    TRY(scan_count(scanner, INTEGER_SIZE, "the number of elements", INT_MAX, &count));
    scan_record_end(scanner);
    for (int element = 0; element < count; element++) {
        TRY(scan_past_integers(scanner, INTEGER_SIZE, 1, "an element's tag"));
        TRY(read_element_nodes(reader, type));
    }
    return STATUS_OK;
}

Status gmsh_read_elements(GmshReader *reader)
{
    TRY(reader->has_elements ? STATUS_OK : sort_tags(reader));
    reader->has_elements = true;
    return reader->version == 2 ? read_elements_2(reader)
                                : gmsh_read_blocks(reader, read_element_block);
}
