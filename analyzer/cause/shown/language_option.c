// An option of a rule set changed, or the attribute that does the same for one target.
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

static const Finding *find_sign(const Group *group, bool after) {
    vec_each (finding, &group->findings)
        if ((after ? (*finding)->what.after : (*finding)->what.before) != ABSENT &&
            finding_is_sign(group->inquiry, *finding, group->option))
            return *finding;
    return NULL;
}

// NULL if that side lacks the sign.
static const char *value_of(const Group *group, bool after) {
    const Finding *sign = find_sign(group, after);
    if (!sign)
        return NULL;
    Str text = run_str(group->inquiry->after, after ? sign->what.after : sign->what.before);
    if (sign->what.kind != DIFFERENCE_ARGUMENT || !(group->option->traits & OPTION_HAS_VALUE))
        return text.data;
    // The value follows the word that is the sign: "-tags a,b", "--cfg feature=a".
    while (text.size) {
        Str word = {text.data, strcspn(text.data, " =")};
        text = str_from(text, word.size < text.size ? word.size + 1 : word.size);
        if (str_is_one_of(word, group->option->signs))
            break;
    }
    return str_is(text, "''") ? NULL : text.data;
}

// Before Bzlmod, a rule set's repository had a name of its own.
static const char *spell_name(const Group *group, const Spawn *sample) {
    const Run *run = group->inquiry->after;
    const LanguageOption *option = group->option;
    const char *name =
        option->tool_name && spawn_builds_tool(run, sample) ? option->tool_name : option->name;
    const char *old = rule_set_find(run_str(run, sample->mnemonic))->workspace_name;
    if (!old || name[0] != '@')
        return name;
    vec_each (argument, &sample->args)
        if (str_is(path_repository(run_str(run, *argument)), old))
            return arena_printf(group->inquiry->arena, "@%s%s", old, strchr(name, '/'));
    return name;
}

static Str last_part(Str name) {
    Str package = str_cut(&name, ':');
    name = name.size ? name : package;
    return str_cut(&name, '=');
}

// Those of the recorded options that are this one, under whatever name its repository has.
static BuildChanges find_recorded(const Group *group, const Run *before, const char *name) {
    BuildChanges all = evidence_changes_of(group, before, CHANGE_OPTION), found = {0};
    vec_each (change, &all)
        if (str_equal(last_part(str(change->name)), last_part(str(name))))
            arena_push(group->inquiry->arena, &found, *change);
    return found;
}

void language_option_note(const Group *group, Diagnosis *diagnosis, const char *name) {
    const LanguageOption *option = group->option;
    BuildChange value = {.kind = CHANGE_SETTING,
                         .name = name ? name : option->attribute,
                         .before = value_of(group, false),
                         .after = value_of(group, true)};
    Note note = {.kind = name ? NOTE_RULES_OPTION : NOTE_RULES_ATTRIBUTE, .text = value.name};
    const Finding *sign = find_sign(group, true);
    note.count = sign && !strings_equal(value.after, option->off_value);
    if (option->traits & OPTION_HAS_VALUE && change_value(&value))
        note.changes = changes_of(group, value);
    note_add(group, diagnosis, note);
    diagnosis->fingerprint = hash_str(last_part(str(option->name ? option->name : value.name)));
}

static bool has_text(const Group *group, const Finding *finding, const BuildChange *change) {
    BuildChange own = finding_change(group, finding);
    return (own.before && strings_equal(own.before, change->before)) ||
           (own.after && strings_equal(own.after, change->after));
}

// Sorts the changes into the option's signs, and those that it does not account for.
static void note_evidence(const Group *group, Diagnosis *diagnosis) {
    enum { MOST_SORTED = 64 };
    Note signs = {.kind = NOTE_SIGNS}, others = {.kind = NOTE_UNACCOUNTED};
    for (size_t i = 0; i < diagnosis->changes.count && i < MOST_SORTED; i++) {
        const BuildChange *change = &diagnosis->changes.items[i];
        bool sign = false, expected = false;
        vec_each (finding, &group->findings)
            if (has_text(group, *finding, change)) {
                sign |= finding_is_sign(group->inquiry, *finding, group->option);
                expected |= finding_comes_with(group->inquiry, *finding, group->option);
            }
        if (sign || !expected)
            arena_push(group->inquiry->arena, sign ? &signs.changes : &others.changes, *change);
    }
    note_add(group, diagnosis, signs);
    if (others.changes.count)
        note_add(group, diagnosis, others);
}

void command_changes_add(const Group *group, Diagnosis *diagnosis) {
    arguments_add(group, diagnosis);
    BuildChanges variables = findings_by_name(group, CAUSE_ENV);
    vec_each (change, &variables)
        change_add(group, diagnosis, *change);
    vec_each (finding, &group->findings)
        if ((*finding)->what.kind == DIFFERENCE_SETTING ||
            (*finding)->what.kind == DIFFERENCE_PROGRAM)
            change_add(group, diagnosis, finding_change(group, *finding));
}

// The option's name, or NULL if the attribute is the likelier.
static const char *choose_name(const Group *group, Diagnosis *diagnosis) {
    const Run *after = group->inquiry->after, *before = diagnosis->before;
    if (!group->option->name)
        return NULL;
    const Finding *sign = find_sign(group, true) ? find_sign(group, true) : find_sign(group, false);
    const Spawn *sample = &after->spawns.items[sign->spawn];
    const char *name = spell_name(group, sample);
    diagnosis->options = find_recorded(group, before, name);
    if (diagnosis->options.count) {
        diagnosis->tie = TIE_SURE;
        diagnosis->confidence = CONFIDENCE_CERTAIN;
        return diagnosis->options.items->name;
    }
    bool ruled_out = after->build.options.known && before && before->build.options.known;
    return group->option->attribute && (ruled_out || !option_reaches_all(group, sample)) ? NULL
                                                                                         : name;
}

Diagnosis language_option_diagnose(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, REASON_LANGUAGE_OPTION);
    const char *name = choose_name(group, &diagnosis);
    command_changes_add(group, &diagnosis);
    language_option_note(group, &diagnosis, name);
    note_evidence(group, &diagnosis);
    if (!name) {
        diagnosis.remedy.kind = REMEDY_INTENDED;
    } else if (!group->inquiry->explanation->uses_cache) {
        diagnosis.remedy.kind = REMEDY_CACHE_BOTH_TOOLCHAINS;
        remedy_add_disk_cache(group, &diagnosis);
    }
    return diagnosis;
}
