#include "walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/units.h"

enum { FILE_LIMIT = 300000 };
// Files that are written within one tick of a file system's clock get the same time.
enum { FINE_TICK_MICROS = 20000, COARSE_TICK_MICROS = 2000000 };

void walk_init(Walk *walk, Text *answer) {
    *walk = (Walk){answer, units_now_micros(), .files_left = FILE_LIMIT};
}

void walk_close(Walk *walk) {
    survey_add_file(walk->answer, (SurveyFile){.path = str("")});
    text_close(&walk->path);
    map_close(&walk->roots);
    map_close(&walk->paths);
    arena_close(&walk->arena);
}

// Leaves out the device, which each container of an image numbers anew.
static uint64_t version_of(const Walk *walk, const struct stat *status) {
    int64_t age = walk->now - units_micros(status->st_ctim);
    if (llabs(age) < (status->st_ctim.tv_nsec ? FINE_TICK_MICROS : COARSE_TICK_MICROS))
        return VERSION_UNSETTLED;
    int64_t facts[] = {(int64_t)status->st_ino, status->st_size,         status->st_mode,
                       status->st_mtim.tv_sec,  status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
                       status->st_ctim.tv_nsec};
    return hash_bytes(facts, sizeof facts) | 2;
}

static void add_found(Walk *walk, const struct stat *status) {
    SurveyFile file = {text_str(&walk->path), VERSION_OF_FOLDER, 0};
    if (S_ISREG(status->st_mode)) {
        int64_t changed = units_micros(status->st_ctim);
        file.version = version_of(walk, status);
        file.changed = changed <= walk->now + COARSE_TICK_MICROS ? changed : 0;
    }
    if (walk->files_left && (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode)) &&
        !(*map_slot(&walk->paths, hash_str(file.path)))++) {
        walk->files_left--;
        survey_add_file(walk->answer, file);
    }
}

// Hidden files and Python's byte code differ between equal installations. Bazel and bzwhy stand
// behind no result.
static bool is_passed_over(Str name) {
    return name.data[0] == '.' || str_starts(name, "bazel-") ||
           str_is_one_of(name, "__pycache__ bazel bazelisk bzwhy");
}

// Takes over `fd`. A link to a folder is followed only where `may_follow`, so that circles end.
// NOLINTNEXTLINE(misc-no-recursion): as deep as `depth`
static void walk_folder(Walk *walk, int fd, int depth, bool may_follow) {
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder && fd >= 0)
        close(fd);
    size_t size = walk->path.size;
    for (const struct dirent *entry; folder && walk->files_left && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        struct stat status;
        if (is_passed_over(str(name)) || fstatat(fd, name, &status, 0) != 0)
            continue;
        text_add_char(&walk->path, '/');
        text_add(&walk->path, str(name));
        if (S_ISDIR(status.st_mode) && depth > 1) {
            int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
            int plain = openat(fd, name, flags | O_NOFOLLOW);
            int inner = plain < 0 && may_follow ? openat(fd, name, flags) : plain;
            walk_folder(walk, inner, depth - 1, may_follow && plain >= 0);
        } else {
            add_found(walk, &status);
        }
        text_truncate(&walk->path, size);
    }
    if (folder)
        closedir(folder);
}

void walk_path(Walk *walk, const char *path, int depth) {
    struct stat status;
    if (path[0] != '/' || str_starts_one_of(str(path), "/proc/ /sys/ /dev/") ||
        stat(path, &status) != 0)
        return;
    text_truncate(&walk->path, 0);
    text_add(&walk->path, str(path));
    if (!S_ISDIR(status.st_mode))
        add_found(walk, &status);
    else if (depth && !(*map_slot(&walk->roots, hash_pair(status.st_dev, status.st_ino)))++)
        walk_folder(walk, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), depth, true);
}

void walk_matches(Walk *walk, Str folder, const char *pattern, int depth) {
    Text whole = {0};
    for (size_t i = 0; i < folder.size; i++) {
        if (strchr("*?[]{},\\", folder.data[i]))
            text_add_char(&whole, '\\');
        text_add_char(&whole, folder.data[i]);
    }
    text_printf(&whole, "/%s", pattern);
    glob_t matches = {0};
    glob(whole.data, GLOB_BRACE, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        walk_path(walk, matches.gl_pathv[i], depth);
    globfree(&matches);
    text_close(&whole);
}
