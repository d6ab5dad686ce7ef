#include "debugtool/page/page.h"

#include "debugtool/page/html.h"
#include "mesh/by_kind.h"

enum {
    /* The browser's time to seek, and our memory for the index, grow with the steps. */
    MOST_STEPS = 100000,
    /* Allowances for what is not counted yet: the deflater's open block, and the packed index. */
    PENDING_BYTES = 40000,
    INDEX_BYTES_A_STEP = 12,
};

void page_free(Page *page)
{
    tables_free(&page->tables);
    json_decref(page->index);
    *page = (Page){0};
}

Status page_begin(Page *page, PageHeading heading)
{
    page->low = vec3(INFINITY, INFINITY, INFINITY);
    page->high = vec3_scale(page->low, -1);
    page->index = json_pack("{so ss sf so s[] s[] s[] s[] s[]}", "title", json_text(heading.title),
                            "kind", heading.kind, "fps", heading.fps, "up", json_vec3(heading.up),
                            "objects", "tables", "steps", "reports", "warnings");
    return page->index ? STATUS_OK : STATUS_NO_MEMORY;
}

static json_t *list(const Page *page, const char *name)
{
    return json_object_get(page->index, name);
}

Status page_add_object(Page *page, const char *kind, const char *name)
{
    return json_push(list(page, "objects"),
                     json_pack("{ss so}", "kind", kind, "name", json_text(name)));
}

int page_object_count(const Page *page)
{
    return (int)json_array_size(list(page, "objects"));
}

Status page_follow(Page *page, int object)
{
    return json_put(page->index, "followed", json_integer(object));
}

int page_kept_steps(const Page *page)
{
    return (int)json_array_size(list(page, "steps"));
}

Status page_warn(Page *page, const Warning *warning)
{
    json_t *entry = json_pack("{so so si}", "code", json_text(warning->code), "message",
                              json_text(warning->message), "step", page_kept_steps(page));
    TRY(json_push(list(page, "warnings"), entry));
    if (warning->frame >= 0) {
        TRY(json_put(entry, "frame", json_integer(warning->frame)));
    }
    if (vec3_is_finite(warning->position)) {
        TRY(json_put(entry, "position", json_vec3(warning->position)));
    }
    return STATUS_OK;
}

Status page_blame(Page *page, int object, ElementKind kind, int slot)
{
    const json_t *warnings = list(page, "warnings");
    return json_put(
        json_array_get(warnings, json_array_size(warnings) - 1), "element",
        json_pack("{si ss si}", "object", object, "kind", element_kind_name(kind), "slot", slot));
}

/* To a microsecond: more digits would only be noise to store. */
static json_t *json_seconds(double seconds)
{
    return json_finite(round(seconds * 1e6) / 1e6);
}

Status page_add_report(Page *page, const FrameRow *row)
{
    const FrameReport *report = &row->report;
    return json_push(list(page, "reports"),
                     json_pack("{si si si si si so so so}", "frame", report->frame, "faces",
                               report->faces, "islands", report->islands, "newton", report->newton,
                               "cg", report->cg, "solve", json_seconds(report->solve_seconds),
                               "contact", json_seconds(report->contact_seconds), "remesh",
                               json_seconds(report->remesh_seconds)));
}

bool page_keeps_step(const Page *page)
{
    return page->total % int_max(page->stride, 1) == 0;
}

Status page_end_step(Page *page, PageStep step)
{
    json_t *entry = json_pack("{si si}", "number", page->total++, "faces", step.faces);
    TRY(json_push(list(page, "steps"), entry));
    if (step.operation) {
        TRY(json_put(entry, "operation", json_string(step.operation)));
    }
    if (step.frame >= 0) {
        TRY(json_put(entry, "frame", json_integer(step.frame)));
    }
    return tables_end_step(&page->tables);
}

void page_skip_step(Page *page)
{
    page->total++;
}

bool page_is_overfull(const Page *page)
{
    int64_t packed =
        page->tables.packed.count + (int64_t)page_kept_steps(page) * INDEX_BYTES_A_STEP;
    bool is_large = html_length(packed + PENDING_BYTES) > page->byte_limit;
    bool has_middle = page->total - 1 > int_max(page->stride, 1);
    return has_middle && (is_large || page_kept_steps(page) > MOST_STEPS);
}

static Status complete_index(Page *page)
{
    for (int i = 0; i < page->tables.all.count; i++) {
        const TableShape *shape = &page->tables.all.items[i]->shape;
        TRY(json_push(list(page, "tables"),
                      json_pack("{si ss si sf}", "object", shape->object, "name", shape->name,
                                "columns", shape->columns, "unit", shape->unit)));
    }
    if (!vec3_is_finite(page->low)) {
        page->low = page->high = vec3(0, 0, 0);
    }
    TRY(json_put(page->index, "total", json_integer(page->total)));
    return json_put(
        page->index, "bounds",
        json_pack("{so so}", "low", json_vec3(page->low), "high", json_vec3(page->high)));
}

Status page_write(Page *page, const char *path, Error *error)
{
    TRY(complete_index(page));
    TRY(tables_finish(&page->tables));
    SCRATCH CharArray index = {0};
    TRY(json_print(page->index, JSON_COMPACT | JSON_REAL_PRECISION(15), &index));
    return html_write(path, &index, &page->tables.packed, error);
}
