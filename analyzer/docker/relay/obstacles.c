// The relay cannot repeat a command that it did not start, so it looks ahead for what would make
// our log or our cache fail the build, and remembers what it missed. With any cache, Bazel fails an
// action that reads a directory with a dangling link, a socket or a pipe in it.
#include "relay.h"

static Obstacle *find_known(Obstacles *obstacles, const char *workspace) {
    vec_each (known, &obstacles->known)
        if (strcmp(known->workspace, workspace) == 0 &&
            (!known->failure.link || is_dangling_link(known->failure.link)))
            return known;
    return NULL;
}

static Obstacle *remember(Obstacles *obstacles, const char *workspace, LogFailure failure,
                          bool stops_cache) {
    Obstacle obstacle = {arena_strdup(&obstacles->arena, workspace), failure, stops_cache, false};
    vec_push(&obstacles->known, obstacle);
    return vec_last(&obstacles->known);
}

Obstacle *obstacles_foresee(Obstacles *obstacles, const Plan *plan) {
    bool has_log = !plan->gap && !plan->own_log;
    if (!*plan->cache_lines && !(has_log && log_fails_on_dangling_links(plan->client.version)))
        return NULL;
    Arena *arena = &obstacles->arena;
    Obstacle *known = find_known(obstacles, plan->workspace);
    const char *link = known ? NULL : link_search(plan->workspace, arena);
    return link ? remember(obstacles, plan->workspace, log_failure_of_link(link, arena), true)
                : known;
}

// The message is "The file type of 'PATH' is not supported."
static bool find_cache_failure(const Plan *plan, Str messages, LogFailure *failure, Arena *arena) {
    const char *message = strstr(messages.data, "IOException: The file type of '");
    if (!message || !*plan->cache_lines)
        return false;
    Str rest = str(strchr(message, '\'') + 1);
    Str name = str_cut(&rest, '\'');
    const char *root = str_starts(name, "external/") ? plan->base.path : plan->workspace;
    const char *path = str_starts(name, "/") ? arena_str(arena, name)
                                             : arena_printf(arena, "%s/%.*s", root, STR_ARG(name));
    *failure = is_dangling_link(path)
                   ? log_failure_of_link(path, arena)
                   : (LogFailure){.reason = arena_printf(arena, "Bazel cannot cache %s", path)};
    return true;
}

const char *obstacles_learn(Obstacles *obstacles, const Plan *plan, const char *rc, const char *log,
                            time_t began) {
    Text messages = {0};
    LogFailure failure = {0};
    if (!plan->base.path || !log_failure_messages(plan->base.path, rc, began, &messages))
        return NULL;
    if (find_cache_failure(plan, text_str(&messages), &failure, &obstacles->arena))
        remember(obstacles, plan->workspace, failure, true);
    else if (log && log_failure_find(text_str(&messages), log, &failure, &obstacles->arena))
        remember(obstacles, plan->workspace, failure, failure.link);
    text_close(&messages);
    return failure.reason;
}
