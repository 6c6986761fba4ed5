// The same bytes as a marker, as each file that declares repositories, as a path, and as what the
// history stores of a fetch.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/marker.h"
#include "bzwhy/bazel/pins.h"
#include "bzwhy/rules/release.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_declarations(Str bytes, const char *name, Arena *arena) {
    static const char *root, *module;
    root = root ? root : support_path("");
    module = module ? module : support_path("MODULE.bazel");
    support_overwrite(module, bytes);
    Declarations declarations = {.workspace = root, .output_base = root};
    declarations_of(&declarations, "a++b+c");
    declarations_of_root(&declarations);
    Pins pins = {0};
    const DeclaringFile files[] = {
        {.name = "go.mod", .text = bytes},
        {.name = "requirements.txt", .text = bytes},
        {.name = "MODULE.bazel", .statements = starlark_scan(bytes, arena)}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        pins_add(&files[i], &pins, arena);
    pins_own_version(&files[2], arena);
    if (pins.count)
        pin_names_repository(vec_last(&pins), name);
    declarations_close(&declarations);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str bytes = {(const char *)data, size};
    Arena arena = {0};
    const char *text = arena_copy(&arena, data, size);
    marker_parse(bytes, &(Marker){0}, &arena);
    read_declarations(bytes, text, &arena);
    release_of_path(bytes);

    Refetches first = refetches_split(text, &arena);
    const char *joined = refetches_join(&first, &arena);
    Refetches second = refetches_split(joined, &arena);
    if (!strings_equal(joined, refetches_join(&second, &arena)))
        abort();
    arena_close(&arena);
    return 0;
}
