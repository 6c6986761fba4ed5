// Putting a cause into words. Each kind has a file in kinds/ that gives its title, changes,
// details and fix. What is inferred rather than seen is worded so: "looks like", "probably".
#ifndef BZWHY_DESCRIBE_H
#define BZWHY_DESCRIBE_H

#include "inquiry.h"

#define FIX_NONE "None needed if you meant this change."

// A cause with its findings, and the spawns where it began.
typedef struct {
    Inquiry *inquiry;
    Cause *cause;
    VEC(const Finding *) findings; // those in the most spawns first
    Indexes spawns;                // that ran; if none did, the cache hits
    Id mnemonic, label;            // if all spawns have the same, else 0
    size_t tools;                  // how many of the spawns build a tool
} Scope;

void scope_init(Scope *scope, Inquiry *inquiry, Cause *cause);
void scope_close(Scope *scope);
const Spawn *scope_spawn(const Scope *scope, size_t index);
bool scope_is_tests(const Scope *scope);

// "//app" for one target or spawn, "13 CppCompile actions" for one mnemonic, else "13 actions".
const char *scope_name(const Scope *scope);

// words.c. All results live in the report's arena.
__attribute__((format(printf, 2, 3))) const char *say(Inquiry *inquiry, const char *format, ...);
__attribute__((format(printf, 2, 3))) void say_detail(const Scope *scope, const char *format, ...);
// Moves the latest detail to the front.
void say_last_first(const Scope *scope);
// Adds the line "COMMAND OPTION VALUE" with OPTION and VALUE joined, unless an rc file cannot hold
// the value or it is masked.
void say_bazelrc(const Scope *scope, const char *command, const char *option, const char *value);
// Words the fix of moving options to .bazelrc, after any calls of say_bazelrc.
void say_rc_fix(const Scope *scope);
// The fix where the evidence is too weak for another.
void say_record_logs(const Scope *scope);
// Suggests a disk cache, which keeps every variant of every action.
void say_disk_cache(const Scope *scope);
// NULL for ABSENT.
const char *say_id(const Inquiry *inquiry, Id id);
// Shortened in the middle to `columns`.
const char *say_brief(Inquiry *inquiry, Str text, size_t columns);
// "a, b and 3 more", from at most `most` of the names. It closes `names`.
const char *say_list(Inquiry *inquiry, Strings *names, size_t most);
// "added", "removed" or "changed".
const char *say_verb(const Change *change);
// Adds a finding's difference to the cause's changes, as it is.
void say_change(const Scope *scope, const Finding *finding);

// shares.c. Fills the changes and shares of a cause whose findings are files, and says in which
// directories they are. Files that cost nothing are left out.
void shares_describe(const Scope *scope);

// flags.c: what compiler flags mean.
// The argument that a finding added or removed; empty for any other finding.
Str flag_text(const Inquiry *inquiry, const Finding *finding);
// Whether people, rather than toolchains, usually pass it.
bool flag_is_choice(Str flag);
bool flag_is_instrumentation(Str flag);
// Adds the scope's argument findings to its changes, pairing old and new values of one flag.
void flags_add_changes(const Scope *scope);
// "fastbuild", "opt", "dbg", or empty.
Str configuration_mode(Str configuration);

bool stamp_is_volatile(Str path);

void flag_describe(const Scope *scope);
// The option that gives a flag to exactly the scope's spawns, such as "copt"; or NULL.
const char *flag_infer_option(const Scope *scope);
void flag_name_setting(const Scope *scope, const char *option);
// For a cause of kind `flag` whose changes are listed already.
void setting_describe(const Scope *scope);
void env_describe(const Scope *scope);
void source_describe(const Scope *scope);
void toolchain_describe(const Scope *scope);
void configuration_describe(const Scope *scope);
void platform_describe(const Scope *scope);
void param_file_describe(const Scope *scope);
void stamp_describe(const Scope *scope);
void generated_describe(const Scope *scope);
void new_target_describe(const Scope *scope);
void no_baseline_describe(const Scope *scope);
void not_cacheable_describe(const Scope *scope);
void same_key_describe(const Scope *scope);
void evicted_describe(const Scope *scope);
void nondeterministic_describe(const Scope *scope);
// For causes known only from a hash or from Bazel's word.
void opaque_describe(const Scope *scope);

#endif
