// Which target an action or a file belongs to. A target is the Id of its label as users write it.
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "findings.h"

Id owner_of_spawn(Collector *collector, const Spawn *spawn) {
    const Run *run = collector->inquiry->after;
    Id *owner = indexes_at(&collector->owners.by_label, spawn->label);
    if (spawn->label && !*owner)
        *owner = pool_intern(run->pool, spawn_owner(run, spawn));
    return *owner;
}

static void index_outputs(Collector *collector) {
    const Diff *diff = collector->inquiry->diff;
    Owners *owners = &collector->owners;
    owners->indexed = true;
    for (const Run *run = diff->runs; run <= diff->after; run++)
        vec_each (spawn, &run->spawns) {
            Id owner = owner_of_spawn(collector, spawn);
            vec_each (path, &spawn->outputs)
                *indexes_at(&owners->by_path, *path) = owner;
            vec_each (file, &spawn->produced) {
                *indexes_at(&owners->by_path, run->files.items[*file].path) = owner;
                *indexes_at(&owners->was_written, run->files.items[*file].path) = true;
                *indexes_at(&owners->by_digest, run->files.items[*file].digest) = owner;
            }
        }
}

// A library or an object that was up to date in every log is still named after its target.
static Id guess_owner(Collector *collector, Id id) {
    Inquiry *inquiry = collector->inquiry;
    Str path = run_str(inquiry->after, id);
    Label label = {path_repository(path), path_directory(path_short(path)),
                   file_library_name(path)};
    if (file_is_object(path))
        label = spawn_label(inquiry->after, &(Spawn){.outputs = {&id, 1}});
    if (!label.name.size || label.repository.size)
        return 0;
    return pool_intern(inquiry->after->pool,
                       str(arena_printf(inquiry->arena, "//%.*s:%.*s", STR_ARG(label.package),
                                        STR_ARG(label.name))));
}

static Id find_owner(Collector *collector, Id id, Id digest) {
    Inquiry *inquiry = collector->inquiry;
    Str path = run_str(inquiry->after, id), repository = path_repository(path);
    if (!path_is_output(path) && !repository.size)
        return 0;
    if (!path_is_output(path)) {
        Text *name = &collector->owners.text;
        text_truncate(name, 0);
        text_printf(name, "@%.*s", STR_ARG(repository));
        return pool_intern(inquiry->after->pool, text_str(name));
    }
    // No log says where a link to a shared library leads.
    if (file_is_bookkeeping(path) && !file_library_name(path).size)
        return digest ? *indexes_at(&collector->owners.by_digest, digest) : 0;
    return guess_owner(collector, id);
}

Id owner_of_file(Collector *collector, Id path, Id digest) {
    if (!collector->owners.indexed)
        index_outputs(collector);
    Id known = *indexes_at(&collector->owners.by_path, path);
    if (!known) {
        known = find_owner(collector, path, digest);
        *indexes_at(&collector->owners.by_path, path) = known ? known : ABSENT;
    }
    return known == ABSENT ? 0 : known;
}

Id owner_of_change(Collector *collector, const InputChange *change) {
    if (change->producer != ABSENT)
        return owner_of_spawn(collector,
                              &collector->inquiry->after->spawns.items[change->producer]);
    return owner_of_file(collector, change->origin,
                         change->after == ABSENT ? change->before : change->after);
}

bool file_was_written(Collector *collector, Id path) {
    if (!collector->owners.indexed)
        index_outputs(collector);
    return *indexes_at(&collector->owners.was_written, path);
}

void owners_close(Owners *owners) {
    text_close(&owners->text);
    vec_close(&owners->was_written);
    vec_close(&owners->by_label);
    vec_close(&owners->by_path);
    vec_close(&owners->by_digest);
}
