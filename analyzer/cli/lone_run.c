#include "lone_run.h"

#include "bzwhy/read/read.h"
#include "bzwhy/record/current_history.h"
#include "bzwhy/record/publishing.h"

static bool recall(LoneRun *lone, const char *operand, Error *error) {
    History history;
    const HistoryEntry *entry =
        history_open(&history, false, error) ? history_find(&history, operand, error) : NULL;
    bool ok = entry && history_load(&history, entry, &lone->pool, &lone->runs, error);
    if (ok) {
        lone->run = lone->runs.items;
        lone->run->name = arena_strdup(&lone->run->arena, lone->run->name);
        lone->trusted_options = entry->build.container.id ? NULL : &lone->run->build.options;
        lone->is_first = true;
        vec_each (cause, &entry->causes)
            lone->is_first &= cause_is_first_run(cause->kind);
    }
    history_close(&history);
    return ok;
}

bool lone_run_open(LoneRun *lone, const char *operand, Error *error) {
    *lone = (LoneRun){0};
    pool_init(&lone->pool);
    if (!operand || history_is_operand(operand))
        return recall(lone, operand, error);
    lone->run = runs_add(&lone->runs, &lone->pool, operand);
    if (!read_run(operand, lone->run, NULL, error))
        return false;
    publishing_describe(lone->run);
    return true;
}

void lone_run_close(LoneRun *lone) {
    runs_close(&lone->runs);
    pool_close(&lone->pool);
}
