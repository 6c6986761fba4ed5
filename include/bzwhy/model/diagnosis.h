// A Diagnosis is one cause of a rebuild, decided and priced but not put into words. Its strings
// are users' text, with secrets masked; its lists live in the arena of its Explanation.
#ifndef BZWHY_MODEL_DIAGNOSIS_H
#define BZWHY_MODEL_DIAGNOSIS_H

#include "bzwhy/model/change.h"
#include "bzwhy/model/commit.h"
#include "bzwhy/model/reasons.h"
#include "bzwhy/model/run.h"

typedef enum { CONFIDENCE_POSSIBLE, CONFIDENCE_LIKELY, CONFIDENCE_CERTAIN } Confidence;

// How well changed options account for a cause. Bazel records no such link.
typedef enum {
    TIE_NONE,
    TIE_POSSIBLE, // they can change any action, through a select() or a transition
    TIE_NAMED,    // the same, and the change resembles them
    TIE_LIKELY,   // they change actions like these, in a way that the evidence hides
    TIE_SURE,
} Tie;

// The spawns where a cause began: those that ran, or if none did, the cache hits.
typedef struct {
    const Spawn *sample; // the first; NULL where the evidence has no spawns
    uint32_t count;
    uint32_t tools;     // how many build a tool
    Id mnemonic, label; // if all have the same, else 0
    bool tests;
} Extent;

typedef struct {
    Cost total;  // with everything downstream
    Cost direct; // the spawns it changed itself
    Cost sole;   // what removing this cause alone would save
    Cost wasted; // ran, and wrote the same outputs as before
    Cost tools;  // built tools for the build itself
} Costs;

typedef struct {
    NoteKind kind;
    const char *text;
    uint32_t count, total;
    const Build *build;
    const Option *option;
    Strings names;
    BuildChanges changes;
} Note;

// What applying a remedy costs, once.
typedef enum { PRICE_NONE, PRICE_REBUILD, PRICE_FULL_BUILD, PRICE_FULL_BUILD_FROM_9 } Price;

typedef struct {
    RemedyKind kind;
    Price price;
    Strings bazelrc; // lines to paste, quoted for an rc file
} Remedy;

// The part of a cause's cost that one directory, package or mnemonic accounts for.
typedef struct {
    const char *name;
    const char *configuration; // of a package
    uint32_t files;            // of a directory
    Cost cost;
} Share;

typedef VEC(Share) Shares;

// One version of an output, where it parts from the other.
typedef struct {
    Str text; // the printable characters around that place
    bool text_goes_back, text_goes_on;
    Str bytes; // from that place on; fewer than EXCERPT_BYTES at the end of the file
} Excerpt;

enum { EXCERPT_BYTES = 12 };

typedef struct {
    const char *path;
    size_t offset;
    size_t line;        // 0 in a binary file
    size_t text_offset; // in a binary file, where its strings part
    bool has_text;
    Excerpt before, after;
} Parting;

// The cache hits of a build.
typedef struct {
    Cost cost;
    uint64_t bytes; // of their outputs, not all of which need have been downloaded
    const Spawn *slowest;
} Downloads;

typedef struct {
    Reason reason;
    CauseKind kind;
    Confidence confidence;
    // The same whenever the same thing changes, in either direction, to any value, on any machine.
    uint64_t fingerprint;
    BuildChanges changes;
    VEC(Note) notes;
    Remedy remedy;
    Extent extent;

    const Run *before;           // what it was compared with, or NULL
    const Build *earlier;        // the recorded command that the reason is about, or NULL
    const char *inferred_option; // that would change just these actions, such as "copt"; or NULL
    Tie tie;
    BuildChanges options; // behind it, as `tie` says
    const Option *config; // the --config that they all came with, or NULL
    VEC(Parting) partings;
    Refetches refetches; // why its repositories were fetched again

    Restart restart;
    const Span *fetch;
    Downloads downloads;

    Costs cost;
    int64_t wall_millis[PHASE_COUNT]; // its part of each phase
    VEC(Cost) file_costs; // of the first `changes`, where those are files, costliest first
    CommitList commits;   // behind the costliest of those
    Shares directories, packages, mnemonics;
    uint32_t overlap; // the cause that shares the most actions with it

    // An example of how it spread: a changed input, or 0, and the actions from there on.
    Id example_input;
    Indexes example;
} Diagnosis;

// With the reason's usual kind and confidence.
Diagnosis diagnosis_of(Reason reason);
Identity reason_identity(Reason reason);
const char *reason_name(Reason reason);
const char *confidence_name(Confidence confidence);

// The first of that kind, or NULL.
const Note *diagnosis_note(const Diagnosis *diagnosis, NoteKind kind);

#endif
