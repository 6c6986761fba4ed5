#include "bzwhy/rules/c_flags.h"

Str c_flag_name(Str flag) {
    if (str_starts(flag, "-O"))
        return (Str){flag.data, 2};
    Str rest = flag;
    str_skip(&rest, "--codegen=");
    Str name = str_cut(&rest, str_starts(flag, "-") && !str_contains(rest, "=") ? ' ' : '=');
    return (Str){flag.data, (size_t)(name.data - flag.data) + name.size};
}

bool c_flag_has_one_value(Str flag) {
    Str name = str_cut(&flag, '=');
    return flag.size && !str_starts_one_of(name, "-W -fsanitize");
}

bool c_flag_is_sanitizer(Str flag) {
    return str_starts(flag, "-fsanitize=");
}

bool c_flag_is_instrumentation(Str flag) {
    return c_flag_is_sanitizer(flag) ||
           str_starts_one_of(flag, "--coverage -fprofile-arcs -ftest-coverage -fcoverage-mapping "
                                   "-fprofile-instr-generate");
}

bool c_flag_is_choice(Str flag) {
    bool set_by_mode = str_is_one_of(flag, "-O0 -O2 -DNDEBUG -DDEBUG -D_FORTIFY_SOURCE=1 "
                                           "-DNS_BLOCK_ASSERTIONS=1");
    return !set_by_mode && (str_starts_one_of(flag, "-D -m -O") || c_flag_is_instrumentation(flag));
}

bool c_flag_is_for_cxx(Str flag) {
    return str_starts_one_of(flag, "-std=c++ -std=gnu++ -stdlib=");
}

bool c_variable_is_instrumentation(Str name) {
    return str_contains_one_of(name, "SAN_ COV");
}

bool c_flag_alters_code(Str flag, Str *macro) {
    *macro = str("");
    if (str_skip(&flag, "-D") || str_skip(&flag, "-U")) {
        *macro = str_cut(&flag, '=');
        // System headers are no inputs, so what they mention cannot be looked up.
        return str_starts(*macro, "_") || str_is(*macro, "NDEBUG");
    }
    bool warning = str_starts(flag, "-W") && !str_contains(flag, ",");
    return !warning && !str_starts_one_of(flag, "-I -fdiagnostics") &&
           !str_is_one_of(flag, "-w -pedantic -pipe -fcolor-diagnostics");
}

CSource c_source_kind(Str path) {
    if (str_ends(path, ".c"))
        return C_SOURCE_C;
    return str_ends_one_of(path, ".s .S") ? C_SOURCE_ASSEMBLY : C_SOURCE_CXX;
}

bool c_file_is_header(Str path) {
    return str_ends_one_of(path, ".h .hh .hpp .hxx .inc .inl .def .ipp");
}

bool c_file_is_code(Str path) {
    return c_file_is_header(path) || str_ends_one_of(path, ".c .cc .cpp .cxx .C .cu .m .mm .S");
}
