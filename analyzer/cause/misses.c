#include "bzwhy/cause/misses.h"

#include "bzwhy/read/store_source.h"

static void close_evidence(Misses *misses) {
    run_close(&misses->runs[0]);
    run_close(&misses->runs[1]);
    pool_close(&misses->pool);
    store_source_close(&misses->source);
}

bool misses_explain(Misses *misses, const MissesOptions *options, Error *error) {
    if (!store_source_open(options->directory, options->prefix, &misses->source, error))
        return false;
    Run *runs = misses->runs;
    pool_init(&misses->pool);
    run_init(&runs[0], &misses->pool, "");
    run_init(&runs[1], &misses->pool, "");
    ExplainOptions with_contents = options->explain;
    with_contents.contents = (Contents){store_source_load_contents, &misses->source};
    bool ok =
        entries_read_latest(&misses->source, options->since_millis, &runs[0], &runs[1], error);
    if (ok)
        store_source_read_refusals(&misses->source, &runs[1]);
    if (ok && explain(runs, 2, &with_contents, &misses->explanation, error))
        return true;
    close_evidence(misses);
    return false;
}

void misses_close(Misses *misses) {
    explanation_close(&misses->explanation);
    close_evidence(misses);
}
