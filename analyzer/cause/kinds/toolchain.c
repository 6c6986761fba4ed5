// Another compiler, or other files of the toolchain, with the flags that came with them.
#include "../describe.h"
#include "bzwhy/bazel/paths.h"

static const Finding *find(const Scope *scope, DifferenceKind kind) {
    vec_each (finding, &scope->findings)
        if ((*finding)->what.kind == kind)
            return *finding;
    return NULL;
}

static void describe_program(const Scope *scope, const Finding *program) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const char *before = say_id(inquiry, program->what.before);
    const char *after = say_id(inquiry, program->what.after);
    const Finding *move = find(scope, DIFFERENCE_CONFIGURATION);
    const Spawn *spawn = &inquiry->after->spawns.items[program->spawn];
    cause->subject = after;
    cause->title = say(inquiry, "Compiler changed: %s → %s", say_brief(inquiry, str(before), 60),
                       say_brief(inquiry, str(after), 60));
    if (move)
        say_detail(scope, "The outputs moved from %s to %s, as with --platforms or --cpu.",
                   say_id(inquiry, move->what.before), say_id(inquiry, move->what.after));
    // Only the C++ toolchain that Bazel finds by itself follows CC.
    bool detected = !move && before[0] == '/' && after[0] == '/' &&
                    str_starts(run_str(inquiry->after, spawn->mnemonic), "Cpp");
    if (detected) {
        say_detail(scope, "Bazel picks the compiler from CC and PATH in the shell that starts it.");
        cause->fix.text = "Name the compiler in .bazelrc, so that every shell gets the same:";
        say_bazelrc(scope, "build",
                    inquiry_bazel_at_least(inquiry, 400) ? "--repo_env=" : "--action_env=",
                    say(inquiry, "CC=%s", after));
    } else if (inquiry->uses_cache) {
        cause->fix.text =
            "Give every command the same --platforms, --config and toolchain options.";
    } else {
        cause->fix.text = "If you switch on purpose, make switching back cheap with a cache that "
                          "keeps both:";
        say_disk_cache(scope);
    }
}

static void describe_files(const Scope *scope, const Finding *first, bool from_bazel) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    Str repository = path_repository(run_str(inquiry->after, first->what.name));
    cause->subject = say(inquiry, "@%.*s", STR_ARG(repository));
    cause->title =
        say(inquiry, "Toolchain changed: %s", say_brief(inquiry, str(cause->subject), 70));
    if (from_bazel) {
        say_detail(scope,
                   "Files in @bazel_tools ship with Bazel, so its version probably changed.");
        cause->fix.text =
            "Pin one Bazel version in .bazelversion. An upgrade costs one full build.";
    } else if (str_contains(repository, "local_")) {
        say_detail(scope, "Bazel writes these after probing the tools on this machine, so the "
                          "compiler or Bazel itself was probably replaced.");
        cause->fix.text = "Use the same compiler and Bazel version everywhere, or a toolchain "
                          "that Bazel downloads.";
    } else {
        cause->fix.text = "None needed if you updated the toolchain. Otherwise pin its version "
                          "and checksum.";
    }
}

void toolchain_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Finding *program = find(scope, DIFFERENCE_PROGRAM), *first_file = NULL;
    Strings files = {0}, flags = {0};
    bool from_bazel = false;
    vec_each (finding, &scope->findings) {
        bool file =
            (*finding)->kind == CAUSE_TOOLCHAIN && (*finding)->what.kind == DIFFERENCE_INPUT;
        if (file || (*finding)->what.kind == DIFFERENCE_PROGRAM || (*finding)->kind == CAUSE_ENV)
            say_change(scope, *finding);
        if (!file)
            continue;
        Str path = run_str(inquiry->after, (*finding)->what.name);
        vec_push(&files, path_base(path).data);
        from_bazel |= str_is(path_repository(path), "bazel_tools");
        first_file = first_file ? first_file : *finding;
    }
    size_t first_flag = cause->changes.count;
    flags_add_changes(scope);
    for (size_t i = first_flag; i < cause->changes.count; i++) {
        const Change *change = &cause->changes.items[i];
        vec_push(&flags, change->after ? change->after : change->before);
    }
    cause->changes_told = true;

    if (!program)
        say_detail(scope, "Its files differ: %s.", say_list(inquiry, &files, 5));
    if (flags.count)
        say_detail(scope, "Flags changed with it: %s.", say_list(inquiry, &flags, 4));
    if (program)
        describe_program(scope, program);
    else if (first_file)
        describe_files(scope, first_file, from_bazel);
    vec_close(&files);
}
