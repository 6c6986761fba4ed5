// Phrases about the arguments of commands.
#include "wording.h"

static const char *find_special_noun(const Wording *w) {
    const Spawn *sample = w->diagnosis->extent.sample;
    ActionRole role = spawn_type(w->run, sample)->role;
    if (spawn_main_source(w->run, sample))
        return "Compiler flag";
    return role == ROLE_LINK ? "Linker flag" : role == ROLE_TEST ? "Test argument" : NULL;
}

const char *say_argument_noun(const Wording *w) {
    return find_special_noun(w) ? find_special_noun(w) : "Argument";
}

const char *say_argument_place(const Wording *w) {
    Id mnemonic = w->diagnosis->extent.mnemonic;
    if (extent_is_one(w))
        return say(w, " in %s", say_extent(w));
    return mnemonic && !find_special_noun(w) ? say(w, " for %s", run_text(w->run, mnemonic)) : "";
}

void say_flags_beside_move(Wording *w) {
    const Note *lost = has_note(w, NOTE_FLAGS_LOST), *gained = has_note(w, NOTE_FLAGS_GAINED);
    w->cause->changes_told = true;
    if (lost)
        say_detail(w, "The compiles also lost %s.", say_list(w, lost->names, 6));
    if (gained)
        say_detail(w, "The compiles also gained %s.", say_list(w, gained->names, 6));
}

void say_flags_beside_toolchain(Wording *w) {
    Strings flags = {0};
    vec_each (change, &w->diagnosis->changes)
        if (change->kind == CHANGE_ARGUMENT)
            arena_push(w->arena, &flags, change_value(change));
    w->cause->changes_told = true;
    if (flags.count)
        say_detail(w, "Flags changed with it: %s.", say_list(w, flags, 4));
}
