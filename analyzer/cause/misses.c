#include "bzwhy/cause/misses.h"

#include "bzwhy/read/store_source.h"

static void close_evidence(Misses *misses) {
    run_close(&misses->runs[0]);
    run_close(&misses->runs[1]);
    pool_close(&misses->pool);
    store_source_close(&misses->source);
}

// An action that was turned away may have ended before the first that was stored began.
static int64_t find_start(const Run *after, const MissesOptions *options) {
    enum { SLACK_MILLIS = 60 * 1000 };
    return options->since_millis || !after->spawns.count
               ? options->since_millis
               : after->spawns.items->start_millis - SLACK_MILLIS;
}

bool misses_explain(Misses *misses, const MissesOptions *options, Error *error) {
    if (!store_source_open(options->directory, options->prefix, &misses->source, error))
        return false;
    store_source_end_at(&misses->source, options->until_micros);
    Run *runs = misses->runs;
    pool_init(&misses->pool);
    run_init(&runs[0], &misses->pool, "");
    run_init(&runs[1], &misses->pool, "");
    ExplainOptions with_contents = options->explain;
    with_contents.contents = (Contents){store_source_load_contents, &misses->source};
    bool ok =
        entries_read_latest(&misses->source, options->since_millis, &runs[0], &runs[1], error);
    store_source_read_turned_away(&misses->source, find_start(&runs[1], options), &runs[1].build);
    if (ok)
        store_source_read_refusals(&misses->source, &runs[1]);
    else if (runs[1].build.cache_warning)
        error_set(error, "%s holds no results, as it refused the uploads (%s); raise --max-size",
                  misses->source.name, runs[1].build.cache_warning);
    if (ok && explain(runs, 2, &with_contents, &misses->explanation, error))
        return true;
    close_evidence(misses);
    return false;
}

void misses_close(Misses *misses) {
    explanation_close(&misses->explanation);
    close_evidence(misses);
}
