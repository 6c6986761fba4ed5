#include "bzwhy/model/cost.h"

const char *cause_kind_name(CauseKind kind) {
    static const char *const names[CAUSE_KIND_COUNT] = {
        [CAUSE_FLAG] = "flag",
        [CAUSE_ENV] = "env",
        [CAUSE_SOURCE] = "source",
        [CAUSE_TOOLCHAIN] = "toolchain",
        [CAUSE_CONFIGURATION] = "configuration",
        [CAUSE_PLATFORM] = "platform",
        [CAUSE_PARAM_FILE] = "param_file",
        [CAUSE_STAMP] = "stamp",
        [CAUSE_GENERATED] = "generated",
        [CAUSE_NEW_TARGET] = "new_target",
        [CAUSE_DEPENDENCY] = "dependency",
        [CAUSE_NOT_CACHEABLE] = "not_cacheable",
        [CAUSE_NONDETERMINISTIC] = "nondeterministic",
        [CAUSE_SAME_KEY] = "same_key",
        [CAUSE_NO_BASELINE] = "no_baseline",
        [CAUSE_OUTPUT_BASE] = "output_base",
        [CAUSE_BAZEL_VERSION] = "bazel_version",
        [CAUSE_EVICTED] = "evicted",
        [CAUSE_INPUTS] = "inputs",
        [CAUSE_UNKNOWN] = "unknown",
        [CAUSE_REPOSITORY] = "repository",
        [CAUSE_ANALYSIS] = "analysis",
        [CAUSE_SERVER] = "server",
        [CAUSE_DOWNLOAD] = "download",
    };
    return names[kind];
}

bool cause_kind_parse(Str name, CauseKind *kind) {
    for (*kind = 0; *kind < CAUSE_KIND_COUNT; ++*kind)
        if (str_is(name, cause_kind_name(*kind)))
            return true;
    return false;
}
