// Puts one Diagnosis into words. Each reason has a file in reasons/ that gives its subject, title,
// own sentences and usual advice. What is inferred rather than seen is worded so: "looks like",
// "probably". Nothing here decides anything.
#ifndef BZWHY_VIEWER_WORDS_WORDING_H
#define BZWHY_VIEWER_WORDS_WORDING_H

#include "bzwhy/base/text.h"
#include "bzwhy/base/units.h"
#include "bzwhy/rules/spawn.h"
#include "bzwhy/viewer/report.h"

typedef struct {
    Arena *arena;
    const Explanation *found;
    const Run *run; // AFTER
    const Headlines *headlines;
    const Diagnosis *diagnosis;
    Cause *cause;
} Wording;

#define DECLARE_WORDS(name, file, ...) void word_##file(Wording *w);
REASONS(DECLARE_WORDS)

// phrases.c. All results live in the arena.
__attribute__((format(printf, 2, 3))) const char *say(const Wording *w, const char *format, ...);
__attribute__((format(printf, 2, 3))) void say_detail(Wording *w, const char *format, ...);
// Shortened in the middle to `columns`.
const char *say_brief(const Wording *w, Str text, size_t columns);
// "a, b and 3 more", from at most `most` of the names.
const char *say_list(const Wording *w, Strings names, size_t most);
// "a → b", each shortened to `columns`.
const char *say_arrow(const Wording *w, const BuildChange *change, size_t columns);
// "added", "removed" or "changed".
const char *say_verb(const BuildChange *change);
// The same, if it is true of them all; else "changed".
const char *say_common_verb(const BuildChanges *changes);
bool changes_all_came_or_went(const BuildChanges *changes);
Strings changes_names(const Wording *w, const BuildChanges *changes);
Strings changes_values(const Wording *w, const BuildChanges *changes);
// "//app" for one target or spawn, "13 CppCompile actions" for one mnemonic, else "13 actions".
const char *say_extent(const Wording *w);
// "10 of 21 actions"
const char *say_extent_count(const Wording *w);
// "TITLE: //app", where the extent has a name.
void say_title_with_extent(Wording *w, const char *title);
Figure say_cost(const Wording *w, Cost cost);

static inline const Note *has_note(const Wording *w, NoteKind kind) {
    return diagnosis_note(w->diagnosis, kind);
}

static inline bool extent_is_one(const Wording *w) {
    return w->diagnosis->extent.label || w->diagnosis->extent.count == 1;
}

// builds.c
// "@2"
const char *say_position(const Wording *w, const Build *build);
// "`bazel run //app` (@2)"
const char *say_build(const Wording *w, const Build *build);
// Why Bazel had to ask a cache at all, if a note says.
void say_local_loss(Wording *w);

// option_origins.c
const char *say_options(const Wording *w, const BuildChanges *options);
// " on the command line", " on a `build` line of .bazelrc" or nothing.
const char *say_option_place(const Wording *w, const Build *build, const Option *option);
// Where each of the diagnosis's options was set, and how well they account for it.
void say_option_ties(Wording *w);
// Blames an option that did not change.
void say_standing_option(Wording *w, const Option *option);

// files.c: for diagnoses whose changes are priced files.
void say_files(Wording *w);

// arguments.c
const char *say_argument_noun(const Wording *w);
// " in //app", " for Genrule" or nothing.
const char *say_argument_place(const Wording *w);
// The chosen flags that changed with an output directory.
void say_flags_beside_move(Wording *w);
// The flags that changed with a toolchain.
void say_flags_beside_toolchain(Wording *w);

// settings.c: for the notes on a rule set's option or attribute.
// "turned on", "added" or "changed".
const char *say_setting_verb(const Note *setting);
const char *say_setting_value(const Wording *w, const BuildChange *change);
// "pure turned on", "gotags gained integration".
const char *say_attribute(const Wording *w, const Note *attribute);
// "-race added; CGO_ENABLED=1 → 0".
const char *say_edits(const Wording *w, const BuildChanges *changes, size_t most);

// targets.c: for diagnoses whose actions have no baseline.
void say_unpaired(Wording *w, bool from_logs);

// search_paths.c
bool is_search_path(const BuildChange *change);
// "PATH gained /opt/bin"
const char *say_path_entries(const Wording *w, const BuildChange *change);

// refetches.c
void say_refetches(Wording *w);
// " (CC gcc → clang)", " (deps.lock changed)" or nothing.
const char *say_main_trigger(const Wording *w);
// The usual advice for the first of them.
const char *say_refetch_remedy(const Wording *w);

// partings.c
void say_partings(Wording *w);

// notes.c: those that any reason may have.
void say_leading_notes(Wording *w);
void say_trailing_notes(Wording *w);

// remedies.c
const char *remedy_text(RemedyKind kind);
// Puts the engine's choice, if it made one, in place of the reason's usual advice.
void say_remedy(Wording *w);

// costs.c
void say_reach(Wording *w);
void say_efficiency(Wording *w);
void say_example(Wording *w);

// wall.c
// NULL if the wall time is unknown.
const char *say_wall(const Wording *w);
void say_time_outside_actions(Wording *w);

// reasons/cache_fault.c. What the build was warned of, and what to do.
const char *say_cache_failure(const Wording *w, const Build *build);

// verdict.c and warnings.c
const char *say_verdict(const Wording *w);
Notice say_warning(const Wording *w, const Warning *warning);

#endif
