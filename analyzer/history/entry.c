// One entry of the index, as it is stored.
#include "bzwhy/base/hash.h"
#include "bzwhy/history/archive.h"

static void code_kind(Codec *codec, CauseKind *kind) {
    const char *name = cause_kind_name(*kind);
    codec_string(codec, &name);
    codec->failed |= !name || !cause_kind_parse(str(name), kind);
    *kind = codec->failed ? CAUSE_UNKNOWN : *kind;
}

// Format 1 told causes apart by their titles.
static uint64_t fingerprint_of_title(const char *title) {
    return title ? hash_str(str(title)) : 0;
}

static void code_cause(Codec *codec, HistoryCause *cause) {
    code_kind(codec, &cause->kind);
    codec_string(codec, &cause->title);
    codec_u32(codec, &cause->cost.spawns);
    codec_i64(codec, &cause->cost.millis);
    if (codec->version == 1) {
        cause->fingerprint = fingerprint_of_title(cause->title);
        return;
    }
    codec_u64(codec, &cause->fingerprint);
    codec_string(codec, &cause->subject);
}

// Format 1 kept these among the Build's fields.
static void take_from_fields(HistoryEntry *entry, const Variables *fields) {
    const char *kind = variables_get(fields, "cause_kind"),
               *baselines = variables_get(fields, "baseline_runs");
    HistoryCause change = {.subject = variables_get(fields, "cause_subject"),
                           .title = variables_get(fields, "cause_title")};
    change.fingerprint = fingerprint_of_title(change.title);
    if (kind && change.subject && cause_kind_parse(str(kind), &change.kind))
        entry->only_change = change;
    entry->knows_baselines = baselines != NULL;
    for (Str rest = str(baselines ? baselines : ""); rest.size;)
        vec_push(&entry->baselines, (uint32_t)strtoul(str_cut(&rest, ' ').data, NULL, 10));
}

void entry_code(Codec *codec, HistoryEntry *entry) {
    codec_u32(codec, &entry->number);
    codec_string(codec, &entry->job);
    Variables other_fields = codec_build(codec, &entry->build);
    codec_string(codec, &entry->gap);
    codec_string(codec, &entry->default_base);
    codec_u64(codec, &entry->signature);
    codec_i64(codec, &entry->finished);
    codec_i64(codec, &entry->wall_millis);
    codec_u32(codec, &entry->ran.spawns);
    codec_i64(codec, &entry->ran.millis);
    codec_u32(codec, &entry->cache_hits);
    codec_u64(codec, &entry->bytes);
    codec_each (codec, cause, &entry->causes, 0) {
        code_cause(codec, cause);
        codec->failed |= !cause->title;
    }
    codec->failed |= !entry->job;
    if (codec->version == 1) {
        take_from_fields(entry, &other_fields);
        return;
    }
    code_cause(codec, &entry->only_change);
    codec->failed |= entry->only_change.title && !entry->only_change.subject;
    codec_bool(codec, &entry->knows_baselines);
    codec_each (codec, number, &entry->baselines, 0)
        codec_u32(codec, number);
}

void entry_count_spawns(HistoryEntry *entry, const Run *run) {
    entry->ran = run_cost(run);
    entry->cache_hits = (uint32_t)run->spawns.count - entry->ran.spawns;
    if (run->lacks & LACKS_TIMES)
        entry->ran.millis = entry->ran.spawns ? entry->wall_millis : 0;
}

void entry_close(HistoryEntry *entry) {
    build_close(&entry->build);
    vec_close(&entry->causes);
    vec_close(&entry->baselines);
}
