#include "bzwhy/read/entry.h"

#include "bzwhy/base/proto.h"
#include "bzwhy/base/utf8.h"

static bool load_bytes(const EntrySource *cache, EntryKind kind, Str hash, Text *bytes) {
    Str checked;
    return entry_parse_key(hash, &checked) &&
           cache->load(cache->context, kind, checked, ENTRY_SIZE_LIMIT, bytes) &&
           bytes->size < ENTRY_SIZE_LIMIT;
}

void *entry_load_message(const EntrySource *cache, EntryKind kind, Str hash,
                         const ProtobufCMessageDescriptor *type, Arena *arena) {
    Text bytes = {0};
    void *message =
        load_bytes(cache, kind, hash, &bytes) ? proto_unpack(type, text_str(&bytes), arena) : NULL;
    text_close(&bytes);
    return message;
}

void entry_unpack_command(Str bytes, Entry *entry, Arena *arena) {
    Str rest = bytes, argument;
    while (arguments_next(&rest, &argument))
        continue;
    const Reapi__Command *command = proto_unpack(&reapi__command__descriptor, rest, arena);
    if (!command || command->n_arguments)
        return;
    size_t size = bytes.size - rest.size;
    entry->command = command;
    entry->arguments = (Str){arena_copy(arena, bytes.data, size), size};
}

// A torn Command would read as one that lost its last arguments.
static void load_command(const EntrySource *cache, Entry *entry, Arena *arena) {
    const Reapi__Digest *digest = entry->action->command;
    Text bytes = {0};
    if (load_bytes(cache, ENTRY_BLOB, proto_str(digest->hash), &bytes) &&
        (int64_t)bytes.size >= digest->size)
        entry_unpack_command(text_str(&bytes), entry, arena);
    text_close(&bytes);
}

const Reapi__Action *entry_load_action(const EntrySource *cache, Str key, Arena *arena) {
    const Reapi__Action *action =
        entry_load_message(cache, ENTRY_BLOB, key, &reapi__action__descriptor, arena);
    return action && action->command && action->input_root ? action : NULL;
}

Entry entry_load(const EntrySource *cache, Str key, Arena *arena) {
    Entry entry = {.key = key, .action = entry_load_action(cache, key, arena)};
    entry.result =
        entry_load_message(cache, ENTRY_RESULT, key, &reapi__action_result__descriptor, arena);
    if (entry.action)
        load_command(cache, &entry, arena);
    return entry;
}

bool entry_parse_key(Str text, Str *hash) {
    *hash = str_cut(&text, '/');
    // From MD5 to SHA-512.
    return hash->size >= 32 && hash->size <= 128 && hash->size % 8 == 0 && str_is_hex(*hash) &&
           (!text.size || str_is_number(text));
}

static int64_t to_millis(const Reapi__Time *time) {
    return time ? proto_millis(time->seconds, time->nanos) : 0;
}

bool entry_times(const Reapi__ActionResult *result, int64_t *start, int64_t *end) {
    const Reapi__Execution *execution = result ? result->execution : NULL;
    if (!execution)
        return false;
    *start = to_millis(execution->worker_start ? execution->worker_start : execution->start);
    *end = to_millis(execution->worker_end ? execution->worker_end : execution->end);
    return *start > 0 && *end >= *start;
}

static Id intern(Run *run, ProtobufCBinaryData bytes) {
    Text scratch = {0};
    Id id = pool_intern(run->pool, utf8_undouble(proto_str(bytes), &scratch));
    text_close(&scratch);
    return id;
}

static void add_texts(Run *run, const ProtobufCBinaryData *texts, size_t count, Indexes *ids) {
    for (size_t i = 0; i < count; i++)
        vec_push(ids, intern(run, texts[i]));
}

// The protocol keeps these sorted. There is room for one more.
static Pairs to_pairs(Run *run, Reapi__Pair *const *items, size_t count) {
    Pairs pairs = {arena_alloc(&run->arena, (count + 1) * sizeof(Pair)), (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        pairs.items[i] = (Pair){intern(run, items[i]->name), intern(run, items[i]->value)};
    return pairs;
}

static void read_command(Run *run, const Reapi__Command *command, Spawn *spawn) {
    Indexes ids = {0};
    add_texts(run, command->output_paths, command->n_output_paths, &ids);
    if (!ids.count) {
        add_texts(run, command->output_files, command->n_output_files, &ids);
        add_texts(run, command->output_directories, command->n_output_directories, &ids);
    }
    spawn->outputs = run_list(run, ids.items, ids.count);
    spawn->env = to_pairs(run, command->environment, command->n_environment);
    vec_close(&ids);
}

// A salt exists only to change the key, as a platform property often does, and is shown as one.
static void read_salt(Run *run, ProtobufCBinaryData bytes, Spawn *spawn) {
    Arena arena = {0};
    const Reapi__Salt *salt = proto_unpack(&reapi__salt__descriptor, proto_str(bytes), &arena);
    spawn->remotable = salt && salt->remotable;
    if (salt && (salt->workspace.len || salt->scrub)) {
        Str scrub = salt->scrub ? proto_str(salt->scrub->salt) : str("");
        char *value = arena_printf(&arena, "workspace=%.*s scrub=%.*s",
                                   STR_ARG(proto_str(salt->workspace)), STR_ARG(scrub));
        Pairs *platform = &spawn->platform;
        if (!platform->items)
            *platform = to_pairs(run, NULL, 0);
        memmove(platform->items + 1, platform->items, platform->count++ * sizeof(Pair));
        platform->items[0] =
            (Pair){pool_intern(run->pool, str("(salt)")), pool_intern(run->pool, str(value))};
    }
    arena_close(&arena);
}

static void add_output(Run *run, ProtobufCBinaryData path, const Reapi__Digest *digest,
                       Indexes *files) {
    File file = {.path = intern(run, path)};
    if (digest && digest->size > 0) {
        file.digest = intern(run, digest->hash);
        file.size = (uint64_t)digest->size & INT64_MAX;
    }
    vec_push(files, run_add_file(run, file));
}

static void read_result(Run *run, const Reapi__ActionResult *result, Spawn *spawn) {
    Indexes files = {0};
    for (size_t i = 0; i < result->n_files; i++)
        add_output(run, result->files[i]->path, result->files[i]->digest, &files);
    for (size_t i = 0; i < result->n_directories; i++)
        add_output(run, result->directories[i]->path, result->directories[i]->tree, &files);
    for (size_t i = 0; i < result->n_symlinks; i++) {
        File link = {.path = intern(run, result->symlinks[i]->name),
                     .digest = intern(run, result->symlinks[i]->target),
                     .is_symlink = true};
        vec_push(&files, run_add_file(run, link));
    }
    spawn->produced = run_list(run, files.items, files.count);
    if (!spawn->outputs.count) {
        vec_each (file, &files)
            *file = run->files.items[*file].path;
        spawn->outputs = run_list(run, files.items, files.count);
    }
    vec_close(&files);

    spawn->exit_code = result->exit_code;
    int64_t start, end;
    if (entry_times(result, &start, &end)) {
        spawn->start_millis = start;
        spawn->millis = end - start;
        run->lacks &= ~(unsigned)LACKS_TIMES;
    }
}

Spawn *entry_add_spawn(Run *run, Entry entry, ArgumentReader *arguments) {
    Spawn spawn = {.key = pool_intern(run->pool, entry.key)};
    spawn.cacheable = spawn.remote_cacheable = !entry.action || !entry.action->do_not_cache;
    if (entry.command) {
        spawn.args = arguments_take(arguments, run, &entry.arguments);
        read_command(run, entry.command, &spawn);
    }
    const Reapi__Platform *platform = entry.command && entry.command->platform
                                          ? entry.command->platform
                                      : entry.action ? entry.action->platform
                                                     : NULL;
    if (platform)
        spawn.platform = to_pairs(run, platform->properties, platform->n_properties);
    if (entry.action) {
        spawn.inputs_digest = intern(run, entry.action->input_root->hash);
        spawn.command_digest = entry.command ? 0 : intern(run, entry.action->command->hash);
        spawn.timeout_millis = to_millis(entry.action->timeout);
        read_salt(run, entry.action->salt, &spawn);
    } else {
        spawn.merged_digest = spawn.key;
    }
    if (entry.result)
        read_result(run, entry.result, &spawn);
    vec_push(&run->spawns, spawn);
    return vec_last(&run->spawns);
}
