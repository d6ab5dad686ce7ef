#include "tests/base/files.h"

#include <string.h>

void write_text(Path path, const char *text)
{
    Error error;
    assert_ok(file_write(path.text, text, strlen(text), &error));
}

void assert_file_holds(Path path, const char *text)
{
    CharArray bytes = {0};
    Error error;
    assert_ok(file_read(path.text, LARGEST_FILE_BYTES, &bytes, &error));
    assert_int_equal(bytes.count, strlen(text));
    assert_string_equal(bytes.items, text);
    array_free(&bytes);
}
