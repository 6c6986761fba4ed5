// Which actions run again when a disk or remote cache is turned on or off.
#include "bzwhy/predict/forecast.h"

static const Option *find_option(const Facts *facts, const char *name) {
    return options_find(facts->options.items, facts->options.count, name);
}

bool forecast_names_cache(const Option *option) {
    return str_is_one_of(str(option->name),
                         "disk_cache remote_cache remote_http_cache remote_executor");
}

bool forecast_uses_cache(const Facts *facts) {
    vec_each (option, &facts->options)
        if (forecast_names_cache(option) && option == find_option(facts, option->name) &&
            option_value(option) && *option_value(option))
            return true;
    return false;
}

// Since Bazel 7, the outputs of most hits stay in the cache unless an option says otherwise.
static bool downloads_everything(const Facts *facts, int version) {
    bool all = version < 700;
    vec_each (option, &facts->options)
        if (str_is_one_of(str(option->name), "remote_download_outputs remote_download_all "
                                             "remote_download_toplevel remote_download_minimal"))
            all = str_ends(str(option->text), "all");
    return all;
}

void forecast_cache(Outlook *outlook, size_t first, size_t end) {
    const Record *record = outlook->record;
    const Facts *then = &record->graph.nodes.items[first].layer->facts;
    int version = invocation_version(outlook->facts->values[FACT_BAZEL_VERSION]);
    bool on = forecast_uses_cache(outlook->facts);
    bool hits_are_gone = !on && !downloads_everything(then, version);
    for (size_t i = first; i < end; i++) {
        const Spawn *spawn = record->graph.nodes.items[i].spawn;
        // Bazel 9 discards its local results at either change.
        bool switched = version >= 900 && spawn->cacheable && on != (spawn->key != 0);
        if (record->needed[i] && (switched || (hits_are_gone && spawn->cache_hit)))
            outlook_mark(outlook, i, CAUSE_FLAG, on ? "Cache turned on" : "Cache turned off",
                         false);
    }
}
