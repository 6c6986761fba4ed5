// Tells what a file is from its first bytes, and leaves them in the stream.
#ifndef BZWHY_READ_SNIFF_H
#define BZWHY_READ_SNIFF_H

#include "bzwhy/read/stream.h"

typedef enum {
    FILE_OTHER,
    FILE_OPAQUE,  // such as an archive, which may hold evidence
    FILE_SPOILED, // evidence in a form that cannot be read
    FILE_LOG,
    FILE_EVENTS,
    FILE_EXPLAIN,
    FILE_PROFILE,
    FILE_OF_ACTION_CACHE,
} FileKind;

typedef struct {
    FileKind kind;
    // The format of evidence, or else what the file looks like: "a zip archive; unpack it first".
    const char *form;
} Sniffed;

Sniffed sniff_file(Stream *stream);

// For what no reader recognises.
Sniffed sniff_foreign(Str start);

#endif
