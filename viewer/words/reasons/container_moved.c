// Another user or mount path in a container, and so another output base.
#include "../wording.h"

void word_container_moved(Wording *w) {
    const BuildChange *change = w->diagnosis->changes.items;
    bool user = change->kind == CHANGE_USER;
    w->cause->changes_told = true;
    w->cause->subject = change->after;
    w->cause->title =
        say(w, "%s: %s", user ? "Another user in the container" : "Another mount path",
            say_arrow(w, change, 44));
    say_detail(w, "Bazel keeps an output base for each user and each workspace path, and this one "
                  "was empty.");
    w->cause->fix.text = user ? "Give every `docker run` and `docker exec` the same --user."
                              : "Mount the workspace at the same path every time.";
}
