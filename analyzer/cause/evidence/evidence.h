// What the steps in this folder share.
#ifndef BZWHY_CAUSE_EVIDENCE_H
#define BZWHY_CAUSE_EVIDENCE_H

#include "../describe.h"
#include "../steps.h"

// evidence.c
// Calls `visit` for each cause that has been described and has spawns.
void each_cause(Inquiry *inquiry, void (*visit)(const Scope *scope, void *context), void *context);
// The latest Run that the scope's spawns were compared with, else the one before AFTER, or NULL.
const Run *scope_earlier_run(const Scope *scope);
// Whether only a hash, or Bazel's word, shows what changed.
bool scope_is_opaque(const Scope *scope);
// Whether the spawns are new by Bazel's word, with no paths to show if their configuration is.
bool scope_may_have_moved(const Scope *scope);
// Removes the details that guess at the setting behind a change. False if there were none.
bool cause_drop_guesses(Cause *cause);
// Whether both Runs know `fact`, and disagree. `before` may be NULL.
bool fact_differs(const Run *before, const Run *after, Fact fact);
// A fact that is a count, or -1.
int64_t fact_number(const Run *run, Fact fact);

// option_changes.c. `before` is NULL for an option that came, and `after` for one that went.
typedef struct {
    const Option *before, *after;
} OptionChange;
typedef VEC(OptionChange) OptionChanges;

// Empty unless both Runs know their options. `before` may be NULL. The caller closes the result.
OptionChanges option_changes_find(const Run *before, const Run *after);

static inline const Option *option_change_either(OptionChange change) {
    return change.after ? change.after : change.before;
}

// option_ties.c
typedef enum {
    TIE_NONE,
    TIE_POSSIBLE, // it can change any action, through a select() or a transition
    TIE_NAMED,    // the same, and the change resembles it
    TIE_LIKELY,   // it changes actions like these, in a way that the evidence hides
    TIE_SURE,
} Tie;

// Whether an option is of a kind that can make actions run again.
bool option_can_matter(const Option *option);
bool option_sets_variables(const Option *option);
// Whether its value, as NAME or NAME=VALUE, is about one of the cause's changes.
bool option_names_change(const Option *option, const Cause *cause);
bool option_reaches(const Option *option, const Run *run, const Spawn *spawn);
// Keeps the changes that best explain the cause, and says how well.
Tie option_ties_select(const Scope *scope, OptionChanges *changes);
// Keeps the changes to options whose effect we do not know.
void option_ties_select_unknown(OptionChanges *changes);

// option_words.c
const char *options_say_list(Inquiry *inquiry, const OptionChanges *changes);
// Whether they only say how to run tests.
bool options_are_for_tests(const OptionChanges *changes);
// The --config that all the changes came with, or NULL.
const Option *options_common_config(const Scope *scope, const Run *before,
                                    const OptionChanges *changes);
// "Option added: --copt=-O2", with the subject and the changes.
void options_title(const Scope *scope, const OptionChanges *changes);
// Says where each was set, and how to keep it from changing.
void options_say_origins(const Scope *scope, const Run *before, const OptionChanges *changes);
void options_say_fix(const Scope *scope, const Run *before, const OptionChanges *changes);

// inherited.c. Describes the cause by the client's variables that changed. False if none did.
bool inherited_describe(const Scope *scope, const Run *before);

// surroundings.c
void version_describe(const Scope *scope, const Run *before);
void output_base_describe(const Scope *scope, const Run *before);

#endif
