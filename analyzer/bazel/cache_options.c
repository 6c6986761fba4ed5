#include "bzwhy/bazel/cache_options.h"

#include "bzwhy/base/units.h"
#include "bzwhy/bazel/option.h"

const Option *cache_options_find(const Options *options, const char *names) {
    for (Str rest = str(names); rest.size;) {
        Str name = str_cut(&rest, ' ');
        const Option *last = NULL;
        vec_each (option, options)
            last = str_is(name, option->name) ? option : last;
        if (last && !str_is_one_of(str(option_meaning(last)), "0 false") && *option_meaning(last))
            return last;
    }
    return NULL;
}

bool cache_options_in_use(const Options *options) {
    return cache_options_find(options, CACHE_FLAGS) != NULL;
}

const Option *cache_options_download_choice(const Options *options) {
    return options_find(options, "remote_download_outputs remote_download_all "
                                 "remote_download_toplevel remote_download_minimal");
}

// Since Bazel 7, the outputs of most hits stay in the cache unless an option says otherwise.
bool cache_options_download_all(const Options *options, int version) {
    const Option *choice = cache_options_download_choice(options);
    return choice ? str_ends(str(choice->text), "all") : version < 700;
}

const Option *cache_options_upload_ban(const Options *options) {
    const Option *option = options_find(options, "remote_upload_local_results");
    return option_is_on(option, true) ? NULL : option;
}

const Option *cache_options_read_ban(const Options *options) {
    const Option *option = options_find(options, "remote_accept_cached");
    return option_is_on(option, true) || cache_options_find(options, "disk_cache") ? NULL : option;
}

int64_t cache_options_ttl_millis(const Options *options) {
    enum { DEFAULT_MILLIS = 3 * 60 * 60 * 1000 };
    const char *value = option_value(options_find(options, "experimental_remote_cache_ttl"));
    int64_t millis;
    return value && units_parse_duration(value, &millis) ? millis : DEFAULT_MILLIS;
}

bool cache_options_is_in_workspace(const Option *disk_cache) {
    Str path = str(option_value(disk_cache) ? option_value(disk_cache) : "/");
    bool has_drive = path.size > 1 && path.data[1] == ':';
    return !has_drive && !str_starts_one_of(path, "/ ~ ..");
}
