// The input is an Abstract, and then the parts of a build, separated by "--NEXT--". Each build of
// the chain is explained by the one before, as the server's page and --against would.
#include "bzwhy/base/json_text.h"
#include "bzwhy/team/abstract.h"
#include "bzwhy/team/align.h"
#include "bzwhy/team/entry.h"
#include "bzwhy/team/fleet.h"
#include "bzwhy/viewer/team.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void sum_up(const Abstracts *abstracts, Text *out) {
    Fleet fleet;
    FleetReport report;
    fleet_init(&fleet, abstracts, 0, (CacheUse){0});
    fleet_report_init(&report, &fleet);
    view_fleet_text(&report, &(ViewOptions){0}, out);
    json_text_add(out, view_fleet_json(&report));
    fleet_report_close(&report);
    fleet_close(&fleet);
}

static void compare(Runs *runs, const Abstracts *abstracts, Text *out) {
    Explanation explanation;
    Report report;
    Error error;
    Closest closest = {0};
    assert_ok(align_explain(runs->items, runs->count, (ExplainOptions){.detailed = true},
                            &explanation, &error),
              &error);
    report_init(&report, &explanation, NULL);
    if (abstracts->count && runs->count > 1) {
        vec_push(&closest.abstracts, abstracts->items);
        Alignments alignments = align(&explanation, &closest, abstracts);
        report_align(&report, &alignments);
    }
    view_text(&report, &(ViewOptions){0}, out);
    report_close(&report);
    explanation_close(&explanation);
    vec_close(&closest.abstracts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str rest = {(const char *)data, size}, lines = support_cut(&rest, "--NEXT--");
    Abstracts abstracts = {0};
    Text out = {0};
    entry_unpack_catalog(lines, &out);
    abstracts_read(&abstracts, lines);
    abstracts_sort(&abstracts);
    sum_up(&abstracts, &out);

    Pool pool;
    Published published;
    Runs runs = {0};
    Error error;
    pool_init(&pool);
    published_init(&published, &pool);
    while (rest.size && published_read(&published, support_cut(&rest, "--NEXT--"), &error))
        published_extract(&published, runs_add(&runs, &pool, "build"));
    if (runs.count)
        compare(&runs, &abstracts, &out);
    runs_close(&runs);
    published_close(&published);
    pool_close(&pool);
    abstracts_close(&abstracts);
    text_close(&out);
    return 0;
}
