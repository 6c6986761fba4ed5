#include "recall.h"

#include "bzwhy/bazel/option_reach.h"

enum { COMMAND_COLUMNS = 60 };

bool recall_applies(const Inquiry *inquiry) {
    return inquiry->options->timeline_count && facts_run_number(&inquiry->after->facts);
}

Timeline recall_timeline(const Inquiry *inquiry) {
    return (Timeline){inquiry->options->timeline, inquiry->options->timeline_count};
}

// A layer of a baseline has the facts of its latest build, which may not be the spawn's.
const Facts *recall_baseline(const Scope *scope) {
    const Action *action = &scope->inquiry->report->actions.items[scope->spawns.items[0]];
    if (!action->baseline)
        return NULL;
    const Facts *own = timeline_find(recall_timeline(scope->inquiry), action->baseline->run_number);
    return own ? own : &action->baseline_run->facts;
}

bool recall_is_unchanged(const Scope *scope) {
    return scope->cause->kind == CAUSE_SAME_KEY &&
           scope->findings.items[0]->what.kind == DIFFERENCE_NONE;
}

static Str targets_of(const Facts *facts) {
    return str(facts->values[FACT_TARGETS] ? facts->values[FACT_TARGETS] : "");
}

// Whether `patterns` has `target`, or a pattern such as //app/... that holds it.
static bool lists_target(Str patterns, Str target) {
    while (patterns.size) {
        Str pattern = str_cut(&patterns, '\n');
        if (str_equal(pattern, target))
            return true;
        if (!str_ends(pattern, "/..."))
            continue;
        Str folder = {pattern.data, pattern.size - strlen("/...")};
        if (target.size >= folder.size && str_equal((Str){target.data, folder.size}, folder) &&
            (target.size == folder.size || strchr("/:", target.data[folder.size])))
            return true;
    }
    return false;
}

static bool built_targets_of(const Facts *earlier, const Facts *now) {
    Str built = targets_of(earlier);
    Str wanted = targets_of(now);
    if (str_contains(built, "\n-") || !wanted.size)
        return wanted.size && str_equal(built, wanted);
    while (wanted.size)
        if (!lists_target(built, str_cut(&wanted, '\n')))
            return false;
    return true;
}

// Status 3 is that of a build whose tests then failed, and `run` leaves none.
static bool succeeded(const Facts *facts) {
    const char *status = facts->values[FACT_EXIT_CODE];
    return !status || str_is_one_of(str(status), "0 3");
}

const Facts *recall_last_success(const Inquiry *inquiry, const Facts *then) {
    const Facts *now = &inquiry->after->facts;
    Timeline past = timeline_between(recall_timeline(inquiry), NULL, now);
    while (past.count) {
        const Facts *facts = &past.items[--past.count];
        if (facts_run_number(facts) != facts_run_number(now) && facts_same_place(facts, now) &&
            succeeded(facts) && built_targets_of(facts, now) && options_are_equivalent(facts, then))
            return facts;
    }
    return NULL;
}

const char *recall_position(Inquiry *inquiry, const Facts *facts) {
    Timeline timeline = recall_timeline(inquiry);
    const Facts *listed = timeline_find(timeline, facts_run_number(facts));
    return listed ? say(inquiry, "@%td", timeline.items + timeline.count - listed) : "an old build";
}

// Long commands are told apart by their options, so the targets go first.
static const char *say_command(Inquiry *inquiry, const Facts *facts) {
    Str line = str(facts->values[FACT_COMMAND_LINE]);
    if (line.size <= COMMAND_COLUMNS)
        return line.data;
    Text kept = {0};
    bool dropped = false;
    while (line.size) {
        Str word = str_cut(&line, ' ');
        if (lists_target(targets_of(facts), word))
            dropped = true;
        else
            text_printf(&kept, "%s%.*s", kept.size ? " " : "", STR_ARG(word));
    }
    const char *brief = say_brief(inquiry, text_str(&kept), COMMAND_COLUMNS);
    text_close(&kept);
    return dropped ? say(inquiry, "%s …", brief) : brief;
}

const char *recall_name(Inquiry *inquiry, const Facts *facts) {
    const char *place = recall_position(inquiry, facts);
    if (!facts->values[FACT_COMMAND_LINE])
        return place;
    return say(inquiry, "`bazel %s` (%s)", say_command(inquiry, facts), place);
}

void recall_drop_detail(const Scope *scope, const char *start) {
    Strings *details = &scope->cause->details;
    size_t kept = 0;
    vec_each (detail, details)
        if (!str_starts(str(*detail), start))
            details->items[kept++] = *detail;
    details->count = kept;
}
