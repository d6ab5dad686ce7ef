#include "modifier/host.h"

enum {
    OPERATIONS_BETWEEN_POLLS = 1024 /* about a millisecond */
};

Status host_poll(const Host *host, Error *error)
{
    if (host->is_interrupted || (host->cancel && host->cancel(host->context))) {
        return FAIL(error, STATUS_CANCELLED, "interrupted");
    }
    return STATUS_OK;
}

Status host_poll_sometimes(Host *host, Error *error)
{
    host->operations = (host->operations + 1) % OPERATIONS_BETWEEN_POLLS;
    return host->operations == 0 ? host_poll(host, error) : STATUS_OK;
}

static Status poll_context(void *host, Error *error)
{
    return host_poll(host, error);
}

Cancel host_cancel(Host *host)
{
    return (Cancel){poll_context, host};
}

void host_report_progress(const Host *host, double frames_done)
{
    if (host->progress) {
        host->progress(host->context, frames_done);
    }
}
