#include "catalog.h"

#include <stdio.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/team/abstract.h"
#include "bzwhy/team/entry.h"

// Of one prefix's lines.
enum { BYTE_LIMIT = CATALOG_LIMIT / 2 };

void team_close(Team *team) {
    abstracts_close(&team->builds);
    map_close(&team->listed);
}

// Any reader can ask about a prefix, so one without builds gives up its place.
static Team *find_room(Catalog *catalog) {
    if (catalog->teams.count < CATALOG_PREFIX_LIMIT) {
        vec_push(&catalog->teams, memory_alloc(1, sizeof(Team)));
        return *vec_last(&catalog->teams);
    }
    vec_each (team, &catalog->teams) {
        if (!(*team)->builds.count && (*team)->wanted == (*team)->done) {
            team_close(*team);
            **team = (Team){0};
            return *team;
        }
    }
    return NULL;
}

Team *catalog_team(Catalog *catalog, Str prefix, bool make) {
    vec_each (team, &catalog->teams)
        if (str_is(prefix, (*team)->prefix))
            return *team;
    char path[STORE_PREFIX_LIMIT + 1];
    int size =
        snprintf(path, sizeof path, "%.*s%s" STORE_BUILDS, STR_ARG(prefix), prefix.size ? "/" : "");
    Team *team = make && size <= STORE_PREFIX_LIMIT ? find_room(catalog) : NULL;
    if (team) {
        snprintf(team->prefix, sizeof team->prefix, "%.*s", STR_ARG(prefix));
        store_space_init(&team->space, catalog->store, str(path), catalog->blake3);
    }
    return team;
}

uint32_t team_listed(const Team *team, const char *id) {
    return map_get(&team->listed, hash_str(str(id)));
}

bool team_add(Team *team, Str line, uint32_t where, Error *error) {
    Digest id = digest_of(line);
    Abstracts *builds = &team->builds;
    if (!team_listed(team, digest_hex(&id).text)) {
        Abstract abstract;
        if (!abstract_read(&abstract, line, &builds->arena, error)) {
            team->garbage++;
            return false;
        }
        vec_push(builds, abstract);
        size_t at = builds->count - 1;
        for (; at && builds->items[at - 1].finished > abstract.finished; at--)
            builds->items[at] = builds->items[at - 1];
        builds->items[at] = abstract;
    }
    *map_slot(&team->listed, hash_str(str(digest_hex(&id).text))) |= where;
    return true;
}

static bool is_held(Catalog *catalog, const Team *team, const Abstract *build) {
    Digest key;
    digest_parse(str(build->id), &key);
    StorePresence presence = store_presence(catalog->store, str(team->space.prefix), &key);
    return presence_is_held(presence);
}

static void compact(Team *team) {
    Team fresh = {0};
    Error ignored;
    vec_each (build, &team->builds)
        team_add(&fresh, str(build->line), team_listed(team, build->id), &ignored);
    team_close(team);
    team->builds = fresh.builds;
    team->listed = fresh.listed;
    team->garbage = 0;
}

static void prune(Catalog *catalog, Team *team) {
    Abstracts *builds = &team->builds;
    Map listed = {0};
    size_t first = builds->count, bytes = 0;
    for (size_t i = builds->count; i--;) {
        const Abstract *build = &builds->items[i];
        uint32_t where = team_listed(team, build->id);
        bytes += strlen(build->line);
        if (builds->count - first == CATALOG_BUILD_LIMIT || bytes > BYTE_LIMIT)
            break;
        if (!(where & LISTED_UPSTREAM) && !is_held(catalog, team, build))
            continue;
        *map_slot(&listed, hash_str(str(build->id))) = where;
        builds->items[--first] = *build;
    }
    if (first)
        memmove(builds->items, builds->items + first,
                (builds->count - first) * sizeof *builds->items);
    builds->count -= first;
    map_close(&team->listed);
    team->listed = listed;
    if ((team->garbage += first) > builds->count)
        compact(team);
}

const Abstracts *catalog_builds(Catalog *catalog, Str prefix) {
    static const Abstracts none;
    Team *team = catalog_team(catalog, prefix, false);
    if (team)
        prune(catalog, team);
    return team ? &team->builds : &none;
}

static bool add_line(Catalog *catalog, Str prefix, Str line, Error *error) {
    uv_mutex_lock(&catalog->lock);
    Team *team = catalog_team(catalog, prefix, true);
    bool ok =
        team ? team_add(team, line, LISTED_HERE, error)
             : error_set(error, "builds are kept for at most %d prefixes", CATALOG_PREFIX_LIMIT);
    if (team && team->builds.count + team->garbage > (size_t)2 * CATALOG_BUILD_LIMIT)
        prune(catalog, team);
    uv_mutex_unlock(&catalog->lock);
    return ok;
}

bool catalog_add_stored(Catalog *catalog, Str prefix, const Digest *key, Error *error) {
    Text result = {0}, line = {0};
    bool ok = store_load_result(catalog->store, prefix, key, (size_t)2 * ABSTRACT_LIMIT, &result) &&
              entry_unpack_build(text_str(&result), &line);
    Digest id = digest_of(text_str(&line));
    ok = ok && digest_equal(&id, key)
             ? add_line(catalog, store_prefix_of_builds(prefix), text_str(&line), error)
             : error_set(error, "this is no published build");
    text_close(&result);
    text_close(&line);
    return ok;
}

void catalog_add_lines(const Abstracts *builds, Str name, int64_t since, size_t most, Text *lines) {
    for (size_t i = builds->count; i-- && most && builds->items[i].finished >= since;) {
        if (name.size && !str_is(name, builds->items[i].name))
            continue;
        text_add(lines, str(builds->items[i].line));
        text_add_char(lines, '\n');
        most--;
    }
}
