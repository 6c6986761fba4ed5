// What the readers of the three execution log formats share.
#ifndef BZWHY_LOG_READER_H
#define BZWHY_LOG_READER_H

#include <log_common.pb-c.h>

#include "bzwhy/base/proto.h"
#include "bzwhy/base/text.h"
#include "bzwhy/read/log.h"

typedef struct {
    Stream *stream;
    Run *run;
    Error *error;
    uint64_t offset; // of the current record
    Arena record;    // what was unpacked from it
    Text text;
} LogReader;

bool log_read_compact(LogReader *reader);
bool log_read_binary(LogReader *reader);
bool log_read_json(LogReader *reader);

// Names what a file that is no log seems to be, from its first bytes. Returns false.
bool log_refuse_foreign(Str start, Error *error);
bool log_is_text(Str start);

// Calls `handle` with each length-prefixed record, until it fails or the stream stops.
bool log_each_record(LogReader *reader, bool (*handle)(void *context, Str record), void *context);

// Turns the reason that the stream stopped into success, a partial Run or an error.
bool log_finish(LogReader *reader, StreamStatus status);
bool log_corrupt(LogReader *reader, const char *problem);

Id log_intern(LogReader *reader, ProtobufCBinaryData text);
List log_list(LogReader *reader, const ProtobufCBinaryData *texts, size_t count);
Pairs log_pairs(LogReader *reader, Log__Pair *const *pairs, size_t count);
uint32_t log_add_file(LogReader *reader, Id path, const Log__Digest *digest);
uint32_t log_add_symlink(LogReader *reader, Id path, ProtobufCBinaryData target);
int64_t log_millis(const Log__Time *time);

// Completes `spawn` from the messages that all formats share, any of which may be NULL.
bool log_add_spawn(LogReader *reader, Spawn spawn, const Log__Platform *platform,
                   const Log__Digest *key, const Log__Metrics *metrics);

#endif
