// An input under bazel-out changed, came or went, and no logged spawn accounts for it.
#include "../wording.h"

void word_generated(Wording *w) {
    const BuildChanges *files = &w->diagnosis->changes;
    const BuildChange *first = files->items;
    say_files(w);
    w->cause->subject = first->name;
    w->cause->title =
        files->count == 1
            ? say(w, "Generated input %s: %s", say_verb(first), say_brief(w, str(first->name), 90))
            : say(w, "Generated inputs changed: %s", units_of(files->count, "file").text);
    if (!first->before || !first->after)
        say_detail(w, "Probably srcs, data or deps changed in a BUILD file.");
    else
        say_detail(w, "No action in this log changed it. Either Bazel wrote it itself, from a "
                      "template or a BUILD file, or a build in between did.");
    w->cause->fix.text = "Give the logs of the builds in between too. `bazel aquery "
                         "'outputs(\".*NAME\", //...)'` shows what writes a file.";
}
