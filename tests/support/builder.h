// Makes small Runs from lists of words, for what the real logs in tests/data do not show.
#ifndef BZWHY_TESTS_BUILDER_H
#define BZWHY_TESTS_BUILDER_H

#include "bzwhy/cause/explain.h"
#include "bzwhy/viewer/report.h"

#define BIN "bazel-out/k8-fastbuild/bin/"

// Words are separated by '|'. A file is "path=digest", and a variable "NAME=value".
typedef struct {
    const char *label, *mnemonic, *args, *env, *inputs, *outputs;
    int64_t millis;
    bool cache_hit;
} SpawnText;

// Up to three builds, and the report on the last.
typedef struct {
    Pool pool;
    Run runs[3];
    size_t count;
    Arena arena; // for the test's own strings
    Explanation explanation;
    Report report;
    bool explained;
} Story;

void story_init(Story *story, size_t count);
void story_close(Story *story);
Spawn *story_add(Story *story, size_t index, SpawnText text);

// A compile of //`name` from `name`.c and common.h, whose digest is `header`.
Spawn *story_add_compile(Story *story, size_t run, const char *name, const char *flags,
                         const char *header, const char *object);
// `options` are separated by spaces. One that starts with "SECTION:" is from an rc file.
void story_record(Story *story, size_t run, const char *command, const char *options);
const Report *story_explain(Story *story);

// The cause's title, details, fix and rc lines, one to a line.
const char *story_tell(Story *story, size_t index);

#endif
