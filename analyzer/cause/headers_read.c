#include "headers_read.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"

HeadersRead headers_read_find(const Inquiry *inquiry) {
    const Run *run = inquiry->after;
    HeadersRead reads = {
        .includes = {.output_base = inquiry->options->output_base, .pool = run->pool},
        .groups = memory_alloc(inquiry->action_count, sizeof *reads.groups),
        .known = memory_alloc(inquiry->action_count, sizeof *reads.known)};
    for (uint32_t i = 0; reads.includes.output_base && i < inquiry->action_count; i++) {
        const Spawn *spawn = inquiry->actions[i].spawn;
        reads.known[i] = includes_are_discovered(run, spawn) && !spawn_failed(spawn) &&
                         includes_find(&reads.includes, run, spawn, &reads.groups[i]);
    }
    return reads;
}

void headers_read_close(HeadersRead *reads) {
    includes_close(&reads->includes);
    free(reads->groups);
    free(reads->known);
}

// Only an edited header can go unread: one that comes or goes changes the compile in other ways.
void headers_read_sift(const Inquiry *inquiry, const HeadersRead *reads, const uint64_t *bits,
                       uint64_t *unread) {
    const Run *run = inquiry->after;
    uint64_t *by_path = memory_alloc(run->pool->entries.count, sizeof *by_path);
    uint64_t *by_group = memory_alloc(reads->includes.cache.stretches.count, sizeof *by_group);
    uint64_t others = 0;
    for (size_t i = 0; i < inquiry->findings.count; i++) {
        const Difference *what = &inquiry->findings.items[i].what;
        if (!bits[i])
            continue;
        by_path[what->name] |= bits[i];
        if (CAME_OR_WENT(what) || !c_file_is_code(run_str(run, what->name)))
            others |= bits[i];
    }
    vec_each (link, &run->symlinks)
        by_path[link->path] |= by_path[link->target];
    for (uint32_t group = 0; group < reads->includes.cache.stretches.count; group++) {
        List paths = includes_group(&reads->includes, group);
        vec_each (path, &paths)
            by_group[group] |= by_path[*path];
    }
    for (uint32_t i = 0; i < inquiry->action_count; i++) {
        uint64_t read = reads->known[i]
                            ? others | by_path[spawn_main_source(run, inquiry->actions[i].spawn)]
                            : UINT64_MAX;
        vec_each (group, &reads->groups[i])
            read |= by_group[*group];
        unread[i] = ~read;
    }
    free(by_path);
    free(by_group);
}
