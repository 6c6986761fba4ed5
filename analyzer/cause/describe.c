#include "describe.h"

#include "bzwhy/base/units.h"
#include "bzwhy/rules/spawn.h"

static int compare_findings(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left, *b = *(const Finding *const *)right;
    return a->spawns != b->spawns ? COMPARE(b->spawns, a->spawns) : COMPARE(a, b);
}

static void add_spawns(Scope *scope, bool reran) {
    const Inquiry *inquiry = scope->inquiry;
    uint64_t bit = cause_bit(inquiry, scope->cause);
    for (uint32_t i = 0; i < inquiry->report->actions.count; i++)
        if ((inquiry->reach[i].direct & bit) && inquiry->report->actions.items[i].reran == reran)
            vec_push(&scope->spawns, i);
}

void scope_init(Scope *scope, Inquiry *inquiry, Cause *cause) {
    *scope = (Scope){.inquiry = inquiry, .cause = cause};
    vec_each (finding, &inquiry->findings)
        if (finding->cause == (uint32_t)(cause - inquiry->report->causes.items))
            vec_push(&scope->findings, finding);
    vec_sort(&scope->findings, compare_findings);
    add_spawns(scope, true);
    if (scope->spawns.count == 0)
        add_spawns(scope, false);
    for (size_t i = 0; i < scope->spawns.count; i++) {
        const Spawn *spawn = scope_spawn(scope, i);
        scope->mnemonic = i == 0 || scope->mnemonic == spawn->mnemonic ? spawn->mnemonic : 0;
        scope->label = i == 0 || scope->label == spawn->label ? spawn->label : 0;
        scope->tools += inquiry->report->actions.items[scope->spawns.items[i]].builds_tool;
    }
}

void scope_close(Scope *scope) {
    vec_close(&scope->findings);
    vec_close(&scope->spawns);
}

const Spawn *scope_spawn(const Scope *scope, size_t index) {
    return &scope->inquiry->after->spawns.items[scope->spawns.items[index]];
}

bool scope_is_tests(const Scope *scope) {
    return scope->mnemonic && spawn_is_test(scope->inquiry->after, scope_spawn(scope, 0));
}

const char *scope_name(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    if (scope->label || scope->spawns.count == 1)
        return say_brief(inquiry, spawn_owner(inquiry->after, scope_spawn(scope, 0)), 70);
    return say(inquiry, "%s %s%sactions", units_count(scope->spawns.count).text,
               say_id(inquiry, scope->mnemonic), scope->mnemonic ? " " : "");
}

static void describe(const Scope *scope) {
    static void (*const describers[CAUSE_KIND_COUNT])(const Scope *) = {
        [CAUSE_FLAG] = flag_describe,
        [CAUSE_ENV] = env_describe,
        [CAUSE_SOURCE] = source_describe,
        [CAUSE_TOOLCHAIN] = toolchain_describe,
        [CAUSE_CONFIGURATION] = configuration_describe,
        [CAUSE_PLATFORM] = platform_describe,
        [CAUSE_PARAM_FILE] = param_file_describe,
        [CAUSE_STAMP] = stamp_describe,
        [CAUSE_GENERATED] = generated_describe,
        [CAUSE_NEW_TARGET] = new_target_describe,
        [CAUSE_NOT_CACHEABLE] = not_cacheable_describe,
        [CAUSE_NONDETERMINISTIC] = nondeterministic_describe,
        [CAUSE_SAME_KEY] = same_key_describe,
        [CAUSE_NO_BASELINE] = no_baseline_describe,
        [CAUSE_EVICTED] = evicted_describe,
    };
    CauseKind kind = scope->cause->kind;
    DifferenceKind what = scope->findings.items[0]->what.kind;
    bool opaque = (kind == CAUSE_FLAG && what == DIFFERENCE_COMMAND_DIGEST) ||
                  (kind == CAUSE_ENV && what == DIFFERENCE_ENV_DIGEST) || !describers[kind];
    (opaque ? opaque_describe : describers[kind])(scope);
}

void causes_describe(Inquiry *inquiry) {
    vec_each (cause, &inquiry->report->causes) {
        if (cause->total.spawns == 0)
            continue;
        Scope scope;
        scope_init(&scope, inquiry, cause);
        if (scope.findings.count && scope.spawns.count)
            describe(&scope);
        scope_close(&scope);
    }
}
