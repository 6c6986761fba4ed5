// The commits behind a file, in words.
#ifndef BZWHY_VIEWER_WORDS_COMMITS_H
#define BZWHY_VIEWER_WORDS_COMMITS_H

#include "bzwhy/model/commit.h"

// `3f2a1bc "Log to a ring buffer" (A. Writer)`, after "2 commits, the last " if there are several.
const char *say_commits(const FileCommits *commits, Arena *arena);

#endif
