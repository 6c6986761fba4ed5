#include "local_base.h"

#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/record/call.h"

// The last release that ignored $XDG_CACHE_HOME.
enum { OLDER_VERSION = 701 };

typedef struct {
    const char *workspace, *path;
    int64_t written;
    Arena *arena;
} Choice;

// A copied workspace still has the links of the original.
static void consider(Choice *choice, const char *path) {
    int64_t written = path ? server_log_last_written(path) : 0;
    const char *workspace = written ? output_base_workspace(path, choice->arena) : NULL;
    if (written > choice->written && workspace &&
        strings_equal(real_path(workspace, choice->arena), choice->workspace))
        choice->path = path, choice->written = written;
}

const char *local_base_find(const History *history, Arena *arena) {
    Call call;
    Error ignored;
    // Neither a missing Bazel nor a broken rc file hides what was built before.
    call_open(&call, NULL, 0, &ignored);
    Choice choice = {.workspace = call.surroundings.workspace, .arena = arena};
    if (choice.workspace) {
        call_parse(&call, &ignored);
        consider(&choice, output_base_linked(choice.workspace, arena));
        consider(&choice, output_base_expected(&call.invocation, &call.surroundings, arena));
        call.surroundings.version = OLDER_VERSION;
        consider(&choice, output_base_expected(&call.invocation, &call.surroundings, arena));
        if (history->entries.count)
            consider(&choice, vec_last(&history->entries)->build.output_base);
    }
    call_close(&call);
    return choice.path;
}
