// A team's report as JSON. Scripts read it, so fields are added but never changed.
#include <inttypes.h>

#include "bzwhy/base/json_text.h"
#include "bzwhy/viewer/team.h"

static json_t *text_json(const char *text) {
    return text && *text ? json_text_string(str(text)) : json_null();
}

static json_t *with_cost(json_t *object, Cost cost) {
    json_object_set_new(object, "spawns", json_integer(cost.spawns));
    json_object_set_new(object, "seconds", json_real((double)cost.millis / 1000));
    return object;
}

static json_t *build_json(const Abstract *build) {
    return json_pack("{so so so so sI}", "id", text_json(build->id), "name", text_json(build->name),
                     "machine", text_json(build->machine), "commit", text_json(build->commit),
                     "time", (json_int_t)(build->finished / 1000));
}

json_t *view_abstract_json(const Abstract *abstract) {
    json_t *object = with_cost(build_json(abstract), abstract->ran);
    json_t *more =
        json_pack("{so so so so sb sI so}", "branch", text_json(abstract->branch), "command",
                  text_json(abstract->command), "bazel_version", text_json(abstract->bazel_version),
                  "metadata", json_text_strings(&abstract->metadata), "failed", abstract->failed,
                  "cache_hits", (json_int_t)abstract->hits, "cause",
                  text_json(abstract->causes.count ? abstract->causes.items->title : NULL));
    json_object_update_new(object, more);
    return object;
}

static json_t *cause_json(const FleetCause *cause) {
    const AbstractCause *worst = cause->worst;
    json_t *machines = json_array();
    vec_each (machine, &cause->machines)
        json_array_append_new(
            machines,
            with_cost(json_pack("{so}", "name", text_json(machine->name)), machine->cost));
    json_t *fix = *worst->fix ? json_pack("{so so}", "text", text_json(worst->fix), "bazelrc",
                                          json_text_strings(&worst->bazelrc))
                              : json_null();
    return with_cost(json_pack("{ss so so so sI so so so ss so}", "kind",
                               cause_kind_name(worst->kind), "subject", text_json(worst->subject),
                               "title", text_json(worst->title), "fingerprint",
                               json_sprintf("%016" PRIx64, worst->fingerprint), "builds",
                               (json_int_t)cause->builds, "machines", machines, "first",
                               build_json(cause->first), "last", build_json(cause->last), "trend",
                               trend_name(cause->trend), "fix", fix),
                     cause->cost);
}

static json_t *rates_json(const HitRates *rates) {
    json_t *array = json_array();
    vec_each (rate, rates)
        json_array_append_new(array,
                              json_pack("{so sI sI sf}", "name", json_text_string(str(rate->name)),
                                        "hits", (json_int_t)rate->hits, "misses",
                                        (json_int_t)rate->misses, "hit_rate", hit_rate_of(rate)));
    return array;
}

static json_t *eviction_json(const FleetReport *report) {
    const CacheUse *cache = &report->fleet->cache;
    if (!cache->known)
        return json_null();
    json_t *needed = cache->needed_size > cache->max_size
                         ? json_integer((json_int_t)cache->needed_size)
                         : json_null();
    return with_cost(json_pack("{sI sI so so}", "misses", (json_int_t)cache->evicted_misses,
                               "max_size", (json_int_t)cache->max_size, "needed_size", needed,
                               "text", text_json(report->eviction)),
                     report->fleet->evicted);
}

json_t *view_fleet_json(const FleetReport *report) {
    const Fleet *fleet = report->fleet;
    json_t *causes = json_array(), *conflicts = json_array();
    vec_each (cause, &fleet->causes)
        json_array_append_new(causes, cause_json(cause));
    vec_each (conflict, &fleet->cache.conflicts)
        json_array_append_new(conflicts,
                              json_pack("{so so sI sI}", "output", text_json(conflict->path),
                                        "prefix", json_text_string(str(conflict->prefix)), "times",
                                        (json_int_t)conflict->times, "time",
                                        (json_int_t)(conflict->last / 1000)));
    json_t *summary = json_pack(
        "{sI sI sI sf sI sf}", "builds", (json_int_t)fleet->builds, "cache_hits",
        (json_int_t)fleet->hits, "reran", (json_int_t)fleet->ran.spawns, "seconds",
        (double)fleet->ran.millis / 1000, "avoidable_spawns", (json_int_t)fleet->avoidable.spawns,
        "avoidable_seconds", (double)fleet->avoidable.millis / 1000);
    return json_pack("{si so so so so so so so so}", "schema", 1, "verdict",
                     text_json(report->report.verdict), "summary", summary, "causes", causes,
                     "conflicts", conflicts, "machines", rates_json(&fleet->machines), "tokens",
                     rates_json(&fleet->tokens), "prefixes", rates_json(&fleet->prefixes),
                     "eviction", eviction_json(report));
}
