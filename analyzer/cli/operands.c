#include "operands.h"

#include <time.h>

#include "bzwhy/base/units.h"
#include "bzwhy/history/logged.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/record/current_history.h"
#include "bzwhy/record/git_history.h"
#include "cli.h"

static bool read_one(Operands *operands, const char *operand, Progress *progress, Error *error) {
    Pool *pool = &operands->pool;
    if (!history_is_operand(operand))
        return read_run(operand, runs_add(&operands->recalled, pool, operand), progress, error);
    const HistoryEntry *entry = history_find(&operands->history, operand, error);
    return entry && logged_load(&operands->history, entry, pool, &operands->recalled, error);
}

// An output base stands for its builds, unless it is compared with other evidence.
static bool names_output_base(EvidenceRequest request) {
    for (size_t i = 1; i < request.count; i++)
        if (!history_is_operand(request.operands[i]))
            return false;
    return request.count && server_log_last_written(request.operands[0]);
}

static bool recall(Operands *operands, EvidenceRequest request, OperandUse use, Error *error) {
    History *history = &operands->history;
    bool show_secrets = use == USE_TO_EXPLAIN_WITH_SECRETS;
    bool ok;
    if (use != USE_TO_SHOW && names_output_base(request)) {
        ok = history_open_base(history, *request.operands++, show_secrets, error);
        request.count--;
    } else {
        ok = history_open(history, show_secrets, error);
    }
    if (!ok ||
        (request.cache && !caches_add(&operands->evidence.caches, request.cache, NULL, error)))
        return false;
    if (request.count <= 1) {
        const HistoryEntry *entry =
            history_find(history, request.count ? request.operands[0] : NULL, error);
        if (entry && !request.count)
            entry = operands->chosen = logged_find_last_build(history);
        return entry && logged_recall(history, entry, &operands->pool, &operands->recalled, error);
    }
    for (size_t i = 0; i < request.count; i++)
        if (!read_one(operands, request.operands[i], request.progress, error))
            return false;
    return true;
}

bool operands_open(Operands *operands, EvidenceRequest request, OperandUse use, Error *error) {
    *operands = (Operands){0};
    pool_init(&operands->pool);
    if (!docker_copies_open(&operands->copies, request.operands, request.count, error))
        return false;
    request.operands = operands->copies.paths.items;
    operands->uses_history =
        request.count == 0 || (use != USE_TO_SHOW && names_output_base(request));
    for (size_t i = 0; i < request.count; i++)
        operands->uses_history |= history_is_operand(request.operands[i]);
    bool ok;
    if (operands->uses_history) {
        ok = recall(operands, request, use, error);
        history_release(&operands->history);
        operands->runs = operands->recalled.items;
        operands->count = operands->recalled.count;
    } else {
        ok = evidence_open(&operands->evidence, request, &operands->pool, error);
        operands->runs = operands->evidence.runs.items;
        operands->count = operands->evidence.runs.count;
    }
    if (!ok)
        return error_set(error, "%s", docker_copies_rename(&operands->copies, error->message));
    for (Run *run = operands->runs; run < operands->runs + operands->count; run++)
        run->name = docker_copies_rename(&operands->copies, run->name);
    return true;
}

void operands_close(Operands *operands) {
    runs_close(&operands->recalled);
    if (operands->uses_history)
        history_close(&operands->history);
    evidence_close(&operands->evidence);
    pool_close(&operands->pool);
    docker_copies_close(&operands->copies);
}

static bool load_contents(void *context, Str digest, size_t limit, Text *bytes) {
    Operands *operands = context;
    const Contents *kept = &operands->kept;
    return (kept->load && kept->load(kept->context, digest, limit, bytes)) ||
           caches_load(&operands->evidence.caches, digest, limit, bytes);
}

void operands_inform(Operands *operands, ExplainOptions *options) {
    if (operands->uses_history)
        history_inform(&operands->history, options);
    // What was recorded has only seals to show, and a log must not differ from it in that.
    if (operands->uses_history && options->show_secrets && redact_read_key(&operands->history)) {
        Secrets secrets;
        redact_start(&operands->history, &secrets);
        mask_runs(operands->runs, operands->count, &secrets);
        secrets_close(&secrets);
    }
    if (operands->uses_history && operands->count) {
        const Build *build = &operands->runs[operands->count - 1].build;
        options->find_commits = git_find_checked_out_commits;
        if (history_is_last_ran(&operands->history, build) && !build->container.id)
            options->output_base = build->output_base;
    }
    operands->kept = options->contents;
    options->contents = (Contents){load_contents, operands};
}

static bool has_later_gap(const Operands *operands) {
    const HistoryEntry *entry = operands->chosen;
    for (size_t i = 1; entry && i < history_position(&operands->history, entry); i++)
        if (history_is_gap(&entry[i]))
            return true;
    return false;
}

const char *operands_missing(const Operands *operands) {
    if (has_later_gap(operands))
        return "a later build was not captured";
    return operands->history.baseline_pruned ? "some of the earlier builds were pruned" : NULL;
}

// Its position, or 0.
static size_t find_last_work(const History *history, const HistoryEntry *entry) {
    while (entry-- > history->entries.items)
        if (entry->ran.spawns)
            return history_position(history, entry);
    return 0;
}

void operands_note_choice(const Operands *operands) {
    const History *history = &operands->history;
    const HistoryEntry *entry = operands->chosen;
    if (history->repair)
        cli_note("%s", history->repair);
    if (history->elsewhere)
        cli_note("no build is recorded here; using those of %s", history->project);
    if (history->baseline_pruned)
        cli_note("some of the earlier builds were pruned, so this has less to compare with than "
                 "`bzwhy history` had");
    if (history->reconstruction && reconstruction_is_behind(history->reconstruction))
        cli_note("a command is running that Bazel has not logged yet; ask again in a few seconds");
    if (!entry)
        return;
    const char *line = history->timeline.items[entry - history->entries.items].command_line;
    Arena arena = {0};
    int64_t seconds = (int64_t)time(NULL) - entry->finished / 1000;
    size_t position = history_position(history, entry);
    const char *since = position > 1 ? "; later builds ran nothing" : "";
    if (has_later_gap(operands))
        since = "; a later build was not captured (see `bzwhy history`)";
    const char *when = seconds < 60
                           ? "just now"
                           : arena_printf(&arena, "%s ago", units_duration(seconds * 1000).text);
    if (operands->runs[operands->count - 1].running)
        when = "running now";
    size_t worked = entry->ran.spawns ? 0 : find_last_work(history, entry);
    cli_note("@%zu, `bazel %s`, %s%s%s", position, line ? line : "...", when, since,
             worked ? arena_printf(&arena, "; the last to run actions was @%zu", worked) : "");
    arena_close(&arena);
}
