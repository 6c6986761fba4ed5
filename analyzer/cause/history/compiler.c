// The system compiler was replaced under the same path. It is no input of any action, so Bazel
// re-runs nothing for it, and goes on using what the old one built.
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "recall.h"

static bool was_replaced(const Facts *then, const Facts *now) {
    return then->values[FACT_COMPILER_IDENTITY] && now->values[FACT_COMPILER_IDENTITY] &&
           facts_agree(then, now, FACT_COMPILER) && !facts_agree(then, now, FACT_COMPILER_IDENTITY);
}

static bool runs_compiler(const Run *run, const Spawn *spawn) {
    return spawn->args.count &&
           facts_value_is(&run->facts, FACT_COMPILER, run_text(run, spawn->args.items[0]));
}

// Its outputs differ, and so may the files that Bazel wrote after probing it.
static bool shows_replacement(const Inquiry *inquiry, const Finding *finding) {
    const Action *action = &inquiry->report->actions.items[finding->spawn];
    if (!action->baseline_run ||
        !was_replaced(&action->baseline_run->facts, &inquiry->after->facts))
        return false;
    if (finding->what.kind == DIFFERENCE_OUTPUT)
        return runs_compiler(inquiry->after, action->spawn);
    return finding->what.kind == DIFFERENCE_INPUT &&
           str_contains(path_repository(run_str(inquiry->after, finding->what.name)),
                        "local_config_cc");
}

static void name_replacement(Inquiry *inquiry) {
    const Facts *now = &inquiry->after->facts;
    Cause *cause = NULL;
    vec_each (finding, &inquiry->findings) {
        if (!shows_replacement(inquiry, finding))
            continue;
        if (!cause) {
            if (!(cause = inquiry_add_cause(inquiry, CAUSE_TOOLCHAIN)))
                return;
            const Facts *then = &inquiry->report->actions.items[finding->spawn].baseline_run->facts;
            vec_push(&cause->changes,
                     (Change){now->values[FACT_COMPILER], then->values[FACT_COMPILER_IDENTITY],
                              now->values[FACT_COMPILER_IDENTITY]});
        }
        Cause *old = &inquiry->report->causes.items[finding->cause];
        if (old->kind == CAUSE_TOOLCHAIN)
            inquiry_merge(inquiry, old, cause);
        finding->cause = (uint32_t)inquiry->report->causes.count - 1;
    }
    if (!cause)
        return;
    cause->subject = now->values[FACT_COMPILER];
    cause->title =
        say(inquiry, "Compiler replaced in place: %s", say_brief(inquiry, str(cause->subject), 70));
    cause->fix.text = "Use a toolchain that Bazel downloads, so that it tracks the compiler. Until "
                      "then, run `bazel clean --expunge` and use a new cache after each upgrade.";
    inquiry_tally(inquiry);
}

// The state that the user is in: that of this build, or of the last to follow it without running
// anything, since such a build is never the one that is explained.
static const Facts *find_present(const Inquiry *inquiry) {
    const Facts *present = &inquiry->after->facts;
    Timeline later = timeline_between(recall_timeline(inquiry), present, NULL);
    vec_each (facts, &later) {
        if (!facts_value_is(facts, FACT_SPAWNS_RUN, "0"))
            break;
        if (facts_same_place(facts, present) && !facts_value_is(facts, FACT_COMMAND, "clean"))
            present = facts;
    }
    return present;
}

static size_t count_stale(const Inquiry *inquiry, const Facts *present) {
    const Run *after = inquiry->after;
    size_t stale = 0;
    vec_each (action, &inquiry->report->actions) {
        const Run *built = action->reran || !action->baseline_run ? after : action->baseline_run;
        stale += runs_compiler(after, action->spawn) && was_replaced(&built->facts, present);
    }
    for (const Run *run = inquiry->diff->runs; run < after; run++) {
        if (!was_replaced(&run->facts, present) || !facts_same_place(&run->facts, present) ||
            timeline_find_loss(recall_timeline(inquiry), &run->facts, &after->facts))
            continue;
        vec_each (spawn, &run->spawns)
            stale += runs_compiler(run, spawn) &&
                     diff_producer(inquiry->diff, spawn_main_output(run, spawn)) == ABSENT;
    }
    // After a clean, a build that ran nothing has either taken them from a cache or not needed
    // them.
    bool emptied = timeline_find_loss(recall_timeline(inquiry), &after->facts, present);
    return emptied && !inquiry->uses_cache ? 0 : stale;
}

void recall_compiler(Inquiry *inquiry) {
    name_replacement(inquiry);
    const Facts *present = find_present(inquiry);
    size_t stale = count_stale(inquiry, present);
    if (stale)
        inquiry_warn(inquiry, "stale_hits",
                     "Stale results: the compiler %s was replaced in place, but Bazel still uses "
                     "%s of the old one. Run `bazel clean --expunge`%s.",
                     present->values[FACT_COMPILER], units_of(stale, "result").text,
                     inquiry->uses_cache ? ", and switch to an empty cache" : "");
}
