// What the files of the build event reader share.
#ifndef BZWHY_READ_EVENTS_PARTS_H
#define BZWHY_READ_EVENTS_PARTS_H

#include <events.pb-c.h>

#include "bzwhy/read/events.h"
#include "json_proto.h"

// Takes the next JSON object off the stream. `*event` is NULL for one of no interest.
// STREAM_FAILED fills `error`.
StreamStatus events_json_next(JsonProto *json, Stream *stream, Arena *arena, Events__Event **event,
                              Error *error);

// The two events that together give the options and their sources.
typedef struct {
    const Events__OptionsParsed *parsed;
    const Events__CommandLine *original;
} CommandEvents;

// Sets the options, the command line, the user, the output base and the inherited variables.
bool events_read_command(CommandEvents events, Build *build, Error *error);

#endif
