#include "htpasswd.h"

#include <crypt.h>
#include <openssl/crypto.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/store/store.h"

enum { FILE_LIMIT = 4 << 20, BCRYPT_SIZE = 60, HASHING_LIMIT = 2 };

typedef struct {
    Str name, hash;
    Digest right, wrong; // of the last passwords that proved so
    bool hashing;
} User;

typedef VEC(User) Users;

struct Htpasswd {
    char *path;
    pthread_mutex_t lock;
    Text contents;
    Users users;
    int hashing; // threads
    _Atomic uint32_t generation;
};

static bool parse(const char *path, Str contents, Users *users, Error *error) {
    str_skip(&contents, "\xef\xbb\xbf");
    for (int number = 1; contents.size > 0; number++) {
        Str hash = str_cut(&contents, '\n');
        hash.size -= str_ends(hash, "\r");
        if (hash.size == 0 || str_starts(hash, "#"))
            continue;
        Str name = str_cut(&hash, ':');
        if (!str_starts(hash, "$2") || hash.size != BCRYPT_SIZE) {
            users->count = 0;
            return error_set(error, "line %d of %s is not USER:BCRYPT; `htpasswd -B` writes that",
                             number, path);
        }
        vec_push(users, (User){.name = name, .hash = hash});
    }
    return true;
}

static bool load(Htpasswd *htpasswd, Error *error) {
    Text contents = {0};
    bool ok = files_read(htpasswd->path, FILE_LIMIT, &contents, error);
    if (!ok)
        text_truncate(&contents, 0);
    if (str_equal(text_str(&contents), text_str(&htpasswd->contents))) {
        text_close(&contents);
        return ok;
    }
    pthread_mutex_lock(&htpasswd->lock);
    text_close(&htpasswd->contents);
    htpasswd->contents = contents;
    htpasswd->users.count = 0;
    ok = ok && parse(htpasswd->path, text_str(&contents), &htpasswd->users, error);
    htpasswd->generation++;
    pthread_mutex_unlock(&htpasswd->lock);
    return ok;
}

Htpasswd *htpasswd_open(const char *path, Error *error) {
    Htpasswd *htpasswd = memory_alloc(1, sizeof *htpasswd);
    htpasswd->path = memory_strdup(path);
    pthread_mutex_init(&htpasswd->lock, NULL);
    if (load(htpasswd, error))
        return htpasswd;
    htpasswd_close(htpasswd);
    return NULL;
}

void htpasswd_close(Htpasswd *htpasswd) {
    if (!htpasswd)
        return;
    pthread_mutex_destroy(&htpasswd->lock);
    text_close(&htpasswd->contents);
    vec_close(&htpasswd->users);
    free(htpasswd->path);
    free(htpasswd);
}

void htpasswd_refresh(Htpasswd *htpasswd) {
    Error error;
    load(htpasswd, &error);
}

uint32_t htpasswd_generation(const Htpasswd *htpasswd) {
    return htpasswd->generation;
}

static User *find_user(const Htpasswd *htpasswd, Str name) {
    vec_each (user, &htpasswd->users) {
        if (str_equal(user->name, name))
            return user;
    }
    return NULL;
}

// Called with the lock, which it drops for the slow part.
static bool learn(Htpasswd *htpasswd, User *user, Str password, const Digest *digest) {
    char hash[BCRYPT_SIZE + 1];
    snprintf(hash, sizeof hash, "%.*s", STR_ARG(user->hash));
    uint32_t generation = htpasswd->generation;
    user->hashing = true;
    htpasswd->hashing++;
    pthread_mutex_unlock(&htpasswd->lock);

    struct crypt_data *work = memory_alloc(1, sizeof *work);
    const char *actual = crypt_r(password.data, hash, work);
    bool right =
        actual && strlen(actual) == BCRYPT_SIZE && !CRYPTO_memcmp(actual, hash, BCRYPT_SIZE);
    free(work);

    pthread_mutex_lock(&htpasswd->lock);
    htpasswd->hashing--;
    if (generation == htpasswd->generation) {
        user->hashing = false;
        *(right ? &user->right : &user->wrong) = *digest;
    }
    return right;
}

static bool is_password(const Digest *known, const Digest *digest) {
    return CRYPTO_memcmp(known, digest, sizeof *digest) == 0;
}

Verdict htpasswd_check(Htpasswd *htpasswd, Str name, Str password, bool may_block) {
    Digest digest = digest_of(password);
    Verdict verdict = VERDICT_WOULD_BLOCK;
    pthread_mutex_lock(&htpasswd->lock);
    User *user = find_user(htpasswd, name);
    if (!user || is_password(&user->wrong, &digest))
        verdict = VERDICT_REFUSED;
    else if (is_password(&user->right, &digest))
        verdict = VERDICT_ADMITTED;
    else if (user->hashing || htpasswd->hashing == HASHING_LIMIT)
        verdict = VERDICT_BUSY;
    else if (may_block)
        verdict = learn(htpasswd, user, password, &digest) ? VERDICT_ADMITTED : VERDICT_REFUSED;
    pthread_mutex_unlock(&htpasswd->lock);
    return verdict;
}
