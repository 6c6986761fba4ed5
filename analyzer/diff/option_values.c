#include "option_values.h"

void option_values_use(OptionValues *values, Id mnemonic) {
    values->type = action_type_find(run_str(values->diff->after, mnemonic));
    values->stamp = mnemonic + 1;
}

void option_values_close(OptionValues *values) {
    vec_close(&values->takes_value);
    map_close(&values->joined_by_pair);
    text_close(&values->text);
}

bool option_takes_value(OptionValues *values, Id word) {
    uint32_t *known = indexes_at(&values->takes_value, word);
    if (*known / 2 != values->stamp) {
        Str text = run_str(values->diff->after, word);
        const char *listed = values->type->value_options;
        bool takes = str_starts(text, "-") &&
                     (listed ? str_is_one_of(text, listed)
                             : !strpbrk(text.data, "= ") && !str_is_one_of(text, "- --"));
        *known = values->stamp * 2 + takes;
    }
    return *known % 2;
}

// Where options are only told by their looks, a shell's script is no value, and nor is an option.
static bool can_be_value(const OptionValues *values, Id word) {
    Str text = run_str(values->diff->after, word);
    return values->type->value_options || !(str_starts(text, "-") || strpbrk(text.data, " \n"));
}

static Id join(OptionValues *values, Id option, Id value) {
    const Run *run = values->diff->after;
    Id *joined = map_slot(&values->joined_by_pair, map_pair(option, value));
    if (!*joined) {
        text_truncate(&values->text, 0);
        text_add(&values->text, run_str(run, option));
        text_add_char(&values->text, ' ');
        text_add(&values->text, value ? run_str(run, value) : str("''"));
        *joined = pool_intern(run->pool, text_str(&values->text));
    }
    return *joined;
}

void option_values_join(OptionValues *values, List words, Indexes *joined) {
    joined->count = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        Id word = words.items[i];
        if (i + 1 < words.count && option_takes_value(values, word) &&
            can_be_value(values, words.items[i + 1]))
            word = join(values, word, words.items[++i]);
        vec_push(joined, word);
    }
}
