#include "bzwhy/team/published.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/units.h"
#include "bzwhy/history/run_copy.h"
#include "bzwhy/history/snapshot.h"
#include "spawn_edits.h"

static const Format FORMAT = {"bzwhy published", 1};

void published_init(Published *published, Pool *pool) {
    *published = (Published){0};
    run_init(&published->tables, pool, "");
}

void published_close(Published *published) {
    run_close(&published->tables);
    vec_close(&published->strings);
}

static TableSizes sizes_of(const Run *run) {
    return (TableSizes){run->files.count, run->trees.count, run->sets.count};
}

static void copy_facts(Run *to, const Run *from) {
    build_close(&to->build);
    to->build = (Build){0};
    run_copy_facts(to, from);
    to->partial = from->partial ? arena_strdup(&to->arena, from->partial) : NULL;
}

// What a part is made of, besides the tables as they stand after it.
typedef struct {
    TableSizes known;
    Indexes changed_files;
    bool same_symlinks;
    SpawnEdits spawns;
} Part;

static void part_begin(Part *part, Published *published) {
    *part = (Part){.known = sizes_of(&published->tables)};
    spawn_edits_init(&part->spawns, &published->tables);
}

static void part_close(Part *part) {
    vec_close(&part->changed_files);
    spawn_edits_close(&part->spawns);
}

static void code_part(Snapshot *snapshot, Published *published, Part *part) {
    Codec *codec = &snapshot->codec;
    Run *tables = snapshot->run = &published->tables;
    codec_assume(codec, &published->strings);
    snapshot_code_version(snapshot);
    snapshot_code_facts(snapshot);
    codec_each (codec, index, &part->changed_files, 0) {
        codec_index(codec, index, part->known.files);
        codec->failed |= *index == 0;
        if (!codec->failed)
            snapshot_code_file(snapshot, &tables->files.items[*index]);
    }
    snapshot_code_tables(snapshot, part->known);
    codec_bool(codec, &part->same_symlinks);
    if (!part->same_symlinks && codec_reads(codec))
        tables->symlinks.count = 0;
    if (!part->same_symlinks)
        snapshot_code_symlinks(snapshot);
    spawn_edits_code(&part->spawns, snapshot, PUBLISHED_WORD_LIMIT - published->words);
}

bool published_read(Published *published, Str bytes, Error *error) {
    Snapshot snapshot = {0};
    Codec *codec = &snapshot.codec;
    Run *tables = &published->tables;
    if (++published->parts > PUBLISHED_PART_LIMIT || published->bytes >= PUBLISHED_BYTE_LIMIT)
        return error_set(error, "the published build is beyond the limits");
    if (!codec_start_stream(codec, FORMAT, stream_open_bytes(bytes), "the published build",
                            tables->pool, error))
        return codec->failed ? error_set(error, "this is no published build") : false;
    codec->limit = PUBLISHED_BYTE_LIMIT - published->bytes;
    build_close(&tables->build);
    tables->build = (Build){0};
    Part part;
    part_begin(&part, published);
    code_part(&snapshot, published, &part);
    published->words += part.spawns.new_words;
    published->bytes += stream_offset(codec->stream);
    vec_close(&published->strings);
    published->strings = codec->ids;
    codec->ids = (Indexes){0};
    part_close(&part);
    snapshot_close(&snapshot);
    return codec_finish_reading(codec, "", error) ||
           error_set(error, "the published build is damaged, or beyond the limits");
}

void published_extract(const Published *published, Run *run) {
    RunCopy copy = {.to = run};
    copy_facts(run, &published->tables);
    run_copy_spawns(&copy, &published->tables, NULL);
    run_copy_close(&copy);
}

static uint64_t count_words(const Run *run) {
    uint64_t words = 0;
    vec_each (spawn, &run->spawns)
        words += spawn_count_words(spawn);
    return words;
}

// Each reader of the new build reads the whole chain, so that stays within a few times its size.
bool published_suits(const Published *published, const Run *run) {
    uint64_t words = count_words(run);
    return published->parts < PUBLISHED_PART_LIMIT && published->words <= 3 * words &&
           published->words + words <= PUBLISHED_WORD_LIMIT &&
           published->bytes <= PUBLISHED_BYTE_LIMIT / 2;
}

// Gives the files of `tables` the contents that `run` has at their paths.
static void change_files(Run *tables, const Run *run, Indexes *changed) {
    Indexes by_path = {0};
    for (uint32_t i = (uint32_t)tables->files.count; i-- > 1;)
        *indexes_at(&by_path, tables->files.items[i].path) = i;
    vec_each (file, &run->files) {
        uint32_t *index = indexes_at(&by_path, file->path);
        File *old = &tables->files.items[*index];
        if (*index && (old->digest != file->digest || old->size != file->size ||
                       old->is_symlink != file->is_symlink)) {
            *old = *file;
            vec_push(changed, *index);
        }
        *index = 0;
    }
    indexes_sort_unique(changed);
    vec_close(&by_path);
}

// Their order is that in which Bazel happened to make them.
static uint64_t hash_symlinks(const Run *run) {
    uint64_t sum = 0;
    vec_each (symlink, &run->symlinks)
        sum += hash_pair(symlink->path, symlink->target);
    return sum;
}

static void add_run(Run *tables, const Run *run, Part *part) {
    uint64_t symlinks = hash_symlinks(tables);
    RunCopy copy = {.to = tables};
    change_files(tables, run, &part->changed_files);
    tables->symlinks.count = 0;
    copy_facts(tables, run);
    run_copy_reuse(&copy);
    run_copy_spawns(&copy, run, NULL);
    run_copy_close(&copy);
    part->same_symlinks = symlinks == hash_symlinks(tables);
}

bool published_write(Published *published, const Run *run, Text *bytes, Error *error) {
    Snapshot snapshot = {0};
    Codec *codec = &snapshot.codec;
    Part part;
    part_begin(&part, published);
    add_run(&published->tables, run, &part);
    codec_start_writing(codec, FORMAT, run->pool);
    code_part(&snapshot, published, &part);
    // The last chunk adds its length.
    uint64_t size = published->bytes + codec->written.size + codec->chunk.size + sizeof size;
    bool fits = !codec->failed && size <= PUBLISHED_BYTE_LIMIT;
    codec_finish_writing(codec, bytes);
    snapshot_close(&snapshot);
    part_close(&part);
    return fits || error_set(error, "a published build may have %s, %s and %s of data",
                             units_of(PUBLISHED_SPAWN_LIMIT, "action").text,
                             units_of(PUBLISHED_WORD_LIMIT, "argument").text,
                             units_bytes(PUBLISHED_BYTE_LIMIT).text);
}
