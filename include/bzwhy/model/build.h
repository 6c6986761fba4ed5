// What is known about one Bazel command besides its spawns. Any of it may be missing: a zeroed
// Build knows nothing, and an unknown string is NULL. Its strings and lists live in its arena.
#ifndef BZWHY_MODEL_BUILD_H
#define BZWHY_MODEL_BUILD_H

#include "bzwhy/base/arena.h"
#include "bzwhy/model/cost.h"
#include "bzwhy/model/refetch.h"
#include "bzwhy/model/wall.h"

#define COMMAND_LINE_SOURCE "command line"

typedef struct {
    int64_t value;
    bool known;
} Number;

typedef struct {
    const char *name, *value;
} Variable;

typedef struct {
    Variable *items;
    size_t count, capacity;
    bool known;
} Variables;

// One option as Bazel applied it, after rc files and --config were expanded.
typedef struct {
    const char *name;    // "copt": without dashes, and as the newest Bazel spells it
    const char *text;    // "--copt=-O2"
    const char *source;  // an rc file's path, or COMMAND_LINE_SOURCE; NULL if unknown
    const char *section; // the rc line's first word, such as "run" or "build:asan"; or NULL
} Option;

// In the order they took effect.
typedef struct {
    Option *items;
    size_t count, capacity;
    bool known;
} Options;

// The output base as a build found it.
typedef enum { BASE_UNKNOWN, BASE_KEPT, BASE_CLEANED, BASE_MISSING } BaseState;

enum { BAZEL_BAD_USAGE = 2, BAZEL_TESTS_FAILED = 3, BAZEL_INTERRUPTED = 8 };

typedef struct {
    uint32_t number; // its place in a history, from 1; or 0
    const char *invocation_id;
    const char *bazel_version; // "7.7.1", without a suffix
    const char *hash_function; // "SHA-256", "BLAKE3"

    const char *command;      // "build", "run", "test"
    const char *command_line; // what the user typed after "bazel"
    Strings targets;
    Options options;
    Variables shell; // the client's variables that can reach actions

    const char *user, *workspace, *output_base;
    BaseState base_state;
    const char *git_commit, *git_branch;
    const char *cache_warning; // why Bazel could not use the remote cache: "401 Unauthorized"
    const char *own_cache;     // the prefix, if --remote_cache was our own store
    struct {
        const char *path;     // of the system compiler that the spawns ran
        const char *identity; // differs when that file was replaced
    } compiler;
    struct {
        const char *id;
        const char *image;          // "name (short id)"
        const char *image_identity; // equal for images of equal content
        Variables variables;        // given with -e, as hashes
    } container;

    Number start_seconds; // since 1970
    Number exit_code;
    Number spawns_run; // without cache hits and internal actions; unknown if it was not captured
    Number analysis_millis;
    const char *analysis_discarded; // Bazel's message, such as "Build option --copt has changed"
    struct {
        Number start_millis; // since 1970, when it was typed
        Number millis;       // until it ended, or `bazel run` started its program
        Spans phases;        // end to end from 0, named by phase_name; empty if unknown
        Spans fetches;       // the repositories whose rules ran, slowest first. They may overlap
        Number chain_millis; // Bazel's critical path
    } wall;
    struct {
        Restart restart;
        // Startup options as the server logs them: its own, and those of the one that it replaced.
        Strings options, earlier_options;
    } server;
    Refetches refetches;
    Number found_unreproducible; // when it was recorded: 1 if an action gave other outputs before

    // In a timeline only: what came of it.
    struct {
        Cost ran;
        uint32_t cache_hits;
        int64_t wall_millis;
        uint32_t kinds; // a bit for each CauseKind among its causes
        // Where just one thing had changed; else the fingerprint is 0.
        CauseKind only_kind;
        uint64_t only_fingerprint;
    } summary;

    Arena arena;
} Build;

static inline Number number_of(int64_t value) {
    return (Number){value, true};
}

static inline bool number_is(Number number, int64_t value) {
    return number.known && number.value == value;
}

// NULL if it is not there.
const char *variables_get(const Variables *variables, const char *name);
bool variables_equal(const Variables *a, const Variables *b);

// These copy what they are given into the Build. `string` may be NULL.
const char *build_keep(Build *build, const char *string);
void build_add_option(Build *build, Option option);
void build_add_variable(Build *build, Variables *list, Str name, Str value);
// Appends to `wall.phases`.
void build_add_phase(Build *build, Phase phase, int64_t millis);

bool build_is_command(const Build *build, const char *command);
// Whether it is worth explaining even if it ran no action.
bool build_lost_time(const Build *build);
bool build_same_targets(const Build *a, const Build *b);
// Whether they used the same output base, in the same container if any.
bool build_same_place(const Build *a, const Build *b);
void build_close(Build *build);

#endif
