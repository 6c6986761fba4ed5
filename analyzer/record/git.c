#include "git.h"

#include <unistd.h>

#include "bzwhy/base/files.h"

enum { FILE_LIMIT = 64 << 20 };

// Without its last line end; empty if it cannot be read.
static Str read_text(const char *directory, const char *name, Arena *arena) {
    Str text = files_contents(arena_printf(arena, "%s/%s", directory, name), FILE_LIMIT, arena);
    while (str_ends_one_of(text, "\r \n"))
        text.size--;
    return (Str){arena_str(arena, text), text.size};
}

static const char *resolve(const char *directory, Str path, Arena *arena) {
    return str_starts(path, "/") ? path.data : arena_printf(arena, "%s/%s", directory, path.data);
}

static const char *find_repository(const char *directory, Arena *arena) {
    char *path = arena_strdup(arena, directory);
    for (char *end = strchr(path, '\0'); end; end = strrchr(path, '/')) {
        *end = '\0';
        if (access(arena_printf(arena, "%s/.git/HEAD", path), R_OK) == 0)
            return arena_printf(arena, "%s/.git", path);
        // In a worktree or submodule it is a file.
        Str link = read_text(path, ".git", arena);
        if (str_skip(&link, "gitdir: "))
            return resolve(path, link, arena);
    }
    return NULL;
}

static Str find_commit(const char *repository, const char *ref, Arena *arena) {
    const char *common = resolve(repository, read_text(repository, "commondir", arena), arena);
    Str commit = read_text(common, ref, arena);
    if (commit.size)
        return commit;
    for (Str packed = read_text(common, "packed-refs", arena); packed.size;) {
        Str line = str_cut(&packed, '\n');
        commit = str_cut(&line, ' ');
        if (str_is(line, ref))
            return commit;
    }
    return str("");
}

void git_describe(const char *directory, Build *build) {
    Arena arena = {0};
    const char *repository = find_repository(directory, &arena);
    Str head = repository ? read_text(repository, "HEAD", &arena) : str("");
    if (str_skip(&head, "ref: ")) {
        Str branch = head;
        // A reftable repository has this stand-in.
        if (str_skip(&branch, "refs/heads/") && !str_is(branch, ".invalid"))
            build->git_branch = build_keep(build, branch.data);
        head = find_commit(repository, head.data, &arena);
    }
    if (head.size >= 40 && str_is_hex(head))
        build->git_commit = build_keep(build, arena_str(&arena, head));
    arena_close(&arena);
}
