// Something changed of which the evidence holds only a hash, or Bazel's word for it.
#include "../describe.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/option_reach.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/rules/spawn.h"

static void describe_hidden_key(const Scope *scope) {
    Cause *cause = scope->cause;
    cause->title = say(scope->inquiry, "Cache key changed, though nothing in the log did: %s",
                       scope_name(scope));
    say_detail(scope, "Bazel versions compute keys differently. Scrubbing and path mapping change "
                      "them too, without showing in a log.");
    cause->fix.text = "Pin one Bazel version in .bazelversion, and use the same remote options "
                      "everywhere.";
}

static Str package_of(const Run *run, const Spawn *spawn) {
    Str label = run_str(run, spawn->label);
    if (label.size)
        return str_cut(&label, ':');
    return path_directory(path_short(run_str(run, spawn_main_output(run, spawn))));
}

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    int order = cost_compare(a->cost, b->cost);
    return order ? order : strcmp(a->name, b->name);
}

static void share_by_package(const Scope *scope) {
    const Run *run = scope->inquiry->after;
    Cause *cause = scope->cause;
    Map by_name = {0};
    for (size_t i = 0; i < scope->spawns.count; i++) {
        const Spawn *spawn = scope_spawn(scope, i);
        Str configuration = spawn_configuration(run, spawn), package = package_of(run, spawn);
        if (!configuration.size)
            continue;
        str_skip(&package, "//");
        uint32_t *slot =
            map_slot(&by_name, hash_pair(hash_bytes(configuration.data, configuration.size),
                                         hash_bytes(package.data, package.size)));
        if (!*slot) {
            vec_push(&cause->shares,
                     (Share){.name = say(scope->inquiry, "%s%.*s in %.*s",
                                         str_starts(package, "@") ? "" : "//", STR_ARG(package),
                                         STR_ARG(configuration))});
            *slot = (uint32_t)cause->shares.count;
        }
        cost_add(&cause->shares.items[*slot - 1].cost, spawn);
    }
    map_close(&by_name);
    vec_sort(&cause->shares, compare_shares);
    if (scope->spawns.count == 1)
        cause->shares.count = 0;
}

// For each file, how many of the scope's spawns include it; 0 if one that did not run does too.
static uint32_t *count_readers(const Scope *scope, uint32_t *compiles) {
    const Run *run = scope->inquiry->after;
    uint32_t *readers = memory_alloc(run->files.count, sizeof *readers);
    Map configurations = {0};
    for (size_t i = 0; i < scope->spawns.count; i++) {
        const Spawn *spawn = scope_spawn(scope, i);
        Str configuration = spawn_configuration(run, spawn);
        *map_slot(&configurations, hash_bytes(configuration.data, configuration.size)) = true;
        *compiles += str_is(run_str(run, spawn->mnemonic), "CppCompile");
        vec_each (file, &run->sets.items[spawn->inputs].files)
            readers[*file]++;
    }
    vec_each (action, &scope->inquiry->report->actions) {
        Str configuration = action->reran ? str("") : spawn_configuration(run, action->spawn);
        if (configuration.size &&
            map_get(&configurations, hash_bytes(configuration.data, configuration.size)))
            vec_each (file, &run->sets.items[action->spawn->inputs].files)
                readers[*file] = 0;
    }
    map_close(&configurations);
    return readers;
}

// An action cache lists the headers that each compile included.
static void say_suspect_headers(const Scope *scope) {
    const Run *run = scope->inquiry->after;
    uint32_t compiles = 0, most = 0, *readers = count_readers(scope, &compiles);
    Strings names = {0};
    for (size_t i = 0; i < run->files.count; i++) {
        Str path = run_str(run, run->files.items[i].path);
        if (readers[i] < 2 || readers[i] < most || path_is_output(path) ||
            str_starts(path, "external/bazel_tools/"))
            continue;
        names.count = readers[i] > most ? 0 : names.count;
        most = readers[i];
        vec_push(&names, path.data);
    }
    free(readers);
    size_t count = names.count;
    const char *list = say_list(scope->inquiry, &names, 3);
    if (count && most * 2 > compiles)
        say_detail(
            scope,
            "If a file was edited, it was probably %s%s: %s of these %s include it, and none "
            "that stayed the same does.",
            count > 1 ? "one of " : "", list, units_count(most).text,
            units_of(compiles, "compile").text);
}

// Whether build events rule out the options, the shell and Bazel itself.
static bool has_same_settings(const Inquiry *inquiry) {
    const Facts *now = &inquiry->after->facts;
    const Facts *then = inquiry->before ? &inquiry->before->facts : NULL;
    return then && now->values[FACT_INHERITED_ENV] && now->values[FACT_BAZEL_VERSION] &&
           facts_agree(then, now, FACT_INHERITED_ENV) &&
           facts_agree(then, now, FACT_BAZEL_VERSION) && options_are_equivalent(then, now);
}

// Only probably: an entry may be older than the earlier build, which then did not need it.
static void say_edit(const Scope *scope) {
    CauseKind kind = scope->cause->kind;
    say_detail(
        scope,
        "Both builds had the same options, variables and Bazel, so probably %s file was edited.",
        kind == CAUSE_INPUTS    ? "a source"
        : kind == CAUSE_UNKNOWN ? "a source or BUILD"
                                : "a BUILD or .bzl");
}

static void say_limits(const Scope *scope) {
    const Run *run = scope->inquiry->after;
    CauseKind kind = scope->cause->kind;
    Id source = spawn_main_source(run, scope_spawn(scope, 0));
    if (kind == CAUSE_FLAG)
        say_detail(scope, "The evidence does not show which argument it was.");
    else if (kind == CAUSE_ENV)
        say_detail(scope,
                   "The evidence does not show which variable it was; most often it is PATH.");
    else if (kind == CAUSE_UNKNOWN && (run->lacks & LACKS_COMMANDS))
        say_detail(scope, "Bazel 9 keeps one hash of an action's command, environment and files, "
                          "so it could be any of them.");
    else if (kind == CAUSE_UNKNOWN)
        say_detail(scope, "The cache has only their keys to tell them apart by.");
    else if (source && scope->spawns.count == 1)
        say_detail(scope, "The command is the same, so it was %s, a header or the compiler.",
                   say_brief(scope->inquiry, run_str(run, source), 70));
    else
        say_detail(scope, "The evidence does not show which %s.",
                   run->lacks & LACKS_COMMANDS
                       ? "files; an output that was changed or deleted counts too"
                       : "inputs");
}

void opaque_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    cause->subject = scope_name(scope);
    if (cause->kind == CAUSE_UNKNOWN &&
        !(inquiry->after->lacks & (LACKS_COMMANDS | LACKS_INPUTS))) {
        describe_hidden_key(scope);
        return;
    }
    const char *what = cause->kind == CAUSE_FLAG     ? "Command"
                       : cause->kind == CAUSE_ENV    ? "Environment"
                       : cause->kind == CAUSE_INPUTS ? "Files"
                                                     : "Something";
    bool edited = has_same_settings(inquiry) && (inquiry->after->lacks & LACKS_COMMANDS);
    cause->title =
        say(inquiry, "%s changed: %s",
            edited && cause->kind == CAUSE_UNKNOWN ? "Probably files" : what, scope_name(scope));
    (edited ? say_edit : say_limits)(scope);
    if ((inquiry->after->lacks & LACKS_EVENTS) &&
        (cause->kind == CAUSE_INPUTS || cause->kind == CAUSE_UNKNOWN))
        say_suspect_headers(scope);
    if ((inquiry->after->lacks & LACKS_INPUTS) && cause->total.spawns > cause->direct.spawns)
        say_detail(scope, "What followed from it is inferred.");
    share_by_package(scope);
    say_record_logs(scope);
}
