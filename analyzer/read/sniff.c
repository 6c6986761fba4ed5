#include "sniff.h"

#include <sys/stat.h>

#include "bzwhy/base/real_path.h"
#include "bzwhy/read/action_cache.h"
#include "bzwhy/read/events.h"
#include "bzwhy/read/log.h"
#include "bzwhy/read/profile.h"
#include "bzwhy/read/read.h"
#include "explain_file.h"

// An entry of a disk cache is at most at HASH_FUNCTION/cas/ab/KEY.
enum { SNIFF_SIZE = 16 << 10, DEEPEST_IN_CACHE = 4 };

// The log reader names the format once it has recognised the first record. NULL if it does not.
static const char *log_format(Str start) {
    Stream *trial = stream_open_bytes(start);
    Pool pool;
    Run run;
    Error ignored;
    pool_init(&pool);
    run_init(&run, &pool, "");
    run.format = NULL;
    log_read(trial, &run, &ignored);
    const char *format = run.format;
    run_close(&run);
    pool_close(&pool);
    stream_close(trial);
    return format;
}

Sniffed sniff_file(Stream *stream) {
    Str start = stream_peek(stream, SNIFF_SIZE);
    start.size = start.size < SNIFF_SIZE ? start.size : SNIFF_SIZE;
    if (events_detect(start))
        return (Sniffed){FILE_EVENTS, events_are_binary(start) ? "binary" : "JSON"};
    if (explain_file_detect(start))
        return (Sniffed){FILE_EXPLAIN, ""};
    if (profile_detect(start))
        return (Sniffed){FILE_PROFILE, ""};
    if (action_cache_detect_part(start))
        return (Sniffed){FILE_OF_ACTION_CACHE, ""};
    const char *format = log_format(start);
    if (format)
        return (Sniffed){FILE_LOG, format};
    if (stream_status(stream) == STREAM_FAILED || stream_status(stream) == STREAM_TRUNCATED)
        return (Sniffed){FILE_OPAQUE, "compressed data that is damaged or cut off"};
    return sniff_foreign(start);
}

static bool is_in_cache(const char *path) {
    Arena arena = {0};
    char *directory = real_path(path, &arena);
    bool found = false;
    for (int depth = 0; directory && !found && depth < DEEPEST_IN_CACHE; depth++) {
        char *slash = strrchr(directory, '/');
        if (slash == directory)
            break;
        // Whatever else lies beside a cache's own folders is the user's.
        *slash = '\0';
        found = depth > 0 && caches_detect(directory);
    }
    arena_close(&arena);
    return found;
}

bool evidence_may_be_at(const char *path) {
    struct stat status;
    Error ignored;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    Stream *stream = strcmp(path, "-") == 0 ? NULL : stream_open(path, NULL, &ignored);
    bool found = stream && sniff_file(stream).kind != FILE_OTHER;
    stream_close(stream);
    return found || is_in_cache(path);
}
