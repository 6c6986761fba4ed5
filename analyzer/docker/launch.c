// The arguments that start a container with the relay. It comes in a volume, because a bind mount
// works only where the engine sees this machine's files.
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "container.h"
#include "payload.h"
#include "protocol.h"
#include "state.h"

// Every other option of `docker run` and `podman run` takes a value.
static bool is_switch(Str name) {
    return str_is_one_of(name, "detach disable-content-trust help init interactive no-healthcheck "
                               "oom-kill-disable privileged publish-all quiet read-only rm "
                               "sig-proxy tty use-api-socket env-host http-proxy no-hostname "
                               "no-hosts passwd read-only-tmpfs replace rmi rootfs tls-verify "
                               "unsetenv-all");
}

DockerRun docker_run_parse(const char *const *arguments, size_t count) {
    DockerRun run = {0};
    size_t at = 0;
    for (; at < count && arguments[at][0] == '-' && strcmp(arguments[at], "--") != 0; at++) {
        Str rest = str(arguments[at] + 1);
        if (!str_skip(&rest, "-")) {
            // In a group such as -itv, the first letter that takes a value takes what follows.
            size_t switches = strspn(rest.data, "ditPq");
            run.detaches |= memchr(rest.data, 'd', switches) != NULL;
            at += switches + 1 == rest.size;
            continue;
        }
        Str name = str_cut(&rest, '=');
        const char *value = rest.data;
        if (!strchr(arguments[at], '=') && !is_switch(name) && ++at < count)
            value = arguments[at];
        if (str_is(name, "entrypoint"))
            run.entrypoint = value;
        else if (str_is(name, "platform"))
            run.platform = value;
        else if (str_is(name, "pull"))
            run.pull = value;
        else if (str_is(name, "detach"))
            run.detaches = !str_is(rest, "false");
    }
    run.options_end = at;
    at += at < count && strcmp(arguments[at], "--") == 0;
    run.image = at < count ? arguments[at] : NULL;
    return run;
}

bool docker_run_needs_pull(Engine *engine, const DockerRun *run, bool *needs_pull, Error *error) {
    bool is_missing = false;
    json_t *image = image_inspect(engine, run->image, &is_missing, error);
    bool ok = image || is_missing;
    if (image && run->platform)
        is_missing = !strstr(run->platform, json_text_at(image, "Architecture"));
    Str policy = str(run->pull ? run->pull : "missing");
    *needs_pull = str_is(policy, "always") || (is_missing && !str_is(policy, "never"));
    json_decref(image);
    return ok;
}

// The API reaches a volume only through a container, which need never start.
static bool fill_volume(Engine *engine, const char *volume, const json_t *image, Str program,
                        Error *error) {
    Arena *arena = &engine->arena;
    json_t *created = NULL;
    EngineRequest create = {
        "POST", "/containers/create",
        .json = json_pack("{ss s[s] s{s[s] ss}}", "Image", json_text_at(image, "Id"), "Entrypoint",
                          RELAY_START, "HostConfig", "Binds",
                          arena_printf(arena, "%s:" RELAY_VOLUME, volume), "NetworkMode", "none")};
    if (!engine_call(engine, &create, &created, error))
        return error_prefix(error, "cannot create the volume %s", volume);
    const char *id = engine_escape(engine, json_text_at(created, "Id"));
    json_decref(created);
    bool ok = payload_install(engine, id, RELAY_VOLUME, program, true, error);
    Error ignored;
    EngineRequest delete = {"DELETE", .path = arena_printf(arena, "/containers/%s?v=1", id)};
    engine_call(engine, &delete, NULL, &ignored);
    return ok;
}

// `docker run` itself makes an empty volume for a name it does not find, so ours has a label. The
// file tells that filling it was not cut short.
static bool ensure_volume(Engine *engine, const char *volume, const json_t *image, Str program,
                          Error *error) {
    int lock = state_open(volume, engine, error);
    if (lock < 0)
        return false;
    flock(lock, LOCK_EX);
    json_t *found = NULL;
    const char *path = arena_printf(&engine->arena, "/volumes/%s", volume);
    engine_call(engine, &(EngineRequest){"GET", .path = path}, &found, error);
    bool is_ours = json_at(found, "Labels.bzwhy");
    bool ok = is_ours && lseek(lock, 0, SEEK_END) > 0;
    if (found && !is_ours)
        engine_call(engine, &(EngineRequest){"DELETE", .path = path}, NULL, error);
    if (!ok) {
        EngineRequest create = {
            "POST", "/volumes/create",
            .json = json_pack("{ss s{ss}}", "Name", volume, "Labels", "bzwhy", "relay")};
        ok = (ftruncate(lock, 0) == 0 || error_errno(error, "cannot write to the state folder")) &&
             engine_call(engine, &create, NULL, error) &&
             fill_volume(engine, volume, image, program, error);
        if (ok)
            files_write_all(lock, "\n", 1);
    }
    json_decref(found);
    close(lock);
    return ok;
}

static void encode_word(Text *text, const char *word) {
    for (; word && *word; word++)
        text_printf(text, "%02x", (unsigned char)*word);
    text_add_char(text, '.');
}

// `word` replaces `words` unless it is NULL, and "" stands for none.
static const char *encode_variable(const char *name, const json_t *words, const char *word,
                                   Arena *arena) {
    Text text = {0};
    text_printf(&text, "--env=%s=", name);
    if (word && *word)
        encode_word(&text, word);
    for (size_t i = 0; !word && i < json_array_size(words); i++)
        encode_word(&text, json_string_value(json_array_get(words, i)));
    return text_finish(&text, arena);
}

bool docker_run_arguments(Engine *engine, const DockerRun *run, const DockerOptions *options,
                          Strings *arguments, Error *error) {
    Arena *arena = &engine->arena;
    Text program = {0};
    const char *label = state_label(arena, error);
    json_t *image = label ? image_inspect(engine, run->image, NULL, error) : NULL;
    bool ok = image && payload_load(image, &program, error);
    const char *volume =
        arena_printf(arena, "bzwhy-relay-%016" PRIx64, hash_str(text_str(&program)));
    if (ok && (ok = ensure_volume(engine, volume, image, text_str(&program), error))) {
        vec_push(arguments,
                 arena_printf(arena, "--label=%s=%s", label, state_encode_options(options, arena)));
        vec_push(arguments, arena_printf(arena, "--volume=%s:" RELAY_VOLUME ":ro", volume));
        vec_push(arguments, "--entrypoint=" RELAY_START);
        // As for Docker, an entry point of the user's drops the image's command too.
        vec_push(arguments,
                 encode_variable(RELAY_ENTRYPOINT_VARIABLE, json_at(image, "Config.Entrypoint"),
                                 run->entrypoint, arena));
        vec_push(arguments, encode_variable(RELAY_COMMAND_VARIABLE, json_at(image, "Config.Cmd"),
                                            run->entrypoint ? "" : NULL, arena));
    }
    json_decref(image);
    text_close(&program);
    return ok;
}
