// How the action is run changed, rather than its command: a timeout, tags, a test's shards.
#include "../wording.h"
#include "bzwhy/base/memory.h"

static const struct Row {
    const char *name, *title, *subject, *fix;
} rows[] = {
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

static struct Row find_row(const char *name, bool tests) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(rows[i].name, name) == 0)
            return rows[i];
    if (strcmp(name, "cacheable") == 0 && tests)
        return (struct Row){name, "Caching of test results", name,
                            "None needed if you changed --cache_test_results, or a tag such as "
                            "external or no-cache."};
    return (struct Row){name, "Execution tags", name,
                        "Tags such as local and no-remote are part of the cache key: use the same "
                        "tags and --modify_execution_info everywhere."};
}

void word_run_setting(Wording *w) {
    struct Row row = find_row(w->diagnosis->changes.items->name, w->diagnosis->extent.tests);
    w->cause->subject = row.subject;
    w->cause->title = say(w, "%s changed for %s", row.title, say_extent(w));
    w->cause->fix.text = row.fix;
}
