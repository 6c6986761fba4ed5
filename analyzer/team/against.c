#include "bzwhy/team/against.h"

#include "bzwhy/team/abstract.h"
#include "bzwhy/team/withhold.h"

static bool fail_unknown_name(Client *client, const char *name, Error *error) {
    Abstracts others = {0};
    Text names = {0};
    client_list(client, "newest=100", &others, error);
    vec_each (other, &others)
        if (!str_is_one_of(str(other->name), text_str(&names).data))
            text_printf(&names, "%s%s", names.size ? " " : "", other->name);
    error_write(error, "%s has no build published as %s; %s%s", client->shown_url, name,
                names.size ? "it has: " : "set BZWHY_PUBLISH where those builds run",
                text_str(&names).data);
    text_close(&names);
    abstracts_close(&others);
    return false;
}

static void keep_only(Abstracts *abstracts, const char *name) {
    size_t kept = 0;
    vec_each (abstract, abstracts)
        if (name ? strcmp(abstract->name, name) == 0 : abstract->uploads)
            abstracts->items[kept++] = *abstract;
    abstracts->count = kept;
}

bool against_list(Against *against, Client *client, const char *name, Error *error) {
    *against = (Against){.client = client};
    if (name && !abstract_check_name(name, error))
        return false;
    const char *query = arena_printf(&client->arena, "newest=1000&name=%s", name ? name : "");
    if (!client_list(client, query, &against->listed, error))
        return false;
    keep_only(&against->listed, name);
    return against->listed.count || (name ? fail_unknown_name(client, name, error)
                                          : error_set(error, "no build is published"));
}

bool against_load(Against *against, Run *run, Strings ancestors, Error *error) {
    Client *client = against->client;
    withhold_secrets(run);
    Abstract own = abstract_of(run, &client->arena);
    ClosestRequest request = {&against->listed, client_source(client), &own, run, ancestors, false};
    bool ok = closest_load(&request, &against->closest, &against->runs, error);
    client_drop_base(client);
    return ok;
}

bool against_explain(Against *against, Run *run, Strings ancestors, ExplainOptions options,
                     Error *error) {
    if (run->lacks & (LACKS_COMMANDS | LACKS_INPUTS))
        return error_set(error, "%s has no execution log, which comparing machines takes",
                         run->name);
    if (!against_load(against, run, ancestors, error) ||
        !client_mark_evicted(against->client, run, error))
        return false;
    vec_push(&against->runs, *run);
    against->explained = align_explain(against->runs.items, against->runs.count, options,
                                       &against->explanation, error);
    *run = vec_pop(&against->runs);
    if (against->explained)
        against->alignments = align(&against->explanation, &against->closest, &against->listed);
    return against->explained;
}

void against_close(Against *against) {
    if (against->explained)
        explanation_close(&against->explanation);
    runs_close(&against->runs);
    vec_close(&against->closest.abstracts);
    abstracts_close(&against->listed);
}
