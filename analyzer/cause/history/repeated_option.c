// An option that one build got twice, mostly as `test` and `run` inherit the `build` lines.
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/paths.h"
#include "recall.h"

static size_t count_copies(const Facts *facts, const char *text, const Option **last) {
    size_t count = 0;
    vec_each (option, &facts->options)
        if (strcmp(option->text, text) == 0) {
            *last = option;
            count++;
        }
    return count;
}

static bool is_among_changes(const Cause *cause, const Option *option) {
    Str value;
    option_split(str(option->text), &value);
    vec_each (change, &cause->changes) {
        const char *text = change->after ? change->after : change->before;
        if (text && (str_is(value, text) || strcmp(option->text, text) == 0))
            return true;
    }
    return false;
}

static const char *say_place(Inquiry *inquiry, const Option *option) {
    if (!option->section || !option->source)
        return "the command line";
    return say(inquiry, "a `%s` line of %.*s", option->section,
               STR_ARG(path_base(str(option->source))));
}

static bool describe_if_repeated(const Scope *scope, const Facts *twice, const Facts *once) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    vec_each (first, &twice->options) {
        const Option *last = first;
        const Option *other = NULL;
        size_t fewer = count_copies(once, first->text, &other);
        if (!fewer || count_copies(twice, first->text, &last) <= fewer ||
            !is_among_changes(cause, first))
            continue;
        const char *subject = cause->subject;
        const char *command = twice->values[FACT_COMMAND];
        inquiry_reset_cause(cause, cause->kind);
        cause->subject = subject;
        cause->title =
            say(inquiry, "Option given twice: %s", say_brief(inquiry, str(first->text), 70));
        say_detail(scope,
                   "`bazel %s` gets it from %s, and again from %s. The other build got it once, "
                   "and to Bazel that is another command.",
                   command ? command : "build", say_place(inquiry, first),
                   say_place(inquiry, last));
        cause->fix.text =
            say(inquiry, "Delete it from %s: `test` and `run` inherit the `build` lines.",
                say_place(inquiry, last));
        return true;
    }
    return false;
}

void recall_repeated_option(const Scope *scope) {
    const Facts *then = recall_baseline(scope);
    const Facts *now = &scope->inquiry->after->facts;
    CauseKind kind = scope->cause->kind;
    if (then && (kind == CAUSE_FLAG || kind == CAUSE_PARAM_FILE) &&
        !describe_if_repeated(scope, now, then))
        describe_if_repeated(scope, then, now);
}
