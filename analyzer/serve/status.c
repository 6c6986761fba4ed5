#include "bzwhy/serve/serve_status.h"

#include <inttypes.h>
#include <time.h>

#include "bzwhy/base/json_text.h"
#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"

static const struct {
    const char *name, *help;
} counters[STORE_COUNTERS] = {
    [COUNT_RESULT_HITS] = {"result_hits", "Lookups of an action that found its result."},
    [COUNT_RESULT_MISSES] = {"result_misses", "Lookups of an action that found none."},
    [COUNT_EVICTED_MISSES] = {"evicted_misses", "Those of the misses that eviction caused."},
    [COUNT_BLOB_HITS] = {"blob_hits", "Requests for a blob that was there."},
    [COUNT_BLOB_MISSES] = {"blob_misses", "Requests for a blob that was not."},
    [COUNT_RESULTS_STORED] = {"results_stored", "Results taken in."},
    [COUNT_BLOBS_STORED] = {"blobs_stored", "Blobs taken in, new or not."},
    [COUNT_BYTES_RECEIVED] = {"received_bytes", "Bytes of results and blobs taken in."},
    [COUNT_BYTES_SERVED] = {"served_bytes", "Bytes of results and blobs served."},
    [COUNT_EVICTED_ENTRIES] = {"evicted_entries", "Results and blobs evicted."},
    [COUNT_EVICTED_BYTES] = {"evicted_bytes", "Bytes evicted."},
    [COUNT_REFUSED_FULL] = {"refused_full", "Uploads refused for lack of room."},
    [COUNT_REFUSED_INVALID] = {"refused_invalid", "Uploads refused as wrong or too large."},
    [COUNT_REFUSED_ACCESS] = {"refused_access", "Requests refused for their credentials."},
    [COUNT_DAMAGED] = {"damaged_entries", "Entries found damaged on disk, and removed."},
    [COUNT_UPSTREAM_HITS] = {"upstream_hits", "Misses that the upstream answered."},
    [COUNT_UPSTREAM_MISSES] = {"upstream_misses", "Misses that the upstream could not answer."},
    [COUNT_UPSTREAM_ERRORS] = {"upstream_errors", "Upstream requests that failed or were late."},
    [COUNT_UPSTREAM_SENT] = {"upstream_sent", "Results and blobs sent upstream."},
    [COUNT_UPSTREAM_DROPPED] = {"upstream_dropped", "Entries that were never sent upstream."},
};

static uint64_t lookups(const StoreStats *stats) {
    return stats->counts[COUNT_RESULT_HITS] + stats->counts[COUNT_RESULT_MISSES];
}

static double hit_rate(const StoreStats *stats) {
    return lookups(stats) ? (double)stats->counts[COUNT_RESULT_HITS] / (double)lookups(stats) : 0;
}

// The complaint outlasts the leases, so that somebody gets to see it.
enum { WARNING_SECONDS = 7 * 24 * 60 * 60 };

static bool is_too_small(const StoreStats *stats) {
    return stats->too_small_at && time(NULL) - stats->too_small_at < WARNING_SECONDS;
}

static json_t *upstream_json(const StoreStats *stats) {
    if (stats->upstream == UPSTREAM_NONE)
        return json_null();
    return json_pack("{s:b, s:I, s:o}", "working", stats->upstream == UPSTREAM_WORKING, "queued",
                     (json_int_t)stats->upstream_queued, "last_problem",
                     stats->upstream_problem[0] ? json_text_string(str(stats->upstream_problem))
                                                : json_null());
}

json_t *status_json(const StoreStats *stats) {
    json_int_t size = (json_int_t)stats->size, max_size = (json_int_t)stats->max_size;
    json_t *json = json_pack(
        "{s:i, s:s, s:b, s:I, s:I, s:I, s:I, s:f, s:I, s:b, s:b, s:o, s:I, s:I, s:I, s:I}",
        "schema", 1, "version", BZWHY_VERSION, "running", stats->server != 0, "size", size,
        "max_size", max_size, "results", (json_int_t)stats->results, "blobs",
        (json_int_t)stats->blobs, "hit_rate", hit_rate(stats), "lease_seconds",
        (json_int_t)(stats->lease_millis / 1000), "too_small", is_too_small(stats), "disk_full",
        stats->disk_full, "upstream", upstream_json(stats), "CurrSize", size, "MaxSize", max_size,
        "NumFiles", (json_int_t)stats->results + (json_int_t)stats->blobs, "ServerTime",
        (json_int_t)time(NULL));
    for (size_t i = 0; i < STORE_COUNTERS; i++)
        json_object_set_new(json, counters[i].name, json_integer((json_int_t)stats->counts[i]));
    return json;
}

void status_add_json(Text *text, const StoreStats *stats) {
    json_text_add(text, status_json(stats));
}

static void add_metric(Text *text, const char *name, const char *help, double value) {
    const char *type = str_ends(str(name), "_total") ? "counter" : "gauge";
    text_printf(text, "# HELP %s %s\n# TYPE %s %s\n%s %.15g\n", name, help, name, type, name,
                value);
}

// Dashboards made for bazel-remote go on working.
static void add_bazel_remote_metrics(Text *text, const StoreStats *stats) {
    add_metric(text, "bazel_remote_disk_cache_size_bytes", "As bzwhy_size_bytes.",
               (double)stats->size);
    add_metric(text, "bazel_remote_disk_cache_size_bytes_limit", "As bzwhy_max_size_bytes.",
               (double)stats->max_size);
    add_metric(text, "bazel_remote_disk_cache_evicted_bytes_total", "As bzwhy_evicted_bytes_total.",
               (double)stats->counts[COUNT_EVICTED_BYTES]);
    const char *name = "bazel_remote_incoming_requests_total";
    text_printf(text, "# HELP %s Lookups by kind and outcome.\n# TYPE %s counter\n", name, name);
    const StoreCounter kinds[] = {COUNT_RESULT_HITS, COUNT_RESULT_MISSES, COUNT_BLOB_HITS,
                                  COUNT_BLOB_MISSES};
    for (int i = 0; i < 4; i++)
        text_printf(text, "%s{kind=\"%s\",method=\"get\",status=\"%s\"} %" PRIu64 "\n", name,
                    i < 2 ? "ac" : "cas", i % 2 ? "miss" : "hit", stats->counts[kinds[i]]);
}

void status_add_metrics(Text *text, const StoreStats *stats) {
    Arena arena = {0};
    for (size_t i = 0; i < STORE_COUNTERS; i++)
        add_metric(text, arena_printf(&arena, "bzwhy_%s_total", counters[i].name), counters[i].help,
                   (double)stats->counts[i]);
    arena_close(&arena);
    add_metric(text, "bzwhy_hit_rate", "The share of action lookups that hit.", hit_rate(stats));
    add_metric(text, "bzwhy_size_bytes", "Disk space in use.", (double)stats->size);
    add_metric(text, "bzwhy_max_size_bytes", "Disk space allowed.", (double)stats->max_size);
    add_metric(text, "bzwhy_results", "Results held.", (double)stats->results);
    add_metric(text, "bzwhy_blobs", "Blobs held.", (double)stats->blobs);
    add_metric(text, "bzwhy_too_small", "1 if leases filled the store in the last week.",
               is_too_small(stats));
    add_metric(text, "bzwhy_disk_full", "1 while the disk is too full for uploads.",
               stats->disk_full);
    if (stats->upstream != UPSTREAM_NONE) {
        add_metric(text, "bzwhy_upstream_up", "0 while the upstream is failing.",
                   stats->upstream == UPSTREAM_WORKING);
        add_metric(text, "bzwhy_upstream_queued", "Entries waiting to be sent upstream.",
                   (double)stats->upstream_queued);
    }
    add_bazel_remote_metrics(text, stats);
}

static void add_lookups(Text *text, const StoreStats *stats) {
    const uint64_t *counts = stats->counts;
    if (lookups(stats) == 0) {
        text_add(text, str("Hit rate  no lookups yet\n"));
        return;
    }
    text_printf(text, "Hit rate  %.1f%%: %s of %s\n", 100 * hit_rate(stats),
                units_count(counts[COUNT_RESULT_HITS]).text,
                units_of(lookups(stats), "lookup").text);
    if (counts[COUNT_RESULT_MISSES] > 0)
        text_printf(text, "Misses    %s never stored, %s evicted; `bzwhy cache misses` says why\n",
                    units_count(counts[COUNT_RESULT_MISSES] - counts[COUNT_EVICTED_MISSES]).text,
                    units_count(counts[COUNT_EVICTED_MISSES]).text);
}

static void add_upstream(Text *text, const StoreStats *stats) {
    const uint64_t *counts = stats->counts;
    text_printf(text, "Upstream  %s: %s, %s missed, %s; %s sent, %s queued, %s dropped\n",
                stats->upstream == UPSTREAM_WORKING ? "working" : "failing",
                units_of(counts[COUNT_UPSTREAM_HITS], "hit").text,
                units_count(counts[COUNT_UPSTREAM_MISSES]).text,
                units_of(counts[COUNT_UPSTREAM_ERRORS], "error").text,
                units_count(counts[COUNT_UPSTREAM_SENT]).text,
                units_count(stats->upstream_queued).text,
                units_count(counts[COUNT_UPSTREAM_DROPPED]).text);
    if (stats->upstream_problem[0]) {
        text_add(text, str("          last problem: "));
        utf8_add_printable(text, str(stats->upstream_problem));
        text_add_char(text, '\n');
    }
}

static void add_warnings(Text *text, const StoreStats *stats) {
    if (is_too_small(stats))
        text_printf(text,
                    "\nThe store is too small: %s ago it refused uploads, because all it held was "
                    "leased to\nbuilds of the last %s. Raise --max-size.\n",
                    units_duration((time(NULL) - stats->too_small_at + 1) * 1000).text,
                    units_duration(stats->lease_millis).text);
    if (stats->too_large_at && time(NULL) - stats->too_large_at < WARNING_SECONDS)
        text_printf(text,
                    "\nAn output was refused as too large %s ago, so its action always misses. "
                    "Raise --max-size.\n",
                    units_duration((time(NULL) - stats->too_large_at + 1) * 1000).text);
    if (stats->disk_full)
        text_add(text,
                 str("\nThe disk is nearly full, so uploads are refused. Free some space.\n"));
}

void status_add_text(Text *text, const StoreStats *stats, const char *directory, Str address) {
    const uint64_t *counts = stats->counts;
    text_add(text, str("Store     "));
    utf8_add_printable(text, str(directory));
    if (stats->server)
        text_printf(text, "\nServer    running as process %d%s%.*s\n", stats->server,
                    address.size ? ", on " : "", STR_ARG(address));
    else
        text_add(text, str("\nServer    not running\n"));
    text_printf(text, "Size      %s of %s: %s, %s\n", units_bytes(stats->size).text,
                units_bytes(stats->max_size).text, units_of(stats->results, "result").text,
                units_of(stats->blobs, "blob").text);
    add_lookups(text, stats);
    text_printf(text, "Traffic   %s served, %s received, %s evicted\n",
                units_bytes(counts[COUNT_BYTES_SERVED]).text,
                units_bytes(counts[COUNT_BYTES_RECEIVED]).text,
                units_bytes(counts[COUNT_EVICTED_BYTES]).text);
    if (counts[COUNT_REFUSED_FULL] || counts[COUNT_REFUSED_INVALID] || counts[COUNT_REFUSED_ACCESS])
        text_printf(text, "Refused   %s for lack of room, %s as invalid, %s for credentials\n",
                    units_count(counts[COUNT_REFUSED_FULL]).text,
                    units_count(counts[COUNT_REFUSED_INVALID]).text,
                    units_count(counts[COUNT_REFUSED_ACCESS]).text);
    if (counts[COUNT_DAMAGED])
        text_printf(text, "Damaged   %s found on disk and removed\n",
                    units_count(counts[COUNT_DAMAGED]).text);
    if (stats->upstream != UPSTREAM_NONE)
        add_upstream(text, stats);
    add_warnings(text, stats);
}
