#include "bzwhy/bazel/option_settings.h"

#include "bzwhy/bazel/option.h"

static Str key_of(const Option *option) {
    Str key = str(option->text);
    if (!str_skip(&key, "--define="))
        return str(option->name);
    return (Str){option->text + 2, strlen("define=") + str_cut(&key, '=').size};
}

static bool same_values(const Strings *a, const Strings *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (!str_equal(option_meaning(a->items[i]), option_meaning(b->items[i])))
            return false;
    return a->count == b->count;
}

static void collect(const Facts *facts, bool after, Arena *arena, Settings *settings) {
    vec_each (option, &facts->options) {
        OptionReach reach = option_reach(option->name);
        if (reach == REACH_NONE || reach == REACH_ENV)
            continue;
        Str key = key_of(option);
        Setting *found = NULL;
        vec_each (setting, settings)
            found = str_is(key, setting->key) ? setting : found;
        if (!found) {
            vec_push(settings, (Setting){.key = arena_copy(arena, key.data, key.size),
                                         .name = option->name,
                                         .reach = reach});
            found = vec_last(settings);
        }
        Strings *texts = after ? &found->after : &found->before;
        texts->count = option_accumulates(str(option->name)) ? texts->count : 0;
        if (!option_is_default(option->text))
            vec_push(texts, option->text);
    }
}

static void setting_close(Setting *setting) {
    vec_close(&setting->before);
    vec_close(&setting->after);
}

void settings_compare(const Facts *before, const Facts *after, Arena *arena, Settings *settings) {
    Settings all = {0};
    collect(before, false, arena, &all);
    collect(after, true, arena, &all);
    vec_each (setting, &all) {
        if (same_values(&setting->before, &setting->after))
            setting_close(setting);
        else
            vec_push(settings, *setting);
    }
    vec_close(&all);
}

void settings_close(Settings *settings) {
    vec_each (setting, settings)
        setting_close(setting);
    vec_close(settings);
}

void setting_list_missing(const Strings *texts, const Strings *others, Strings *missing) {
    vec_each (text, texts) {
        bool found = false;
        vec_each (other, others)
            found |= strcmp(*text, *other) == 0;
        if (!found)
            vec_push(missing, *text);
    }
}

bool setting_same_change(const Setting *a, const Setting *b) {
    return (same_values(&a->before, &b->before) && same_values(&a->after, &b->after)) ||
           (same_values(&a->before, &b->after) && same_values(&a->after, &b->before));
}

static void add_texts(Text *title, const Strings *texts) {
    for (size_t i = 0; i < texts->count && i < 3; i++)
        text_printf(title, " %s", texts->items[i]);
    if (texts->count > 3)
        text_printf(title, " and %zu more", texts->count - 3);
}

const char *setting_title(const Setting *setting, Arena *arena) {
    Strings removed = {0};
    Strings added = {0};
    setting_list_missing(&setting->before, &setting->after, &removed);
    setting_list_missing(&setting->after, &setting->before, &added);
    Text title = {0};
    if (!removed.count && !added.count)
        text_printf(&title, "Option %s: --%s",
                    setting->before.count == setting->after.count ? "reordered" : "repeated",
                    setting->name);
    else
        text_printf(&title, "Option %s:",
                    !added.count     ? "removed"
                    : !removed.count ? "added"
                                     : "changed");
    add_texts(&title, &removed);
    if (removed.count && added.count)
        text_add(&title, str(" →"));
    add_texts(&title, &added);
    vec_close(&removed);
    vec_close(&added);
    return text_finish(&title, arena);
}
