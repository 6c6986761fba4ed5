#include "bzwhy/team/publish.h"

#include "bzwhy/team/abstract.h"
#include "bzwhy/team/price.h"
#include "bzwhy/team/withhold.h"

static bool put(Client *client, const char *kind, const char *hex, Str bytes, Error *error) {
    Text reply = {0};
    const char *path = arena_printf(&client->arena, "/" STORE_BUILDS "/%s/%s", kind, hex);
    bool ok = client_ask(client, "PUT", path, bytes, &reply, error);
    text_close(&reply);
    return ok;
}

static const char *name_of(Str bytes, Arena *arena) {
    Digest digest = digest_of(bytes);
    return arena_strdup(arena, digest_hex(&digest).text);
}

static bool send_part(Client *client, Abstract *abstract, const Run *run, Error *error) {
    Arena *arena = &client->arena;
    Published alone, *chain = &alone;
    published_init(&alone, run->pool);
    if (client->base_parts.count && published_suits(&client->published, run)) {
        chain = &client->published;
        vec_each (part, &client->base_parts)
            arena_push(arena, &abstract->parts, *part);
    }
    Text part = {0};
    bool ok = published_write(chain, run, &part, error);
    client->part_sizes.count = abstract->parts.count;
    vec_push(&client->part_sizes, (uint32_t)part.size);
    arena_push(arena, &abstract->parts, name_of(text_str(&part), arena));
    abstract->bytes = part.size;
    ok = ok && put(client, "cas", *vec_last(&abstract->parts), text_str(&part), error);
    text_close(&part);
    published_close(&alone);
    return ok;
}

static bool send_abstract(Client *client, Abstract *abstract, Error *error) {
    Text line = {0}, result = {0};
    for (abstract_write(abstract, &line); line.size > ABSTRACT_LIMIT && abstract->causes.count;) {
        abstract->causes.count--;
        text_truncate(&line, 0);
        abstract_write(abstract, &line);
    }
    abstract->id = name_of(text_str(&line), &client->arena);
    entry_pack_build(abstract, text_str(&line), &client->part_sizes, &result);
    bool ok = put(client, "ac", abstract->id, text_str(&result), error);
    text_close(&line);
    text_close(&result);
    return ok;
}

static bool send_build(Client *client, const Publication *publication, const Abstracts *listed,
                       Abstract *abstract, Run *run, Error *error) {
    price_build(abstract, run, listed, client_source(client), publication->ancestors,
                &client->arena);
    return send_part(client, abstract, run, error) && send_abstract(client, abstract, error);
}

bool publish_run(Client *client, const Publication *publication, Run *run, Text *link,
                 Error *error) {
    if (run->lacks & (LACKS_COMMANDS | LACKS_INPUTS))
        return error_set(error, "%s has no execution log, which publishing takes", run->name);
    Abstracts listed = {0};
    withhold_secrets(run);
    bool ok = abstract_check_name(publication->name, error) &&
              client_list(client, "newest=1000", &listed, error) &&
              client_mark_evicted(client, run, error);
    Abstract abstract = abstract_of(run, &client->arena);
    abstract.name = publication->name;
    abstract.machine =
        arena_printf(&client->arena, "%.*s", ABSTRACT_NAME_LIMIT, publication->machine);
    abstract.finished = abstract.finished ? abstract.finished : publication->finished;
    vec_each (other, &listed)
        if (other->origin == abstract.origin && strcmp(other->name, abstract.name) == 0 &&
            other->finished == abstract.finished)
            abstract.id = other->id;
    ok = ok && (abstract.id || send_build(client, publication, &listed, &abstract, run, error));
    if (ok)
        text_printf(link, "%s/builds/%s", client->shown_url, abstract.id);
    client_drop_base(client);
    abstracts_close(&listed);
    return ok;
}
