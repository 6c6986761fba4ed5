// An input under bazel-out changed, came or went, and no logged spawn accounts for it.
#include "../describe.h"
#include "bzwhy/base/units.h"

void generated_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    shares_describe(scope);
    if (cause->changes.count == 0)
        return;
    const Change *first = &cause->changes.items[0];
    cause->subject = first->name;
    if (cause->changes.count == 1)
        cause->title = say(inquiry, "Generated input %s: %s", say_verb(first),
                           say_brief(inquiry, str(first->name), 90));
    else
        cause->title = say(inquiry, "Generated inputs changed: %s",
                           units_of(cause->changes.count, "file").text);
    if (!first->before || !first->after) {
        say_detail(scope, "Probably srcs, data or deps changed in a BUILD file.");
        cause->fix.text = FIX_NONE;
        return;
    }
    say_detail(scope, "No action in this log changed it. Either Bazel wrote it itself, from a "
                      "template or a BUILD file, or a build in between did.");
    cause->fix.text = "Give the logs of the builds in between too. `bazel aquery "
                      "'outputs(\".*NAME\", //...)'` shows what writes a file.";
}
