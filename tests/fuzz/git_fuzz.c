// The input is a repository's HEAD, a branch's file and packed-refs, separated by "--NEXT--".
#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "record/git.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"HEAD", "refs/heads/main", "packed-refs"};
    static const char *root;
    root = root ? root : support_path("");
    Str rest = {(const char *)data, size};
    // A reference could then name any file on the machine.
    if (str_contains(rest, ".."))
        return 0;
    Build build = {0};
    Error error;
    Arena *arena = &build.arena;
    assert_ok(files_make_directories(arena_printf(arena, "%s/.git/refs/heads", root), &error),
              &error);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        support_overwrite(arena_printf(arena, "%s/.git/%s", root, names[i]),
                          support_cut(&rest, "--NEXT--"));
    git_describe(root, &build);
    const char *commit = build.git_commit;
    if (commit && commit[strspn(commit, "0123456789abcdef")])
        abort();
    build_close(&build);
    return 0;
}
