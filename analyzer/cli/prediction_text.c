#include "prediction_text.h"

#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"

void prediction_add_size(Text *text, const Prediction *prediction) {
    text_printf(text, "%s of %s (", units_count(prediction->rerun.spawns).text,
                units_of(prediction->actions, "action").text);
    if (prediction->wall_millis && prediction->wall_millis < prediction->rerun.millis)
        text_printf(text, "about %s; ", units_duration(prediction->wall_millis).text);
    text_printf(text, "%s of action time when they last ran)",
                units_duration(prediction->rerun.millis).text);
}

void prediction_add_reasons(Text *text, const Prediction *prediction, size_t most) {
    for (size_t i = 0; i < prediction->reasons.count && i < most; i++) {
        const Reason *reason = &prediction->reasons.items[i];
        text_add(text, str("  "));
        utf8_add_printable(text, str(reason->title));
        text_printf(text, " (%s, %s)\n", units_of(reason->cost.spawns, "action").text,
                    units_duration(reason->cost.millis).text);
    }
    if (prediction->reasons.count > most)
        text_printf(text, "  and %zu more\n", prediction->reasons.count - most);
    if (!prediction->instead)
        return;
    text_add(text, str("  To reuse what is built, run:\n    "));
    utf8_add_printable(text, str(prediction->instead));
    text_add_char(text, '\n');
}
