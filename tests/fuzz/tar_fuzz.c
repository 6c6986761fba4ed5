// What an engine can send for CONTAINER:/path.
#include "bzwhy/base/files.h"
#include "docker/tar.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *parent, *copy;
    if (!parent) {
        parent = support_path("parent");
        copy = support_path("parent/copy");
    }
    Error error;
    files_make_directories(parent, &error);
    Unpacker unpacker = {.destination = copy};
    Str bytes = {(const char *)data, size};
    if (unpacker_write(&unpacker, (Str){bytes.data, size / 3}, &error))
        unpacker_write(&unpacker, str_from(bytes, size / 3), &error);
    unpacker_close(&unpacker);

    // Nothing may have been made beside the copy.
    Arena arena = {0};
    Strings names = {0};
    if (!files_remove_tree(copy, &error) || !files_list(parent, &arena, &names, &error) ||
        names.count)
        abort();
    vec_close(&names);
    arena_close(&arena);
    return 0;
}
