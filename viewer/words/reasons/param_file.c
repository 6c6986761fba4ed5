// Arguments changed inside a param file, of which a log holds only the digest.
#include "../wording.h"

void word_param_file(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const char *mnemonic = run_text(w->run, diagnosis->extent.mnemonic);
    const ActionType *type = action_type_find(str(mnemonic));
    w->cause->changes_told = true;
    w->cause->subject = diagnosis->extent.label || !*mnemonic ? say_extent(w) : mnemonic;
    w->cause->title =
        extent_is_one(w)
            ? say(w, "Arguments changed in a param file: %s (%s)", say_extent(w), mnemonic)
            : say(w, "Arguments changed in param files: %s", say_extent(w));
    say_detail(w, "The log holds only the file's digest. The likely change is %s.",
               type->flag_option && type->attribute
                   ? say(w, "--%s, or %s in a BUILD file", type->flag_option, type->attribute)
                   : "an attribute in a BUILD file, or an option that its rule reads");
    if (diagnosis->changes.count)
        say_detail(w, "The new arguments are in %s.",
                   say_brief(w, str(diagnosis->changes.items->name), 120));
    if (has_note(w, NOTE_ONLY_REORDERED))
        say_detail(w, "Both versions were kept: they have the same arguments in another order.");
    w->cause->fix.text = "Keep such options in .bazelrc, so that build, run and test agree. Builds "
                         "run with `bzwhy bazel` keep the file, so the next report names the flag.";
}
