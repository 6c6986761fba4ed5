#include "fields.h"

void field_begin(Screen *screen, const char *name, size_t index) {
    screen_put(screen, STYLE_DIM, "  %-14s", index ? "" : name);
}

void field_put(Screen *screen, const char *name, size_t index, Str value) {
    field_begin(screen, name, index);
    screen_put(screen, STYLE_PLAIN, "%.*s", STR_ARG(value));
    screen_newline(screen);
}

void field_put_arguments(Screen *screen, const Run *run, const char *name, List arguments) {
    for (uint32_t i = 0; i < arguments.count; i++)
        field_put(screen, name, i,
                  arguments.items[i] ? run_str(run, arguments.items[i]) : str("''"));
}

void field_put_pairs(Screen *screen, const Run *run, const char *name, Pairs pairs) {
    for (uint32_t i = 0; i < pairs.count; i++) {
        field_begin(screen, name, i);
        screen_put(screen, STYLE_PLAIN, "%s=%s", run_text(run, pairs.items[i].name),
                   run_text(run, pairs.items[i].value));
        screen_newline(screen);
    }
}
