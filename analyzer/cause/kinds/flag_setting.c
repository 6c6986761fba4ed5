// Infers the Bazel setting behind changed flags from which actions have them: every compile for
// the target is --copt, every compile of a tool is --host_copt, one target is its own copts.
#include "../describe.h"
#include "bzwhy/rules/spawn.h"

typedef enum { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_COUNT } Language;

// Of the comparable spawns, cache hits included: those with the flags and those without.
typedef struct {
    size_t with[LANGUAGE_COUNT], without[LANGUAGE_COUNT];
    bool others_with;  // a second target has them
    bool others_exist; // an earlier log has a second target
} Census;

static Language language_of(const Run *run, const Spawn *spawn) {
    return str_ends_one_of(spawn_subject(run, spawn), ".c .S .s") ? LANGUAGE_C : LANGUAGE_CXX;
}

static bool is_comparable(const Run *run, const Spawn *spawn, const Spawn *sample) {
    return spawn->mnemonic == sample->mnemonic && !spawn_is_test_report(run, spawn);
}

// A spawn with no baseline cannot have changed, but it can have the new flag.
static bool has_new_flag(const Scope *scope, const Spawn *spawn) {
    vec_each (argument, &spawn->args)
        if (*argument == scope->findings.items[0]->what.after)
            return true;
    return false;
}

static Census take_census(const Scope *scope, const Spawn *sample, bool tools) {
    const Inquiry *inquiry = scope->inquiry;
    const Run *after = inquiry->after;
    Census census = {0};
    for (size_t i = 0; i < after->spawns.count; i++) {
        const Spawn *spawn = &after->spawns.items[i];
        bool paired = inquiry->diff->comparisons[i].baseline;
        if (!is_comparable(after, spawn, sample) ||
            inquiry->report->actions.items[i].builds_tool != tools ||
            (!paired && !has_new_flag(scope, spawn)))
            continue;
        bool has = !paired || (inquiry->reach[i].direct & cause_bit(inquiry, scope->cause));
        (has ? census.with : census.without)[language_of(after, spawn)]++;
        census.others_with |= has && spawn->label != sample->label;
    }
    // An incremental log lacks the spawns that did not change. Earlier logs have them.
    for (const Run *run = inquiry->diff->runs; run < after; run++)
        vec_each (spawn, &run->spawns) {
            bool ran_again = spawn->outputs.count &&
                             diff_producer(inquiry->diff, spawn->outputs.items[0]) != ABSENT;
            if ((ran_again && census.others_with) || !is_comparable(run, spawn, sample) ||
                spawn_builds_tool(run, spawn) != tools)
                continue;
            census.others_exist |= spawn->label != sample->label;
            if (diff_was_up_to_date(inquiry->diff, spawn_main_output(run, spawn)))
                census.without[language_of(run, spawn)]++;
        }
    return census;
}

const char *flag_infer_option(const Scope *scope) {
    const Run *run = scope->inquiry->after;
    const Spawn *sample = &run->spawns.items[scope->findings.items[0]->spawn];
    bool tools = scope->tools == scope->spawns.count;
    Census census = take_census(scope, sample, tools);
    size_t *with = census.with, *without = census.without;
    if (census.others_exist && !census.others_with)
        return NULL;
    bool all = without[LANGUAGE_C] + without[LANGUAGE_CXX] == 0;
    if (spawn_is_test(run, sample))
        return all ? "test_arg" : NULL;
    if (str_is(run_str(run, sample->mnemonic), "CppLink"))
        return !all ? NULL : tools ? "host_linkopt" : "linkopt";
    if (!spawn_main_source(run, sample))
        return NULL;
    bool standard = str_starts_one_of(flag_text(scope->inquiry, scope->findings.items[0]),
                                      "-std=c++ -std=gnu++ -stdlib=");
    if (!with[LANGUAGE_C] && !without[LANGUAGE_CXX] && (!all || standard))
        return tools ? "host_cxxopt" : "cxxopt";
    if (all)
        return tools ? "host_copt" : "copt";
    if (!with[LANGUAGE_CXX] && !without[LANGUAGE_C])
        return tools ? "host_conlyopt" : "conlyopt";
    return NULL;
}

// Keeps the flags that were added; if none were, restores those that were dropped.
static void say_option_lines(const Scope *scope, const char *option) {
    enum { MOST_LINES = 6 };
    Inquiry *inquiry = scope->inquiry;
    const char *command = strcmp(option, "test_arg") == 0 ? "test" : "build";
    const char *prefix = say(inquiry, "--%s=", option);
    bool any_added = false;
    vec_each (finding, &scope->findings)
        any_added |= (*finding)->what.before == ABSENT;
    vec_each (finding, &scope->findings) {
        Str flag = flag_text(inquiry, *finding);
        // A value that differs from spawn to spawn comes from no one option.
        if (flag.size == 0 || ((*finding)->what.before == ABSENT) != any_added ||
            (*finding)->spawns * 2 <= scope->spawns.count || scope->findings.count > 2 * MOST_LINES)
            continue;
        // An option with its value, as in "-include a.h", is two arguments.
        Str value = flag;
        Str first = str_cut(&value, ' ');
        if (value.size && strspn(first.data, "-abcdefghijklmnopqrstuvwxyzDFILMUX") == first.size)
            say_bazelrc(scope, command, say(inquiry, "%s%.*s %s", prefix, STR_ARG(first), prefix),
                        value.data);
        else
            say_bazelrc(scope, command, prefix, flag.data);
    }
}

static bool describe_instrumentation(const Scope *scope) {
    vec_each (finding, &scope->findings) {
        Str flag = flag_text(scope->inquiry, *finding);
        if (!flag_is_instrumentation(flag))
            continue;
        say_detail(scope,
                   "This looks like a deliberate switch, such as a --config for %s. Both "
                   "variants write to the same files, so each switch rebuilds them all.",
                   str_starts(flag, "-fsanitize") ? "a sanitizer" : "coverage");
        if (scope->inquiry->uses_cache) {
            scope->cause->fix.text = "Your cache keeps both variants. To keep both outputs too, "
                                     "give one of them a --platform_suffix.";
        } else {
            scope->cause->fix.text = "Make switching back cheap with a cache that keeps both:";
            say_disk_cache(scope);
        }
        return true;
    }
    return false;
}

static bool has_own_path(const char *flag) {
    return flag && (strstr(flag, "/home/") || strstr(flag, "/Users/") || strstr(flag, "/root/") ||
                    strstr(flag, "/tmp/") || strstr(flag, "/execroot/"));
}

static bool describe_pitfall(const Scope *scope) {
    Cause *cause = scope->cause;
    const Change *change = &cause->changes.items[0];
    if (scope->findings.items[0]->what.repeated && !(change->before && change->after)) {
        say_detail(scope,
                   "One build has the flag twice. `test` and `run` inherit the `build` lines "
                   "of .bazelrc, so an option on both, or typed as well, arrives twice.");
        cause->fix.text = "Keep it on one `build` line of .bazelrc, and delete every other copy.";
        return true;
    }
    if (has_own_path(change->before) || has_own_path(change->after)) {
        say_detail(scope,
                   "It holds an absolute path, which differs between checkouts and machines.");
        cause->fix.text = "Use a path relative to the workspace, or build at the same path "
                          "everywhere.";
        return true;
    }
    return describe_instrumentation(scope);
}

void flag_name_setting(const Scope *scope, const char *option) {
    Cause *cause = scope->cause;
    if (describe_pitfall(scope))
        return;
    if (!option) {
        say_detail(scope,
                   "%s: this looks like an edit to a BUILD file, or a select() that "
                   "follows a --define or --config.",
                   scope->label ? "Only this target has the change"
                                : "Only some targets have the change");
        cause->fix.text = "If no BUILD file changed, give build, run and test the same --define "
                          "and --config options, best in .bazelrc.";
        return;
    }
    const Change *change = &cause->changes.items[0];
    say_detail(scope, "Every %s%s has the change: this is what %s --%s looks like.",
               strstr(option, "link")    ? "link"
               : strstr(option, "test")  ? "test"
               : strstr(option, "cxx")   ? "C++ compile"
               : strstr(option, "conly") ? "C compile"
                                         : "compile",
               scope->tools == scope->spawns.count ? " of a build tool" : "",
               !change->before  ? "an added"
               : !change->after ? "a dropped"
                                : "a changed",
               option);
    say_option_lines(scope, option);
    say_rc_fix(scope);
}
