// An output base is named after the MD5 of its workspace's path.
#include <openssl/evp.h>

#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/output_base.h"

// Resolves links in the part that exists, so that a base has one name before and after it does.
static const char *canonical(const char *path, Arena *arena) {
    char *existing = arena_strdup(arena, path);
    char *real = NULL;
    for (char *slash; !(real = real_path(existing, arena)) && (slash = strrchr(existing, '/'));)
        *slash = '\0';
    return arena_printf(arena, "%s%s", real ? real : "", path + strlen(existing));
}

const char *output_base_expected(const Invocation *invocation, const Surroundings *surroundings,
                                 Arena *arena) {
    const char *named = output_base_named(invocation, surroundings, arena);
    if (named)
        return canonical(named, arena);
    unsigned char md5[EVP_MAX_MD_SIZE] = {0};
    unsigned size = 0;
    EVP_Digest(surroundings->workspace, strlen(surroundings->workspace), md5, &size, EVP_md5(),
               NULL);
    Text path = {0};
    text_printf(&path, "%s/", output_base_root(invocation, surroundings, arena));
    for (unsigned i = 0; i < size; i++)
        text_printf(&path, "%02x", md5[i]);
    return canonical(text_finish(&path, arena), arena);
}
