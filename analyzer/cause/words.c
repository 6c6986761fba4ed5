// Small helpers for the sentences of a report.
#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "describe.h"

const char *say(Inquiry *inquiry, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_finish(&text, &inquiry->report->arena);
}

void say_detail(const Scope *scope, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    vec_push(&scope->cause->details, text_finish(&text, &scope->inquiry->report->arena));
}

void say_last_first(const Scope *scope) {
    Strings *details = &scope->cause->details;
    const char *last = *vec_last(details);
    memmove(details->items + 1, details->items, (details->count - 1) * sizeof *details->items);
    details->items[0] = last;
}

// Bazel splits an rc line as a shell does, except that a backslash escapes within any quotes.
static void add_quoted(Text *line, const char *value) {
    if (!strpbrk(value, " #'\"\\")) {
        text_add(line, str(value));
        return;
    }
    text_add_char(line, '\'');
    for (; *value; value++) {
        if (*value == '\'' || *value == '\\')
            text_add_char(line, '\\');
        text_add_char(line, *value);
    }
    text_add_char(line, '\'');
}

void say_bazelrc(const Scope *scope, const char *command, const char *option, const char *value) {
    // A longer line would be cut on the screen, and then be pasted so.
    enum { LONGEST_VALUE = 110 };
    Text line = {0};
    utf8_add_printable(&line, str(value));
    bool usable = str_is(text_str(&line), value) && line.size <= LONGEST_VALUE &&
                  !secrets_is_masked(str(value));
    text_truncate(&line, 0);
    text_printf(&line, "%s %s", command, option);
    add_quoted(&line, value);
    vec_each (known, &scope->cause->fix.bazelrc)
        usable &= strcmp(*known, line.data) != 0;
    if (usable)
        vec_push(&scope->cause->fix.bazelrc, text_finish(&line, &scope->inquiry->report->arena));
    text_close(&line);
}

void say_rc_fix(const Scope *scope) {
    Fix *fix = &scope->cause->fix;
    if (fix->bazelrc.count)
        fix->text =
            say(scope->inquiry,
                "Set %s in .bazelrc, not on the command line, so that build, run and test agree:",
                fix->bazelrc.count == 1 ? "it" : "them");
    else
        fix->text = "Give it one value in .bazelrc, so that build, run and test agree.";
}

void say_record_logs(const Scope *scope) {
    scope->cause->fix.text =
        "Only execution logs show what changed. `bzwhy init` records them from now on.";
}

void say_disk_cache(const Scope *scope) {
    say_bazelrc(scope, "build", "--disk_cache=", "~/.cache/bazel-disk");
}

const char *say_id(const Inquiry *inquiry, Id id) {
    return id == ABSENT ? NULL : run_text(inquiry->after, id);
}

const char *say_brief(Inquiry *inquiry, Str text, size_t columns) {
    size_t width = utf8_width(text);
    if (width <= columns)
        return say(inquiry, "%.*s", STR_ARG(text));
    // The end of a path or label says the most.
    Str head = utf8_prefix(text, columns / 3);
    Str tail = str_from(text, utf8_prefix(text, width - (columns - columns / 3 - 1)).size);
    return say(inquiry, "%.*s…%.*s", STR_ARG(head), STR_ARG(tail));
}

const char *say_list(Inquiry *inquiry, Strings *names, size_t most) {
    Text text = {0};
    size_t shown = names->count < most ? names->count : most;
    for (size_t i = 0; i < shown; i++)
        text_printf(&text, "%s%s",
                    i == 0                  ? ""
                    : i + 1 == names->count ? " and "
                                            : ", ",
                    say_brief(inquiry, str(names->items[i]), 70));
    if (shown < names->count)
        text_printf(&text, " and %s more", units_count(names->count - shown).text);
    vec_close(names);
    return text_finish(&text, &inquiry->report->arena);
}

const char *say_verb(const Change *change) {
    return !change->before ? "added" : !change->after ? "removed" : "changed";
}

void say_change(const Scope *scope, const Finding *finding) {
    static const char *const unnamed[DIFFERENCE_EXIT_CODE + 1] = {
        [DIFFERENCE_PROGRAM] = "program",
        [DIFFERENCE_SCRIPT] = "command",
        [DIFFERENCE_ORDER] = "order",
        [DIFFERENCE_CONFIGURATION] = "configuration",
    };
    const Difference *what = &finding->what;
    const Inquiry *inquiry = scope->inquiry;
    const char *name = unnamed[what->kind] ? unnamed[what->kind] : say_id(inquiry, what->name);
    vec_push(&scope->cause->changes,
             (Change){name, say_id(inquiry, what->before), say_id(inquiry, what->after)});
}
