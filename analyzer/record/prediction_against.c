// Prices a commit for a fresh machine that has only a team's cache: what differs from the closest
// published build runs, and so does whatever the cache does not hold.
#include "bzwhy/bazel/changes.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/record/git_history.h"
#include "bzwhy/record/prediction.h"
#include "bzwhy/record/team_server.h"
#include "bzwhy/team/against.h"

enum { SERVER_MILLIS = 120000 };

// Another commit's build is all that is known of the actions, so every full one is wanted.
static bool load_closest(Against *against, const Call *call, const char *commit, Pool *pool,
                         Error *error) {
    Run wanted;
    run_init(&wanted, pool, "");
    invocation_describe(&call->invocation, &wanted.build);
    wanted.build.git_commit = commit;
    bool ok =
        against_load(against, &wanted, team_find_ancestors(&wanted.build, &wanted.arena), error);
    run_close(&wanted);
    return ok && (against->closest.kinship != KIN_SOURCES ||
                  error_set(error, "no published build is of this commit or an ancestor; in a "
                                   "shallow clone, `git fetch --unshallow` may help"));
}

// Numbers the builds, and flags as evicted whatever the cache would not give.
static bool prepare_layer(Client *client, const Abstract *abstract, Run *layer, uint32_t number,
                          Error *error) {
    Indexes presence = {0};
    bool ok = client_presence(client, layer, true, &presence, error);
    layer->build.number = number;
    layer->build.summary.ran = abstract->ran;
    layer->build.summary.cache_hits = abstract->hits;
    for (size_t i = 0; ok && i < presence.count; i++) {
        Spawn *spawn = &layer->spawns.items[i];
        bool asked = digest_parse(run_str(layer, spawn->key), &(Digest){0}) &&
                     presence.items[i] != PRESENCE_UNKNOWN;
        spawn->run_number = number;
        spawn->evicted =
            asked ? !presence_is_held(presence.items[i])
                  : !spawn->key || spawn_failed(spawn) || !(abstract->uploads || spawn->cache_hit);
    }
    vec_close(&presence);
    return ok;
}

// A hit does not show how long its action takes, so the pace is that of their largest build.
static Cost find_pace(const Abstracts *abstracts) {
    Cost pace = {0};
    vec_each (abstract, abstracts)
        pace = abstract->ran.spawns > pace.spawns ? abstract->ran : pace;
    return pace;
}

static bool changes_options(const Call *call, const Build *theirs, const Revision *revision,
                            Arena *arena) {
    Build ours = {.options = call->invocation.options};
    ours.options.known = true;
    BuildChanges changes = changes_of_options(theirs, &ours, arena);
    bool changed = false;
    vec_each (change, &changes)
        changed |= change->origin.after && option_was_typed(change->origin.after);
    vec_each (file, &revision->files)
        changed |= str_ends_one_of(str(file->path), "bazelrc .bazelversion");
    return changed;
}

// Only a history shows where earlier edits stopped spreading.
static void load_nothing(void *context, const Build *build, Runs *runs) {
    (void)context, (void)build, (void)runs;
}

static void price(const Call *call, Against *against, GitRevision *git, PredictionReport *report) {
    const Run *closest = vec_last(&against->runs);
    Build build = {0};
    VEC(Build) timeline = {0};
    VEC(PastCommand) commands = {0};
    Definitions definitions = {0};
    Secrets secrets;
    build.command = call->invocation.command;
    build.targets = call->invocation.targets;
    build.workspace = call->surroundings.workspace;
    build_merge(&build, &closest->build);
    vec_each (layer, &against->runs) {
        vec_push(&timeline, layer->build);
        vec_last(&timeline)->summary.ran = find_pace(&against->listed);
        vec_push(&commands, (PastCommand){0});
    }
    definitions_update(&definitions, build.workspace);
    secrets_init(&secrets);
    PredictRequest request = {.arguments = call->arguments,
                              .surroundings = &call->surroundings,
                              .invocation = &call->invocation,
                              .build = &build,
                              .layers = &against->runs,
                              .timeline = {timeline.items, timeline.count},
                              .commands = commands.items,
                              .definitions = &definitions,
                              .revision = &git->revision,
                              .marks = &(ShellMarks){0},
                              .secrets = &secrets,
                              .load = load_nothing,
                              .is_fresh = true};
    Prediction prediction;
    predict(&request, &prediction);
    if (changes_options(call, &closest->build, &git->revision, &prediction.arena))
        arena_push(&prediction.arena, &prediction.uncounted,
                   (PredictedCause){.prospect = UNCOUNTED_OTHER_OPTIONS, .kind = CAUSE_FLAG});
    PredictionContext context = {
        .invocation = &call->invocation,
        .launcher = "bazel",
        .revision = arena_printf(&prediction.arena, "the results of %s", closest->name)};
    prediction_report_init(report, &prediction, &context);
    prediction_close(&prediction);
    secrets_close(&secrets);
    definitions_close(&definitions);
    vec_close(&timeline);
    vec_close(&commands);
    build_close(&build);
}

static bool predict_from(const Call *call, Against *against, const char *revision, Pool *pool,
                         PredictionReport *report, Error *error) {
    const char *workspace = call->surroundings.workspace,
               *dots = revision ? strstr(revision, "..") : NULL;
    GitRevision own, since = {0};
    bool ok = git_revision_open(&own, workspace,
                                dots       ? dots + strspn(dots, ".")
                                : revision ? revision
                                           : "HEAD",
                                error) &&
              load_closest(against, call, own.to, pool, error);
    for (uint32_t i = 0; ok && i < against->runs.count; i++)
        ok = prepare_layer(against->client, against->closest.abstracts.items[i],
                           &against->runs.items[i], i + 1, error);
    ok = ok &&
         git_revision_open(&since, workspace,
                           arena_printf(&own.arena, "%s..%s",
                                        (*vec_last(&against->closest.abstracts))->commit, own.to),
                           error);
    if (ok && !revision)
        git_revision_add_edits(&since);
    if (ok)
        price(call, against, &since, report);
    git_revision_close(&since);
    git_revision_close(&own);
    return ok;
}

bool prediction_against(const Call *call, const char *name, const char *revision,
                        PredictionReport *report, Error *error) {
    Arena arena = {0};
    TeamServer server;
    bool ok = team_server_find(&call->invocation.options, &server, &arena, error);
    if (ok) {
        Pool pool;
        Client client;
        Against against;
        pool_init(&pool);
        client_init(&client, server, SERVER_MILLIS);
        ok = against_list(&against, &client, name, error) &&
             predict_from(call, &against, revision, &pool, report, error);
        against_close(&against);
        client_close(&client);
        pool_close(&pool);
    }
    arena_close(&arena);
    return ok;
}
