// The input is a BUILD file. Each of its strings is also taken as a label and as a pattern.
#include "bzwhy/bazel/build_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    BuildFileWords words = build_file_words((Str){size ? (const char *)data : "", size}, &arena);
    if (!words.hash || words.names.count > words.strings.count)
        abort();
    vec_each (string, &words.strings) {
        build_file_reference(*string, str("package"), &arena);
        build_file_glob_matches(*string, "folder/file.c");
    }
    arena_close(&arena);
    return 0;
}
