#include "spawn_edits.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/team/published.h"

// Sums over a million spawns must not overflow.
#define LATEST_MILLIS (INT64_C(1) << 42)

// What a spawn can take from its model. The order is part of the format.
static const struct {
    size_t offset;
    size_t item_size; // of a List or Pairs; 0 for a number
} fields[] = {
    {offsetof(Spawn, label), 0},
    {offsetof(Spawn, mnemonic), 0},
    {offsetof(Spawn, inputs), 0},
    {offsetof(Spawn, key), 0},
    {offsetof(Spawn, runner), 0},
    {offsetof(Spawn, env), sizeof(Pair)},
    {offsetof(Spawn, platform), sizeof(Pair)},
    {offsetof(Spawn, outputs), sizeof(Id)},
    {offsetof(Spawn, produced), sizeof(Id)},
};

_Static_assert(sizeof(List) == sizeof(Pairs), "Pairs are handled as Lists");

typedef struct {
    uint32_t model;      // its index plus one, or 0
    uint32_t same;       // a bit for each of `fields`
    uint32_t head, tail; // arguments that it shares at each end
} Edit;

uint64_t spawn_count_words(const Spawn *spawn) {
    return (uint64_t)spawn->args.count + spawn->env.count + spawn->platform.count +
           spawn->outputs.count + spawn->produced.count;
}

static uint64_t hash_outputs(const Spawn *spawn) {
    uint64_t hash = 0;
    vec_each (output, &spawn->outputs)
        hash = hash_pair(hash, *output);
    return hash;
}

void spawn_edits_init(SpawnEdits *edits, Run *run) {
    *edits = (SpawnEdits){.models = {run->spawns.items, run->spawns.count, run->spawns.capacity}};
    memset(&run->spawns, 0, sizeof run->spawns);
}

void spawn_edits_close(SpawnEdits *edits) {
    vec_close(&edits->models);
    map_close(&edits->model_by_outputs);
}

static size_t field_size(size_t field) {
    return fields[field].item_size ? sizeof(List) : sizeof(uint32_t);
}

static bool field_is_equal(size_t field, const Spawn *a, const Spawn *b) {
    const char *first = (const char *)a + fields[field].offset;
    const char *second = (const char *)b + fields[field].offset;
    size_t item_size = fields[field].item_size;
    if (!item_size)
        return memcmp(first, second, sizeof(uint32_t)) == 0;
    List x, y;
    memcpy(&x, first, sizeof x);
    memcpy(&y, second, sizeof y);
    return str_equal((Str){(const char *)x.items, x.count * item_size},
                     (Str){(const char *)y.items, y.count * item_size});
}

static void copy_fields(uint32_t which, Spawn *to, const Spawn *from) {
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (which >> i & 1)
            memcpy((char *)to + fields[i].offset, (const char *)from + fields[i].offset,
                   field_size(i));
}

static Edit find_edit(const SpawnEdits *edits, const Spawn *spawn) {
    Edit edit = {.model = map_get(&edits->model_by_outputs, hash_outputs(spawn))};
    if (!edit.model)
        return edit;
    const Spawn *model = &edits->models.items[edit.model - 1];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        edit.same |= (uint32_t)field_is_equal(i, spawn, model) << i;
    List new = spawn->args, old = model->args;
    uint32_t most = new.count < old.count ? new.count : old.count;
    while (edit.head < most && new.items[edit.head] == old.items[edit.head])
        edit.head++;
    while (edit.head + edit.tail < most &&
           new.items[new.count - 1 - edit.tail] == old.items[old.count - 1 - edit.tail])
        edit.tail++;
    return edit;
}

// The arguments are coded as how many of the model's are dropped, which is mostly none.
static void code_edit(const SpawnEdits *edits, Codec *codec, Edit *edit) {
    codec_index(codec, &edit->model, edits->models.count + 1);
    if (!edit->model)
        return;
    uint32_t count = edits->models.items[edit->model - 1].args.count;
    uint32_t dropped = count - edit->head - edit->tail;
    codec_u32(codec, &edit->same);
    codec_index(codec, &dropped, (size_t)count + 1);
    codec_index(codec, &edit->tail, (size_t)count - dropped + 1);
    edit->head = count - dropped - edit->tail;
}

static int64_t clamp_time(int64_t millis) {
    return millis < 0 ? 0 : millis < LATEST_MILLIS ? millis : LATEST_MILLIS;
}

static void write_spawn(SpawnEdits *edits, Snapshot *snapshot, Spawn spawn) {
    Edit edit = find_edit(edits, &spawn);
    code_edit(edits, &snapshot->codec, &edit);
    copy_fields(edit.same, &spawn, &(Spawn){0});
    if (spawn.args.count)
        spawn.args = (List){spawn.args.items + edit.head, spawn.args.count - edit.head - edit.tail};
    spawn.start_millis = spawn.start_millis > 0 ? spawn.start_millis - edits->origin : 0;
    spawn.run_number = 0;
    snapshot_code_spawn(snapshot, &spawn);
}

static List join_arguments(Run *run, List old, Edit edit, List middle) {
    if (!middle.count && edit.head + edit.tail == old.count)
        return old;
    List args = {.count = edit.head + middle.count + edit.tail};
    uint32_t *to = args.items = arena_alloc(&run->arena, args.count * sizeof *args.items);
    for (uint32_t i = 0; i < edit.head; i++)
        *to++ = old.items[i];
    vec_each (word, &middle)
        *to++ = *word;
    for (uint32_t i = old.count - edit.tail; i < old.count; i++)
        *to++ = old.items[i];
    return args;
}

static Spawn read_spawn(SpawnEdits *edits, Snapshot *snapshot) {
    Edit edit = {0};
    Spawn spawn = {0};
    code_edit(edits, &snapshot->codec, &edit);
    snapshot_code_spawn(snapshot, &spawn);
    edits->new_words += spawn_count_words(&spawn);
    if (edit.model && !snapshot->codec.failed) {
        const Spawn *model = &edits->models.items[edit.model - 1];
        copy_fields(edit.same, &spawn, model);
        spawn.args = join_arguments(snapshot->run, model->args, edit, spawn.args);
        edits->new_words += spawn.args.items == model->args.items ? 0 : edit.head + edit.tail;
    }
    spawn.millis = clamp_time(spawn.millis);
    spawn.start_millis = clamp_time(spawn.start_millis);
    spawn.start_millis += spawn.start_millis ? clamp_time(edits->origin) : 0;
    spawn.run_number = 0;
    return spawn;
}

static void prepare_writing(SpawnEdits *edits, const Run *run) {
    for (uint32_t i = 0; i < edits->models.count; i++)
        *map_slot(&edits->model_by_outputs, hash_outputs(&edits->models.items[i])) = i + 1;
    edits->origin = LATEST_MILLIS;
    vec_each (spawn, &run->spawns)
        if (spawn->start_millis > 0 && spawn->start_millis <= edits->origin)
            edits->origin = spawn->start_millis - 1;
}

void spawn_edits_code(SpawnEdits *edits, Snapshot *snapshot, uint64_t most_words) {
    Codec *codec = &snapshot->codec;
    Run *run = snapshot->run;
    if (!codec_reads(codec))
        prepare_writing(edits, run);
    codec_i64(codec, &edits->origin);
    size_t count = codec_count(codec, run->spawns.count);
    codec->failed |= count > PUBLISHED_SPAWN_LIMIT;
    for (size_t i = 0; i < count && !codec->failed; i++) {
        if (codec_reads(codec))
            vec_push(&run->spawns, read_spawn(edits, snapshot));
        else
            write_spawn(edits, snapshot, run->spawns.items[i]);
        edits->words += spawn_count_words(&run->spawns.items[i]);
        codec->failed |= edits->words > most_words;
    }
}
