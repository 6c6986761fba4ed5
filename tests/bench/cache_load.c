// Replays a build-shaped load against any Bazel HTTP cache on loopback and checks every reply.
//
//   cache_load PORT small|mixed|large SEED [cold|warm]
//
// Each action is one output blob and one ActionResult that names it. The phases are a cold build
// (miss, then upload) and a warm build (hit, then download). Use a new seed or an empty cache for
// each run. Prints each phase's actions per second and the 99th percentile of their
// milliseconds; exits 1 on any wrong status or byte.
#include <arpa/inet.h>
#include <math.h>
#include <netinet/tcp.h>
#include <openssl/sha.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#ifndef PREFIX
#define PREFIX ""
#endif

enum { CONNECTIONS = 8, CHUNK = 1 << 18 };

typedef struct {
    uint8_t *blob, result[160];
    size_t blob_size, result_size;
    char blob_hash[65], key[65];
    double seconds;
} Action;

static const struct {
    const char *name;
    int actions;
    double median, sigma;
} shapes[] = {{"small", 20000, 2e3, 1.0}, {"mixed", 4000, 3e4, 1.7}, {"large", 24, 32e6, 0.2}};

static Action *actions;
static int action_count, port, warm;
static atomic_int next_action;
static uint64_t state;

static _Noreturn void fail(const char *what, const char *hash) {
    fprintf(stderr, "cache_load: %s %s\n", what, hash);
    exit(1);
}

static uint64_t random64(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

static double uniform(void) {
    return ((double)(random64() >> 11) + 0.5) / 9007199254740992.0;
}

static void sha256_hex(const void *data, size_t size, char hex[65]) {
    uint8_t raw[32];
    SHA256(data, size, raw);
    for (int i = 0; i < 32; i++)
        sprintf(hex + 2 * i, "%02x", raw[i]);
}

// ActionResult { output_files { path: "o", digest { hash, size_bytes } } }
static void encode_result(Action *a) {
    uint8_t *p = a->result;
    static const uint8_t start[] = {0x12, 0, 0x0a, 1, 'o', 0x12, 0, 0x0a, 64};
    memcpy(p, start, sizeof start);
    memcpy(p + 9, a->blob_hash, 64);
    size_t n = 73, rest = a->blob_size;
    for (p[n++] = 0x10; rest > 127; rest >>= 7)
        p[n++] = (uint8_t)(rest | 128);
    p[n++] = (uint8_t)rest;
    p[1] = (uint8_t)(n - 2);
    p[6] = (uint8_t)(n - 7);
    a->result_size = n;
}

// Contents compress about threefold, as object files do.
static void make_action(Action *a, double median, double sigma) {
    double normal = sqrt(-2 * log(uniform())) * cos(2 * M_PI * uniform());
    a->blob_size = 64 + (size_t)fmin(median * exp(sigma * normal), 64e6);
    size_t words = a->blob_size / 8 + 1;
    uint64_t *w = malloc(words * 8);
    for (size_t i = 0; i < words; i++)
        w[i] = i % 32 < 10 ? random64() : w[i - 10];
    a->blob = (uint8_t *)w;
    sha256_hex(a->blob, a->blob_size, a->blob_hash);
    sha256_hex(a->blob_hash, 64, a->key);
    encode_result(a);
}

static int dial(void) {
    struct sockaddr_in to = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    struct timeval limit = {30, 0};
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    if (connect(fd, (struct sockaddr *)&to, sizeof to))
        fail("cannot connect", "");
    return fd;
}

// One exchange. A PUT sends `data`; a GET that answers 200 must return exactly `data`.
static int request(int *fd, char *buf, int put, const char *kind, const char *hash,
                   const uint8_t *data, size_t size) {
    int n = sprintf(
        buf, "%s " PREFIX "/%s/%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nContent-Length: %zu\r\n\r\n",
        put ? "PUT" : "GET", kind, hash, port, put ? size : 0);
    struct iovec out[] = {{buf, n}, {(void *)data, put ? size : 0}};
    if (writev(*fd, out, 2) != (ssize_t)(n + out[1].iov_len))
        fail("short write for", hash);

    size_t have = 0;
    char *end;
    while (!(end = memmem(buf, have, "\r\n\r\n", 4))) {
        ssize_t got = read(*fd, buf + have, CHUNK - have);
        if (got <= 0)
            fail("no reply for", hash);
        have += got;
    }
    *end = 0;
    const char *field = strcasestr(buf, "content-length:");
    size_t length = field ? strtoull(field + 15, NULL, 10) : 0;
    int status = (int)strtol(buf + 9, NULL, 10), closing = !!strcasestr(buf, "connection: close");
    int check = !put && status == 200;
    // A server may add metadata to an ActionResult, so only blobs are compared byte for byte.
    int exact = check && kind[0] == 'c';
    if (exact ? length != size : check && length < size)
        fail("wrong length for", hash);

    char *body = end + 4;
    ssize_t got = have - (body - buf);
    for (size_t at = 0;; body = buf) {
        if (at + got > length || (exact && memcmp(body, data + at, got) != 0))
            fail("wrong bytes for", hash);
        at += got;
        if (at == length)
            break;
        got = read(*fd, buf, CHUNK);
        if (got <= 0)
            fail("cut reply for", hash);
    }
    if (closing) {
        close(*fd);
        *fd = dial();
    }
    return status;
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static void *client(void *unused) {
    int fd = dial();
    char *buf = malloc(CHUNK);
    for (int i; (i = next_action++) < action_count;) {
        Action *a = &actions[i];
        double start = now();
        if (request(&fd, buf, 0, "ac", a->key, a->result, a->result_size) != (warm ? 200 : 404))
            fail("wrong lookup status for", a->key);
        if (request(&fd, buf, !warm, "cas", a->blob_hash, a->blob, a->blob_size) / 100 != 2)
            fail("blob refused:", a->blob_hash);
        if (!warm && request(&fd, buf, 1, "ac", a->key, a->result, a->result_size) / 100 != 2)
            fail("result refused:", a->key);
        a->seconds = now() - start;
    }
    close(fd);
    free(buf);
    return unused;
}

static int compare_seconds(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static void run_phase(void) {
    pthread_t threads[CONNECTIONS];
    double start = now();
    next_action = 0;
    for (int i = 0; i < CONNECTIONS; i++)
        pthread_create(&threads[i], NULL, client, NULL);
    for (int i = 0; i < CONNECTIONS; i++)
        pthread_join(threads[i], NULL);
    double rate = action_count / (now() - start), *seconds = calloc(action_count, sizeof *seconds);
    for (int i = 0; i < action_count; i++)
        seconds[i] = actions[i].seconds;
    qsort(seconds, action_count, sizeof *seconds, compare_seconds);
    printf("%s %.1f %.2f\n", warm ? "warm" : "cold", rate, seconds[action_count * 99 / 100] * 1000);
    free(seconds);
}

int main(int argc, char **argv) {
    int shape = 0;
    while (argc > 3 && shape < 3 && strcmp(argv[2], shapes[shape].name) != 0)
        shape++;
    if (argc < 4 || shape == 3)
        fail("usage: cache_load PORT small|mixed|large SEED [cold|warm]", "");
    port = (int)strtol(argv[1], NULL, 10);
    state = strtoull(argv[3], NULL, 10) * 3 + shape;
    state = random64();
    action_count = shapes[shape].actions;
    actions = calloc(action_count, sizeof *actions);
    for (int i = 0; i < action_count; i++)
        make_action(&actions[i], shapes[shape].median, shapes[shape].sigma);
    for (warm = 0; warm < 2; warm++)
        if (argc == 4 || strcmp(argv[4], warm ? "warm" : "cold") == 0)
            run_phase();
}
