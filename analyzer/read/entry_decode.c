// A packed message does not say what it is. But few bytes unpack as the wrong one with no field
// left over and a well-formed hash wherever one belongs.
#include "bzwhy/base/proto.h"
#include "bzwhy/read/entry.h"

static void *unpack_exactly(const ProtobufCMessageDescriptor *type, Str bytes, Arena *arena) {
    ProtobufCMessage *message = proto_unpack(type, bytes, arena);
    return message && message->n_unknown_fields == 0 ? message : NULL;
}

static bool is_digest(const Reapi__Digest *digest) {
    Str hash;
    return digest && entry_parse_key(proto_str(digest->hash), &hash);
}

static bool is_result(const Reapi__ActionResult *result) {
    for (size_t i = 0; result && i < result->n_files; i++)
        if (!is_digest(result->files[i]->digest))
            return false;
    for (size_t i = 0; result && i < result->n_directories; i++)
        if (!is_digest(result->directories[i]->tree) && !is_digest(result->directories[i]->root))
            return false;
    return result && (result->n_files || result->n_directories || result->n_symlinks ||
                      is_digest(result->stdout_digest) || is_digest(result->stderr_digest));
}

static bool is_directory(const Reapi__Directory *directory) {
    if (!directory || directory->base.n_unknown_fields)
        return false;
    for (size_t i = 0; i < directory->n_files; i++)
        if (!is_digest(directory->files[i]->digest))
            return false;
    for (size_t i = 0; i < directory->n_directories; i++)
        if (!is_digest(directory->directories[i]->digest))
            return false;
    return true;
}

static const Reapi__Tree *decode_tree(Str bytes, Arena *arena) {
    const Reapi__Tree *tree = unpack_exactly(&reapi__tree__descriptor, bytes, arena);
    if (tree && is_directory(tree->root))
        return tree;
    Reapi__Tree lone = REAPI__TREE__INIT;
    lone.root = unpack_exactly(&reapi__directory__descriptor, bytes, arena);
    return is_directory(lone.root) && (lone.root->n_files || lone.root->n_directories)
               ? arena_copy(arena, &lone, sizeof lone)
               : NULL;
}

bool entry_decode(Str bytes, Entry *entry, Arena *arena) {
    const Reapi__Action *action = unpack_exactly(&reapi__action__descriptor, bytes, arena);
    if (action && is_digest(action->command) && is_digest(action->input_root)) {
        entry->action = action;
        return true;
    }
    const Reapi__ActionResult *result =
        unpack_exactly(&reapi__action_result__descriptor, bytes, arena);
    if (is_result(result)) {
        entry->result = result;
        return true;
    }
    const Reapi__Command *command = unpack_exactly(&reapi__command__descriptor, bytes, arena);
    if (command && command->n_arguments &&
        command->n_output_files + command->n_output_directories + command->n_output_paths) {
        entry_unpack_command(bytes, entry, arena);
        return entry->command != NULL;
    }
    entry->tree = decode_tree(bytes, arena);
    return entry->tree != NULL;
}
