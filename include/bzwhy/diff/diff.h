// What differs between each spawn of the last Run and its latest earlier appearance. The diff
// states facts; which of them are to blame is for cause/.
//
// Equal differences are stored once. Input changes form a graph of deltas that mirrors the graph
// of input sets, so one edited header that 12,930 compiles read is one change in one delta.
#ifndef BZWHY_DIFF_DIFF_H
#define BZWHY_DIFF_DIFF_H

#include "bzwhy/model/run.h"

// In place of an Id or index. An Id of 0 is a value that is present but empty.
#define ABSENT UINT32_MAX

typedef enum {
    DIFFERENCE_NONE,
    DIFFERENCE_PROGRAM,       // argv[0]
    DIFFERENCE_ARGUMENT,      // added or removed, with its value if that is a separate argument
    DIFFERENCE_SCRIPT,        // the changed words of one long argument
    DIFFERENCE_ORDER,         // the same arguments; `before` and `after` are where they part
    DIFFERENCE_ENV,           // `name` is the variable
    DIFFERENCE_PLATFORM,      // `name` is the property
    DIFFERENCE_SETTING,       // `name` is such as "timeout", "cacheable" or "hash function"
    DIFFERENCE_CONFIGURATION, // the directory under bazel-out
    // Only a hash, or Bazel's word, shows these.
    DIFFERENCE_COMMAND_DIGEST,
    DIFFERENCE_ENV_DIGEST,
    DIFFERENCE_INPUTS_DIGEST,
    DIFFERENCE_KEY,
    // `name` is a path; `before` and `after` are digests.
    DIFFERENCE_INPUT,
    DIFFERENCE_OUTPUT,
    DIFFERENCE_EXIT_CODE,
    DIFFERENCE_SYSTEM_FILE, // `name` is its path; the values only tell whether it was there
    DIFFERENCE_LAUNCHER,    // an input that is the script by which a program starts
    DIFFERENCE_DEPENDENCY,  // `before` and `after` are labels; with both, a rename
} DifferenceKind;

typedef struct {
    DifferenceKind kind;
    Id name, before, after;
    bool repeated;     // wherever this argument came or went, another copy of it stayed
    bool names_inputs; // an argument that comes and goes with inputs: a path, an include directory
} Difference;

typedef struct {
    Id path, before_path; // they differ if it moved; both are set even if it came or went
    Id before, after;     // digests, or ABSENT
    Id place;             // within a runfiles tree, or 0
    const Run *baseline_run;
    uint32_t consumer; // the first spawn that sees it
    // Where it comes from, through symlinks and runfiles: a spawn of the last Run, or ABSENT.
    Id origin;
    uint32_t producer;
    bool passed_on; // the producer's output changed too, so this is its effect
    bool stale;     // a Run after the baseline already had the file as it is now
} InputChange;

// Of a Difference or an InputChange.
#define CAME_OR_WENT(change) ((change)->before == ABSENT || (change)->after == ABSENT)

// Indexes into `changes`, and into `deltas` below this one. Delta 0 is empty.
typedef struct {
    List changes, deltas;
} Delta;

typedef struct {
    const Spawn *baseline; // or NULL
    const Run *baseline_run;
    List differences;  // of its own; indexes into `differences`
    uint32_t delta;    // of its inputs
    Id changed_output; // the first whose digest differs from the baseline's, or 0
    bool same_outputs; // known to be all equal
} Comparison;

typedef struct Diff {
    const Run *runs, *after;
    size_t run_count;
    Comparison *comparisons; // one for each spawn of `after`
    VEC(Difference) differences;
    VEC(InputChange) changes;
    VEC(Delta) deltas;
    struct DiffTables *tables;
    Arena arena;
} Diff;

// `runs` are oldest first and share a pool. Between the two calls their inputs are compared on
// another core, and the caller may mask them.
Diff *diff_start(const Run *runs, size_t count);
void diff_finish(Diff *diff);
void diff_free(Diff *diff);

// The spawn of the last Run that declares or wrote `path`, or ABSENT.
uint32_t diff_producer(Diff *diff, Id path);

// Whether an earlier Run has a file at `path`.
bool diff_was_known(Diff *diff, Id path);

// Whether the last Run wrote the file at `path` as its spawn's baseline did.
bool diff_output_is_same(Diff *diff, Id path);

// Whether the last Run read the output at `path` without running what writes it.
bool diff_was_up_to_date(Diff *diff, Id path);

// Replaces `removed` and `added` with the ascending positions of the words that only one side
// has. Order, and which configuration a path is in, do not count.
void diff_words(Diff *diff, List before, List after, Indexes *removed, Indexes *added);

#endif
