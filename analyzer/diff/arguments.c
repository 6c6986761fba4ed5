// Compares two command lines as bags of words. Bazel assembles commands from flag lists, so what
// came or went explains more than an alignment would, and takes linear time.
#include <ctype.h>

#include "bzwhy/base/memory.h"
#include "tables.h"

// One side of a comparison.
typedef struct {
    const Spawn *spawn;
    List args;
    Indexes changed; // positions in `args`
    Indexes words, changed_words;
} Side;

struct Arguments {
    Diff *diff;
    Side before, after;
    Indexes *found;
};

static bool same_word(Diff *diff, Id a, Id b) {
    return a == b || neutral_of(diff, a) == neutral_of(diff, b);
}

static uint32_t common_prefix(Diff *diff, List before, List after) {
    uint32_t size = 0;
    while (size < before.count && size < after.count &&
           same_word(diff, before.items[size], after.items[size]))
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

static bool takes_value(Str option) {
    return str_starts(option, "-") &&
           str_is_one_of(option, "-I -iquote -isystem -idirafter -include -imacros -D -U -x -L -F "
                                 "-isysroot --sysroot -target -arch -framework -Xlinker -Xclang "
                                 "-Xpreprocessor -Xassembler -mllvm --param -o -MF");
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

static bool is_repeated(const Side *side, uint32_t position) {
    uint32_t copies = 0;
    for (uint32_t i = 0; i < side->args.count; i++)
        copies += side->args.items[i] == side->args.items[position];
    return copies > 1;
}

static void report_argument(Arguments *arguments, const Side *side, uint32_t position) {
    // The scan for copies is quadratic, and a command that gained this much is no repetition.
    enum { MOST_REPEATS = 64 };
    Id word = side->args.items[position];
    Str text = text_of(arguments, word);
    Str option = text_of(arguments, position ? side->args.items[position - 1] : 0);
    Difference difference = {DIFFERENCE_ARGUMENT, .before = ABSENT, .after = ABSENT};
    difference.repeated = side->changed.count <= MOST_REPEATS && is_repeated(side, position);
    difference.names_inputs = is_input_path(arguments, word);
    if (takes_value(option)) {
        Text *joined = &arguments->diff->tables->text;
        text_truncate(joined, 0);
        text_printf(joined, "%s %s", option.data, text.data);
        text = text_str(joined);
        word = pool_intern(arguments->diff->after->pool, text);
        difference.names_inputs = false;
    }
    difference.names_inputs |= str_starts_one_of(text, "-I -iquote -isystem -L -fmodule-map-file=");
    *(side == &arguments->after ? &difference.after : &difference.before) = word;
    report(arguments, difference);
}

static size_t report_arguments(Arguments *arguments, const Side *side, bool options) {
    size_t before = arguments->found->count;
    vec_each (position, &side->changed) {
        if (*position == ABSENT)
            continue;
        Str text = text_of(arguments, side->args.items[*position]);
        if (takes_value(text) == options && !names_output(arguments, side, text))
            report_argument(arguments, side, *position);
    }
    return arguments->found->count - before;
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
        Str text = text_of(arguments, side->args.items[*position]);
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
        report_script(arguments, old->args.items[*before], new->args.items[*after]);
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

static void take_side(Side *side, const Spawn *spawn) {
    side->spawn = spawn;
    side->args = (List){spawn->args.items + 1, spawn->args.count - 1};
}

void arguments_compare(Arguments *arguments, const Spawn *before, const Spawn *after,
                       Indexes *found) {
    if (before->args.count == 0 || after->args.count == 0)
        return;
    Side *old = &arguments->before, *new = &arguments->after;
    arguments->found = found;
    if (!same_word(arguments->diff, before->args.items[0], after->args.items[0]))
        report(arguments, (Difference){DIFFERENCE_PROGRAM, .before = before->args.items[0],
                                       .after = after->args.items[0]});
    take_side(old, before);
    take_side(new, after);
    diff_words(arguments->diff, old->args, new->args, &old->changed, &new->changed);
    if (old->changed.count + new->changed.count == 0) {
        report_order(arguments);
        return;
    }
    report_scripts(arguments);
    // An option is reported with its value, and alone only if no value changed.
    if (report_arguments(arguments, old, false) + report_arguments(arguments, new, false) == 0) {
        report_arguments(arguments, old, true);
        report_arguments(arguments, new, true);
    }
}

Arguments *arguments_new(Diff *diff) {
    Arguments *arguments = memory_alloc(1, sizeof *arguments);
    arguments->diff = diff;
    return arguments;
}

static void side_close(Side *side) {
    vec_close(&side->changed);
    vec_close(&side->words);
    vec_close(&side->changed_words);
}

void arguments_free(Arguments *arguments) {
    side_close(&arguments->before);
    side_close(&arguments->after);
    free(arguments);
}
