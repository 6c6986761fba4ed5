// The sources of evidence. What a group's spawns show is diagnosed first, in shown/. Then each
// other source may propose a diagnosis of its own, which can start from a copy of that one. The
// best supported wins: no source sees another's proposal, and none changes one.
#ifndef BZWHY_CAUSE_EVIDENCE_EVIDENCE_H
#define BZWHY_CAUSE_EVIDENCE_EVIDENCE_H

#include "../inquiry.h"

typedef enum {
    SUPPORT_NONE,     // the source has nothing to add
    SUPPORT_INDIRECT, // it rules other reasons out, or makes one probable
    SUPPORT_RECORDED, // it records a difference that reaches these actions
    SUPPORT_MATCHED,  // and that difference shows in the change itself
} Support;

typedef Support Source(const Group *group, const Diagnosis *shown, Diagnosis *proposal);

Source first_run_propose, overwritten_propose, upload_propose, interruption_propose;
Source branch_propose, carried_over_propose, two_keys_propose, shell_propose, options_propose;
Source cache_switch_propose, output_base_propose, container_propose, version_propose;
Source coverage_propose, path_mapping_propose, cache_fault_propose, other_variant_propose;
Source configured_propose, repeated_option_propose, replaced_compiler_propose;
Source detected_toolchain_propose, remaining_options_propose;

// Circumstances that hold whichever diagnosis won. These only add notes to it.
typedef void Remark(const Group *group, Diagnosis *winner);

Remark entries_remark, turns_remark, interruption_remark, container_remark, reconstruction_remark;
Remark standing_option_remark;
// This one comes after groups are joined.
Remark definitions_remark;

// proposal.c

// With the group's extent, and the latest Run that its spawns were compared with.
Diagnosis proposal_start(const Group *group, Reason reason);
// A copy that can be added to.
Diagnosis proposal_copy(const Diagnosis *shown);
// The same, without its guesses at the setting behind the change. Says whether it had any.
Diagnosis proposal_without_guesses(const Group *group, const Diagnosis *shown, bool *guessed);
// The same files, targets and packages under another reason.
Diagnosis proposal_recast(const Group *group, const Diagnosis *shown, Reason reason);

void note_add(const Group *group, Diagnosis *diagnosis, Note note);
void change_add(const Group *group, Diagnosis *diagnosis, BuildChange change);
// A list of one.
BuildChanges changes_of(const Group *group, BuildChange change);

// Adds the line "COMMAND OPTIONVALUE". False if an rc file cannot hold the value or it is masked.
bool remedy_add_line(const Group *group, Diagnosis *diagnosis, const char *command,
                     const char *option, const char *value);
// A disk cache keeps every variant of every action. Where the options already name a cache, this
// changes the remedy instead.
void remedy_add_disk_cache(const Group *group, Diagnosis *diagnosis);

// Those of past_changes that are of one kind.
BuildChanges evidence_changes_of(const Group *group, const Run *before, ChangeKind kind);

// Whether the Bazel that wrote AFTER is known to be at least `version`, such as 704.
bool evidence_bazel_at_least(const Group *group, int version);
// Whether only a hash, or Bazel's word, shows what changed.
bool evidence_is_hashed(const Group *group);
// Whether the spawns ran with nothing changed, and had not failed before.
bool evidence_is_unchanged(const Group *group);
// Whether AFTER is one entry of a cache.
bool evidence_is_one_key(const Inquiry *inquiry);

// These also serve where there are no spawns.
Diagnosis options_diagnose(const Group *group, const Run *before, BuildChanges options);
Diagnosis version_diagnose(const Group *group, const Run *before);
Diagnosis output_base_diagnose(const Group *group, const Run *before);

// fingerprint.c
uint64_t fingerprint_of(const Run *after, const Diagnosis *diagnosis);

// without_spawns.c. Diagnoses a build of which there are only the events.
void diagnose_without_spawns(Inquiry *inquiry);

#endif
