#include "bzwhy/model/mask.h"

#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"

// Set in `masked_by_argument` for an option such as --password, whose value is the next argument.
#define NAMES_SECRET 0x80000000U

typedef struct {
    Secrets *secrets;
    Pool *pool;
    // A bit for each Id that needs no masking as an argument. It fits the processor's fastest
    // cache.
    uint64_t *plain;
    Indexes masked_by_argument; // Id + 1
    Map masked_by_pair;         // Id + 1
    Text text;
} Masker;

static Id mask(Masker *masker, Str name, Id value) {
    text_truncate(&masker->text, 0);
    if (!secrets_mask(masker->secrets, name, pool_str(masker->pool, value), &masker->text))
        return value;
    return pool_intern(masker->pool, text_str(&masker->text));
}

static void learn_pairs(Masker *masker, Pairs pairs, Map *seen) {
    vec_each (pair, &pairs) {
        uint32_t *known = map_slot(seen, map_pair(pair->name, pair->value));
        if (!*known)
            secrets_learn(masker->secrets, pool_str(masker->pool, pair->name),
                          pool_str(masker->pool, pair->value));
        *known = true;
    }
}

static void mask_pairs(Masker *masker, Pairs pairs) {
    vec_each (pair, &pairs) {
        uint32_t *masked = map_slot(&masker->masked_by_pair, map_pair(pair->name, pair->value));
        if (!*masked)
            *masked = mask(masker, pool_str(masker->pool, pair->name), pair->value) + 1;
        pair->value = *masked - 1;
    }
}

static uint32_t examine_argument(Masker *masker, Id id) {
    Str text = pool_str(masker->pool, id);
    bool names_secret = str_starts(text, "-") && !strpbrk(text.data, "=/ ") &&
                        (str_starts(text, "--") || !str_starts_one_of(text, "-D -U -f -W -l")) &&
                        secrets_is_name(text);
    return (mask(masker, str(""), id) + 1) | (names_secret ? NAMES_SECRET : 0);
}

static void set_plain(Masker *masker, Id id) {
    masker->plain[id / 64] |= UINT64_C(1) << id % 64;
}

static void mask_arguments(Masker *masker, List args) {
    Id option = 0;
    for (uint32_t i = 0; i < args.count; i++) {
        Id id = args.items[i];
        if (!option && (masker->plain[id / 64] >> id % 64 & 1))
            continue;
        uint32_t *known = indexes_at(&masker->masked_by_argument, id);
        if (!*known)
            *known = examine_argument(masker, id);
        if (*known == id + 1)
            set_plain(masker, id);
        if (option && !str_starts(pool_str(masker->pool, id), "-"))
            args.items[i] = mask(masker, pool_str(masker->pool, option), id);
        else
            args.items[i] = (*known & ~NAMES_SECRET) - 1;
        option = *known & NAMES_SECRET ? id : 0;
    }
}

static void learn_facts(Masker *masker, const Facts *facts) {
    const char *lists[] = {facts->values[FACT_CONTAINER_ENV], facts->values[FACT_INHERITED_ENV]};
    for (size_t i = 0; i < 2; i++)
        for (Str rest = str(lists[i] ? lists[i] : ""); rest.size;) {
            Str value = str_cut(&rest, '\n');
            Str name = str_cut(&value, '=');
            secrets_learn(masker->secrets, name, value);
        }
}

static const char *mask_lines(Masker *masker, Facts *facts, const char *text) {
    text_truncate(&masker->text, 0);
    for (Str rest = str(text); rest.size;) {
        secrets_mask(masker->secrets, str(""), str_cut(&rest, '\n'), &masker->text);
        if (rest.data[-1] == '\n')
            text_add_char(&masker->text, '\n');
    }
    return arena_strdup(&facts->arena, text_str(&masker->text).data);
}

static void mask_facts(Masker *masker, Facts *facts) {
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (facts->values[fact])
            facts->values[fact] = mask_lines(masker, facts, facts->values[fact]);
    vec_each (option, &facts->options)
        option->text = mask_lines(masker, facts, option->text);
}

void mask_runs(Run *runs, size_t count, Secrets *secrets) {
    Masker masker = {.secrets = secrets, .pool = runs->pool};
    masker.plain = memory_alloc(runs->pool->entries.count / 64 + 1, sizeof *masker.plain);
    Map seen = {0};
    for (Run *run = runs; run < runs + count; run++) {
        learn_facts(&masker, &run->facts);
        // Most arguments that occur only once are the paths of files, which are shown anyway.
        vec_each (file, &run->files)
            set_plain(&masker, file->path);
        vec_each (spawn, &run->spawns) {
            learn_pairs(&masker, spawn->env, &seen);
            learn_pairs(&masker, spawn->platform, &seen);
        }
    }
    for (Run *run = runs; run < runs + count; run++) {
        mask_facts(&masker, &run->facts);
        vec_each (spawn, &run->spawns) {
            mask_pairs(&masker, spawn->env);
            mask_pairs(&masker, spawn->platform);
            mask_arguments(&masker, spawn->args);
        }
    }
    free(masker.plain);
    map_close(&seen);
    map_close(&masker.masked_by_pair);
    vec_close(&masker.masked_by_argument);
    text_close(&masker.text);
}
