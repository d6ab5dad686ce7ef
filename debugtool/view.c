#include "debugtool/view.h"

#include <limits.h>

#include "base/os/folder.h"
#include "debugtool/page/inputs.h"
#include "mesh/io/gmsh/gmsh.h"
#include "mesh/io/snapshot/snapshot.h"
#include "scene/cache/cache.h"

/* Steps that are farther apart differ more, so each costs a little more. */
#define STRIDE_MARGIN 1.1

typedef Status Fill(Filling *filling);

static Fill *choose_fill(const char *input)
{
    if (folder_exists(input)) {
        return cache_exists(input) ? fill_from_run : fill_from_snapshots;
    }
    if (gmsh_is_path(input)) {
        return fill_from_gmsh;
    }
    return path_has_extension(input, SNAPSHOT_EXTENSION) ? fill_from_snapshots : fill_from_mesh;
}

/* Tries every step first, then ever fewer of them until the page fits. */
static Status fill_to_fit(Filling *filling, int64_t byte_limit)
{
    Fill *fill = choose_fill(filling->input);
    for (double stride = 1;;) {
        page_free(filling->page);
        filling->page->stride = (int)smaller(stride, INT_MAX);
        filling->page->byte_limit = byte_limit;
        filling->share = 1;
        TRY(fill(filling));
        if (!page_is_overfull(filling->page)) {
            return STATUS_OK;
        }
        stride = ceil(stride * STRIDE_MARGIN / filling->share);
    }
}

Status view_write(const ViewJob *job, ViewResult *result, Error *error)
{
    Path input;
    TRY(path_trim(&input, job->input, error));
    SCOPED(page_free) Page page = {0};
    Filling filling = {.input = job->input,
                       .cancel = job->cancel,
                       .title = path_name(input.text),
                       .page = &page,
                       .error = error};
    TRY(fill_to_fit(&filling, job->byte_limit));
    *result = (ViewResult){page.total, page_kept_steps(&page), filling.altered};
    return page_write(&page, job->output, error);
}
