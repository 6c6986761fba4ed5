#include "builder.h"

#include "bzwhy/bazel/option.h"
#include "support.h"

void story_init(Story *story, size_t count) {
    *story = (Story){.count = count};
    pool_init(&story->pool);
    for (size_t i = 0; i < count; i++)
        run_init(&story->runs[i], &story->pool, i + 1 < count ? "before" : "after");
}

void story_close(Story *story) {
    if (story->explained) {
        report_close(&story->report);
        explanation_close(&story->explanation);
    }
    for (size_t i = 0; i < story->count; i++)
        run_close(&story->runs[i]);
    pool_close(&story->pool);
    arena_close(&story->arena);
}

static Str words(const char *text) {
    return str(text ? text : "");
}

static Pair cut_pair(Run *run, Str *rest) {
    Str value = str_cut(rest, '|');
    Id name = pool_intern(run->pool, str_cut(&value, '='));
    return (Pair){name, pool_intern(run->pool, value)};
}

static List take(Run *run, Indexes *indexes) {
    List list = run_list(run, indexes->items, indexes->count);
    vec_close(indexes);
    return list;
}

static List add_files(Run *run, const char *text, Indexes *paths) {
    Indexes files = {0};
    for (Str rest = words(text); rest.size;) {
        Pair pair = cut_pair(run, &rest);
        vec_push(&files, run_add_file(run, (File){pair.name, pair.value, 1, false}));
        if (paths)
            vec_push(paths, pair.name);
    }
    return take(run, &files);
}

Spawn *story_add(Story *story, size_t index, SpawnText text) {
    Run *run = &story->runs[index];
    Spawn spawn = {.millis = text.millis ? text.millis : 1000,
                   .cache_hit = text.cache_hit,
                   .cacheable = true,
                   .remotable = true,
                   .remote_cacheable = true};
    spawn.label = pool_intern(run->pool, words(text.label));
    spawn.mnemonic = pool_intern(run->pool, words(text.mnemonic ? text.mnemonic : "Genrule"));
    Indexes ids = {0};
    for (Str rest = words(text.args ? text.args : "tool"); rest.size;)
        vec_push(&ids, pool_intern(run->pool, str_cut(&rest, '|')));
    spawn.args = take(run, &ids);
    VEC(Pair) env = {0};
    for (Str rest = words(text.env); rest.size;)
        vec_push(&env, cut_pair(run, &rest));
    spawn.env = run_pairs(run, env.items, env.count);
    vec_close(&env);
    spawn.inputs = run_add_set(run, (FileSet){.files = add_files(run, text.inputs, NULL)});
    spawn.produced = add_files(run, text.outputs, &ids);
    spawn.outputs = take(run, &ids);
    vec_push(&run->spawns, spawn);
    return vec_last(&run->spawns);
}

Spawn *story_add_compile(Story *story, size_t run, const char *name, const char *flags,
                         const char *header, const char *object) {
    Arena *arena = &story->arena;
    return story_add(story, run,
                     (SpawnText){
                         .label = arena_printf(arena, "//%s", name),
                         .mnemonic = "CppCompile",
                         .args = arena_printf(arena, "/usr/bin/gcc|%s|-c|%s.c|-o|" BIN "%s.o",
                                              flags, name, name),
                         .inputs = arena_printf(arena, "%s.c=1|common.h=%s", name, header),
                         .outputs = arena_printf(arena, BIN "%s.o=%s", name, object),
                     });
}

void story_record(Story *story, size_t run, const char *command, const char *options) {
    Build *build = &story->runs[run].build;
    build->command = command;
    build->bazel_version = "7.7.1";
    build->options.known = true;
    for (Str rest = str(options); rest.size;) {
        Str word = str_cut(&rest, ' ');
        Str section = str_starts(word, "-") ? str("") : str_cut(&word, ':');
        const char *in = section.size ? arena_str(&story->arena, section) : NULL;
        build_add_option(build,
                         option_make(arena_str(&story->arena, word),
                                     in ? ".bazelrc" : COMMAND_LINE_SOURCE, in, &story->arena));
    }
}

const Report *story_explain(Story *story) {
    Error error;
    assert_ok(explain(story->runs, story->count, &(ExplainOptions){.detailed = true},
                      &story->explanation, &error),
              &error);
    report_init(&story->report, &story->explanation, NULL);
    story->explained = true;
    vec_each (action, &story->explanation.actions)
        assert_true(!action->reran || action->causes.count > 0);
    return &story->report;
}

const char *story_tell(Story *story, size_t index) {
    assert_true(index < story->report.causes.count);
    const Cause *cause = &story->report.causes.items[index];
    Text text = {0};
    text_printf(&text, "%s\n", cause->title);
    vec_each (detail, &cause->details)
        text_printf(&text, "%s\n", *detail);
    text_printf(&text, "%s\n", cause->fix.text ? cause->fix.text : "");
    vec_each (line, &cause->fix.bazelrc)
        text_printf(&text, "%s\n", *line);
    return text_finish(&text, &story->arena);
}
