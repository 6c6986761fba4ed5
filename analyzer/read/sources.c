#include "sources.h"

#include <sys/stat.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/read/action_cache.h"
#include "bzwhy/read/events.h"
#include "bzwhy/read/log.h"
#include "bzwhy/read/profile.h"
#include "explain_file.h"

enum { MOST_FILES = 1000 };

const char *source_kind_name(SourceKind kind) {
    static const char *const names[SOURCE_KIND_COUNT] = {"an execution log", "a cache",
                                                         "an action cache",  "an --explain file",
                                                         "a profile",        "build events"};
    return names[kind];
}

static bool refuse_two_builds(const char *one, const char *other, Error *error) {
    return error_set(error, "%s and %s are of two builds; give each build a directory of its own",
                     one, other);
}

// Takes the source's stream.
static bool add(Sources *sources, SourceKind kind, Source source, Error *error) {
    Source *known = &sources->of[kind];
    if (!known->path) {
        *known = source;
        return true;
    }
    stream_close(source.stream);
    return strcmp(known->form, source.form) != 0 ||
           refuse_two_builds(known->path, source.path, error);
}

// One that is sure to be evidence is named before one that only may be.
static void note_unread(Sources *sources, const char *path, Sniffed file) {
    if (file.kind <= sources->unread_kind)
        return;
    sources->unread_kind = file.kind;
    sources->unread =
        arena_printf(&sources->arena, "%s cannot be read: it looks like %s", path, file.form);
}

// In a directory, what is no evidence is passed over. Alone it is left for the log reader to name.
static bool add_file(Sources *sources, const char *path, Progress *progress, bool alone,
                     Error *error) {
    Source source = {path, stream_open(path, progress, error), ""};
    if (!source.stream)
        return error_prefix(error, "%s", path);
    Sniffed file = sniff_file(source.stream);
    source.form = file.form;
    if (file.kind == FILE_EVENTS)
        return add(sources, SOURCE_EVENTS, source, error);
    if (file.kind == FILE_EXPLAIN)
        return add(sources, SOURCE_EXPLAIN, source, error);
    if (file.kind == FILE_PROFILE)
        return add(sources, SOURCE_PROFILE, source, error);
    if (file.kind == FILE_LOG || (alone && file.kind != FILE_OF_ACTION_CACHE))
        return add(sources, SOURCE_LOG, source, error);
    stream_close(source.stream);
    if (file.kind != FILE_OF_ACTION_CACHE)
        note_unread(sources, path, file);
    return !alone ||
           error_set(error, "%s is one file of an action cache; give its directory", path);
}

static bool add_caches(Sources *sources, const char *path, Error *error) {
    Source source = {.path = path, .form = ""};
    if (caches_detect(path))
        return add(sources, SOURCE_CACHE, source, error);
    return !action_cache_detect(path) || add(sources, SOURCE_ACTION_CACHE, source, error);
}

// Bazel changes that format at will, which must not cost the answer that other evidence has.
static void pass_over_unknown_action_cache(Sources *sources) {
    Source *source = &sources->of[SOURCE_ACTION_CACHE];
    const char *path = source->path;
    source->path = NULL;
    if (path && (sources_best(sources) == SOURCE_KIND_COUNT || !action_cache_is_unknown(path)))
        source->path = path;
}

static bool add_directory(Sources *sources, const char *directory, Progress *progress,
                          Error *error) {
    if (!add_caches(sources, directory, error))
        return false;
    if (sources->of[SOURCE_CACHE].path)
        return true;
    Strings names = {0};
    bool ok = files_list(directory, &sources->arena, &names, error);
    if (ok && names.count > MOST_FILES)
        ok = error_set(error, "%s holds more than %s; give the files of one build", directory,
                       units_of(MOST_FILES, "file").text);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *path = arena_printf(&sources->arena, "%s%s%s", directory,
                                        str_ends(str(directory), "/") ? "" : "/", names.items[i]);
        struct stat status;
        if (stat(path, &status) != 0)
            note_unread(sources, path, (Sniffed){FILE_OPAQUE, "a link to nothing"});
        else if (S_ISDIR(status.st_mode))
            ok = add_caches(sources, path, error);
        else if (S_ISREG(status.st_mode)) // a build that runs nothing may leave an empty log
            ok = add_file(sources, path, progress, names.count == 1 && !status.st_size, error);
    }
    vec_close(&names);
    pass_over_unknown_action_cache(sources);
    // With the build's log at hand, an archive beside it holds something else.
    if (sources->unread_kind == FILE_OPAQUE && sources->of[SOURCE_LOG].path)
        sources->unread = NULL;
    if (ok && sources->unread && sources_best(sources) == SOURCE_KIND_COUNT)
        return error_set(error, "%s", sources->unread);
    return ok && (sources_best(sources) < SOURCE_KIND_COUNT ||
                  error_set(error,
                            "%s holds no execution log, build events, --explain file, profile, "
                            "action cache or disk cache",
                            directory));
}

bool sources_open(Sources *sources, const char *operand, Progress *progress, Error *error) {
    *sources = (Sources){.operand = operand};
    struct stat status;
    if (stat(operand, &status) == 0 && S_ISDIR(status.st_mode))
        return add_directory(sources, operand, progress, error);
    return add_file(sources, operand, progress, true, error);
}

void sources_close(Sources *sources) {
    for (SourceKind kind = 0; kind < SOURCE_KIND_COUNT; kind++)
        stream_close(sources->of[kind].stream);
    arena_close(&sources->arena);
    *sources = (Sources){0};
}

SourceKind sources_best(const Sources *sources) {
    SourceKind kind = 0;
    while (kind < SOURCE_KIND_COUNT && !sources->of[kind].path)
        kind++;
    return kind;
}

bool sources_read_action_cache(const Sources *sources, Run *run, Error *error) {
    return action_cache_read(sources->of[SOURCE_ACTION_CACHE].path, run, error);
}

static bool read_spawns(Sources *sources, SourceKind kind, Run *run, Error *error) {
    Source *source = &sources->of[kind];
    if (!source->path || kind == SOURCE_EVENTS) {
        run->format = sources->of[SOURCE_EVENTS].path ? "build events" : run->format;
        run->lacks = LACKS_SPAWNS | LACKS_TIMES;
        return true;
    }
    if (kind == SOURCE_CACHE)
        return true;
    if (kind == SOURCE_ACTION_CACHE)
        return sources_read_action_cache(sources, run, error);
    bool ok = (kind == SOURCE_LOG       ? log_read
               : kind == SOURCE_PROFILE ? profile_read
                                        : explain_file_read)(source->stream, run, error);
    // Its decompression window is the largest thing we hold.
    stream_close(source->stream);
    source->stream = NULL;
    return ok || error_prefix(error, "%s", source->path);
}

static bool is_same_build(const Sources *sources, const Source *source, const Build *known,
                          const Build *found, Error *error) {
    const char *other = sources->of[sources_best(sources)].path;
    if (!strings_differ(known->invocation_id, found->invocation_id) || !*known->invocation_id)
        return true;
    return refuse_two_builds(other == source->path ? sources->of[SOURCE_EVENTS].path : other,
                             source->path, error);
}

static bool merge_profile(const Sources *sources, Run *run, Error *error) {
    const Source *source = &sources->of[SOURCE_PROFILE];
    Build build = {0};
    bool ok = (profile_read_build(source->stream, &build, error) ||
               error_prefix(error, "%s", source->path)) &&
              is_same_build(sources, source, &run->build, &build, error);
    if (ok && !build.wall.millis.known && !run->partial)
        run->partial = "its profile is cut off";
    build_merge(&run->build, &build);
    build_close(&build);
    return ok;
}

static bool merge_events(const Sources *sources, Run *run, Error *error) {
    const Source *source = &sources->of[SOURCE_EVENTS];
    Build build = {0};
    bool ok = events_read(source->stream, &build, error) || error_prefix(error, "%s", source->path);
    ok = ok && is_same_build(sources, source, &run->build, &build, error);
    bool torn = stream_peek(source->stream, 1).size || stream_status(source->stream) != STREAM_END;
    if ((torn || !build.exit_code.known) && !run->partial)
        run->partial = "its build events are cut off";
    // These options know their sources, which those of an --explain file do not.
    build_merge(&build, &run->build);
    build_close(&run->build);
    run->build = build;
    return ok;
}

// Without a cache, every action that an --explain file lists really ran.
static void count_explained(Run *explained) {
    if (!cache_options_in_use(&explained->build.options))
        explained->build.spawns_run = number_of((int64_t)explained->spawns.count);
}

static bool merge_explain(Sources *sources, Run *run, Error *error) {
    Run explained;
    run_init(&explained, run->pool, "");
    bool ok = read_spawns(sources, SOURCE_EXPLAIN, &explained, error);
    count_explained(&explained);
    build_merge(&run->build, &explained.build);
    run_close(&explained);
    return ok;
}

bool sources_read(Sources *sources, SourceKind kind, Run *run, Error *error) {
    if (!read_spawns(sources, kind, run, error))
        return false;
    if (sources->unread && !run->partial)
        run->partial = arena_strdup(&run->arena, sources->unread);
    if (sources->of[SOURCE_EVENTS].path && !merge_events(sources, run, error))
        return false;
    if (sources->of[SOURCE_PROFILE].stream && !merge_profile(sources, run, error))
        return false;
    return !sources->of[SOURCE_EXPLAIN].stream || run->build.options.known ||
           merge_explain(sources, run, error);
}
