// Where two versions of an output part, when a cache holds both. The text there is usually the
// whole explanation: a time, or a sandbox's path.
#include "shown.h"

enum {
    CONTENTS_LIMIT = 128 << 20,
    MOST_TRIED = 8,
    MOST_FOUND = 2,
    // Secrets are found by what precedes them, so much more is masked than is kept.
    MASKED_CONTEXT = 8 << 10,
    KEPT_BEFORE = 40,
    KEPT_AFTER = 36,
    SHORTEST_STRING = 6,
};

// One place in each version.
typedef struct {
    Str bytes[2];
    size_t at[2];
} Places;

static bool is_text(char c) {
    return c == '\t' || (c >= ' ' && c < 0x7f);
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
static bool find_strings(Places *places) {
    for (Str then = places->bytes[0], now = places->bytes[1]; then.size && now.size;) {
        Str a = take_string(&then), b = take_string(&now);
        size_t same = str_common_start(a, b);
        if (!str_equal(a, b) && same >= SHORTEST_STRING / 2) {
            places->at[0] = (size_t)(a.data - places->bytes[0].data) + same;
            places->at[1] = (size_t)(b.data - places->bytes[1].data) + same;
            return true;
        }
    }
    return false;
}

static size_t shared_context(Places places) {
    size_t size = 0;
    while (size < MASKED_CONTEXT && size < places.at[0] && size < places.at[1] &&
           places.bytes[0].data[places.at[0] - size - 1] ==
               places.bytes[1].data[places.at[1] - size - 1])
        size++;
    return size;
}

// Masks both versions around the place, and finds it again in the results.
static Places mask_around(const Inquiry *inquiry, Places places) {
    size_t context = shared_context(places);
    Places masked;
    for (int side = 0; side < 2; side++) {
        Str window = str_from(places.bytes[side], places.at[side] - context);
        window.size = window.size < 2 * MASKED_CONTEXT ? window.size : 2 * MASKED_CONTEXT;
        Text text = {0};
        secrets_mask(inquiry->secrets, str(""), window, &text);
        size_t size = text.size;
        masked.bytes[side] = (Str){text_finish(&text, inquiry->arena), size};
    }
    masked.at[0] = masked.at[1] = str_common_start(masked.bytes[0], masked.bytes[1]);
    return masked;
}

static Excerpt excerpt_at(Str bytes, size_t at) {
    Str text = text_around(bytes, at, KEPT_BEFORE, KEPT_AFTER), rest = str_from(bytes, at);
    const char *end = text.data + text.size;
    return (Excerpt){.text = text,
                     .text_goes_back = text.data > bytes.data && is_text(text.data[-1]),
                     .text_goes_on = end < bytes.data + bytes.size && is_text(*end),
                     .bytes = {rest.data, rest.size < EXCERPT_BYTES ? rest.size : EXCERPT_BYTES}};
}

static Parting find_parting(const Inquiry *inquiry, const char *path, Str before, Str after) {
    size_t offset = str_common_start(before, after);
    Places places = {{before, after}, {offset, offset}};
    bool binary = is_binary(before) || is_binary(after);
    Parting parting = {.path = path,
                       .offset = offset,
                       .line = !binary,
                       .has_text = !binary || find_strings(&places)};
    for (size_t i = 0; !binary && i < offset; i++)
        parting.line += before.data[i] == '\n';
    parting.text_offset = places.at[0];
    Places masked = mask_around(inquiry, places);
    parting.before = excerpt_at(masked.bytes[0], masked.at[0]);
    parting.after = excerpt_at(masked.bytes[1], masked.at[1]);
    // A difference in a line ending, say, would not show as text.
    parting.has_text &=
        !str_equal(parting.before.text, parting.after.text) || !parting.after.text.size;
    return parting;
}

static RemedyKind choose_remedy(const Diagnosis *diagnosis, const Parting *parting, Str contents) {
    if (parting->has_text && str_contains_one_of(parting->after.text, "sandbox/ /execroot/"))
        return REMEDY_REMAP_PATHS;
    if (diagnosis->reason == REASON_COMPILER_SUSPECTED)
        return diagnosis->remedy.kind;
    bool archive = str_starts_one_of(contents, "PK\x03\x04 !<arch> \x1f\x8b");
    return archive ? REMEDY_FIX_ARCHIVE_TIMES : REMEDY_REMOVE_SHOWN_VALUE;
}

static bool load(const Contents *contents, const char *digest, Text *bytes) {
    // An empty file has no digest.
    return digest &&
           (!*digest || contents->load(contents->context, str(digest), CONTENTS_LIMIT, bytes));
}

void partings_find(const Group *group, Diagnosis *diagnosis) {
    const Inquiry *inquiry = group->inquiry;
    const Contents *contents = &inquiry->options->contents;
    for (size_t i = 0;
         i < diagnosis->changes.count && i < MOST_TRIED && diagnosis->partings.count < MOST_FOUND;
         i++) {
        const BuildChange *change = &diagnosis->changes.items[i];
        Text before = {0}, after = {0};
        if (load(contents, change->before, &before) && load(contents, change->after, &after) &&
            !str_equal(text_str(&before), text_str(&after))) {
            Parting parting =
                find_parting(inquiry, change->name, text_str(&before), text_str(&after));
            arena_push(inquiry->arena, &diagnosis->partings, parting);
            diagnosis->remedy.kind = choose_remedy(diagnosis, &parting, text_str(&after));
        }
        text_close(&before);
        text_close(&after);
    }
}
