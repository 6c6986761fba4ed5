#include "refetches.h"

#include "bzwhy/base/os.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/history/repositories.h"
#include "bzwhy/model/mask.h"

void refetches_prepare(History *history, Job *job) {
    Secrets secrets;
    redact_start(history, &secrets);
    for (char **entry = environ; *entry; entry++) {
        Str value = str(*entry), key = str_cut(&value, '=');
        const char *name = arena_str(&history->arena, key);
        secrets_learn(&secrets, key, value);
        if (shell_get(name))
            vec_push(&job->client, (Variable){name, shell_get(name)});
    }
    vec_each (variable, &job->client)
        variable->value = mask_named(variable->name, variable->value, &secrets, &history->arena);
    secrets_close(&secrets);
}

// A container's output base is not on this machine, and its job has no environment.
void refetches_record(History *history, const Job *job, Build *build) {
    if (!job->client.count || !build->output_base || !build->workspace)
        return;
    RepositoryWatch *watch =
        repositories_open(history, build->output_base, build->workspace, WATCH_AND_STORE);
    repositories_observe(watch, build, &job->client, job->entry.finished);
    repositories_close(watch);
}

Refetches refetches_predict(History *history, const Job *job) {
    const Build *build = &job->entry.build;
    if (!history->baseline || !build->output_base || !build->workspace)
        return (Refetches){0};
    RepositoryWatch *watch =
        repositories_open(history, build->output_base, build->workspace, WATCH_ONLY);
    Refetches outdated = repositories_outdated(watch, build, &job->client, &history->arena);
    repositories_close(watch);
    return outdated;
}
