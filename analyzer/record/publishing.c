#include "bzwhy/record/publishing.h"

#include <unistd.h>

#include "bzwhy/base/getenv.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/base/units.h"
#include "bzwhy/history/archive.h"
#include "bzwhy/record/team_server.h"
#include "bzwhy/team/publish.h"
#include "git.h"

enum { USUAL_MILLIS = 60000 };

const char *publishing_name(void) {
    return getenv_or("BZWHY_PUBLISH", NULL);
}

int64_t publishing_millis(void) {
    const char *limit = getenv_or("BZWHY_PUBLISH_TIMEOUT", NULL);
    int64_t millis;
    return limit && units_parse_duration(limit, &millis) && millis < INT32_MAX / 2 ? millis
                                                                                   : USUAL_MILLIS;
}

void publishing_describe(Run *run) {
    const char *directory = real_path(".", &run->arena);
    if (!run->build.git_commit && directory)
        git_describe(directory, &run->build);
}

bool publishing_send(const char *name, TeamServer server, Run *run, Text *link, Error *error) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    Client client;
    client_init(&client, server, publishing_millis());
    Number started = run->build.start_seconds;
    Publication publication = {.name = name,
                               .machine = getenv_or("BZWHY_MACHINE", host),
                               .finished =
                                   started.known ? started.value * 1000 : units_now_millis(),
                               .ancestors = team_find_ancestors(&run->build, &client.arena)};
    bool ok = publish_run(&client, &publication, run, link, error);
    client_close(&client);
    return ok;
}

const char *publishing_outcome(const char *link, const Error *error, Arena *arena) {
    return link ? arena_printf(arena, "published as %s: %s", publishing_name(), link)
                : arena_printf(arena, "this build was not published: %s", error->message);
}

const char *publishing_send_job(History *history, const char *job, const Options *options) {
    Pool pool;
    Runs runs = {0};
    TeamServer server;
    Text link = {0};
    Error error;
    bool ok = error_set(&error, "it could not be recorded");
    pool_init(&pool);
    vec_each (entry, &history->entries)
        if (strcmp(entry->job, job) == 0)
            ok = history_load(history, entry, &pool, &runs, &error);
    history_release(history);
    ok = ok && team_server_find(options, &server, &history->arena, &error) &&
         publishing_send(publishing_name(), server, runs.items, &link, &error);
    const char *line = publishing_outcome(ok ? link.data : NULL, &error, &history->arena);
    text_close(&link);
    runs_close(&runs);
    pool_close(&pool);
    return line;
}
