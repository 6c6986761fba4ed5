// What is known about a build besides its spawns. Any of it may be missing.
#ifndef BZWHY_MODEL_FACTS_H
#define BZWHY_MODEL_FACTS_H

#include <stdbool.h>

#include "bzwhy/base/arena.h"
#include "bzwhy/base/vec.h"

typedef enum {
    FACT_INVOCATION_ID,
    FACT_HASH_FUNCTION, // "SHA-256", "BLAKE3"
    FACT_BAZEL_VERSION, // "7.7.1", without a suffix
    FACT_COMMAND,       // "build", "run", "test"
    FACT_COMMAND_LINE,  // what the user typed after "bazel"
    FACT_START_TIME,    // seconds since 1970
    FACT_EXIT_CODE,
    FACT_USER,
    FACT_WORKSPACE,
    FACT_OUTPUT_BASE,
    FACT_OUTPUT_BASE_STATE, // as the build began: "kept", "cleaned" (by bazel clean) or "missing"
    FACT_GIT_COMMIT,
    FACT_GIT_BRANCH,
    FACT_COMPILER,           // path of the system compiler that the spawns ran
    FACT_COMPILER_IDENTITY,  // differs when that file was replaced
    FACT_CONTAINER,          // id of the container that Bazel ran in
    FACT_CONTAINER_IMAGE,    // "name (short id)"
    FACT_CONTAINER_ENV,      // the variables given with -e, as NAME=HASH lines
    FACT_CONTAINER_TOOLS,    // its compilers and the like, as NAME=HASH words
    FACT_INHERITED_ENV,      // the client's variables that can reach actions, as NAME=VALUE lines
    FACT_ANALYSIS_DISCARDED, // Bazel's reason, such as "Build option --copt has changed"
    FACT_ANALYSIS_MILLIS,
    FACT_SPAWNS_RUN,    // Bazel's own count, without cache hits and internal actions
    FACT_RUN_NUMBER,    // its place in a history
    FACT_TARGETS,       // the target patterns, one to a line
    FACT_OWN_CACHE,     // the prefix, if --remote_cache was our own store
    FACT_BASELINE_RUNS, // in a timeline: the builds that last ran its actions, separated by spaces
    // In a timeline, for a build in which just one thing had changed.
    FACT_CAUSE_KIND,
    FACT_CAUSE_SUBJECT,
    FACT_CAUSE_TITLE,
    FACT_COUNT
} Fact;

// One option as Bazel applied it, after rc files and --config were expanded.
typedef struct {
    const char *name;    // "copt", without dashes
    const char *text;    // "--copt=-O2"
    const char *source;  // an rc file's path, or "command line"; NULL if unknown
    const char *section; // the rc line's first word, such as "run" or "build:asan"; or NULL
} Option;

// Zeroed, it knows nothing. It owns its strings.
typedef struct {
    const char *values[FACT_COUNT]; // NULL if unknown
    VEC(Option) options;            // in the order they took effect
    bool has_options;
    Arena arena;
} Facts;

// A stable name, such as "bazel_version", for stored runs and JSON.
const char *fact_name(Fact fact);

void facts_set(Facts *facts, Fact fact, const char *value);
void facts_add_option(Facts *facts, Option option);

// Copies what `facts` does not know yet from `other`.
void facts_merge(Facts *facts, const Facts *other);
void facts_close(Facts *facts);

#endif
