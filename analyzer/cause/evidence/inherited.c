// An action cache shows that the environment changed. Build events show which variable did.
#include "bzwhy/bazel/option.h"
#include "evidence.h"

static bool is_strict(const Inquiry *inquiry) {
    bool strict = inquiry_bazel_at_least(inquiry, 900);
    vec_each (option, &inquiry->after->facts.options) {
        Str value;
        if (str_is(option_split(str(option->text), &value), "incompatible_strict_action_env"))
            strict = str_is(option_meaning(option->text), "1");
    }
    return strict;
}

static bool reaches_actions(const Inquiry *inquiry, Str name) {
    vec_each (option, &inquiry->after->facts.options) {
        Str value, given = option_split(str(option->text), &value);
        if (str_is_one_of(given, "action_env host_action_env test_env") && str_equal(value, name))
            return true;
    }
    return str_is_one_of(name, "PATH LD_LIBRARY_PATH") && !is_strict(inquiry);
}

static Id lookup(const Run *run, Str name) {
    for (Str lines = str(run->facts.values[FACT_INHERITED_ENV]); lines.size;) {
        Str value = str_cut(&lines, '\n');
        if (str_equal(str_cut(&value, '='), name))
            return pool_intern(run->pool, value);
    }
    return ABSENT;
}

// Adds the variables of `run` that differ; of the earlier one, only those that went.
static void add_findings(Scope *scope, const Run *before, const Run *run) {
    enum { MOST_VARIABLES = 1000 }; // the search is quadratic
    Inquiry *inquiry = scope->inquiry;
    Str lines = str(run->facts.values[FACT_INHERITED_ENV]);
    for (int i = 0; lines.size && i < MOST_VARIABLES; i++) {
        Str line = str_cut(&lines, '\n'), name = str_cut(&line, '=');
        Finding finding = {.kind = CAUSE_ENV,
                           .what = {.kind = DIFFERENCE_ENV,
                                    .name = pool_intern(run->pool, name),
                                    .before = lookup(before, name),
                                    .after = lookup(inquiry->after, name)}};
        if (finding.what.before != finding.what.after && reaches_actions(inquiry, name) &&
            (run != before || finding.what.after == ABSENT))
            vec_push(&scope->findings,
                     arena_copy(&inquiry->report->arena, &finding, sizeof finding));
    }
}

bool inherited_describe(const Scope *scope, const Run *before) {
    if (!fact_differs(before, scope->inquiry->after, FACT_INHERITED_ENV))
        return false;
    Scope known = {.inquiry = scope->inquiry,
                   .cause = scope->cause,
                   .spawns = scope->spawns,
                   .mnemonic = scope->mnemonic,
                   .tools = scope->tools};
    add_findings(&known, before, scope->inquiry->after);
    add_findings(&known, before, before);
    bool found = known.findings.count > 0;
    if (found) {
        inquiry_reset_cause(scope->cause, CAUSE_ENV);
        env_describe(&known);
    }
    vec_close(&known.findings);
    return found;
}

// An --explain file gives only the new values.
static void say_values(const Scope *scope) {
    Strings variables = {0};
    for (Str lines = str(scope->inquiry->after->facts.values[FACT_INHERITED_ENV]); lines.size;) {
        Str line = str_cut(&lines, '\n');
        vec_push(&variables, say(scope->inquiry, "%.*s", STR_ARG(line)));
    }
    if (variables.count)
        say_detail(scope, "The shell now gives %s.", say_list(scope->inquiry, &variables, 3));
}

static void name_variables(const Scope *scope, void *context) {
    (void)context;
    const Cause *cause = scope->cause;
    // A cause with changes has been put down to an option.
    if (!scope_is_opaque(scope) || cause->changes.count)
        return;
    const Run *before = scope_earlier_run(scope);
    bool merged = cause->kind == CAUSE_UNKNOWN && (scope->inquiry->after->lacks & LACKS_COMMANDS);
    if (cause->kind == CAUSE_ENV && !(before && before->facts.values[FACT_INHERITED_ENV]))
        say_values(scope);
    else if (cause->kind == CAUSE_ENV || merged)
        inherited_describe(scope, before);
}

void inherited_step(Inquiry *inquiry) {
    if (inquiry->after->facts.values[FACT_INHERITED_ENV])
        each_cause(inquiry, name_variables, NULL);
}
