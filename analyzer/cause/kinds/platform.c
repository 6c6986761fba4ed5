// Execution properties changed. They are part of the cache key even where nothing runs remotely.
#include "../describe.h"

void platform_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    Indexes seen = {0};
    Strings names = {0};
    vec_each (finding, &scope->findings) {
        if ((*finding)->kind != CAUSE_PLATFORM ||
            !indexes_visit(&seen, (*finding)->what.name, true))
            continue;
        say_change(scope, *finding);
        vec_push(&names, vec_last(&cause->changes)->name);
    }
    vec_close(&seen);
    cause->subject = say_list(inquiry, &names, 3);
    cause->title = say(inquiry, "Execution platform changed%s%s: %s", scope->label ? " for " : "",
                       scope->label ? scope_name(scope) : "", cause->subject);
    say_detail(scope, "Execution properties are part of every cache key, so results from before "
                      "do not count.");
    cause->fix.text = "None needed if the new image or pool is intended. Otherwise give every "
                      "build the same --remote_default_exec_properties, execution platforms and "
                      "exec_properties.";
}
