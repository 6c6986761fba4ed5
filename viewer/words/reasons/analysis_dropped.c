// Options changed that no action that ran depends on.
#include "../wording.h"

// "--copt" for "Build option --copt has changed".
static const char *say_named_option(const Wording *w) {
    const char *name = strstr(w->run->build.analysis_discarded, "--");
    return name ? say_brief(w, (Str){name, strcspn(name, ", ")}, 60) : NULL;
}

void word_analysis_dropped(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const char *named =
        diagnosis->options.count ? say_options(w, &diagnosis->options) : say_named_option(w);
    w->cause->changes_told = true;
    w->cause->subject = named ? named : "analysis cache";
    w->cause->title =
        named ? say(w, "Analysis cache dropped: %s", named) : "Analysis cache dropped";
    say_detail(w, "Bazel keeps the analysis of one set of options, so it analysed every target "
                  "again.");
    w->cause->fix.text =
        diagnosis->remedy.bazelrc.count
            ? "Move it to a `build` line of .bazelrc, which `test` and `run` read too:"
            : "None needed if the change is for good. If commands take turns with and without it, "
              "put it on a `build` line of .bazelrc, or give one of them its own --output_base.";
}
