// How the action is run changed, rather than its command: a timeout, tags, a test's shards.
#include "../describe.h"
#include "bzwhy/base/memory.h"

static const struct Wording {
    const char *name, *title, *subject, *fix;
} wordings[] = {
    {"hash function", "Hash function", "--digest_function",
     "Give every build the same --digest_function: results under one function are of no use under "
     "another."},
    {"timeout", "Timeout", "timeout",
     "The timeout is part of the cache key: use the same --test_timeout, size and timeout "
     "everywhere."},
    {"shards", "Number of shards", "shard_count",
     "None needed if you changed shard_count or --test_sharding_strategy: each shard has a result "
     "of its own."},
    {"runs", "Number of runs", "--runs_per_test",
     "None needed if you changed --runs_per_test: each run has a result of its own."},
};

static struct Wording wording_for(const Scope *scope, const char *name) {
    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (strcmp(wordings[i].name, name) == 0)
            return wordings[i];
    if (strcmp(name, "cacheable") == 0 && scope_is_tests(scope))
        return (struct Wording){name, "Caching of test results", name,
                                "None needed if you changed --cache_test_results, or a tag such as "
                                "external or no-cache."};
    return (struct Wording){name, "Execution tags", name,
                            "Tags such as local and no-remote are part of the cache key: use the "
                            "same tags and --modify_execution_info everywhere."};
}

void setting_describe(const Scope *scope) {
    Cause *cause = scope->cause;
    struct Wording wording = wording_for(scope, cause->changes.items[0].name);
    cause->subject = wording.subject;
    cause->title = say(scope->inquiry, "%s changed for %s", wording.title, scope_name(scope));
    cause->fix.text = wording.fix;
}
