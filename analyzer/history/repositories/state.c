// The file of one output base's repositories. It holds nothing that a report needs later, so one
// that cannot be read is started afresh.
#include "bzwhy/history/codec.h"
#include "watch.h"

static const Format FORMAT = {"bzwhy repositories", 1};

static void code_name(Codec *codec, const char **name) {
    codec_string(codec, name);
    codec->failed |= !*name;
}

static void code_sightings(Codec *codec, Sightings *sightings) {
    codec_each (codec, sighting, sightings, 0) {
        uint32_t kind = sighting->kind;
        codec_index(codec, &kind, TRIGGER_RULE);
        sighting->kind = kind;
        code_name(codec, &sighting->name);
        codec_string(codec, &sighting->value);
        codec_u64(codec, &sighting->digest);
    }
}

static void code_conditions(Codec *codec, Conditions *conditions) {
    codec_i64(codec, &conditions->start_millis);
    codec_i64(codec, &conditions->finished_millis);
    codec_string(codec, &conditions->bazel_version);
    code_sightings(codec, &conditions->variables);
    codec_each (codec, pin, &conditions->pins, 0) {
        uint32_t kind = pin->kind;
        codec_index(codec, &kind, PIN_KIND_COUNT);
        pin->kind = kind;
        code_name(codec, &pin->name);
        code_name(codec, &pin->version);
        code_name(codec, &pin->file);
    }
}

static void code_state(Codec *codec, WatchState *state) {
    codec_each (codec, conditions, &state->conditions, 0)
        code_conditions(codec, conditions);
    codec_each (codec, repository, &state->repositories, 0) {
        code_name(codec, &repository->name);
        codec_string(codec, &repository->version);
        codec_i64(codec, &repository->written_millis);
        codec_u64(codec, &repository->rule);
        code_sightings(codec, &repository->inputs);
        codec_index(codec, &repository->conditions, state->conditions.count);
    }
    codec_each (codec, name, &state->read_variables, 0)
        code_name(codec, name);
    codec_bool(codec, &state->complete);
}

void watch_state_load(WatchState *state, const char *path, Pool *pool) {
    Codec codec;
    Error ignored;
    *state = (WatchState){0};
    if (!codec_start_reading(&codec, FORMAT, path, pool, &ignored))
        return;
    code_state(&codec, state);
    if (!codec_finish_reading(&codec, path, &ignored))
        watch_state_close(state);
}

static void conditions_close(Conditions *conditions) {
    vec_close(&conditions->variables);
    vec_close(&conditions->pins);
}

void watch_state_trim(WatchState *state) {
    Indexes places = {0};
    vec_each (repository, &state->repositories)
        *indexes_at(&places, repository->conditions) = true;
    uint32_t kept = 0;
    for (size_t i = 0; i < state->conditions.count; i++) {
        if (!*indexes_at(&places, i) && i + 1 < state->conditions.count) {
            conditions_close(&state->conditions.items[i]);
            continue;
        }
        *indexes_at(&places, i) = kept;
        state->conditions.items[kept++] = state->conditions.items[i];
    }
    state->conditions.count = kept;
    vec_each (repository, &state->repositories)
        repository->conditions = *indexes_at(&places, repository->conditions);
    vec_close(&places);
}

void watch_state_save(WatchState *state, const char *path, Pool *pool) {
    Codec codec;
    Error ignored;
    watch_state_trim(state);
    codec_start_writing(&codec, FORMAT, pool);
    code_state(&codec, state);
    codec_save(&codec, path, NULL, &ignored);
}

void watch_state_close(WatchState *state) {
    vec_each (repository, &state->repositories)
        vec_close(&repository->inputs);
    vec_each (conditions, &state->conditions)
        conditions_close(conditions);
    vec_close(&state->repositories);
    vec_close(&state->conditions);
    vec_close(&state->read_variables);
    state->complete = false;
}
