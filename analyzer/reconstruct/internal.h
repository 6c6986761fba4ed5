// The state and steps of a reconstruction:
//
//     open.c       the builds in the log
//     outputs.c    which build last wrote each output
//     work.c       what one build ran; matching.c ties Bazel's messages to outputs
//     edits.c      which sources changed before each build; git.c adds to that
//     earlier.c    how each earlier build differs, and whether it ran an action
//     inputs.c     what each action is known to read; declared.c asks its BUILD file
//     baselines.c  which of them each action is compared with, and what differs; see also
//                  suspects.c and moves.c
//     layers.c     the same as Runs
#ifndef BZWHY_RECONSTRUCT_INTERNAL_H
#define BZWHY_RECONSTRUCT_INTERNAL_H

#include "bzwhy/base/map.h"
#include "bzwhy/base/text.h"
#include "bzwhy/model/change.h"
#include "bzwhy/reconstruct/reconstruct.h"

#define NONE UINT32_MAX
#define STABLE_STATUS "bazel-out/stable-status.txt"

// The milliseconds by which a file's time and Bazel's own may disagree.
enum { TIME_SLACK = 20 };

typedef struct {
    const char *path;
    uint32_t build; // it had changed by this one, since the one before
    bool removed;
    bool unlisted; // the log does not name it, so it may be nothing that Bazel reads
    bool restored; // git or a fetch wrote it, and probably left it as it was
    bool fetched;  // it is a whole repository, "external/NAME/"
} Edit;

typedef VEC(Edit) Edits;

typedef struct {
    LoggedCommand *command;
    int64_t end; // until when it may have written outputs
    Str mode;    // "fastbuild", "opt" or "dbg"
    bool cleans;
    bool lists_all_edits; // with those that the commands since the last build found
    bool asked_git;
    Edits edits;
    Indexes outputs; // that it was the last to write
} PastBuild;

// One for each spawn of the action cache.
typedef struct {
    int64_t written; // 0 if it is missing
    uint32_t build;  // that last wrote it, or NONE
    bool is_link;    // which Bazel makes itself
} Output;

typedef struct {
    const char *commit;
    const char *from, *to; // branches, if it is a checkout
    int64_t millis;
    bool writes_files;
} HeadMove;

struct Reconstruction {
    const char *path;
    const char *workspace; // NULL unless it is on this machine
    const char *execroot;  // or NULL
    ServerLog log;
    VEC(PastBuild) builds;
    bool is_original; // and no copy
    bool running, behind;
    bool detects_compiler;
    uint32_t git_questions;

    bool has_outputs, has_scanned;
    Pool pool;
    Run cache; // the action cache; empty if there is none that we can read
    Output *outputs;
    uint32_t last_writer; // the last build that wrote an output or cleaned
    Map output_by_path;   // index + 1, by Id
    struct Matching *matching;
    VEC(HeadMove) head_moves; // the latest first
    Arena arena;
};

// One spawn of the build that is being explained.
typedef struct {
    uint32_t output;  // or NONE
    uint64_t message; // see message_key; 0 if unknown
    int64_t ended;    // 0 if unknown
} Work;

typedef VEC(Work) Works;

static inline size_t builds_begun_by(const Reconstruction *all, int64_t time) {
    size_t low = 0, high = all->builds.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all->builds.items[middle].command->began <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline Build *past_build(const PastBuild *past) {
    return &past->command->build;
}

// sources.c
// Milliseconds since 1970, or 0 if it is missing. `*is_folder` may be NULL.
int64_t source_modified(const Reconstruction *all, const char *path, bool *is_folder);

// outputs.c
void outputs_load(Reconstruction *all);
void outputs_close(Reconstruction *all);
Str output_path(const Reconstruction *all, uint32_t output);
// The folder of the BUILD file that it is from, as far as its path tells.
Str output_package(Str path);
typedef enum { FOLDER_UNKNOWN, FOLDER_OLD, FOLDER_NEW } FolderAge;
// Whether that build made the output's folder, and so was the first to run its action.
FolderAge output_folder_age(const Reconstruction *all, uint32_t output, size_t build);

// matching.c
// Equal for the messages of one action in two builds.
uint64_t message_key(Str message);
// What a message such as "Compiling app/main.c [for tool]" is about.
Str message_subject(Str message);
// A file's name without folders and endings.
Str file_stem(Str path);
typedef struct {
    uint32_t output; // written by that build or a later one; or NONE
    bool is_older;   // than the build, which so did not run it
} Match;
// `taken` has the outputs that other messages were matched with, by index.
Match matching_find(Reconstruction *all, size_t build, const Run *described, const Spawn *spawn,
                    const Map *taken);
// The same output in another folder of bazel-out, as an earlier build left it; or NONE. A folder
// for `mode` comes before others, then one of the same transition, and then the last written.
uint32_t matching_find_twin(Reconstruction *all, size_t build, uint32_t output, Str mode);
void matching_close(Reconstruction *all);

// profiles.c
bool profiles_read(const Reconstruction *all, const LoggedCommand *command, Run *run);

// work.c. Fills a fresh `run`, with its spawns in the order that they ended, and a Work for each.
void work_find(Reconstruction *all, size_t build, const Run *recorded, Run *run, Works *works);

// edits.c
void edits_take_logged(Reconstruction *all, PastBuild *past, const LoggedCommand *command);
// Those after build `from`, up to `to`: the latest of each file, sorted by path. The caller closes
// the list.
Edits edits_between(Reconstruction *all, size_t from, size_t to, bool thorough);

// git.c
void git_describe_builds(Reconstruction *all);
// Corrects a build's edits by what git did to the files since the build before it.
void git_correct_edits(Reconstruction *all, size_t build);

#endif
