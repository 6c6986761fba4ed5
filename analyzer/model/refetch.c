#include "bzwhy/model/refetch.h"

#include "bzwhy/base/text.h"

const char *trigger_name(Trigger trigger) {
    static const char *const names[TRIGGER_COUNT] = {
        [TRIGGER_VARIABLE] = "variable",   [TRIGGER_VERSION] = "version",
        [TRIGGER_MODULE] = "module",       [TRIGGER_FILE] = "file",
        [TRIGGER_DIRECTORY] = "directory", [TRIGGER_DEFINITION] = "definition",
        [TRIGGER_MAPPING] = "mapping",     [TRIGGER_RULE] = "rule",
        [TRIGGER_NOTHING] = "nothing",     [TRIGGER_RULES] = "rules",
    };
    return names[trigger];
}

// "=" tells an empty value from none.
static void add_field(Text *text, const char *value) {
    text_add(text, str(value ? "\t=" : "\t"));
    for (const char *c = value; c && *c; c++)
        text_add_char(text, (char)(*c == '\n' || *c == '\t' ? ' ' : *c));
}

const char *refetches_join(const Refetches *refetches, Arena *arena) {
    if (!refetches->known && !refetches->count)
        return NULL;
    Text text = {0};
    text_add(&text, str(refetches->known ? "all\n" : "some\n"));
    vec_each (refetch, refetches) {
        text_printf(&text, "%s\t%s", trigger_name(refetch->trigger),
                    refetch->inferred ? "inferred" : "seen");
        add_field(&text, refetch->repository);
        add_field(&text, refetch->name);
        add_field(&text, refetch->before);
        add_field(&text, refetch->after);
        text_add_char(&text, '\n');
    }
    return text_finish(&text, arena);
}

static const char *take_field(Str *line, Arena *arena) {
    Str field = str_cut(line, '\t');
    return str_skip(&field, "=") ? arena_str(arena, field) : NULL;
}

static bool is_whole(const Refetch *refetch) {
    Trigger trigger = refetch->trigger;
    if (!refetch->repository || trigger == TRIGGER_COUNT)
        return false;
    if (trigger == TRIGGER_VERSION || trigger == TRIGGER_RULES)
        return refetch->before && refetch->after && (refetch->name || trigger == TRIGGER_VERSION);
    if (trigger == TRIGGER_MODULE)
        return refetch->name && refetch->after;
    return refetch->name || trigger >= TRIGGER_RULE;
}

Refetches refetches_split(const char *text, Arena *arena) {
    Str rest = str(text ? text : "");
    Refetches refetches = {.known = str_is(str_cut(&rest, '\n'), "all")};
    while (rest.size) {
        Str line = str_cut(&rest, '\n'), trigger = str_cut(&line, '\t');
        Refetch refetch = {.inferred = !str_is(str_cut(&line, '\t'), "seen")};
        while (refetch.trigger < TRIGGER_COUNT && !str_is(trigger, trigger_name(refetch.trigger)))
            refetch.trigger++;
        refetch.repository = take_field(&line, arena);
        refetch.name = take_field(&line, arena);
        refetch.before = take_field(&line, arena);
        refetch.after = take_field(&line, arena);
        if (is_whole(&refetch))
            arena_push(arena, &refetches, refetch);
    }
    return refetches;
}
