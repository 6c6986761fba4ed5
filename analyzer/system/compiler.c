// The files that a compiler consists of. Bazel names only its driver, which changes least.
#include <fnmatch.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/paths.h"
#include "walk.h"

#define USUAL_COMPILERS "cc c++ gcc g++ clang clang++ nvcc"

enum { SCRIPT_LIMIT = 256 << 10 };

typedef struct {
    const char *driver;   // a pattern for its real name
    const char *own;      // its files below the folder that holds its `bin`
    const char *borrowed; // and those below /usr
} Family;

static const Family families[] = {
    {"*clang*", "{bin/*.cfg,lib{,64}/lib{LLVM,clang-cpp}*.so*}", "lib{64,/*-linux-*}/libLLVM*.so*"},
    {"*nvcc*", "{bin/{ptxas,cudafe++,fatbinary},nvvm/bin/cicc}", "bin/{gcc,g++}"},
    {"*[gc][c+][c+]*", "{lib{,64,exec}/gcc*/*/*/{cc1*,specs},bin/*-*-*-as,*-*-*/bin/as}",
     "lib{64,/*-linux-*}/lib{bfd,opcodes}-*.so"},
};

// Every match counts, since the first may only be a wrapper such as ccache.
static void find_programs(Walk *walk, Str name, Str folders, Strings *found) {
    for (folders = str_starts(name, "/") ? str(":") : folders; folders.size;) {
        Str folder = str_cut(&folders, ':');
        const char *path = path_join(folder, name, &walk->arena);
        if (path[0] == '/' && access(path, X_OK) == 0)
            vec_push(found, path);
    }
}

// Returns whether the program is a compiler of a known family, and no wrapper.
static bool add_driver(Walk *walk, const char *path, Text *script) {
    walk_path(walk, path, 0);
    Str real = str(real_path_or_same(path, &walk->arena));
    Text contents = {0};
    bool is_script =
        files_read_plain(path, SCRIPT_LIMIT, &contents) && str_starts(text_str(&contents), "#!");
    if (is_script)
        text_add(script, text_str(&contents));
    text_close(&contents);
    for (size_t i = 0; !is_script && i < COUNT_OF(families); i++) {
        const char *name = path_base(real).data;
        if (fnmatch(families[i].driver, name, 0) != 0 || str_ends(real, "ccache"))
            continue;
        walk_matches(walk, path_directory(path_directory(real)), families[i].own, 0);
        walk_matches(walk, str("/usr"), families[i].borrowed, 0);
        return true;
    }
    return false;
}

static void find_named_programs(Walk *walk, const char *script, Strings *found) {
    static const char breaks[] = " \t\r\n\"'=;:(){}!,";
    for (size_t size; *(script += strspn(script, breaks)); script += size) {
        size = strcspn(script, breaks);
        if (script[0] == '/')
            find_programs(walk, (Str){script, size}, str(""), found);
    }
}

void walk_compiler(Walk *walk, Str argument) {
    Str program = str_cut(&argument, ':'), folders = argument;
    Strings drivers = {0}, others = {0};
    Text script = {0};
    find_programs(walk, program, folders, &drivers);
    bool is_known = drivers.count > 0;
    vec_each (driver, &drivers)
        is_known &= add_driver(walk, *driver, &script);
    // A wrapper, whether here or in the workspace, may run any compiler that it can find.
    for (Str names = str(is_known ? "" : USUAL_COMPILERS); names.size;)
        find_programs(walk, str_cut(&names, ' '), folders, &others);
    find_named_programs(walk, text_str(&script).data, &others);
    find_programs(walk, str("as"), folders, &others);
    vec_each (other, &others)
        add_driver(walk, *other, &script);
    text_close(&script);
    vec_close(&drivers);
    vec_close(&others);
}
