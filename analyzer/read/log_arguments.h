// Interns the arguments at the front of an encoded spawn.
//
// Arguments are 90% of a compact log, and each command repeats long stretches of the one before.
// So the encoded bytes are compared with that command's, and only what differs is looked up: a
// tenth of the work of unpacking and interning each argument.
#ifndef BZWHY_LOG_ARGUMENTS_H
#define BZWHY_LOG_ARGUMENTS_H

#include "log_reader.h"

// Zeroed, it is ready.
typedef struct {
    Text model; // the encoded arguments of the last long command
    List model_ids;
    Indexes model_ends;     // where each of them ends
    Indexes position_by_id; // in some recent command: a guess, which the bytes confirm
    Indexes ids, ends;      // of the current command
} LogArguments;

// Leaves the spawn's other fields in `*encoded`.
List log_arguments_take(LogArguments *arguments, LogReader *reader, Str *encoded);
void log_arguments_close(LogArguments *arguments);

#endif
