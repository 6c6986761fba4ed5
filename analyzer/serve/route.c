// From a request's head to its handler: who is asking, for what, and whether they may.

#include <stdio.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/store/store_stats.h"
#include "bzwhy/team/entry.h"
#include "connection.h"

// Bazel shows a refusal only if it could send its whole body first.
enum { STRANGER_TOLERANCE = 1 << 20, CLIENT_TOLERANCE = 1 << 30 };

// A browser first asks for a page without the password that it has, or will prompt for.
static bool is_signing_in(const Connection *connection) {
    Str path = request_path(&connection->request);
    return connection->pass.is_anonymous && connection->request.method == HTTP_GET &&
           !str_contains_one_of(path, "/ac/ /cas/") && !str_is_one_of(path, "/status /metrics");
}

Step route_refuse(Connection *connection, int status, const char *format, ...) {
    Exchange *exchange = &connection->exchange;
    store_upload_close(exchange->upload);
    exchange->upload = NULL;
    exchange->keeps_body = false;
    exchange->refusal = status;
    exchange->tolerance =
        connection->pass.token.access && status != 413 ? CLIENT_TOLERANCE : STRANGER_TOLERANCE;
    text_truncate(&exchange->body, 0);
    text_add(&exchange->body, str("bzwhy: "));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&exchange->body, format, arguments);
    va_end(arguments);
    text_add_char(&exchange->body, '\n');
    if (status == 403 || (status == 401 && !is_signing_in(connection)))
        store_count(connection->server->store, COUNT_REFUSED_ACCESS, 1);
    return STEP_ON;
}

static Step accept_with(Connection *connection, Handler handler) {
    connection->exchange.handler = handler;
    return STEP_ON;
}

static void enter_space(Connection *connection, Str prefix) {
    StoreSpace *space = &connection->space;
    Server *server = connection->server;
    if (connection->has_space && str_equal(prefix, (Str){space->prefix, space->prefix_size}))
        return;
    store_space_init(space, server->store, prefix, server->options->blake3);
    connection->has_space = true;
    builds_leave(&server->builds, connection->build);
    connection->build = NULL;
    connection->usage = NULL;
}

// Splits PREFIX/ac/NAME or PREFIX/cas/NAME.
static bool split_entry_path(Str path, Str *before, bool *is_result, Str *name) {
    size_t start = path.size;
    while (start > 0 && path.data[start - 1] != '/')
        start--;
    *name = str_from(path, start);
    *before = (Str){path.data, start};
    *is_result = str_ends(*before, "/ac/");
    if (!*is_result && !str_ends(*before, "/cas/"))
        return false;
    before->size -= *is_result ? strlen("/ac/") : strlen("/cas/");
    return true;
}

static bool is_read(const Request *request) {
    return request->method == HTTP_GET || request->method == HTTP_HEAD;
}

// An anonymous client is told to authenticate; one that did is told that it is not enough.
static Step refuse_access(Connection *connection, const char *reason) {
    return connection->pass.is_anonymous ? route_refuse(connection, 401, "this needs a token")
                                         : route_refuse(connection, 403, "%s", reason);
}

// A web page can point its own host name at this machine, and then read whatever needs no token.
static bool is_called_local(const Request *request) {
    Str host = request_field(request, FIELD_HOST);
    return str_starts(host, "[::1]") || str_is_one_of(str_cut(&host, ':'), "localhost 127.0.0.1");
}

// Reading an entry takes knowing its hash, whereas these are listed.
bool route_may_see_builds(const Connection *connection) {
    const Server *server = connection->server;
    return !connection->pass.is_anonymous ||
           (server->options->no_auth && !server->exposed && is_called_local(&connection->request));
}

static void find_usage(Connection *connection, Str prefix) {
    const Token *token = &connection->pass.token;
    connection->usage = usage_row(connection->server->usage, token->name, prefix);
    memcpy(connection->usage_token, token->name, sizeof token->name);
}

static void enter_builds(Connection *connection) {
    Exchange *exchange = &connection->exchange;
    Digest catalog = entry_catalog_key();
    exchange->prefix = store_prefix_of_builds(str(connection->space.prefix));
    exchange->is_catalog = exchange->is_result && digest_equal(&catalog, &exchange->digest);
}

// Returns whether the prefix is sound, and the token holds for it.
static bool check_prefix(Connection *connection, Str path, Str *prefix) {
    const Token *token = &connection->pass.token;
    *prefix = str(token->prefix);
    if (!connection->is_confined && !store_prefix_parse(path, prefix))
        route_refuse(connection, 400,
                     "the URL's path is longer than %d bytes, or has a segment that is "
                     "empty, \".\" or \"..\", or a character that needs escaping",
                     STORE_PREFIX_LIMIT);
    else if (!store_prefix_within(*prefix, str(token->prefix)))
        route_refuse(connection, 403, "this token holds only for URLs under /%s", token->prefix);
    return !connection->exchange.refusal;
}

static Step route_entry(Connection *connection, Str before, Str name) {
    const Request *request = &connection->request;
    const Token *token = &connection->pass.token;
    Exchange *exchange = &connection->exchange;
    Str prefix;
    if (!digest_parse(name, &exchange->digest))
        return route_refuse(connection, 400, "an entry's name is 64 lower-case hex digits");
    if (!check_prefix(connection, before, &prefix))
        return STEP_ON;
    enter_space(connection, prefix);
    if (connection->space.holds_builds && !route_may_see_builds(connection))
        return route_refuse(connection, 401, "published builds need a token");
    if (connection->space.holds_builds)
        enter_builds(connection);
    else if (exchange->is_result &&
             (!connection->usage || strcmp(connection->usage_token, token->name) != 0))
        find_usage(connection, prefix);
    if (exchange->is_result && !connection->build)
        connection->build =
            builds_join(&connection->server->builds, connection->space.id, connection->peer);
    if (is_read(request))
        return accept_with(connection, exchange->is_catalog ? team_get_catalog : objects_get);
    if (request->method != HTTP_PUT)
        return route_refuse(connection, 405, "an entry takes GET, HEAD and PUT");
    if (token->access < ACCESS_WRITE)
        return refuse_access(connection, connection->space.holds_builds
                                             ? "publishing takes a token that may write"
                                             : "this token is read-only; give Bazel "
                                               "--noremote_upload_local_results");
    if (request_field(request, FIELD_ORIGIN).size > 0)
        return route_refuse(connection, 403, "web pages may not write to the cache");
    return objects_begin_put(connection);
}

static Step route_owner(Connection *connection, Handler handler) {
    if (connection->pass.token.access != ACCESS_OWNER)
        return refuse_access(connection, "only the cache's owner may manage it");
    connection->exchange.keeps_body = true;
    return accept_with(connection, handler);
}

// What follows a prefix.
static const struct {
    const char *ending;
    Handler handler;
    bool is_posted;
} team_routes[] = {
    {"/builds", team_list, false},      {"/usage", team_usage, false},
    {"/overview", overview_get, false}, {"/misses", report_pages_misses, false},
    {"/presence", team_presence, true},
};

static Step route_team(Connection *connection, Str before, Handler handler, bool is_posted) {
    Exchange *exchange = &connection->exchange;
    if (!check_prefix(connection, before, &exchange->prefix))
        return STEP_ON;
    if (is_posted ? connection->request.method != HTTP_POST : !is_read(&connection->request))
        return route_refuse(connection, 405, "this takes %s", is_posted ? "POST" : "GET");
    if (handler != overview_get && !route_may_see_builds(connection))
        return route_refuse(connection, 401,
                            "builds are shown only to a client that sends a token");
    exchange->keeps_body = is_posted;
    return accept_with(connection, handler);
}

static Step route_below_prefix(Connection *connection, Str path) {
    enum { ID_SIZE = 64 };
    for (size_t i = 0; i < COUNT_OF(team_routes); i++)
        if (str_ends(path, team_routes[i].ending))
            return route_team(connection,
                              (Str){path.data, path.size - strlen(team_routes[i].ending)},
                              team_routes[i].handler, team_routes[i].is_posted);
    Str before = {path.data, path.size > ID_SIZE ? path.size - ID_SIZE : 0};
    if (!str_ends(before, "/builds/") ||
        !digest_parse(str_from(path, before.size), &connection->exchange.digest))
        return route_refuse(connection, 404, "entries are at [/PREFIX]/ac/HASH and /cas/HASH");
    before.size -= strlen("/builds/");
    return route_team(connection, before, report_pages_build, false);
}

static Step route_page(Connection *connection, Str path) {
    const Request *request = &connection->request;
    if (connection->is_private && request->method == HTTP_POST && str_is(path, "/confine"))
        return route_owner(connection, containers_confine);
    if (connection->is_private && request->method == HTTP_POST && str_is(path, "/survey"))
        return route_owner(connection, containers_survey);
    if (connection->is_private && request->method == HTTP_POST && str_is(path, "/manage"))
        return route_owner(connection, pages_manage);
    bool chooses = str_is(path, "/overview") && !request_parameter(request, "exact").size;
    Handler page = str_is(path, "/")          ? pages_home
                   : str_is(path, "/sign-in") ? pages_sign_in
                   : str_is(path, "/status")  ? pages_status
                   : str_is(path, "/metrics") ? pages_metrics
                   : chooses                  ? overview_get
                                              : NULL;
    if (!page)
        return route_below_prefix(connection, path);
    if (!is_read(request))
        return route_refuse(connection, 405, "this page can only be read");
    if (connection->pass.token.prefix[0] && (page == pages_status || page == pages_metrics))
        return route_refuse(connection, 403, "this page is about all prefixes, unlike this token");
    return accept_with(connection, page);
}

Step route(Connection *connection, Turn *turn) {
    Server *server = connection->server;
    if (store_is_gone(server->store))
        return route_refuse(connection, 503, "the store has been deleted");
    Verdict verdict =
        connection->is_confined
            ? VERDICT_ADMITTED
            : gate_check(&server->gate, &connection->pass,
                         request_field(&connection->request, FIELD_AUTHORIZATION), turn->may_block);
    if (verdict == VERDICT_WOULD_BLOCK)
        return STEP_WORKER;
    if (verdict == VERDICT_BUSY)
        return STEP_PAUSE;
    if (verdict == VERDICT_REFUSED)
        return route_refuse(connection, 401,
                            connection->pass.is_anonymous
                                ? "this cache needs a token; use the URL that `bzwhy serve` printed"
                                : "the token or password is wrong, or has been revoked");
    Str path = request_path(&connection->request), before, name;
    if (split_entry_path(path, &before, &connection->exchange.is_result, &name))
        return route_entry(connection, before, name);
    if (connection->is_confined)
        return route_refuse(connection, 403, "this connection reaches only /ac/ and /cas/");
    return route_page(connection, path);
}
