// What a group's spawns show by themselves. Each kind of finding has a file here.
#ifndef BZWHY_CAUSE_SHOWN_SHOWN_H
#define BZWHY_CAUSE_SHOWN_SHOWN_H

#include "../evidence/evidence.h"

// shown.c
Diagnosis shown_diagnose(const Group *group);

// finding_changes.c
// A finding's difference, as it is.
BuildChange finding_change(const Group *group, const Finding *finding);
// The first finding for each name, of those of one kind.
BuildChanges findings_by_name(const Group *group, CauseKind kind);
// Adds the argument findings, pairing the old and new values of one flag.
void arguments_add(const Group *group, Diagnosis *diagnosis);

Diagnosis arguments_diagnose(const Group *group);
Diagnosis sources_diagnose(const Group *group);
Diagnosis toolchain_diagnose(const Group *group);
Diagnosis configuration_diagnose(const Group *group);
Diagnosis param_file_diagnose(const Group *group);
Diagnosis new_targets_diagnose(const Group *group);
Diagnosis no_baseline_diagnose(const Group *group);
Diagnosis nondeterministic_diagnose(const Group *group);
Diagnosis hashed_diagnose(const Group *group);
// `everywhere`: the evidence does not say which actions have them.
Diagnosis variables_diagnose(const Group *group, BuildChanges variables, bool everywhere);

Diagnosis dependencies_diagnose(const Group *group);
Diagnosis launchers_diagnose(const Group *group);
Diagnosis transition_diagnose(const Group *group);

// language_option.c
Diagnosis language_option_diagnose(const Group *group);
// Notes the group's option by that name, or with NULL by its attribute.
void language_option_note(const Group *group, Diagnosis *diagnosis, const char *name);
// Adds the group's arguments, variables and settings.
void command_changes_add(const Group *group, Diagnosis *diagnosis);

// interfaces.c and moves.c. For a diagnosis of source files.
void interfaces_note(const Group *group, Diagnosis *diagnosis);
void moves_note(const Group *group, Diagnosis *diagnosis);

// inferred_option.c. The option that gives a flag to exactly the group's spawns, or NULL.
const char *option_infer(const Group *group);
// Whether every spawn like `sample` has the change, as far as the logs show.
bool option_reaches_all(const Group *group, const Spawn *sample);

// partings.c. Adds where the two versions of its outputs part, if a cache holds both.
void partings_find(const Group *group, Diagnosis *diagnosis);

#endif
