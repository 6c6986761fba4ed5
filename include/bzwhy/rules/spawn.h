// What a spawn is, as far as its fields tell, and what to call it.
#ifndef BZWHY_RULES_SPAWN_H
#define BZWHY_RULES_SPAWN_H

#include "bzwhy/model/run.h"

// The output that people would name: the object file rather than its dependency list.
Id spawn_main_output(const Run *run, const Spawn *spawn);

// The file that a C-like compiler is given, or 0.
Id spawn_main_source(const Run *run, const Spawn *spawn);

Str spawn_configuration(const Run *run, const Spawn *spawn);
bool spawn_builds_tool(const Run *run, const Spawn *spawn);
bool spawn_is_test(const Run *run, const Spawn *spawn);

// The second spawn of a test, which only turns its log into test.xml.
bool spawn_is_test_report(const Run *run, const Spawn *spawn);

static inline bool spawn_failed(const Spawn *spawn) {
    return spawn->exit_code != 0 || spawn->status != 0;
}

// The label, or the short path of the main output where the log has no labels.
Str spawn_owner(const Run *run, const Spawn *spawn);

// What tells it from its owner's other spawns: the main source or the short main output.
Str spawn_subject(const Run *run, const Spawn *spawn);

// `pattern` is a label (//app, //app:all, //app/...), the end of an output path, a main source,
// or a glob over those.
bool spawn_matches(const Run *run, const Spawn *spawn, const char *pattern);

#endif
