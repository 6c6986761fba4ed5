// Writes what web/cache_page.js reads.
#include "bundle.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "page.h"

static void add_figures(Bundle *bundle, const StoreStats *stats) {
    const uint64_t *counts = stats->counts;
    const struct {
        const char *name;
        uint64_t value;
    } figures[] = {
        {"hits", counts[COUNT_RESULT_HITS]},
        {"misses", counts[COUNT_RESULT_MISSES]},
        {"evictedMisses", counts[COUNT_EVICTED_MISSES]},
        {"evictedEntries", counts[COUNT_EVICTED_ENTRIES]},
        {"evictedBytes", counts[COUNT_EVICTED_BYTES]},
        {"served", counts[COUNT_BYTES_SERVED]},
        {"received", counts[COUNT_BYTES_RECEIVED]},
        {"upstreamHits", counts[COUNT_UPSTREAM_HITS]},
        {"upstreamQueued", stats->upstream_queued},
        {"hasUpstream", stats->upstream != UPSTREAM_NONE},
        {"upstreamFailing", stats->upstream == UPSTREAM_FAILING},
        {"size", stats->size},
        {"maxSize", stats->max_size},
        {"results", stats->results},
        {"blobs", stats->blobs},
        {"tooSmallAt", stats->too_small_at},
        {"diskFull", stats->disk_full},
    };
    bundle_number(bundle, COUNT_OF(figures));
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        bundle_string(bundle, str(figures[i].name));
        bundle_number(bundle, figures[i].value);
    }
    bundle_string(bundle, str(stats->upstream_problem));
}

static void add_samples(Bundle *bundle, const StoreSamples *samples) {
    bundle_number(bundle, samples->count);
    vec_each (sample, samples) {
        bundle_number(bundle, sample->time);
        bundle_number(bundle, sample->hits);
        bundle_number(bundle, sample->misses);
        bundle_number(bundle, sample->size);
        bundle_number(bundle, sample->evicted);
    }
}

void view_cache_page(const CachePage *page, Text *out) {
    const StoreStats *stats = page->stats;
    Text plain = {0};
    text_printf(&plain, "bzwhy cache: %s hits, %s misses, %s of %s used.\n\n",
                units_count(stats->counts[COUNT_RESULT_HITS]).text,
                units_count(stats->counts[COUNT_RESULT_MISSES]).text, units_bytes(stats->size).text,
                units_bytes(stats->max_size).text);
    if (page->misses)
        view_text(page->misses, &(ViewOptions){0}, &plain);
    page_begin(out, text_str(&plain));
    text_close(&plain);

    Bundle bundle;
    bundle_init(&bundle, NULL);
    add_figures(&bundle, stats);
    add_samples(&bundle, page->samples);
    bundle_string(&bundle, str(page->no_misses ? page->no_misses : ""));
    bundle_finish(&bundle, "cache", out);
    if (page->misses) {
        page_add_overview(page->misses, out);
        page_add_details(page->misses, out);
    }
    page_end(out, "cache_page");
}
