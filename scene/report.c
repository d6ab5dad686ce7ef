#include "scene/report.h"

#include <string.h>

#include "base/json/parse.h"
#include "base/os/file.h"
#include "base/os/memory.h"
#include "base/os/path.h"
#include "base/text/text.h"
#include "scene/scene.h"

enum {
    REPORT_VERSION = 1,
    PRINT_FLAGS = JSON_REAL_PRECISION(9)
};

static const char REPORT_NAME[] = "report.json";
static const char JOURNAL_NAME[] = "report.journal";

void report_free(Report *report)
{
    array_free(&report->rows, &report->warnings);
    json_decref(report->garments);
    report->garments = NULL;
}

json_t *frame_row_json(const FrameRow *row)
{
    const FrameReport *report = &row->report;
    json_t *json =
        json_pack("{si si si si si si so sf sf sf sf sf sf sf}", "frame", report->frame, "faces",
                  report->faces, "steps", report->steps, "newton", report->newton, "cg", report->cg,
                  "contacts", report->contacts, "kinetic_energy",
                  json_finite(report->kinetic_energy), "seconds", row->seconds, "solve_seconds",
                  report->solve_seconds, "contact_seconds", report->contact_seconds,
                  "remesh_seconds", report->remesh_seconds, "output_seconds", row->output_seconds,
                  "cache_seconds", row->cache_seconds, "serial_seconds", row->serial_seconds);
    if (report->islands > 0 &&
        json_object_set_new(json, "islands", json_integer(report->islands)) != 0) {
        json_decref(json);
        return NULL;
    }
    return json;
}

json_t *warnings_json(const Warning *warnings, int count)
{
    json_t *list = json_array();
    for (int index = 0; index < count; index++) {
        const Warning *warning = &warnings[index];
        json_t *item = json_pack("{so so si so}", "code", json_text(warning->code), "message",
                                 json_text(warning->message), "frame", warning->frame, "position",
                                 json_vec3(warning->position));
        if (json_push(list, item) != STATUS_OK) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static void add_times(FrameRow *sum, const FrameRow *row)
{
    sum->seconds += row->seconds;
    sum->report.solve_seconds += row->report.solve_seconds;
    sum->report.contact_seconds += row->report.contact_seconds;
    sum->report.remesh_seconds += row->report.remesh_seconds;
    sum->output_seconds += row->output_seconds;
    sum->cache_seconds += row->cache_seconds;
    sum->serial_seconds += row->serial_seconds;
}

static json_t *seconds_json(const FrameRowArray *rows)
{
    FrameRow sum = {0};
    for (int frame = 0; frame < rows->count; frame++) {
        add_times(&sum, &rows->items[frame]);
    }
    return json_pack("{sf sf sf sf sf sf sf}", "total", sum.seconds, "solve",
                     sum.report.solve_seconds, "contact", sum.report.contact_seconds, "remesh",
                     sum.report.remesh_seconds, "output", sum.output_seconds, "cache",
                     sum.cache_seconds, "serial", sum.serial_seconds);
}

static json_t *frames_json(const FrameRowArray *rows)
{
    json_t *list = json_array();
    for (int frame = 1; frame < rows->count; frame++) {
        if (json_push(list, frame_row_json(&rows->items[frame])) != STATUS_OK) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *traffic_json(DeviceTraffic traffic)
{
    return json_pack("{sI sI sI sI}", "launches", (json_int_t)traffic.launches, "bytes_written",
                     (json_int_t)traffic.bytes_written, "bytes_read",
                     (json_int_t)traffic.bytes_read, "waits", (json_int_t)traffic.waits);
}

json_t *report_json(const Report *report)
{
    const FrameRowArray *rows = &report->rows;
    json_t *json = json_pack(
        "{si ss si sf so so so so so}", "version", REPORT_VERSION, "device", report->device,
        "threads", report->threads, "peak_memory_mb", peak_memory_mb(), "traffic",
        traffic_json(report->traffic), "seconds", seconds_json(rows), "start",
        rows->count ? frame_row_json(&rows->items[0]) : json_null(), "frames", frames_json(rows),
        "warnings", warnings_json(report->warnings.items, report->warnings.count));
    if (report->garments &&
        (json_put(json, "at_rest", json_boolean(report->is_at_rest)) != STATUS_OK ||
         json_put(json, "garments", json_incref(report->garments)) != STATUS_OK)) {
        json_decref(json);
        return NULL;
    }
    return json;
}

typedef Status Saver(const char *path, const void *bytes, size_t count, Error *error);

/* Takes over `value`. A journal's line starts with its line end, so that one cut short by a full
 * disk spoils no other. */
static Status save_json(const char *path, json_t *value, Saver *save, Error *error)
{
    bool is_line = save == file_append;
    json_auto_t *owned = value;
    SCRATCH CharArray text = {0};
    TRY(owned ? text_append(&text, is_line ? "\n" : "") : STATUS_NO_MEMORY);
    TRY(json_print(owned, PRINT_FLAGS | JSON_INDENT(is_line ? 0 : 1), &text));
    TRY(text_append(&text, is_line ? "" : "\n"));
    return save(path, text.items, text.count, error);
}

Status report_journal(const char *directory, const FrameRow *row, Error *error)
{
    Path path;
    TRY(path_join(&path, directory, JOURNAL_NAME, error));
    return save_json(path.text, frame_row_json(row), file_append, error);
}

static Status remove_file(const char *directory, const char *name, Error *error)
{
    Path path;
    TRY(path_join(&path, directory, name, error));
    return file_remove(path.text, error);
}

Status report_write(const char *directory, const Report *report, Error *error)
{
    Path path;
    TRY(path_join(&path, directory, REPORT_NAME, error));
    TRY(save_json(path.text, report_json(report), file_write, error));
    return remove_file(directory, JOURNAL_NAME, error);
}

static bool has_file(const char *directory, const char *name)
{
    Path path;
    Error unused;
    return path_join(&path, directory, name, &unused) == STATUS_OK && file_exists(path.text);
}

bool report_exists(const char *directory)
{
    return has_file(directory, REPORT_NAME);
}

bool report_has_journal(const char *directory)
{
    return has_file(directory, JOURNAL_NAME);
}

Status report_remove(const char *directory, Error *error)
{
    TRY(remove_file(directory, JOURNAL_NAME, error));
    return remove_file(directory, REPORT_NAME, error);
}

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* Skips whatever is not a row. */
static Status take_row(const json_t *value, FrameRowArray *rows)
{
    double frame = number_of(value, "frame");
    if (!json_object_get(value, "seconds") || frame < 0 || frame > MAX_FRAMES) {
        return STATUS_OK;
    }
    FrameRow row = {
        .report = {.frame = (int)frame,
                   .solve_seconds = number_of(value, "solve_seconds"),
                   .contact_seconds = number_of(value, "contact_seconds"),
                   .remesh_seconds = number_of(value, "remesh_seconds")},
        .seconds = number_of(value, "seconds"),
        .output_seconds = number_of(value, "output_seconds"),
        .cache_seconds = number_of(value, "cache_seconds"),
        .serial_seconds = number_of(value, "serial_seconds"),
    };
    while (rows->count <= row.report.frame) {
        TRY(array_push(rows, (FrameRow){0}));
    }
    rows->items[row.report.frame] = row;
    return STATUS_OK;
}

/* Gives NULL for text that is not JSON. */
static Status parse_or_skip(const char *text, json_t **value)
{
    Error unused;
    Status status = json_parse(text, "", JSON_KEEP_INTEGERS, value, &unused);
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}

static Status take_report(CharArray *text, FrameRowArray *rows)
{
    json_auto_t *report = NULL;
    TRY(parse_or_skip(text->items, &report));
    const json_t *frames = json_object_get(report, "frames");
    TRY(take_row(json_object_get(report, "start"), rows));
    for (size_t frame = 0; frame < json_array_size(frames); frame++) {
        TRY(take_row(json_array_get(frames, frame), rows));
    }
    return STATUS_OK;
}

static Status take_journal(CharArray *text, FrameRowArray *rows)
{
    for (char *line = text->items; line < text->items + text->count;) {
        size_t length = strcspn(line, "\n");
        line[length] = '\0';
        json_t *value = NULL;
        TRY(parse_or_skip(line, &value));
        Status status = take_row(value, rows);
        json_decref(value);
        TRY(status);
        line += length + 1;
    }
    return STATUS_OK;
}

/* Times are a convenience: a file that cannot be read only loses them. */
static Status take_file(const char *directory, const char *name,
                        Status (*take)(CharArray *, FrameRowArray *), FrameRowArray *rows)
{
    Path path;
    Error unused;
    SCRATCH CharArray text = {0};
    Status status = path_join(&path, directory, name, &unused);
    if (status == STATUS_OK) {
        status = file_read(path.text, LARGEST_FILE_BYTES, &text, &unused);
    }
    if (status == STATUS_OK) {
        status = take(&text, rows);
    }
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}

Status report_read_times(const char *directory, FrameRowArray *rows)
{
    rows->count = 0;
    TRY(take_file(directory, REPORT_NAME, take_report, rows));
    return take_file(directory, JOURNAL_NAME, take_journal, rows);
}

void frame_row_take_times(FrameRow *row, const FrameRowArray *times)
{
    if (row->report.frame < times->count) {
        add_times(row, &times->items[row->report.frame]);
    }
}
