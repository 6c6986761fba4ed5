// Whether an edit changed what other targets compile against, which decides how far it goes.
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

typedef struct {
    Indexes is_edited;       // by label
    Id changed, same, whole; // an interface that changed, one that did not, a library without one
} Edited;

static void compare_interfaces(const Inquiry *inquiry, const Action *action, Edited *edited) {
    const Run *run = inquiry->after;
    vec_each (index, &action->spawn->produced) {
        Id path = run->files.items[*index].path;
        Str text = run_str(run, path);
        bool same = diff_output_is_same(inquiry->diff, path);
        if (file_is_interface(text) && !(same ? edited->same : edited->changed))
            *(same ? &edited->same : &edited->changed) = path;
        else if (!same && str_ends_one_of(text, rules_list(WHOLE_ENDINGS)))
            edited->whole = path;
    }
}

void interfaces_note(const Group *group, Diagnosis *diagnosis) {
    const Inquiry *inquiry = group->inquiry;
    const Run *run = inquiry->after;
    Edited edited = {0};
    for (size_t i = 0; i < group->spawns.count; i++)
        if (spawn_type(run, group_action(group, i)->spawn)->traits & ACTION_READS_INTERFACES)
            *indexes_at(&edited.is_edited, group_action(group, i)->spawn->label) = true;
    Indexes seen = {0};
    uint32_t dependents = 0;
    for (uint32_t i = 0; edited.is_edited.count && i < inquiry->action_count; i++) {
        const Action *action = &inquiry->actions[i];
        Id label = action->spawn->label;
        if (!label || !(inquiry->reach[i].total & group_bit(group)))
            continue;
        if (!*indexes_at(&edited.is_edited, label))
            dependents += action->reran &&
                          (spawn_type(run, action->spawn)->traits & ACTION_READS_INTERFACES) &&
                          indexes_visit(&seen, label, true);
        else if (action->baseline && action->baseline->produced.count)
            compare_interfaces(inquiry, action, &edited);
    }
    Id path = dependents       ? (edited.changed ? edited.changed : edited.whole)
              : edited.changed ? 0
                               : edited.same;
    if (path)
        note_add(group, diagnosis,
                 (Note){.kind = !dependents      ? NOTE_INTERFACE_SAME
                                : edited.changed ? NOTE_INTERFACE_CHANGED
                                                 : NOTE_NO_INTERFACE,
                        .text = path_base(run_str(run, path)).data,
                        .count = dependents});
    vec_close(&seen);
    vec_close(&edited.is_edited);
}
