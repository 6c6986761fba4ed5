// Draws a Report. Viewers decide only how things look, and keep users' text from being read as
// anything but text. Each appends to `out`.
#ifndef BZWHY_VIEWER_VIEWER_H
#define BZWHY_VIEWER_VIEWER_H

#include "bzwhy/base/text.h"
#include "bzwhy/store/store_stats.h"
#include "bzwhy/viewer/report.h"

typedef struct {
    bool all;       // every cause, change and action, rather than one screen
    bool colour;    // ANSI escapes
    size_t columns; // of the terminal; 0 if there is none
} ViewOptions;

void view_text(const Report *report, const ViewOptions *options, Text *out);
void view_json(const Report *report, const ViewOptions *options, Text *out);

// At most 60,000 bytes, which a GitHub comment can hold.
void view_markdown(const Report *report, const ViewOptions *options, Text *out);

// One page that needs no other file and no network. This and the trace take a detailed explanation.
void view_html(const Report *report, const ViewOptions *options, Text *out);

// For Perfetto and chrome://tracing. It takes evidence that says when actions ran.
void view_trace(const Report *report, const ViewOptions *options, Text *out);
bool view_can_trace(const Report *report);

// The page at / of the cache server. `stats` is NULL for a reader who may not see them.
void view_cache_page(const StoreStats *stats, Text *out);

// What one Run holds: its hit rate and where its time went. Mask the Run first.
void view_run(const Run *run, const ViewOptions *options, Text *out);

// Each spawn that matches `pattern`, in full. Returns how many did.
size_t view_spawns(const Run *run, const char *pattern, const ViewOptions *options, Text *out);

#endif
