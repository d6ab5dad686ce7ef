/* What a run did in each frame, and how long that took. */
#pragma once

#include "base/json/json.h"
#include "simulation/simulation.h"

typedef struct FrameRow {
    FrameReport report;
    double seconds;        /* in all; frame 0's include reading the scene */
    double output_seconds; /* writing files */
    double cache_seconds;  /* the cache's part of that */
    double serial_seconds; /* of `seconds`: while only one thread had work */
} FrameRow;

typedef ARRAY(FrameRow) FrameRowArray;

typedef struct Report {
    char device[DEVICE_NAME_BYTES];
    int threads;
    DeviceTraffic traffic; /* of the frames that this process made */
    FrameRowArray rows;    /* by frame, from 0 */
    WarningArray warnings;
    /* Of the last frame; unknown while `garments` is NULL. */
    json_t *garments;
    bool is_at_rest;
} Report;

void report_free(Report *report);

/* These are NULL if memory runs out. */
json_t *report_json(const Report *report);
json_t *frame_row_json(const FrameRow *row);
json_t *warnings_json(const Warning *warnings, int count);

/* Times differ between runs, so they stay out of the cache. While a run goes, each frame's are
 * added to a journal in its directory; report.json then takes the journal's place. */
Status report_journal(const char *directory, const FrameRow *row, Error *error);
Status report_write(const char *directory, const Report *report, Error *error);
bool report_exists(const char *directory);
bool report_has_journal(const char *directory);
Status report_remove(const char *directory, Error *error);

/* Replaces `rows` with the times that earlier runs in the directory left, by frame. Other fields,
 * and times that are lost, are zero. */
Status report_read_times(const char *directory, FrameRowArray *rows);
/* Gives `row` the times of its frame, if `times` has them. */
void frame_row_take_times(FrameRow *row, const FrameRowArray *times);
