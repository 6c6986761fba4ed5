// The stored form of an Abstract. Fields may be added; "format" changes only if a meaning does.
#include <inttypes.h>
#include <stdio.h>

#include "bzwhy/base/json_text.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/store/store.h"
#include "bzwhy/team/abstract.h"
#include "bzwhy/team/published.h"

enum { FORMAT = 1, SKETCH_DIGITS = 4, LIST_LIMIT = 32 };
#define MILLIS_LIMIT (INT64_C(1) << 44)

static const char *const work_names[] = {"ordinary", "doubtful", "wasted"};

bool abstract_check_name(const char *name, Error *error) {
    size_t size =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@");
    return (size && size <= ABSTRACT_NAME_LIMIT && !name[size]) ||
           error_set(error,
                     "builds are published under a name of up to %d letters, digits and "
                     ". _ - @, such as ci",
                     ABSTRACT_NAME_LIMIT);
}

static json_t *text_json(const char *text) {
    return json_text_string(str(text));
}

static json_t *hash_json(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *cause_json(const AbstractCause *cause) {
    return json_pack("{ss ss so so so so so sI sI}", "kind", cause_kind_name(cause->kind), "work",
                     work_names[cause->work], "fingerprint", hash_json(cause->fingerprint),
                     "subject", text_json(cause->subject), "title", text_json(cause->title), "fix",
                     text_json(cause->fix), "bazelrc", json_text_strings(&cause->bazelrc), "spawns",
                     (json_int_t)cause->cost.spawns, "millis", (json_int_t)cause->cost.millis);
}

void abstract_write(const Abstract *abstract, Text *line) {
    char sketch[SKETCH_SIZE * SKETCH_DIGITS + 1];
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        snprintf(sketch + i * SKETCH_DIGITS, SKETCH_DIGITS + 1, "%04x", abstract->sketch[i]);
    json_t *causes = json_array();
    vec_each (cause, &abstract->causes)
        json_array_append_new(causes, cause_json(cause));
    json_text_add_line(
        line,
        json_pack(
            "{si so so so so so so so sI sb sb sI sI sI so so so ss so sI so so}", "format", FORMAT,
            "name", text_json(abstract->name), "machine", text_json(abstract->machine), "commit",
            text_json(abstract->commit), "branch", text_json(abstract->branch), "bazel_version",
            text_json(abstract->bazel_version), "command", text_json(abstract->command), "metadata",
            json_text_strings(&abstract->metadata), "finished", (json_int_t)abstract->finished,
            "failed", abstract->failed, "uploads", abstract->uploads, "hits",
            (json_int_t)abstract->hits, "ran", (json_int_t)abstract->ran.spawns, "millis",
            (json_int_t)abstract->ran.millis, "origin", hash_json(abstract->origin), "intent",
            hash_json(abstract->intent), "setup", hash_json(abstract->setup), "sketch", sketch,
            "parts", json_text_strings(&abstract->parts), "bytes", (json_int_t)abstract->bytes,
            "baselines", json_text_strings(&abstract->baselines), "causes", causes));
}

static uint64_t read_hash(const json_t *object, const char *key) {
    const char *hex = json_string_value(json_object_get(object, key));
    return hex ? strtoull(hex, NULL, 16) : 0;
}

static Strings read_strings(const json_t *object, const char *key, Arena *arena) {
    const json_t *array = json_object_get(object, key);
    Strings strings = {0};
    for (size_t i = 0; i < json_array_size(array) && i < LIST_LIMIT; i++) {
        const char *string = json_string_value(json_array_get(array, i));
        arena_push(arena, &strings, arena_strdup(arena, string ? string : ""));
    }
    return strings;
}

static Cost read_cost(const json_t *object, const char *spawns) {
    return (Cost){(uint32_t)json_text_get_count(object, spawns, PUBLISHED_SPAWN_LIMIT),
                  json_text_get_count(object, "millis", MILLIS_LIMIT)};
}

static AbstractCause read_cause(const json_t *object, Arena *arena) {
    AbstractCause cause = {.fingerprint = read_hash(object, "fingerprint"),
                           .subject = json_text_get(object, "subject", arena),
                           .title = json_text_get(object, "title", arena),
                           .fix = json_text_get(object, "fix", arena),
                           .bazelrc = read_strings(object, "bazelrc", arena),
                           .cost = read_cost(object, "spawns")};
    if (!cause_kind_parse(str(json_text_get(object, "kind", arena)), &cause.kind))
        cause.kind = CAUSE_UNKNOWN;
    for (Work work = 0; work < COUNT_OF(work_names); work++)
        if (strings_equal(json_string_value(json_object_get(object, "work")), work_names[work]))
            cause.work = work;
    return cause;
}

static void read_fields(Abstract *abstract, const json_t *object, Arena *arena) {
    *abstract = (Abstract){
        .name = json_text_get(object, "name", arena),
        .machine = json_text_get(object, "machine", arena),
        .commit = json_text_get(object, "commit", arena),
        .branch = json_text_get(object, "branch", arena),
        .bazel_version = json_text_get(object, "bazel_version", arena),
        .command = json_text_get(object, "command", arena),
        .metadata = read_strings(object, "metadata", arena),
        .finished = json_text_get_count(object, "finished", MILLIS_LIMIT),
        .failed = json_is_true(json_object_get(object, "failed")),
        .uploads = json_is_true(json_object_get(object, "uploads")),
        .hits = (uint32_t)json_text_get_count(object, "hits", PUBLISHED_SPAWN_LIMIT),
        .ran = read_cost(object, "ran"),
        .origin = read_hash(object, "origin"),
        .intent = read_hash(object, "intent"),
        .setup = read_hash(object, "setup"),
        .parts = read_strings(object, "parts", arena),
        .bytes = json_text_get_count(object, "bytes", PUBLISHED_BYTE_LIMIT),
        .baselines = read_strings(object, "baselines", arena),
    };
    const char *sketch = json_string_value(json_object_get(object, "sketch"));
    bool whole = sketch && strlen(sketch) == (size_t)SKETCH_SIZE * SKETCH_DIGITS;
    for (size_t i = 0; whole && i < SKETCH_SIZE; i++) {
        char digits[SKETCH_DIGITS + 1] = {0};
        memcpy(digits, sketch + i * SKETCH_DIGITS, SKETCH_DIGITS);
        abstract->sketch[i] = (uint16_t)strtoul(digits, NULL, 16);
    }
    const json_t *causes = json_object_get(object, "causes");
    for (size_t i = 0; i < json_array_size(causes) && i < ABSTRACT_CAUSE_LIMIT; i++)
        arena_push(arena, &abstract->causes, read_cause(json_array_get(causes, i), arena));
}

static bool are_digests(const Strings *strings, size_t most) {
    bool valid = strings->count <= most;
    vec_each (string, strings)
        valid &= digest_parse(str(*string), &(Digest){0});
    return valid;
}

bool abstract_read(Abstract *abstract, Str line, Arena *arena, Error *error) {
    if (line.size > ABSTRACT_LIMIT || memchr(line.data, '\n', line.size))
        return error_set(error, "a build's abstract is one line of at most %s",
                         units_bytes(ABSTRACT_LIMIT).text);
    json_t *object = json_loadb(line.data, line.size, 0, NULL);
    bool known = json_integer_value(json_object_get(object, "format")) == FORMAT;
    if (known)
        read_fields(abstract, object, arena);
    json_decref(object);
    if (!known)
        return error_set(error, "the build's abstract is damaged, or from a newer bzwhy");
    Digest id = digest_of(line);
    abstract->line = arena_str(arena, line);
    abstract->id = arena_strdup(arena, digest_hex(&id).text);
    return abstract_check_name(abstract->name, error) &&
           ((abstract->parts.count && are_digests(&abstract->parts, PUBLISHED_PART_LIMIT) &&
             are_digests(&abstract->baselines, ABSTRACT_BASELINE_LIMIT)) ||
            error_set(error, "the build's abstract does not name its parts and baselines"));
}

void abstracts_read(Abstracts *abstracts, Str lines) {
    while (lines.size) {
        Abstract abstract;
        Error ignored;
        if (abstract_read(&abstract, str_cut(&lines, '\n'), &abstracts->arena, &ignored))
            vec_push(abstracts, abstract);
    }
}

static int compare_ages(const void *a, const void *b) {
    const Abstract *x = a, *y = b;
    return x->finished != y->finished ? COMPARE(x->finished, y->finished) : strcmp(x->id, y->id);
}

void abstracts_sort(Abstracts *abstracts) {
    vec_sort(abstracts, compare_ages);
}

void abstracts_close(Abstracts *abstracts) {
    vec_close(abstracts);
    arena_close(&abstracts->arena);
}
