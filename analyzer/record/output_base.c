#include "bzwhy/record/output_base.h"

#include <openssl/evp.h>
#include <unistd.h>

#include "bzwhy/base/real_path.h"
#include "bzwhy/model/timeline.h"

// File times come from a coarser clock than ours.
enum { CLOCK_SLACK = 20 };

static const char *startup_path(const Call *call, const char *name, Arena *arena) {
    const Options *startup = &call->invocation.startup;
    const char *path = option_value(options_find(startup->items, startup->count, name));
    if (!path || !*path)
        return NULL;
    if (str_starts(str(path), "~/") && call->surroundings.home)
        return arena_printf(arena, "%s%s", call->surroundings.home, path + 1);
    return path[0] == '/' ? path : arena_printf(arena, "%s/%s", call->surroundings.directory, path);
}

static const char *default_root(const Call *call, Arena *arena) {
    const char *cache = getenv("TEST_TMPDIR");
    const char *xdg = call->surroundings.version >= 702 ? getenv("XDG_CACHE_HOME") : NULL;
    const char *home = call->surroundings.home;
    if (!cache && xdg && *xdg)
        cache = arena_printf(arena, "%s/bazel", xdg);
    else if (!cache)
        cache = home ? arena_printf(arena, "%s/.cache/bazel", home) : "/tmp";
    return arena_printf(arena, "%s/_bazel_%s", cache, call_user());
}

// Resolves links in the part that exists, so that a base has one name before and after it does.
static const char *canonical(const char *path, Arena *arena) {
    char *existing = arena_strdup(arena, path);
    char *real = NULL;
    for (char *slash; !(real = real_path(existing, arena)) && (slash = strrchr(existing, '/'));)
        *slash = '\0';
    return arena_printf(arena, "%s%s", real ? real : "", path + strlen(existing));
}

static const char *default_base(const Call *call, Arena *arena) {
    const char *base = startup_path(call, "output_base", arena);
    if (base)
        return canonical(base, arena);
    const char *root = startup_path(call, "output_user_root", arena);
    const char *workspace = call->surroundings.workspace;
    unsigned char md5[EVP_MAX_MD_SIZE] = {0};
    unsigned size = 0;
    EVP_Digest(workspace, strlen(workspace), md5, &size, EVP_md5(), NULL);
    Text path = {0};
    text_printf(&path, "%s/", root ? root : default_root(call, arena));
    for (unsigned i = 0; i < size; i++)
        text_printf(&path, "%02x", md5[i]);
    return canonical(text_finish(&path, arena), arena);
}

const char *output_base_execroot(const char *base, Arena *arena) {
    Strings names = {0};
    Error ignored;
    const char *found = NULL;
    files_list(arena_printf(arena, "%s/execroot", base), arena, &names, &ignored);
    vec_each (name, &names)
        if (access(arena_printf(arena, "%s/execroot/%s/bazel-out", base, *name), F_OK) == 0)
            found = arena_printf(arena, "%s/execroot/%s", base, *name);
    vec_close(&names);
    return found;
}

void output_base_observe(History *history, const Call *call, Job *job) {
    Arena *arena = &history->arena;
    const char *base = job->entry.default_base = default_base(call, arena);
    vec_each (entry, &history->entries)
        if (entry->default_base && strcmp(entry->default_base, job->entry.default_base) == 0 &&
            entry->facts.values[FACT_OUTPUT_BASE])
            base = entry->facts.values[FACT_OUTPUT_BASE];
    facts_set(&job->entry.facts, FACT_OUTPUT_BASE, base);
    facts_set(&job->entry.facts, FACT_OUTPUT_BASE_STATE,
              output_base_execroot(base, arena) ? "kept" : "missing");
    // `bazel clean` leaves this link, and a new base gets a new one.
    job->base_created = archive_modified(arena_printf(arena, "%s/install", base));
}

static const char *linked_base(const Call *call, Arena *arena) {
    char *target =
        real_path(arena_printf(arena, "%s/bazel-out", call->surroundings.workspace), arena);
    const char *end = target ? strstr(target, "/execroot/") : NULL;
    return end ? arena_copy(arena, target, end - target) : NULL;
}

// Every command writes its process id to the lock file.
static bool was_used(const char *base, int64_t since, Arena *arena) {
    return base && archive_modified(arena_printf(arena, "%s/lock", base)) >= since - CLOCK_SLACK;
}

void output_base_confirm(History *history, const Call *call, Job *job, int64_t started) {
    Arena *arena = &history->arena;
    Facts *facts = &job->entry.facts;
    if (was_used(facts->values[FACT_OUTPUT_BASE], started, arena))
        return;
    const char *base = job->entry.default_base;
    if (!was_used(base, started, arena))
        base = linked_base(call, arena);
    if (!was_used(base, started, arena))
        return;
    facts_set(facts, FACT_OUTPUT_BASE, base);
    facts_set(facts, FACT_OUTPUT_BASE_STATE, NULL);
}

void output_base_settle(const History *history, Job *job) {
    Facts *facts = &job->entry.facts;
    if (!facts_value_is(facts, FACT_OUTPUT_BASE_STATE, "missing"))
        return;
    bool cleaned = false;
    vec_each (entry, &history->entries) {
        if (!facts_same_place(&entry->facts, facts))
            continue;
        if (facts_value_is(&entry->facts, FACT_COMMAND, "clean"))
            cleaned = true;
        else if (entry->ran.spawns || entry->cache_hits)
            cleaned = job->base_created && job->base_created <= entry->finished;
    }
    if (cleaned)
        facts_set(facts, FACT_OUTPUT_BASE_STATE, "cleaned");
}
