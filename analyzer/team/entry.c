#include "bzwhy/team/entry.h"

#include <reapi.pb-c.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/packed.h"
#include "bzwhy/base/proto.h"

Digest entry_catalog_key(void) {
    return digest_of(str("bzwhy catalog 1"));
}

static ProtobufCBinaryData binary(Str bytes) {
    return (ProtobufCBinaryData){bytes.size, (uint8_t *)bytes.data};
}

static void pack(const Reapi__ActionResult *message, Text *result) {
    text_reserve(result, reapi__action_result__get_packed_size(message));
    size_t size = reapi__action_result__pack(message, (uint8_t *)result->data + result->size);
    text_truncate(result, result->size + size);
}

void entry_pack_build(const Abstract *abstract, Str line, const Indexes *sizes, Text *result) {
    Reapi__Digest digests[PUBLISHED_PART_LIMIT];
    Reapi__OutputFile files[PUBLISHED_PART_LIMIT], *list[PUBLISHED_PART_LIMIT];
    Reapi__ActionResult message = REAPI__ACTION_RESULT__INIT;
    for (size_t i = 0; i < abstract->parts.count; i++) {
        reapi__digest__init(&digests[i]);
        reapi__output_file__init(list[i] = &files[i]);
        files[i].path = digests[i].hash = binary(str(abstract->parts.items[i]));
        digests[i].size = sizes->items[i];
        files[i].digest = &digests[i];
    }
    message.files = list;
    message.n_files = abstract->parts.count;
    message.stdout_raw = binary(line);
    pack(&message, result);
}

void entry_pack_catalog(Str lines, Text *result) {
    Text packed = {0};
    packed_add(&packed, lines);
    Reapi__ActionResult message = REAPI__ACTION_RESULT__INIT;
    message.stdout_raw = binary(text_str(&packed));
    pack(&message, result);
    text_close(&packed);
}

bool entry_unpack_build(Str result, Text *line) {
    Arena arena = {0};
    const Reapi__ActionResult *message =
        proto_unpack(&reapi__action_result__descriptor, result, &arena);
    if (message)
        text_add(line, proto_str(message->stdout_raw));
    arena_close(&arena);
    return message != NULL;
}

bool entry_unpack_catalog(Str result, Text *lines) {
    Text packed = {0};
    bool ok = entry_unpack_build(result, &packed) &&
              packed_expand(text_str(&packed), CATALOG_LIMIT, lines);
    text_close(&packed);
    return ok;
}

bool entry_load_parts(const Abstract *abstract, PartLoader *load, void *context,
                      Published *published, Indexes *sizes, Error *error) {
    Text bytes = {0};
    uint64_t total = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < abstract->parts.count; i++) {
        Digest wanted;
        text_truncate(&bytes, 0);
        digest_parse(str(abstract->parts.items[i]), &wanted);
        if (!(ok = load(context, &wanted, &bytes, error)))
            break;
        Digest found = digest_of(text_str(&bytes));
        total += bytes.size;
        ok = total <= PUBLISHED_BYTE_LIMIT && memcmp(&found, &wanted, sizeof found) == 0
                 ? published_read(published, text_str(&bytes), error)
                 : error_set(error, "the published build is damaged, or beyond the limits");
        vec_push(sizes, (uint32_t)bytes.size);
    }
    text_close(&bytes);
    return ok;
}
