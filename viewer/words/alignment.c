// What each side must change, for a build to hit another machine's results.
#include "bzwhy/viewer/team.h"
#include "wording.h"

static const char *say_side(const Wording *w, Side side, const char *name) {
    return side == SIDE_HERE    ? "this machine"
           : side == SIDE_THERE ? name
                                : say(w, "both this machine and %s", name);
}

static const char *say_removals(const Wording *w, const OptionList *options, const Build *build) {
    Strings each = {0};
    vec_each (option, options) {
        const char *place = say_option_place(w, build, *option);
        arena_push(w->arena, &each,
                   say(w, "%s%s%s%s", (*option)->text, *place ? " (" : "", place + (*place != '\0'),
                       *place ? ")" : ""));
    }
    return say_list(w, each, each.count);
}

// A line in the workspace's file would reach the other side too, which then had the option twice.
static const char *say_option_edits(const Wording *w, const Alignment *alignment,
                                    const char *name) {
    const Run *theirs = w->diagnosis->before ? w->diagnosis->before : w->found->before;
    Text text = {0};
    if (alignment->remove_there.count)
        text_printf(&text, "On %s, remove %s: no other machine can match that. ", name,
                    say_removals(w, &alignment->remove_there, &theirs->build));
    if (alignment->remove_here.count)
        text_printf(&text, "On this machine, remove %s. ",
                    say_removals(w, &alignment->remove_here, &w->run->build));
    if (alignment->bazelrc.count && alignment->add_to == SIDE_HERE)
        text_add(&text, str("On this machine, add to ~/.bazelrc: "));
    else if (alignment->bazelrc.count)
        text_printf(&text, "On %s, add to its rc file: ", name);
    text_truncate(&text, text.size - (text.size > 0));
    return text_finish(&text, w->arena);
}

static const char *say_advice(const Wording *w, const Alignment *alignment,
                              const Abstract *theirs) {
    const char *name = theirs->name, *side = say_side(w, alignment->side, name);
    const char *usual = w->cause->fix.text ? w->cause->fix.text : "";
    switch (alignment->advice) {
    case ADVICE_OPTIONS:
        return say_option_edits(w, alignment, name);
    case ADVICE_AS_ABOVE:
        return "The change of options above covers this too.";
    case ADVICE_OWN_WORK:
        return say(w, "None needed: %s has not built these sources.", name);
    case ADVICE_BUILD_FILES:
        return "None needed if a BUILD or .bzl file differs: no option does. Otherwise a rule asks "
               "something of the machine.";
    case ADVICE_STRICT_ENVIRONMENT:
        return say(
            w, "On %s, give actions a fixed PATH. Commit this to the workspace's .bazelrc:", side);
    case ADVICE_SAME_PATH:
        return say(w, "On %s: %s", side, usual);
    case ADVICE_FIXED_VALUE:
        return say(w,
                   "On %s, stop passing the variable to actions, or give it one fixed value in the "
                   "workspace's .bazelrc.",
                   side);
    case ADVICE_SAME_SETTING:
        return say(w, "On this machine, use the setting that %s has%s", name,
                   alignment->bazelrc.count ? ", in ~/.bazelrc:" : ".");
    case ADVICE_SAME_TOOLS:
        return say(w,
                   "On this machine, use the tools that %s has. A toolchain that the workspace "
                   "downloads keeps all machines alike.",
                   name);
    case ADVICE_SAME_BAZEL:
        return say(w,
                   "On this machine, use Bazel %s, as %s does. A .bazelversion file keeps all "
                   "machines alike.",
                   theirs->bazel_version, name);
    case ADVICE_BUILD_THESE:
        return say(w, "On %s, build these targets too, unless they are new.", name);
    case ADVICE_UPLOAD:
        return say(w, "On %s, remove --noremote_upload_local_results.", name);
    case ADVICE_READ_CACHE:
        return say(
            w, "On this machine, use the --remote_cache of %s, without --noremote_accept_cached.",
            name);
    case ADVICE_LARGER_CACHE:
        return "On the server, raise --max-size. `bzwhy fleet` says how far.";
    case ADVICE_NOT_HELD:
        return say(w,
                   "Build again: %s may not have finished. If it still misses, check that both use "
                   "one cache URL, and look for Bazel's \"Remote Cache\" warnings on both.",
                   name);
    default:
        return alignment->side ? say(w, "On %s: %s", side, usual) : w->cause->fix.text;
    }
}

static void say_gain(Wording *w, const Alignment *alignment, const char *name) {
    const char *when =
        alignment->side & SIDE_THERE ? say(w, ", once %s has built again", name) : "";
    Figure hits = units_of(alignment->hits, "hit");
    if (alignment->hits && alignment->hits == alignment->sole_hits)
        say_detail(w, "The fix gains %s%s.", hits.text, when);
    else if (alignment->hits)
        say_detail(w, "The fix gains %s with the other fixes, and %s alone%s.", hits.text,
                   units_count(alignment->sole_hits).text, when);
}

static const char *say_aligned_verdict(const Wording *w, const Alignments *all) {
    static const char *const kinships[] = {[KIN_SAME_COMMIT] = "the same commit",
                                           [KIN_ANCESTOR] = "the nearest ancestor",
                                           [KIN_SOURCES] = "the most sources in common"};
    const Explanation *found = w->found;
    const char *name = all->closest->name;
    const char *compared = say(w, "Compared with %s on %s (%s).", found->before->name,
                               all->closest->machine, kinships[all->kinship]);
    if (found->target || !found->reran.spawns)
        return say(w, "%s %s", say_verdict(w), compared);
    const char *gain = all->hits ? say(w, "Changes on %s gain %s.", say_side(w, all->sides, name),
                                       units_of(all->hits, "hit").text)
                                 : "No setting would gain a hit.";
    return say(w, "%s of %s missed the results of %s. %s %s", units_count(found->reran.spawns).text,
               units_of(found->actions.count, "action").text, name, gain, compared);
}

void report_align(Report *report, const Alignments *alignments) {
    static const char *const sides[] = {"neither", "here", "there", "both"};
    Wording w = {.arena = &report->arena, .found = report->found, .run = report->found->after};
    const Abstract *theirs = alignments->closest;
    report->verdict = say_aligned_verdict(&w, alignments);
    for (size_t i = 0; i < report->causes.count; i++) {
        const Alignment *alignment = &alignments->alignments[i];
        w.cause = &report->causes.items[i];
        w.diagnosis = w.cause->diagnosis;
        Fix *fix = &w.cause->fix;
        bool keeps_lines =
            alignment->advice == ADVICE_USUAL || alignment->advice == ADVICE_SAME_PATH;
        *fix = (Fix){say_advice(&w, alignment, theirs),
                     keeps_lines ? fix->bazelrc : alignment->bazelrc, sides[alignment->side],
                     alignment->hits};
        say_gain(&w, alignment, theirs->name);
    }
    if (!alignments->reads_cache)
        arena_push(w.arena, &report->warnings,
                   (Notice){"no_remote_cache",
                            "This build read no remote cache. No fix gives a hit until it does."});
    if (!theirs->uploads)
        arena_push(
            w.arena, &report->warnings,
            (Notice){"not_uploaded",
                     say(&w, "%s does not upload its results. No fix gives a hit until it does.",
                         theirs->name)});
}
