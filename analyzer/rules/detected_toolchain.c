#include "bzwhy/rules/detected_toolchain.h"

#include "bzwhy/bazel/environment.h"
#include "bzwhy/rules/rule_set.h"

const char *detected_toolchain_variable(const Build *build, const char *name) {
    const char *value = environment_for_repositories(build, name);
    return value ? value : variables_get(&build->shell, name);
}

BuildChanges detected_toolchain_changes(const Build *before, const Build *after, Arena *arena) {
    BuildChanges changes = {0};
    const char *then = before->compiler.path, *now = after->compiler.path;
    if (!then || !now)
        return changes;
    if (strcmp(then, now) != 0)
        arena_push(arena, &changes,
                   (BuildChange){.kind = CHANGE_PROGRAM, .name = "", .before = then, .after = now});
    for (Str names = str(rules_list(FLAG_VARIABLES)); names.size;) {
        Str word = str_cut(&names, ' ');
        BuildChange change = {.kind = CHANGE_VARIABLE, .name = arena_str(arena, word)};
        change.before = detected_toolchain_variable(before, change.name);
        change.after = detected_toolchain_variable(after, change.name);
        if (!strings_equal(change.before, change.after))
            arena_push(arena, &changes, change);
    }
    return changes;
}
