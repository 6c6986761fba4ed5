#include "engine.h"

#include <curl/curl.h>
#include <errno.h>

#include "bzwhy/base/memory.h"

enum { REPLY_LIMIT = 64 << 20, CONNECT_SECONDS = 10 };

typedef struct {
    CURL *curl;
    const EngineRequest *request;
    Text body;
} Transfer;

json_t *json_at(const json_t *object, const char *path) {
    json_t *member = NULL;
    char *names = memory_strdup(path), *rest = NULL;
    for (char *name = strtok_r(names, ".", &rest); name; name = strtok_r(NULL, ".", &rest))
        object = member = json_object_get(object, name);
    free(names);
    return member;
}

const char *json_text_at(const json_t *object, const char *path) {
    const char *text = json_string_value(json_at(object, path));
    return text ? text : "";
}

const char *engine_escape(Engine *engine, const char *text) {
    char *escaped = curl_easy_escape(NULL, text, 0);
    const char *copy = arena_strdup(&engine->arena, escaped ? escaped : "");
    curl_free(escaped);
    return copy;
}

void *engine_connection(Engine *engine, const char *path) {
    Arena *arena = &engine->arena;
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, arena_printf(arena, "%s%s", engine->url, path));
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH,
                     engine->uses_ssh ? engine_ssh_socket(engine) : engine->socket);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    const char *keys = engine->certificates;
    if (keys) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, arena_printf(arena, "%s/ca.pem", keys));
        curl_easy_setopt(curl, CURLOPT_SSLCERT, arena_printf(arena, "%s/cert.pem", keys));
        curl_easy_setopt(curl, CURLOPT_SSLKEY, arena_printf(arena, "%s/key.pem", keys));
    }
    return curl;
}

bool engine_unreachable(const Engine *engine, void *curl, int code, Error *error) {
    if (engine->uses_ssh)
        return error_set(error,
                         "no Docker engine answers at %s; ssh must log in without asking "
                         "anything, and `docker version` must work there",
                         engine->address);
    long cause = 0;
    curl_easy_getinfo(curl, CURLINFO_OS_ERRNO, &cause);
    if (cause == EACCES || cause == EPERM)
        return error_set(error,
                         "no permission to use the Docker engine at %s; join the group that owns "
                         "it (`sudo usermod -aG docker $USER`, then log in again), or use a "
                         "rootless engine",
                         engine->address);
    if (code == CURLE_COULDNT_CONNECT)
        return error_set(error,
                         "no Docker engine answers at %s; start it, or set DOCKER_HOST to the one "
                         "that runs (Podman needs `podman system service`)",
                         engine->address);
    return error_set(error, "cannot talk to the Docker engine at %s: %s", engine->address,
                     curl_easy_strerror(code));
}

static size_t receive(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Transfer *transfer = context;
    const EngineSink *sink = &transfer->request->sink;
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    if (sink->write && status < 300)
        return sink->write(sink->context, (Str){data, size}) ? size : 0;
    text_add(&transfer->body, (Str){data, size});
    return transfer->body.size <= REPLY_LIMIT ? size : 0;
}

static bool perform(Engine *engine, EngineRequest *request, Transfer *transfer, Error *error) {
    CURL *curl = transfer->curl;
    char *json = request->json ? json_dumps(request->json, JSON_COMPACT) : NULL;
    Str body = json ? str(json) : request->tar;
    struct curl_slist *headers = curl_slist_append(NULL, "Expect:");
    headers = curl_slist_append(headers, json ? "Content-Type: application/json"
                                              : "Content-Type: application/x-tar");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(request->method, "HEAD") == 0));
    if (body.size) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data);
    }
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &request->status);
    curl_slist_free_all(headers);
    free(json);
    // An engine may refuse an upload, and hang up, before all of it was sent.
    return code == CURLE_OK || request->status >= 400 ||
           engine_unreachable(engine, curl, code, error);
}

bool engine_call(Engine *engine, EngineRequest *request, json_t **reply, Error *error) {
    Transfer transfer = {engine_connection(engine, request->path), request, {0}};
    bool ok = perform(engine, request, &transfer, error);
    Str body = text_str(&transfer.body);
    json_t *parsed = json_loadb(body.data, body.size, 0, NULL);
    if (ok && request->status >= 300) {
        const char *message = json_text_at(parsed, "message");
        ok = error_set(error, "the engine answered %ld: %s", request->status,
                       *message ? message : body.data);
    }
    if (ok && reply && !parsed)
        ok = error_set(error, "what answers at %s is no Docker engine", engine->address);
    if (ok && reply)
        *reply = parsed;
    else
        json_decref(parsed);
    json_decref(request->json);
    text_close(&transfer.body);
    curl_easy_cleanup(transfer.curl);
    return ok;
}
