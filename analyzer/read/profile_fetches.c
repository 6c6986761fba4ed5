#include "profile_fetches.h"

#include "bzwhy/bazel/target_pattern.h"

enum { MOST_FETCHES = 200 };

typedef struct FetchedRepository {
    int64_t start, rule_micros, other_micros;
    bool rule_ran;
} FetchedRepository;

void fetch_table_init(FetchTable *table) {
    *table = (FetchTable){0};
    pool_init(&table->names);
}

void fetch_table_close(FetchTable *table) {
    pool_close(&table->names);
    vec_close(&table->by_name);
}

// "slow" for "@@slow" and "//external:slow".
static Str repository_name(Str name) {
    while (str_contains(name, ":"))
        str_cut(&name, ':');
    return label_bare(name);
}

void fetch_table_add(FetchTable *table, Str event_name, Interval interval, bool is_rule) {
    if (str_contains(event_name, " "))
        return;
    Id name = pool_intern(&table->names, repository_name(event_name));
    while (table->by_name.count <= name)
        vec_push(&table->by_name, (FetchedRepository){.start = interval.start});
    FetchedRepository *repository = &table->by_name.items[name];
    repository->rule_ran |= is_rule;
    *(is_rule ? &repository->rule_micros : &repository->other_micros) +=
        interval.end - interval.start;
}

static int compare_fetches(const void *left, const void *right) {
    const Span *a = left, *b = right;
    return a->millis != b->millis ? COMPARE(b->millis, a->millis) : strcmp(a->name, b->name);
}

void fetch_table_list(const FetchTable *table, int64_t start, Build *build) {
    Spans *fetches = &build->wall.fetches;
    for (Id name = 1; name < table->by_name.count; name++) {
        const FetchedRepository *each = &table->by_name.items[name];
        if (each->rule_ran)
            arena_push(&build->arena, fetches,
                       (Span){build_keep(build, pool_text(&table->names, name)),
                              later(each->start - start, 0) / 1000,
                              later(each->rule_micros, each->other_micros) / 1000});
    }
    vec_sort(fetches, compare_fetches);
    fetches->count = fetches->count < MOST_FETCHES ? fetches->count : MOST_FETCHES;
}
