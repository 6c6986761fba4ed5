// Another Bazel.
#include "../wording.h"

static const char *say_version(const Wording *w, const Run *run) {
    int oldest = run->oldest_bazel / 100, newest = run->newest_bazel / 100;
    if (run->build.bazel_version)
        return say_brief(w, str(run->build.bazel_version), 30);
    if (!oldest || !newest)
        return say(w, "%d or %s", oldest + newest, oldest ? "later" : "earlier");
    return oldest == newest ? say(w, "%d", oldest) : say(w, "%d to %d", oldest, newest);
}

void word_bazel_version(Wording *w) {
    ChangeRow row = {"Bazel", say_version(w, w->diagnosis->before), say_version(w, w->run)};
    arena_push(w->arena, &w->cause->changes, row);
    w->cause->changes_told = true;
    w->cause->subject = say(w, "Bazel %s", row.after);
    w->cause->title = say(w, "Bazel version changed: %s → %s", row.before, row.after);
    say_detail(w, "Each release brings its own tools, default flags and keys.");
    if (w->run->lacks & LACKS_INPUTS)
        say_detail(w, "A file that was edited at the same time would not show.");
    w->cause->fix.text = "Pin one version in .bazelversion, and start Bazel with Bazelisk. An "
                         "upgrade costs one full build.";
}
