// Arguments changed inside a param file, of which a log holds only the digest.
#include "../describe.h"

void param_file_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    Indexes direct = {0};
    vec_each (spawn, &scope->spawns)
        *indexes_at(&direct, *spawn) = true;
    vec_each (finding, &scope->findings)
        if (*indexes_at(&direct, (*finding)->spawn))
            say_change(scope, *finding);
    vec_close(&direct);
    cause->changes_told = true;

    const char *mnemonic = say_id(inquiry, scope->mnemonic);
    cause->subject = scope->label || !scope->mnemonic ? scope_name(scope) : mnemonic;
    cause->title = scope->label || scope->spawns.count == 1
                       ? say(inquiry, "Arguments changed in a param file: %s (%s)",
                             scope_name(scope), mnemonic)
                       : say(inquiry, "Arguments changed in param files: %s", scope_name(scope));
    const char *guess = strcmp(mnemonic, "CppLink") == 0 ? "--linkopt, or linkopts in a BUILD file"
                        : strcmp(mnemonic, "Javac") == 0
                            ? "--javacopt, or javacopts in a BUILD file"
                            : "an attribute in a BUILD file, or an option that its rule reads";
    say_detail(scope, "The log holds only the file's digest. The likely change is %s.", guess);
    if (cause->changes.count)
        say_detail(scope, "The new arguments are in %s.",
                   say_brief(inquiry, str(cause->changes.items[0].name), 120));
    cause->fix.text = "Keep such options in .bazelrc, so that build, run and test agree. Builds "
                      "run with `bzwhy bazel` keep the file, so the next report names the flag.";
}
