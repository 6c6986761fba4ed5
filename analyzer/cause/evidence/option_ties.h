// Which changed options lie behind a group. Bazel records no such link, so it rests on what each
// option can do: its value appears in the change, or it reaches just these actions.
#ifndef BZWHY_CAUSE_EVIDENCE_OPTION_TIES_H
#define BZWHY_CAUSE_EVIDENCE_OPTION_TIES_H

#include "evidence.h"

// The changes that best explain it, and how well.
Tie option_ties_find(const Group *group, const Diagnosis *shown, BuildChanges *tied);

// How many of the group's spawns none of the options reaches.
uint32_t option_ties_count_unreached(const Group *group, const BuildChanges *options);

// Whether the option's value, as NAME or NAME=VALUE, is about one of the changes.
bool option_names_change(const Option *option, const BuildChanges *changes);

// Whether each variable among the changes is one that the options set.
bool options_set_all(const BuildChanges *options, const BuildChanges *changes);

// Whether the spawns are new by Bazel's word, with no paths to show if their configuration is.
bool group_may_have_moved(const Group *group);

#endif
