#include "bzwhy/bazel/repository_name.h"

#include <ctype.h>

RepositoryName repository_name_parse(Str canonical) {
    const Str none = {canonical.data, 0};
    char separator = str_contains(canonical, "~") ? '~' : '+';
    if (!memchr(canonical.data, separator, canonical.size))
        return (RepositoryName){canonical, none, none, none};
    Str rest = canonical, module = str_cut(&rest, separator), second = str_cut(&rest, separator);
    if (!module.size || str_is(module, "_main"))
        return (RepositoryName){rest.size ? rest : canonical, none, none, second};
    Str version = second.size && isdigit((unsigned char)second.data[0]) ? second : none;
    if (!rest.size)
        return (RepositoryName){module, module, version, none};
    // Bazel's own modules, such as bazel_tools, have no place for a version.
    Str extension = memchr(rest.data, separator, rest.size) ? str_cut(&rest, separator) : second;
    return (RepositoryName){rest, module, version, extension};
}
