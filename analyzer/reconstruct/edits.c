// Which sources changed before each build. The log names a few, and none after a restart; for the
// rest there are the times of the workspace's files.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/units.h"
#include "bzwhy/rules/file_roles.h"
#include "internal.h"

enum { MOST_ENTRIES = 3000000, DEEPEST = 100 };

typedef struct {
    Reconstruction *all;
    Indexes last_unsure; // for each build: the last up to it that does not list all its edits
    Text path;
    size_t entries;
} Scan;

void edits_take_logged(Reconstruction *all, PastBuild *past, const LoggedCommand *command) {
    past->lists_all_edits &= command->lists_all_edits;
    vec_each (path, &command->edits) {
        bool is_folder = !**path;
        bool missing = all->workspace && !source_modified(all, *path, &is_folder);
        // A folder gained or lost a file, which the log does not name if it is new.
        past->lists_all_edits &= !is_folder;
        if (!is_folder && !str_starts(str(*path), "bazel-"))
            arena_push(
                &all->arena, &past->edits,
                (Edit){.path = *path, .build = (uint32_t)all->builds.count, .removed = missing});
    }
}

// A server that had seen the file lists it. So this edit is news only to a build from before the
// server last lost track.
static void note_file(Scan *scan, int64_t modified) {
    Reconstruction *all = scan->all;
    size_t next = builds_begun_by(all, modified);
    uint32_t build = next && next < all->builds.count ? scan->last_unsure.items[next] : 0;
    if (build)
        arena_push(&all->arena, &all->builds.items[build].edits,
                   (Edit){.path = arena_strdup(&all->arena, scan->path.data),
                          .build = build,
                          .unlisted = true});
}

// Follows no links, such as bazel-out, and enters no hidden folders, such as .git.
static void scan_folder(Scan *scan, int fd, int depth) {
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    size_t size = scan->path.size;
    for (const struct dirent *entry;
         folder && scan->entries++ < MOST_ENTRIES && (entry = readdir(folder));) {
        struct stat status;
        if (entry->d_name[0] == '.' ||
            fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        text_truncate(&scan->path, size);
        text_add(&scan->path, str(entry->d_name));
        if (S_ISREG(status.st_mode)) {
            note_file(scan, units_millis(status.st_mtim));
        } else if (S_ISDIR(status.st_mode) && depth < DEEPEST) {
            text_add_char(&scan->path, '/');
            scan_folder(scan, openat(fd, entry->d_name, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                        depth + 1);
        }
    }
    if (folder)
        closedir(folder);
    else if (fd >= 0)
        close(fd);
}

static void scan_workspace(Reconstruction *all) {
    Scan scan = {.all = all};
    all->has_scanned = true;
    for (uint32_t i = 0, last = 0; i < all->builds.count; i++) {
        last = all->builds.items[i].lists_all_edits ? last : i;
        vec_push(&scan.last_unsure, last);
    }
    scan_folder(&scan, open(all->workspace, O_RDONLY | O_DIRECTORY | O_CLOEXEC), 0);
    vec_close(&scan.last_unsure);
    text_close(&scan.path);
}

// Of one file's edits, the latest that changed it comes first.
static int compare_edits(const void *left, const void *right) {
    const Edit *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    order = order ? order : COMPARE(a->restored, b->restored);
    order = order ? order : COMPARE(b->build, a->build);
    return order ? order : COMPARE(a->unlisted, b->unlisted);
}

// What a toolchain's repository does is worked out from the variables that it reads.
static void add_fetches(Reconstruction *all, uint32_t build, Edits *edits) {
    vec_each (refetch, &past_build(&all->builds.items[build])->refetches)
        if (refetch->trigger != TRIGGER_NOTHING &&
            !repository_is_toolchain(str(refetch->repository)))
            vec_push(edits,
                     (Edit){.path = arena_printf(&all->arena, "external/%s/", refetch->repository),
                            .build = build,
                            .restored = refetch->trigger >= TRIGGER_DEFINITION,
                            .fetched = true});
}

Edits edits_between(Reconstruction *all, size_t from, size_t to, bool thorough) {
    Edits edits = {0};
    for (size_t i = from + 1; i <= to; i++)
        if (all->workspace && !all->has_scanned && !all->builds.items[i].lists_all_edits)
            scan_workspace(all);
    for (size_t i = to; i > from; i--) {
        if (thorough)
            git_correct_edits(all, i);
        vec_each (edit, &all->builds.items[i].edits)
            vec_push(&edits, *edit);
        add_fetches(all, (uint32_t)i, &edits);
    }
    vec_sort(&edits, compare_edits);
    size_t kept = 0;
    vec_each (edit, &edits)
        if (!kept || strcmp(edits.items[kept - 1].path, edit->path) != 0)
            edits.items[kept++] = *edit;
    edits.count = kept;
    return edits;
}
