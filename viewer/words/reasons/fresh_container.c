// A new container, with an empty output base.
#include "../wording.h"

void word_fresh_container(Wording *w) {
    const BuildChange *container = w->diagnosis->changes.items;
    w->cause->changes_told = true;
    w->cause->subject = container->after;
    w->cause->title = say(w, "Fresh container: %s began with an empty output base",
                          say_brief(w, str(container->after), 12));
    say_detail(w, "Nothing differs, but the earlier results %s.",
               container->before ? "stayed in the last container" : "are on the host");
    w->cause->fix.text = "Start it with `bzwhy docker run`, which keeps results in the host's "
                         "cache, or keep ~/.cache/bazel on a volume.";
}
