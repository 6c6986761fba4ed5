#include "bzwhy/bazel/log_options.h"

#include "bazelrc.h"
#include "bzwhy/base/memory.h"

const char *invocation_log_flag(int version) {
    if (version == 0 || version >= 704)
        return "execution_log_compact_file";
    if (version >= 701)
        return "experimental_execution_log_compact_file";
    // Unlike the binary log, the experimental one is not sorted in memory after the build.
    return version >= 700 ? "execution_log_binary_file" : "experimental_execution_log_file";
}

const char *invocation_own_log(Invocation *invocation, const Surroundings *surroundings) {
    static const char *const formats[] = {
        "execution_log_compact_file experimental_execution_log_compact_file",
        "execution_log_binary_file", "experimental_execution_log_file", "execution_log_json_file"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = NULL;
        vec_each (option, &invocation->options)
            if (str_is_one_of(str(option->name), formats[i]))
                path = option_value(option);
        if (path && *path)
            return bazelrc_resolve(path, surroundings->workspace, surroundings->workspace,
                                   &invocation->arena);
    }
    return NULL;
}
