// Where two versions of an output part.
#include "wording.h"

static const char *say_excerpt(const Wording *w, const Excerpt *excerpt, bool as_text) {
    if (as_text && excerpt->text.size)
        return say(w, "%s%.*s%s", excerpt->text_goes_back ? "…" : "", STR_ARG(excerpt->text),
                   excerpt->text_goes_on ? "…" : "");
    Text out = {0};
    size_t wanted = as_text ? 1 : EXCERPT_BYTES;
    for (size_t i = 0; i < wanted && i < excerpt->bytes.size; i++)
        text_printf(&out, "%02x ", (unsigned char)excerpt->bytes.data[i]);
    if (excerpt->bytes.size < wanted)
        text_add(&out, str("(end of file)"));
    return text_finish(&out, w->arena);
}

void say_partings(Wording *w) {
    vec_each (parting, &w->diagnosis->partings) {
        const char *more =
            parting->line ? say(w, ", in line %s", units_count(parting->line).text)
            : parting->text_offset != parting->offset
                ? say(w, ", and its text at %s", units_count(parting->text_offset).text)
                : "";
        say_detail(w, "The two versions of %s first differ at offset %s%s:",
                   say_brief(w, path_base(str(parting->path)), 50),
                   units_count(parting->offset).text, more);
        say_detail(w, "before: %s", say_excerpt(w, &parting->before, parting->has_text));
        say_detail(w, "after:  %s", say_excerpt(w, &parting->after, parting->has_text));
    }
}
