// The report as JSON. Scripts read it, so fields are added but never changed; see docs/explain.md.
#include <inttypes.h>
#include <jansson.h>

#include "bzwhy/base/json_text.h"
#include "bzwhy/rules/spawn.h"
#include "bzwhy/viewer/viewer.h"

enum { SCHEMA = 1 };

static json_t *string_json(const char *string) {
    return string ? json_text_string(str(string)) : json_null();
}

static json_t *id_json(const Run *run, Id id) {
    return id ? json_text_string(run_str(run, id)) : json_null();
}

static json_t *seconds_json(const Report *report, int64_t millis) {
    return report->found->timed ? json_real((double)millis / 1000) : json_null();
}

static json_t *wall_json(const Report *report, int64_t millis) {
    return report->found->wall.known ? json_real((double)millis / 1000) : json_null();
}

static json_t *phase_seconds_json(const Report *report, const int64_t *millis) {
    json_t *object = report->found->wall.divided ? json_object() : json_null();
    for (Phase phase = 0; report->found->wall.divided && phase < PHASE_COUNT; phase++)
        json_object_set_new(object, phase_name(phase), wall_json(report, millis[phase]));
    return object;
}

static void set_wall(json_t *object, const Report *report, int64_t millis, const int64_t *phases) {
    json_object_set_new(object, "wall_seconds", wall_json(report, millis));
    json_object_set_new(object, "phase_seconds", phase_seconds_json(report, phases));
}

static json_t *spans_json(const Spans *spans) {
    json_t *array = json_array();
    vec_each (span, spans)
        json_array_append_new(array, json_pack("{so sf sf}", "name", string_json(span->name),
                                               "start", (double)span->start_millis / 1000,
                                               "seconds", (double)span->millis / 1000));
    return array;
}

// Sets PREFIXspawns and PREFIXseconds.
static void set_cost(json_t *object, const Report *report, const char *prefix, Cost cost) {
    char key[32];
    snprintf(key, sizeof key, "%sspawns", prefix);
    json_object_set_new(object, key, json_integer(cost.spawns));
    snprintf(key, sizeof key, "%sseconds", prefix);
    json_object_set_new(object, key, seconds_json(report, cost.millis));
}

static json_t *cause_json(const Report *report, const Cause *cause) {
    json_t *changes = json_array(), *shares = json_array();
    vec_each (change, &cause->changes)
        json_array_append_new(changes, json_pack("{so so so}", "name", string_json(change->name),
                                                 "before", string_json(change->before), "after",
                                                 string_json(change->after)));
    vec_each (share, &cause->shares) {
        json_t *object = json_pack("{so}", "name", string_json(share->name));
        set_cost(object, report, "", share->cost);
        json_array_append_new(shares, object);
    }
    json_t *object = json_pack("{ss so so so}", "kind", cause_kind_name(cause->diagnosis->kind),
                               "subject", string_json(cause->subject), "title",
                               string_json(cause->title), "changes", changes);
    json_object_set_new(object, "confidence",
                        json_string(confidence_name(cause->diagnosis->confidence)));
    json_object_set_new(object, "fingerprint",
                        json_sprintf("%016" PRIx64, cause->diagnosis->fingerprint));
    set_cost(object, report, "", cause->diagnosis->cost.total);
    set_wall(object, report, wall_sum(cause->diagnosis->wall_millis),
             cause->diagnosis->wall_millis);
    set_cost(object, report, "direct_", cause->diagnosis->cost.direct);
    set_cost(object, report, "sole_", cause->diagnosis->cost.sole);
    set_cost(object, report, "wasted_", cause->diagnosis->cost.wasted);
    set_cost(object, report, "tool_", cause->diagnosis->cost.tools);
    json_object_set_new(object, "details", json_text_strings(&cause->details));
    json_object_set_new(object, "shares", shares);
    json_object_set_new(object, "example", json_text_strings(&cause->example));
    json_object_set_new(object, "fix",
                        cause->fix.text
                            ? json_pack("{so so}", "text", string_json(cause->fix.text), "bazelrc",
                                        json_text_strings(&cause->fix.bazelrc))
                            : json_null());
    if (cause->fix.side) {
        json_object_set_new(object, "side", json_string(cause->fix.side));
        json_object_set_new(object, "hits", json_integer(cause->fix.hits));
    }
    return object;
}

static json_t *action_json(const Report *report, const Action *action) {
    const Run *run = report->found->after;
    const Spawn *spawn = action->spawn;
    json_t *causes = json_array();
    vec_each (cause, &action->causes)
        json_array_append_new(causes, json_integer(*cause));
    json_t *upstream = action->upstream == NO_ACTION ? json_null() : json_integer(action->upstream);
    return json_pack("{sI so so so sb sb so so so so}",                                  //
                     "id", (json_int_t)(action - report->found->actions.items),          //
                     "label", id_json(run, spawn->label),                                //
                     "mnemonic", id_json(run, spawn->mnemonic),                          //
                     "output", id_json(run, spawn_main_output(run, spawn)),              //
                     "reran", action->reran, "same_outputs", action->same_outputs,       //
                     "seconds", seconds_json(report, action->reran ? spawn->millis : 0), //
                     "causes", causes, "upstream", upstream,                             //
                     "through", id_json(run, action->through));
}

static json_t *summary_json(const Report *report, bool partial) {
    static const char *const limits[] = {[LIMIT_CHAIN] = "chain", [LIMIT_CORES] = "cores"};
    const Explanation *found = report->found;
    json_t *summary =
        json_pack("{sI sI sI so sb}", "spawns", (json_int_t)found->actions.count, "reran",
                  (json_int_t)found->reran.spawns, "cache_hits", (json_int_t)found->cache_hits,
                  "seconds", seconds_json(report, found->reran.millis), "partial", partial);
    set_wall(summary, report, found->wall.millis, found->wall.phases);
    json_object_set_new(summary, "limit", string_json(limits[found->wall.limit]));
    return summary;
}

static json_t *report_json(const Report *report, bool all) {
    json_t *runs = json_array(), *causes = json_array(), *warnings = json_array();
    bool partial = false;
    for (const Run *run = report->found->runs; run <= report->found->after; run++) {
        partial |= run->partial != NULL;
        json_array_append_new(runs,
                              json_pack("{so ss sI sb}", "name", string_json(run->name), "format",
                                        run->format, "spawns", (json_int_t)run->spawns.count,
                                        "partial", run->partial != NULL));
    }
    vec_each (cause, &report->causes)
        json_array_append_new(causes, cause_json(report, cause));
    vec_each (warning, &report->warnings)
        json_array_append_new(warnings, json_pack("{ss so}", "kind", warning->kind, "text",
                                                  string_json(warning->text)));
    json_t *object = json_pack(
        "{si so so so so so}", "schema", SCHEMA, "verdict", string_json(report->verdict), "summary",
        summary_json(report, partial), "causes", causes, "warnings", warnings, "runs", runs);
    const Build *build = &report->found->after->build;
    json_object_set_new(object, "timing", string_json(report->timing));
    json_object_set_new(object, "phases", spans_json(&build->wall.phases));
    json_object_set_new(object, "fetches", spans_json(&build->wall.fetches));
    if (all || report->found->target) {
        json_t *actions = json_array();
        vec_each (action, &report->found->actions)
            if (!report->found->target || action->selected)
                json_array_append_new(actions, action_json(report, action));
        json_object_set_new(object, "actions", actions);
    }
    return object;
}

void view_json(const Report *report, const ViewOptions *options, Text *out) {
    json_text_add(out, report_json(report, options->all));
}
