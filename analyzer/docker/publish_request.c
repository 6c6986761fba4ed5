#include "publish_request.h"

#include <inttypes.h>

#include "bzwhy/base/getenv.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "state.h"
#include "tunnel.h"

enum { FILE_LIMIT = 1 << 20 };

static const char *const variables[] = {"BZWHY_PUBLISH", "BZWHY_SERVER", "BZWHY_MACHINE",
                                        "BZWHY_PUBLISH_TIMEOUT"};

static const char *find_folder(Engine *engine, Error *error) {
    return state_path(state_name("publish", engine), &engine->arena, error);
}

static const char *find_label(Engine *engine, Error *error) {
    const char *owner = state_label(&engine->arena, error);
    return owner ? arena_printf(&engine->arena, "%s.publish", owner) : NULL;
}

// The label ends up in logs, where it must confirm no guess at a password.
static Str without_password(const char *value) {
    const char *sign = strstr(value, "://") ? strrchr(value, '@') : NULL;
    return str(sign ? sign + 1 : value);
}

bool docker_publish_arguments(Engine *engine, Strings *arguments, Error *error) {
    const char *label = find_label(engine, error);
    const char *folder = label ? find_folder(engine, error) : NULL;
    if (!folder || !files_make_directories(folder, error))
        return false;
    Text values = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv_or(variables[i], "");
        words_add(&values, value);
        hash = hash_pair(hash, hash_str(without_password(value)));
    }
    Arena *arena = &engine->arena;
    const char *name = arena_printf(arena, "%016" PRIx64, hash);
    vec_push(arguments, arena_printf(arena, "--label=%s=%s", label, name));
    bool ok = files_replace(arena_printf(arena, "%s/%s", folder, name), text_str(&values), error);
    text_close(&values);
    return ok;
}

bool publish_request_adopt(Engine *engine, const Container *container, Error *error) {
    const char *label = find_label(engine, error);
    const char *folder = label ? find_folder(engine, error) : NULL;
    if (!folder)
        return false;
    const char *name =
        json_string_value(json_object_get(json_at(container->json, "Config.Labels"), label));
    if (!name || !str_is_hex(str(name)))
        return true;
    Arena *arena = &engine->arena;
    Str values = files_contents(arena_printf(arena, "%s/%s", folder, name), FILE_LIMIT, arena);
    if (!values.size)
        return error_set(error, "its builds are not published: the watcher has stopped since it "
                                "was prepared. Run `bzwhy docker args` again");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        setenv(variables[i], words_take(&values), true);
    return true;
}

bool publish_requests_forget(Engine *engine, Error *error) {
    const char *folder = find_folder(engine, error);
    return folder && files_remove_tree(folder, error);
}
