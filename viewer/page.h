// What the report's page and the cache's page share: one HTML file that holds the style sheet and
// modules of web/, and bundles of data for them to draw.
#ifndef BZWHY_PAGE_H
#define BZWHY_PAGE_H

#include "bzwhy/viewer/viewer.h"

typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} PageFile;

// The files of web/, which cmake/web.cmake embeds. The last has no name.
extern const PageFile page_files[];

// `plain` is shown where scripts are not allowed to run.
void page_begin(Text *out, Str plain);
// The same for a page that may ask its server for more.
void page_begin_live(Text *out, Str plain);

// `module` is the one in web/ that draws the page.
void page_end(Text *out, const char *module);

// The bundle "overview": causes, actions and schedule, which are drawn at once.
void page_add_overview(const Report *report, Text *out);

// The bundle "details": commands and inputs, which are unpacked when an action is opened.
void page_add_details(const Report *report, Text *out);

#endif
