#include "container.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/store/store.h"
#include "protocol.h"

enum { SHORT_ID = 12 };

json_t *image_inspect(Engine *engine, const char *name, bool *is_missing, Error *error) {
    EngineRequest request = {"GET", .path = arena_printf(&engine->arena, "/images/%s/json",
                                                         engine_escape(engine, name))};
    json_t *image = NULL;
    engine_call(engine, &request, &image, error);
    if (request.status == 404)
        error_set(error, "the engine has no image %s; pull or build it first", name);
    if (is_missing)
        *is_missing = request.status == 404;
    return image;
}

// With the containerd image store, each `docker build` gives a new Id to the same image. Labels are
// left out, as they hold dates and commits, and no build can see them.
static const char *identify_image(const json_t *image, Arena *arena) {
    static const char *const fields[] = {
        "RootFS.Layers", "Os",         "Architecture",      "Variant",          "Config.Env",
        "Config.User",   "Config.Cmd", "Config.Entrypoint", "Config.WorkingDir"};
    Text facts = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        // Engines differ in how they write what is empty.
        const json_t *value = json_at(image, fields[i]);
        char *text = json_array_size(value) || json_string_length(value)
                         ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY)
                         : NULL;
        text_printf(&facts, "%s\n", text ? text : "");
        free(text);
    }
    if (!json_array_size(json_at(image, "RootFS.Layers")))
        text_add(&facts, str(json_text_at(image, "Id")));
    Digest digest = digest_of(text_str(&facts));
    text_close(&facts);
    return arena_printf(arena, "%.32s", digest_hex(&digest).text);
}

bool container_open(Container *container, Engine *engine, const char *name, Error *error) {
    *container = (Container){0};
    EngineRequest request = {"GET", .path = arena_printf(&engine->arena, "/containers/%s/json",
                                                         engine_escape(engine, name))};
    if (!engine_call(engine, &request, &container->json, error))
        return request.status == 404 &&
               error_set(error, "there is no container %s; see `docker ps`", name);
    container->id = engine_escape(engine, json_text_at(container->json, "Id"));
    container->name = json_text_at(container->json, "Name");
    container->name += container->name[0] == '/';
    if (json_is_true(json_at(container->json, "State.Paused")))
        return error_set(error, "container %s is paused; run `docker unpause %s` first", name,
                         name);
    if (!json_is_true(json_at(container->json, "State.Running")))
        return error_set(error, "container %s is stopped; run `docker start %s` first", name, name);
    container->image = image_inspect(engine, json_text_at(container->json, "Image"), NULL, error);
    if (container->image)
        container->image_identity = identify_image(container->image, &engine->arena);
    return container->image != NULL;
}

void container_close(Container *container) {
    json_decref(container->json);
    json_decref(container->image);
}

static const char *image_id(const Container *container) {
    Str id = str(json_text_at(container->image, "Id"));
    str_skip(&id, "sha256:");
    return id.data;
}

const char *container_prefix(const Container *container, Arena *arena) {
    return arena_printf(arena, "docker/%s-%s", container->image_identity,
                        json_text_at(container->image, "Architecture"));
}

const char *container_former_prefix(const Container *container, const char *tools, Arena *arena) {
    return arena_printf(arena, "docker/%.32s-%s/%s", image_id(container),
                        json_text_at(container->image, "Architecture"), tools);
}

static bool has_string(const json_t *array, const json_t *string) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), string))
            return true;
    return false;
}

// Ours, and those that Podman adds of its own accord.
static bool is_automatic(Str variable) {
    return str_is_one_of(str_cut(&variable, '='), RELAY_ENTRYPOINT_VARIABLE
                         " " RELAY_COMMAND_VARIABLE " HOSTNAME container");
}

void container_describe(const Container *container, const char *salt, Build *build) {
    build->container.id =
        build_keep(build, arena_printf(&build->arena, "%.*s", SHORT_ID, container->id));
    build->container.image =
        build_keep(build, arena_printf(&build->arena, "%s (%.*s)",
                                       json_text_at(container->json, "Config.Image"), SHORT_ID,
                                       image_id(container)));
    build->container.image_identity = build_keep(build, container->image_identity);
    const json_t *variables = json_at(container->json, "Config.Env");
    build->container.variables = (Variables){.known = true};
    for (size_t i = 0; i < json_array_size(variables); i++) {
        const json_t *variable = json_array_get(variables, i);
        const char *text = json_string_value(variable);
        if (!text || is_automatic(str(text)) ||
            has_string(json_at(container->image, "Config.Env"), variable))
            continue;
        Digest digest = digest_of(str(arena_printf(&build->arena, "%s %s", salt, text)));
        build_add_variable(build, &build->container.variables, (Str){text, strcspn(text, "=\n")},
                           (Str){digest_hex(&digest).text, 16});
    }
}

// What `path` has after `directory`, or NULL if it does not lie there.
static const char *path_below(const char *path, const char *directory) {
    Str rest = str(path);
    if (strcmp(directory, "/") == 0)
        return path;
    return str_skip(&rest, directory) && (!rest.size || rest.data[0] == '/') ? rest.data : NULL;
}

// Links and ".." must not lead out of the mounted folder.
static const char *host_path(const json_t *mount, const char *rest, Arena *arena) {
    Str source = str(json_text_at(mount, "Source"));
    str_skip(&source, "/host_mnt"); // as Docker Desktop's virtual machine sees it
    const char *root = real_path(source.data, arena);
    const char *path = root ? real_path(arena_printf(arena, "%s%s", root, rest), arena) : NULL;
    return path && path_below(path, root) ? path : NULL;
}

const char *container_project(const Container *container, const char *workspace, Arena *arena) {
    const json_t *mounts = json_at(container->json, "Mounts"), *innermost = NULL;
    const char *rest = NULL;
    for (size_t i = 0; workspace && i < json_array_size(mounts); i++) {
        const json_t *mount = json_array_get(mounts, i);
        const char *below = path_below(workspace, json_text_at(mount, "Destination"));
        if (below && (!rest || below > rest)) {
            innermost = mount;
            rest = below;
        }
    }
    const char *path = strcmp(json_text_at(innermost, "Type"), "bind") == 0
                           ? host_path(innermost, rest, arena)
                           : NULL;
    return path ? path : arena_printf(arena, "container:%.1000s", workspace ? workspace : "");
}
