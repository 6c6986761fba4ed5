// Fills protobuf-c messages from their JSON form, so that the JSON and binary logs share a reader.
// This is the adapter around simdjson, which reads gigabytes five times faster than the C parsers.
//
// A `bytes` field takes a string as it is, not as base64, or an object's own JSON text. A message
// of two fields, seconds and nanos, takes a duration or timestamp string. Unknown fields are
// skipped. Results point into the input, the arena and the parser.
#ifndef BZWHY_JSON_PROTO_H
#define BZWHY_JSON_PROTO_H

#include "bzwhy/base/proto.h"

typedef struct JsonProto JsonProto;

typedef struct {
    void *message;       // NULL when no whole object is left, or on a problem
    size_t offset;       // where it starts in the window, or where the unfinished rest does
    const char *problem; // or NULL
} JsonObject;

JsonProto *json_proto_new(void);
void json_proto_free(JsonProto *json);

// Starts on objects that follow each other. 64 readable bytes must follow `window`.
void json_proto_begin(JsonProto *json, Str window);
JsonObject json_proto_next(JsonProto *json, const ProtobufCMessageDescriptor *type, Arena *arena);

// Unpacks an object that a `bytes` field took from the current window. NULL if it is malformed.
void *json_proto_unpack(JsonProto *json, const ProtobufCMessageDescriptor *type, Str object,
                        Arena *arena);

#endif
