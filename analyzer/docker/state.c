#include "state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <openssl/rand.h>
#include <sys/file.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/store/store.h"

char *state_path(const char *name, Arena *arena, Error *error) {
    const char *home = files_home(FILES_STATE, arena, error);
    if (!home || !files_make_directories(arena_printf(arena, "%s/docker", home), error))
        return NULL;
    return arena_printf(arena, "%s/docker/%s", home, name);
}

const char *docker_log_path(Arena *arena, Error *error) {
    return state_path("log", arena, error);
}

static int open_file(const char *name, Arena *arena, Error *error) {
    const char *path = state_path(name, arena, error);
    int fd = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (path && fd < 0)
        error_errno(error, "cannot open %s", path);
    return fd;
}

const char *state_name(const char *name, Engine *engine) {
    return arena_printf(&engine->arena, "%s-%016" PRIx64, name, hash_str(str(engine->address)));
}

int state_open(const char *name, Engine *engine, Error *error) {
    return open_file(state_name(name, engine), &engine->arena, error);
}

const char *state_label(Arena *arena, Error *error) {
    int fd = open_file("owner", arena, error);
    if (fd < 0)
        return NULL;
    uint64_t owner = 0;
    bool ok = flock(fd, LOCK_EX) == 0 && (read(fd, &owner, sizeof owner) == sizeof owner ||
                                          (RAND_bytes((unsigned char *)&owner, sizeof owner) == 1 &&
                                           pwrite(fd, &owner, sizeof owner, 0) == sizeof owner));
    if (!ok)
        error_errno(error, "cannot choose a label for containers");
    close(fd);
    return ok ? arena_printf(arena, "bzwhy.%016" PRIx64, owner) : NULL;
}

bool docker_prefix_is_valid(const char *prefix) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/";
    Str parsed;
    return *prefix && !prefix[strspn(prefix, plain)] && store_prefix_parse(str(prefix), &parsed) &&
           str_is(parsed, prefix);
}

const char *state_encode_options(const DockerOptions *options, Arena *arena) {
    return arena_printf(arena, "%s%s%s", options->may_invalidate ? "yes," : "",
                        options->no_cache ? "no-cache" : (options->prefix ? "prefix:" : "image"),
                        options->prefix && !options->no_cache ? options->prefix : "");
}

bool state_decode_options(const char *value, DockerOptions *options) {
    Str rest = str(value);
    *options = (DockerOptions){.may_invalidate = str_skip(&rest, "yes,")};
    options->no_cache = str_is(rest, "no-cache");
    options->prefix = str_skip(&rest, "prefix:") ? rest.data : NULL;
    return options->prefix ? docker_prefix_is_valid(options->prefix)
                           : options->no_cache || str_is(rest, "image");
}
