// An input was rebuilt by an earlier build that stopped short of its users: one of a single
// library, or one that failed. What made that build run is then the cause here too.
#include "bzwhy/base/map.h"
#include "recall.h"

// The latest build that wrote one of the scope's files, if each was written by some recorded build.
// `agree` says whether those builds all had one cause, and the same.
static const Facts *find_writer(const Scope *scope, bool *agree) {
    const Inquiry *inquiry = scope->inquiry;
    Map writers = {0};
    for (const Run *run = inquiry->diff->runs; run < inquiry->after; run++) {
        if (!facts_same_place(&run->facts, &inquiry->after->facts))
            continue;
        vec_each (spawn, &run->spawns)
            for (uint32_t i = 0; spawn->run_number && i < spawn->produced.count; i++) {
                const File *file = &run->files.items[spawn->produced.items[i]];
                *map_slot(&writers, map_pair(file->path, file->digest)) = spawn->run_number;
            }
    }
    const Facts *latest = NULL;
    const Facts *writer = NULL;
    *agree = true;
    vec_each (finding, &scope->findings) {
        const Difference *what = &(*finding)->what;
        uint32_t number = map_get(&writers, map_pair(what->name, what->after));
        if (!writer || facts_run_number(writer) != number)
            writer = timeline_find(recall_timeline(inquiry), number);
        if (!writer || what->before == ABSENT) {
            latest = NULL;
            break;
        }
        *agree &= writer->values[FACT_CAUSE_TITLE] &&
                  (!latest || facts_agree(writer, latest, FACT_CAUSE_TITLE));
        latest = latest && latest > writer ? latest : writer;
    }
    map_close(&writers);
    return latest;
}

static bool find_kind(const Facts *writer, CauseKind *kind) {
    const char *name = writer->values[FACT_CAUSE_KIND];
    return name && writer->values[FACT_CAUSE_SUBJECT] && cause_kind_parse(str(name), kind);
}

static bool merge_with_same(const Scope *scope, CauseKind kind, const Facts *writer) {
    Inquiry *inquiry = scope->inquiry;
    vec_each (cause, &inquiry->report->causes) {
        if (cause == scope->cause || !cause->subject || cause->kind != kind ||
            !facts_value_is(writer, FACT_CAUSE_SUBJECT, cause->subject))
            continue;
        inquiry_merge(inquiry, scope->cause, cause);
        inquiry_tally(inquiry);
        return true;
    }
    return false;
}

void recall_carried_over(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    bool agree;
    const Facts *writer = cause->kind == CAUSE_GENERATED ? find_writer(scope, &agree) : NULL;
    if (!writer)
        return;
    CauseKind kind;
    bool inherits = agree && find_kind(writer, &kind);
    if (inherits && merge_with_same(scope, kind, writer))
        return;
    const char *input = cause->subject;
    inquiry_reset_cause(cause, inherits ? kind : CAUSE_GENERATED);
    cause->subject = inherits ? say(inquiry, "%s", writer->values[FACT_CAUSE_SUBJECT]) : input;
    cause->title = inherits ? say(inquiry, "%s", writer->values[FACT_CAUSE_TITLE])
                            : "Inputs were rebuilt by an earlier build";
    say_detail(scope, "%s rebuilt %s, and did not get as far as these.",
               recall_name(inquiry, writer),
               scope->findings.count == 1 ? say_brief(inquiry, str(input), 60) : "their inputs");
    cause->fix.text = cause->kind == CAUSE_SOURCE
                          ? "None needed if you meant this change."
                          : say(inquiry, "See `bzwhy %s`.", recall_position(inquiry, writer));
}
