#include "parts.h"

#include "bzwhy/base/hash.h"
#include "notes.h"

// Each answer must come before the socket times out, also from a cold disk.
enum { HASHES_AT_ONCE = 256, LISTED_LIMIT = 128 << 20 };

typedef struct {
    SurveyFile file; // without a path where a part ends
    uint64_t content;
} Listed;

typedef VEC(Listed) Listing;

void parts_close(Parts *parts) {
    pool_close(&parts->names);
    vec_close(&parts->by_name);
    vec_close(&parts->comparisons);
    map_close(&parts->comparison_by_hash);
    arena_close(&parts->arena);
}

void parts_forget(Parts *parts) {
    parts_close(parts);
    pool_init(&parts->names);
    parts->listed_bytes = 0;
}

Id parts_name(Parts *parts, Str name) {
    Id id = pool_intern(&parts->names, name);
    while (parts->by_name.count <= id)
        vec_push(&parts->by_name, (Part){0});
    return id;
}

static void add_word(Text *question, Str word) {
    text_add(question, word);
    text_add_char(question, '\0');
}

static bool recall_content(const Parts *parts, Listed *listed) {
    uint64_t version = listed->file.version;
    return !listed->file.path.size || version == VERSION_OF_FOLDER ||
           (version != VERSION_UNSETTLED &&
            notes_find_hash(parts->notes, hash_pair(parts->scope, version), &listed->content));
}

static bool ask_contents(Parts *parts, Listing *listing, const Indexes *unknown) {
    Text question = {0}, answer = {0};
    text_add_char(&question, SURVEY_HASH);
    vec_each (at, unknown)
        add_word(&question, listing->items[*at].file.path);
    bool ok = parts->ask(parts->context, text_str(&question), &answer);
    Str numbers = text_str(&answer);
    vec_each (at, unknown) {
        Listed *listed = &listing->items[*at];
        ok = ok && survey_take_number(&numbers, &listed->content);
        if (ok && listed->content && listed->file.version != VERSION_UNSETTLED)
            notes_add_hash(parts->notes, hash_pair(parts->scope, listed->file.version),
                           listed->content);
    }
    text_close(&question);
    text_close(&answer);
    return ok;
}

static bool find_contents(Parts *parts, Listing *listing) {
    Indexes unknown = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < listing->count; i++) {
        if (!recall_content(parts, &listing->items[i]))
            vec_push(&unknown, i);
        if (unknown.count == HASHES_AT_ONCE || (unknown.count && i + 1 == listing->count)) {
            ok = ask_contents(parts, listing, &unknown);
            unknown.count = 0;
        }
    }
    vec_close(&unknown);
    notes_save_hashes(parts->notes);
    return ok;
}

// Returns the entry after the part's last. The hash is a sum, as folders come in no fixed order.
static const Listed *learn_part(Parts *parts, Part *part, const Listed *listed) {
    Text listing = {0};
    *part = (Part){.is_known = true, .newest.path = str("")};
    for (; listed->file.path.size; listed++) {
        Str path = listed->file.path;
        part->hash += hash_pair(hash_str(path), listed->content);
        survey_add_file(&listing, (SurveyFile){path, listed->content, 0});
        if (listed->file.changed > part->newest.changed)
            part->newest = listed->file;
    }
    Str *newest = &part->newest.path;
    newest->data = arena_copy(&parts->arena, newest->data, newest->size);
    part->listing.size = listing.size;
    part->listing.data = text_finish(&listing, &parts->arena);
    return listed + 1;
}

static bool learn_parts(Parts *parts, const Indexes *ids, Str answer) {
    Listing listing = {0};
    size_t ends = 0;
    for (SurveyFile file; survey_take_file(&answer, &file); ends += !file.path.size)
        vec_push(&listing, (Listed){.file = file});
    bool ok = ends == ids->count && listing.items && find_contents(parts, &listing);
    const Listed *listed = listing.items;
    for (size_t i = 0; ok && i < ids->count; i++)
        listed = learn_part(parts, &parts->by_name.items[ids->items[i]], listed);
    vec_close(&listing);
    return ok;
}

bool parts_look_at(Parts *parts, const Indexes *ids) {
    Indexes unknown = {0};
    vec_each (id, ids)
        if (!parts->by_name.items[*id].is_known)
            vec_push(&unknown, *id);
    if (!unknown.count)
        return true;
    indexes_sort_unique(&unknown);
    Text question = {0}, answer = {0};
    text_add_char(&question, SURVEY_LIST);
    vec_each (id, &unknown)
        add_word(&question, pool_str(&parts->names, *id));
    bool ok = parts->listed_bytes < LISTED_LIMIT &&
              parts->ask(parts->context, text_str(&question), &answer) &&
              learn_parts(parts, &unknown, text_str(&answer));
    parts->listed_bytes += question.size + answer.size;
    text_close(&question);
    text_close(&answer);
    vec_close(&unknown);
    return ok;
}

void parts_save(Parts *parts, Id id) {
    Part *part = &parts->by_name.items[id];
    if (part->hash && !part->is_saved && pool_text(&parts->names, id)[0] != PART_FILE)
        notes_save_listing(parts->notes, hash_pair(parts->scope, part->hash), part->listing);
    part->is_saved = true;
}

bool parts_load_listing(const Parts *parts, uint64_t hash, Text *listing) {
    return !hash || notes_load_listing(parts->notes, hash_pair(parts->scope, hash), listing);
}
