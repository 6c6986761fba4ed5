// The pieces that every sentence is made of.
#include "bzwhy/base/utf8.h"
#include "wording.h"

const char *say(const Wording *w, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_finish(&text, w->arena);
}

void say_detail(Wording *w, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    arena_push(w->arena, &w->cause->details, text_finish(&text, w->arena));
}

const char *say_brief(const Wording *w, Str text, size_t columns) {
    size_t width = utf8_width(text);
    if (width <= columns)
        return say(w, "%.*s", STR_ARG(text));
    // The end of a path or label says the most.
    Str head = utf8_prefix(text, columns / 3);
    Str tail = str_from(text, utf8_prefix(text, width - (columns - columns / 3 - 1)).size);
    return say(w, "%.*s…%.*s", STR_ARG(head), STR_ARG(tail));
}

const char *say_list(const Wording *w, Strings names, size_t most) {
    Text text = {0};
    size_t shown = names.count < most ? names.count : most;
    for (size_t i = 0; i < shown; i++)
        text_printf(&text, "%s%s",
                    i == 0                 ? ""
                    : i + 1 == names.count ? " and "
                                           : ", ",
                    say_brief(w, str(names.items[i]), 70));
    if (shown < names.count)
        text_printf(&text, " and %s more", units_count(names.count - shown).text);
    return text_finish(&text, w->arena);
}

const char *say_arrow(const Wording *w, const BuildChange *change, size_t columns) {
    return say(w, "%s → %s", say_brief(w, str(change->before), columns),
               say_brief(w, str(change->after), columns));
}

const char *say_verb(const BuildChange *change) {
    return !change->before ? "added" : !change->after ? "removed" : "changed";
}

bool changes_all_came_or_went(const BuildChanges *changes) {
    bool came = true, went = true;
    vec_each (change, changes) {
        came &= !change->before;
        went &= change->before && !change->after;
    }
    return changes->count && (came || went);
}

const char *say_common_verb(const BuildChanges *changes) {
    return changes_all_came_or_went(changes) ? say_verb(changes->items) : "changed";
}

Strings changes_names(const Wording *w, const BuildChanges *changes) {
    Strings names = {0};
    vec_each (change, changes)
        arena_push(w->arena, &names, change->name);
    return names;
}

Strings changes_values(const Wording *w, const BuildChanges *changes) {
    Strings values = {0};
    vec_each (change, changes)
        arena_push(w->arena, &values, change_value(change));
    return values;
}

// A title stands beside the cost, which also counts the actions that followed.
const char *say_extent_count(const Wording *w) {
    uint32_t own = w->diagnosis->extent.count, all = w->diagnosis->cost.total.spawns;
    return own < all ? say(w, "%s of %s", units_count(own).text, units_of(all, "action").text)
                     : say(w, "%s", units_of(own, "action").text);
}

const char *say_extent(const Wording *w) {
    const Extent *extent = &w->diagnosis->extent;
    if (extent_is_one(w))
        return say_brief(w, spawn_owner(w->run, extent->sample), 70);
    return extent->mnemonic ? say(w, "%s %s actions", units_count(extent->count).text,
                                  run_text(w->run, extent->mnemonic))
                            : say_extent_count(w);
}

void say_title_with_extent(Wording *w, const char *title) {
    w->cause->subject = say_extent(w);
    w->cause->title = extent_is_one(w) || w->diagnosis->extent.mnemonic
                          ? say(w, "%s: %s", title, w->cause->subject)
                          : title;
}

Figure say_cost(const Wording *w, Cost cost) {
    return w->found->timed ? units_duration(cost.millis) : units_of(cost.spawns, "action");
}
