// Bazel runs a failed test again if it is marked flaky, and logs each attempt as a spawn.
#include "bzwhy/base/map.h"
#include "bzwhy/rules/spawn.h"
#include "inquiry.h"

void retries_find(const Run *run, Indexes *attempt_before) {
    Map failed_by_output = {0};
    for (uint32_t i = 0; i < run->spawns.count; i++) {
        const Spawn *spawn = &run->spawns.items[i];
        if ((!failed_by_output.count && !spawn_failed(spawn)) || !spawn->outputs.count ||
            !spawn_is_test(run, spawn) || spawn_is_test_report(run, spawn))
            continue;
        Id output = spawn_main_output(run, spawn);
        *indexes_at(attempt_before, i) = map_get(&failed_by_output, output);
        if (spawn_failed(spawn))
            *map_slot(&failed_by_output, output) = i + 1;
    }
    map_close(&failed_by_output);
}
