// Execution properties changed. They are part of the cache key even where nothing runs remotely.
#include "../wording.h"

void word_platform(Wording *w) {
    w->cause->subject = say_list(w, changes_names(w, &w->diagnosis->changes), 3);
    w->cause->title =
        say(w, "Execution platform changed%s: %s",
            w->diagnosis->extent.label ? say(w, " for %s", say_extent(w)) : "", w->cause->subject);
    say_detail(
        w,
        "Execution properties are part of every cache key, so results from before do not count.");
    w->cause->fix.text =
        "None needed if the new image or pool is intended. Otherwise give every build the same "
        "--remote_default_exec_properties, execution platforms and exec_properties.";
}
