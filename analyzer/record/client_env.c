#include "bzwhy/record/client_env.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/bazel/invocation.h"

enum { MOST_MARKS = 1024 };

static bool is_strict(const Facts *facts) {
    int version = invocation_version(facts->values[FACT_BAZEL_VERSION]);
    bool strict = version == 0 || version >= 900;
    vec_each (option, &facts->options)
        if (str_ends(str(option->name), "_strict_action_env"))
            strict = option_is_on(option, true);
    return strict;
}

static void apply_options(const Facts *facts, const char *flag, const char *name, EnvRule *rule) {
    vec_each (option, &facts->options) {
        if (strcmp(option->name, flag) != 0 || !option_value(option))
            continue;
        Str rest = str(option_value(option));
        bool removes = str_skip(&rest, "=");
        if (!str_skip(&rest, name))
            continue;
        if (rest.size == 0)
            *rule = (EnvRule){removes ? ENV_ABSENT : ENV_INHERITED, NULL};
        else if (str_skip(&rest, "="))
            *rule = (EnvRule){ENV_FIXED, rest.data};
    }
}

EnvRule client_env_rule(const Facts *facts, Scope scope, const char *name) {
    EnvRule rule = {ENV_ABSENT, NULL};
    if (str_is_one_of(str(name), "PATH LD_LIBRARY_PATH") && !is_strict(facts))
        rule.kind = ENV_INHERITED;
    else if (strcmp(name, "PATH") == 0)
        rule.kind = ENV_FIXED;
    apply_options(facts, scope == SCOPE_TOOL ? "host_action_env" : "action_env", name, &rule);
    if (scope == SCOPE_TEST)
        apply_options(facts, "test_env", name, &rule);
    return rule;
}

static void add_name(Strings *names, Str name, Arena *arena) {
    vec_each (known, names)
        if (str_is(name, *known))
            return;
    vec_push(names, arena_copy(arena, name.data, name.size));
}

void client_env_names(const Facts *facts, Arena *arena, Strings *names) {
    add_name(names, str("PATH"), arena);
    add_name(names, str("LD_LIBRARY_PATH"), arena);
    vec_each (option, &facts->options) {
        if (!str_is_one_of(str(option->name), "action_env host_action_env test_env") ||
            !option_value(option))
            continue;
        Str setting = str(option_value(option));
        str_skip(&setting, "=");
        add_name(names, str_cut(&setting, '='), arena);
    }
}

const char *client_env_get(const char *name) {
    const char *value = getenv(name);
    bool under_bazelisk = getenv("BAZELISK_SKIP_WRAPPER") && getenv("BAZEL_REAL");
    const char *colon =
        value && under_bazelisk && !strcmp(name, "PATH") ? strchr(value, ':') : NULL;
    return colon ? colon + 1 : value;
}

uint64_t client_env_mark(const char *name, Str value) {
    return hash_pair(hash_bytes(name, strlen(name)), hash_bytes(value.data, value.size));
}

void client_env_add_marks(Job *job) {
    Facts *facts = &job->entry.facts;
    Strings names = {0};
    client_env_names(facts, &facts->arena, &names);
    vec_each (name, &names) {
        const char *value = client_env_get(*name);
        bool inherited = false;
        for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
            inherited |= client_env_rule(facts, scope, *name).kind == ENV_INHERITED;
        if (value && inherited)
            vec_push(&job->inherited, client_env_mark(*name, str(value)));
    }
    vec_close(&names);
}

static const char *find_marked(const uint64_t *marks, size_t count, const char *name,
                               const char *logged) {
    for (const char *end = logged; end;) {
        uint64_t mark = client_env_mark(name, str(end));
        for (size_t i = 0; i < count; i++)
            if (marks[i] == mark)
                return end;
        const char *colon = strcmp(name, "PATH") == 0 ? strchr(end, ':') : NULL;
        end = colon ? colon + 1 : NULL;
    }
    return NULL;
}

const char *client_env_origin(const History *history, const char *name, const char *logged) {
    return find_marked(history->inherited.items, history->inherited.count, name, logged);
}

static void keep_if_marked(History *history, const Job *job, const char *name, const char *logged) {
    const char *value = find_marked(job->inherited.items, job->inherited.count, name, logged);
    if (!value || client_env_origin(history, name, value) == value)
        return;
    if (history->inherited.count >= MOST_MARKS)
        memmove(history->inherited.items, history->inherited.items + 1,
                --history->inherited.count * sizeof *history->inherited.items);
    vec_push(&history->inherited, client_env_mark(name, str(value)));
}

void client_env_settle(History *history, const Job *job, const Run *run) {
    Map seen = {0};
    vec_each (spawn, &run->spawns) {
        vec_each (pair, &spawn->env) {
            uint32_t *slot = map_slot(&seen, map_pair(pair->name, pair->value));
            if (!*slot)
                keep_if_marked(history, job, run_text(run, pair->name), run_text(run, pair->value));
            *slot = 1;
        }
    }
    map_close(&seen);
    if (run->facts.values[FACT_COMPILER])
        keep_if_marked(history, job, "CC", run->facts.values[FACT_COMPILER]);
}
