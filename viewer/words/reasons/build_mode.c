// Another -c.
#include "../wording.h"

void word_build_mode(Wording *w) {
    const BuildChange *move = has_note(w, NOTE_MOVE)->changes.items;
    Str before = configuration_mode(str(move->before)),
        after = configuration_mode(str(move->after));
    w->cause->subject = "--compilation_mode";
    w->cause->title =
        say(w, "Build mode changed: -c %.*s → -c %.*s", STR_ARG(before), STR_ARG(after));
    if (has_note(w, NOTE_MODE_FORGOTTEN))
        say_detail(w,
                   "This command had no -c %.*s. Each mode builds its own copy of everything, and "
                   "`bazel run` does not remember the options of `bazel build`.",
                   STR_ARG(before));
    else
        say_detail(w, "Each mode builds its own copy of everything, and keeps it: switching back "
                      "costs nothing until sources change.");
    say_flags_beside_move(w);
}
