#include "described_action.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/rules/rule_set.h"

bool described_action_is_internal(Str description) {
    static const char *const starts[] = {
        "BazelWorkspaceStatusAction ",
        "Creating runfiles tree ",
        "Creating source manifest ",
        "Creating symlink ",
        "Expanding template ",
        "RunfilesTree ",
        "SolibSymlink ",
        "Symlinking ",
        "Writing file ",
        "Writing script ",
        "Writing repo mapping manifest ",
        "runfiles for ",
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(description, starts[i]))
            return true;
    return false;
}

Spawn *described_action_add(Run *run, Str description, Text *scratch) {
    Spawn spawn = {SPAWN_UNRESTRICTED};
    const ActionType *type = action_type_of_message(description);
    Str subject = description;
    spawn.mnemonic = pool_intern(run->pool, str(type->mnemonic));
    if (type->progress && str_skip(&subject, type->progress) && label_is_absolute(subject))
        spawn.label = pool_intern(run->pool, str_cut(&subject, ' '));
    Id name = pool_intern(run->pool, utf8_undouble(description, scratch));
    spawn.outputs = run_list(run, &name, 1);
    vec_push(&run->spawns, spawn);
    return vec_last(&run->spawns);
}
