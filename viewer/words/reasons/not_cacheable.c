// Nothing differs, but no cache may keep the result.
#include "../wording.h"

void word_not_cacheable(Wording *w) {
    say_title_with_extent(w, "Never cached");
    if (w->diagnosis->extent.tests) {
        say_detail(w, "Nothing differs, but the test is tagged external, no-cache or local, or ran "
                      "with --nocache_test_results or --runs_per_test.");
        w->cause->fix.text = "Remove that tag or option, unless the test must always run.";
    } else {
        say_detail(w, "Nothing differs, but the target is tagged no-cache, no-remote-cache, "
                      "no-remote or local, or its rule asks for that.");
        w->cause->fix.text = "Remove the tag, or the --modify_execution_info that adds it, unless "
                             "the action must always run.";
    }
}
