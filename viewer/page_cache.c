// The frame of the server's page. web/cache_page.js asks the server for all that it draws.
#include "bzwhy/base/units.h"
#include "page.h"

void view_cache_page(const StoreStats *stats, Text *out) {
    Text plain = {0};
    if (stats)
        text_printf(&plain, "bzwhy cache: %s hits, %s misses, %s of %s used.\n\n",
                    units_count(stats->counts[COUNT_RESULT_HITS]).text,
                    units_count(stats->counts[COUNT_RESULT_MISSES]).text,
                    units_bytes(stats->size).text, units_bytes(stats->max_size).text);
    text_add(&plain,
             str("The rest of this page needs JavaScript. `bzwhy fleet` tells the same.\n"));
    page_begin_live(out, text_str(&plain));
    text_close(&plain);
    page_end(out, "cache_page");
}
