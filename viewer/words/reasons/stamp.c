// A workspace status file changed.
#include "../wording.h"
#include "bzwhy/rules/file_roles.h"

static void say_switch(Wording *w) {
    const BuildChange *file = w->diagnosis->changes.items;
    bool on = (file_stamp(str(file->name)) == STAMP_REDACTED) == !file->after;
    w->cause->subject = "--stamp";
    w->cause->title = say(w, "Stamping turned %s for %s: --%sstamp", on ? "on" : "off",
                          say_extent(w), on ? "" : "no");
    say_detail(w,
               "That option, or the target's stamp attribute, decides whether it reads the build's "
               "status (%s).",
               path_base(str(file->name)).data);
}

static void say_status(Wording *w) {
    Str path = str(w->diagnosis->changes.items->name);
    w->cause->subject = path_base(path).data;
    w->cause->title =
        say(w, "Build stamp changed: %s, read by %s", w->cause->subject, say_extent(w));
    if (file_stamp(path) == STAMP_VOLATILE)
        say_detail(w, "It holds BUILD_TIMESTAMP. Bazel ignores it between incremental builds, but "
                      "it is part of the cache key, so a clean build never gets a hit.");
    else
        say_detail(w, "It holds BUILD_USER, BUILD_HOST and the STABLE_ values that "
                      "--workspace_status_command prints, such as the commit.");
}

void word_stamp(Wording *w) {
    const BuildChange *file = w->diagnosis->changes.items;
    w->cause->changes_told = true;
    (file->before && file->after ? say_status : say_switch)(w);
    w->cause->fix.text = "Give --stamp only to releases. A rule with stamp = 1 stamps regardless: "
                         "change that, or have --workspace_status_command print constants.";
}
