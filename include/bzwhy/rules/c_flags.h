// What the flags and sources of C-like compilers mean.
#ifndef BZWHY_RULES_C_FLAGS_H
#define BZWHY_RULES_C_FLAGS_H

#include "bzwhy/base/str.h"

// How the arguments of such a compiler pair up, for its ActionType.
#define C_ARGUMENTS                                                                                \
    .value_options = "-I -iquote -isystem -idirafter -include -imacros -D -U -x -L -F -isysroot "  \
                     "--sysroot -target -arch -framework -Xlinker -Xclang -Xpreprocessor "         \
                     "-Xassembler -mllvm --param -o -MF",                                          \
    .input_options = "-I -iquote -isystem -L -fmodule-map-file="

// The flag without its value: "-march", "-O", "-DNAME", "-target", "--codegen=opt-level".
Str c_flag_name(Str flag);

// Whether it is NAME=VALUE with one value at a time, rather than a list that settings add to.
bool c_flag_has_one_value(Str flag);

// Whether people, rather than toolchains, usually pass it.
bool c_flag_is_choice(Str flag);
bool c_flag_is_sanitizer(Str flag);
bool c_flag_is_instrumentation(Str flag);
bool c_flag_is_for_cxx(Str flag);
bool c_variable_is_instrumentation(Str name);

// Whether it can change an object whatever the source says. If it can only by way of a macro that
// the source mentions, `*macro` is that; otherwise it is empty.
bool c_flag_alters_code(Str flag, Str *macro);

typedef enum { C_SOURCE_C, C_SOURCE_ASSEMBLY, C_SOURCE_CXX } CSource;

CSource c_source_kind(Str path);
// Whether the preprocessor may read it.
bool c_file_is_code(Str path);
bool c_file_is_header(Str path);

#endif
