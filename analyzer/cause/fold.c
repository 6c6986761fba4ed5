// One switch shows as many changes: another compiler brings its own flags and files, and so does
// another build mode or a sanitizer. This folds those side effects into the switch.
#include "bzwhy/bazel/paths.h"
#include "describe.h"

// For each cause, the causes that all of its spawns have too: directly, or from upstream as well.
typedef struct {
    uint64_t beside[MOST_CAUSES], behind[MOST_CAUSES];
} Company;

static void find_company(const Inquiry *inquiry, Company *company) {
    memset(company, 0xff, sizeof *company);
    for (size_t i = 0; i < inquiry->after->spawns.count; i++)
        for (uint64_t bits = inquiry->reach[i].direct; bits;) {
            uint32_t cause = bits_take(&bits);
            company->beside[cause] &= inquiry->reach[i].direct;
            company->behind[cause] &= inquiry->reach[i].total;
        }
}

static bool all_findings(const Inquiry *inquiry, const Scope *scope,
                         bool (*holds)(const Inquiry *, const Finding *)) {
    vec_each (finding, &scope->findings)
        if (!holds(inquiry, *finding))
            return false;
    return true;
}

static bool is_no_choice(const Inquiry *inquiry, const Finding *finding) {
    return !flag_is_choice(flag_text(inquiry, finding));
}

static bool is_no_switch(const Inquiry *inquiry, const Finding *finding) {
    return !flag_is_instrumentation(flag_text(inquiry, finding));
}

static bool came_or_went(const Inquiry *inquiry, const Finding *finding) {
    (void)inquiry;
    return finding->what.before == ABSENT || finding->what.after == ABSENT;
}

static bool is_set_by_toolchain(const Inquiry *inquiry, const Finding *finding) {
    return str_starts_one_of(run_str(inquiry->after, finding->what.name),
                             "APPLE_SDK XCODE_VERSION ZERO_AR_DATE COMPILATION_MODE GOOS GOARCH");
}

static bool is_set_for_instrumentation(const Inquiry *inquiry, const Finding *finding) {
    Str name = run_str(inquiry->after, finding->what.name);
    return str_contains(name, "SAN_") || str_contains(name, "COV");
}

static bool is_tool_move(const Inquiry *inquiry, const Finding *finding) {
    return configuration_is_tool(run_str(inquiry->after, finding->what.after));
}

static bool changes_mode(const Inquiry *inquiry, const Finding *finding) {
    return finding->kind == CAUSE_CONFIGURATION &&
           !str_equal(configuration_mode(run_str(inquiry->after, finding->what.before)),
                      configuration_mode(run_str(inquiry->after, finding->what.after)));
}

// A new compiler's own flags reach all that it compiles. A -D or -m that reaches less is a choice.
static bool is_separate_choice(const Inquiry *inquiry, const Scope *flags, const Scope *toolchain) {
    bool narrower =
        (toolchain->tools && !flags->tools && toolchain->tools < toolchain->spawns.count) ||
        (flags->label && !toolchain->label);
    return narrower && !all_findings(inquiry, flags, is_no_choice);
}

static bool follows_switch(const Inquiry *inquiry, const Scope *part, const Scope *whole,
                           bool beside, bool behind) {
    bool toolchain = whole->cause->kind == CAUSE_TOOLCHAIN;
    switch (part->cause->kind) {
    case CAUSE_FLAG:
        return beside && !(toolchain && is_separate_choice(inquiry, part, whole));
    case CAUSE_ENV:
        return beside && all_findings(inquiry, part, is_set_by_toolchain);
    case CAUSE_SOURCE:
        return beside && all_findings(inquiry, part, came_or_went);
    case CAUSE_PARAM_FILE:
    case CAUSE_GENERATED:
        return behind;
    case CAUSE_CONFIGURATION:
        // Cross-compiling moves the outputs too.
        if (toolchain)
            return !changes_mode(inquiry, part->findings.items[0]) &&
                   (behind || !all_findings(inquiry, part, is_tool_move));
        return all_findings(inquiry, part, is_tool_move);
    default:
        return false;
    }
}

static bool is_side_effect(const Inquiry *inquiry, const Company *company, const Scope *part,
                           const Scope *whole) {
    size_t index = (size_t)(part->cause - inquiry->report->causes.items);
    bool beside = company->beside[index] & cause_bit(inquiry, whole->cause);
    bool behind = company->behind[index] & cause_bit(inquiry, whole->cause);
    CauseKind kind = part->cause->kind;
    switch (whole->cause->kind) {
    case CAUSE_TOOLCHAIN:
    case CAUSE_CONFIGURATION:
        return follows_switch(inquiry, part, whole, beside, behind);
    case CAUSE_PLATFORM:
        // The directory of tools is named after a hash of their platform.
        return kind == CAUSE_CONFIGURATION && behind && all_findings(inquiry, part, is_tool_move);
    case CAUSE_FLAG:
        if (all_findings(inquiry, whole, is_no_switch) || !behind)
            return false;
        return kind == CAUSE_PARAM_FILE ||
               (kind == CAUSE_FLAG && !all_findings(inquiry, part, is_no_switch)) ||
               (kind == CAUSE_ENV && all_findings(inquiry, part, is_set_for_instrumentation));
    case CAUSE_SOURCE:
        // A commit both edits and adds files.
        return kind == CAUSE_SOURCE && all_findings(inquiry, part, came_or_went) &&
               !path_repository(run_str(inquiry->after, whole->findings.items[0]->what.name)).size;
    default:
        return false;
    }
}

void causes_fold(Inquiry *inquiry) {
    static const CauseKind wholes[] = {CAUSE_TOOLCHAIN, CAUSE_PLATFORM, CAUSE_CONFIGURATION,
                                       CAUSE_FLAG, CAUSE_SOURCE};
    Company company;
    find_company(inquiry, &company);
    size_t count = inquiry->report->causes.count;
    Scope scopes[MOST_CAUSES];
    for (size_t i = 0; i < count; i++)
        scope_init(&scopes[i], inquiry, &inquiry->report->causes.items[i]);

    // A cause that was folded away has no cost any more.
    for (size_t i = 0; i < sizeof wholes / sizeof *wholes; i++)
        for (Scope *whole = scopes; whole < scopes + count; whole++)
            for (Scope *part = scopes; whole->cause->kind == wholes[i] && part < scopes + count;
                 part++)
                if (part != whole && whole->cause->total.spawns && part->cause->total.spawns &&
                    is_side_effect(inquiry, &company, part, whole))
                    inquiry_merge(inquiry, part->cause, whole->cause);

    for (size_t i = 0; i < count; i++)
        scope_close(&scopes[i]);
    inquiry_tally(inquiry);
}
