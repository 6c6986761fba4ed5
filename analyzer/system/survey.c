#include "bzwhy/system/survey.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "walk.h"

enum { WINDOW = 128 << 10, NOTES_REACH = 4096, MOUNTS_LIMIT = 1 << 20 };

#define LIBRARY_FOLDERS "lib{,64,32,/*-linux-*}"
#define COMPILER_FOLDERS "{lib{,64,exec}/gcc*/*/*,*-*-*/{bin,lib}}"
#define STRAY_LIBRARIES "{,lib/,lib64/}lib*.{a,so}"
#define PACKAGE_FOLDERS "lib{,64}/{python*/{site,dist}-packages,node_modules}"

// Walking all of /usr would take a second. A package that changes deeper files than these nearly
// always changes one of these too, such as Python's RECORD or dpkg's status.
static const struct {
    char part;
    int depth;
    const char *pattern; // below the root
} places[] = {
    {PART_LIBRARIES, 1, "{usr/,,usr/local/,usr/local/*/,opt/*/}" LIBRARY_FOLDERS},
    {PART_LIBRARIES, 1, "usr/{,local/}" COMPILER_FOLDERS},
    {PART_LIBRARIES, 0, "usr/{lib/{*-linux-*/{*,*/*},*/lib},local/lib/*}/lib*.{a,so}"},
    {PART_HEADERS, WALK_ANY_DEPTH, "usr/{,local/}include"},
    {PART_MODULES, 2, "usr/{,local/}" PACKAGE_FOLDERS},
    {PART_MODULES, 2, "usr/local/{share,libexec,etc}"},
    {PART_MODULES, 1, "usr/share/java"},
    {PART_MODULES, 0, "{var/lib/dpkg/status,lib/apk/db/installed}"},
};

static void walk_prefix(Walk *walk, Str folder) {
    walk_path(walk, folder.data, 1);
    if (!str_ends(folder, "/bin"))
        return;
    folder.size -= strlen("/bin");
    walk_matches(walk, folder, LIBRARY_FOLDERS, 1);
    walk_matches(walk, folder, COMPILER_FOLDERS, 1);
    walk_matches(walk, folder, PACKAGE_FOLDERS, 2);
}

static void walk_usual_places(Walk *walk, char part) {
    for (Str rest = str(part == PART_PROGRAMS ? SURVEY_PROGRAM_FOLDERS : ""); rest.size;) {
        Str folder = str_cut(&rest, ' ');
        walk_path(walk, arena_str(&walk->arena, folder), 1);
    }
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i].part == part)
            walk_matches(walk, str(""), places[i].pattern, places[i].depth);
}

// A link's -L options are in a parameter file, which Bazel does not upload.
static void walk_stray_libraries(Walk *walk) {
    Text mounts = {0};
    Error ignored;
    files_read("/proc/self/mounts", MOUNTS_LIMIT, &mounts, &ignored);
    for (Str lines = text_str(&mounts); lines.size;) {
        Str line = str_cut(&lines, '\n');
        str_cut(&line, ' ');
        Str folder = str_cut(&line, ' ');
        if (folder.size > 1 && !str_starts_one_of(folder, "/proc /sys /dev"))
            walk_matches(walk, folder, STRAY_LIBRARIES, 0);
    }
    walk_matches(walk, str(""), "*/" STRAY_LIBRARIES, 0);
    text_close(&mounts);
}

static void list_part(Str name, bool is_container, Text *answer) {
    Walk walk;
    walk_init(&walk, answer);
    Str argument = str_from(name, name.size > 0);
    switch (name.data[0]) {
    case PART_FILE:
        walk_path(&walk, argument.data, 0);
        break;
    case PART_FOLDER:
        walk_path(&walk, argument.data, 1);
        break;
    case PART_TREE:
        walk_path(&walk, argument.data, WALK_ANY_DEPTH);
        break;
    case PART_PREFIX:
        walk_prefix(&walk, argument);
        break;
    case PART_COMPILER:
        walk_compiler(&walk, argument);
        break;
    default:
        walk_usual_places(&walk, name.data[0]);
    }
    if (is_container && name.data[0] == PART_LIBRARIES)
        walk_stray_libraries(&walk);
    walk_close(&walk);
}

// The linker puts a hash of a whole program or shared library in a note near its start.
static bool has_build_id(Str start) {
    static const char note[] = "\3\0\0\0GNU"; // its type and owner
    return str_starts(start, "\177ELF") &&
           memmem(start.data, start.size < NOTES_REACH ? start.size : NOTES_REACH, note,
                  sizeof note);
}

static uint64_t hash_file(const char *path, char *window) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    uint64_t hash = hash_pair(status.st_size, status.st_mode & S_IXUSR);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return hash_pair(hash, status.st_mtim.tv_sec);
    ssize_t got;
    for (off_t done = 0; done < status.st_size && (got = read(fd, window, WINDOW)) > 0;
         done += got) {
        hash = hash_pair(hash, hash_bytes(window, got));
        if (!done && has_build_id((Str){window, (size_t)got}))
            break;
    }
    close(fd);
    return hash;
}

void survey_answer(Str question, bool is_container, Text *answer) {
    if (!question.size || question.data[question.size - 1] != '\0')
        return;
    char *window = question.data[0] == SURVEY_HASH ? memory_resize(NULL, WINDOW, 1) : NULL;
    for (Str words = str_from(question, 1); words.size;) {
        Str word = str_cut(&words, '\0');
        if (window)
            survey_add_number(answer, hash_file(word.data, window));
        else
            list_part(word, is_container, answer);
    }
    free(window);
}
