#include "bzwhy/bazel/startup_options.h"

#include "bzwhy/base/text.h"
#include "bzwhy/bazel/option.h"

enum { MOST_OPTIONS = 500 };

// The client lets these differ.
static const char VOLATILE[] = "option_sources max_idle_secs connect_timeout_secs client_debug "
                               "local_startup_timeout_secs preemptible quiet block_for_lock";

// "_U" is an underscore, and "_C" a colon.
static const char *unescape(Str escaped, Arena *arena) {
    Text text = {0};
    for (size_t i = 0; i < escaped.size; i++) {
        bool is_escape = escaped.data[i] == '_' && i + 1 < escaped.size;
        i += is_escape;
        text_add_char(&text, (char)(!is_escape               ? escaped.data[i]
                                    : escaped.data[i] == 'C' ? ':'
                                                             : '_'));
    }
    return text_finish(&text, arena);
}

// "--option_sources=NAME:FILE:NAME:FILE", where no file is the command line.
static const char *find_source(const Strings *options, const char *name, Arena *arena) {
    vec_each (text, options) {
        Str rest = str(*text);
        if (!str_skip(&rest, "--option_sources="))
            continue;
        while (rest.size) {
            Str key = str_cut(&rest, ':'), file = str_cut(&rest, ':');
            if (strcmp(unescape(key, arena), name) == 0)
                return file.size ? unescape(file, arena) : COMMAND_LINE_SOURCE;
        }
    }
    return NULL;
}

static Option describe(const Strings *options, const char *text, Arena *arena) {
    Option option = option_make(text, NULL, NULL, arena);
    option.source = find_source(options, option.name, arena);
    if (strings_differ(option.source, COMMAND_LINE_SOURCE))
        option.section = "startup";
    return option;
}

Option startup_options_find(const Strings *options, const char *name, Arena *arena) {
    for (size_t i = options->count; i--;)
        if (strcmp(option_make(options->items[i], NULL, NULL, arena).name, name) == 0)
            return describe(options, options->items[i], arena);
    return (Option){0};
}

static size_t count_copies(const Strings *options, size_t limit, const char *text) {
    size_t copies = 0;
    for (size_t i = 0; i < options->count && i < limit; i++)
        copies += strcmp(options->items[i], text) == 0;
    return copies;
}

// Order makes no difference, but a second copy does.
static Options find_unmatched(const Strings *own, const Strings *other, Arena *arena) {
    Options unmatched = {0};
    for (size_t i = 0; i < own->count && i < MOST_OPTIONS; i++) {
        const char *text = own->items[i];
        if (count_copies(own, i + 1, text) <= count_copies(other, MOST_OPTIONS, text))
            continue;
        Option option = describe(own, text, arena);
        if (!str_is_one_of(str(option.name), VOLATILE))
            arena_push(arena, &unmatched, option);
    }
    return unmatched;
}

static BuildChange change_of(const Option *before, const Option *after) {
    const Option *either = after ? after : before;
    return (BuildChange){.kind = CHANGE_OPTION,
                         .name = either->name,
                         .before = before ? before->text : NULL,
                         .after = after ? after->text : NULL,
                         .origin = {before, after, either}};
}

// A boolean that nobody set is logged all the same.
static const Option *if_chosen(const Option *option, const Option *other) {
    return option->source || !other->source ? option : NULL;
}

BuildChanges startup_options_compare(const Strings *before, const Strings *after, Arena *arena) {
    BuildChanges changes = {0};
    if (!before->count || !after->count)
        return changes;
    Options went = find_unmatched(before, after, arena),
            came = find_unmatched(after, before, arena);
    vec_each (option, &came) {
        BuildChange *pair = NULL;
        vec_each (old, &went) {
            if (pair || !old->name || strcmp(old->name, option->name) != 0)
                continue;
            const Option *kept = arena_copy(arena, old, sizeof *old);
            arena_push(arena, &changes,
                       change_of(if_chosen(kept, option), if_chosen(option, kept)));
            pair = vec_last(&changes);
            old->name = NULL;
        }
        if (!pair)
            arena_push(arena, &changes, change_of(NULL, option));
    }
    vec_each (old, &went)
        if (old->name)
            arena_push(arena, &changes, change_of(old, NULL));
    return changes;
}
