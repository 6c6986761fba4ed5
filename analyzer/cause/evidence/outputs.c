// Where two versions of an output part, when a cache holds both. The text there is usually the
// whole explanation: a time, or a sandbox's path.
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"
#include "evidence.h"

enum {
    CONTENTS_LIMIT = 128 << 20,
    MOST_TRIED = 8,
    MOST_SHOWN = 2,
    // Secrets are found by what precedes them, so much more is masked than is shown.
    MASKED_CONTEXT = 8 << 10,
    SHOWN_BEFORE = 40,
    SHOWN_AFTER = 36,
    SHORTEST_STRING = 6,
    BYTES_SHOWN = 12,
};

// One place in each version.
typedef struct {
    Str bytes[2];
    size_t at[2];
} Parting;

static bool is_text(char c) {
    return c == '\t' || (c >= ' ' && c < 0x7f);
}

static size_t common_start(Str a, Str b) {
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[size] == b.data[size])
        size++;
    return size;
}

static Str text_around(Str bytes, size_t at, size_t most_before, size_t most_after) {
    size_t start = at, end = at;
    while (start && at - start < most_before && is_text(bytes.data[start - 1]))
        start--;
    while (end < bytes.size && end - at < most_after && is_text(bytes.data[end]))
        end++;
    return (Str){bytes.data + start, end - start};
}

static bool is_binary(Str bytes) {
    return memchr(bytes.data, 0, bytes.size < MASKED_CONTEXT ? bytes.size : MASKED_CONTEXT);
}

static Str take_string(Str *bytes) {
    while (bytes->size) {
        Str string = text_around(*bytes, 0, 0, SIZE_MAX);
        *bytes = str_from(*bytes, string.size ? string.size : 1);
        if (string.size >= SHORTEST_STRING)
            return string;
    }
    return *bytes;
}

// In a binary the first difference is often an offset or a checksum, and the reason comes later.
static bool find_strings(Parting *parting) {
    for (Str old = parting->bytes[0], new = parting->bytes[1]; old.size &&new.size;) {
        Str a = take_string(&old), b = take_string(&new);
        size_t same = common_start(a, b);
        if (!str_equal(a, b) && same >= SHORTEST_STRING / 2) {
            parting->at[0] = (size_t)(a.data - parting->bytes[0].data) + same;
            parting->at[1] = (size_t)(b.data - parting->bytes[1].data) + same;
            return true;
        }
    }
    return false;
}

// Masks both versions around the place, and finds it again in the results.
static Parting mask_around(Inquiry *inquiry, Parting parting, size_t context) {
    Parting masked;
    for (int side = 0; side < 2; side++) {
        Str window = str_from(parting.bytes[side], parting.at[side] - context);
        window.size = window.size < 2 * MASKED_CONTEXT ? window.size : 2 * MASKED_CONTEXT;
        Text text = {0};
        secrets_mask(inquiry->secrets, str(""), window, &text);
        size_t size = text.size;
        masked.bytes[side] = (Str){text_finish(&text, &inquiry->report->arena), size};
    }
    masked.at[0] = masked.at[1] = common_start(masked.bytes[0], masked.bytes[1]);
    return masked;
}

static size_t shared_context(Parting parting) {
    size_t size = 0;
    while (size < MASKED_CONTEXT && size < parting.at[0] && size < parting.at[1] &&
           parting.bytes[0].data[parting.at[0] - size - 1] ==
               parting.bytes[1].data[parting.at[1] - size - 1])
        size++;
    return size;
}

static const char *say_excerpt(Inquiry *inquiry, Str bytes, size_t at, bool as_text) {
    Text out = {0};
    Str text = text_around(bytes, at, SHOWN_BEFORE, SHOWN_AFTER);
    const char *end = text.data + text.size;
    if (as_text)
        text_printf(&out, "%s%.*s%s", text.data > bytes.data && is_text(text.data[-1]) ? "…" : "",
                    STR_ARG(text), end < bytes.data + bytes.size && is_text(*end) ? "…" : "");
    for (size_t i = at; !out.size || (!as_text && i < at + BYTES_SHOWN); i++) {
        if (i >= bytes.size) {
            text_add(&out, str("(end of file)"));
            break;
        }
        text_printf(&out, "%02x ", (unsigned char)bytes.data[i]);
    }
    return text_finish(&out, &inquiry->report->arena);
}

static const char *advise(Str contents, const char *excerpt) {
    if (strstr(excerpt, "sandbox/") || strstr(excerpt, "/execroot/"))
        return "The action writes its own directory into the file. Make it use relative paths; "
               "compilers take -ffile-prefix-map or --remap-path-prefix.";
    if (str_starts(contents, "PK\x03\x04") || str_starts(contents, "!<arch>") ||
        str_starts(contents, "\x1f\x8b"))
        return "Archives record times. Fix them: `gzip -n`, `ar D`, or set the files' times before "
               "zipping.";
    return "Remove the time, path or random value shown above from what the action writes.";
}

static void say_parting(const Scope *scope, const char *path, Parting parting) {
    Inquiry *inquiry = scope->inquiry;
    size_t first = parting.at[0], line = 1;
    bool binary = is_binary(parting.bytes[0]) || is_binary(parting.bytes[1]);
    bool as_text = !binary || find_strings(&parting);
    for (size_t i = 0; !binary && i < first; i++)
        line += parting.bytes[0].data[i] == '\n';
    const char *more = !binary ? say(inquiry, ", in line %s", units_count(line).text)
                       : parting.at[0] != first
                           ? say(inquiry, ", and its text at %s", units_count(parting.at[0]).text)
                           : "";
    say_detail(scope, "The two versions of %s first differ at offset %s%s:",
               say_brief(inquiry, path_base(str(path)), 50), units_count(first).text, more);
    Parting shown = mask_around(inquiry, parting, shared_context(parting));
    // A difference in a line ending, say, would not show as text.
    as_text = as_text && strcmp(say_excerpt(inquiry, shown.bytes[0], shown.at[0], true),
                                say_excerpt(inquiry, shown.bytes[1], shown.at[1], true)) != 0;
    const char *new = say_excerpt(inquiry, shown.bytes[1], shown.at[1], as_text);
    say_detail(scope, "before: %s", say_excerpt(inquiry, shown.bytes[0], shown.at[0], as_text));
    say_detail(scope, "after:  %s", new);
    // Where the compiler itself is suspected, the fix for that stands.
    if (scope->cause->subject[0] != '/' || strstr(new, "sandbox/"))
        scope->cause->fix.text = advise(parting.bytes[1], new);
}

static bool load(const Contents *contents, const char *digest, Text *bytes) {
    // An empty file has no digest.
    return digest &&
           (!*digest || contents->load(contents->context, str(digest), CONTENTS_LIMIT, bytes));
}

static void compare_versions(const Scope *scope, void *context) {
    const Cause *cause = scope->cause;
    if (cause->kind != CAUSE_NONDETERMINISTIC ||
        scope->findings.items[0]->what.kind != DIFFERENCE_OUTPUT)
        return;
    size_t shown = 0;
    for (size_t i = 0; i < cause->changes.count && i < MOST_TRIED && shown < MOST_SHOWN; i++) {
        const Change *change = &cause->changes.items[i];
        Text old = {0}, new = {0};
        bool held = load(context, change->before, &old) && load(context, change->after, &new) &&
                    !str_equal(text_str(&old), text_str(&new));
        size_t at = common_start(text_str(&old), text_str(&new));
        shown += held;
        if (held)
            say_parting(scope, change->name, (Parting){{text_str(&old), text_str(&new)}, {at, at}});
        text_close(&old);
        text_close(&new);
    }
}

void outputs_step(Inquiry *inquiry) {
    Contents contents = inquiry->options->contents;
    if (contents.load)
        each_cause(inquiry, compare_versions, &contents);
}
