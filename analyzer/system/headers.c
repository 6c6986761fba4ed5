#include "headers.h"

#include "bzwhy/base/depfile.h"
#include "bzwhy/base/proto.h"

enum { FOLDER_LIMIT = 64, HEADER_LIMIT = 20000 };

// What follows the last `marker` in `path`, or an empty string.
static Str after_last(Str path, const char *marker) {
    for (size_t at = path.size; at-- > 0;) {
        Str rest = str_from(path, at);
        if (path.data[at] == marker[0] && str_skip(&rest, marker))
            return rest;
    }
    return str("");
}

// Takes a folder such as x86_64-linux-gnu off the front of `*name`.
static Str take_triplet(Str *name) {
    Str rest = *name, folder = str_cut(&rest, '/');
    if (!rest.size || !str_contains(folder, "-linux-"))
        return str("");
    *name = rest;
    return folder;
}

// How an #include would have named it.
static Str included_name(Str path, const System__Headers *headers) {
    Str name = after_last(path, "/include/");
    take_triplet(&name);
    if (str_skip(&name, "c++/"))
        str_cut(&name, '/');
    for (size_t i = 0; i < headers->n_folders && i < FOLDER_LIMIT; i++) {
        Str folder = proto_str(headers->folders[i]);
        folder.size -= str_ends(folder, "/");
        if (path.size > folder.size && path.data[folder.size] == '/' &&
            str_starts_str(path, folder) && (!name.size || path.size - folder.size <= name.size))
            name = str_from(path, folder.size + 1);
    }
    return name;
}

static void add_rival(HeaderFiles *files, Parts *parts, Text *scratch, Str folder, Str name) {
    text_truncate(scratch, 0);
    text_add_char(scratch, PART_FILE);
    text_add(scratch, folder);
    text_add_char(scratch, '/');
    text_add(scratch, name);
    vec_push(&files->rivals, parts_name(parts, text_str(scratch)));
}

// The order of the search is unknown, so any folder may come first, but /usr/include comes last.
static void find_rivals(HeaderFiles *files, Parts *parts, const System__Headers *headers) {
    Text scratch = {0}, own_architecture = {0};
    vec_each (id, &files->read) {
        Str rest = str_from(pool_str(&parts->names, *id), 1);
        Str triplet = str_skip(&rest, "/usr/include/") ? take_triplet(&rest) : str("");
        if (triplet.size && !own_architecture.size)
            text_printf(&own_architecture, "/usr/include/%.*s", STR_ARG(triplet));
    }
    vec_each (id, &files->read) {
        Str name = included_name(str_from(pool_str(&parts->names, *id), 1), headers);
        if (!name.size)
            continue;
        for (size_t i = 0; i < headers->n_folders && i < FOLDER_LIMIT; i++)
            add_rival(files, parts, &scratch, proto_str(headers->folders[i]), name);
        add_rival(files, parts, &scratch, str("/usr/local/include"), name);
        if (own_architecture.size)
            add_rival(files, parts, &scratch, text_str(&own_architecture), name);
    }
    text_close(&scratch);
    text_close(&own_architecture);
}

void header_files_find(HeaderFiles *files, Parts *parts, const System__Headers *headers,
                       Str dependencies) {
    *files = (HeaderFiles){0};
    Text part = {0};
    text_add_char(&part, PART_FILE);
    for (; depfile_take_word(&dependencies, &part); text_truncate(&part, 1)) {
        Str path = str_from(text_str(&part), 1);
        if (path.data[0] == '/' && !str_ends(path, ":") && !str_starts(path, "/proc/") &&
            files->read.count < HEADER_LIMIT)
            vec_push(&files->read, parts_name(parts, text_str(&part)));
    }
    text_close(&part);
    find_rivals(files, parts, headers);
}

void header_files_close(HeaderFiles *files) {
    vec_close(&files->read);
    vec_close(&files->rivals);
}
