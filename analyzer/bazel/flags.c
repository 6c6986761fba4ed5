#include "bzwhy/bazel/flags.h"

#include <pthread.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "flag_effects.h"

static const struct Syntax {
    const char *name, *old_name;
    char letter;
    unsigned syntax;
} syntaxes[] = {
#include "flag_syntax.inc"
};

// A command has some tens of flags out of two thousand, so effects are filled in when asked for.
static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    Map row_by_name; // + 1
    Flag flags[COUNT_OF(syntaxes)];
} table = {.once = PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER};

static void index_names(void) {
    for (uint32_t row = 0; row < COUNT_OF(syntaxes); row++) {
        *map_slot(&table.row_by_name, hash_str(str(syntaxes[row].name))) = row + 1;
        if (syntaxes[row].old_name)
            *map_slot(&table.row_by_name, hash_str(str(syntaxes[row].old_name))) = row + 1;
    }
}

static const Flag *flag_at(uint32_t row) {
    Flag *flag = &table.flags[row];
    pthread_mutex_lock(&table.lock);
    if (!flag->name) {
        *flag = (Flag){.name = syntaxes[row].name, .syntax = syntaxes[row].syntax};
        flag_fill_effect(flag);
    }
    pthread_mutex_unlock(&table.lock);
    return flag;
}

const Flag *flag_find(Str name) {
    static const Flag starlark = {.family = "", .effect = EFFECT_ANY, .traits = FLAG_CONDITIONAL};
    static const Flag harmless = {.family = "", .effect = EFFECT_NONE};
    static const Flag unknown = {.family = "", .traits = FLAG_CONDITIONAL};
    pthread_once(&table.once, index_names);
    uint32_t row = map_get(&table.row_by_name, hash_str(name));
    if (row)
        return flag_at(row - 1);
    if (str_starts(name, "@") || str_contains(name, "//"))
        return &starlark;
    return flag_name_is_harmless(name) ? &harmless : &unknown;
}

const char *flag_expand_letter(char letter) {
    for (size_t row = 0; letter && row < COUNT_OF(syntaxes); row++)
        if (syntaxes[row].letter == letter)
            return syntaxes[row].name;
    return NULL;
}
