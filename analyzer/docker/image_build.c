// Nothing can be attached to a step of `docker build`, so it reaches the cache over the host's
// network, with a token for one prefix. A build secret keeps that out of the image.
#include <inttypes.h>
#include <stdio.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/serve/serve_client.h"
#include "bzwhy/store/tokens.h"
#include "state.h"

// The file keeps the only copy of its token's secret.
static bool find_build_token(const char *store, const char *name, const char *prefix,
                             const char *rc, TokenSecret *secret, Error *error) {
    Text old = {0};
    const char *at =
        files_read_plain(rc, 4096, &old) && old.size ? strstr(old.data, "//bzwhy:") : NULL;
    *secret = (TokenSecret){0};
    if (at)
        sscanf(at, "//bzwhy:%64[0-9a-f]", secret->text);
    text_close(&old);
    Tokens *tokens = tokens_open(store, error);
    if (!tokens)
        return false;
    bool is_valid = tokens_find(tokens, str(secret->text), &(Token){0});
    tokens_close(tokens);
    Error ignored;
    if (!is_valid)
        tokens_revoke(store, name, &ignored);
    return is_valid || tokens_create(store, name, ACCESS_WRITE, prefix, secret, error);
}

bool docker_build_arguments(const char *prefix, Arena *arena, Strings *arguments, Error *error) {
    const char *name = arena_printf(arena, "build-%016" PRIx64, hash_str(str(prefix)));
    const char *store = store_default_directory(arena, error);
    const char *rc = store ? state_path(arena_printf(arena, "%s.rc", name), arena, error) : NULL;
    Text address = {0};
    TokenSecret secret;
    bool ok = rc && serve_address(store, &address, error) &&
              find_build_token(store, name, prefix, rc, &secret, error) &&
              files_replace(rc,
                            str(arena_printf(arena,
                                             "build --remote_cache=http://bzwhy:%s@%s/%s\n"
                                             "build --remote_download_outputs=all\n"
                                             "build --noexperimental_inmemory_dotd_files\n",
                                             secret.text, address.data, prefix)),
                            error);
    text_close(&address);
    if (ok) {
        vec_push(arguments, "--network=host");
        vec_push(arguments, arena_printf(arena, "--secret=id=bazelrc,src=%s", rc));
    }
    return ok;
}
