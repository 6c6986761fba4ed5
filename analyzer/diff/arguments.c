// Compares two command lines as bags of arguments, an option and its value being one. Bazel
// assembles commands from flag lists, so what came or went explains more than an alignment would,
// and takes linear time.
#include <ctype.h>

#include "bzwhy/base/memory.h"
#include "option_values.h"

// One side of a comparison.
typedef struct {
    const Spawn *spawn;
    List args;       // without the program, and without what both sides begin and end with
    Indexes joined;  // the same as options with their values
    List compared;   // one of those two
    Indexes changed; // positions in `compared`
    Indexes words, changed_words;
} Side;

struct Arguments {
    Diff *diff;
    OptionValues values;
    Side before, after;
    Indexes *found;
};

static bool same_word(Diff *diff, Id a, Id b) {
    return a == b || neutral_of(diff, a) == neutral_of(diff, b);
}

static uint32_t common_prefix(Diff *diff, List before, List after) {
    enum { BLOCK = 16 };
    uint32_t size = 0, most = before.count < after.count ? before.count : after.count;
    while (size + BLOCK <= most &&
           !memcmp(before.items + size, after.items + size, BLOCK * sizeof(Id)))
        size += BLOCK;
    while (size < most && same_word(diff, before.items[size], after.items[size]))
        size++;
    return size;
}

static uint32_t *balance(Diff *diff, Id word) {
    return indexes_at(&diff->tables->balance_by_neutral, neutral_of(diff, word));
}

// Lists the positions from `start` on of the words of `words` beyond what `other` has.
static void find_surplus(Diff *diff, List words, List other, uint32_t start, Indexes *surplus) {
    surplus->count = 0;
    for (uint32_t i = start; i < other.count; i++)
        ++*balance(diff, other.items[i]);
    for (uint32_t i = start; i < words.count; i++) {
        uint32_t *left = balance(diff, words.items[i]);
        if (*left)
            --*left;
        else
            vec_push(surplus, i);
    }
    for (uint32_t i = start; i < other.count; i++)
        *balance(diff, other.items[i]) = 0;
}

void diff_words(Diff *diff, List before, List after, Indexes *removed, Indexes *added) {
    uint32_t start = common_prefix(diff, before, after);
    while (before.count > start && after.count > start &&
           same_word(diff, before.items[before.count - 1], after.items[after.count - 1]))
        before.count--, after.count--;
    find_surplus(diff, before, after, start, removed);
    find_surplus(diff, after, before, start, added);
}

static Str text_of(const Arguments *arguments, Id id) {
    return run_str(arguments->diff->after, id);
}

static void report(Arguments *arguments, Difference difference) {
    vec_push(arguments->found, diff_intern(arguments->diff, difference));
}

static bool is_input_path(Arguments *arguments, Id word) {
    return *diff_roles(arguments->diff, word) != 0;
}

// When an output is renamed, as a.pic.o is to a.o, the arguments that spell it are no news.
static bool names_output(Arguments *arguments, const Side *side, Str word) {
    if (!str_contains(word, "bazel-out/"))
        return false;
    vec_each (output, &side->spawn->outputs)
        if (str_ends(word, text_of(arguments, *output).data))
            return true;
    return false;
}

// Rules spell a file in many ways: "-src a.go", "--extern=log=liblog.rlib", "a.txt:pkg/a.txt". A C
// compiler's flag that names one, such as "-include a.h", is the user's own.
static bool names_input(Arguments *arguments, Id argument) {
    const ActionType *type = arguments->values.type;
    Str rest = text_of(arguments, argument);
    if (is_input_path(arguments, argument) ||
        (type->input_options && str_starts_one_of(rest, type->input_options)))
        return true;
    while (rest.size && !(type->traits & ACTION_C_FAMILY)) {
        Str piece = {rest.data, strcspn(rest.data, " =:,@")};
        Id path = pool_find(arguments->diff->after->pool, piece);
        if (path &&
            (is_input_path(arguments, path) || diff_producer(arguments->diff, path) != ABSENT))
            return true;
        rest = str_from(rest, piece.size < rest.size ? piece.size + 1 : piece.size);
    }
    return false;
}

static bool is_repeated(Arguments *arguments, const Side *side, Id argument) {
    List all = side->spawn->args;
    Str value = text_of(arguments, argument), option = str_cut(&value, ' ');
    Id first = value.size ? pool_find(arguments->diff->after->pool, option) : 0;
    uint32_t copies = 0;
    for (uint32_t i = 1; i < all.count; i++)
        copies += all.items[i] == argument;
    for (uint32_t i = 1; first && i < all.count; i++)
        copies += all.items[i - 1] == first && str_equal(text_of(arguments, all.items[i]), value);
    return copies > 1;
}

static void report_arguments(Arguments *arguments, const Side *side) {
    // The scan for copies is quadratic, and a command that gained this much is no repetition.
    enum { MOST_REPEATS = 64 };
    vec_each (position, &side->changed) {
        if (*position == ABSENT)
            continue;
        Id argument = side->compared.items[*position];
        if (names_output(arguments, side, text_of(arguments, argument)))
            continue;
        Difference difference = {DIFFERENCE_ARGUMENT, .before = ABSENT, .after = ABSENT};
        *(side == &arguments->after ? &difference.after : &difference.before) = argument;
        difference.names_inputs = names_input(arguments, argument);
        difference.repeated =
            side->changed.count <= MOST_REPEATS && is_repeated(arguments, side, argument);
        report(arguments, difference);
    }
}

static List split_words(Arguments *arguments, Side *side, Str script) {
    side->words.count = 0;
    for (size_t at = 0; at < script.size; at++) {
        size_t start = at;
        while (at < script.size && !isspace((unsigned char)script.data[at]))
            at++;
        if (at > start)
            vec_push(&side->words, pool_intern(arguments->diff->after->pool,
                                               (Str){script.data + start, at - start}));
    }
    return (List){side->words.items, (uint32_t)side->words.count};
}

static Id join_changed_words(Arguments *arguments, const Side *side, bool *only_inputs) {
    Text *joined = &arguments->diff->tables->text;
    text_truncate(joined, 0);
    vec_each (position, &side->changed_words) {
        if (joined->size)
            text_add(joined, str(position[-1] + 1 == *position ? " " : " … "));
        text_add(joined, text_of(arguments, side->words.items[*position]));
        *only_inputs &= is_input_path(arguments, side->words.items[*position]);
    }
    return joined->size ? pool_intern(arguments->diff->after->pool, text_str(joined)) : ABSENT;
}

static void report_script(Arguments *arguments, Id before, Id after) {
    Side *old = &arguments->before, *new = &arguments->after;
    diff_words(arguments->diff, split_words(arguments, old, text_of(arguments, before)),
               split_words(arguments, new, text_of(arguments, after)), &old->changed_words,
               &new->changed_words);
    Difference difference = {DIFFERENCE_SCRIPT, .names_inputs = true};
    difference.before = join_changed_words(arguments, old, &difference.names_inputs);
    difference.after = join_changed_words(arguments, new, &difference.names_inputs);
    difference.names_inputs &= difference.before != difference.after;
    report(arguments, difference);
}

// The next changed argument from `*next` on that is a script, or NULL.
static uint32_t *next_script(Arguments *arguments, const Side *side, size_t *next) {
    while (*next < side->changed.count) {
        uint32_t *position = &side->changed.items[(*next)++];
        Str text = text_of(arguments, side->compared.items[*position]);
        if (!str_starts(text, "-") && strpbrk(text.data, " \n"))
            return position;
    }
    return NULL;
}

// Scripts are paired in order, and struck from the changed arguments.
static void report_scripts(Arguments *arguments) {
    Side *old = &arguments->before, *new = &arguments->after;
    for (size_t next_old = 0, next_new = 0;;) {
        uint32_t *before = next_script(arguments, old, &next_old);
        uint32_t *after = next_script(arguments, new, &next_new);
        if (!before || !after)
            return;
        report_script(arguments, old->compared.items[*before], new->compared.items[*after]);
        *before = *after = ABSENT;
    }
}

static void report_order(Arguments *arguments) {
    List before = arguments->before.args, after = arguments->after.args;
    uint32_t at = common_prefix(arguments->diff, before, after);
    if (at < before.count)
        report(arguments, (Difference){DIFFERENCE_ORDER, .before = before.items[at],
                                       .after = after.items[at]});
}

// Never parts an option from its value.
static void drop_common_ends(Arguments *arguments) {
    List *old = &arguments->before.args, *new = &arguments->after.args;
    uint32_t start = common_prefix(arguments->diff, *old, *new);
    if (start == old->count && start == new->count) {
        old->count = new->count = 0;
        return;
    }
    while (start > 0 && option_takes_value(&arguments->values, old->items[start - 1]))
        start--;
    *old = (List){old->items + start, old->count - start};
    *new = (List){new->items + start, new->count - start};
    uint32_t all = old->count;
    while (old->count && new->count && same_word(arguments->diff, *vec_last(old), *vec_last(new)))
        old->count--, new->count--;
    while (old->count < all &&
           ((old->count && option_takes_value(&arguments->values, *vec_last(old))) ||
            (new->count &&option_takes_value(&arguments->values, *vec_last(new)))))
        old->count++, new->count++;
}

// Returns how many arguments came or went.
static size_t find_changed(Arguments *arguments, bool joined) {
    Side *sides[] = {&arguments->before, &arguments->after};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        Side *side = sides[i];
        if (joined)
            option_values_join(&arguments->values, side->args, &side->joined);
        side->compared =
            joined ? (List){side->joined.items, (uint32_t)side->joined.count} : side->args;
    }
    diff_words(arguments->diff, sides[0]->compared, sides[1]->compared, &sides[0]->changed,
               &sides[1]->changed);
    return sides[0]->changed.count + sides[1]->changed.count;
}

// Where no table says which options take values, the reading that needs fewer changes is right.
static bool reads_better_joined(Arguments *arguments) {
    return arguments->values.type->value_options ||
           find_changed(arguments, true) <= find_changed(arguments, false);
}

static void take_side(Side *side, const Spawn *spawn) {
    side->spawn = spawn;
    side->args = (List){spawn->args.items + 1, spawn->args.count - 1};
}

void arguments_compare(Arguments *arguments, const Spawn *before, const Spawn *after,
                       Indexes *found) {
    arguments->found = found;
    if (before->args.count == 0 || after->args.count == 0)
        return;
    if (!same_word(arguments->diff, before->args.items[0], after->args.items[0]))
        report(arguments, (Difference){DIFFERENCE_PROGRAM, .before = before->args.items[0],
                                       .after = after->args.items[0]});
    take_side(&arguments->before, before);
    take_side(&arguments->after, after);
    option_values_use(&arguments->values, after->mnemonic);
    drop_common_ends(arguments);
    if (find_changed(arguments, reads_better_joined(arguments)) == 0) {
        report_order(arguments);
        return;
    }
    report_scripts(arguments);
    report_arguments(arguments, &arguments->before);
    report_arguments(arguments, &arguments->after);
}

Arguments *arguments_new(Diff *diff) {
    Arguments *arguments = memory_alloc(1, sizeof *arguments);
    arguments->diff = arguments->values.diff = diff;
    return arguments;
}

static void side_close(Side *side) {
    vec_close(&side->joined);
    vec_close(&side->changed);
    vec_close(&side->words);
    vec_close(&side->changed_words);
}

void arguments_free(Arguments *arguments) {
    side_close(&arguments->before);
    side_close(&arguments->after);
    option_values_close(&arguments->values);
    free(arguments);
}
