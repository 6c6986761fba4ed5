// Writes what web/hotspots_page.js reads.
#include "bundle.h"
#include "bzwhy/viewer/hotspots.h"
#include "page.h"

static void add_cost(Bundle *bundle, Cost cost) {
    bundle_number(bundle, cost.spawns);
    bundle_number(bundle, (uint64_t)cost.millis);
}

static void add_file(Bundle *bundle, const Hotspot *file) {
    bundle_string(bundle, str(file->path));
    add_cost(bundle, file->cost);
    bundle_number(bundle, file->edits);
    bundle_number(bundle, file->chain.count);
    vec_each (step, &file->chain) {
        bundle_string(bundle, str(step->target));
        add_cost(bundle, step->beyond);
    }
}

void view_hotspots_page(const HotspotsReport *report, Text *out) {
    Text plain = {0};
    view_hotspots(report, &(ViewOptions){0}, &plain);
    page_begin(out, text_str(&plain));
    text_close(&plain);

    Bundle bundle;
    bundle_init(&bundle, NULL);
    bundle_string(&bundle, str(report->verdict));
    bundle_number(&bundle, report->timed);
    bundle_number(&bundle, report->notes.count);
    vec_each (note, &report->notes)
        bundle_string(&bundle, str(*note));
    bundle_number(&bundle, report->files.count);
    vec_each (file, &report->files)
        add_file(&bundle, file);
    bundle_finish(&bundle, "hotspots", out);
    page_end(out, "hotspots_page");
}
