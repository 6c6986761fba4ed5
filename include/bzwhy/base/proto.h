// Unpacking protobuf-c messages into an arena, which costs less than half of what malloc does.
#ifndef BZWHY_BASE_PROTO_H
#define BZWHY_BASE_PROTO_H

#include <protobuf-c/protobuf-c.h>

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"

// NULL if `bytes` is no such message. It lives until the arena is reset or closed.
// protobuf-c recurses into nested messages, so no schema may contain itself.
void *proto_unpack(const ProtobufCMessageDescriptor *type, Str bytes, Arena *arena);

// Takes a varint off the front of `*bytes`. False if it is cut short or longer than ten bytes.
static inline bool proto_take_varint(Str *bytes, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < bytes->size && i < 10; i++) {
        unsigned char byte = (unsigned char)bytes->data[i];
        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *bytes = str_from(*bytes, i + 1);
            return true;
        }
    }
    return false;
}

static inline Str proto_str(ProtobufCBinaryData bytes) {
    return (Str){bytes.data ? (const char *)bytes.data : "", bytes.len};
}

// Of a Timestamp or Duration; 0 if it is out of range. The bound is the year 2106, and keeps sums
// over all spawns from overflowing.
static inline int64_t proto_millis(int64_t seconds, int32_t nanos) {
    return seconds < 0 || seconds > UINT32_MAX || nanos < 0 ? 0 : seconds * 1000 + nanos / 1000000;
}

#endif
