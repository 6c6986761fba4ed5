#include "bzwhy/team/align.h"

#include "align_options.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/team/withhold.h"

enum { RECENT_BUILDS = 8 };

bool align_explain(Run *runs, size_t count, ExplainOptions options, Explanation *explanation,
                   Error *error) {
    options.show_secrets = true; // none is left, and looking for them takes time
    if (!explain(runs, count, &options, explanation, error))
        return false;
    vec_each (diagnosis, &explanation->diagnoses) {
        const Spawn *sample = diagnosis->extent.sample;
        if (diagnosis->reason != REASON_UNCHANGED || !explanation->uses_cache || !sample ||
            !withheld_from(explanation->after, sample))
            continue;
        Diagnosis secret = diagnosis_of(REASON_WITHHELD_SECRET);
        diagnosis->reason = secret.reason;
        diagnosis->kind = secret.kind;
        diagnosis->confidence = secret.confidence;
        diagnosis->remedy = secret.remedy;
        diagnosis->fingerprint = ~diagnosis->fingerprint;
    }
    return true;
}

// Whether it keeps changing between their own builds, as a build number does.
static bool varies_there(const Abstracts *theirs, const Diagnosis *diagnosis) {
    size_t seen = 0, looked = 0;
    for (size_t i = theirs->count; i-- && looked < RECENT_BUILDS;) {
        looked += theirs->items[i].ran.spawns > 0;
        vec_each (cause, &theirs->items[i].causes)
            seen += cause->fingerprint == diagnosis->fingerprint;
    }
    return seen && seen * 2 >= looked;
}

static bool reads_cache(const Explanation *explanation) {
    const Options *options = &explanation->after->build.options;
    return options->known ? cache_options_find(options, "remote_cache remote_executor") &&
                                option_is_on(options_find(options, "remote_accept_cached"), true)
                          : explanation->uses_cache;
}

static void advise(Sides *sides, Side side, Advice advice) {
    sides->alignment->side = side;
    sides->alignment->advice = advice;
}

static void align_lost_result(Sides *sides, const Explanation *explanation) {
    if (sides->diagnosis->kind == CAUSE_NOT_CACHEABLE)
        advise(sides, SIDE_NEITHER, ADVICE_USUAL);
    else if (sides->diagnosis->kind == CAUSE_EVICTED)
        advise(sides, SIDE_NEITHER, ADVICE_LARGER_CACHE);
    else if (!reads_cache(explanation))
        advise(sides, SIDE_HERE, ADVICE_READ_CACHE);
    else if (cache_options_upload_ban(&sides->there->options))
        advise(sides, SIDE_THERE, ADVICE_UPLOAD);
    else if (sides->diagnosis->reason == REASON_UNCHANGED && !sides->diagnosis->extent.tests)
        advise(sides, SIDE_NEITHER, ADVICE_NOT_HELD);
}

static bool is_fixed(const Build *build, const BuildChange *path, const char *value) {
    if (build->options.known)
        return !environment_inherits(build, path->name);
    return strcmp(path->name, "PATH") == 0 ? environment_path_is_strict(value) : !value;
}

// Whichever side takes its shell's PATH must stop: two shells do not stay alike.
static bool align_search_path(Sides *sides) {
    const Diagnosis *diagnosis = sides->diagnosis;
    Side loose = SIDE_NEITHER;
    vec_each (change, &diagnosis->changes)
        if (change->kind == CHANGE_VARIABLE && environment_inherits_by_default(change->name))
            loose |= (is_fixed(sides->here, change, change->after) ? 0 : SIDE_HERE) |
                     (is_fixed(sides->there, change, change->before) ? 0 : SIDE_THERE);
    if (!loose)
        return false;
    RemedyKind own = diagnosis->remedy.kind;
    if (loose == SIDE_BOTH && own != REMEDY_STRICT_ENVIRONMENT) {
        advise(sides, loose, ADVICE_SAME_PATH);
    } else if (loose == SIDE_BOTH || !align_environment_options(sides, loose)) {
        advise(sides, loose, ADVICE_STRICT_ENVIRONMENT);
        align_add_line(sides, loose, "--incompatible_strict_action_env");
    }
    return true;
}

static void align_variables(Sides *sides) {
    const Diagnosis *diagnosis = sides->diagnosis;
    bool inherited = sides->varies;
    vec_each (change, &diagnosis->changes)
        inherited |= sides->here->options.known && environment_inherits(sides->here, change->name);
    advise(sides, inherited ? SIDE_BOTH : SIDE_HERE,
           inherited ? ADVICE_FIXED_VALUE : ADVICE_SAME_SETTING);
    vec_each (change, &diagnosis->changes)
        if (!inherited && change->before && diagnosis->inferred_option)
            align_add_line(sides, SIDE_HERE,
                           arena_printf(sides->arena, "--%s=%s=%s", diagnosis->inferred_option,
                                        change->name, change->before));
}

// Where both builds' options are known and agree, a command can differ only by the sources.
static void align_unexplained_setting(Sides *sides) {
    const Diagnosis *diagnosis = sides->diagnosis;
    bool known = sides->here->options.known && sides->there->options.known;
    if (diagnosis_note(diagnosis, NOTE_ABSOLUTE_PATH))
        advise(sides, SIDE_BOTH, ADVICE_USUAL);
    else if (known && (diagnosis->kind == CAUSE_FLAG || diagnosis->kind == CAUSE_PARAM_FILE))
        advise(sides, SIDE_NEITHER, ADVICE_BUILD_FILES);
    else
        advise(sides, SIDE_HERE, ADVICE_SAME_SETTING);
}

static void align_diagnosis(Sides *sides, const Explanation *explanation) {
    const Diagnosis *diagnosis = sides->diagnosis;
    CauseKind kind = diagnosis->kind;
    if (diagnosis->reason == REASON_WITHHELD_SECRET)
        advise(sides, SIDE_BOTH, ADVICE_USUAL);
    else if (cause_is_lost_result(kind))
        align_lost_result(sides, explanation);
    else if (cause_is_first_run(kind))
        advise(sides, SIDE_THERE, ADVICE_BUILD_THESE);
    else if (kind == CAUSE_BAZEL_VERSION)
        advise(sides, SIDE_HERE, ADVICE_SAME_BAZEL);
    else if ((kind == CAUSE_ENV && align_search_path(sides)) || align_tied_options(sides))
        return;
    else if (cause_is_own_work(kind))
        advise(sides, SIDE_NEITHER, ADVICE_OWN_WORK);
    else if (kind == CAUSE_ENV && diagnosis->reason == REASON_VARIABLES)
        align_variables(sides);
    else if (kind == CAUSE_TOOLCHAIN)
        advise(sides, SIDE_HERE, ADVICE_SAME_TOOLS);
    else if (kind == CAUSE_NONDETERMINISTIC || kind == CAUSE_STAMP)
        advise(sides, SIDE_BOTH, ADVICE_USUAL);
    else if (kind == CAUSE_FLAG || kind == CAUSE_PARAM_FILE || kind == CAUSE_CONFIGURATION ||
             kind == CAUSE_PLATFORM)
        align_unexplained_setting(sides);
}

static bool promises_hits(const Alignment *alignment) {
    return alignment->side && alignment->advice != ADVICE_USUAL;
}

static bool can_hit(const Explanation *explanation, const Action *action) {
    const Spawn *spawn = action->spawn;
    return action->reran && action->causes.count && !spawn_failed(spawn) && spawn->cacheable &&
           (spawn->remote_cacheable || spawn->key || !explanation->uses_cache);
}

static void count_hits(const Explanation *explanation, Alignments *all) {
    vec_each (action, &explanation->actions) {
        bool gained = can_hit(explanation, action);
        vec_each (cause, &action->causes)
            gained &= promises_hits(&all->alignments[*cause]);
        all->hits += gained;
        vec_each (cause, &action->causes) {
            all->alignments[*cause].hits += gained;
            all->alignments[*cause].sole_hits += gained && action->causes.count == 1;
        }
    }
    for (size_t i = 0; i < explanation->diagnoses.count; i++)
        all->sides |= all->alignments[i].hits ? all->alignments[i].side : SIDE_NEITHER;
}

Alignments align(Explanation *explanation, const Closest *closest, const Abstracts *theirs) {
    Arena *arena = &explanation->arena;
    size_t count = explanation->diagnoses.count;
    Alignments all = {.closest = *vec_last(&closest->abstracts),
                      .kinship = closest->kinship,
                      .reads_cache = reads_cache(explanation),
                      .alignments = arena_alloc(arena, count * sizeof *all.alignments)};
    Sides sides = {.here = &explanation->after->build, .arena = arena};
    for (size_t i = 0; i < count; i++) {
        sides.diagnosis = &explanation->diagnoses.items[i];
        sides.there =
            &(sides.diagnosis->before ? sides.diagnosis->before : explanation->before)->build;
        sides.varies = varies_there(theirs, sides.diagnosis);
        *(sides.alignment = &all.alignments[i]) = (Alignment){0};
        align_diagnosis(&sides, explanation);
    }
    // Another output directory hides every other difference in the commands.
    for (size_t i = 0; i < count; i++) {
        sides.diagnosis = &explanation->diagnoses.items[i];
        sides.there = &explanation->before->build;
        sides.alignment = &all.alignments[i];
        sides.varies = false;
        if (sides.diagnosis->kind == CAUSE_CONFIGURATION &&
            sides.alignment->advice == ADVICE_OPTIONS)
            align_remaining_options(&sides);
    }
    count_hits(explanation, &all);
    return all;
}
