// A fingerprint names the thing that changed, and leaves out its values, its direction and the
// machine. It is stored, so what goes into it must not change.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/reach.h"
#include "bzwhy/rules/spawn.h"
#include "evidence.h"

static uint64_t topic(const char *category, Str name) {
    return hash_pair(hash_str(str(category)), hash_str(name));
}

// "-I/home/me/x" and "-include a.h" have values too.
static uint64_t argument_topic(Str argument) {
    Str name = c_flag_name(argument);
    if (str_starts(name, "-")) {
        Str word = str_cut(&name, ' ');
        name = str_cut(&word, '/');
    }
    return topic("argument", name);
}

// An option has the topic of what it shows as, so that better evidence gives the same fingerprint.
static uint64_t option_topic(const Option *option) {
    const Flag *flag = option_flag(option);
    char separator;
    Str arguments = option_arguments(option, &separator);
    if (flag->effect == EFFECT_ARGUMENT)
        return argument_topic(str_cut(&arguments, separator));
    if (flag->effect == EFFECT_VARIABLE && (flag->traits & FLAG_KEYED))
        return topic("variable", option_key(option));
    if (flag->effect == EFFECT_PROPERTY)
        return topic("property", option_key(option));
    if (strcmp(option->name, "compilation_mode") == 0)
        return topic(reason_name(REASON_BUILD_MODE), str(""));
    return topic(option->name, flag->traits & FLAG_KEYED ? option_key(option) : str(""));
}

static uint64_t change_topic(const BuildChange *change) {
    Str name = str(change->name);
    switch (change->kind) {
    case CHANGE_ARGUMENT:
        return argument_topic(name);
    case CHANGE_OPTION:
        return option_topic(change_option(change));
    case CHANGE_VARIABLE:
        return topic("variable", name);
    case CHANGE_PROPERTY:
        return topic("property", name);
    case CHANGE_FILE:
    case CHANGE_OUTPUT:
        return topic("file", path_short(name));
    case CHANGE_USER:
        return topic("user", name);
    case CHANGE_WORKSPACE:
        return topic("workspace", name);
    default:
        return topic("other", name);
    }
}

static uint64_t sum_topics(const BuildChanges *changes) {
    Map seen = {0};
    uint64_t sum = 0;
    vec_each (change, changes) {
        uint64_t each = change_topic(change);
        sum += (*map_slot(&seen, each))++ ? 0 : each;
    }
    map_close(&seen);
    return sum;
}

uint64_t fingerprint_of(const Run *after, const Diagnosis *diagnosis) {
    const Extent *extent = &diagnosis->extent;
    const Note *repository = diagnosis_note(diagnosis, NOTE_REPOSITORY);
    Identity identity = reason_identity(diagnosis->reason);
    Str detail = str("");
    if (identity == IDENTITY_CHANGES && diagnosis->changes.count)
        return sum_topics(&diagnosis->changes);
    if (identity == IDENTITY_OWNER)
        detail =
            extent->label ? spawn_owner(after, extent->sample) : run_str(after, extent->mnemonic);
    else if (repository)
        detail = repository_apparent_name(str(repository->text));
    else if (diagnosis->reason == REASON_HASHED_CHANGE)
        detail = str(cause_kind_name(diagnosis->kind));
    return topic(reason_name(diagnosis->reason), detail);
}
