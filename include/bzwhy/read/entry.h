// One entry of a remote or disk cache: a result, and the Action and Command stored beside it.
#ifndef BZWHY_READ_ENTRY_H
#define BZWHY_READ_ENTRY_H

#include <reapi.pb-c.h>

#include "bzwhy/read/arguments.h"
#include "bzwhy/read/entries.h"

// The largest real message, a Command for a link with no param file, takes a few MB.
enum { ENTRY_SIZE_LIMIT = 64 << 20 };

// Any part is NULL if the cache lacks it, or holds something else in its place.
typedef struct {
    Str key;
    const Reapi__ActionResult *result;
    const Reapi__Action *action;
    const Reapi__Command *command; // without its arguments
    Str arguments;                 // still encoded
    const Reapi__Tree *tree;       // only from entry_decode
} Entry;

// Each message lives in `arena`.
void *entry_load_message(const EntrySource *cache, EntryKind kind, Str hash,
                         const ProtobufCMessageDescriptor *type, Arena *arena);
const Reapi__Action *entry_load_action(const EntrySource *cache, Str key, Arena *arena);
Entry entry_load(const EntrySource *cache, Str key, Arena *arena);

// Sets `command` and `arguments`. The protocol puts the arguments first.
void entry_unpack_command(Str bytes, Entry *entry, Arena *arena);

// Tells which message `bytes` are, and sets that part of `entry`. A Directory becomes a Tree with
// no children. False if they are none of these.
bool entry_decode(Str bytes, Entry *entry, Arena *arena);

// Whether `text` is a key, as "HASH" or as Bazel prints digests, "HASH/SIZE". Sets `*hash`.
bool entry_parse_key(Str text, Str *hash);

// When the action ran, in milliseconds since 1970. False if the result does not say.
bool entry_times(const Reapi__ActionResult *result, int64_t *start, int64_t *end);

Spawn *entry_add_spawn(Run *run, Entry entry, ArgumentReader *arguments);

#endif
