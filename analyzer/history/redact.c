#include "bzwhy/history/redact.h"

#include <sys/stat.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/secrets.h"

enum { LOWEST_NUMBER = 1000, NUMBER_COUNT = 9973 };

static const char PLACEHOLDER[] = "<secret ";

// In `--test_arg=--password --test_arg=x`, one option's value names the next one's.
static const char *name_of_value(const Option *options, size_t index) {
    const char *name = index ? option_value(&options[index - 1]) : NULL;
    bool names = name && name[0] == '-' && !strchr(name, '=') && option_value(&options[index]) &&
                 strcmp(options[index - 1].name, options[index].name) == 0;
    return names && secrets_is_name(str(name)) ? name : NULL;
}

static bool mask_word(const Option *options, size_t count, Str word, Text *masked) {
    Str name = str("");
    size_t plain = 0;
    for (size_t i = 0; i < count; i++) {
        const char *value = option_value(&options[i]);
        if (value && (str_is(word, options[i].text) || str_is(word, value)) &&
            name_of_value(options, i)) {
            name = str(name_of_value(options, i));
            plain = word.size - strlen(value);
        }
    }
    Secrets secrets;
    secrets_init(&secrets);
    text_add(masked, (Str){word.data, plain});
    bool found = secrets_mask(&secrets, name, str_from(word, plain), masked);
    secrets_close(&secrets);
    return found;
}

static const char *renumber(const History *history, const char *word, const char *masked,
                            Arena *arena) {
    struct stat salt = {0};
    stat(history->directory, &salt);
    uint64_t hash = hash_pair(salt.st_ino, hash_bytes(word, strlen(word)));
    Text text = {0};
    for (const char *at; (at = strstr(masked, PLACEHOLDER)); masked = at + strcspn(at, ">"))
        text_printf(&text, "%.*s%s%u", (int)(at - masked), masked, PLACEHOLDER,
                    LOWEST_NUMBER + (unsigned)(hash % NUMBER_COUNT));
    text_add(&text, str(masked));
    return text_finish(&text, arena);
}

const char *redact_word(const History *history, const Option *options, size_t count,
                        const char *word, Arena *arena) {
    Text masked = {0};
    if (mask_word(options, count, str(word), &masked))
        word = renumber(history, word, masked.data, arena);
    text_close(&masked);
    return word;
}

// A line that came whole, as from build events, cannot be split into its words again.
static const char *redact_line(const History *history, Build *build, const char *line) {
    const Option *options = build->options.items;
    for (size_t i = 1; i < build->options.count; i++) {
        const char *name = name_of_value(options, i);
        const char *value = option_value(&options[i]);
        const char *at = name ? strstr(line, name) : NULL;
        if (at && (at = strstr(at + strlen(name), value)))
            line = arena_printf(&build->arena, "%.*s%s%s", (int)(at - line), line,
                                redact_word(history, options + i - 1, 2, value, &build->arena),
                                at + strlen(value));
    }
    return redact_word(history, NULL, 0, line, &build->arena);
}

void redact_build(const History *history, Build *build) {
    Option *options = build->options.items;
    Arena *arena = &build->arena;
    if (build->command_line)
        build->command_line = redact_line(history, build, build->command_line);
    // From the last, so that each still finds the one before it as it was.
    for (size_t i = build->options.count; i--;)
        options[i].text =
            redact_word(history, options + i - (i > 0), 1 + (i > 0), options[i].text, arena);
}
