// Which actions a changed variable or compiler reaches.
#include "bzwhy/base/program.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/predict/forecast.h"
#include "bzwhy/record/compiler.h"

static const Variable *find_variable(const Variables *variables, const char *name) {
    vec_each (variable, variables)
        if (strcmp(variable->name, name) == 0)
            return variable;
    return NULL;
}

static void remember(Outlook *outlook, const char *name, const char *value) {
    if (!find_variable(&outlook->restore, name))
        vec_push(&outlook->restore, (Variable){name, value});
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static const char *logged_value(const Node *node, const char *name) {
    vec_each (pair, &node->spawn->env)
        if (str_is(run_str(node->layer, pair->name), name))
            return run_text(node->layer, pair->value);
    return NULL;
}

typedef struct {
    const char *name;
    EnvRule then, now;
    const char *value; // in the shell now
    bool inherits_path;
} Comparison;

// Bazel's environment always has a PATH. A rule that sets its own is told by the value.
static bool takes_environment(const History *history, const Node *node, bool by_value) {
    const char *path = logged_value(node, "PATH");
    return path && (!by_value || client_env_origin(history, "PATH", path));
}

// Before Bazel 8, the key of a built-in link covers only the values that come from the shell.
static bool ignores_options(const Node *node) {
    int version = invocation_version(node->layer->facts.values[FACT_BAZEL_VERSION]);
    return version && version < 800 &&
           str_is_one_of(run_str(node->layer, node->spawn->mnemonic), "CppLink CppArchive");
}

static bool differs(Outlook *outlook, const Comparison *variable, const Node *node) {
    const History *history = outlook->record->history;
    if (!takes_environment(history, node, variable->inherits_path))
        return false;
    if (ignores_options(node) && variable->then.kind != variable->now.kind)
        return variable->then.kind == ENV_INHERITED
                   ? logged_value(node, variable->name) != NULL
                   : variable->now.kind == ENV_INHERITED && variable->value;
    // How a variable gets there is part of the action's key, even where the value is the same.
    if (variable->then.kind != variable->now.kind)
        return true;
    if (variable->then.kind != ENV_INHERITED)
        return !ignores_options(node) && !same_text(variable->then.value, variable->now.value);
    const char *logged = logged_value(node, variable->name);
    const char *origin = logged ? client_env_origin(history, variable->name, logged) : NULL;
    if ((logged && !origin) || same_text(origin, variable->value))
        return false;
    remember(outlook, variable->name, origin);
    return true;
}

// Not if a launcher replaces the shell's environment with its own.
static bool inherits_path(const Record *record, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        if (takes_environment(record->history, &record->graph.nodes.items[i], true))
            return true;
    return false;
}

static void compare_variable(Outlook *outlook, const char *name, size_t first, size_t end) {
    const Record *record = outlook->record;
    const Facts *then = &record->graph.nodes.items[first].layer->facts;
    const Variable *override = find_variable(outlook->overrides, name);
    bool from_shell_path = inherits_path(record, first, end);
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
        Comparison variable = {
            name, client_env_rule(then, scope, name), client_env_rule(outlook->facts, scope, name),
            override ? override->value : client_env_get(name),
            from_shell_path && client_env_rule(then, scope, "PATH").kind == ENV_INHERITED};
        bool from_shell = variable.then.kind == ENV_INHERITED && variable.now.kind == ENV_INHERITED;
        const char *title = arena_printf(&record->history->arena, "Variable changed %s: %s",
                                         from_shell ? "in the shell" : "by an option", name);
        for (size_t i = first; i < end; i++) {
            const Node *node = &record->graph.nodes.items[i];
            // A variable seldom changes outputs, but a test's log is new each time.
            if (record->needed[i] && node->scope == scope && differs(outlook, &variable, node))
                outlook_mark(outlook, i, CAUSE_ENV, title, scope == SCOPE_TEST);
        }
    }
}

static bool detects_compiler(const Run *layer) {
    vec_each (file, &layer->files)
        if (str_contains(run_str(layer, file->path), "local_config_cc"))
            return true;
    // The oldest versions give their toolchain no files.
    int version = invocation_version(layer->facts.values[FACT_BAZEL_VERSION]);
    return version && version < 100;
}

static void compare_compiler(Outlook *outlook, size_t first, size_t end) {
    const Record *record = outlook->record;
    Arena *arena = &record->history->arena;
    const Run *layer = record->graph.nodes.items[first].layer;
    const char *was = layer->facts.values[FACT_COMPILER];
    const char *identity = layer->facts.values[FACT_COMPILER_IDENTITY];
    Id program = was ? pool_find(layer->pool, str(was)) : 0;
    if (!program)
        return;
    const Variable *override = find_variable(outlook->overrides, "CC");
    const char *is = override ? override->value : compiler_expected(outlook->facts, arena);
    bool switches = is && strcmp(was, is) != 0 && strcmp(was, real_path_or_same(is, arena)) != 0 &&
                    client_env_origin(record->history, "CC", was) && detects_compiler(layer);
    bool replaced = !switches && identity && !same_text(identity, program_identity(was, arena));
    const char *title = switches ? arena_printf(arena, "Compiler changed: %s → %s", was, is) : NULL;
    for (size_t i = first; i < end; i++) {
        const List *args = &record->graph.nodes.items[i].spawn->args;
        if (!record->needed[i] || !args->count || args->items[0] != program)
            continue;
        if (switches) {
            outlook_mark(outlook, i, CAUSE_TOOLCHAIN, title, true);
            remember(outlook, "CC", was);
        } else if (replaced) {
            outlook_note(outlook,
                         "%s was replaced. Bazel will not notice, and will reuse what the "
                         "old one built; `bazel clean --expunge` starts afresh.",
                         was);
            return;
        }
    }
}

void forecast_environment(Outlook *outlook, size_t first, size_t end) {
    Arena *arena = &outlook->record->history->arena;
    Strings names = {0};
    client_env_names(&outlook->record->graph.nodes.items[first].layer->facts, arena, &names);
    client_env_names(outlook->facts, arena, &names);
    vec_each (name, &names)
        compare_variable(outlook, *name, first, end);
    vec_close(&names);
    compare_compiler(outlook, first, end);
}
