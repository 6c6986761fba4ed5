// Reports at links that last: of a published build, of two, and of an upload's misses. Explaining
// takes a core and much memory, so it never has more than one of the workers.
#include <inttypes.h>

#include "bzwhy/base/units.h"
#include "bzwhy/cause/misses.h"
#include "bzwhy/team/abstract.h"
#include "bzwhy/team/align.h"
#include "bzwhy/team/entry.h"
#include "bzwhy/viewer/viewer.h"
#include "connection.h"

typedef struct {
    Server *server;
    Str prefix;
    StoreSpace space;
    Arena arena;
    Pool pool;
    Runs runs;
    uint64_t bytes;
} Loader;

static bool find_build(Loader *loader, Str id, Abstract *abstract, Error *error) {
    Catalog *catalog = loader->server->catalog;
    bool found = false;
    uv_mutex_lock(&catalog->lock);
    const Team *team = catalog_team(catalog, loader->prefix, false);
    for (size_t i = 0; team && !found && i < team->builds.count; i++) {
        const Abstract *each = &team->builds.items[i];
        loader->space = team->space;
        found =
            str_is(id, each->id) && abstract_read(abstract, str(each->line), &loader->arena, error);
    }
    uv_mutex_unlock(&catalog->lock);
    return found || error_set(error, "there is no such build; it may have been evicted or purged");
}

static bool load_part(void *context, const Digest *digest, Text *bytes, Error *error) {
    Loader *loader = context;
    return store_load_own_blob(loader->server->store, &loader->space, digest, PUBLISHED_BYTE_LIMIT,
                               bytes) ||
           error_set(error, "the build's actions have been evicted");
}

static bool load_build(Loader *loader, const Abstract *abstract, Error *error) {
    Server *server = loader->server;
    Published published;
    Indexes sizes = {0};
    Digest key;
    digest_parse(str(abstract->id), &key);
    StorePresence presence = store_presence(server->store, str(loader->space.prefix), &key);
    if (server->upstream && !presence_is_held(presence))
        upstream_await_result(server->upstream, &loader->space, &key);
    published_init(&published, &loader->pool);
    bool ok = entry_load_parts(abstract, load_part, loader, &published, &sizes, error);
    loader->bytes += published.bytes;
    if (ok)
        published_extract(&published, runs_add(&loader->runs, &loader->pool,
                                               closest_name(abstract, &loader->arena)));
    published_close(&published);
    vec_close(&sizes);
    return ok;
}

// The closest come last, and are the last to be given up.
static void load_baselines(Loader *loader, const Abstract *build) {
    Runs *runs = &loader->runs;
    for (size_t i = build->baselines.count; i-- && loader->bytes < PUBLISHED_BYTE_LIMIT;) {
        Abstract baseline;
        Error ignored;
        if (!find_build(loader, str(build->baselines.items[i]), &baseline, &ignored) ||
            !load_build(loader, &baseline, &ignored))
            continue;
        Run loaded = *vec_last(runs);
        memmove(runs->items + 1, runs->items, (runs->count - 1) * sizeof loaded);
        runs->items[0] = loaded;
    }
}

static void add_report(const Explanation *explanation, Text *page) {
    Report report;
    report_init(&report, explanation, NULL);
    view_html(&report, &(ViewOptions){0}, page);
    report_close(&report);
}

static bool add_build(const Connection *connection, Text *page, Error *error) {
    Loader loader = {.server = connection->server, .prefix = connection->exchange.prefix};
    Str other = request_parameter(&connection->request, "against");
    Abstract build, before;
    Explanation explanation;
    pool_init(&loader.pool);
    bool ok =
        find_build(&loader, str(digest_hex(&connection->exchange.digest).text), &build, error);
    if (ok && other.size)
        ok = find_build(&loader, other, &before, error) && load_build(&loader, &before, error);
    else if (ok)
        load_baselines(&loader, &build);
    ok = ok && load_build(&loader, &build, error) &&
         align_explain(loader.runs.items, loader.runs.count, (ExplainOptions){.detailed = true},
                       &explanation, error);
    if (ok) {
        add_report(&explanation, page);
        explanation_close(&explanation);
    }
    runs_close(&loader.runs);
    pool_close(&loader.pool);
    arena_close(&loader.arena);
    return ok;
}

static bool add_misses(const Connection *connection, Text *page, Error *error) {
    Arena arena = {0};
    Str prefix = connection->exchange.prefix;
    MissesOptions options = {.directory = connection->server->options->directory,
                             .prefix = arena_str(&arena, prefix),
                             .until_micros = request_number(&connection->request, "until", 0),
                             .explain.detailed = true};
    Misses misses;
    bool ok = misses_explain(&misses, &options, error) ||
              error_set(error, "the cache holds no upload under this prefix from before that time");
    if (ok) {
        add_report(&misses.explanation, page);
        misses_close(&misses);
    }
    arena_close(&arena);
    return ok;
}

static Step reply_report(Connection *connection, bool (*add)(const Connection *, Text *, Error *)) {
    if (atomic_exchange(&connection->server->explaining, true))
        return STEP_PAUSE;
    Text page = {0};
    Error error;
    bool ok = add(connection, &page, &error);
    connection->server->explaining = false;
    return ok ? reply_page(connection, HTML_TYPE, &page)
              : route_refuse(connection, 404, "%s", error.message);
}

Step report_pages_build(Connection *connection, Turn *turn) {
    Step step = team_await_catalog(connection, turn);
    return step == STEP_ON ? reply_report(connection, add_build) : step;
}

// Without a time, the link would mean another build after each upload.
Step report_pages_misses(Connection *connection, Turn *turn) {
    if (request_number(&connection->request, "until", 0))
        return turn->may_block ? reply_report(connection, add_misses) : STEP_WORKER;
    Text type = {0};
    text_printf(&type, "text/plain\r\nLocation: misses?until=%" PRId64, units_now_micros());
    Step step = reply_text(connection, 303, type.data, str(""));
    text_close(&type);
    return step;
}
