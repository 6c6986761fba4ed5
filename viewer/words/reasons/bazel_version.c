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

static void say_inferred(Wording *w) {
    const BuildChanges *files = &w->diagnosis->changes;
    Strings names = {0};
    vec_each (file, files)
        arena_push(w->arena, &names, path_base(str(file->name)).data);
    w->cause->subject = say(w, "@%.*s", STR_ARG(path_repository(str(files->items->name))));
    w->cause->title = "Bazel version changed, by the look of its own files";
    say_detail(w, "In %s, which comes with Bazel, these differ: %s.", w->cause->subject,
               say_list(w, names, 4));
}

static void say_stated(Wording *w) {
    ChangeRow row = {"Bazel", say_version(w, w->diagnosis->before), say_version(w, w->run)};
    arena_push(w->arena, &w->cause->changes, row);
    w->cause->subject = say(w, "Bazel %s", row.after);
    w->cause->title = say(w, "Bazel version changed: %s → %s", row.before, row.after);
}

void word_bazel_version(Wording *w) {
    (w->diagnosis->changes.count ? say_inferred : say_stated)(w);
    w->cause->changes_told = true;
    say_detail(w, "Each release brings its own tools, default flags, environment and keys.");
    if (w->run->lacks & LACKS_INPUTS)
        say_detail(w, "A file that was edited at the same time would not show.");
    w->cause->fix.text = "Pin one version in .bazelversion, and start Bazel with Bazelisk. An "
                         "upgrade costs one full build.";
}
