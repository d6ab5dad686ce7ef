#include "base/limits.h"
#include "mesh/io/gmsh/reader.h"

static Status read_tag(GmshReader *reader)
{
    int64_t tag = 0;
    TRY(scan_integer(&reader->scanner, reader->tags, "a node's tag", &tag));
    Keyed node = {(uint64_t)tag, reader->nodes.count};
    return array_push(&reader->nodes, node);
}

/* `parameters` more numbers say where the node is on its curve or surface. */
static Status read_position(GmshReader *reader, int parameters)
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

static Status read_node_count(GmshReader *reader, IntegerKind kind, int *count)
{
    return scan_count(&reader->scanner, kind, "the number of nodes",
                      INPUT_ITEM_LIMIT - reader->nodes.count, count);
}

static Status read_nodes_2(GmshReader *reader)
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

static Status read_node_block(GmshReader *reader)
{
    Scanner *scanner = &reader->scanner;
    int dimension = 0;
    int is_parametric = 0;
    int count = 0;
    TRY(scan_count(scanner, INTEGER_INT, "a block's dimension", 3, &dimension));
    TRY(scan_past_integers(scanner, INTEGER_INT, 1, "a block's entity"));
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

Status gmsh_read_nodes(GmshReader *reader)
{
    if (reader->has_elements) {
        return SCANNER_REFUSE(&reader->scanner, "$Nodes must come before $Elements");
    }
    return reader->version == 2 ? read_nodes_2(reader) : gmsh_read_blocks(reader, read_node_block);
}
