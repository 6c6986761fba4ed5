// Targets gained or lost deps.
#include "../wording.h"

enum { MOST_TOLD = 5, LABEL_ROOM = 60 };

static const char *say_dependency(const Wording *w, const BuildChange *change) {
    return say(w, "%s %s %s", say_brief(w, str(change->name), LABEL_ROOM),
               change->after ? "gained a dep on" : "lost its dep on",
               say_brief(w, str(change_value(change)), LABEL_ROOM));
}

void word_dependencies(Wording *w) {
    const BuildChanges *deps = &w->diagnosis->changes;
    const Note *brought = has_note(w, NOTE_DEPS_BROUGHT);
    bool one_target = true;
    vec_each (dep, deps)
        one_target &= strcmp(dep->name, deps->items->name) == 0;
    w->cause->changes_told = true;
    w->cause->subject = change_value(deps->items);
    w->cause->title = deps->count == 1
                          ? say_dependency(w, deps->items)
                          : say(w, "%s deps %s%s%s", units_count(deps->count).text,
                                say_common_verb(deps), one_target ? " in " : "",
                                one_target ? say_brief(w, str(deps->items->name), LABEL_ROOM) : "");
    for (size_t i = 0; deps->count > 1 && i < deps->count && i < MOST_TOLD; i++)
        say_detail(w, "%s.", say_dependency(w, &deps->items[i]));
    if (deps->count > MOST_TOLD)
        say_detail(w, "The JSON report lists the other %s.",
                   units_count(deps->count - MOST_TOLD).text);
    if (brought)
        say_detail(w, "That includes what %s on: %s.",
                   deps->count == 1 ? "it depends" : "they depend", say_list(w, brought->names, 3));
    w->cause->fix.text = "None needed if you meant it. `bazel query 'somepath(TARGET, DEP)'` shows "
                         "how one target depends on another.";
}
