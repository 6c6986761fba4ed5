// Most compiles by one system compiler wrote other bytes.
#include "../wording.h"

void word_compiler_suspected(Wording *w) {
    w->cause->changes_told = true;
    w->cause->subject = run_text(w->run, w->diagnosis->extent.sample->args.items[0]);
    w->cause->title = say(w, "Same commands, other outputs: %s", say_extent(w));
    say_detail(w,
               "%s was probably replaced in place. Bazel does not track files outside the "
               "workspace, so a cache would mix the two compilers' outputs.",
               say_brief(w, str(w->cause->subject), 70));
    say_partings(w);
    w->cause->fix.text =
        "Use a toolchain that Bazel downloads, or keep a separate cache for each compiler. If the "
        "compiler is the same, look for a time or a path in the object files.";
}
