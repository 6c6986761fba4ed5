#include "bzwhy/store/tokens.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"

enum { TOKEN_FORMAT = 1, SECRET_DIGITS = 64 };

// tokens/generation holds a counter, and its lock orders the changes.
struct Tokens {
    Arena arena;
    const char *directory, *folder;
    int fd;
    _Atomic uint32_t *generation;
    TokenSecret owner;
};

static bool make_secret(TokenSecret *secret, Error *error) {
    Digest random;
    if (RAND_bytes(random.bytes, sizeof random.bytes) != 1)
        return error_set(error, "the system has no source of random numbers");
    memcpy(secret->text, digest_hex(&random).text, sizeof secret->text);
    return true;
}

static bool load_owner(Tokens *tokens, Error *error) {
    const char *path = arena_printf(&tokens->arena, "%s/token", tokens->directory);
    if (access(path, F_OK) != 0)
        return make_secret(&tokens->owner, error) &&
               files_replace(path, str(arena_printf(&tokens->arena, "%s\n", tokens->owner.text)),
                             error);
    Text contents = {0};
    bool ok = files_read(path, 4096, &contents, error);
    if (ok && strspn(contents.data, "0123456789abcdef") != SECRET_DIGITS)
        ok = error_set(error, "%s is not a token; remove it to have a new one made", path);
    if (ok)
        memcpy(tokens->owner.text, contents.data, SECRET_DIGITS);
    text_close(&contents);
    return ok;
}

static bool map_generation(Tokens *tokens, Error *error) {
    const char *path = arena_printf(&tokens->arena, "%s/generation", tokens->folder);
    tokens->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    uint32_t zero = 0;
    void *mapped = MAP_FAILED;
    if (tokens->fd >= 0 && flock(tokens->fd, LOCK_EX) == 0 &&
        (lseek(tokens->fd, 0, SEEK_END) >= (off_t)sizeof zero ||
         files_write_all(tokens->fd, &zero, sizeof zero)))
        mapped = mmap(NULL, sizeof zero, PROT_READ | PROT_WRITE, MAP_SHARED, tokens->fd, 0);
    if (mapped == MAP_FAILED)
        return error_errno(error, "cannot open %s", path);
    tokens->generation = mapped;
    return true;
}

static Tokens *open_locked(const char *directory, Error *error) {
    Tokens *tokens = memory_alloc(1, sizeof *tokens);
    tokens->fd = -1;
    tokens->directory = arena_strdup(&tokens->arena, directory);
    tokens->folder = arena_printf(&tokens->arena, "%s/tokens", directory);
    if (store_check_directory(directory, error) && files_make_directories(tokens->folder, error) &&
        map_generation(tokens, error) && load_owner(tokens, error))
        return tokens;
    tokens_close(tokens);
    return NULL;
}

Tokens *tokens_open(const char *directory, Error *error) {
    Tokens *tokens = open_locked(directory, error);
    if (tokens)
        flock(tokens->fd, LOCK_UN);
    return tokens;
}

void tokens_close(Tokens *tokens) {
    if (!tokens)
        return;
    if (tokens->generation)
        munmap((void *)tokens->generation, sizeof *tokens->generation);
    if (tokens->fd >= 0)
        close(tokens->fd);
    arena_close(&tokens->arena);
    free(tokens);
}

const TokenSecret *tokens_owner_secret(const Tokens *tokens) {
    return &tokens->owner;
}

uint32_t tokens_generation(const Tokens *tokens) {
    return *tokens->generation;
}

bool tokens_owner(const char *directory, TokenSecret *secret, Error *error) {
    Tokens *tokens = open_locked(directory, error);
    if (!tokens)
        return false;
    *secret = tokens->owner;
    tokens_close(tokens);
    return true;
}

static const char *path_of(const Tokens *tokens, Str secret, Arena *arena) {
    Digest hash = digest_of(secret);
    return arena_printf(arena, "%s/%s", tokens->folder, digest_hex(&hash).text);
}

static bool read_token(const char *path, Token *token) {
    json_t *json = json_load_file(path, 0, NULL);
    int format = 0, write = 0;
    const char *name = NULL, *prefix = NULL;
    json_int_t created = 0;
    bool ok = json_unpack(json, "{s:i, s:s, s:b, s:s, s:I}", "format", &format, "name", &name,
                          "write", &write, "prefix", &prefix, "created", &created) == 0 &&
              format == TOKEN_FORMAT;
    if (ok) {
        *token = (Token){.access = write ? ACCESS_WRITE : ACCESS_READ, .created = created};
        snprintf(token->name, sizeof token->name, "%s", name);
        snprintf(token->prefix, sizeof token->prefix, "%s", prefix);
    }
    json_decref(json);
    return ok;
}

bool tokens_find(Tokens *tokens, Str secret, Token *token) {
    if (secret.size != SECRET_DIGITS)
        return false;
    if (CRYPTO_memcmp(secret.data, tokens->owner.text, SECRET_DIGITS) == 0) {
        *token = (Token){.name = "owner", .access = ACCESS_OWNER};
        return true;
    }
    Arena arena = {0};
    bool found = read_token(path_of(tokens, secret, &arena), token);
    arena_close(&arena);
    return found;
}

// `paths` gets the file of each token in `list`.
static bool read_all(Tokens *tokens, TokenList *list, Strings *paths, Error *error) {
    Strings names = {0};
    bool ok = files_list(tokens->folder, &tokens->arena, &names, error);
    vec_each (name, &names) {
        const char *path = arena_printf(&tokens->arena, "%s/%s", tokens->folder, *name);
        Token token;
        if (strlen(*name) == SECRET_DIGITS && read_token(path, &token)) {
            vec_push(list, token);
            vec_push(paths, path);
        }
    }
    vec_close(&names);
    return ok;
}

// Sets `*path` to the file of the token called `name`, or to NULL.
static bool find_by_name(Tokens *tokens, const char *name, const char **path, Error *error) {
    TokenList list = {0};
    Strings paths = {0};
    bool ok = read_all(tokens, &list, &paths, error);
    *path = NULL;
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i].name, name) == 0)
            *path = paths.items[i];
    vec_close(&list);
    vec_close(&paths);
    return ok;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Token *)a)->name, ((const Token *)b)->name);
}

bool tokens_list(const char *directory, TokenList *list, Error *error) {
    Tokens *tokens = open_locked(directory, error);
    Strings paths = {0};
    bool ok = tokens && read_all(tokens, list, &paths, error);
    vec_sort(list, compare_names);
    vec_close(&paths);
    tokens_close(tokens);
    return ok;
}

static bool write_token(Tokens *tokens, const char *name, Access access, Str prefix,
                        const TokenSecret *secret, Error *error) {
    json_t *json = json_pack("{s:i, s:s, s:b, s:s%, s:I}", "format", TOKEN_FORMAT, "name", name,
                             "write", access == ACCESS_WRITE, "prefix", prefix.data, prefix.size,
                             "created", (json_int_t)time(NULL));
    char *contents = json_dumps(json, 0);
    if (!contents)
        memory_exhausted();
    bool ok =
        files_replace(path_of(tokens, str(secret->text), &tokens->arena), str(contents), error);
    free(contents);
    json_decref(json);
    return ok;
}

bool tokens_create(const char *directory, const char *name, Access access, const char *prefix,
                   TokenSecret *secret, Error *error) {
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@");
    if (length == 0 || length > 64 || name[length])
        return error_set(error, "a token's name is 1 to 64 letters, digits and . _ - @");
    Str parsed;
    if (!store_prefix_check(prefix, &parsed, error))
        return false;
    Tokens *tokens = open_locked(directory, error);
    const char *taken = NULL;
    bool ok = tokens && find_by_name(tokens, name, &taken, error) &&
              (!taken || error_set(error, "there is a token called %s already", name)) &&
              make_secret(secret, error) &&
              write_token(tokens, name, access, parsed, secret, error);
    tokens_close(tokens);
    return ok;
}

// A revoked token must not come back after a power cut.
static bool remove_durably(const Tokens *tokens, const char *path) {
    int folder = open(tokens->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = folder >= 0 && unlink(path) == 0 && fsync(folder) == 0;
    if (folder >= 0)
        close(folder);
    ++*tokens->generation;
    return ok;
}

bool tokens_revoke(const char *directory, const char *name, Error *error) {
    Tokens *tokens = open_locked(directory, error);
    const char *path = NULL;
    bool ok = tokens && find_by_name(tokens, name, &path, error) &&
              (path || error_set(error, "there is no token called %s", name)) &&
              (remove_durably(tokens, path) || error_errno(error, "cannot remove %s", path));
    tokens_close(tokens);
    return ok;
}
