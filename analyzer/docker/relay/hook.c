// The import goes first in the file, so that whatever else is there wins. Removing it restores the
// file, but keeps any edits made meanwhile.
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "relay.h"

#define IMPORT_LINE "try-import " GATE_PATH "\n"
#define ADDED_LINES "# `bzwhy docker detach` removes this line and the next.\n" IMPORT_LINE
#define CREATED_LINES "# `bzwhy docker detach` removes this file.\n" IMPORT_LINE

enum { RC_LIMIT = 16 << 20 };

// Devices do not tell mounts apart: a bind mount may come from the disk that holds the container.
static long mount_of(const char *path) {
    int fd = open(path, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return -1;
    char name[64];
    snprintf(name, sizeof name, "/proc/self/fdinfo/%d", fd);
    Text info = {0};
    Error ignored;
    const char *line =
        files_read(name, 4096, &info, &ignored) ? strstr(info.data, "mnt_id:") : NULL;
    long id = line ? strtol(line + strlen("mnt_id:"), NULL, 10) : -1;
    text_close(&info);
    close(fd);
    return id;
}

// A mounted file belongs to the host, or to other containers too.
static bool is_containers_own(const char *directory, const char *path) {
    return mount_of(access(path, F_OK) == 0 ? path : directory) == mount_of("/");
}

static bool replace(const char *path, Str contents, const struct stat *like, Error *error) {
    Text temporary = {0};
    text_printf(&temporary, "%s.XXXXXX", path);
    int fd = mkostemp(temporary.data, O_CLOEXEC);
    bool ok = fd >= 0 && files_write_all(fd, contents.data, contents.size) &&
              fchmod(fd, like->st_mode & 0777) == 0 &&
              futimens(fd, (struct timespec[]){like->st_atim, like->st_mtim}) == 0 &&
              fchown(fd, like->st_uid, like->st_gid) == 0 && rename(temporary.data, path) == 0;
    if (!ok) {
        error_errno(error, "cannot change %s", path);
        unlink(temporary.data);
    }
    if (fd >= 0)
        close(fd);
    text_close(&temporary);
    return ok;
}

// Takes `lines` out of `text`. Returns whether they were there.
static bool cut_lines(Text *text, const char *lines) {
    size_t size = strlen(lines);
    char *found = text->size ? memmem(text->data, text->size, lines, size) : NULL;
    if (!found)
        return false;
    memmove(found, found + size, text->size - (size_t)(found - text->data) - size);
    text_truncate(text, text->size - size);
    return true;
}

// `status` is the file's, or what a new one should have.
static bool edit(const char *path, bool exists, const struct stat *status, bool add, Error *error) {
    Text rest = {0}, edited = {0};
    bool ok = !exists || files_read(path, RC_LIMIT, &rest, error);
    bool created = cut_lines(&rest, CREATED_LINES);
    bool hooked = created || cut_lines(&rest, ADDED_LINES);
    if (add)
        text_add(&edited, str(exists ? ADDED_LINES : CREATED_LINES));
    text_add(&edited, text_str(&rest));
    if (ok && !add && created && !rest.size)
        ok = unlink(path) == 0 || error_errno(error, "cannot remove %s", path);
    else if (ok && add != hooked)
        ok = replace(path, text_str(&edited), status, error);
    text_close(&rest);
    text_close(&edited);
    return ok;
}

static bool edit_in(const char *directory, const char *path, bool add, Error *error) {
    struct stat status;
    if (!is_containers_own(directory, path))
        return !add || error_set(error, "%s is mounted from outside the container", path);
    bool exists = lstat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return !add || error_set(error, "%s is not a plain file", path);
    if (!exists) {
        if (stat(directory, &status) != 0)
            return !add || error_errno(error, "cannot create %s", path);
        status.st_mode = 0644;
    }
    return edit(path, exists, &status, add, error);
}

static bool edit_system_rc(bool add, Error *error) {
    char *target = realpath(SYSTEM_RC, NULL);
    bool ok = edit_in("/etc", target ? target : SYSTEM_RC, add, error);
    free(target);
    return ok;
}

// Returns how many succeeded.
static size_t edit_home_rcs(bool add) {
    glob_t homes = {0};
    size_t count = 0;
    Arena arena = {0};
    Error ignored;
    glob("{/root,/home/*}", GLOB_BRACE, NULL, &homes);
    for (size_t i = 0; i < homes.gl_pathc; i++) {
        const char *home = homes.gl_pathv[i];
        count += edit_in(home, arena_printf(&arena, "%s/.bazelrc", home), add, &ignored);
    }
    globfree(&homes);
    arena_close(&arena);
    return count;
}

bool hook_add(bool *in_homes, Error *error) {
    *in_homes = !edit_system_rc(true, error);
    if (!*in_homes || edit_home_rcs(true))
        return true;
    return error_set(error,
                     "%s, and no ~/.bazelrc can be changed either; mount your file elsewhere, and "
                     "import it from the workspace's .bazelrc",
                     error->message);
}

bool hook_remove(Error *error) {
    edit_home_rcs(false);
    return edit_system_rc(false, error);
}
