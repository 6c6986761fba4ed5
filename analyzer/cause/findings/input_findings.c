// Judges each changed input: the effect of another spawn, or a finding of some kind and weight.
#include "bzwhy/rules/coverage.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "findings.h"

typedef struct {
    CauseKind kind;
    Weight weight;
} Judgement;

static Judgement judge(const Collector *collector, const InputChange *change, Str origin,
                       bool stale) {
    const Inquiry *inquiry = collector->inquiry;
    Str repository = path_repository(origin);
    Weight weight = stale ? WEIGHT_WEAK : WEIGHT_STRONG;
    // A toolchain's file that comes or goes may only be a new dependency on it.
    bool rewritten = !CAME_OR_WENT(change);
    bool toolchain = rewritten ? repository_is_toolchain(repository)
                               : !change->place && repository_is_probed(repository);
    toolchain |= toolchain_was_replaced(collector, repository) && !file_is_runtime_litter(origin);
    // Bazel's own scripts for coverage come and go with the toolchain's files.
    toolchain |= !rewritten && repository.size && coverage_is_mentioned(origin) &&
                 action_coverage_shift(inquiry, &inquiry->actions[change->consumer]);
    if (!path_is_output(origin) && origin.size)
        return (Judgement){toolchain ? CAUSE_TOOLCHAIN : CAUSE_SOURCE, weight};
    Stamp stamp = file_stamp(origin);
    if (stamp)
        return (Judgement){CAUSE_STAMP,
                           stamp == STAMP_VOLATILE && rewritten ? WEIGHT_VOLATILE : weight};
    if (file_is_param_file(origin) && change->producer == ABSENT)
        return (Judgement){CAUSE_PARAM_FILE, WEIGHT_PARAMS};

    if (!rewritten || change->path != change->before_path || change->producer != ABSENT ||
        file_is_bookkeeping(origin))
        return (Judgement){CAUSE_GENERATED, WEIGHT_WEAK};
    return (Judgement){toolchain ? CAUSE_TOOLCHAIN : CAUSE_GENERATED, weight};
}

static Link link_moved(Collector *collector, const InputChange *change) {
    const Run *run = collector->inquiry->after;
    Difference what = {.kind = DIFFERENCE_CONFIGURATION};
    what.before = pool_intern(run->pool, path_configuration(run_str(run, change->before_path)));
    what.after = pool_intern(run->pool, path_configuration(run_str(run, change->path)));
    uint32_t finding = findings_intern(collector, CAUSE_CONFIGURATION, what, change->consumer);
    return (Link){finding, ABSENT, WEIGHT_STRONG};
}

static Link link_launcher(Collector *collector, const InputChange *change,
                          const RuleSet *language) {
    Difference what = {DIFFERENCE_LAUNCHER, change->origin, .before = change->before,
                       .after = change->after};
    uint32_t finding = findings_intern(collector, CAUSE_GENERATED, what, change->consumer);
    collector->inquiry->findings.items[finding].language = language;
    return (Link){finding, ABSENT, WEIGHT_PARAMS};
}

// A runfile that is placed under a name of its own is best known by that name.
static Id name_of(const Run *run, const InputChange *change) {
    bool renamed =
        change->place && CAME_OR_WENT(change) &&
        !str_equal(path_base(run_str(run, change->place)), path_base(run_str(run, change->origin)));
    return renamed ? change->place : change->origin;
}

// An object file that comes or goes is best known by its source. 0 for any other change.
static Id source_of_object(Collector *collector, const InputChange *change) {
    const Diff *diff = collector->inquiry->diff;
    Indexes *sources = &collector->source_by_object;
    if (!CAME_OR_WENT(change) || !file_is_object(run_str(diff->after, change->origin)))
        return 0;
    if (change->producer != ABSENT)
        return spawn_main_source(diff->after, &diff->after->spawns.items[change->producer]);
    bool indexed = sources->count > 0;
    for (const Run *run = diff->runs; !indexed && run < diff->after; run++)
        vec_each (spawn, &run->spawns)
            *indexes_at(sources, spawn_main_output(run, spawn)) = spawn_main_source(run, spawn);
    return *indexes_at(sources, change->origin);
}

static Link link_change(Collector *collector, const InputChange *change, Freshness freshness) {
    const Run *run = collector->inquiry->after;
    uint32_t known = *indexes_at(&collector->finding_by_change,
                                 change - collector->inquiry->diff->changes.items);
    if (known)
        return (Link){known - 1, ABSENT,
                      freshness == CHANGE_IS_FRESH ? WEIGHT_STRONG : WEIGHT_WEAK};
    if (change->passed_on)
        return (Link){ABSENT, change->producer, WEIGHT_STRONG};
    // Inputs that were only inferred can lead to a cause, but cannot be one.
    if (freshness == CHANGE_IS_BESIDE_THE_POINT ||
        (run->lacks | change->baseline_run->lacks) & LACKS_INPUTS)
        return (Link){ABSENT, ABSENT, WEIGHT_WEAK};
    uint32_t new_reader = *indexes_at(&collector->new_reader_by_path, change->origin);
    Judgement judgement =
        judge(collector, change, run_str(run, change->origin), freshness != CHANGE_IS_FRESH);
    if (new_reader && change->before == ABSENT && judgement.kind == CAUSE_SOURCE)
        return (Link){ABSENT, new_reader - 1, WEIGHT_STRONG};
    if (change->before == change->after && !change->place &&
        !str_equal(path_configuration(run_str(run, change->before_path)),
                   path_configuration(run_str(run, change->path))))
        return link_moved(collector, change);

    const RuleSet *language;
    if (judgement.kind == CAUSE_GENERATED && launcher_is_changed(collector, change, &language))
        return link_launcher(collector, change, language);

    Difference what = {
        DIFFERENCE_INPUT, name_of(run, change), change->before, change->after, false, false};
    Id source = source_of_object(collector, change);
    if (source) {
        what.name = source;
        judgement.kind = CAUSE_SOURCE;
        // Beside a new source, one that this build does not read is probably its old name.
        if (collector->any_new_source && !change_came(change) && freshness == CHANGE_IS_FRESH &&
            !diff_was_up_to_date(collector->inquiry->diff, source))
            judgement.weight = WEIGHT_STRONG;
    }
    return (Link){findings_intern(collector, judgement.kind, what, change->consumer), ABSENT,
                  judgement.weight};
}

void input_findings_collect(Collector *collector) {
    Inquiry *inquiry = collector->inquiry;
    for (size_t i = 0; i < inquiry->diff->changes.count; i++)
        inquiry->links[i] =
            link_change(collector, &inquiry->diff->changes.items[i], collector->freshness[i]);
}
