#include "bzwhy/base/proto.h"

static void *allocate(void *arena, size_t size) {
    return arena_alloc(arena, size);
}

static void keep(void *arena, void *block) {
    (void)arena, (void)block;
}

void *proto_unpack(const ProtobufCMessageDescriptor *type, Str bytes, Arena *arena) {
    ProtobufCAllocator allocator = {allocate, keep, arena};
    return protobuf_c_message_unpack(type, &allocator, bytes.size, (const uint8_t *)bytes.data);
}
