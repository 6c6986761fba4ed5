// An option that both builds have, and that makes actions run every time.
#include "bzwhy/bazel/option.h"
#include "evidence.h"

static bool forbids_reuse(const Option *option, bool tests) {
    if (strcmp(option->name, "modify_execution_info") == 0)
        return str_contains_one_of(str(option->text), "+no-cache +no-remote +local");
    if (strcmp(option->name, "runs_per_test") == 0)
        return tests && strcmp(option_meaning(option), "1") != 0;
    return tests && strcmp(option->name, "cache_test_results") == 0 && !option_is_on(option, true);
}

void standing_option_remark(const Group *group, Diagnosis *winner) {
    if (winner->reason != REASON_NOT_CACHEABLE &&
        !(winner->reason == REASON_UNCHANGED && group->extent.tests))
        return;
    const Options *options = &group->inquiry->after->build.options;
    vec_each (option, options)
        if (forbids_reuse(option, group->extent.tests) &&
            (option_accumulates(option) || option == options_find(options, option->name))) {
            note_add(group, winner, (Note){.kind = NOTE_STANDING_OPTION, .option = option});
            return;
        }
}
