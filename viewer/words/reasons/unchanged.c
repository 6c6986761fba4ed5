// Actions ran although nothing about them differs.
#include "../wording.h"

void word_unchanged(Wording *w) {
    say_title_with_extent(w, "Nothing differs, yet it ran again");
    if (w->diagnosis->extent.tests) {
        say_detail(w, "Tests run again with --nocache_test_results or --runs_per_test, or when "
                      "tagged external.");
        w->cause->fix.text = "Remove that option or tag, unless the tests must always run.";
    } else if (has_note(w, NOTE_CACHE_WAS_OFF)) {
        say_detail(w, "The earlier build used no cache, so it stored nothing for this one.");
    } else if (has_note(w, NOTE_CACHE_MISSED)) {
        say_detail(w, "Bazel had no local result, and the cache had none either: it was never "
                      "uploaded, it was evicted, or this is another cache.");
        w->cause->fix.text =
            "Look for Bazel's `Remote Cache` warnings; from Bazel 9, they are recorded only with "
            "--write_command_log. Check that the earlier build may write to the cache, and that "
            "the cache is large enough.";
    } else {
        say_detail(w, "%s",
                   has_note(w, NOTE_OUTPUTS_DELETED)
                       ? "The outputs were probably deleted or changed under bazel-out."
                       : "Bazel's output base was probably lost: `bazel clean`, a fresh container, "
                         "another user or another checkout.");
        if (has_note(w, NOTE_WOULD_HAVE_RUN))
            say_detail(w, "If so, the other actions would have run even without their changes.");
        w->cause->fix.text =
            "Keep results outside the output base, and in a container on a volume:";
    }
}
