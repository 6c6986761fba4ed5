#include "bzwhy/bazel/log_options.h"

#include "bzwhy/base/memory.h"

#define COMPACT_LOG "execution_log_compact_file"

// NULL if it is not given, and empty if it is withdrawn.
static const char *last_value(const Invocation *invocation, const char *name) {
    return option_value(options_find(&invocation->options, name));
}

static bool is_set(const char *value) {
    return value && *value;
}

const char *invocation_log_flag(int version) {
    if (version == 0 || version >= 704)
        return "execution_log_compact_file";
    if (version >= 701)
        return "experimental_execution_log_compact_file";
    // Unlike the binary log, the experimental one is not sorted in memory after the build.
    return version >= 700 ? "execution_log_binary_file" : "experimental_execution_log_file";
}

bool log_is_compact(int version) {
    return str_ends(str(invocation_log_flag(version)), COMPACT_LOG);
}

// This is how Bazel's client passes an rc line to its server, which applies these sections first.
const char *log_default_argument(int version, const char *path, Arena *arena) {
    return arena_printf(arena, "--default_override=0:%s=--%s=%s",
                        version == 0 || version >= 603 ? "always" : "common",
                        invocation_log_flag(version), path);
}

const char *invocation_own_log(Invocation *invocation, const Surroundings *surroundings) {
    static const char *const formats[] = {COMPACT_LOG, "execution_log_binary_file",
                                          "experimental_execution_log_file",
                                          "execution_log_json_file"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = last_value(invocation, formats[i]);
        if (!is_set(path))
            continue;
        if (str_starts(str(path), "~/") && surroundings->home)
            return arena_printf(&invocation->arena, "%s%s", surroundings->home, path + 1);
        return bazelrc_resolve(path, surroundings->workspace, surroundings->directory,
                               &invocation->arena);
    }
    return NULL;
}

const char *log_objection(const Invocation *invocation, int version) {
    const Options *startup = &invocation->startup;
    const Option *policy = options_find(startup, "invocation_policy");
    if (policy && strstr(policy->text, "execution_log"))
        return "its invocation policy may ask for an execution log";
    if (last_value(invocation, invocation_log_flag(version)))
        return "its own flags turn the execution log off";
    return NULL;
}

static bool has_grpc_cache(const Invocation *invocation) {
    const char *cache = last_value(invocation, "remote_cache");
    return is_set(cache) ? !str_starts_one_of(str(cache), "http:// https://")
                         : is_set(last_value(invocation, "remote_executor"));
}

static bool has_build_events(const Invocation *invocation) {
    static const char *const outlets[] = {
        "bes_backend", "build_event_binary_file experimental_build_event_binary_file",
        "build_event_json_file experimental_build_event_json_file",
        "build_event_text_file experimental_build_event_text_file"};
    for (size_t i = 0; i < COUNT_OF(outlets); i++)
        if (is_set(last_value(invocation, outlets[i])))
            return true;
    return false;
}

// Build events name no other format of log, and only a gRPC cache takes the files that they name.
bool log_would_be_uploaded(const Invocation *invocation, int version) {
    return log_is_compact(version) && has_grpc_cache(invocation) && has_build_events(invocation);
}
