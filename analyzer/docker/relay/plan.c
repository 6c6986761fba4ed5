// The user's own flags always win. They cannot be left to override ours, because a `common` line
// loses to any `build` line, and some pairs of flags are fatal. So ours are left out instead.
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/log_options.h"
#include "relay.h"

// The last option with one of these names, which are separated by spaces.
static const Option *find_option(const Plan *plan, const char *names) {
    const Option *found = NULL;
    vec_each (option, &plan->invocation.options)
        if (str_is_one_of(str(option->name), names))
            found = option;
    return found;
}

// The same, unless an empty value has turned it off.
static const Option *find_set_option(const Plan *plan, const char *names) {
    const Option *option = find_option(plan, names);
    const char *value = option_value(option);
    return value && !*value ? NULL : option;
}

#define CACHE_OPTIONS "remote_cache remote_http_cache"

static const Option *find_obstacle(const Plan *plan) {
    const Option *option = find_option(plan, CACHE_OPTIONS);
    if (!option)
        option = find_set_option(plan, "remote_executor");
    if (!option)
        option = find_set_option(plan, "remote_proxy remote_cache_proxy");
    if (!option && plan->client.version < 100)
        option = find_set_option(plan, "disk_cache");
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
                hash_bytes(plan->tools, strlen(plan->tools)));
    // From 7 on, Bazel leaves outputs in the cache by default, and fails once that has gone.
    const Option *own = find_option(
        plan, "remote_download_outputs remote_download_minimal remote_download_toplevel");
    if (!own && version >= 700)
        text_add(&lines, str("build --remote_download_outputs=all\n"));
    else if (own && !str_ends(str(own->text), "=all"))
        plan->cache_note = arena_printf(
            &plan->client.arena,
            "with --%s, outputs stay in the host's cache, and a build can fail once that is gone",
            own->name);
    if (!plan->cache_note && loses_dotd_files(version) &&
        !find_option(plan, "experimental_inmemory_dotd_files"))
        plan->analysis_lines = "build --noexperimental_inmemory_dotd_files\n";
    plan->cache_lines = text_finish(&lines, &plan->client.arena);
}

static void plan_cache(Plan *plan, const Settings *settings, const char *url) {
    bool has_own = find_set_option(plan, CACHE_OPTIONS) || find_set_option(plan, "disk_cache") ||
                   find_set_option(plan, "remote_executor");
    bool is_decisive = plan->client.version >= VERSION_WITH_SALT && !has_own;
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
    Surroundings surroundings = {.directory = client->directory,
                                 .workspace = plan->workspace,
                                 .home = client_variable(client, "HOME"),
                                 .system_rc = SYSTEM_RC,
                                 .named_rcs = client_variable(client, "BAZELRC"),
                                 .skipped_import = GATE_PATH,
                                 .version = client->version};
    Error error;
    bool parsed = invocation_parse(&plan->invocation, &surroundings, client->arguments.items,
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
    plan->base = output_base_find(client, &plan->invocation, plan->workspace, arena);
    plan->own_log = invocation_own_log(&plan->invocation, &surroundings);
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
    if (*plan->cache_lines && plan->client.version >= VERSION_WITH_SALT)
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

static void add_fact(Text *words, Fact fact, const char *value) {
    if (!value)
        return;
    words_add(words, fact_name(fact));
    words_add(words, value);
}

void plan_describe(Plan *plan, Text *words) {
    Client *client = &plan->client;
    Text typed = {0};
    // What precedes the command is mostly a launcher's doing.
    for (size_t i = plan->invocation.command_index; i < client->arguments.count; i++)
        text_printf(&typed, typed.size ? " %s" : "%s", client->arguments.items[i]);
    add_fact(words, FACT_COMMAND_LINE, text_finish(&typed, &client->arena));
    add_fact(words, FACT_COMMAND, plan->invocation.command);
    add_fact(words, FACT_BAZEL_VERSION, client->version ? client->label : NULL);
    add_fact(words, FACT_USER, client_user_name(client));
    add_fact(words, FACT_WORKSPACE, plan->workspace);
    if (!plan->is_known)
        return;
    add_fact(words, FACT_CONTAINER_TOOLS, plan->tools);
    Text targets = {0};
    vec_each (target, &plan->invocation.targets)
        text_printf(&targets, "%s\n", *target);
    add_fact(words, FACT_TARGETS, text_finish(&targets, &client->arena));
    const OutputBase *base = &plan->base;
    add_fact(words, FACT_OUTPUT_BASE, base->path);
    add_fact(words, FACT_OUTPUT_BASE_STATE,
             base->is_warm ? "kept" : (base->was_built ? "cleaned" : "missing"));
    vec_each (option, &plan->invocation.options) {
        words_add(words, "option");
        words_add(words, option->name);
        words_add(words, option->text);
        words_add(words, option->source ? option->source : "");
        words_add(words, option->section ? option->section : "");
    }
}
