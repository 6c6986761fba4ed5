// One build got an option twice.
#include "../wording.h"

static const char *say_line(const Wording *w, const Option *option) {
    if (!option->section || !option->source)
        return "the command line";
    return say(w, "a `%s` line of %.*s", option->section, STR_ARG(path_base(str(option->source))));
}

void word_repeated_option(Wording *w) {
    const BuildChange *change = has_note(w, NOTE_GIVEN_TWICE)->changes.items;
    const Build *twice = change->after ? &w->run->build : &w->diagnosis->before->build;
    const Option *last = change_option(change), *first = twice->options.items;
    while (strcmp(first->text, last->text) != 0)
        first++;
    w->cause->subject = last->text;
    w->cause->title = say(w, "Option given twice: %s", say_brief(w, str(last->text), 70));
    w->cause->changes_told = w->diagnosis->changes.count == 1;
    say_detail(w,
               "`bazel %s` gets it from %s, and again from %s. The other build got it once, and to "
               "Bazel that is another command.",
               twice->command ? twice->command : "build", say_line(w, first), say_line(w, last));
    bool inherits = last->section && first->section && strcmp(last->section, first->section) != 0;
    w->cause->fix.text =
        say(w, "Delete %s from %s%s.",
            strcmp(say_line(w, first), say_line(w, last)) == 0 ? "one copy" : "it",
            say_line(w, last), inherits ? ": `test` and `run` inherit the `build` lines" : "");
}
