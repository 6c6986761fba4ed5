#include "bzwhy/model/facts.h"

const char *fact_name(Fact fact) {
    static const char *const names[FACT_COUNT] = {
        [FACT_INVOCATION_ID] = "invocation_id",
        [FACT_HASH_FUNCTION] = "hash_function",
        [FACT_BAZEL_VERSION] = "bazel_version",
        [FACT_COMMAND] = "command",
        [FACT_COMMAND_LINE] = "command_line",
        [FACT_START_TIME] = "start_time",
        [FACT_EXIT_CODE] = "exit_code",
        [FACT_USER] = "user",
        [FACT_WORKSPACE] = "workspace",
        [FACT_OUTPUT_BASE] = "output_base",
        [FACT_OUTPUT_BASE_STATE] = "output_base_state",
        [FACT_GIT_COMMIT] = "git_commit",
        [FACT_GIT_BRANCH] = "git_branch",
        [FACT_COMPILER] = "compiler",
        [FACT_COMPILER_IDENTITY] = "compiler_identity",
        [FACT_CONTAINER] = "container",
        [FACT_CONTAINER_IMAGE] = "container_image",
        [FACT_CONTAINER_ENV] = "container_env",
        [FACT_CONTAINER_TOOLS] = "container_tools",
        [FACT_INHERITED_ENV] = "inherited_env",
        [FACT_ANALYSIS_DISCARDED] = "analysis_discarded",
        [FACT_ANALYSIS_MILLIS] = "analysis_millis",
        [FACT_SPAWNS_RUN] = "spawns_run",
        [FACT_RUN_NUMBER] = "run_number",
        [FACT_TARGETS] = "targets",
        [FACT_OWN_CACHE] = "own_cache",
        [FACT_BASELINE_RUNS] = "baseline_runs",
        [FACT_CAUSE_KIND] = "cause_kind",
        [FACT_CAUSE_SUBJECT] = "cause_subject",
        [FACT_CAUSE_TITLE] = "cause_title",
    };
    return names[fact];
}

static const char *own(Facts *facts, const char *string) {
    return string ? arena_strdup(&facts->arena, string) : NULL;
}

void facts_set(Facts *facts, Fact fact, const char *value) {
    facts->values[fact] = own(facts, value);
}

void facts_add_option(Facts *facts, Option option) {
    facts->has_options = true;
    vec_push(&facts->options, (Option){own(facts, option.name), own(facts, option.text),
                                       own(facts, option.source), own(facts, option.section)});
}

void facts_merge(Facts *facts, const Facts *other) {
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (!facts->values[fact])
            facts_set(facts, fact, other->values[fact]);
    if (facts->has_options)
        return;
    facts->has_options = other->has_options;
    vec_each (option, &other->options)
        facts_add_option(facts, *option);
}

void facts_close(Facts *facts) {
    vec_close(&facts->options);
    arena_close(&facts->arena);
    *facts = (Facts){0};
}
