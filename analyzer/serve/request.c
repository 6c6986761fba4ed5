#include "request.h"

#include <stdlib.h>
#include <strings.h>

static const char *const field_names[FIELDS] = {
    [FIELD_TARGET] = ":",
    [FIELD_AUTHORIZATION] = "authorization",
    [FIELD_ACCEPT_ENCODING] = "accept-encoding",
    [FIELD_CONTENT_ENCODING] = "content-encoding",
    [FIELD_DIGEST_SIZE] = "x-digest-sizebytes",
    [FIELD_EXPECT] = "expect",
    [FIELD_HOST] = "host",
    [FIELD_ORIGIN] = "origin",
    [FIELD_USER_AGENT] = "user-agent",
};

static bool is_word(Str s, const char *word) {
    return s.size == strlen(word) && strncasecmp(s.data, word, s.size) == 0;
}

static int count(Request *request, size_t size) {
    request->head_size += size;
    return request->head_size > REQUEST_HEAD_LIMIT ? -1 : 0;
}

static int keep(Request *request, Field field, const char *data, size_t size) {
    if (count(request, size) != 0)
        return -1;
    if (field != FIELDS)
        text_add(&request->fields[field], (Str){data, size});
    return 0;
}

static int on_url(llhttp_t *parser, const char *data, size_t size) {
    return keep(parser->data, FIELD_TARGET, data, size);
}

static int on_name(llhttp_t *parser, const char *data, size_t size) {
    Request *request = parser->data;
    if (request->name_size + size <= sizeof request->name)
        memcpy(request->name + request->name_size, data, size);
    request->name_size += size;
    return count(request, size);
}

// Trailers arrive here too, but must not change a request that has been admitted.
static int on_name_end(llhttp_t *parser) {
    Request *request = parser->data;
    Str name = {request->name, request->name_size};
    Field field = parser->flags & F_TRAILING ? FIELDS : 0;
    while (field < FIELDS && !is_word(name, field_names[field]))
        field++;
    if (field < FIELDS && request->fields[field].size > 0)
        text_add_char(&request->fields[field], ',');
    request->field = field;
    request->name_size = 0;
    return 0;
}

static int on_value(llhttp_t *parser, const char *data, size_t size) {
    Request *request = parser->data;
    return keep(request, request->field, data, size);
}

static int on_head_end(llhttp_t *parser) {
    Request *request = parser->data;
    parser->upgrade = 0; // an offer of HTTP/2 is declined by ignoring it
    request->method = parser->method;
    uint64_t length = parser->content_length;
    request->length = parser->flags & F_CHUNKED ? UINT64_MAX : length - (length == UINT64_MAX);
    request->keep_alive = llhttp_should_keep_alive(parser) && parser->http_minor > 0;
    request->event = REQUEST_HEAD;
    return HPE_PAUSED;
}

static int on_body(llhttp_t *parser, const char *data, size_t size) {
    const Request *request = parser->data;
    request->on_body(request->context, (Str){data, size});
    return 0;
}

static int on_end(llhttp_t *parser) {
    ((Request *)parser->data)->event = REQUEST_WHOLE;
    return HPE_PAUSED;
}

void request_init(Request *request, void (*take_body)(void *context, Str bytes), void *context) {
    static const llhttp_settings_t settings = {
        .on_url = on_url,
        .on_header_field = on_name,
        .on_header_field_complete = on_name_end,
        .on_header_value = on_value,
        .on_headers_complete = on_head_end,
        .on_body = on_body,
        .on_message_complete = on_end,
    };
    *request = (Request){.on_body = take_body, .context = context, .method = HTTP_GET};
    llhttp_init(&request->parser, HTTP_REQUEST, &settings);
    request->parser.data = request;
}

void request_close(Request *request) {
    for (Field field = 0; field < FIELDS; field++)
        text_close(&request->fields[field]);
}

RequestEvent request_parse(Request *request, Str *input) {
    request->begun = request->begun || input->size > 0;
    request->event = REQUEST_MORE;
    llhttp_errno_t status = llhttp_execute(&request->parser, input->data, input->size);
    if (status == HPE_OK) {
        *input = str_from(*input, input->size);
    } else if (status == HPE_PAUSED) {
        *input = str_from(*input, llhttp_get_error_pos(&request->parser) - input->data);
        llhttp_resume(&request->parser);
    } else {
        return request->head_size > REQUEST_HEAD_LIMIT ? REQUEST_TOO_LONG : REQUEST_MALFORMED;
    }
    return request->event;
}

void request_reset(Request *request) {
    for (Field field = 0; field < FIELDS; field++)
        text_truncate(&request->fields[field], 0);
    request->head_size = 0;
    request->begun = request->keep_alive = false;
    request->method = HTTP_GET;
}

Str request_field(const Request *request, Field field) {
    return str_trim(text_str(&request->fields[field]));
}

bool request_field_is(const Request *request, Field field, const char *value) {
    return is_word(request_field(request, field), value);
}

Str request_path(const Request *request) {
    Str target = text_str(&request->fields[FIELD_TARGET]);
    Str path = str_cut(&target, '?');
    if (str_skip(&path, "http://") || str_skip(&path, "https://"))
        while (path.size > 0 && path.data[0] != '/')
            path = str_from(path, 1);
    return path;
}

Str request_parameter(const Request *request, const char *name) {
    Str query = text_str(&request->fields[FIELD_TARGET]);
    for (str_cut(&query, '?'); query.size;) {
        Str value = str_cut(&query, '&');
        if (str_is(str_cut(&value, '='), name))
            return value;
    }
    return str("");
}

int64_t request_number(const Request *request, const char *name, int64_t otherwise) {
    Str digits = request_parameter(request, name);
    return str_is_number(digits) && digits.size <= 18 ? strtoll(digits.data, NULL, 10) : otherwise;
}

// "q=0", "q=0.0" and so on.
static bool is_refusal(Str weight) {
    if (!str_skip(&weight, "q=0") && !str_skip(&weight, "Q=0"))
        return false;
    while (str_skip(&weight, ".") || str_skip(&weight, "0"))
        ;
    return weight.size == 0;
}

ZstdWish request_zstd_wish(const Request *request) {
    bool zstd = false, others = false;
    for (Str list = request_field(request, FIELD_ACCEPT_ENCODING); list.size > 0;) {
        Str weight = str_cut(&list, ',');
        Str coding = str_trim(str_cut(&weight, ';'));
        if (!is_refusal(str_trim(weight)))
            *(is_word(coding, "zstd") ? &zstd : &others) = true;
    }
    return !zstd ? ZSTD_UNWANTED : others ? ZSTD_ACCEPTED : ZSTD_DEMANDED;
}
