// The build in the Trace Event format, which Perfetto and chrome://tracing open.
#include <jansson.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/rules/spawn.h"
#include "bzwhy/viewer/viewer.h"

enum { PROCESS_CHAIN = 1, PROCESS_ACTIONS = 2, PROCESS_PHASES = 3 };

typedef struct {
    const Report *report;
    const Schedule *schedule;
    Text *out;
    Text name, printable;
    const char *separator;
    int64_t start_millis; // since 1970: what its times count from
} Trace;

static json_t *text_json(Trace *trace, Str text) {
    text_truncate(&trace->printable, 0);
    utf8_add_printable(&trace->printable, text);
    return json_stringn_nocheck(text_str(&trace->printable).data, trace->printable.size);
}

// Events are written one by one, since a tree of them all takes ten times their size.
static void add_event(Trace *trace, json_t *event) {
    char *line = json_dumps(event, JSON_COMPACT);
    if (!line)
        memory_exhausted();
    text_add(trace->out, str(trace->separator));
    text_add(trace->out, str(line));
    trace->separator = ",\n";
    free(line);
    json_decref(event);
}

static void add_name(Trace *trace, const char *what, int process, uint32_t lane, const char *name) {
    add_event(trace, json_pack("{ss ss si sI s{ss}}", "ph", "M", "name", what, "pid", process,
                               "tid", (json_int_t)lane, "args", "name", name));
}

// chrome://tracing knows colours only by the names of its own uses for them.
static const char *colour_of(const Action *action) {
    static const char *const colours[] = {"rail_response", "rail_idle", "detailed_memory_dump",
                                          "thread_state_runnable", "yellow"};
    bool coloured =
        action->reran && action->causes.count && action->causes.items[0] < COUNT_OF(colours);
    return coloured ? colours[action->causes.items[0]] : "grey";
}

static void add_action(Trace *trace, uint32_t index, int process, uint32_t lane) {
    const Report *report = trace->report;
    const Run *run = report->found->after;
    const Action *action = &report->found->actions.items[index];
    const Spawn *spawn = action->spawn;
    // A cache hit may carry the time of the run that filled the cache.
    if (!trace->schedule->lane_by_action.items[index] || spawn->start_millis < trace->start_millis)
        return;
    json_t *causes = json_array();
    const char *category = action->reran ? "other" : "cache_hit";
    if (action->reran && action->causes.count) {
        category = cause_kind_name(report->causes.items[action->causes.items[0]].diagnosis->kind);
        vec_each (cause, &action->causes)
            json_array_append_new(causes,
                                  text_json(trace, str(report->causes.items[*cause].title)));
    }
    text_truncate(&trace->name, 0);
    text_printf(&trace->name, "%s %.*s", run_text(run, spawn->mnemonic),
                STR_ARG(spawn_subject(run, spawn)));
    json_int_t start = spawn->start_millis - trace->start_millis;
    add_event(trace, json_pack("{ss so ss ss si sI sI sI s{so so sb}}", "ph", "X",          //
                               "name", text_json(trace, text_str(&trace->name)),            //
                               "cat", category, "cname", colour_of(action),                 //
                               "pid", process, "tid", (json_int_t)lane,                     //
                               "ts", start * 1000, "dur", (json_int_t)spawn->millis * 1000, //
                               "args", "target", text_json(trace, spawn_owner(run, spawn)), //
                               "causes", causes, "same_outputs", action->same_outputs));
}

static void add_span(Trace *trace, const Span *span, const char *category, uint32_t lane) {
    add_event(trace, json_pack("{ss so ss si sI sI sI}", "ph", "X",         //
                               "name", text_json(trace, str(span->name)),   //
                               "cat", category, "pid", PROCESS_PHASES,      //
                               "tid", (json_int_t)lane,                     //
                               "ts", (json_int_t)span->start_millis * 1000, //
                               "dur", (json_int_t)span->millis * 1000));
}

// Each repository has a lane, as they are fetched side by side.
static void add_phases(Trace *trace, const Build *build) {
    uint32_t lane = PROCESS_PHASES + trace->schedule->lanes;
    if (!build->wall.phases.count)
        return;
    add_name(trace, "process_name", PROCESS_PHASES, 0, "Wall time");
    add_name(trace, "thread_name", PROCESS_PHASES, lane, "Phases");
    vec_each (phase, &build->wall.phases)
        add_span(trace, phase, "phase", lane);
    vec_each (fetch, &build->wall.fetches) {
        add_name(trace, "thread_name", PROCESS_PHASES, ++lane, "Fetch");
        add_span(trace, fetch, "fetch", lane);
    }
}

static int64_t find_start(const Explanation *found) {
    Number typed = found->after->build.wall.start_millis;
    return found->wall.divided && typed.known ? typed.value : found->schedule.start_millis;
}

bool view_can_trace(const Report *report) {
    return report->found->schedule.lanes || report->found->wall.divided ||
           report->found->reran.spawns == 0;
}

void view_trace(const Report *report, const ViewOptions *options, Text *out) {
    Trace trace = {
        .report = report, .schedule = &report->found->schedule, .out = out, .separator = "\n"};
    trace.start_millis = find_start(report->found);
    (void)options; // a trace always holds everything

    text_add(out, str("{\"displayTimeUnit\":\"ms\",\"traceEvents\":["));
    add_name(&trace, "process_name", PROCESS_CHAIN, 0, "Longest chain");
    add_name(&trace, "process_name", PROCESS_ACTIONS, 0, "Actions");
    // Perfetto takes a thread id to be unique across processes.
    add_name(&trace, "thread_name", PROCESS_CHAIN, PROCESS_CHAIN, "Chain");
    for (uint32_t lane = 1; lane <= trace.schedule->lanes; lane++)
        add_name(&trace, "thread_name", PROCESS_ACTIONS, PROCESS_ACTIONS + lane, "Lane");
    vec_each (action, &trace.schedule->chain)
        add_action(&trace, *action, PROCESS_CHAIN, PROCESS_CHAIN);
    for (uint32_t i = 0; i < report->found->actions.count; i++)
        add_action(&trace, i, PROCESS_ACTIONS,
                   PROCESS_ACTIONS + trace.schedule->lane_by_action.items[i]);
    add_phases(&trace, &report->found->after->build);
    text_add(out, str("\n]}\n"));

    text_close(&trace.name);
    text_close(&trace.printable);
}
