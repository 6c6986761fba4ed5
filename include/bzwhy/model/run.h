// A Run is one build as some evidence shows it: the spawns (the commands that Bazel ran or took
// from a cache), the files they read and wrote, and facts about the build. Every reader produces
// one, and the engine knows no other input.
//
// Inputs stay a graph of shared sets. A TensorFlow-sized log holds 42,502 sets, but 28.5 million
// inputs once they are flattened for each spawn.
#ifndef BZWHY_MODEL_RUN_H
#define BZWHY_MODEL_RUN_H

#include "bzwhy/base/pool.h"
#include "bzwhy/model/build.h"

// A list in the Run's arena: of Ids, or of indexes into one of the Run's tables.
typedef struct {
    uint32_t *items;
    uint32_t count;
} List;

typedef struct {
    Id name, value;
} Pair;

// Variables and properties are sorted by name.
typedef struct {
    Pair *items;
    uint32_t count;
} Pairs;

typedef struct {
    Id path;   // from the execution root; a directory is listed as the files in it
    Id digest; // hex; 0 for an empty file; a symlink's target
    uint64_t size : 63;
    bool is_symlink : 1;
} File;

// Members always have a lower index than the set, so one pass in index order is bottom-up.
typedef struct {
    List files, sets, trees;
    // In a runfiles tree's symlinks only: where each of `files` is placed.
    List places;
} FileSet;

// A runfiles tree, kept as its recipe. inputs.h expands it.
typedef struct {
    Id path;
    uint32_t files, symlinks, root_symlinks; // sets
    List empty_files;                        // Ids
    uint32_t repo_mapping;                   // file
    bool legacy_external;
} RunfilesTree;

// Why Bazel itself says that an action ran, in an --explain file.
typedef enum {
    MISS_UNSTATED,
    MISS_COMMAND,
    MISS_ENV,
    MISS_FILES,
    MISS_NEW,
    MISS_ANY,
    MISS_ALWAYS
} Miss;

typedef struct {
    Id label, mnemonic; // 0 where the source has none
    List args;          // Ids
    Pairs env, platform;
    uint32_t inputs; // set
    List outputs;    // Ids of the declared paths
    List produced;   // files
    Id key;          // the remote action key, or 0
    // Stand-ins from sources that hold a hash in place of the thing itself, or 0.
    Id command_digest, env_digest, inputs_digest, merged_digest;
    Id source;         // that it compiles, where there is no command to tell by; or 0
    Id runner, status; // status is 0 on success
    // Paths for which our own cache refused its result, each with "added", "changed" or "removed".
    // For a hit, those for which it last did so.
    Pairs system_files;
    Miss miss;
    int32_t exit_code;
    uint32_t run_number; // of the recorded build that it is from, or 0
    int64_t timeout_millis;
    int64_t start_millis; // since 1970; 0 if unknown
    int64_t millis;
    bool cache_hit, cacheable, remotable, remote_cacheable;
    bool guessed; // with LACKS_DIGESTS: even its baseline, or which edit it reads, is a guess
    bool evicted; // a cache held this key once and dropped it
} Spawn;

// In the initializer of a Spawn whose evidence does not say.
#define SPAWN_UNRESTRICTED .cacheable = true, .remotable = true, .remote_cacheable = true

// What a source cannot supply.
enum {
    LACKS_COMMANDS = 1 << 0, // args, env and platform
    LACKS_INPUTS = 1 << 1,   // `inputs` holds at most the few that could be inferred
    LACKS_TIMES = 1 << 2,
    // A snapshot of results, not a record of work: only a spawn that differs from its baseline
    // is known to have run.
    LACKS_EVENTS = 1 << 3,
    LACKS_SPAWNS = 1 << 4, // facts only
    // What differs in a spawn was worked out from the commands and from file times.
    LACKS_DIGESTS = 1 << 5,
};

// A symlink action: no spawn, but a change passes through it.
typedef struct {
    Id path, target;
} Symlink;

// A BUILD or .bzl file that was edited, and a spawn that it defines.
typedef struct {
    Id path;
    uint32_t spawn;
} EditedDefinition;

// Entry 0 of `files` is an empty file with no path, and of `sets` the empty set.
typedef struct {
    Pool *pool;         // borrowed; Runs that are compared share one
    const char *name;   // what the user calls it: a path, "@3"
    const char *format; // "compact log"
    unsigned lacks;
    const char *partial; // why the evidence ends early, or NULL
    // Bazel versions that can write this evidence, as major * 100 + minor. 0 is unbounded.
    int oldest_bazel, newest_bazel;
    bool running; // the build has not ended
    Build build;

    VEC(Spawn) spawns;
    VEC(File) files;
    VEC(FileSet) sets;
    VEC(RunfilesTree) trees;
    VEC(Symlink) symlinks;
    // Only where it stands for several builds, which each wrote the same outputs: for each spawn,
    // the index plus one of its baseline in the Run before, or 0.
    List chosen_baselines;
    // With LACKS_DIGESTS, where nothing shows what an edit did. In the arena.
    VEC(EditedDefinition) edited_definitions;
    Id runfiles_workspace; // the main repository's folder in runfiles trees
    bool sibling_layout;
    Arena arena;
} Run;

// Whether it is read from a cache's entries, which have commands and only a hash of the inputs.
static inline bool run_is_of_entries(const Run *run) {
    return (run->lacks & (LACKS_INPUTS | LACKS_COMMANDS)) == LACKS_INPUTS;
}

typedef VEC(Run) Runs;

List list_copy(Arena *arena, const uint32_t *items, size_t count);

void run_init(Run *run, Pool *pool, const char *name);
void run_close(Run *run);

// The new Run is valid until the next is added.
Run *runs_add(Runs *runs, Pool *pool, const char *name);
void runs_close(Runs *runs);

// These copy their arguments into the Run. Those that add return the new index.
List run_list(Run *run, const uint32_t *items, size_t count);
Pairs run_pairs(Run *run, const Pair *items, size_t count);
uint32_t run_add_file(Run *run, File file);
uint32_t run_add_set(Run *run, FileSet set);

// `ids` gives the Id in `pool` for each of the Run's. Readers work in parallel on pools of their
// own.
void run_move_to_pool(Run *run, Pool *pool, const Id *ids);

// What ran. The rest of its spawns are cache hits.
Cost run_cost(const Run *run);

// The value of `name` in `pairs`, or 0.
Id run_lookup(const Run *run, Pairs pairs, const char *name);

static inline bool pairs_equal(Pairs a, Pairs b) {
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof(Pair)));
}

static inline bool spawn_failed(const Spawn *spawn) {
    return spawn->exit_code != 0 || spawn->status != 0;
}

static inline void cost_add(Cost *cost, const Spawn *spawn) {
    cost_include(cost, (Cost){1, spawn->millis});
}

static inline Str run_str(const Run *run, Id id) {
    return pool_str(run->pool, id);
}

static inline const char *run_text(const Run *run, Id id) {
    return pool_text(run->pool, id);
}

#endif
