/* Arrays on a device. A NULL Buffer is empty and ready; it is made when first given a size.
 *
 * Work on a device happens in order, but may be unfinished when a call returns. Running out of
 * memory is returned at once. Any other failure is kept, and returned by the next read. */
#pragma once

#include "gpu/device.h"
#include "gpu/kernels/lanes/shape.h"

enum {
    QUAD_BYTES = 4 * sizeof(float)
};

/* Rounds a count up to whole bins, as a PER_LANES kernel needs. */
static inline int padded_count(int count)
{
    return (count + BIN_ROWS - 1) / BIN_ROWS * BIN_ROWS;
}

/* Makes room. The contents are lost if it has to grow. */
Status buffer_reserve(Device *device, Buffer **buffer, size_t bytes);

/* Both make room, then set the first `bytes`. `data` may be reused at once. */
Status buffer_write(Device *device, Buffer **buffer, const void *data, size_t bytes);
Status buffer_zero(Device *device, Buffer **buffer, size_t bytes);

/* Makes room, and gives the first `bytes` for the caller to fill, all of them, before anything is
 * next launched or read. Where it can, that is the buffer itself, so nothing is copied. */
#define buffer_edit(device, buffer, bytes, data)                                                   \
    buffer_edit_raw((device), (buffer), (bytes), (data))
Status buffer_edit_raw(Device *device, Buffer **buffer, size_t bytes, void *pointer_to_data);

/* Writes the items of an ARRAY. */
#define buffer_write_array(device, buffer, array)                                                  \
    buffer_write((device), (buffer), (array)->items,                                               \
                 (size_t)(array)->count * sizeof *(array)->items)

/* The same, but where it can, the buffer becomes the array itself. So kernels must only read it,
 * and none after the array has changed. */
#define buffer_lend_array(device, buffer, array)                                                   \
    buffer_lend((device), (buffer), (array)->items, (size_t)(array)->count * sizeof *(array)->items)
Status buffer_lend(Device *device, Buffer **buffer, void *data, size_t bytes);

/* With no `error`, here and below, a failure is returned and also still kept. */
Status buffer_read(Device *device, const Buffer *buffer, void *data, size_t bytes, Error *error);

typedef struct BufferView {
    const Buffer *buffer;
    size_t bytes;     /* of whole floats or ints */
    const void *data; /* valid until the next call on the device */
} BufferView;

/* Sets each one's `data`, with one wait for them all, and without a copy where it can. */
Status buffers_view(Device *device, BufferView *views, int count, Error *error);

/* Returns a kept failure as a read would, but waits for nothing. */
Status device_check(Device *device, Error *error);

/* Its contents are no longer needed, so the host may use the memory until it is next written. */
void buffer_discard(Buffer *buffer);

/* Leaves it NULL. Free a device's buffers before closing it. */
void buffer_free(Buffer **buffer);

/* The same for several: `buffers_free(&one, &another)`. */
#define buffers_free(...) buffers_free_raw((Buffer **const[]){__VA_ARGS__, NULL})
void buffers_free_raw(Buffer **const *buffers);
