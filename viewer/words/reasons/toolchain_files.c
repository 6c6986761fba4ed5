// Files of a toolchain's repository changed.
#include "../wording.h"

void word_toolchain_files(Wording *w) {
    Strings files = {0};
    vec_each (change, &w->diagnosis->changes)
        if (change->kind == CHANGE_FILE)
            arena_push(w->arena, &files, path_base(str(change->name)).data);
    w->cause->subject = say(w, "@%s", has_note(w, NOTE_REPOSITORY)->text);
    const Note *probed = has_note(w, NOTE_PROBED_FROM_MACHINE);
    const Note *old = has_note(w, NOTE_OLD_REPOSITORY);
    w->cause->title = say(w, "Toolchain changed: %s%s",
                          old ? say(w, "@%s → ", say_brief(w, str(old->text), 60)) : "",
                          say_brief(w, str(w->cause->subject), 70));
    say_detail(w, "Its files differ: %s.", say_list(w, files, 5));
    say_flags_beside_toolchain(w);
    if (has_note(w, NOTE_SHIPS_WITH_BAZEL)) {
        say_detail(w, "Files in @bazel_tools ship with Bazel, so its version probably changed.");
        w->cause->fix.text =
            "Pin one Bazel version in .bazelversion. An upgrade costs one full build.";
    } else if (probed && probed->text) {
        say_detail(w,
                   "Bazel finds it through %s, or else on the PATH. Probably one of those changed, "
                   "or it was upgraded in place.",
                   probed->text);
        w->cause->fix.text =
            say(w, "Give every shell the same %s, or use a toolchain that Bazel downloads.",
                probed->text);
    } else if (probed) {
        say_detail(w, "Bazel writes these after probing the tools on this machine, so the compiler "
                      "or Bazel itself was probably replaced.");
        w->cause->fix.text = "Use the same compiler and Bazel version everywhere, or a toolchain "
                             "that Bazel downloads.";
    } else {
        w->cause->fix.text =
            "None needed if you updated the toolchain. Otherwise pin its version and checksum.";
    }
}
