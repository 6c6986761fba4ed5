// One of the builds collected coverage.
#include "../wording.h"

void word_coverage(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const Build *covering = diagnosis->earlier;
    bool on = strcmp(diagnosis->changes.items->after, "1") == 0;
    w->cause->changes_told = diagnosis->changes.count == 1;
    w->cause->subject = covering && !build_is_command(covering, "coverage")
                            ? "--collect_code_coverage"
                            : "bazel coverage";
    w->cause->title = say(w, "Coverage turned %s: %s", on ? "on" : "off", w->cause->subject);
    say_detail(w,
               "%s build %s coverage, which instruments the code and gives tests other variables, "
               "inputs and timeouts.",
               on ? "This" : "The earlier", covering ? "was asked for" : "collected");
    w->cause->fix.text = diagnosis->remedy.bazelrc.count
                             ? "None needed for a one-off. To use both in turn, give coverage an "
                               "output directory of its own:"
                             : "None needed for a one-off. To use both in turn, give coverage its "
                               "own --platform_suffix, or use a --disk_cache.";
}
