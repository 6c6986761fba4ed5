// What compiler flags mean, for the kinds of cause that consist of them.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "describe.h"

Str flag_text(const Inquiry *inquiry, const Finding *finding) {
    const Difference *what = &finding->what;
    if (what->kind != DIFFERENCE_ARGUMENT)
        return str("");
    return run_str(inquiry->after, what->after == ABSENT ? what->before : what->after);
}

bool flag_is_instrumentation(Str flag) {
    return str_starts_one_of(flag, "-fsanitize= --coverage -fprofile-arcs -ftest-coverage "
                                   "-fcoverage-mapping -fprofile-instr-generate");
}

bool flag_is_choice(Str flag) {
    bool set_by_mode = str_is_one_of(flag, "-O0 -O2 -DNDEBUG -DDEBUG -D_FORTIFY_SOURCE=1 "
                                           "-DNS_BLOCK_ASSERTIONS=1");
    return !set_by_mode && (str_starts_one_of(flag, "-D -m -O") || flag_is_instrumentation(flag));
}

static Str flag_name(Str flag) {
    if (str_starts(flag, "-O"))
        return (Str){flag.data, 2};
    return str_cut(&flag, '=');
}

void flags_add_changes(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    Map change_by_name = {0};
    vec_each (finding, &scope->findings) {
        if ((*finding)->what.kind != DIFFERENCE_ARGUMENT)
            continue;
        Str flag = flag_text(inquiry, *finding);
        Str name = flag_name(flag);
        bool added = (*finding)->what.before == ABSENT;
        uint32_t *last = map_slot(&change_by_name, hash_bytes(name.data, name.size));
        Change *change = *last ? &cause->changes.items[*last - 1] : NULL;
        if (!change || (added ? change->after : change->before)) {
            vec_push(&cause->changes, (Change){.name = say(inquiry, "%.*s", STR_ARG(name))});
            *last = (uint32_t)cause->changes.count;
            change = vec_last(&cause->changes);
        }
        *(added ? &change->after : &change->before) = flag.data;
    }
    map_close(&change_by_name);
}

Str configuration_mode(Str configuration) {
    while (configuration.size) {
        Str part = str_cut(&configuration, '-');
        if (str_is_one_of(part, "fastbuild opt dbg"))
            return part;
    }
    return configuration;
}
