// An option of a rule set changed, or the attribute that does the same for one target.
#include "../wording.h"

static void say_option(Wording *w, const Note *option) {
    w->cause->subject = say(w, "--%s", option->text);
    if (!option->changes.count) {
        w->cause->title = say(w, "Option %s: --%s", say_setting_verb(option), option->text);
        return;
    }
    w->cause->title = say(w, "Option %s: --%s=%s", say_setting_verb(option), option->text,
                          say_setting_value(w, option->changes.items));
}

void word_language_option(Wording *w) {
    const Note *option = has_note(w, NOTE_RULES_OPTION), *others = has_note(w, NOTE_UNACCOUNTED);
    const Note *attribute = has_note(w, NOTE_RULES_ATTRIBUTE);
    w->cause->changes_told = true;
    if (option) {
        say_option(w, option);
    } else {
        w->cause->subject = attribute->text;
        w->cause->title = say(w, "Attribute changed%s: %s",
                              extent_is_one(w) ? say(w, " in %s", say_extent(w)) : "",
                              say_attribute(w, attribute));
    }
    say_detail(w, "%s: %s.",
               w->diagnosis->tie == TIE_SURE ? "The actions show it as"
                                             : "Inferred from the actions",
               say_edits(w, &has_note(w, NOTE_SIGNS)->changes, 2));
    if (others)
        say_detail(w, "The same actions also show %s.", say_edits(w, &others->changes, 4));
    w->cause->fix.text = "None needed if you meant it. Otherwise give build, run and test the same "
                         "value, best in .bazelrc.";
}
