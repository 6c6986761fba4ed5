// What a spawn is, as far as its fields tell, and what to call it.
#ifndef BZWHY_RULES_SPAWN_H
#define BZWHY_RULES_SPAWN_H

#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/model/run.h"
#include "bzwhy/rules/rule_set.h"

static inline const ActionType *spawn_type(const Run *run, const Spawn *spawn) {
    return action_type_find(run_str(run, spawn->mnemonic));
}

// The output that people would name: the object file rather than its dependency list.
Id spawn_main_output(const Run *run, const Spawn *spawn);

// The one file that its compiler is given, or 0.
Id spawn_main_source(const Run *run, const Spawn *spawn);

Str spawn_configuration(const Run *run, const Spawn *spawn);
bool spawn_builds_tool(const Run *run, const Spawn *spawn);
// The same by Bazel's message, which some evidence has in place of the output.
bool message_is_for_tool(Str message);
bool spawn_compiles_c(const Run *run, const Spawn *spawn);
bool spawn_is_test(const Run *run, const Spawn *spawn);
Audience spawn_audience(const Run *run, const Spawn *spawn);

// Where the first spawn that builds no tool would write but for a transition, and the compilation
// mode of that. Empty if there is none.
Str spawns_directory(const Run *run);
Str spawns_mode(const Run *run);

// Whether its command names this in place of its configuration's directory.
#define MAPPED_DIRECTORY "bazel-out/cfg"
bool spawn_maps_paths(const Run *run, const Spawn *spawn);

// The same arguments and variables. Their Runs must share a pool.
bool spawn_same_command(const Spawn *a, const Spawn *b);

// The second spawn of a test, which only turns its log into test.xml.
bool spawn_is_test_report(const Run *run, const Spawn *spawn);

// The label, or the short path of the main output where the log has no labels.
Str spawn_owner(const Run *run, const Spawn *spawn);

// The same as a label. Logs before Bazel 6 have none, so there it is guessed from the outputs.
Label spawn_label(const Run *run, const Spawn *spawn);

// What tells it from its owner's other spawns: the main source or the short main output.
Str spawn_subject(const Run *run, const Spawn *spawn);

// What a user gives --target: a label (//app, //app:all, //app/...), the end of an output path, a
// main source, or a glob over those.
typedef struct {
    const char *text;
    TargetPattern pattern; // its package is NULL unless the text is a label
} SpawnFilter;

SpawnFilter spawn_filter_parse(const char *text, Arena *arena);
bool spawn_matches(const Run *run, const Spawn *spawn, const SpawnFilter *filter);

// Whether building the pattern asks for it. A deploy jar is built only under its own name.
bool spawn_is_requested(const Run *run, const Spawn *spawn, const TargetPattern *pattern);

// A java_proto_library has no actions: logs list them under its proto_library, which only its name
// can tell. For where nothing matches.
bool spawn_matches_by_aspect(const Run *run, const Spawn *spawn, const SpawnFilter *filter);

#endif
