// From options and the environment to URLs and credentials.
#include "../digest.h"
#include "bzwhy/base/getenv.h"
#include "remote.h"

static bool is_made_of(Str s, const char *others) {
    for (size_t i = 0; i < s.size; i++) {
        char c = s.data[i];
        if (!(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z') && !(c >= '0' && c <= '9') &&
            !(c && strchr(others, c)))
            return false;
    }
    return s.size > 0;
}

// S3 signs a path in exactly this encoding.
static void add_s3_path(Text *url, Str path) {
    if (path.size > 0)
        text_add_char(url, '/');
    for (size_t i = 0; i < path.size; i++) {
        if (is_made_of((Str){path.data + i, 1}, "-._~/"))
            text_add_char(url, path.data[i]);
        else
            text_printf(url, "%%%02X", (unsigned char)path.data[i]);
    }
}

static Str without_final_slashes(Str s) {
    while (str_ends(s, "/"))
        s.size--;
    return s;
}

// The message leaves the URL out, since it may hold a password.
static bool check_url(Remote *remote, const char *url, const char *what, Error *error) {
    CURLU *parsed = curl_url();
    char *status_url = NULL;
    bool ok = (str_starts(str(url), "http://") || str_starts(str(url), "https://")) &&
              !strpbrk(url, "?#") && curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK &&
              curl_url_set(parsed, CURLUPART_PATH, "/status", 0) == CURLUE_OK &&
              curl_url_get(parsed, CURLUPART_URL, &status_url, 0) == CURLUE_OK;
    if (ok)
        remote->status_url = arena_strdup(&remote->arena, status_url);
    curl_free(status_url);
    curl_url_cleanup(parsed);
    return ok || error_set(error, "%s", what);
}

static bool take_s3_credentials(Remote *remote, const char *region, bool read_only, Error *error) {
    remote->user = getenv_or("AWS_ACCESS_KEY_ID", NULL);
    remote->password = getenv_or("AWS_SECRET_ACCESS_KEY", NULL);
    if (!remote->user && !remote->password && read_only)
        return true;
    if (!remote->user || !remote->password)
        return error_set(error, "an S3 upstream needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "
                                "or --upstream-read-only for a public bucket");
    remote->signing = arena_printf(&remote->arena, "aws:amz:%s:s3", region);
    const char *session = getenv_or("AWS_SESSION_TOKEN", NULL);
    if (session && strpbrk(session, "\r\n"))
        return error_set(error, "AWS_SESSION_TOKEN has a line break in it");
    if (session)
        remote->session_header = arena_printf(&remote->arena, "x-amz-security-token: %s", session);
    return true;
}

static bool open_s3(Remote *remote, const UpstreamOptions *options, Str path, Error *error) {
    // Older ones sign an empty body whatever the headers say.
    const curl_version_info_data *curl = curl_version_info(CURLVERSION_NOW);
    if (curl->version_num < CURL_VERSION_BITS(7, 88, 0))
        return error_set(error, "an s3:// upstream needs libcurl 7.88 or later, and this is %s",
                         curl->version);
    Str bucket = str_cut(&path, '/');
    const char *region = getenv_or("AWS_REGION", getenv_or("AWS_DEFAULT_REGION", "us-east-1"));
    const char *endpoint =
        options->endpoint ? options->endpoint
                          : getenv_or("AWS_ENDPOINT_URL_S3", getenv_or("AWS_ENDPOINT_URL", NULL));
    if (!is_made_of(bucket, "-._"))
        return error_set(error, "an S3 upstream is s3://BUCKET or s3://BUCKET/PREFIX");
    if (!is_made_of(str(region), "-_"))
        return error_set(error, "\"%s\" is not the name of a region", region);
    if (endpoint &&
        !check_url(remote, endpoint, "the S3 endpoint must be http(s)://HOST[:PORT]", error))
        return false;
    Text base = {0};
    // A bucket with a dot in its name does not match Amazon's certificate as a host name.
    if (endpoint)
        text_printf(&base, "%.*s/%.*s", STR_ARG(without_final_slashes(str(endpoint))),
                    STR_ARG(bucket));
    else if (str_contains(bucket, "."))
        text_printf(&base, "https://s3.%s.amazonaws.com/%.*s", region, STR_ARG(bucket));
    else
        text_printf(&base, "https://%.*s.s3.%s.amazonaws.com", STR_ARG(bucket), region);
    add_s3_path(&base, without_final_slashes(path));
    remote->base = text_finish(&base, &remote->arena);
    remote->is_s3 = true;
    remote->region = region;
    remote->flavour = FLAVOUR_PREFIXED;
    remote->ca_file = options->ca_file ? options->ca_file : getenv_or("AWS_CA_BUNDLE", NULL);
    return take_s3_credentials(remote, region, options->read_only, error);
}

bool remote_open(Remote *remote, const UpstreamOptions *options, Error *error) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return error_set(error, "libcurl cannot start");
    remote->timeout_millis = options->timeout_millis;
    remote->old_prefixes = options->old_prefixes;
    Str url = str(options->url);
    if (str_skip(&url, "s3://"))
        return open_s3(remote, options, url, error);
    if (!check_url(remote, options->url,
                   "--upstream takes s3://BUCKET/PREFIX or http(s)://HOST[:PORT]/PREFIX", error))
        return false;
    url = without_final_slashes(url);
    remote->base = arena_str(&remote->arena, url);
    remote->ca_file = options->ca_file;
    remote->password = getenv_or("BZWHY_UPSTREAM_TOKEN", NULL);
    remote->user = remote->password ? "bzwhy" : NULL;
    return !options->endpoint || error_set(error, "--s3-endpoint is for an s3:// upstream");
}

void remote_close(Remote *remote) {
    arena_close(&remote->arena);
    curl_global_cleanup();
}

// bazel-remote ignores prefixes, so they go into the key, as its own key mangling would put them.
static Digest mangle(const Address *address) {
    EVP_MD_CTX *hash = digest_begin();
    EVP_DigestUpdate(hash, digest_hex(&address->digest).text, 2 * sizeof address->digest);
    EVP_DigestUpdate(hash, address->space.prefix, address->space.prefix_size);
    return digest_end(hash);
}

void remote_add_url(const Remote *remote, const Address *address, Text *url) {
    const StoreSpace *space = &address->space;
    Digest name = address->digest;
    text_add(url, str(remote->base));
    if (remote->is_s3)
        add_s3_path(url, str(space->prefix));
    else if (space->prefix_size && remote->flavour != FLAVOUR_BAZEL_REMOTE)
        text_printf(url, "/%s", space->prefix);
    else if (space->prefix_size && address->is_result)
        name = mangle(address);
    text_printf(url, "/%s%s/%s", address->is_result ? "ac" : "cas",
                remote->is_s3 && space->blake3 ? ".blake3" : "", digest_hex(&name).text);
}
