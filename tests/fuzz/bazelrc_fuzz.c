// An rc file or a PROJECT.scl, and a command that reads both.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/log_options.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *root;
    static const char *path, *project;
    Str bytes = {(const char *)data, size};
    // An import could name any file on the machine.
    if (str_contains(bytes, "/"))
        return 0;
    root = root ? root : support_path("");
    path = path ? path : support_path(".bazelrc");
    project = project ? project : support_path("PROJECT.scl");
    support_overwrite(path, bytes);
    support_overwrite(project, bytes);

    const char *arguments[] = {"run", "--config=a", "//app"};
    Surroundings around = {.directory = root, .workspace = root, .version = 900};
    Invocation invocation;
    Error error;
    if (invocation_parse(&invocation, &around, arguments, COUNT_OF(arguments), &error))
        invocation_own_log(&invocation, &around);
    invocation_close(&invocation);
    return 0;
}
