#include "bzwhy/model/mask.h"

#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"

typedef struct {
    Secrets *secrets;
    Pool *pool;
    // A bit for each Id that needs no masking as an argument. It fits the processor's fastest
    // cache.
    uint64_t *plain;
    Indexes masked_by_argument; // Id + 1
    Map masked_by_pair;         // Id + 1
    Id program;                 // of the last command
    SecretCommand start;
    Text text;
} Masker;

static Id mask(Masker *masker, Str name, Id value) {
    text_truncate(&masker->text, 0);
    if (!secrets_mask(masker->secrets, name, pool_str(masker->pool, value), &masker->text))
        return value;
    return pool_intern(masker->pool, text_str(&masker->text));
}

static void learn_pairs(const Run *run, Pairs pairs, Secrets *secrets, Map *seen) {
    vec_each (pair, &pairs) {
        uint32_t *known = map_slot(seen, map_pair(pair->name, pair->value));
        if (!*known)
            secrets_learn(secrets, run_str(run, pair->name), run_str(run, pair->value));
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

static void set_plain(Masker *masker, Id id) {
    masker->plain[id / 64] |= UINT64_C(1) << id % 64;
}

static Id mask_argument(Masker *masker, SecretCommand *command, Id id) {
    text_truncate(&masker->text, 0);
    if (!secrets_mask_argument(masker->secrets, command, pool_str(masker->pool, id), &masker->text))
        return id;
    return pool_intern(masker->pool, text_str(&masker->text));
}

// What an argument becomes when those before it say nothing of it is worked out once.
static Id mask_lone_argument(Masker *masker, SecretCommand *command, Id id) {
    uint32_t *known = indexes_at(&masker->masked_by_argument, id);
    if (*known)
        return *known - 1;
    Id masked = mask_argument(masker, command, id);
    if (secrets_command_is_idle(command)) {
        *known = masked + 1;
        if (masked == id)
            set_plain(masker, id);
    }
    return masked;
}

static void mask_arguments(Masker *masker, List args) {
    if (!args.count)
        return;
    if (args.items[0] != masker->program) {
        masker->program = args.items[0];
        masker->start = secrets_command_of(pool_str(masker->pool, masker->program));
    }
    SecretCommand command = masker->start;
    const uint64_t *plain = masker->plain;
    for (Id *arg = args.items, *end = arg + args.count; arg < end; arg++) {
        if (!secrets_command_is_idle(&command)) {
            *arg = mask_argument(masker, &command, *arg);
            continue;
        }
        while (arg < end && (plain[*arg / 64] >> *arg % 64 & 1))
            arg++;
        if (arg == end)
            break;
        *arg = mask_lone_argument(masker, &command, *arg);
    }
}

void mask_learn_runs(const Run *runs, size_t count, Secrets *secrets) {
    Map seen = {0};
    for (const Run *run = runs; run < runs + count; run++) {
        vec_each (spawn, &run->spawns) {
            if (spawn == run->spawns.items || !pairs_equal(spawn->env, spawn[-1].env))
                learn_pairs(run, spawn->env, secrets, &seen);
            learn_pairs(run, spawn->platform, secrets, &seen);
        }
        mask_learn_build(&run->build, secrets);
    }
    map_close(&seen);
}

// Returns whether it learned of a secret only after it had masked some texts.
static bool mask_once(Run *runs, size_t count, Secrets *secrets) {
    Masker masker = {.secrets = secrets, .pool = runs->pool};
    masker.plain = memory_alloc(runs->pool->entries.count / 64 + 1, sizeof *masker.plain);
    // Most arguments that occur only once are the paths of files, which are shown anyway.
    for (const Run *run = runs; run < runs + count; run++)
        vec_each (file, &run->files)
            set_plain(&masker, file->path);
    size_t learned = secrets_learned_count(secrets);
    for (Run *run = runs; run < runs + count; run++) {
        mask_build(&run->build, secrets);
        vec_each (spawn, &run->spawns) {
            mask_pairs(&masker, spawn->env);
            mask_pairs(&masker, spawn->platform);
            mask_arguments(&masker, spawn->args);
        }
    }
    free(masker.plain);
    map_close(&masker.masked_by_pair);
    vec_close(&masker.masked_by_argument);
    text_close(&masker.text);
    return secrets_learned_count(secrets) > learned;
}

void mask_runs(Run *runs, size_t count, Secrets *secrets) {
    mask_learn_runs(runs, count, secrets);
    if (mask_once(runs, count, secrets))
        mask_once(runs, count, secrets);
}

// Of the three formats, all have an argument on each line, and "shell" may quote it.
static Str unquote(Str line) {
    bool quoted = line.size >= 2 && str_starts(line, "'") && str_ends(line, "'");
    return quoted ? (Str){line.data + 1, line.size - 2} : line;
}

void mask_param_file(Str contents, Secrets *secrets, Text *out) {
    SecretCommand command = {0};
    while (contents.size) {
        secrets_mask_argument(secrets, &command, unquote(str_cut(&contents, '\n')), out);
        text_add_char(out, '\n');
    }
}
