// An option can make actions read their deps in another form: header jars or ijars, .rlib or
// .rmeta. That shows as inputs that came and went, and as new actions.
#include "bzwhy/rules/spawn.h"
#include "findings.h"

// The ending that makes the file one of two forms, and in `*other` that of the other; or NULL.
static const char *find_form(const Run *run, const InputChange *change, const char **other) {
    Str path = run_str(run, change->origin);
    const RuleSet *set = rule_set_find(run_str(run, run->spawns.items[change->consumer].mnemonic));
    if (!path_is_output(path))
        return NULL;
    for (const LanguageOption *option = set->options; option && option->signs; option++) {
        if (!str_is_one_of(str(SETTING_LIBRARY), option->signs))
            continue;
        bool on = str_ends(path, option->on_value);
        *other = on ? option->off_value : option->on_value;
        if (on || str_ends(path, option->off_value))
            return on ? option->on_value : option->off_value;
    }
    return NULL;
}

void library_forms_find(Collector *collector, const Indexes *changes) {
    const Diff *diff = collector->inquiry->diff;
    Pool *pool = diff->after->pool;
    Map went = {0}; // by target and form
    for (int came = 0; came < 2; came++)
        vec_each (index, changes) {
            const InputChange *change = &diff->changes.items[*index];
            const char *other;
            const char *form =
                change_came(change) == came ? find_form(diff->after, change, &other) : NULL;
            Id target = form ? owner_of_change(collector, change) : 0;
            if (target && !came)
                *map_slot(&went, map_pair(target, pool_intern(pool, str(form)))) = true;
            if (!target || !came ||
                !map_get(&went, map_pair(target, pool_intern(pool, str(other)))))
                continue;
            Difference what = {DIFFERENCE_SETTING, pool_intern(pool, str(SETTING_LIBRARY)),
                               .before = pool_intern(pool, str(other)),
                               .after = pool_intern(pool, str(form))};
            uint32_t finding = findings_intern(collector, CAUSE_FLAG, what, change->consumer) + 1;
            *indexes_at(&collector->finding_by_target[true], target) = finding;
            *indexes_at(&collector->finding_by_target[false], target) = finding;
        }
    map_close(&went);
}
