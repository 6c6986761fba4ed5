// Phrases about a rule set's options and attributes, and about how commands show them.
#include "wording.h"

enum { VALUE_ROOM = 44 };

const char *say_setting_verb(const Note *setting) {
    if (setting->changes.count)
        return say_verb(setting->changes.items);
    return setting->count ? "turned on" : "turned off";
}

const char *say_setting_value(const Wording *w, const BuildChange *change) {
    return change->before && change->after ? say_arrow(w, change, VALUE_ROOM)
                                           : say_brief(w, str(change_value(change)), VALUE_ROOM);
}

const char *say_attribute(const Wording *w, const Note *attribute) {
    const BuildChange *value = attribute->changes.items;
    if (!value)
        return say(w, "%s %s", attribute->text, say_setting_verb(attribute));
    return say(w, "%s %s%s", attribute->text,
               !value->before  ? "gained "
               : !value->after ? "lost "
                               : "",
               say_setting_value(w, value));
}

const char *say_edits(const Wording *w, const BuildChanges *changes, size_t most) {
    Text text = {0};
    for (size_t i = 0; i < changes->count && i < most; i++) {
        const BuildChange *change = &changes->items[i];
        bool named = change->kind == CHANGE_VARIABLE, both = change->before && change->after;
        text_printf(&text, "%s%s%s%s%s%s", i ? "; " : "", named ? change->name : "",
                    named ? "=" : "", say_setting_value(w, change), both ? "" : " ",
                    both ? "" : say_verb(change));
    }
    if (changes->count > most)
        text_printf(&text, "; and %s more", units_count(changes->count - most).text);
    return text_finish(&text, w->arena);
}
