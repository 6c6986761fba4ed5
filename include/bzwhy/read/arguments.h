// Interns the arguments at the front of an encoded message: a log's spawn, or a cache's Command.
//
// Arguments are 90% of either, and each command repeats long stretches of the one before. So the
// encoded bytes are compared with that command's, and only what differs is looked up: a tenth of
// the work of unpacking and interning each argument.
#ifndef BZWHY_READ_ARGUMENTS_H
#define BZWHY_READ_ARGUMENTS_H

#include "bzwhy/base/proto.h"
#include "bzwhy/base/text.h"
#include "bzwhy/model/run.h"

// For one Run. Zeroed, it is ready.
typedef struct {
    Text model; // the encoded arguments of the last long command
    List model_ids;
    Indexes model_ends;     // where each of them ends
    Indexes position_by_id; // in some recent command: a guess, which the bytes confirm
    Indexes ids, ends;      // of the current command
    Text scratch;
} ArgumentReader;

// Takes one argument off the front of `*encoded`, if that starts with a whole one.
static inline bool arguments_next(Str *encoded, Str *argument) {
    Str rest = *encoded;
    uint64_t size;
    if (!str_skip(&rest, "\x0a") || !proto_take_varint(&rest, &size) || size > rest.size)
        return false;
    *argument = (Str){rest.data, (size_t)size};
    *encoded = str_from(rest, argument->size);
    return true;
}

// Leaves the message's other fields in `*encoded`.
List arguments_take(ArgumentReader *reader, Run *run, Str *encoded);
void arguments_close(ArgumentReader *reader);

#endif
