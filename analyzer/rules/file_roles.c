#include "bzwhy/rules/file_roles.h"

#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/rule_set.h"

Stamp file_stamp(Str path) {
    Str name = path_base(path);
    if (str_is_one_of(name, rules_list(VOLATILE_STAMPS)))
        return STAMP_VOLATILE;
    return str_is_one_of(name, rules_list(STABLE_STAMPS)) ? STAMP_STABLE : STAMP_NONE;
}

bool file_is_bookkeeping(Str path) {
    return str_ends_one_of(path, rules_list(BOOKKEEPING_ENDINGS)) ||
           str_contains_one_of(path, rules_list(BOOKKEEPING_FOLDERS));
}

bool file_is_param_file(Str path) {
    return str_ends_one_of(path, ".params .param");
}

bool file_is_object(Str path) {
    return str_ends_one_of(path, rules_list(OBJECT_ENDINGS));
}

bool file_is_runtime_litter(Str path) {
    return str_ends_one_of(path, rules_list(RUNTIME_LITTER));
}

bool repository_is_toolchain(Str repository) {
    return str_contains_one_of(repository, rules_list(TOOLCHAIN_REPOSITORIES));
}

bool repository_is_probed(Str repository) {
    return str_contains_one_of(repository, rules_list(PROBED_REPOSITORIES));
}

bool repository_is_detected_compiler(Str repository) {
    return str_contains(repository, "local_config_cc");
}

bool repository_is_bundled(Str repository) {
    return str_contains_one_of(repository, rules_list(BUNDLED_REPOSITORIES));
}

bool repository_is_bazels_own(Str repository) {
    return str_is(repository, "bazel_tools");
}
