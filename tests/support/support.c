#include "support.h"

#include <fcntl.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"

static Arena paths;
static char *directory;

void support_fail(const char *message, const char *file, int line) {
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void support_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part))
        support_fail(arena_printf(&paths, "\"%s\" lacks \"%s\"", text ? text : "(null)", part),
                     file, line);
}

static void remove_directory(void) {
    Error error;
    files_remove_tree(directory, &error);
    arena_close(&paths);
}

const char *support_path(const char *name) {
    if (!directory) {
        const char *parent = getenv("TMPDIR");
        directory = arena_printf(&paths, "%s/bzwhy-test-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(directory));
        atexit(remove_directory);
    }
    return arena_printf(&paths, "%s/%s", directory, name);
}

void support_overwrite(const char *path, Str contents) {
    // Truncating a file would make ext4 write it out.
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    assert_true(fd >= 0 && files_write_all(fd, contents.data, contents.size));
    close(fd);
}

const char *support_write(const char *name, Str contents) {
    const char *path = support_path(name);
    support_overwrite(path, contents);
    return path;
}

Str support_cut(Str *rest, const char *separator) {
    size_t size = strlen(separator);
    const char *end = rest->size ? memmem(rest->data, rest->size, separator, size) : NULL;
    Str part = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    *rest = str_from(*rest, part.size + (end ? size : 0));
    return part;
}

Strings support_words(const char *line, Arena *arena) {
    Strings words = {0};
    for (Str rest = str(line); rest.size;) {
        Str word = str_cut(&rest, ' ');
        arena_push(arena, &words, arena_str(arena, word));
    }
    return words;
}

uint32_t support_random(uint64_t *seed, uint32_t bound) {
    *seed = hash_pair(*seed, 1);
    return (uint32_t)(*seed % bound);
}
