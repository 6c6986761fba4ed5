#include "payload.h"

#include "bzwhy/base/getenv.h"
#include "bzwhy/base/memory.h"
#include "protocol.h"
#include "tar.h"

// Defined by cmake/relay.cmake. The size is 0 where no static Linux program could be built.
extern const unsigned char relay_program[];
extern const size_t relay_program_size;

enum { PROGRAM_LIMIT = 64 << 20, ELF_BYTE_ORDER = 5, ELF_BIG_ENDIAN = 2, ELF_MACHINE = 18 };

// The images that a program runs in, by Docker's names; the first is its own architecture.
static const char *architectures_of(Str program) {
    static const struct {
        unsigned machine;
        const char *names;
    } known[] = {{62, "amd64 386"}, {183, "arm64 arm"}, {3, "386 amd64"}, {40, "arm"},
                 {21, "ppc64le"},   {22, "s390x"},      {243, "riscv64"}, {258, "loong64"}};
    if (program.size < ELF_MACHINE + 2 || !str_starts(program, "\177ELF"))
        return NULL;
    const unsigned char *bytes = (const unsigned char *)program.data;
    bool is_big = bytes[ELF_BYTE_ORDER] == ELF_BIG_ENDIAN;
    unsigned machine = bytes[ELF_MACHINE + is_big] | (unsigned)bytes[ELF_MACHINE + !is_big] << 8;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].machine == machine)
            return known[i].names;
    return NULL;
}

bool payload_load(const json_t *image, Text *program, Error *error) {
    const char *path = getenv_or("BZWHY_RELAY", NULL);
    if (!path)
        text_add(program, (Str){(const char *)relay_program, relay_program_size});
    else if (!files_read(path, PROGRAM_LIMIT, program, error))
        return error_prefix(error, "BZWHY_RELAY");

    const char *system = json_text_at(image, "Os"), *wanted = json_text_at(image, "Architecture");
    const char *suited = architectures_of(text_str(program));
    if (strcmp(system, "linux") != 0)
        return error_set(error, "the image is for %s, and the relay needs Linux", system);
    if (suited && str_is_one_of(str(wanted), suited))
        return true;
    Str own = str(suited ? suited : "no");
    own = str_cut(&own, ' ');
    return error_set(
        error,
        "the image is for %s, and bzwhy has %s%.*s relay; use an image for this CPU, or "
        "build a relay for linux/%s as docs/docker.md says and set BZWHY_RELAY to its path",
        wanted, suited ? "only an " : "", STR_ARG(own), wanted);
}

bool payload_install(Engine *engine, const char *container, const char *directory, Str program,
                     bool with_start, Error *error) {
    // A volume is only written to if the request names it, and a new folder only if it does not.
    Arena *arena = &engine->arena;
    const char *folder = with_start ? "" : arena_printf(arena, "%s/", directory + 1);
    Text tar = {0};
    if (with_start)
        tar_add(&tar, TAR_SYMLINK, "start", str("relay"));
    else
        tar_add(&tar, TAR_DIRECTORY, folder, str(""));
    tar_add(&tar, TAR_FILE, arena_printf(arena, "%srelay", folder), program);
    tar_finish(&tar);
    EngineRequest request = {"PUT",
                             arena_printf(arena, "/containers/%s/archive?path=%s", container,
                                          with_start ? directory : "/"),
                             .tar = text_str(&tar)};
    bool ok = engine_call(engine, &request, NULL, error) ||
              error_prefix(error, "cannot copy the relay into the container");
    text_close(&tar);
    return ok;
}

const char *payload_provide(Engine *engine, const Container *container, Error *error) {
    if (json_is_true(json_at(container->json, "HostConfig.ReadonlyRootfs"))) {
        error_set(error,
                  "it is read-only, so no rc file can be added; start it without --read-only");
        return NULL;
    }
    if (strcmp(json_text_at(container->json, "Path"), RELAY_START) == 0)
        return RELAY_VOLUME "/relay";
    Text program = {0};
    bool ok = payload_load(container->image, &program, error) &&
              payload_install(engine, container->id, RELAY_HOME, text_str(&program), false, error);
    text_close(&program);
    return ok ? RELAY_PROGRAM : NULL;
}
