// Build events and action caches, as text.
#include <inttypes.h>
#include <stdio.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/viewer/view_evidence.h"
#include "fields.h"

static void put_option(Screen *screen, const Option *option) {
    screen_put(screen, STYLE_PLAIN, "  %s", option->text);
    if (option->section)
        screen_put(screen, STYLE_DIM, "  (%s in %s)", option->section, option->source);
    else if (option->source)
        screen_put(screen, STYLE_DIM, "  (%s)", option->source);
    screen_newline(screen);
}

void view_build(const Run *run, const ViewOptions *options, Text *out) {
    static const struct {
        const char *field, *name;
    } fields[] = {
        {"bazel_version", "Bazel"},
        {"command_line", "Command"},
        {"exit_code", "Exit code"},
        {"spawns_run", "Actions run"},
        {"user", "User"},
        {"workspace", "Workspace"},
        {"output_base", "Output base"},
        {"analysis_discarded", "New analysis"},
        {"inherited_env", "Inherited"},
    };
    Arena scratch = {0};
    Screen screen;
    screen_init(&screen, options, out);
    if (run->lacks & LACKS_SPAWNS)
        screen_put(&screen, STYLE_BOLD, "%s: %s%s", run->name, run->format,
                   run->partial ? ", cut off" : "");
    screen_newline(&screen);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *value =
            build_field_get(&run->build, build_field_find(fields[i].field), &scratch);
        for (Str lines = str(value ? value : ""); lines.size;) {
            const char *name = lines.data == value ? fields[i].name : "";
            field_put(&screen, name, 0, str_cut(&lines, '\n'));
        }
    }
    screen_paragraph(&screen, STYLE_BOLD, 0, "Options, in the order they took effect");
    vec_each (option, &run->build.options)
        put_option(&screen, option);
    arena_close(&scratch);
    screen_close(&screen);
}

static void put_hash(Screen *screen, const char *name, uint64_t hash) {
    char hex[sizeof "0123456789abcdef"];
    snprintf(hex, sizeof hex, "%016" PRIx64, hash);
    if (hash)
        field_put(screen, name, 0, str(hex));
}

static void put_entry(Screen *screen, const ActionCache *cache, const ActionCacheEntry *entry) {
    screen_put(screen, STYLE_BOLD, "%.*s", STR_ARG(cache->strings.items[entry->output]));
    screen_newline(screen);
    put_hash(screen, "Command", entry->command);
    put_hash(screen, "Environment", entry->env);
    put_hash(screen, cache->format->merged ? "Everything" : "Files", entry->files);
    vec_each (stretch, &entry->discovered)
        vec_each (string, &cache->stretches.items[*stretch])
            field_put(screen, "Discovered", 0, cache->strings.items[*string]);
}

static void put_configurations(Screen *screen, const ActionCache *cache) {
    Pool names;
    Indexes counts = {0};
    pool_init(&names);
    vec_each (entry, &cache->entries)
        ++*indexes_at(&counts,
                      pool_intern(&names, path_configuration(cache->strings.items[entry->output])));
    for (Id name = 0; name < names.entries.count; name++) {
        if (!*indexes_at(&counts, name))
            continue;
        screen_put(screen, STYLE_PLAIN, "%9s  %s", units_count(*indexes_at(&counts, name)).text,
                   name ? pool_text(&names, name) : "(no configuration)");
        screen_newline(screen);
    }
    screen_paragraph(screen, STYLE_DIM, 0, "List the entries with --all, or --target PATH.");
    vec_close(&counts);
    pool_close(&names);
}

void view_action_cache(const ActionCache *cache, const char *name, const char *pattern,
                       const ViewOptions *options, Text *out) {
    Screen screen;
    screen_init(&screen, options, out);
    screen_put(&screen, STYLE_BOLD, "%s: action cache of format %d, %s", name,
               cache->format->number, units_of(cache->entries.count, "action").text);
    screen_newline(&screen);
    if (cache->partial) {
        screen_put(&screen, STYLE_WARNING, "This is partial: %s.", cache->partial);
        screen_newline(&screen);
    }
    if (!pattern && !options->all)
        put_configurations(&screen, cache);
    bool found = false;
    vec_each (entry, &cache->entries) {
        if (pattern ? str_contains(cache->strings.items[entry->output], pattern) : options->all) {
            put_entry(&screen, cache, entry);
            found = true;
        }
    }
    if (pattern && !found) {
        screen_put(&screen, STYLE_PLAIN, "No entry has %s in the path of its output.", pattern);
        screen_newline(&screen);
    }
    screen_close(&screen);
}
