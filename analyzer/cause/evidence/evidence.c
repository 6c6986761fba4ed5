#include "evidence.h"

#include "bzwhy/rules/spawn.h"

void each_cause(Inquiry *inquiry, void (*visit)(const Scope *scope, void *context), void *context) {
    vec_each (cause, &inquiry->report->causes) {
        if (!cause->title)
            continue;
        Scope scope;
        scope_init(&scope, inquiry, cause);
        if (scope.spawns.count && scope.findings.count)
            visit(&scope, context);
        scope_close(&scope);
    }
}

const Run *scope_earlier_run(const Scope *scope) {
    const Inquiry *inquiry = scope->inquiry;
    const Run *latest = NULL;
    vec_each (spawn, &scope->spawns) {
        const Run *run = inquiry->report->actions.items[*spawn].baseline_run;
        if (run && (!latest || run > latest) &&
            (run->facts.has_options || run->facts.values[FACT_BAZEL_VERSION]))
            latest = run;
    }
    return latest ? latest : inquiry->before;
}

bool scope_is_opaque(const Scope *scope) {
    DifferenceKind what = scope->findings.items[0]->what.kind;
    return what == DIFFERENCE_COMMAND_DIGEST || what == DIFFERENCE_ENV_DIGEST ||
           what == DIFFERENCE_INPUTS_DIGEST || what == DIFFERENCE_KEY;
}

bool scope_may_have_moved(const Scope *scope) {
    const Spawn *spawn = scope_spawn(scope, 0);
    return spawn->miss == MISS_NEW && !spawn_configuration(scope->inquiry->after, spawn).size;
}

bool fact_differs(const Run *before, const Run *after, Fact fact) {
    return before && before->facts.values[fact] && after->facts.values[fact] &&
           strcmp(before->facts.values[fact], after->facts.values[fact]) != 0;
}

int64_t fact_number(const Run *run, Fact fact) {
    const char *value = run->facts.values[fact];
    return value ? (int64_t)(uint32_t)strtoul(value, NULL, 10) : -1;
}

// describe.h says how guesses are worded.
bool cause_drop_guesses(Cause *cause) {
    size_t kept = 0;
    vec_each (detail, &cause->details)
        if (!strstr(*detail, "looks like"))
            cause->details.items[kept++] = *detail;
    bool dropped = kept < cause->details.count;
    cause->details.count = kept;
    return dropped;
}
