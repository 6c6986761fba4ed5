// Every spawn that ran ends up with a finding of its own, or with a link to one upstream.
#include "bzwhy/base/memory.h"
#include "findings.h"

void findings_collect(Inquiry *inquiry) {
    Collector collector = {
        .inquiry = inquiry,
        .freshness = memory_alloc(inquiry->diff->changes.count, sizeof(Freshness)),
    };
    passed_over_find(&collector);
    new_spawns_find(&collector);
    dependencies_find(&collector);
    toolchains_find(&collector);
    input_findings_collect(&collector);
    spawn_findings_collect(&collector);
    inferred_links_follow(inquiry);
    history_findings_collect(&collector);

    free(collector.freshness);
    map_close(&collector.settled_by_variable);
    map_close(&collector.run_by_variable);
    map_close(&collector.finding_by_hash);
    vec_close(&collector.is_new);
    vec_close(&collector.new_reader_by_path);
    vec_close(&collector.source_by_object);
    vec_close(&collector.new_source_by_spawn);
    owners_close(&collector.owners);
    vec_close(&collector.finding_by_spawn);
    vec_close(&collector.finding_by_change);
    vec_close(&collector.finding_by_target[false]);
    vec_close(&collector.finding_by_target[true]);
    vec_close(&collector.twin_by_spawn);
    vec_close(&collector.was_dropped);
    vec_close(&collector.languages_by_program);
    map_close(&collector.replaced_toolchains);
}
