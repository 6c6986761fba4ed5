// The system compiler has the same path, and other contents.
#include "../wording.h"

void word_compiler_replaced(Wording *w) {
    w->cause->subject = w->diagnosis->changes.items->name;
    w->cause->title =
        say(w, "Compiler replaced in place: %s", say_brief(w, str(w->cause->subject), 70));
    w->cause->fix.text =
        "Use a toolchain that Bazel downloads, so that it tracks the compiler. Until then, run "
        "`bazel clean --expunge` after each upgrade, and use a new cache unless it is bzwhy's.";
}
