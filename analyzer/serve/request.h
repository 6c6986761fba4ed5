// Parsing requests with llhttp, which is made to stop after each head and each whole request.
#ifndef BZWHY_SERVE_REQUEST_H
#define BZWHY_SERVE_REQUEST_H

#include <llhttp.h>

#include "bzwhy/base/text.h"

enum { REQUEST_HEAD_LIMIT = 32 << 10 };

// The parts of a head that are kept.
typedef enum {
    FIELD_TARGET,
    FIELD_AUTHORIZATION,
    FIELD_ACCEPT_ENCODING,
    FIELD_CONTENT_ENCODING,
    FIELD_DIGEST_SIZE,
    FIELD_EXPECT,
    FIELD_HOST,
    FIELD_ORIGIN,
    FIELD_USER_AGENT,
    FIELDS,
} Field;

typedef enum {
    REQUEST_MORE,
    REQUEST_HEAD,
    REQUEST_WHOLE,
    REQUEST_MALFORMED,
    REQUEST_TOO_LONG,
} RequestEvent;

typedef struct {
    llhttp_t parser;
    void (*on_body)(void *context, Str bytes);
    void *context;
    RequestEvent event;

    bool begun, keep_alive;
    llhttp_method_t method;
    uint64_t length; // of the body; UINT64_MAX if it is chunked
    Text fields[FIELDS];

    size_t head_size;
    char name[24];
    size_t name_size;
    Field field; // being read, or FIELDS
} Request;

void request_init(Request *request, void (*take_body)(void *context, Str bytes), void *context);
void request_close(Request *request);

// Takes from the front of `*input` until something happens.
RequestEvent request_parse(Request *request, Str *input);

// Forgets the request, to make way for the next.
void request_reset(Request *request);

// Without surrounding blanks. Empty if absent; the values of a repeated header are joined by
// commas.
Str request_field(const Request *request, Field field);
bool request_field_is(const Request *request, Field field, const char *value);

// Without the query, or the scheme and host that a client sends to a proxy.
Str request_path(const Request *request);

// From the query, as it is written there; empty if absent.
Str request_parameter(const Request *request, const char *name);
// `otherwise` unless it is a number of at most 18 digits.
int64_t request_number(const Request *request, const char *name, int64_t otherwise);

typedef enum { ZSTD_UNWANTED, ZSTD_ACCEPTED, ZSTD_DEMANDED } ZstdWish;

// A client that accepts no other coding is taken to demand zstd, as bazel-remote would send it.
ZstdWish request_zstd_wish(const Request *request);

#endif
