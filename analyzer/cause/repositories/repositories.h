// A dependency that changes shows as many things: edited and new files, actions that never ran
// before, arguments that spell its path, launchers that list it. This folder finds the updates
// behind them, takes those findings over, and follows each update back to what the user did.
#ifndef BZWHY_CAUSE_REPOSITORIES_REPOSITORIES_H
#define BZWHY_CAUSE_REPOSITORIES_REPOSITORIES_H

#include "../evidence/evidence.h"
#include "bzwhy/base/map.h"

// What became of one package, or of one repository.
typedef struct Update {
    Id repository, old_repository; // canonical names; 0 in a package store of the workspace
    Id package, before, after;     // the versions, where paths show them; else 0
    bool same_files;               // only the repository's name changed
    uint64_t topic;                // equal for updates that are one cause
} Update;

// Finds the update that a path belongs to. The values are indexes + 1.
typedef struct {
    Inquiry *inquiry;
    Map by_release;
    Indexes by_repository;
} Updates;

static inline bool update_moves_files(const Update *update) {
    return update->package || update->repository != update->old_repository;
}

// updates.c. Fills the inquiry's list.
void updates_find(Updates *updates);
// The index + 1, or 0.
uint32_t updates_lookup(Updates *updates, Str path);
void updates_close(Updates *updates);

// renames.c. Pairs the `fresh` repositories, which are Ids, with those that AFTER lacks. `gone`
// is by Id. The caller closes the result.
enum { GONE = 1, GONE_FROM_ACTION };
typedef VEC(Update) Renames;
Renames updates_pair_renamed(const Diff *diff, Indexes *gone, const Indexes *fresh);

// refetches.c. What the recorded commands after `then`, up to AFTER, say of one repository: the
// triggers of the last that fetched it with a change. `then` may be NULL, for AFTER alone.
typedef struct {
    Refetches triggers;
    const Build *build; // that fetched it, or NULL
    bool left_alone;    // it is known that none did
} Fetching;

Fetching fetching_since(const Inquiry *inquiry, const Build *then, Str repository);
// Adds the triggers, with the options behind them and the remedy.
void fetching_explain(const Group *group, const Fetching *fetching, Diagnosis *diagnosis);

// diagnose_updates.c
Diagnosis updates_diagnose(const Group *group);
// The repository as users name it, with its versions if the triggers have them.
BuildChange repository_change(const Group *group, Str repository, const Fetching *fetching);
uint64_t repositories_fingerprint(const Diagnosis *diagnosis);

#endif
