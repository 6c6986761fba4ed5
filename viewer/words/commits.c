#include "commits.h"

#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"

enum { SUBJECT_COLUMNS = 60, AUTHOR_COLUMNS = 30 };

const char *say_commits(const FileCommits *commits, Arena *arena) {
    Str subject = utf8_prefix(str(commits->subject), SUBJECT_COLUMNS);
    Str author = utf8_prefix(str(commits->author), AUTHOR_COLUMNS);
    const char *last = arena_printf(arena, "%s \"%.*s%s\" (%.*s)", commits->id, STR_ARG(subject),
                                    commits->subject[subject.size] ? "…" : "", STR_ARG(author));
    return commits->count > 1 ? arena_printf(arena, "%s, the last %s",
                                             units_of(commits->count, "commit").text, last)
                              : last;
}
