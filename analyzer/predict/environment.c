// Which actions a changed variable or compiler reaches.
#include "bzwhy/base/program.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

typedef struct {
    const char *name;
    EnvRule then, now;
    const char *value;  // in the shell now
    const char *sealed; // as it would be stored
    bool inherits_path;
} VariableFate;

static const Variable *find_variable(const Variables *variables, const char *name) {
    vec_each (variable, variables)
        if (strcmp(variable->name, name) == 0)
            return variable;
    return NULL;
}

static void remember(Outlook *outlook, const char *name, const char *value) {
    if (!find_variable(&outlook->restore, name))
        arena_push(&outlook->prediction->arena, &outlook->restore, (Variable){name, value});
}

static const char *logged_value(const Node *node, const char *name) {
    vec_each (pair, &node->spawn->env)
        if (str_is(run_str(node->run, pair->name), name))
            return run_text(node->run, pair->value);
    return NULL;
}

// Bazel's environment always has a PATH. A rule that sets its own is told by the value.
static bool takes_environment(const Record *record, const Node *node, bool by_value) {
    const char *path = logged_value(node, "PATH");
    return path && (!by_value || shell_origin(record->request->marks, "PATH", path));
}

static bool ignores_options(const Node *node) {
    int version = version_number(node->run->build.bazel_version);
    return version && version < 800 &&
           (spawn_type(node->run, node->spawn)->traits & ACTION_IGNORES_FIXED_ENV);
}

static bool differs(Outlook *outlook, const VariableFate *variable, const Node *node) {
    if (!takes_environment(outlook->record, node, variable->inherits_path))
        return false;
    if (ignores_options(node) && variable->then.kind != variable->now.kind)
        return variable->then.kind == ENV_INHERITED
                   ? logged_value(node, variable->name) != NULL
                   : variable->now.kind == ENV_INHERITED && variable->value;
    // How a variable gets there is part of the action's key, even where the value is the same.
    if (variable->then.kind != variable->now.kind)
        return true;
    if (variable->then.kind != ENV_INHERITED)
        return !ignores_options(node) && !strings_equal(variable->then.value, variable->now.value);

    const char *logged = logged_value(node, variable->name);
    const char *origin =
        logged ? shell_origin(outlook->record->request->marks, variable->name, logged) : NULL;
    if ((logged && !origin) || strings_equal(origin, variable->value) ||
        strings_equal(origin, variable->sealed))
        return false;
    remember(outlook, variable->name, origin);
    return true;
}

// Not if a launcher replaces the shell's environment with its own.
static bool inherits_path(const Record *record, Layer layer) {
    for (const Node *node = layer.first; node < layer.end; node++)
        if (takes_environment(record, node, true))
            return true;
    return false;
}

// A variable seldom changes outputs unless the command spells it. A test's log is new each time.
static bool may_alter(const Node *node, const char *name) {
    if (spawn_type(node->run, node->spawn)->traits & ACTION_ANY_COMMAND)
        vec_each (argument, &node->spawn->args)
            if (str_contains(run_str(node->run, *argument), name))
                return true;
    return node->audience == AUDIENCE_TEST;
}

// A later build left these targets up to date with the same value, so what still has another does
// not exist any more.
static bool was_settled(const VariableFate *variable, Audience audience, Layer layer) {
    const Build *settled = layer.options;
    EnvRule rule = environment_rule(settled, audience, variable->name);
    if (settled == &layer.run->build || !settled->shell.known || rule.kind != variable->now.kind)
        return false;
    const char *value = variables_get(&settled->shell, variable->name);
    return rule.kind == ENV_INHERITED
               ? strings_equal(value, variable->value) || strings_equal(value, variable->sealed)
               : strings_equal(rule.value, variable->now.value);
}

static void compare_variable(Outlook *outlook, const char *name, Layer layer) {
    const Build *then = &layer.run->build;
    const Variable *override = find_variable(outlook->overrides, name);
    bool from_shell_path = inherits_path(outlook->record, layer);
    const char *value = override ? override->value : shell_get(name);
    const char *sealed =
        mask_named(name, value, outlook->record->request->secrets, &outlook->prediction->arena);
    for (Audience audience = 0; audience < AUDIENCE_COUNT; audience++) {
        VariableFate variable = {name,
                                 environment_rule(then, audience, name),
                                 environment_rule(outlook->build, audience, name),
                                 value,
                                 sealed,
                                 from_shell_path && environment_rule(then, audience, "PATH").kind ==
                                                        ENV_INHERITED};
        if (was_settled(&variable, audience, layer))
            continue;
        bool from_shell = variable.then.kind == ENV_INHERITED && variable.now.kind == ENV_INHERITED;
        PredictedCause cause = cause_of(
            outlook->prediction, from_shell ? PREDICTED_SHELL_VARIABLE : PREDICTED_OPTION_VARIABLE,
            CAUSE_ENV, (BuildChange){.kind = CHANGE_VARIABLE, .name = name});
        for (const Node *node = layer.first; node < layer.end; node++)
            if (node_is_needed(outlook->record, node) && node->audience == audience &&
                differs(outlook, &variable, node))
                outlook_mark(outlook, node, &cause, may_alter(node, name));
    }
}

static bool detects_compiler(const Run *layer) {
    vec_each (file, &layer->files)
        if (repository_is_detected_compiler(path_repository(run_str(layer, file->path))))
            return true;
    // The oldest versions give their toolchain no files.
    int version = version_number(layer->build.bazel_version);
    return version && version < 100;
}

static void compare_compiler(Outlook *outlook, Layer layer) {
    Prediction *prediction = outlook->prediction;
    Arena *arena = &prediction->arena;
    const char *was = layer.run->build.compiler.path,
               *identity = layer.run->build.compiler.identity;
    Id program = was ? pool_find(layer.run->pool, str(was)) : 0;
    if (!program)
        return;
    const Variable *override = find_variable(outlook->overrides, "CC");
    const char *is = override ? override->value : shell_find_compiler(outlook->build, arena);
    bool switches = strings_differ(was, is) && strcmp(was, real_path_or_same(is, arena)) != 0 &&
                    shell_origin(outlook->record->request->marks, "CC", was) &&
                    detects_compiler(layer.run);
    bool replaced = !switches && identity && !strings_equal(identity, program_identity(was, arena));
    PredictedCause cause = cause_of(
        prediction, switches ? PREDICTED_COMPILER : UNCOUNTED_REPLACED_COMPILER, CAUSE_TOOLCHAIN,
        (BuildChange){
            .kind = CHANGE_PROGRAM, .name = "", .before = was, .after = switches ? is : was});
    for (const Node *node = layer.first; node < layer.end; node++) {
        const List *args = &node->spawn->args;
        if (!node_is_needed(outlook->record, node) || !args->count || args->items[0] != program)
            continue;
        if (switches) {
            outlook_mark(outlook, node, &cause, true);
            remember(outlook, "CC", was);
        } else if (replaced) {
            prediction_add_uncounted(prediction, cause);
        }
    }
}

void environment_predict(Outlook *outlook, Layer layer) {
    Strings names = {0};
    environment_names(&layer.run->build, &outlook->prediction->arena, &names);
    environment_names(outlook->build, &outlook->prediction->arena, &names);
    vec_each (name, &names)
        compare_variable(outlook, *name, layer);
    compare_compiler(outlook, layer);
}
