// Replaces the secrets that secret_parts.h finds, and those that were learned from them.
#include <ctype.h>

#include "secret_parts.h"

// What is learned is looked for in every text, so it must not grow with the log.
enum { MOST_LEARNED = 256, MOST_SEALED_SIZES = 32 };

void secrets_init_keyed(Secrets *secrets, const SecretKey *key) {
    *secrets = (Secrets){.key = key};
    pool_init(&secrets->numbers);
    pool_init(&secrets->learned);
}

void secrets_init(Secrets *secrets) {
    secrets_init_keyed(secrets, NULL);
}

void secrets_init_sealing(Secrets *secrets, const SecretKey *key) {
    secrets_init_keyed(secrets, key);
    secrets->sealing = true;
}

void secrets_close(Secrets *secrets) {
    pool_close(&secrets->numbers);
    pool_close(&secrets->learned);
    vec_close(&secrets->sealed_sizes);
    map_close(&secrets->sealed_hints);
}

static bool is_placeholder(Str text) {
    return secret_placeholder(text).size == text.size;
}

static bool is_numbered(Str text) {
    return str_starts(text, "<secret ") && is_placeholder(text);
}

static Id number_of(Secrets *secrets, Str secret) {
    if (!secrets->key || secret_read_seal(secret, &(SealHint){0}))
        return pool_intern(&secrets->numbers, secret);
    Seal seal = secret_seal(secrets->key, secret);
    return pool_intern(&secrets->numbers, str(seal.text));
}

static void learn_seal(Secrets *secrets, SealHint hint) {
    bool known = false;
    vec_each (size, &secrets->sealed_sizes)
        known |= *size == hint.size;
    if (!secrets->key || !hint.size || (!known && secrets->sealed_sizes.count == MOST_SEALED_SIZES))
        return;
    if (!known)
        vec_push(&secrets->sealed_sizes, hint.size);
    *map_slot(&secrets->sealed_hints, map_pair(hint.size, hint.bits)) = true;
}

static void learn(Secrets *secrets, Str secret) {
    SealHint hint;
    if (secret.size < SECRET_SHORTEST_LEARNED)
        return;
    if (secret_read_seal(secret, &hint))
        learn_seal(secrets, hint);
    else if (!is_placeholder(secret) && secrets->learned.entries.count <= MOST_LEARNED)
        pool_intern(&secrets->learned, secret);
}

void secrets_learn(Secrets *secrets, Str name, Str value) {
    Str secret = secret_in_value(secret_name_kind(name), value);
    if (!secrets || !secret.size || is_numbered(secret))
        return;
    // Sealing needs no numbers, and a shell's secrets are seldom in its command.
    if (!secrets->sealing || is_placeholder(secret))
        number_of(secrets, secret);
    learn(secrets, secret);
}

size_t secrets_learned_count(const Secrets *secrets) {
    return secrets->learned.entries.count + secrets->sealed_hints.count;
}

static bool is_word_edge(Str text, size_t at) {
    return at == 0 || at == text.size || !isalnum((unsigned char)text.data[at - 1]) ||
           !isalnum((unsigned char)text.data[at]);
}

// A secret of which only the seal is left can still be recognised, with the key.
static void find_sealed(const Secrets *secrets, Str text, size_t size, Spans *spans) {
    for (size_t at = 0; at + size <= text.size; at++) {
        if (!is_word_edge(text, at) || !is_word_edge(text, at + size))
            continue;
        Str part = {text.data + at, size};
        SealHint hint = secret_hint(secrets->key, part);
        if (!map_get(&secrets->sealed_hints, map_pair(hint.size, hint.bits)))
            continue;
        Seal seal = secret_seal(secrets->key, part);
        if (pool_find(&secrets->numbers, str(seal.text)))
            spans_add(spans, part);
    }
}

static void find_learned(const Secrets *secrets, Str text, Spans *spans) {
    for (Id id = 1; id < secrets->learned.entries.count; id++) {
        Str secret = pool_str(&secrets->learned, id);
        const char *found;
        for (Str rest = text; rest.size >= secret.size &&
                              (found = memmem(rest.data, rest.size, secret.data, secret.size));
             rest = str_from(rest, (size_t)(found - rest.data) + secret.size))
            spans_add(spans, (Str){found, secret.size});
    }
    vec_each (size, &secrets->sealed_sizes)
        find_sealed(secrets, text, *size, spans);
}

// In a script, a plain word after "key=" is too often no secret to be hidden everywhere.
static bool is_plain_word(Str text) {
    for (size_t i = 0; i < text.size; i++)
        if (!islower((unsigned char)text.data[i]) && !is_among(text.data[i], "_-."))
            return false;
    return true;
}

static void add_placeholder(Secrets *secrets, Str secret, Text *out) {
    if (!is_plain_word(secret))
        learn(secrets, secret);
    if (is_numbered(secret)) {
        text_add(out, secret);
        return;
    }
    Id number = number_of(secrets, secret);
    if (secrets->sealing)
        text_add(out, pool_str(&secrets->numbers, number));
    else
        text_printf(out, "<secret %u>", number);
}

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Str *)a)->data, ((const Str *)b)->data);
}

// Adds to `spans` what the text itself gives away, appends it masked, and closes `spans`.
static bool mask_spans(Secrets *secrets, Str text, Spans *spans, Text *out) {
    secret_scan(text, spans);
    find_learned(secrets, text, spans);
    vec_sort(spans, compare_starts);
    const char *done = text.data;
    for (size_t i = 0; i < spans->count;) {
        const char *start = spans->items[i].data, *end = start + 1;
        for (; i < spans->count && spans->items[i].data < end; i++)
            if (spans->items[i].data + spans->items[i].size > end)
                end = spans->items[i].data + spans->items[i].size;
        text_add(out, (Str){done, (size_t)(start - done)});
        add_placeholder(secrets, (Str){start, (size_t)(end - start)}, out);
        done = end;
    }
    text_add(out, str_from(text, (size_t)(done - text.data)));
    bool found = spans->count > 0;
    vec_close(spans);
    return found;
}

bool secrets_mask(Secrets *secrets, Str name, Str value, Text *out) {
    if (!secrets) {
        text_add(out, value);
        return false;
    }
    Spans spans = {0};
    spans_add(&spans, secret_in_value(secret_name_kind(name), value));
    return mask_spans(secrets, value, &spans, out);
}

bool secrets_mask_argument(Secrets *secrets, SecretCommand *command, Str word, Text *out) {
    if (!secrets)
        return secrets_mask(NULL, str(""), word, out);
    Spans spans = {0};
    spans_add(&spans, command->in_private_key ? word : secret_command_find(command, word));
    // A param file has each line of a key as a word of its own.
    command->in_private_key =
        (command->in_private_key || secret_begins_key(word)) && !str_contains(word, "-----END");
    secret_command_add_argument(command, word);
    return mask_spans(secrets, word, &spans, out);
}

void secrets_add_sealed(const Secrets *secrets, Str text, Text *out) {
    while (text.size) {
        Str part = secret_placeholder(text);
        size_t number = part.size && is_numbered(part) && secrets->key
                            ? strtoul(part.data + strlen("<secret "), NULL, 10)
                            : 0;
        part.size += !part.size;
        bool known = number && number < secrets->numbers.entries.count;
        text_add(out, known ? pool_str(&secrets->numbers, (Id)number) : part);
        text = str_from(text, part.size);
    }
}

bool secrets_is_masked(Str text) {
    return str_contains(text, "<secret ") || str_contains(text, "<secret:");
}
