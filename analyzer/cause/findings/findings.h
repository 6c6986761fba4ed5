// The parts of findings_collect, which collect.c puts in order.
#ifndef BZWHY_CAUSE_FINDINGS_FINDINGS_H
#define BZWHY_CAUSE_FINDINGS_FINDINGS_H

#include "../inquiry.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/text.h"

// Whether Bazel had passed over a change already, when its action was last up to date.
typedef enum {
    CHANGE_IS_FRESH,
    CHANGE_WAS_PASSED_OVER,
    CHANGE_IS_BESIDE_THE_POINT, // and the action would have run anyway
} Freshness;

typedef struct {
    bool indexed;
    Indexes by_label, by_path, by_digest;
    Indexes was_written; // by path: some spawn did
    Text text;
} Owners;

typedef struct {
    const Run *run;
    uint32_t stamp;
    Indexes seen, stack, files;
} SetWalk;

typedef struct {
    Inquiry *inquiry;
    Map finding_by_hash;     // index + 1
    Freshness *freshness;    // by input change
    Map settled_by_variable; // the number of a build, + 1; filled as needed
    Map run_by_variable;     // the last earlier Run, + 1, in which a spawn has this name and value
    Indexes is_new;          // by spawn: unpaired, and known not to have existed before
    Indexes new_reader_by_path;  // spawn + 1, for a source that only new spawns brought in
    Indexes source_by_object;    // of the compiles in earlier Runs; filled when first needed
    Indexes new_source_by_spawn; // one of those that it brought in
    bool any_new_source;
    Owners owners;
    // Findings, + 1, that account for new spawns, for changed inputs, and for all of a target's
    // files that went and that came.
    Indexes finding_by_spawn, finding_by_change, finding_by_target[2];
    Indexes twin_by_spawn;        // a target with its sources, which may or may not be gone
    Indexes was_dropped;          // by target: some spawn no longer reads a file of it
    Indexes languages_by_program; // a bit for each rule set; filled when first needed
    Map replaced_toolchains;      // by the hash of a repository
} Collector;

static inline bool change_came(const InputChange *change) {
    return change->before == ABSENT;
}

// set_walk.c. Returns the files below a set that no call since the restart has.
void set_walk_restart(SetWalk *walk, const Run *run);
const Indexes *set_walk_files(SetWalk *walk, uint32_t root);
void set_walk_close(SetWalk *walk);

// owners.c. Each is 0 where it is not known. The sources of another repository belong to "@name".
Id owner_of_spawn(Collector *collector, const Spawn *spawn);
Id owner_of_file(Collector *collector, Id path, Id digest);
Id owner_of_change(Collector *collector, const InputChange *change);
bool file_was_written(Collector *collector, Id path);
void owners_close(Owners *owners);

// dependencies.c. Fills the three tables of findings, with the help of the next two.
void dependencies_find(Collector *collector);
// renames.c
void renames_find(Collector *collector);
// library_forms.c. `changes` are those that came or went.
void library_forms_find(Collector *collector, const Indexes *changes);

// launchers.c. `*language` is NULL if it could be of several.
bool launcher_is_changed(Collector *collector, const InputChange *change, const RuleSet **language);

// toolchains.c
void toolchains_find(Collector *collector);
bool toolchain_was_replaced(const Collector *collector, Str repository);

// finding_table.c. Returns the index of the finding, storing it if it is new.
uint32_t findings_intern(Collector *collector, CauseKind kind, Difference what, uint32_t spawn);

// passed_over.c. Fills `freshness`.
void passed_over_find(Collector *collector);
// Whether Bazel would not have run the spawn for one of its own differences.
bool passed_over_difference(Collector *collector, uint32_t spawn, const Difference *what);

// new_spawns.c. Fills `is_new`, `new_reader_by_path` and `new_source_by_spawn`.
void new_spawns_find(Collector *collector);

// input_findings.c. Fills the inquiry's links.
void input_findings_collect(Collector *collector);

// spawn_findings.c. Fills the inquiry's blames and order.
void spawn_findings_collect(Collector *collector);

// inferred_links.c. For evidence that does not record who reads what.
void inferred_links_follow(Inquiry *inquiry);

// history_findings.c. What changed about a spawn's surroundings, which no spawn shows.
void history_findings_collect(Collector *collector);
// Whether it had to run because its last result was gone.
bool history_has_lost(const Inquiry *inquiry, const Action *action);

#endif
