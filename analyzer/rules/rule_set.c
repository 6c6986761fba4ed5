#include "bzwhy/rules/rule_set.h"

#include <pthread.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/text.h"
#include "bzwhy/base/vec.h"

static const ActionType generic = {.mnemonic = ""};
static const ActionType of_toolchain = {.mnemonic = "", .traits = ACTION_RUNS_TOOLCHAIN};

// Each spawn's type is looked up many times over, so the tables are joined once.
static struct {
    VEC(const ActionType *) types;
    VEC(const RuleSet *) owners; // of each type
    Map type_by_mnemonic;        // + 1
    Text mnemonic_starts, lists[RULE_LIST_COUNT];
} joined;

static void add_words(Text *text, const char *words) {
    if (words)
        text_printf(text, "%s%s", text->size ? " " : "", words);
}

static void join_tables(void) {
    for (const RuleSet *const *set = rule_sets; *set; set++) {
        for (const ActionType *type = (*set)->actions; type && type->mnemonic; type++) {
            vec_push(&joined.types, type);
            vec_push(&joined.owners, *set);
            *map_slot(&joined.type_by_mnemonic, hash_str(str(type->mnemonic))) =
                (uint32_t)joined.types.count;
        }
        add_words(&joined.mnemonic_starts, (*set)->mnemonic_starts);
        for (RuleList list = 0; list < RULE_LIST_COUNT; list++)
            add_words(&joined.lists[list], (*set)->lists[list]);
    }
}

static void prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, join_tables);
}

const ActionType *action_type_find(Str mnemonic) {
    prepare();
    uint32_t index = map_get(&joined.type_by_mnemonic, hash_str(mnemonic));
    if (index)
        return joined.types.items[index - 1];
    return str_starts_one_of(mnemonic, text_str(&joined.mnemonic_starts).data) ? &of_toolchain
                                                                               : &generic;
}

const RuleSet *rule_set_find(Str mnemonic) {
    static const RuleSet none;
    prepare();
    uint32_t index = map_get(&joined.type_by_mnemonic, hash_str(mnemonic));
    return index ? joined.owners.items[index - 1] : &none;
}

const ActionType *action_type_of_output(Str path) {
    prepare();
    vec_each (type, &joined.types)
        if ((*type)->output_endings && str_ends_one_of(path, (*type)->output_endings))
            return *type;
    return &generic;
}

const ActionType *action_type_of_message(Str progress_message) {
    prepare();
    Str rest = progress_message;
    // A rule that gives no message gets its mnemonic and first output.
    uint32_t index = map_get(&joined.type_by_mnemonic, hash_str(str_cut(&rest, ' ')));
    const ActionType *found = index ? joined.types.items[index - 1] : &generic;
    vec_each (type, &joined.types)
        if ((*type)->progress && str_starts(progress_message, (*type)->progress) &&
            (!found->progress || strlen((*type)->progress) > strlen(found->progress)))
            found = *type;
    return found;
}

const ActionType *action_type_built_in(ActionRole role) {
    prepare();
    vec_each (type, &joined.types)
        if ((*type)->role == role && (role == ROLE_TEST || ((*type)->traits & ACTION_C_FAMILY)))
            return *type;
    return &generic;
}

const char *rules_list(RuleList list) {
    prepare();
    return text_str(&joined.lists[list]).data;
}
