#include "bzwhy/viewer/report.h"

#include "wording.h"

#define WORDS_ROW(name, file, ...) word_##file,
static void (*const words[REASON_COUNT])(Wording *) = {REASONS(WORDS_ROW)};

static ChangeRow row_of(const Wording *w, const BuildChange *change) {
    static const char *const names[] = {
        [CHANGE_PROGRAM] = "program",
        [CHANGE_SCRIPT] = "command",
        [CHANGE_ORDER] = "order",
        [CHANGE_DIRECTORY] = "configuration",
        [CHANGE_USER] = "user",
        [CHANGE_WORKSPACE] = "workspace",
        [CHANGE_OUTPUT_BASE] = "output_base",
        [CHANGE_CONTAINER] = "container",
        [CHANGE_IMAGE] = "container_image",
        [CHANGE_TOOL] = NULL,
    };
    ChangeRow row = {names[change->kind] ? names[change->kind] : change->name, change->before,
                     change->after};
    if (change->kind == CHANGE_OPTION)
        row.name = say(w, "--%s", change->name);
    if (change->kind == CHANGE_EXIT_CODE)
        row = (ChangeRow){row.name, say(w, "exit code %s", row.before),
                          say(w, "exit code %s", row.after)};
    return row;
}

static void list_rows(Wording *w) {
    vec_each (change, &w->diagnosis->changes)
        arena_push(w->arena, &w->cause->changes, row_of(w, change));
    vec_each (package, &w->diagnosis->packages) {
        const char *name = say(w, "%s%s in %s", package->name[0] == '@' ? "" : "//", package->name,
                               package->configuration);
        arena_push(w->arena, &w->cause->shares, (CostRow){name, package->cost});
    }
}

static void word_cause(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    list_rows(w);
    say_reach(w);
    say_leading_notes(w);
    words[diagnosis->reason](w);
    say_refetches(w);
    // An argument, a variable's value or a directory can be the empty string.
    if (!w->cause->subject || !*w->cause->subject)
        w->cause->subject = "''";
    say_option_ties(w);
    say_time_outside_actions(w);
    say_trailing_notes(w);
    say_efficiency(w);
    say_example(w);
    say_remedy(w);
}

void report_init(Report *report, const Explanation *explanation, const Headlines *headlines) {
    static const Headlines none;
    *report = (Report){.found = explanation};
    Wording w = {.arena = &report->arena,
                 .found = explanation,
                 .run = explanation->after,
                 .headlines = headlines ? headlines : &none};
    report->timing = say_wall(&w);
    report->verdict = say_verdict(&w);
    vec_each (warning, &explanation->warnings)
        arena_push(w.arena, &report->warnings, say_warning(&w, warning));
    vec_each (diagnosis, &explanation->diagnoses) {
        arena_push(w.arena, &report->causes, (Cause){.diagnosis = diagnosis});
        w.diagnosis = diagnosis;
        w.cause = vec_last(&report->causes);
        word_cause(&w);
    }
}

int64_t report_millis(const Report *report, const Cause *cause) {
    const Diagnosis *diagnosis = cause->diagnosis;
    int64_t wall = wall_sum(diagnosis->wall_millis), own = diagnosis->cost.total.millis;
    return report->found->wall.known || !own ? wall : own;
}

double report_share(const Report *report, const Cause *cause) {
    const Explanation *found = report->found;
    int64_t whole = found->wall.known ? found->wall.millis : found->reran.millis;
    double part = (double)report_millis(report, cause);
    if (!whole && cause->diagnosis->cost.total.spawns)
        whole = found->reran.spawns, part = cause->diagnosis->cost.total.spawns;
    return part < (double)whole ? part / (double)whole : 1;
}

void report_close(Report *report) {
    arena_close(&report->arena);
}
