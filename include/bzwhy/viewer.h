// Draws a Report. Viewers decide only how things look, and keep users' text from being read as
// anything but text. Each appends to `out`.
#ifndef BZWHY_VIEWER_H
#define BZWHY_VIEWER_H

#include "bzwhy/report.h"
#include "bzwhy/text.h"

typedef struct {
    bool all;       // every cause, change and action, rather than one screen
    bool colour;    // ANSI escapes
    size_t columns; // of the terminal; 0 if there is none
} ViewOptions;

void view_text(const Report *report, const ViewOptions *options, Text *out);
void view_json(const Report *report, const ViewOptions *options, Text *out);

// What one Run holds: its hit rate and where its time went. Mask the Run first.
void view_run(const Run *run, const ViewOptions *options, Text *out);

// Each spawn that matches `pattern`, in full. Returns how many did.
size_t view_spawns(const Run *run, const char *pattern, const ViewOptions *options, Text *out);

#endif
