#include "bzwhy/model/build_fields.h"

#include <inttypes.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/text.h"

#define FIELD(name, type, member)                                                                  \
    { name, type, offsetof(Build, member) }

const BuildField build_fields[] = {
    FIELD("invocation_id", FIELD_STRING, invocation_id),
    FIELD("hash_function", FIELD_STRING, hash_function),
    FIELD("bazel_version", FIELD_STRING, bazel_version),
    FIELD("command", FIELD_STRING, command),
    FIELD("command_line", FIELD_STRING, command_line),
    FIELD("start_time", FIELD_NUMBER, start_seconds),
    FIELD("exit_code", FIELD_NUMBER, exit_code),
    FIELD("user", FIELD_STRING, user),
    FIELD("workspace", FIELD_STRING, workspace),
    FIELD("output_base", FIELD_STRING, output_base),
    FIELD("output_base_state", FIELD_BASE_STATE, base_state),
    FIELD("git_commit", FIELD_STRING, git_commit),
    FIELD("git_branch", FIELD_STRING, git_branch),
    FIELD("compiler", FIELD_STRING, compiler.path),
    FIELD("compiler_identity", FIELD_STRING, compiler.identity),
    FIELD("container", FIELD_STRING, container.id),
    FIELD("container_image", FIELD_STRING, container.image),
    FIELD("container_env", FIELD_VARIABLE_LINES, container.variables),
    FIELD("container_image_identity", FIELD_STRING, container.image_identity),
    FIELD("inherited_env", FIELD_VARIABLE_LINES, shell),
    FIELD("analysis_discarded", FIELD_STRING, analysis_discarded),
    FIELD("analysis_millis", FIELD_NUMBER, analysis_millis),
    FIELD("wall_start_millis", FIELD_NUMBER, wall.start_millis),
    FIELD("wall_millis", FIELD_NUMBER, wall.millis),
    FIELD("phases", FIELD_SPANS, wall.phases),
    FIELD("fetches", FIELD_SPANS, wall.fetches),
    FIELD("chain_millis", FIELD_NUMBER, wall.chain_millis),
    FIELD("restart", FIELD_RESTART, server.restart),
    FIELD("startup_options", FIELD_LINES, server.options),
    FIELD("earlier_startup_options", FIELD_LINES, server.earlier_options),
    FIELD("spawns_run", FIELD_NUMBER, spawns_run),
    FIELD("run_number", FIELD_RUN_NUMBER, number),
    FIELD("targets", FIELD_LINES, targets),
    FIELD("cache_warning", FIELD_STRING, cache_warning),
    FIELD("own_cache", FIELD_STRING, own_cache),
    FIELD("refetches", FIELD_REFETCHES, refetches),
    FIELD("found_unreproducible", FIELD_NUMBER, found_unreproducible),
    {0},
};

static const char *const base_states[] = {
    [BASE_KEPT] = "kept", [BASE_CLEANED] = "cleaned", [BASE_MISSING] = "missing"};

const BuildField *build_field_find(const char *name) {
    for (const BuildField *field = build_fields; field->name; field++)
        if (strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

static const char *join_lines(const Strings *lines, Arena *arena) {
    Text text = {0};
    vec_each (line, lines)
        text_printf(&text, "%s\n", *line);
    return lines->count ? text_finish(&text, arena) : NULL;
}

static const char *join_variables(const Variables *variables, Arena *arena) {
    Text text = {0};
    vec_each (variable, variables) {
        text_printf(&text, "%s=", variable->name);
        for (const char *c = variable->value; *c; c++)
            text_add_char(&text, (char)(*c == '\n' ? ' ' : *c));
        text_add_char(&text, '\n');
    }
    return variables->known ? text_finish(&text, arena) : NULL;
}

static const char *join_spans(const Spans *spans, Arena *arena) {
    Text text = {0};
    vec_each (span, spans)
        text_printf(&text, "%" PRId64 " %" PRId64 " %s\n", span->start_millis, span->millis,
                    span->name);
    return spans->count ? text_finish(&text, arena) : NULL;
}

static const char *number_text(Number number, Arena *arena) {
    return number.known ? arena_printf(arena, "%" PRId64, number.value) : NULL;
}

const char *build_field_get(const Build *build, const BuildField *field, Arena *arena) {
    const void *member = (const char *)build + field->offset;
    switch (field->type) {
    case FIELD_STRING:
        return *(const char *const *)member;
    case FIELD_RUN_NUMBER:
        return number_text((Number){build->number, build->number != 0}, arena);
    case FIELD_NUMBER:
        return number_text(*(const Number *)member, arena);
    case FIELD_BASE_STATE:
        return base_states[build->base_state];
    case FIELD_RESTART:
        return restart_name(build->server.restart);
    case FIELD_REFETCHES:
        return refetches_join(member, arena);
    case FIELD_SPANS:
        return join_spans(member, arena);
    case FIELD_LINES:
        return join_lines(member, arena);
    default:
        return join_variables(member, arena);
    }
}

static void split_lines(Build *build, Strings *lines, const char *text) {
    *lines = (Strings){0};
    for (Str rest = str(text ? text : ""); rest.size;) {
        Str line = str_cut(&rest, '\n');
        arena_push(&build->arena, lines, arena_str(&build->arena, line));
    }
}

// Sums of spans must not overflow, whatever was stored.
static void split_spans(Build *build, Spans *spans, const char *text) {
    *spans = (Spans){0};
    for (Str rest = str(text ? text : ""); rest.size;) {
        Str name = str_cut(&rest, '\n'), start = str_cut(&name, ' '), millis = str_cut(&name, ' ');
        if (name.size)
            arena_push(&build->arena, spans,
                       (Span){arena_str(&build->arena, name),
                              (uint32_t)strtoull(start.data, NULL, 10),
                              (uint32_t)strtoull(millis.data, NULL, 10)});
    }
}

static void split_variables(Build *build, Variables *variables, const char *text) {
    *variables = (Variables){.known = text != NULL};
    for (Str rest = str(text ? text : ""); rest.size;) {
        Str value = str_cut(&rest, '\n'), name = str_cut(&value, '=');
        if (name.size)
            build_add_variable(build, variables, name, value);
    }
}

void build_field_set(Build *build, const BuildField *field, const char *text) {
    void *member = (char *)build + field->offset;
    switch (field->type) {
    case FIELD_STRING:
        *(const char **)member = build_keep(build, text);
        break;
    case FIELD_RUN_NUMBER:
        build->number = text ? (uint32_t)strtoul(text, NULL, 10) : 0;
        break;
    case FIELD_NUMBER:
        *(Number *)member = text ? number_of(strtoll(text, NULL, 10)) : (Number){0};
        break;
    case FIELD_BASE_STATE:
        build->base_state = BASE_UNKNOWN;
        for (BaseState state = 0; state < COUNT_OF(base_states); state++)
            if (strings_equal(text, base_states[state]))
                build->base_state = state;
        break;
    case FIELD_RESTART:
        build->server.restart = restart_parse(text);
        break;
    case FIELD_REFETCHES:
        build->refetches = refetches_split(text, &build->arena);
        break;
    case FIELD_SPANS:
        split_spans(build, member, text);
        break;
    case FIELD_LINES:
        split_lines(build, member, text);
        break;
    default:
        split_variables(build, member, text);
    }
}

void build_merge(Build *build, const Build *other) {
    Arena scratch = {0};
    for (const BuildField *field = build_fields; field->name; field++)
        if (!build_field_get(build, field, &scratch))
            build_field_set(build, field, build_field_get(other, field, &scratch));
    arena_close(&scratch);
    if (build->options.known)
        return;
    build->options.known = other->options.known;
    vec_each (option, &other->options)
        build_add_option(build, *option);
}
