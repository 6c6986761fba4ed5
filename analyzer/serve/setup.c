#include "setup.h"

#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/bazel/bazelrc.h"

// Behind a Unix socket the host is never looked up, so it can be one that no download names.
#define SOCKET_HOST "bzwhy.localhost"

// Writing nothing lets the server start again on a full disk.
static bool write_if_changed(const char *path, Str contents, Error *error) {
    Text old = {0};
    bool same = files_read(path, contents.size, &old, error) && str_equal(text_str(&old), contents);
    text_close(&old);
    return same || files_replace(path, contents, error);
}

static const char *scheme_of(const Server *server, const Listener *listener) {
    return server->tls && !listener->path ? "https" : "http";
}

static const char *address_of(const Listener *listener) {
    return listener->path ? SOCKET_HOST ":80" : listener->address;
}

// Empty if Bazel would not take it as a helper's scope, as with an IPv6 address.
static Str scope_of(const Listener *listener) {
    const char *host = address_of(listener);
    size_t size = strspn(host, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-");
    return (Str){host, host[size] == ':' ? size : 0};
}

// A scope has no port, so Bazel also asks about other servers on the host. They get nothing.
static bool write_helper(const Server *server, const char *path, Error *error) {
    const char *token = tokens_owner_secret(server->gate.tokens)->text;
    Text script = {0};
    text_printf(&script,
                "#!/bin/sh\n"
                "# Gives Bazel the owner's token, for this cache alone.\n"
                "answer='{\"headers\":{\"Authorization\":[\"Bearer %s\"]}}'\n"
                "case $(command -p cat) in\n",
                token);
    vec_each (listener, &server->listeners) {
        if (scope_of(listener).size)
            text_printf(&script, "  *'\"%s://%s'[\\\"/]*) echo \"$answer\" ;;\n",
                        scheme_of(server, listener), address_of(listener));
    }
    text_add(&script, str("  *) echo '{}' ;;\nesac\n"));
    bool ok = write_if_changed(path, text_str(&script), error) &&
              (chmod(path, 0700) == 0 || error_errno(error, "cannot write %s", path));
    text_close(&script);
    return ok;
}

// `helper` may be NULL.
static void add_options(const Server *server, const char *helper, Text *lines) {
    const Listener *listener = &server->listeners.items[0];
    text_printf(lines, "build --remote_cache=%s://", scheme_of(server, listener));
    if (server->setup.holds_token)
        text_printf(lines, "bzwhy:%s@", tokens_owner_secret(server->gate.tokens)->text);
    if (listener->path) {
        text_add(lines, str(SOCKET_HOST " --remote_proxy=unix:"));
        bazelrc_quote(lines, listener->path);
    } else {
        text_add(lines, str(listener->address));
    }
    if (helper) {
        text_printf(lines, " --credential_helper=%.*s=", STR_ARG(scope_of(listener)));
        bazelrc_quote(lines, helper);
    }
    text_add_char(lines, '\n');
    if (server->options->blake3)
        text_add(lines, str("startup --digest_function=blake3\n"));
}

static bool write_bazelrc(Server *server, const char *directory, Arena *arena, Error *error) {
    ServeSetup *setup = &server->setup;
    const char *helper = arena_printf(arena, "%s/credential-helper", directory);
    const char *bazelrc = arena_printf(arena, "%s/bazelrc", directory);
    bool has_token = !server->options->no_auth;
    if (has_token && !write_helper(server, helper, error))
        return false;
    // The file system may be mounted noexec.
    bool helped = has_token && scope_of(server->listeners.items).size && access(helper, X_OK) == 0;
    setup->holds_token = has_token && !helped;
    add_options(server, helped ? helper : NULL, &setup->lines);
    if (!write_if_changed(bazelrc, text_str(&setup->lines), error))
        return false;
    if (helped) {
        text_truncate(&setup->lines, 0);
        text_add(&setup->lines, str("try-import "));
        bazelrc_quote(&setup->lines, bazelrc);
        text_add_char(&setup->lines, '\n');
    }
    return true;
}

bool setup_write(Server *server, Error *error) {
    const char *address = "";
    vec_each (listener, &server->listeners) {
        if (!address[0] && !server->tls)
            address = listener->address;
    }
    char *directory = realpath(server->options->directory, NULL);
    if (!directory)
        return error_errno(error, "cannot find %s", server->options->directory);
    Arena arena = {0};
    const char *address_file = arena_printf(&arena, "%s/" STORE_ADDRESS, directory);
    bool ok = write_if_changed(address_file, str(address), error) &&
              write_bazelrc(server, directory, &arena, error);
    arena_close(&arena);
    free(directory);
    return ok;
}
