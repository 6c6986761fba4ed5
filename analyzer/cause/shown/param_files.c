// Arguments changed inside a param file. A log holds only its digest, but a history or a cache may
// have kept both versions.
#include "bzwhy/model/mask.h"
#include "shown.h"

// A flag that is in the first few files is in the others too.
enum { MOST_FILES = 8, FILE_LIMIT = 32 << 20, MOST_CHANGES = 50 };

typedef struct {
    const Inquiry *inquiry;
    Pool words;
    VEC(int32_t) surplus; // by word: how many more of it the new file has than the old
    Indexes told;
    BuildChanges changes;
} WordCount;

static bool count_words(WordCount *count, Id digest, int step) {
    const Inquiry *inquiry = count->inquiry;
    const Contents *contents = &inquiry->options->contents;
    Text bytes = {0}, words = {0};
    bool found = digest == 0 || (digest != ABSENT &&
                                 contents->load(contents->context, run_str(inquiry->after, digest),
                                                FILE_LIMIT, &bytes));
    if (found)
        mask_param_file(text_str(&bytes), inquiry->secrets, &words);
    for (Str rest = text_str(&words); rest.size;) {
        Id id = pool_intern(&count->words, str_cut(&rest, '\n'));
        while (count->surplus.count <= id)
            vec_push(&count->surplus, 0);
        count->surplus.items[id] += step;
    }
    text_close(&words);
    text_close(&bytes);
    return found;
}

static bool compare_file(WordCount *count, const Difference *what) {
    Arena *arena = count->inquiry->arena;
    count->surplus.count = 0;
    if (!count_words(count, what->before, -1) || !count_words(count, what->after, 1))
        return false;
    for (Id id = 1; id < count->surplus.count && count->changes.count < MOST_CHANGES; id++) {
        int32_t surplus = count->surplus.items[id];
        if (!surplus || !indexes_visit(&count->told, id, true))
            continue;
        const char *word = arena_strdup(arena, pool_text(&count->words, id));
        arena_push(arena, &count->changes,
                   (BuildChange){.kind = CHANGE_ARGUMENT,
                                 .name = word,
                                 .before = surplus < 0 ? word : NULL,
                                 .after = surplus > 0 ? word : NULL});
    }
    return true;
}

// Returns how many files were there to compare.
static size_t compare_files(const Group *group, BuildChanges *changes) {
    WordCount count = {.inquiry = group->inquiry};
    pool_init(&count.words);
    size_t compared = 0;
    for (size_t i = 0; i < group->findings.count && compared < MOST_FILES; i++)
        if (group->findings.items[i]->kind == CAUSE_PARAM_FILE &&
            group->inquiry->options->contents.load)
            compared += compare_file(&count, &group->findings.items[i]->what);
    *changes = count.changes;
    vec_close(&count.told);
    vec_close(&count.surplus);
    pool_close(&count.words);
    return compared;
}

Diagnosis param_file_diagnose(const Group *group) {
    BuildChanges arguments;
    size_t compared = compare_files(group, &arguments);
    Diagnosis diagnosis =
        proposal_start(group, arguments.count ? REASON_PARAM_ARGUMENTS : REASON_PARAM_FILE);
    diagnosis.changes = arguments;
    if (arguments.count)
        return diagnosis;
    Indexes direct = {0};
    vec_each (spawn, &group->spawns)
        *indexes_at(&direct, *spawn) = true;
    vec_each (finding, &group->findings)
        if (*indexes_at(&direct, (*finding)->spawn))
            change_add(group, &diagnosis, finding_change(group, *finding));
    vec_close(&direct);
    if (compared)
        note_add(group, &diagnosis, (Note){.kind = NOTE_ONLY_REORDERED});
    return diagnosis;
}
