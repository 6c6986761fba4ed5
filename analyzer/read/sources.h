// Sorts what one operand holds by kind, reading only the first bytes of each file.
#ifndef BZWHY_READ_SOURCES_H
#define BZWHY_READ_SOURCES_H

#include "bzwhy/read/read.h"
#include "sniff.h"

// The most telling first.
typedef enum {
    SOURCE_LOG,
    SOURCE_CACHE,
    SOURCE_ACTION_CACHE,
    SOURCE_EXPLAIN,
    SOURCE_PROFILE,
    SOURCE_EVENTS,
    SOURCE_KIND_COUNT
} SourceKind;

typedef struct {
    const char *path; // NULL if the operand has none of this kind
    Stream *stream;   // of a file. It stays open, because a pipe cannot be read again
    const char *form; // tells copies in two formats from the files of two builds
} Source;

typedef struct {
    const char *operand;
    Source of[SOURCE_KIND_COUNT];
    const char *unread; // a sentence on a file that seems to be evidence and cannot be read
    FileKind unread_kind;
    Arena arena;
} Sources;

// Close it whether or not this succeeds.
bool sources_open(Sources *sources, const char *operand, Progress *progress, Error *error);
void sources_close(Sources *sources);

SourceKind sources_best(const Sources *sources);
const char *source_kind_name(SourceKind kind); // "an execution log"

// Reads the source of this kind into a fresh `run`, if there is one, and the facts of the others.
// Caches are left to the caller.
bool sources_read(Sources *sources, SourceKind kind, Run *run, Error *error);
bool sources_read_action_cache(const Sources *sources, Run *run, Error *error);

#endif
