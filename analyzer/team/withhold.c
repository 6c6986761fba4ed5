#include "bzwhy/team/withhold.h"

#include "bzwhy/history/redact.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/model/mask.h"
#include "stand_ins.h"

#define PLACEHOLDER "<secret 1>"

enum { DIGEST_DIGITS = 16 };

// Any other field may hold hashes, now or in a later release.
static const char PUBLISHED_FIELDS[] =
    "invocation_id hash_function bazel_version command command_line start_time exit_code user "
    "workspace git_commit git_branch compiler compiler_identity container_image inherited_env "
    "targets";

// Returns `text` itself if it has no placeholder.
static Str level(Str text, Arena *arena) {
    if (!memchr(text.data, '<', text.size) || !secrets_is_masked(text))
        return text;
    Text out = {0};
    while (text.size) {
        Str rest = text;
        bool masked = str_skip(&rest, "<secret ") || str_skip(&rest, "<secret:");
        size_t size = masked ? strspn(rest.data, "0123456789abcdef:") : 0;
        masked = size && size < rest.size && rest.data[size] == '>';
        text_add(&out, masked ? str(PLACEHOLDER) : (Str){text.data, 1});
        text = masked ? str_from(rest, size + 1) : str_from(text, 1);
    }
    size_t size = out.size;
    return (Str){text_finish(&out, arena), size};
}

static void level_build(Build *build) {
    Build kept = {.options.known = build->options.known};
    for (const BuildField *field = build_fields; field->name; field++) {
        const char *text = build_field_get(build, field, &build->arena);
        if (text && str_is_one_of(str(field->name), PUBLISHED_FIELDS))
            build_field_set(&kept, field, level(str(text), &build->arena).data);
    }
    vec_each (option, &build->options) {
        option->text = level(str(option->text), &build->arena).data;
        build_add_option(&kept, *option);
    }
    build_close(build);
    *build = kept;
}

// Fills `levelled`, by Id, for the strings that hold a placeholder. Returns whether any does.
static bool level_strings(Pool *pool, Indexes *levelled) {
    Arena arena = {0};
    bool any = false;
    for (Id id = 1, count = (Id)pool->entries.count; id < count; id++) {
        Str text = pool_str(pool, id), masked = level(text, &arena);
        if (masked.data != text.data) {
            *indexes_at(levelled, id) = pool_intern(pool, masked);
            any = true;
        }
    }
    arena_close(&arena);
    return any;
}

static bool level_id(const Indexes *levelled, Id *id) {
    bool masked = *id < levelled->count && levelled->items[*id];
    *id = masked ? levelled->items[*id] : *id;
    return masked;
}

static bool level_spawn(const Indexes *levelled, Spawn *spawn) {
    bool masked = false;
    vec_each (argument, &spawn->args)
        masked |= level_id(levelled, argument);
    vec_each (variable, &spawn->env)
        masked |= level_id(levelled, &variable->value);
    vec_each (property, &spawn->platform)
        masked |= level_id(levelled, &property->value);
    return masked;
}

static void mask(Run *run) {
    Secrets secrets;
    secrets_init(&secrets);
    // Only the shell knows that the value in --copt=-DX=$API_TOKEN is a secret.
    redact_learn_shell(&secrets);
    mask_runs(run, 1, &secrets);
    secrets_close(&secrets);
}

void withhold_secrets(Run *run) {
    mask(run);
    level_build(&run->build);
    vec_each (file, &run->files) {
        Str digest = run_str(run, file->digest);
        if (!file->is_symlink && digest.size > DIGEST_DIGITS)
            file->digest = pool_intern(run->pool, (Str){digest.data, DIGEST_DIGITS});
    }
    Indexes levelled = {0}, has_secret = {0};
    bool any = level_strings(run->pool, &levelled);
    for (size_t i = 0; i < run->spawns.count; i++)
        *indexes_at(&has_secret, i) = any && level_spawn(&levelled, &run->spawns.items[i]);
    stand_ins_apply(run, &has_secret);
    vec_close(&levelled);
    vec_close(&has_secret);
}

bool withheld_from(const Run *run, const Spawn *spawn) {
    bool masked = false;
    vec_each (argument, &spawn->args)
        masked |= secrets_is_masked(run_str(run, *argument));
    vec_each (variable, &spawn->env)
        masked |= secrets_is_masked(run_str(run, variable->value));
    vec_each (property, &spawn->platform)
        masked |= secrets_is_masked(run_str(run, property->value));
    return masked;
}
