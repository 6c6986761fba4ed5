// The user's own flags always win. They cannot be left to override ours, because a `common` line
// loses to any `build` line, and some pairs of flags are fatal. So ours are left out instead.
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/log_options.h"
#include "bzwhy/model/build_fields.h"
#include "relay.h"

static const Option *find_obstacle(const Plan *plan) {
    const Options *options = &plan->invocation.options;
    const Option *option = options_find(options, "remote_cache");
    if (!option)
        option = cache_options_find(options, "remote_executor remote_proxy");
    if (!option && plan->client.version < 100)
        option = cache_options_find(options, "disk_cache");
    return option;
}

// These releases never write a hit's .d file, so its compile runs again once the cache has gone.
// The like flag for Java is left alone, because it changes action keys.
static bool loses_dotd_files(int version) {
    return (version >= 707 && version < 800) || (version >= 805 && version < 1000);
}

static void use_cache(Plan *plan, const char *url) {
    int version = plan->client.version;
    Text lines = {0};
    text_printf(&lines, "build --%s=%s/%0*" PRIx64 "\n",
                version < 100 ? "remote_http_cache" : "remote_cache", url, RELAY_TOOLS_DIGITS,
                hash_str(str(plan->tools)));
    // From 7 on, Bazel leaves outputs in the cache by default, and fails once that has gone.
    const Option *own = cache_options_download_choice(&plan->invocation.options);
    if (!own && version >= 700)
        text_add(&lines, str("build --remote_download_outputs=all\n"));
    else if (own && !cache_options_download_all(&plan->invocation.options, version))
        plan->cache_note = arena_printf(
            &plan->client.arena,
            "with --%s, outputs stay in the host's cache, and a build can fail once that is gone",
            own->name);
    if (!plan->cache_note && loses_dotd_files(version) &&
        !options_find(&plan->invocation.options, "experimental_inmemory_dotd_files"))
        plan->analysis_lines = "build --noexperimental_inmemory_dotd_files\n";
    plan->cache_lines = text_finish(&lines, &plan->client.arena);
}

static void plan_cache(Plan *plan, const Settings *settings, const char *url) {
    bool has_own = cache_options_in_use(&plan->invocation.options);
    bool is_decisive = plan->client.version >= VERSION_WITH_CACHE_SALT && !has_own;
    bool must_stay = is_decisive && plan->base.is_warm && !settings->may_invalidate;
    const Option *obstacle = find_obstacle(plan);
    if (obstacle && !settings->no_cache)
        plan->cache_note = arena_printf(&plan->client.arena,
                                        "the host's cache is not used, because %s%s sets --%s",
                                        strcmp(obstacle->source, COMMAND_LINE_SOURCE) ? "" : "the ",
                                        obstacle->source, obstacle->name);
    else if (!obstacle && settings->no_cache && must_stay &&
             plan->base.caching == CACHING_NEEDS_RELAY)
        plan->cache_lines = PLACEHOLDER_CACHE_LINE;
    else if (!settings->no_cache && must_stay && plan->base.caching == CACHING_OFF)
        plan->cache_note = "recording only: in this Bazel, turning a cache on would run every "
                           "action of the warm output base again. To do that once, pass --yes "
                           "to bzwhy docker";
    else if (!settings->no_cache)
        use_cache(plan, url);

    if (*plan->cache_lines)
        plan->caching = is_decisive ? CACHING_NEEDS_RELAY : CACHING_ON;
    else
        plan->caching = has_own ? CACHING_ON : CACHING_OFF;
}

static bool analyses(const Invocation *invocation) {
    return invocation_builds(invocation) ||
           (invocation->command && str_is_one_of(str(invocation->command), "aquery cquery"));
}

// Runs as the client's user.
static bool read_invocation(Plan *plan) {
    Client *client = &plan->client;
    Arena *arena = &client->arena;
    if (client->directory)
        plan->workspace = invocation_find_workspace(client->directory, arena);
    plan->surroundings = (Surroundings){.directory = client->directory,
                                        .workspace = plan->workspace,
                                        .home = client_variable(client, "HOME"),
                                        .user = client_user_name(client),
                                        .cache_home = client_variable(client, "XDG_CACHE_HOME"),
                                        .test_directory = client_variable(client, "TEST_TMPDIR"),
                                        .system_rc = SYSTEM_RC,
                                        .named_rcs = client_variable(client, "BAZELRC"),
                                        .skipped_import = GATE_PATH,
                                        .version = client->version,
                                        .patch = version_patch(client->label)};
    Error error;
    bool parsed = invocation_parse(&plan->invocation, &plan->surroundings, client->arguments.items,
                                   client->arguments.count, &error);
    if (!analyses(&plan->invocation) || (client->directory && !plan->workspace))
        return false;

    if (!client->directory)
        plan->gap = "the relay may not examine Bazel's process; for a user other than root, the "
                    "container needs the capabilities SETUID and SETGID";
    else if (!client->version)
        plan->gap = "this Bazel does not name its version, and a flag it lacks would be fatal";
    else if (!parsed)
        plan->gap = arena_printf(arena, "its own flags are unknown: %s", error.message);
    if (plan->gap)
        return true;

    plan->is_known = true;
    plan->tools = tools_list(client, &plan->invocation);
    plan->base = output_base_find(&plan->invocation, &plan->surroundings, arena);
    plan->own_log = invocation_own_log(&plan->invocation, &plan->surroundings);
    if (!plan->own_log)
        plan->gap = log_objection(&plan->invocation, client->version);
    return true;
}

bool plan_make(Plan *plan, pid_t pid, const Settings *settings, const char *cache_url) {
    *plan = (Plan){.cache_lines = "", .analysis_lines = ""};
    if (!client_examine(&plan->client, pid))
        return false;
    identity_assume(&plan->client.identity);
    bool builds = read_invocation(plan) && invocation_builds(&plan->invocation);
    identity_assume(NULL);
    if (plan->is_known)
        plan_cache(plan, settings, cache_url);
    return builds;
}

// Where turning the cache off would make every action run again, it stays on and is left unused.
void plan_pause_cache(Plan *plan) {
    if (*plan->cache_lines && plan->client.version >= VERSION_WITH_CACHE_SALT)
        plan->cache_lines =
            arena_printf(&plan->client.arena,
                         "%sbuild --noremote_accept_cached --noremote_upload_local_results\n",
                         plan->cache_lines);
    else
        plan->cache_lines = "";
}

void plan_close(Plan *plan) {
    invocation_close(&plan->invocation);
    client_close(&plan->client);
}

const char *plan_write_rc(Plan *plan, const char *log) {
    const char *flag = invocation_log_flag(plan->client.version);
    Text lines = {0};
    text_printf(&lines, "%s%s", plan->cache_lines, plan->analysis_lines);
    if (log)
        text_printf(&lines, "build --%s=%s\n", flag, log);
    // Sorting holds the whole log in Bazel's memory.
    if (log && strcmp(flag, "execution_log_binary_file") == 0)
        text_add(&lines, str("build --noexecution_log_sort\n"));

    char *path = arena_strdup(&plan->client.arena, LOGS_PATH "/rc-XXXXXX");
    int fd = mkostemp(path, O_CLOEXEC);
    bool ok = fd >= 0 && fchmod(fd, 0644) == 0 && files_write_all(fd, lines.data, lines.size);
    if (fd >= 0 && !ok)
        unlink(path);
    if (fd >= 0)
        close(fd);
    text_close(&lines);
    return ok ? path : NULL;
}

static void describe(Plan *plan, Build *build) {
    Client *client = &plan->client;
    Text typed = {0};
    // What precedes the command is mostly a launcher's doing.
    for (size_t i = plan->invocation.command_index; i < client->arguments.count; i++)
        text_printf(&typed, typed.size ? " %s" : "%s", client->arguments.items[i]);
    build->command_line = text_finish(&typed, &build->arena);
    build->command = plan->invocation.command;
    build->bazel_version = client->version ? client->label : NULL;
    build->user = client_user_name(client);
    build->workspace = plan->workspace;
    if (!plan->is_known)
        return;
    invocation_describe(&plan->invocation, build);
    const OutputBase *base = &plan->base;
    build->output_base = base->path;
    build->base_state = base->is_warm ? BASE_KEPT : base->was_built ? BASE_CLEANED : BASE_MISSING;
}

void plan_describe(Plan *plan, Text *words) {
    Build build = {0};
    describe(plan, &build);
    for (const BuildField *field = build_fields; field->name; field++) {
        const char *text = build_field_get(&build, field, &build.arena);
        if (text) {
            words_add(words, field->name);
            words_add(words, text);
        }
    }
    vec_each (option, &build.options) {
        words_add(words, "option");
        words_add(words, option->text);
        words_add(words, option->source ? option->source : "");
        words_add(words, option->section ? option->section : "");
    }
    build_close(&build);
}
