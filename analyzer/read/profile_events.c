#include "profile_events.h"

#include "bzwhy/base/memory.h"

#define MARKER "build phase marker"
#define GENERAL "general information"

// The first row that fits counts. Names are beginnings.
static const struct {
    const char *category, *name;
    EventKind kind;
} rows[] = {
    {GENERAL, "subprocess.run", EVENT_EXECUTION},
    {GENERAL, "sandbox.", EVENT_EXECUTION},
    {GENERAL, "RemoteCache.upload", EVENT_EXECUTION},
    {GENERAL, "RemoteCache.getCachedActionResult", EVENT_CACHE_LOOKUP},
    {GENERAL, "RemoteCache.download", EVENT_DOWNLOAD},
    {GENERAL, "Remote.download", EVENT_DOWNLOAD},
    {GENERAL, "", EVENT_OTHER},
    {"action processing", "", EVENT_ACTION},
    {"remote action cache check", "", EVENT_CACHE_LOOKUP},
    {"remote output download", "", EVENT_DOWNLOAD},
    {"local action execution", "", EVENT_EXECUTION},
    {"remote action execution", "", EVENT_EXECUTION},
    {"Remote execution upload time", "", EVENT_EXECUTION},
    {"Remote execution process wall time", "", EVENT_EXECUTION},
    {"Setting up worker inputs", "", EVENT_EXECUTION},
    {"Waiting for response from worker", "", EVENT_EXECUTION},
    {"action resource lock", "", EVENT_QUEUED},
    {"critical path component", "", EVENT_CRITICAL_PATH},
    {"", "merged ", EVENT_MERGED},
    {"Unknown event", "", EVENT_MERGED},
    {"", "action count (", EVENT_OTHER},
    {"", "action count", EVENT_ACTION_COUNT},
    {"", "thread_name", EVENT_THREAD_NAME},
    {"package creation", "", EVENT_ANALYSING},
    {"Conflict checking", "", EVENT_ANALYSING},
    {"Starlark repository function call", "", EVENT_REPOSITORY_RULE},
    {"Fetching repository", "", EVENT_FETCHING},
    {"bazel module processing", "download file", EVENT_FETCHING},
    {"bazel module processing", "evaluate module extension", EVENT_FETCHING},
    {"bazel module processing", "compute main repo mapping", EVENT_LOADING_BEGINS},
    {MARKER, "Launch Blaze", EVENT_LAUNCH},
    {MARKER, "Blocking on busy Bazel server", EVENT_LOCK},
    {MARKER, "Load, analyze dependencies and build", EVENT_ANALYSIS_AND_EXECUTION_BEGIN},
    {MARKER, "Evaluate target patterns", EVENT_LOADING_BEGINS},
    {MARKER, "Load", EVENT_LOADING_BEGINS},
    {MARKER, "Prepare for build", EVENT_ANALYSIS_ENDS},
    {MARKER, "Build artifacts", EVENT_ANALYSIS_ENDS},
};

EventKind profile_event_kind(Str category, Str name) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!str_is(category, rows[i].category) || !str_starts(name, rows[i].name))
            continue;
        // What a rule calls has this category too: "local: sleep 2".
        bool is_call = rows[i].kind == EVENT_REPOSITORY_RULE && str_contains(name, " ");
        return is_call ? EVENT_FETCHING : rows[i].kind;
    }
    return EVENT_OTHER;
}
