#include "bzwhy/record/team_server.h"

#include "bzwhy/base/command.h"
#include "bzwhy/base/getenv.h"
#include "bzwhy/base/json_text.h"
#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/record/call.h"

static Str host_of(const char *url) {
    const char *start = strstr(url, "://");
    Str rest = str(start ? start + strlen("://") : url), host = str_cut(&rest, '/');
    while (str_contains(host, "@"))
        str_cut(&host, '@');
    return str_cut(&host, ':');
}

// How specific the scope of "[SCOPE=]PATH" is to the host; 0 if it does not apply.
static size_t match_helper(Str *value, Str host) {
    if (!str_contains(*value, "="))
        return 1;
    Str scope = str_cut(value, '=');
    if (str_equal(scope, host))
        return SIZE_MAX;
    bool matches = str_skip(&scope, "*.") && host.size >= scope.size &&
                   str_equal(str_from(host, host.size - scope.size), scope) &&
                   (host.size == scope.size || host.data[host.size - scope.size - 1] == '.');
    return matches ? 1 + scope.size : 0;
}

static const char *find_helper(const Options *options, Str host) {
    const char *helper = NULL;
    size_t best = 1;
    vec_each (option, options) {
        if (strcmp(option->name, "credential_helper") != 0 || !option_value(option))
            continue;
        Str value = str(option_value(option));
        size_t match = match_helper(&value, host);
        if (match >= best)
            helper = value.data, best = match;
    }
    return helper;
}

static void ask_helper(const char *helper, const char *workspace, TeamServer *server,
                       Arena *arena) {
    Text request = {0}, reply = {0};
    json_text_add_line(&request, json_pack("{so}", "uri", json_text_string(str(server->url))));
    const char *path =
        strchr(helper, '/') ? bazelrc_resolve(helper, workspace, workspace, arena) : helper;
    const char *command[] = {"/bin/sh", "-c",         "cd \"$2\" && printf %s \"$1\" | \"$0\" get",
                             path,      request.data, workspace,
                             NULL};
    command_capture(command, ERRORS_DROPPED, &reply);
    json_t *answer = json_loads(text_str(&reply).data, 0, NULL), *values;
    const char *name;
    json_object_foreach(json_object_get(answer, "headers"), name, values) {
        const char *value = json_string_value(json_array_get(values, 0));
        if (value)
            arena_push(arena, &server->headers, arena_printf(arena, "%s: %s", name, value));
    }
    json_decref(answer);
    text_close(&request);
    text_close(&reply);
}

static void add_credentials(const Options *options, const char *workspace, TeamServer *server,
                            Arena *arena) {
    const char *certificate = option_value(options_find(options, "tls_certificate"));
    const char *proxy = option_value(options_find(options, "remote_proxy"));
    if (certificate && *certificate)
        server->ca_file = bazelrc_resolve(certificate, workspace, workspace, arena);
    if (proxy && str_starts(str(proxy), "unix:"))
        server->socket = arena_strdup(arena, proxy + strlen("unix:"));
    vec_each (option, options) {
        if (!str_is_one_of(str(option->name), "remote_header remote_cache_header") ||
            !option_value(option) || secrets_is_masked(str(option->text)))
            continue;
        Str value = str(option_value(option)), name = str_cut(&value, '=');
        arena_push(arena, &server->headers,
                   arena_printf(arena, "%.*s: %s", STR_ARG(name), value.data));
    }
    // A URL with a password must not reach the helper's command line.
    const char *helper =
        strchr(server->url, '@') ? NULL : find_helper(options, host_of(server->url));
    if (helper)
        ask_helper(helper, workspace, server, arena);
}

static const char *find_cache(const Options *options) {
    const char *url = options ? option_value(cache_options_find(options, "remote_cache")) : NULL;
    return url && !secrets_is_masked(str(url)) ? url : NULL;
}

// A recorded build has its secrets masked, so those that the rc files give are added again.
static bool choose(const Options *given, const Call *call, TeamServer *server, Arena *arena,
                   Error *error) {
    const Options *current = &call->invocation.options;
    const char *cache = find_cache(given) ? find_cache(given) : find_cache(current);
    const char *url = getenv_or("BZWHY_SERVER", cache);
    if (!url)
        return error_set(error,
                         "no server is known: set --remote_cache in an rc file, or BZWHY_SERVER");
    if (!str_starts_one_of(str(url), "http:// https://"))
        return error_set(error, "%s is no http(s) URL; set BZWHY_SERVER to that of a bzwhy server",
                         url == cache ? "--remote_cache" : "BZWHY_SERVER");
    *server = (TeamServer){.url = arena_strdup(arena, url)};
    Options options = {0};
    vec_each (option, current)
        if (strings_equal(cache, find_cache(current)) && find_cache(given) &&
            str_ends(str(option->name), "_header"))
            arena_push(arena, &options, *option);
    bool has_headers = options.count;
    const Options *chosen = find_cache(given) ? given : current;
    vec_each (option, chosen)
        if (!has_headers || !str_ends(str(option->name), "_header") || option_was_typed(option))
            arena_push(arena, &options, *option);
    const Surroundings *around = &call->surroundings;
    // The cache's credentials are for no other host.
    if (cache && str_equal(host_of(cache), host_of(url)))
        add_credentials(&options, around->workspace ? around->workspace : "/", server, arena);
    return true;
}

static bool find(const Options *options, bool in_workspace, TeamServer *server, Arena *arena,
                 Error *error) {
    Call call;
    Error ignored;
    // Neither a missing Bazel nor a broken rc file matters if the server is known otherwise.
    call_open(&call, (const char *const[]){"build", NULL}, 1, &ignored);
    if (!in_workspace) {
        call.surroundings.directory = "/";
        call.surroundings.workspace = NULL;
    }
    call_parse(&call, &ignored);
    bool ok = choose(options, &call, server, arena, error);
    call_close(&call);
    return ok;
}

bool team_server_find(const Options *options, TeamServer *server, Arena *arena, Error *error) {
    return find(options, true, server, arena, error);
}

bool team_server_find_at_home(TeamServer *server, Arena *arena, Error *error) {
    return find(NULL, false, server, arena, error);
}

Strings team_find_ancestors(const Build *build, Arena *arena) {
    Strings ancestors = {0};
    const char *commit = build->git_commit;
    if (!commit || !str_is_hex(str(commit)))
        return ancestors;
    // Git would fetch a missing commit, with whatever program the repository names.
    const char *command[] = {
        "git", "rev-list", "--missing=allow-any", "--max-count=2000", "--skip=1", commit,
        "--",  NULL};
    Text lines = {0};
    command_capture(command, ERRORS_DROPPED, &lines);
    for (Str rest = text_str(&lines); rest.size;) {
        Str line = str_cut(&rest, '\n');
        arena_push(arena, &ancestors, arena_str(arena, line));
    }
    text_close(&lines);
    return ancestors;
}
