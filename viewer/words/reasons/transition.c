// A rule's transition built its deps a second time, in another output directory.
#include "../wording.h"

static void say_setting(Wording *w, const BuildChange *move) {
    const Note *attribute = has_note(w, NOTE_RULES_ATTRIBUTE);
    BuildChanges others = {w->diagnosis->changes.items + 1, w->diagnosis->changes.count - 1, 0};
    Str mode = configuration_mode(str(move->after));
    if (attribute)
        say_detail(w, "The setting looks like the rule's attribute: %s.",
                   say_attribute(w, attribute));
    else if (!str_equal(mode, configuration_mode(str(move->before))))
        say_detail(w, "The transition sets --compilation_mode=%.*s.", STR_ARG(mode));
    else if (others.count)
        say_detail(w, "Its setting shows as %s.", say_edits(w, &others, 3));
    else
        say_detail(w, "No command shows its setting, so these targets probably do not use it. "
                      "`bazel config` lists both configurations, and compares them.");
}

void word_transition(Wording *w) {
    const BuildChange *move = w->diagnosis->changes.items;
    const Note *rule = has_note(w, NOTE_TRANSITION_RULE);
    Strings targets = has_note(w, NOTE_BUILT_TWICE)->names;
    w->cause->changes_told = true;
    w->cause->subject = rule ? rule->text : move->after;
    w->cause->title = say(w, "A transition%s builds %s a second time",
                          rule ? say(w, " on %s", say_brief(w, str(rule->text), 70)) : "",
                          units_of(targets.count, "target").text);
    say_detail(w, "%s had been built in %s, and now also in %s.", say_list(w, targets, 2),
               move->before, move->after);
    if (!rule)
        say_detail(w, "The rule is %s, or one without actions that depends on it.",
                   say_brief(w, str(targets.items[0]), 70));
    say_setting(w, move);
    w->cause->fix.text = "From now on each edit is paid for in both. To build once, give the whole "
                         "build that setting, or reset it for the deps that do not need it.";
}
