// CONTAINER: and CONTAINER:/path operands.
#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "fetch_base.h"
#include "fetch_file.h"
#include "state.h"

bool docker_is_operand(const char *operand) {
    const char *end = operand;
    while (isalnum((unsigned char)*end) || (end > operand && *end && strchr("_.-", *end)))
        end++;
    bool has_path = str_starts(str(end), ":/") && !str_starts(str(end), "://");
    return end > operand && (has_path || str_is(str(end), ":")) && access(operand, F_OK) != 0;
}

static bool fetch(const char *operand, const char *copy, Error *error) {
    Engine engine;
    bool ok = engine_open(&engine, error);
    Str rest = str(operand);
    Str name = str_cut(&rest, ':');
    const char *container = arena_str(&engine.arena, name), *path = rest.data;
    if (ok && (!*path || fetch_is_base(&engine, container, path, copy)))
        ok = fetch_base(&engine, container, path, copy, error);
    else
        ok = ok && fetch_file(&engine, container, path, copy, error);
    engine_close(&engine);
    return ok || error_prefix(error, "%s", operand);
}

// Each is named after its process, so that what an interrupted one left can be told and removed.
static bool make_directory(DockerCopies *copies, Error *error) {
    Arena *arena = &copies->arena;
    const char *parent = state_path("copies", arena, error);
    if (!parent)
        return false;
    Strings names = {0};
    Error ignored;
    files_list(parent, arena, &names, &ignored);
    vec_each (name, &names) {
        pid_t owner = (pid_t)strtol(*name, NULL, 10);
        if (owner == getpid() || (kill(owner, 0) != 0 && errno == ESRCH))
            files_remove_tree(arena_printf(arena, "%s/%s", parent, *name), &ignored);
    }
    vec_close(&names);
    copies->directory = arena_printf(arena, "%s/%ld", parent, (long)getpid());
    return files_make_directories(copies->directory, error);
}

bool docker_copies_open(DockerCopies *copies, const char *const *operands, size_t count,
                        Error *error) {
    *copies = (DockerCopies){.operands = operands};
    for (size_t i = 0; i < count; i++) {
        const char *path = operands[i];
        if (docker_is_operand(path)) {
            if (!copies->directory && !make_directory(copies, error))
                return false;
            path = arena_printf(&copies->arena, "%s/%zu.copy", copies->directory, i);
            if (!fetch(operands[i], path, error))
                return false;
        }
        vec_push(&copies->paths, path);
    }
    return true;
}

void docker_copies_close(DockerCopies *copies) {
    Error ignored;
    if (copies->directory)
        files_remove_tree(copies->directory, &ignored);
    vec_close(&copies->paths);
    arena_close(&copies->arena);
}

const char *docker_copies_rename(DockerCopies *copies, const char *text) {
    for (size_t i = 0; text && i < copies->paths.count; i++) {
        const char *path = copies->paths.items[i];
        const char *found = path == copies->operands[i] ? NULL : strstr(text, path);
        if (found)
            text = arena_printf(&copies->arena, "%.*s%s%s", (int)(found - text), text,
                                copies->operands[i], found + strlen(path));
    }
    return text;
}
