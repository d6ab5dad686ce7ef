/* How every function reports failure: a Status, and words for the user in an Error. */
#pragma once

typedef enum Status {
    STATUS_OK,
    STATUS_BAD_INPUT,
    STATUS_IO,
    STATUS_NO_MEMORY, /* the only failure that may come without a message */
    STATUS_DEVICE,
    STATUS_FAILED, /* the input was fine, but the work could not be done */
    STATUS_CANCELLED,
} Status;

enum {
    ERROR_MESSAGE_BYTES = 1024
};

typedef struct Error {
    char message[ERROR_MESSAGE_BYTES];
} Error;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the calling function when `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        Status try_status = (call);                                                                \
        if (try_status != STATUS_OK) {                                                             \
            return try_status;                                                                     \
        }                                                                                          \
    } while (0)

/* Marks a local that `release` is called on as its scope ends, so that TRY leaks nothing:
 * `SCOPED(mesh_free) Mesh mesh = mesh_make();` */
#define SCOPED(release) __attribute__((cleanup(release)))

/* Sets the message and gives `status`: `return FAIL(error, STATUS_IO, "%s: is full", path);` */
#define FAIL(error, status, ...) (error_write((error), __VA_ARGS__), (status))

void error_write(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts a place, such as "scene.json: ", before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
