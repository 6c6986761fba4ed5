#include "bzwhy/rules/release.h"

#include <ctype.h>

#include "bzwhy/bazel/paths.h"
#include "bzwhy/bazel/repository_name.h"

static const char PACKAGE_STORE[] = "node_modules/.aspect_rules_js/";

static size_t count_of(Str text, const char *characters) {
    size_t size = 0;
    while (size < text.size && text.data[size] && strchr(characters, text.data[size]))
        size++;
    return size;
}

// "1.2" and whatever follows it, or nothing but "1_2_3".
static bool is_version(Str text) {
    str_skip(&text, "v");
    size_t major = count_of(text, "0123456789");
    return major && major + 1 < text.size && isdigit((unsigned char)text.data[major + 1]) &&
           (text.data[major] == '.' || count_of(text, "0123456789_") == text.size);
}

// "serde-1.0.1", "lodash@4.17.21", "serde__1_0_1"
static Release split_name(Str name) {
    for (size_t at = 1; at < name.size; at++) {
        size_t separators = count_of(str_from(name, at), "-_@");
        if (separators && is_version(str_from(name, at + separators)))
            return (Release){.package = {name.data, at},
                             .version = str_from(name, at + separators)};
        at += separators;
    }
    return (Release){0};
}

// ARTIFACT/VERSION/ARTIFACT-VERSION.jar, where the rules may put more around the file's name.
static Release find_maven(Str path) {
    Str file = path_base(path), directory = path_directory(path), version = path_base(directory);
    Str artifact = path_base(directory = path_directory(directory));
    const char *named = artifact.size && version.size && isdigit((unsigned char)version.data[0])
                            ? memmem(file.data, file.size, artifact.data, artifact.size)
                            : NULL;
    Str rest = named ? str_from(file, (size_t)(named - file.data) + artifact.size) : str("");
    if (!str_skip(&rest, "-") || !str_starts_str(rest, version))
        return (Release){0};
    return (Release){artifact, version, path_base(path_directory(directory)), true};
}

static Release find_in_components(Str path) {
    Release first = {0};
    while (path.size) {
        Str component = str_cut(&path, '/');
        if (str_ends_one_of(component, ".dist-info .egg-info")) {
            Str version = str_before(str_before(component, ".dist-info"), ".egg-info");
            Str package = str_cut(&version, '-');
            return (Release){package, str_cut(&version, '-'), str("python"), false};
        }
        if (first.package.size || (!path.size && !str_ends(component, ".jar")))
            continue;
        first = split_name(str_before(str_before(component, "-ijar.jar"), ".jar"));
        first.has_neighbours = !path.size;
    }
    return first;
}

// What follows a version is the versions of its peers, or the role of the repository.
static Release without_suffix(Release release) {
    if (release.version.size && memchr(release.version.data, '.', release.version.size))
        release.version = str_before(release.version, "_");
    return release;
}

static Release find_in_repository_name(Str repository) {
    RepositoryName name = repository_name_parse(repository);
    if (name.version.size && !name.extension.size)
        return (Release){.package = name.module, .version = name.version};
    Release release = without_suffix(split_name(name.name));
    Str hub = str_before(release.package, "__");
    if (hub.size + 2 < release.package.size)
        release.package = str_from(release.package, hub.size + 2);
    return release;
}

Release release_of_path(Str path) {
    Str repository = path_repository(path);
    if (!repository.size) {
        size_t outside = path_is_output(path) ? str_before(path, PACKAGE_STORE).size : path.size;
        Str stored = str_from(path, outside);
        return str_skip(&stored, PACKAGE_STORE) ? without_suffix(split_name(str_cut(&stored, '/')))
                                                : (Release){0};
    }
    Str inner = str_from(path, (size_t)(repository.data - path.data) + repository.size);
    Release maven = find_maven(inner);
    if (maven.version.size)
        return maven;
    Release named = find_in_repository_name(repository);
    Release found = named.version.size ? named : find_in_components(inner);
    return found.version.size ? found : (Release){0};
}
