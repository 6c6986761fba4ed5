#include "bzwhy/base/program.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"

// All of gcc's driver. Larger ones have their build id near the start.
enum { HASHED_BYTES = 2 << 20 };

const char *program_identity(const char *path, Arena *arena) {
    struct stat status;
    char *real = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
    if (!real)
        return NULL;
    int fd = open(real, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char *start = memory_resize(NULL, HASHED_BYTES, 1);
    ssize_t size = fd >= 0 ? read(fd, start, HASHED_BYTES) : -1;
    const char *identity = NULL;
    if (size >= 0)
        identity = arena_printf(arena, "%s (%08" PRIx32 ")", real,
                                (uint32_t)hash_pair(hash_bytes(start, size), status.st_size));
    if (fd >= 0)
        close(fd);
    free(start);
    free(real);
    return identity;
}
