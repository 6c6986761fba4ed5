#include "bzwhy/team/client.h"

#include <curl/curl.h>
#include <uv.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/team/abstract.h"

enum { KEYS_PER_REQUEST = 2048, CONNECT_MILLIS = 10000 };

static const char *without_password(const char *url, Arena *arena) {
    const char *host = strstr(url, "://");
    host = host ? host + strlen("://") : url;
    const char *at = strrchr(host, '@');
    Str rest = str(at && at < host + strcspn(host, "/") ? at + 1 : host);
    while (str_ends(rest, "/"))
        rest.size--;
    return arena_printf(arena, "%.*s%.*s", (int)(host - url), url, STR_ARG(rest));
}

void client_init(Client *client, TeamServer server, int64_t millis) {
    *client = (Client){
        .server = server, .deadline = units_steady_millis() + millis, .curl = curl_easy_init()};
    if (!client->curl)
        memory_exhausted();
    client->shown_url = without_password(server.url, &client->arena);
}

void client_drop_base(Client *client) {
    if (client->base_parts.count)
        published_close(&client->published);
    client->base_parts = (Strings){0};
    vec_close(&client->part_sizes);
}

void client_close(Client *client) {
    client_drop_base(client);
    curl_easy_cleanup(client->curl);
    arena_close(&client->arena);
}

static size_t on_received(char *data, size_t one, size_t size, void *reply) {
    (void)one;
    text_add(reply, (Str){data, size});
    return ((Text *)reply)->size > PUBLISHED_BYTE_LIMIT ? 0 : size;
}

static void set_options(Client *client, const char *method, const char *path, Str body) {
    CURL *curl = client->curl;
    Str url = str(client->server.url);
    while (str_ends(url, "/"))
        url.size--;
    int64_t left = client->deadline - units_steady_millis();
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, arena_printf(&client->arena, "%.*s%s", STR_ARG(url), path));
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "bzwhy/" BZWHY_VERSION);
    curl_easy_setopt(curl, CURLOPT_NETRC, (long)CURL_NETRC_OPTIONAL);
    // Bazel's HTTP cache takes no proxy from the environment either.
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, client->server.socket);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_MILLIS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(left > 0 ? left : 1));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_received);
    if (client->server.ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, client->server.ca_file);
    if (strcmp(method, "GET") != 0) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data);
    }
}

// The body of any other server might echo our credentials.
static bool describe_refusal(const Client *client, long status, Str body, Error *error) {
    if (status == 404 && !body.size)
        return error_set(error, "%s no longer holds that build", client->shown_url);
    if (!str_skip(&body, "bzwhy: ") || str_starts(body, "entries are at"))
        return error_set(error,
                         "%s answers with status %ld: it is no bzwhy server of 0.2.0 or later",
                         client->shown_url, status);
    Str reason = str_cut(&body, '\n');
    return error_set(error, "%s refuses: %.*s", client->shown_url, STR_ARG(reason));
}

bool client_ask(Client *client, const char *method, const char *path, Str body, Text *reply,
                Error *error) {
    struct curl_slist *headers = NULL;
    vec_each (header, &client->server.headers)
        headers = curl_slist_append(headers, *header);
    size_t start = reply->size;
    long status = 0;
    set_options(client, method, path, body);
    curl_easy_setopt(client->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, reply);
    CURLcode result = curl_easy_perform(client->curl);
    curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_slist_free_all(headers);
    if (status >= 300)
        return describe_refusal(client, status, str_from(text_str(reply), start), error);
    return result == CURLE_OK ||
           error_set(error, "cannot reach %s: %s", client->shown_url, curl_easy_strerror(result));
}

bool client_list(Client *client, const char *query, Abstracts *abstracts, Error *error) {
    Text lines = {0};
    bool ok = client_ask(client, "GET", arena_printf(&client->arena, "/builds?%s", query), str(""),
                         &lines, error);
    if (ok)
        abstracts_read(abstracts, text_str(&lines));
    abstracts_sort(abstracts);
    text_close(&lines);
    return ok;
}

static bool load_part(void *context, const Digest *digest, Text *bytes, Error *error) {
    Client *client = context;
    const char *path =
        arena_printf(&client->arena, "/" STORE_BUILDS "/cas/%s", digest_hex(digest).text);
    return client_ask(client, "GET", path, str(""), bytes, error);
}

// Asking for the result has the server fetch all the parts at once, and keep them for a while.
static bool load_build(void *context, const Abstract *abstract, Run *run, Error *error) {
    Client *client = context;
    Published published;
    Indexes sizes = {0};
    Text result = {0};
    published_init(&published, run->pool);
    const char *path = arena_printf(&client->arena, "/" STORE_BUILDS "/ac/%s", abstract->id);
    bool ok = client_ask(client, "GET", path, str(""), &result, error) &&
              entry_load_parts(abstract, load_part, client, &published, &sizes, error);
    text_close(&result);
    if (ok)
        published_extract(&published, run);
    if (!ok ||
        (client->base_parts.count && client->published.tables.spawns.count >= run->spawns.count)) {
        published_close(&published);
        vec_close(&sizes);
        return ok;
    }
    client_drop_base(client);
    client->base_parts = abstract->parts;
    client->published = published;
    client->part_sizes = sizes;
    return true;
}

BuildSource client_source(Client *client) {
    return (BuildSource){load_build, client};
}

// The body is keys of 32 bytes, and the reply a digit for each.
bool client_presence(Client *client, const Run *run, bool hits_too, Indexes *presence,
                     Error *error) {
    Text keys = {0}, reply = {0};
    Indexes asked = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < run->spawns.count; i++) {
        const Spawn *spawn = &run->spawns.items[i];
        Digest key;
        vec_push(presence, STORE_NEVER_STORED);
        if ((hits_too || !spawn->cache_hit) && digest_parse(run_str(run, spawn->key), &key)) {
            text_add(&keys, (Str){(const char *)key.bytes, sizeof key.bytes});
            vec_push(&asked, i);
        }
        if (keys.size == KEYS_PER_REQUEST * sizeof key ||
            (keys.size && i + 1 == run->spawns.count)) {
            ok = client_ask(client, "POST", "/presence", text_str(&keys), &reply, error);
            text_truncate(&keys, 0);
        }
    }
    for (size_t i = 0; ok && i < asked.count && i < reply.size; i++)
        presence->items[asked.items[i]] = (uint32_t)(reply.data[i] - '0');
    text_close(&keys);
    text_close(&reply);
    vec_close(&asked);
    return ok;
}

bool client_mark_evicted(Client *client, Run *run, Error *error) {
    Indexes presence = {0};
    bool ok = client_presence(client, run, false, &presence, error);
    for (size_t i = 0; ok && i < presence.count; i++)
        run->spawns.items[i].evicted |= presence_was_evicted(presence.items[i]);
    vec_close(&presence);
    return ok;
}
