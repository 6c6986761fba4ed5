// A Bazel binary is a program with a zip file appended, which names its release. Reading that
// takes microseconds and runs nothing; `bazel --version` fails on old releases.
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "relay.h"

// The list of entries takes about 100 KB.
enum { TAIL_SIZE = 1 << 20, END_SIZE = 22, ENTRY_SIZE = 46, LOCAL_SIZE = 30, LABEL_LIMIT = 100 };
// The label came before 1.0, and those without one all take the same flags.
enum { VERSION_WITHOUT_LABEL = 24 };

static uint32_t number_at(const char *bytes, size_t at, size_t size) {
    uint32_t number = 0;
    while (size--)
        number = number << 8 | (unsigned char)bytes[at + size];
    return number;
}

// An entry this short is stored, since compressing would lengthen it.
static const char *read_label(int program, const char *entry, off_t zip_start, Arena *arena) {
    char header[LOCAL_SIZE], label[LABEL_LIMIT + 1] = "";
    off_t at = zip_start + number_at(entry, 42, 4);
    uint32_t method = number_at(entry, 10, 2), size = number_at(entry, 20, 4);
    if (method != 0 || size > LABEL_LIMIT || pread(program, header, LOCAL_SIZE, at) != LOCAL_SIZE)
        return NULL;
    at += LOCAL_SIZE + number_at(header, 26, 2) + number_at(header, 28, 2);
    if (pread(program, label, size, at) != (ssize_t)size)
        return NULL;
    return arena_copy(arena, label, strcspn(label, "- \n"));
}

static bool read_entries(int program, Str entries, off_t zip_start, Arena *arena,
                         const char **label, int *version) {
    bool has_server = false;
    *version = VERSION_WITHOUT_LABEL;
    while (entries.size >= ENTRY_SIZE) {
        const char *entry = entries.data;
        Str name = {entry + ENTRY_SIZE, number_at(entry, 28, 2)};
        size_t size = ENTRY_SIZE + name.size + number_at(entry, 30, 2) + number_at(entry, 32, 2);
        if (size > entries.size)
            return false;
        has_server |= str_is(name, "A-server.jar");
        if (str_is(name, "build-label.txt")) {
            *label = read_label(program, entry, zip_start, arena);
            *version = version_number(*label);
        }
        entries = str_from(entries, size);
    }
    return has_server;
}

bool release_read(int program, Arena *arena, const char **label, int *version) {
    struct stat status;
    if (fstat(program, &status) != 0 || status.st_size < TAIL_SIZE)
        return false;
    off_t tail_start = status.st_size - TAIL_SIZE;
    char *tail = memory_alloc(TAIL_SIZE, 1);
    size_t end =
        pread(program, tail, TAIL_SIZE, tail_start) == TAIL_SIZE ? TAIL_SIZE - END_SIZE : 0;
    while (end && memcmp(tail + end, "PK\5\6", 4) != 0)
        end--;
    size_t size = number_at(tail, end + 12, 4);
    off_t zip_start = tail_start + (off_t)end - (off_t)size - number_at(tail, end + 16, 4);
    bool found =
        end && size <= end &&
        read_entries(program, (Str){tail + end - size, size}, zip_start, arena, label, version);
    free(tail);
    return found;
}
