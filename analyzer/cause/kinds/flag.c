// The command changed: flags, a script, or the order of arguments.
#include "../describe.h"
#include "bzwhy/rules/spawn.h"

enum { TITLE_ROOM = 56 };

static const char *noun_of(const Scope *scope) {
    const Run *run = scope->inquiry->after;
    const Spawn *spawn = &run->spawns.items[scope->findings.items[0]->spawn];
    if (spawn_main_source(run, spawn))
        return "Compiler flag";
    if (str_contains(run_str(run, spawn->mnemonic), "Link"))
        return "Linker flag";
    return spawn_is_test(run, spawn) ? "Test argument" : "Argument";
}

static const char *place_of(const Scope *scope) {
    if (scope->label || scope->spawns.count == 1)
        return say(scope->inquiry, " in %s", scope_name(scope));
    if (scope->mnemonic && strcmp(noun_of(scope), "Argument") == 0)
        return say(scope->inquiry, " for %s", say_id(scope->inquiry, scope->mnemonic));
    return "";
}

static const char *verb_of(const Scope *scope) {
    const char *verb = say_verb(&scope->cause->changes.items[0]);
    vec_each (change, &scope->cause->changes)
        if (strcmp(say_verb(change), verb) != 0)
            return "changed";
    vec_each (finding, &scope->findings)
        if (!(*finding)->what.repeated)
            return verb;
    return strcmp(verb, "added") == 0 ? "repeated" : "no longer repeated";
}

static void title_flags(const Scope *scope, const char *place) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const char *verb = verb_of(scope);
    const Change *first = &cause->changes.items[0];
    Text flags = {0};
    size_t shown = 0;
    vec_each (change, &cause->changes) {
        const char *flag = change->after ? change->after : change->before;
        if (shown && flags.size + strlen(flag) > TITLE_ROOM)
            break;
        text_printf(&flags, "%s%s", shown++ ? " " : "", flag);
    }
    cause->subject = text_finish(&flags, &inquiry->report->arena);
    const char *list = cause->subject;
    if (cause->changes.count == 1 && first->before && first->after)
        list = say(inquiry, "%s → %s", first->before, first->after);
    cause->changes_told = shown == cause->changes.count && strlen(list) <= TITLE_ROOM &&
                          (shown == 1 || strcmp(verb, "changed") != 0);
    if (!cause->changes_told && cause->changes.count == 1)
        list = first->name;
    cause->title = say(
        inquiry, "%s%s %s%s: %s%s", noun_of(scope), cause->changes.count == 1 ? "" : "s", verb,
        place, say_brief(inquiry, str(list), TITLE_ROOM), shown < cause->changes.count ? " …" : "");
}

static void describe_order(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Change *change = &cause->changes.items[0];
    const char *now = say_brief(inquiry, str(change->after), 40);
    const char *then = say_brief(inquiry, str(change->before), 40);
    cause->subject = change->after;
    cause->title = say(inquiry, "%ss reordered%s: %s now comes before %s", noun_of(scope),
                       place_of(scope), now, then);
    cause->changes_told = true;
    say_detail(scope, "The same arguments in another order are another command to Bazel.");
    cause->fix.text = "Give these options in one place, best in .bazelrc, so that their order "
                      "cannot vary.";
}

static void describe_command(const Scope *scope) {
    Cause *cause = scope->cause;
    cause->subject = scope_name(scope);
    cause->title = say(scope->inquiry, "Command changed: %s", scope_name(scope));
    const Change *change = &cause->changes.items[0];
    if (!change->before && !change->after) {
        say_detail(scope, "Only the spacing or the order of its words differs.");
        cause->changes_told = true;
    }
    say_detail(scope, "This looks like an edit to a BUILD or .bzl file, or a --define or select() "
                      "that the command uses.");
}

void flag_describe(const Scope *scope) {
    Cause *cause = scope->cause;
    flags_add_changes(scope);
    bool has_flags = cause->changes.count > 0;
    vec_each (finding, &scope->findings)
        if ((*finding)->kind != CAUSE_PARAM_FILE && (*finding)->what.kind != DIFFERENCE_ARGUMENT)
            say_change(scope, *finding);
    if (has_flags) {
        const char *option = flag_infer_option(scope);
        title_flags(scope, option ? "" : place_of(scope));
        flag_name_setting(scope, option);
    } else if (scope->findings.items[0]->what.kind == DIFFERENCE_ORDER) {
        describe_order(scope);
    } else if (scope->findings.items[0]->what.kind == DIFFERENCE_SETTING) {
        setting_describe(scope);
    } else {
        describe_command(scope);
    }
}
