#include "gpu/buffer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/memory.h"
#include "gpu/driver.h"

Status buffer_reserve(Device *device, Buffer **buffer, size_t bytes)
{
    size_t capacity = *buffer && !(*buffer)->is_lent ? (*buffer)->capacity : 0;
    if (bytes <= capacity) {
        return STATUS_OK;
    }
    /* The first size is exact, so that memory checkers see overruns. On the host, spare room costs
     * nothing until it is used, but each new buffer costs a fault for every page. */
    size_t spare = device->is_host ? bytes : bytes / 4;
    size_t wanted = capacity > 0 ? bytes + spare : bytes;
    buffer_free(buffer);
    Buffer *made = malloc(sizeof *made);
    void *memory = made ? device->driver->allocate(device, wanted) : NULL;
    if (!memory) {
        free(made);
        return STATUS_NO_MEMORY;
    }
    *made = (Buffer){.memory = memory, .capacity = wanted, .device = device};
    *buffer = made;
    return STATUS_OK;
}

Status buffer_write(Device *device, Buffer **buffer, const void *data, size_t bytes)
{
    void *copy = NULL;
    TRY(buffer_edit(device, buffer, bytes, &copy));
    if (bytes > 0) {
        memcpy(copy, data, bytes);
    }
    return STATUS_OK;
}

Status buffer_lend(Device *device, Buffer **buffer, void *data, size_t bytes)
{
    if (!device->is_host) {
        return buffer_write(device, buffer, data, bytes);
    }
    if (!*buffer || !(*buffer)->is_lent) {
        buffer_free(buffer);
        *buffer = malloc(sizeof **buffer);
    }
    if (!*buffer) {
        return STATUS_NO_MEMORY;
    }
    **buffer = (Buffer){.is_lent = true, .memory = data, .capacity = bytes, .device = device};
    device->bytes_written += (int64_t)bytes;
    return STATUS_OK;
}

Status buffer_edit_raw(Device *device, Buffer **buffer, size_t bytes, void *pointer_to_data)
{
    TRY(buffer_reserve(device, buffer, bytes));
    void *data = bytes > 0 ? device->driver->edit(device, (*buffer)->memory, bytes) : NULL;
    memcpy(pointer_to_data, (const void *)&data, sizeof data);
    device->bytes_written += (int64_t)bytes;
    return data || bytes == 0 ? STATUS_OK : STATUS_NO_MEMORY;
}

Status buffer_zero(Device *device, Buffer **buffer, size_t bytes)
{
    TRY(buffer_reserve(device, buffer, bytes));
    if (bytes > 0) {
        device->driver->zero(device, (*buffer)->memory, bytes);
    }
    return STATUS_OK;
}

Status device_check(Device *device, Error *error)
{
    Status status = device->status;
    if (status != STATUS_OK && error) {
        *error = device->failure;
        device->status = STATUS_OK;
    }
    return status;
}

Status buffer_read(Device *device, const Buffer *buffer, void *data, size_t bytes, Error *error)
{
    if (bytes > 0) {
        assert(bytes <= buffer->capacity);
        device->bytes_read += (int64_t)bytes;
        device->driver->read(device, buffer->memory, data, bytes, true);
    }
    return device_check(device, error);
}

Status buffers_view(Device *device, BufferView *views, int count, Error *error)
{
    size_t left = 0;
    for (int index = 0; index < count; index++) {
        left += views[index].bytes;
    }
    device->bytes_read += (int64_t)left;
    TRY(device->is_host ? STATUS_OK : array_resize(&device->view, left));
    for (BufferView *view = views; view < views + count; view++) {
        view->data = NULL;
        if (view->bytes == 0) {
            continue;
        }
        assert(view->bytes <= view->buffer->capacity);
        left -= view->bytes;
        void *data = device->is_host ? view->buffer->memory : device->view.items + left;
        if (!device->is_host) {
            device->driver->read(device, view->buffer->memory, data, view->bytes, left == 0);
        }
        view->data = data;
    }
    return device_check(device, error);
}

void buffer_discard(Buffer *buffer)
{
    if (buffer && buffer->device->is_host && !buffer->is_lent) {
        bulk_discard(buffer->memory, buffer->capacity);
    }
}

void buffer_free(Buffer **buffer)
{
    if (*buffer) {
        Device *device = (*buffer)->device;
        if (!(*buffer)->is_lent) {
            device->driver->release(device, (*buffer)->memory);
        }
        free(*buffer);
        *buffer = NULL;
    }
}

void buffers_free_raw(Buffer **const *buffers)
{
    for (; *buffers; buffers++) {
        buffer_free(*buffers);
    }
}
