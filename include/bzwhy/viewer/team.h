// Words and views for a team's builds.
#ifndef BZWHY_VIEWER_TEAM_H
#define BZWHY_VIEWER_TEAM_H

#include <jansson.h>

#include "bzwhy/model/alignment.h"
#include "bzwhy/viewer/viewer.h"

// Turns the report of a build that was compared with published ones into advice for each side.
void report_align(Report *report, const Alignments *alignments);

// A Fleet as a Report, so that the same viewers draw its causes.
typedef struct {
    const Fleet *fleet;
    Explanation totals;
    Report report;
    const char *eviction; // a sentence, or NULL
} FleetReport;

// It must not move until it is closed.
void fleet_report_init(FleetReport *report, const Fleet *fleet);
void fleet_report_close(FleetReport *report);
const char *trend_name(Trend trend);

void view_fleet_text(const FleetReport *report, const ViewOptions *options, Text *out);
void view_fleet_markdown(const FleetReport *report, const ViewOptions *options, Text *out);
json_t *view_fleet_json(const FleetReport *report);

// A line of a list of builds.
json_t *view_abstract_json(const Abstract *abstract);

#endif
