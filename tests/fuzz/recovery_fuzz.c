// A store after a crash. The input is a list of harms to the files of a small store, which must
// then open, serve nothing wrong or dangling, and take the lost entries again.
#include <fcntl.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/store/manage.h"
#include "store/internal.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { ACTIONS = 12, LARGEST = 20000 };
typedef enum { FLIP, ZERO, CUT, COPY, REMOVE, KINDS_OF_HARM } HarmKind;

typedef struct {
    uint8_t kind, file, length, value;
    uint16_t offset, from;
} Harm;

typedef struct {
    const char *path;
    Text contents;
    bool is_gone;
} File;

static const StoreOptions options = {.max_size = STORE_SMALLEST, .compress = true};
static Arena arena;
static VEC(File) originals;
static struct {
    Text blob, result;
    Digest digest; // of the blob, and also the result's key
} actions[ACTIONS];

// Packed and large, compressible and not.
static void make_action(int number) {
    uint64_t seed = number + 1;
    Text *blob = &actions[number].blob;
    for (int left = number % 4 == 3 ? LARGEST : 10 + 300 * number; left > 0; left--)
        text_add_char(blob, (char)support_random(&seed, number % 3 ? 256 : 16));
    actions[number].digest = digest_of(text_str(blob));
    // An ActionResult that names the blob as its standard output.
    text_printf(&actions[number].result, "\x32\x42\x0a\x40%s",
                digest_hex(&actions[number].digest).text);
}

static void upload(Store *store, int number, bool is_result) {
    Str bytes = text_str(is_result ? &actions[number].result : &actions[number].blob);
    StoreTarget target = {
        .digest = actions[number].digest, .is_result = is_result, .size = bytes.size};
    store_space_init(&target.space, store, str("ci"), false);
    StoreUpload *upload;
    Error error;
    assert_ok(store_upload_begin(store, &target, &upload, &error) == STORE_OK &&
                  store_upload_write(upload, bytes, &error) == STORE_OK &&
                  store_upload_finish(upload, true, &error) == STORE_OK,
              &error);
    store_upload_close(upload);
}

static void upload_all(Store *store) {
    for (int number = 0; number < 2 * ACTIONS; number++)
        upload(store, number / 2, number % 2);
}

static bool is_served(Store *store, int number, bool is_result) {
    StoreSpace space;
    store_space_init(&space, store, str("ci"), false);
    Text buffer = {0}, bytes = {0};
    StoreBody body;
    bool found = (is_result ? store_get_result : store_get_blob)(
                     store, &space, &actions[number].digest, true, &buffer, &body) == STORE_OK;
    const Text *expected = is_result ? &actions[number].result : &actions[number].blob;
    if (found && !(body_load(&body, SIZE_MAX / 2, &bytes) &&
                   str_equal(text_str(&bytes), text_str(expected))))
        abort();
    store_body_close(&body);
    text_close(&buffer);
    text_close(&bytes);
    return found;
}

static void remember(const char *path) {
    File file = {.path = path};
    Error error;
    assert_ok(files_read(path, 1 << 20, &file.contents, &error), &error);
    vec_push(&originals, file);
}

static void remember_folder(const char *folder) {
    Strings names = {0};
    Error error;
    assert_ok(files_list(folder, &arena, &names, &error), &error);
    vec_each (name, &names)
        remember(arena_printf(&arena, "%s/%s", folder, *name));
    vec_close(&names);
}

static Store *open_store(void) {
    static const char *directory;
    directory = directory ? directory : support_path("store");
    Error error;
    Store *store = store_open_writable(directory, &options, &error);
    assert_ok(store, &error);
    return store;
}

// The state is from before the uploads, so none of them counts as synced. It is the first file.
static void make_originals(void) {
    for (int number = 0; number < ACTIONS; number++)
        make_action(number);
    Store *store = open_store();
    remember(support_path("store/state"));
    upload_all(store);
    store_close(store);
    remember_folder(support_path("store/packs"));
    remember_folder(support_path("store/large"));
    remember_folder(support_path("store/index"));
}

static void do_harm(File *file, Harm harm) {
    Text *contents = &file->contents;
    if (contents->size == 0)
        return;
    size_t at = harm.offset % contents->size, from = harm.from % contents->size;
    size_t room = contents->size - (at > from ? at : from);
    size_t length = harm.length * 16U < room ? harm.length * 16U : room;
    HarmKind kind = harm.kind % KINDS_OF_HARM;
    if (kind == FLIP)
        contents->data[at] = (char)(contents->data[at] ^ harm.value);
    else if (kind == ZERO)
        memset(contents->data + at, 0, length);
    else if (kind == CUT)
        text_truncate(contents, at);
    else if (kind == COPY)
        memmove(contents->data + at, contents->data + from, length);
    else
        file->is_gone = true;
}

static void put_back(const File *file) {
    unlink(file->path);
    if (file->is_gone)
        return;
    int fd = open(file->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || !files_write_all(fd, file->contents.data, file->contents.size))
        abort();
    close(fd);
}

// The state's figures share one sector, which a power cut leaves old or new, but whole. After
// kill -9 the index is trusted, being in the page cache.
static bool can_befall(const File *file, Harm harm, bool same_boot) {
    HarmKind kind = harm.kind % KINDS_OF_HARM;
    bool matters = str_ends(str(file->path), "/state") ||
                   (same_boot && str_contains(str(file->path), "/store/index/"));
    return !matters || kind == CUT || kind == REMOVE;
}

// The input before left the store empty. A byte after the last harm stands for kill -9.
static void crash(const uint8_t *data, size_t size) {
    bool same_boot = size % sizeof(Harm) == 1;
    for (size_t number = 0; number < originals.count; number++) {
        File file = {.path = originals.items[number].path};
        text_add(&file.contents, text_str(&originals.items[number].contents));
        if (number == 0 && !same_boot)
            file.contents.data[offsetof(State, boot)] = '\0';
        for (size_t at = 0; at + sizeof(Harm) <= size; at += sizeof(Harm)) {
            Harm harm;
            memcpy(&harm, data + at, sizeof harm);
            if (harm.file % originals.count == number && can_befall(&file, harm, same_boot))
                do_harm(&file, harm);
        }
        put_back(&file);
        text_close(&file.contents);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (originals.count == 0)
        make_originals();
    crash(data, size);
    Store *store = open_store();
    for (int number = 0; number < ACTIONS; number++) {
        bool hit = is_served(store, number, true), has_blob = is_served(store, number, false);
        if ((hit && !has_blob) || (size < sizeof(Harm) && !hit))
            abort();
    }
    upload_all(store);
    for (int number = 0; number < ACTIONS; number++)
        if (!is_served(store, number, true) || !is_served(store, number, false))
            abort();
    Text reply = {0};
    manage_run(store, str("{\"do\": \"purge\"}"), &reply);
    if (index_count(&store->index, KIND_RESULT) > 0 || store->state->packs.charged > 0)
        abort();
    text_close(&reply);
    store_close(store);
    return 0;
}
