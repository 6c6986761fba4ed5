#include "remote.h"

#include <stdio.h>
#include <strings.h>

#include "bzwhy/base/memory.h"

enum {
    COMPLAINT_LIMIT = 4 << 10,
    ANSWER_WORTH = 64 << 10, // in bytes of progress
    TRANSFER_BUFFER = 256 << 10,
    PUT_STALL_SECONDS = 60, // a store may take a while to finish a large object
};

typedef struct {
    Remote *remote;
    CURL *curl;
    const char *method;
    struct curl_slist *headers;
    RemoteSink sink;
    void *context;
    const StoreBody *body;
    StoreReader *reader;
    bool abandoned, is_encoded;
    Text region;    // of the bucket, if S3 names it in a header
    Text complaint; // the start of a body that is not for the sink
} Call;

static long status_of(const Call *call) {
    long status = 0;
    curl_easy_getinfo(call->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static uint64_t announced_size(const Call *call) {
    curl_off_t size = -1;
    if (!call->is_encoded)
        curl_easy_getinfo(call->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &size);
    return size < 0 ? STORE_SIZE_UNKNOWN : (uint64_t)size;
}

static bool skip_header_name(Str *line, const char *name) {
    size_t size = strlen(name);
    bool found = line->size >= size && strncasecmp(line->data, name, size) == 0;
    *line = found ? str_trim(str_from(*line, size)) : *line;
    return found;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is curl's
static size_t on_header(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Call *call = context;
    Str line = {data, size};
    if (skip_header_name(&line, "Content-Encoding:"))
        call->is_encoded = true;
    else if (!call->region.size && skip_header_name(&line, "x-amz-bucket-region:"))
        text_add(&call->region, line);
    return size;
}

static size_t on_received(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Call *call = context;
    if (!call->sink || status_of(call) != 200) {
        text_add(&call->complaint, (Str){data, size});
        return call->complaint.size > COMPLAINT_LIMIT ? 0 : size;
    }
    call->remote->progress += size;
    call->abandoned = !call->sink(call->context, (Str){data, size}, announced_size(call));
    return call->abandoned ? 0 : size;
}

static size_t on_wanted(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Call *call = context;
    if (!call->reader)
        call->reader = store_reader_open(call->body, false);
    call->abandoned = !store_reader_read(call->reader, data, &size);
    return call->abandoned ? CURL_READFUNC_ABORT : size;
}

// curl starts again when a kept connection turns out to be dead.
static int on_rewind(void *context, curl_off_t offset, int origin) {
    Call *call = context;
    store_reader_close(call->reader);
    call->reader = NULL;
    return offset == 0 && origin == SEEK_SET ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
}

static int on_progress(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d) {
    (void)a, (void)b, (void)c, (void)d;
    Call *call = context;
    call->abandoned = call->abandoned || call->remote->stopping;
    return call->abandoned;
}

static void add_header(Call *call, const char *line) {
    call->headers = curl_slist_append(call->headers, line);
    if (!call->headers)
        memory_exhausted();
}

static void set_credentials(Call *call) {
    const Remote *remote = call->remote;
    if (remote->ca_file)
        curl_easy_setopt(call->curl, CURLOPT_CAINFO, remote->ca_file);
    if (remote->user) {
        curl_easy_setopt(call->curl, CURLOPT_USERNAME, remote->user);
        curl_easy_setopt(call->curl, CURLOPT_PASSWORD, remote->password);
    }
    if (remote->signing) {
        curl_easy_setopt(call->curl, CURLOPT_AWS_SIGV4, remote->signing);
        // Whoever reads a blob checks it against its name.
        add_header(call, "x-amz-content-sha256: UNSIGNED-PAYLOAD");
    }
    if (remote->session_header)
        add_header(call, remote->session_header);
}

static void set_options(Call *call, const char *url) {
    CURL *curl = call->curl;
    long patience = (long)(call->remote->timeout_millis / 1000 + 5);
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "bzwhy/" BZWHY_VERSION);
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1024L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, call->body ? (long)PUT_STALL_SECONDS : patience);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, call);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, call);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_received);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, call);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(call->method, "HEAD") == 0));
    if (call->sink) {
        curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)TRANSFER_BUFFER);
        curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    }
    if (call->body) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)call->body->size);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_wanted);
        curl_easy_setopt(curl, CURLOPT_READDATA, call);
        curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, on_rewind);
        curl_easy_setopt(curl, CURLOPT_SEEKDATA, call);
        // Waiting for "100 Continue" would cost a round trip. The header cannot be taken away
        // instead, since curl 7 would still sign it.
        curl_easy_setopt(curl, CURLOPT_EXPECT_100_TIMEOUT_MS, 0L);
    }
    set_credentials(call);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, call->headers);
}

// Of S3's XML. Empty if there is none.
static Str text_after(const Call *call, const char *tag) {
    const char *found = strstr(text_str(&call->complaint).data, tag);
    Str rest = str(found ? found + strlen(tag) : "");
    return str_cut(&rest, '<');
}

// S3's error code, or another bzwhy's message. Other bodies might echo our credentials.
static Str reason_of(const Call *call) {
    Str code = text_after(call, "<Code>"), text = text_str(&call->complaint);
    return code.size ? code : str_skip(&text, "bzwhy: ") ? str_cut(&text, '\n') : str("");
}

// Where S3 says that the bucket is, if that is not where we looked. Otherwise empty.
static Str other_region(const Call *call) {
    Str region = call->region.size ? text_str(&call->region) : text_after(call, "<Region>");
    bool is_name = strspn(region.data, "abcdefghijklmnopqrstuvwxyz0123456789-_") == region.size;
    return call->remote->is_s3 && is_name && !str_is(region, call->remote->region) ? region
                                                                                   : str("");
}

static void describe(const Call *call, long status, Str reason, Error *error) {
    Text message = {0};
    text_printf(&message, "%s got status %ld%s%.*s", call->method, status, reason.size ? ": " : "",
                STR_ARG(reason));
    Str region = other_region(call);
    if (region.size && (status / 100 == 3 || status == 400))
        text_printf(&message, " (the bucket is in another region: set AWS_REGION=%.*s)",
                    STR_ARG(region));
    else if (!call->body && str_is(reason, "AccessDenied"))
        text_add(&message, str(" (reads need s3:ListBucket too)"));
    error_set(error, "%s", message.data);
    text_close(&message);
}

// S3 reports an idle connection as a 400, and two writers of one object as a 409.
static bool is_transient(long status, Str reason) {
    return (status >= 500 && status != 501) || status == 408 || status == 429 ||
           str_is_one_of(reason, "RequestTimeout OperationAborted ConditionalRequestConflict");
}

static RemoteOutcome judge(const Call *call, long status, Error *error) {
    Str reason = reason_of(call);
    bool reads = !call->body;
    if (reads ? status == 200 : status / 100 == 2)
        return REMOTE_OK;
    if (reads && (status == 204 || (status == 404 && !str_is(reason, "NoSuchBucket"))))
        return REMOTE_MISSING;
    describe(call, status, reason, error);
    if (status == 413 || status == 507 || str_is(reason, "EntityTooLarge") ||
        (status == 400 && !call->remote->is_s3))
        return REMOTE_REJECTED;
    return is_transient(status, reason) ? REMOTE_DOWN : REMOTE_REFUSED;
}

static void call_close(Call *call) {
    text_close(&call->region);
    text_close(&call->complaint);
}

static RemoteOutcome perform(Call *call, const char *url, Error *error) {
    char problem[CURL_ERROR_SIZE] = "";
    set_options(call, url);
    curl_easy_setopt(call->curl, CURLOPT_ERRORBUFFER, problem);
    CURLcode result = curl_easy_perform(call->curl);
    curl_easy_setopt(call->curl, CURLOPT_ERRORBUFFER, NULL);
    curl_slist_free_all(call->headers);
    store_reader_close(call->reader);
    if (call->abandoned)
        return REMOTE_ABANDONED;
    // A server that refuses an upload may hang up before it has taken the body.
    if (result != CURLE_OK && status_of(call) < 300 && call->complaint.size <= COMPLAINT_LIMIT) {
        error_set(error, "%s", problem[0] ? problem : curl_easy_strerror(result));
        return REMOTE_DOWN;
    }
    RemoteOutcome outcome = judge(call, status_of(call), error);
    call->remote->progress += call->sink && outcome == REMOTE_OK ? ANSWER_WORTH : 0;
    return outcome;
}

RemoteOutcome remote_keeps_apart(Remote *remote, CURL *curl, const StoreSpace *space, bool *apart,
                                 Error *error) {
    RemoteOutcome outcome = REMOTE_OK;
    if (space->prefix_size && remote->flavour == FLAVOUR_UNKNOWN) {
        Call call = {.remote = remote, .curl = curl, .method = "GET"};
        outcome = perform(&call, remote->status_url, error);
        bool found = str_contains(text_str(&call.complaint), "\"NumGoroutines\"");
        if (outcome != REMOTE_DOWN && outcome != REMOTE_ABANDONED) {
            remote->flavour = found ? FLAVOUR_BAZEL_REMOTE : FLAVOUR_PREFIXED;
            outcome = REMOTE_OK;
        }
        call_close(&call);
    }
    *apart = !space->prefix_size || remote->flavour == FLAVOUR_PREFIXED;
    return outcome;
}

static RemoteOutcome call_entry(Call call, const Address *address, Error *error) {
    bool apart;
    RemoteOutcome outcome =
        remote_keeps_apart(call.remote, call.curl, &address->space, &apart, error);
    if (outcome != REMOTE_OK)
        return outcome;
    Text url = {0};
    remote_add_url(call.remote, address, &url);
    outcome = perform(&call, url.data, error);
    call_close(&call);
    text_close(&url);
    return outcome;
}

static bool is_old_prefix(const Remote *remote, const StoreSpace *space) {
    for (Str rest = str(remote->old_prefixes ? remote->old_prefixes : ""); rest.size;)
        if (str_is(str_cut(&rest, ','), space->prefix))
            return true;
    return false;
}

RemoteOutcome remote_get(Remote *remote, CURL *curl, const Address *address, RemoteSink sink,
                         void *context, Error *error) {
    Call call = {.remote = remote, .curl = curl, .method = "GET", .sink = sink, .context = context};
    RemoteOutcome outcome = call_entry(call, address, error);
    if (outcome != REMOTE_MISSING || !address->is_result ||
        remote->flavour != FLAVOUR_BAZEL_REMOTE || !is_old_prefix(remote, &address->space))
        return outcome;
    return call_entry(call, &(Address){.digest = address->digest, .is_result = true}, error);
}

RemoteOutcome remote_head(Remote *remote, CURL *curl, const Address *address, Error *error) {
    return call_entry((Call){.remote = remote, .curl = curl, .method = "HEAD"}, address, error);
}

RemoteOutcome remote_put(Remote *remote, CURL *curl, const Address *address, const StoreBody *body,
                         Error *error) {
    Call call = {.remote = remote, .curl = curl, .method = "PUT", .body = body};
    return call_entry(call, address, error);
}
