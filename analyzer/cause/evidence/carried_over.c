// An input was rebuilt by an earlier build that stopped short of its users: one of a single
// library, or one that failed. What made that build run is then the cause here too.
#include "../past.h"
#include "bzwhy/base/map.h"
#include "evidence.h"

static void index_writers(const Inquiry *inquiry, Map *writers) {
    for (const Run *run = inquiry->diff->runs; run < inquiry->after; run++) {
        if (!build_same_place(&run->build, &inquiry->after->build))
            continue;
        vec_each (spawn, &run->spawns)
            for (uint32_t i = 0; spawn->run_number && i < spawn->produced.count; i++) {
                const File *file = &run->files.items[spawn->produced.items[i]];
                *map_slot(writers, map_pair(file->path, file->digest)) = spawn->run_number;
            }
    }
}

// The latest build that wrote one of the group's files, if each was written by some recorded build.
// `agree` says whether those builds all had one cause, and the same.
static const Build *find_writer(const Group *group, bool *agree) {
    Map writers = {0};
    index_writers(group->inquiry, &writers);
    const Build *latest = NULL, *writer = NULL;
    *agree = true;
    vec_each (finding, &group->findings) {
        const Difference *what = &(*finding)->what;
        uint32_t number = map_get(&writers, map_pair(what->name, what->after));
        if (!writer || writer->number != number)
            writer = timeline_find(group->inquiry->options->timeline, number);
        if (!writer || what->before == ABSENT) {
            latest = NULL;
            break;
        }
        uint64_t fingerprint = writer->summary.only_fingerprint;
        *agree &= fingerprint && (!latest || fingerprint == latest->summary.only_fingerprint);
        latest = latest && latest > writer ? latest : writer;
    }
    map_close(&writers);
    return latest;
}

Support carried_over_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    bool agree;
    const Build *writer = group->kind == CAUSE_GENERATED && past_is_known(group->inquiry)
                              ? find_writer(group, &agree)
                              : NULL;
    if (!writer)
        return SUPPORT_NONE;
    *proposal = proposal_recast(group, shown, REASON_CARRIED_OVER);
    proposal->earlier = writer;
    if (agree) {
        proposal->kind = writer->summary.only_kind;
        proposal->fingerprint = writer->summary.only_fingerprint;
    }
    if (proposal->kind == CAUSE_SOURCE)
        proposal->remedy.kind = REMEDY_INTENDED;
    return SUPPORT_INDIRECT;
}
