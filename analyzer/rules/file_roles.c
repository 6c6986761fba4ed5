#include "bzwhy/rules/file_roles.h"

#include <ctype.h>

#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/rule_set.h"

Stamp file_stamp(Str path) {
    Str name = path_base(path);
    if (str_is_one_of(name, rules_list(VOLATILE_STAMPS)))
        return STAMP_VOLATILE;
    if (str_is_one_of(name, rules_list(REDACTED_STAMPS)))
        return STAMP_REDACTED;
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

bool file_is_archive(Str path) {
    return str_ends_one_of(path, ".a .lo");
}

bool file_is_runtime_litter(Str path) {
    return str_ends_one_of(path, rules_list(RUNTIME_LITTER));
}

bool file_is_interface(Str path) {
    return str_ends_one_of(path, rules_list(INTERFACE_ENDINGS));
}

// rules_rust tells crates of one name apart by a number.
static Str without_number(Str name) {
    enum { SHORTEST = 6 };
    size_t size = name.size;
    while (size && isdigit((unsigned char)name.data[size - 1]))
        size--;
    return size && name.size - size >= SHORTEST && name.data[size - 1] == '-'
               ? (Str){name.data, size - 1}
               : name;
}

Str file_library_name(Str path) {
    Str name = path_base(path);
    for (Str patterns = str(rules_list(LIBRARY_NAMES)); patterns.size;) {
        Str end = str_cut(&patterns, ' '), start = str_cut(&end, '*');
        if (name.size > start.size + end.size && str_starts_str(name, start) &&
            str_equal(str_from(name, name.size - end.size), end))
            return without_number((Str){name.data + start.size, name.size - start.size - end.size});
    }
    return str("");
}

bool repository_is_toolchain(Str repository) {
    return str_contains_one_of(repository, rules_list(TOOLCHAIN_REPOSITORIES));
}

bool repository_is_probed(Str repository) {
    return str_contains_one_of(repository, rules_list(PROBED_REPOSITORIES));
}

const char *repository_home_variable(Str repository) {
    for (const RuleSet *const *set = rule_sets; *set; set++)
        if ((*set)->home_variable &&
            str_contains_one_of(repository, (*set)->lists[PROBED_REPOSITORIES]))
            return (*set)->home_variable;
    return NULL;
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
