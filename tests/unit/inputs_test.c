// Bazel logs each spawn's action key, a hash over all its inputs at their places. Recomputing the
// keys proves that the readers and the expansion of sets and runfiles lose and invent nothing.
#include "bzwhy/graph/inputs.h"

#include <glob.h>
#include <openssl/sha.h>
#include <reapi.pb-c.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/read/log.h"
#include "support/support.h"

#define EMPTY_HASH "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

// A file, or with `file` NULL an empty directory.
typedef struct {
    Str path;
    const File *file;
} Leaf;

typedef struct {
    const Run *run;
    const Spawn *spawn;
    Inputs inputs;
    Arena arena;
} Hasher;

static void *zeroed(Hasher *hasher, size_t count, size_t size) {
    return memset(arena_alloc(&hasher->arena, count * size), 0, count * size);
}

static void *message(Hasher *hasher, const ProtobufCMessageDescriptor *type) {
    void *result = arena_alloc(&hasher->arena, type->sizeof_message);
    protobuf_c_message_init(type, result);
    return result;
}

static ProtobufCBinaryData bytes(Str s) {
    return (ProtobufCBinaryData){s.size, (uint8_t *)s.data};
}

static Reapi__Digest *digest(Hasher *hasher, Str hash, uint64_t size) {
    Reapi__Digest *result = message(hasher, &reapi__digest__descriptor);
    result->hash = bytes(hash);
    result->size = (int64_t)size;
    return result;
}

static Reapi__Digest *digest_of(Hasher *hasher, const void *content) {
    uint8_t *packed = arena_alloc(&hasher->arena, protobuf_c_message_get_packed_size(content));
    size_t size = protobuf_c_message_pack(content, packed);
    uint8_t hash[SHA256_DIGEST_LENGTH];
    SHA256(packed, size, hash);
    Text hex = {0};
    for (size_t i = 0; i < sizeof hash; i++)
        text_printf(&hex, "%02x", hash[i]);
    return digest(hasher, str(text_finish(&hex, &hasher->arena)), size);
}

// By name at each level, so a slash sorts before everything else.
static int compare_leaves(const void *left, const void *right) {
    const unsigned char *a = (const unsigned char *)((const Leaf *)left)->path.data;
    const unsigned char *b = (const unsigned char *)((const Leaf *)right)->path.data;
    while (*a && *a == *b)
        a++, b++;
    return COMPARE(*a == '/' ? 1 : *a, *b == '/' ? 1 : *b);
}

static Reapi__Digest *hash_directory(Hasher *hasher, Leaf *leaves, size_t count) {
    Reapi__Directory directory = REAPI__DIRECTORY__INIT;
    directory.files = zeroed(hasher, count, sizeof *directory.files);
    directory.directories = zeroed(hasher, count, sizeof *directory.directories);
    for (size_t start = 0, end; start < count; start = end) {
        Str name = str_cut(&leaves[start].path, '/');
        for (end = start + 1; end < count; end++) {
            Str rest = leaves[end].path;
            if (!str_equal(str_cut(&rest, '/'), name))
                break;
            leaves[end].path = rest;
        }
        const File *file = leaves[start].file;
        if (file && leaves[start].path.size == 0) {
            Reapi__FileNode *node = message(hasher, &reapi__file_node__descriptor);
            node->name = bytes(name);
            node->digest =
                digest(hasher, file->digest ? run_str(hasher->run, file->digest) : str(EMPTY_HASH),
                       file->size);
            node->is_executable = true;
            directory.files[directory.n_files++] = node;
        } else if (name.size) {
            Reapi__DirectoryNode *node = message(hasher, &reapi__directory_node__descriptor);
            node->name = bytes(name);
            node->digest = hash_directory(hasher, leaves + start, end - start);
            directory.directories[directory.n_directories++] = node;
        }
    }
    return digest_of(hasher, &directory);
}

static Reapi__Digest *hash_inputs(Hasher *hasher, const Reapi__Command *command) {
    Inputs *inputs = &hasher->inputs;
    inputs_expand(inputs, &hasher->spawn->inputs, 1);
    size_t count = 0;
    Leaf *leaves =
        zeroed(hasher, inputs->list.count + command->n_output_directories, sizeof *leaves);
    vec_each (input, &inputs->list)
        leaves[count++] =
            (Leaf){str(arena_strdup(&hasher->arena, inputs_path(inputs, *input).data)),
                   &hasher->run->files.items[input->file]};
    for (size_t i = 0; i < command->n_output_directories; i++)
        leaves[count++].path = str((const char *)command->output_directories[i].data);
    qsort(leaves, count, sizeof *leaves, compare_leaves);
    return hash_directory(hasher, leaves, count);
}

static Reapi__Pair **pairs(Hasher *hasher, Pairs logged) {
    Reapi__Pair **result = zeroed(hasher, logged.count, sizeof *result);
    for (uint32_t i = 0; i < logged.count; i++) {
        result[i] = message(hasher, &reapi__pair__descriptor);
        result[i]->name = bytes(run_str(hasher->run, logged.items[i].name));
        result[i]->value = bytes(run_str(hasher->run, logged.items[i].value));
    }
    return result;
}

static int compare_bytes(const void *a, const void *b) {
    return strcmp((const char *)((const ProtobufCBinaryData *)a)->data,
                  (const char *)((const ProtobufCBinaryData *)b)->data);
}

static ProtobufCBinaryData *texts(Hasher *hasher, List ids) {
    ProtobufCBinaryData *result = zeroed(hasher, ids.count, sizeof *result);
    for (uint32_t i = 0; i < ids.count; i++)
        result[i] = bytes(run_str(hasher->run, ids.items[i]));
    return result;
}

static bool is_directory(const Hasher *hasher, const char *output) {
    vec_each (file, &hasher->spawn->produced) {
        Str path = run_str(hasher->run, hasher->run->files.items[*file].path);
        if (str_skip(&path, output) && str_starts(path, "/"))
            return true;
    }
    return false;
}

// A log does not say which Bazel wrote it, nor whether an output without files was a directory.
typedef struct {
    bool bazel_7, empty_platform;
    size_t empty_directory; // the index of such an output
} Guess;

static bool key_matches(Hasher *hasher, Guess guess) {
    const Spawn *spawn = hasher->spawn;
    Reapi__Platform platform = REAPI__PLATFORM__INIT;
    platform.n_properties = spawn->platform.count;
    platform.properties = pairs(hasher, spawn->platform);
    Reapi__Command command = REAPI__COMMAND__INIT;
    command.n_arguments = spawn->args.count;
    command.arguments = texts(hasher, spawn->args);
    command.n_environment = spawn->env.count;
    command.environment = pairs(hasher, spawn->env);
    command.platform = guess.empty_platform || platform.n_properties ? &platform : NULL;
    command.n_output_paths = spawn->outputs.count;
    command.output_paths = texts(hasher, spawn->outputs);
    qsort(command.output_paths, command.n_output_paths, sizeof *command.output_paths,
          compare_bytes);
    command.output_files = texts(hasher, spawn->outputs);
    command.output_directories = texts(hasher, spawn->outputs);
    for (size_t i = 0; i < command.n_output_paths; i++)
        if (i == guess.empty_directory ||
            is_directory(hasher, (const char *)command.output_paths[i].data))
            command.output_directories[command.n_output_directories++] = command.output_paths[i];
        else
            command.output_files[command.n_output_files++] = command.output_paths[i];

    Reapi__Time timeout = REAPI__TIME__INIT;
    timeout.seconds = spawn->timeout_millis / 1000;
    Reapi__Action action = REAPI__ACTION__INIT;
    action.input_root = hash_inputs(hasher, &command);
    if (!guess.bazel_7)
        command.n_output_files = command.n_output_directories = 0;
    action.command = digest_of(hasher, &command);
    action.timeout = timeout.seconds ? &timeout : NULL;
    action.do_not_cache = !spawn->remote_cacheable;
    action.salt = bytes(str(spawn->remotable ? "\x08\x01" : ""));
    action.platform = command.platform;
    return str_is(run_str(hasher->run, spawn->key),
                  (const char *)digest_of(hasher, &action)->hash.data);
}

static size_t check_keys(const Run *run) {
    Hasher hasher = {.run = run, .inputs.run = run};
    size_t checked = 0;
    vec_each (spawn, &run->spawns) {
        // Up to Bazel 6, a log does not say where runfiles are placed.
        if (!spawn->key || run->oldest_bazel < 700)
            continue;
        hasher.spawn = spawn;
        bool matched = false;
        for (size_t i = spawn->outputs.count + 1; !matched && i-- > 0;)
            matched = key_matches(&hasher, (Guess){true, true, i}) ||
                      key_matches(&hasher, (Guess){false, true, i}) ||
                      key_matches(&hasher, (Guess){false, false, i});
        if (!matched)
            fail_msg("%s: %s has another key", run->name, run_text(run, spawn->outputs.items[0]));
        arena_reset(&hasher.arena);
        checked++;
    }
    inputs_close(&hasher.inputs);
    arena_close(&hasher.arena);
    return checked;
}

static size_t check_logs(const char *folder) {
    glob_t found;
    Text pattern = {0};
    text_printf(&pattern, "%s/*/{earlier,before,after}.*", folder);
    assert_int_equal(glob(pattern.data, GLOB_BRACE, NULL, &found), 0);
    size_t checked = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Pool pool;
        Run run;
        Error error;
        pool_init(&pool);
        run_init(&run, &pool, found.gl_pathv[i]);
        Stream *stream = stream_open(run.name, NULL, &error);
        assert_ok(stream && log_read(stream, &run, &error), &error);
        checked += check_keys(&run);
        stream_close(stream);
        run_close(&run);
        pool_close(&pool);
    }
    globfree(&found);
    text_close(&pattern);
    print_message("recomputed %zu keys\n", checked);
    return checked;
}

TEST(every_logged_action_key_can_be_recomputed) {
    const char *other_logs = getenv("BZWHY_TEST_LOGS");
    assert_true(check_logs(other_logs ? other_logs : TEST_DATA "/logs") > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_logged_action_key_can_be_recomputed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
