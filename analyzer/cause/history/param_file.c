// The arguments that changed inside param files, where both versions were kept.
#include "recall.h"

// A flag that is in the first few files is in the others too.
enum { MOST_FILES = 8, FILE_LIMIT = 32 << 20, MOST_CHANGES = 50, MOST_IN_TITLE = 3 };

typedef struct {
    const Scope *scope;
    Pool words;
    VEC(int32_t) surplus; // by word: how many more of it the new file has than the old
    Indexes told;
    VEC(Change) changes;
} Tally;

// Of the three formats, all have an argument on each line, and "shell" may quote it.
static Str unquote(Str line) {
    bool quoted = line.size >= 2 && str_starts(line, "'") && str_ends(line, "'");
    return quoted ? (Str){line.data + 1, line.size - 2} : line;
}

static bool count_words(Tally *tally, Id digest, int step) {
    const Inquiry *inquiry = tally->scope->inquiry;
    const Contents *contents = &inquiry->options->contents;
    Text bytes = {0};
    Text word = {0};
    bool found = digest == 0 || (digest != ABSENT &&
                                 contents->load(contents->context, run_str(inquiry->after, digest),
                                                FILE_LIMIT, &bytes));
    // "--token" on one line names the value on the next.
    Str previous = str("");
    for (Str rest = text_str(&bytes); found && rest.size;) {
        Str line = unquote(str_cut(&rest, '\n'));
        bool named = str_starts(previous, "-") && !memchr(previous.data, '=', previous.size);
        text_truncate(&word, 0);
        secrets_mask(inquiry->secrets, named ? previous : str(""), line, &word);
        Id id = pool_intern(&tally->words, text_str(&word));
        while (tally->surplus.count <= id)
            vec_push(&tally->surplus, 0);
        tally->surplus.items[id] += step;
        previous = line;
    }
    text_close(&word);
    text_close(&bytes);
    return found;
}

static bool compare_file(Tally *tally, const Difference *what) {
    tally->surplus.count = 0;
    if (!count_words(tally, what->before, -1) || !count_words(tally, what->after, 1))
        return false;
    for (Id id = 1; id < tally->surplus.count && tally->changes.count < MOST_CHANGES; id++) {
        int32_t surplus = tally->surplus.items[id];
        if (!surplus || !indexes_visit(&tally->told, id, true))
            continue;
        const char *word = say(tally->scope->inquiry, "%s", pool_text(&tally->words, id));
        vec_push(&tally->changes,
                 (Change){word, surplus < 0 ? word : NULL, surplus > 0 ? word : NULL});
    }
    return true;
}

static void describe(const Tally *tally) {
    const Scope *scope = tally->scope;
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    inquiry_reset_cause(cause, CAUSE_PARAM_FILE);
    cause->changes.count = 0;
    Strings names = {0};
    const char *verb = say_verb(tally->changes.items);
    vec_each (change, &tally->changes) {
        vec_push(&cause->changes, *change);
        vec_push(&names, change->name);
        verb = strcmp(say_verb(change), verb) == 0 ? verb : "changed";
        cause->subject = cause->subject && !change->after ? cause->subject : change->name;
    }
    cause->changes_told = names.count <= MOST_IN_TITLE && strcmp(verb, "changed") != 0;
    const char *plural = names.count == 1 ? "" : "s";
    bool links = str_is_one_of(run_str(inquiry->after, scope->mnemonic), "CppLink ObjcLink");
    cause->title =
        say(inquiry, "%s%s %s in the param file of %s: %s", links ? "Linker argument" : "Argument",
            plural, verb, scope_name(scope), say_list(inquiry, &names, MOST_IN_TITLE));
    cause->fix.text = "None needed if you edited a BUILD file or rule. Otherwise give build, run "
                      "and test the same options.";
}

static void confirm(const Tally *tally) {
    const Scope *scope = tally->scope;
    recall_drop_detail(scope, "The evidence hides");
    Strings changes = {0};
    vec_each (change, &tally->changes)
        vec_push(&changes,
                 say(scope->inquiry, "%s %s", change->after ? "gained" : "lost", change->name));
    say_detail(scope, "The param file %s.", say_list(scope->inquiry, &changes, MOST_IN_TITLE));
}

void recall_param_file(const Scope *scope) {
    if (scope->cause->kind != CAUSE_PARAM_FILE || !scope->inquiry->options->contents.load)
        return;
    Tally tally = {.scope = scope};
    pool_init(&tally.words);
    size_t compared = 0;
    for (size_t i = 0; i < scope->findings.count && compared < MOST_FILES; i++)
        if (scope->findings.items[i]->kind == CAUSE_PARAM_FILE)
            compared += compare_file(&tally, &scope->findings.items[i]->what);
    // An option that is named already comes with a better fix, and needs only to be confirmed.
    if (tally.changes.count && str_starts(str(scope->cause->subject), "--"))
        confirm(&tally);
    else if (tally.changes.count)
        describe(&tally);
    else if (compared)
        say_detail(scope,
                   "Both versions were kept: they have the same arguments in another order.");
    vec_close(&tally.changes);
    vec_close(&tally.told);
    vec_close(&tally.surplus);
    pool_close(&tally.words);
}
