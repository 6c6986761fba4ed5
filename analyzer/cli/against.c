#include "against.h"

#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/record/team_server.h"
#include "bzwhy/team/against.h"
#include "lone_run.h"

// A server that nobody asked about must not hold up the answer.
enum { ASKED_MILLIS = 120000, UNASKED_MILLIS = 10000, UNASKED_LISTING_MILLIS = 4000 };

static int compare(const char *name, const char *operand, ReportOptions *options) {
    LoneRun lone;
    TeamServer server;
    Arena arena = {0};
    Error error;
    int status = -1;
    bool ok = lone_run_open(&lone, operand, &error) &&
              team_server_find(lone.trusted_options, &server, &arena, &error);
    if (ok) {
        Client client;
        Against against;
        client_init(&client, server, name ? ASKED_MILLIS : UNASKED_LISTING_MILLIS);
        ok = against_list(&against, &client, name, &error);
        client.deadline += UNASKED_MILLIS;
        ok =
            ok && against_explain(&against, lone.run, team_find_ancestors(&lone.run->build, &arena),
                                  report_explain_options(options), &error);
        if (ok && (name || lone.is_first || against.alignments.hits)) {
            if (!name)
                cli_note("this build missed the cache at %s; `bzwhy %s` compares it with this "
                         "machine's earlier builds",
                         client.shown_url, lone.run->name);
            options->alignments = &against.alignments;
            status = report_write(&against.explanation, options);
        }
        against_close(&against);
        client_close(&client);
    }
    lone_run_close(&lone);
    arena_close(&arena);
    return ok || !name ? status : cli_fail(&error);
}

int against_report(const char *name, const char *operand, ReportOptions *options) {
    return compare(name, operand, options);
}

int against_report_if_better(const Operands *operands, ReportOptions *options) {
    const HistoryEntry *entry = operands->chosen;
    if (!entry || entry->build.container.id || operands_missing(operands) ||
        !cache_options_find(&entry->build.options, "remote_cache"))
        return -1;
    bool missed = false;
    vec_each (spawn, &operands->runs[operands->count - 1].spawns)
        missed |= spawn->key && !spawn->cache_hit;
    return missed ? compare(NULL, NULL, options) : -1;
}
