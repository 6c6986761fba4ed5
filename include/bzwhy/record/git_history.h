// What git says of a workspace's commits. Paths are from the workspace, which may be a folder of
// the repository.
#ifndef BZWHY_RECORD_GIT_HISTORY_H
#define BZWHY_RECORD_GIT_HISTORY_H

#include "bzwhy/base/error.h"
#include "bzwhy/model/commit.h"
#include "bzwhy/predict/hotspots.h"
#include "bzwhy/predict/predict.h"

typedef struct {
    Revision revision;
    const char *workspace;
    const char *from, *to; // commits
    Arena arena;
} GitRevision;

// `name` is a commit, to compare with the one that is checked out; or A..B, for what B has changed
// since it parted from A. It must not move. Close it either way.
bool git_revision_open(GitRevision *git, const char *workspace, const char *name, Error *error);
// Adds the tracked files that are edited and not committed. They cannot be loaded.
void git_revision_add_edits(GitRevision *git);
void git_revision_close(GitRevision *git);

FindCommits git_find_commits;
// The same, without the files that have been edited since `to`.
FindCommits git_find_checked_out_commits;

// Counts the commits that edited each file: those since a date, or with NULL the latest 10,000.
// False if there is no repository.
bool git_count_edits(const char *workspace, const char *since, EditCounts *edits);

#endif
