#include <stdio.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/record/publishing.h"
#include "bzwhy/serve/serve_client.h"
#include "bzwhy/store/store.h"
#include "cli.h"
#include "docker_host.h"

static const char help[] =
    "Usage: bzwhy docker run [OPTIONS] DOCKER_RUN_ARGS...\n"
    "       bzwhy docker attach [OPTIONS] [--foreground] CONTAINER\n"
    "       bzwhy docker detach [--yes] CONTAINER\n"
    "       bzwhy docker args [OPTIONS] IMAGE\n"
    "       bzwhy docker args --build --prefix NAME\n"
    "       bzwhy docker watch [--stop]\n"
    "\n"
    "Gives Bazel in a container this machine's cache, and records its builds here, so that\n"
    "plain `bzwhy` explains them. The image needs no change, and the container no network.\n"
    "\n"
    "  run      `docker run`, attached from the start\n"
    "  attach   attach to a running container\n"
    "  detach   leave it as it was\n"
    "  args     print the arguments for a script's own `docker run`, or `docker build`\n"
    "  watch    attach to containers that start with those arguments; `run` and `args`\n"
    "           start this in the background\n"
    "\n"
    "Options:\n"
    "  --prefix NAME   share cached results under this name. By default each image has its\n"
    "                  own: Bazel cannot tell the system compilers of two images apart\n"
    "  --no-cache      only record\n"
    "  --yes           turn the cache on or off even where Bazel 9 then runs every action again\n"
    "\n"
    "The engine is the one that `docker` uses: $DOCKER_HOST, or the current context.\n";

typedef struct {
    Engine engine;
    DockerOptions options;
    bool foreground, detached, build, stop, help;
    const char *const *operands;
    size_t operand_count;
} Request;

static int detached_status(const char *verb, const char *container, const DockerOptions *options,
                           bool print) {
    Text said = {0};
    bool ok = docker_host_detach(verb, container, options, &said);
    int status = ok ? (print ? cli_print(text_str(&said)) : EXIT_ANSWERED) : EXIT_BAD_INPUT;
    text_close(&said);
    return status;
}

static int attach(Request *request) {
    const char *container = request->operands[0];
    if (!request->foreground && !request->detached)
        return detached_status("attach", container, &request->options, true);
    DockerHost host = docker_host(request->detached);
    Error error;
    bool ok = docker_session(&request->engine, container, &request->options, &host, &error);
    return ok ? EXIT_ANSWERED : cli_fail(&error);
}

static bool user_agrees(void) {
    char answer[8] = "";
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return false;
    fputs("Detach anyway? [y/N] ", stderr);
    return fgets(answer, sizeof answer, stdin) && (answer[0] == 'y' || answer[0] == 'Y');
}

static int detach(Request *request) {
    const char *container = request->operands[0];
    Detachment result;
    Error error;
    if (!docker_detach(&request->engine, container, request->options.may_invalidate, &result,
                       &error))
        return cli_fail(&error);
    if (result.warm_output_base) {
        cli_note("from Bazel 9 on, turning a cache off runs every action again, and %s in %s was "
                 "built with this one; pass --yes to accept that",
                 result.warm_output_base, container);
        if (!user_agrees())
            return EXIT_BAD_INPUT;
        if (!docker_detach(&request->engine, container, true, &result, &error))
            return cli_fail(&error);
    }
    return cli_print(str(arena_printf(
        &request->engine.arena,
        result.was_attached ? "Detached from %s.\n" : "%s was not attached.\n", container)));
}

static int watch(Request *request) {
    Error error;
    // It serves later containers too, whose builds nobody has asked to publish.
    unsetenv("BZWHY_PUBLISH");
    if (request->stop)
        return docker_watch_stop(&request->engine, &error) ? EXIT_ANSWERED : cli_fail(&error);
    DockerHost host = docker_host(request->detached);
    bool is_running;
    bool ok = docker_watch_renew(&request->engine, !request->detached, &is_running, &error) &&
              docker_watch(&request->engine, &host, &error);
    return ok ? EXIT_ANSWERED : cli_fail(&error);
}

// Here rather than when the container starts, so that the user sees a failure.
static bool start_cache(Request *request, Error *error) {
    const char *store = store_default_directory(&request->engine.arena, error);
    return store && (request->options.no_cache || serve_ensure(docker_own_path(), store, error));
}

// Gets everything ready for a container that starts with `arguments`.
static int prepare(Request *request, const DockerRun *run, bool stay, Strings *arguments) {
    Error error;
    bool is_watched;
    if (!docker_run_arguments(&request->engine, run, &request->options, arguments, &error) ||
        !start_cache(request, &error) ||
        !docker_watch_renew(&request->engine, stay, &is_watched, &error) ||
        (publishing_name() && (stay || run->detaches) &&
         !docker_publish_arguments(&request->engine, arguments, &error)))
        return cli_fail(&error);
    return is_watched ? EXIT_ANSWERED : detached_status("watch", NULL, NULL, false);
}

static int args(Request *request) {
    Strings arguments = {0};
    Error error;
    int status = EXIT_ANSWERED;
    if (!request->build)
        status = prepare(request, &(DockerRun){.image = request->operands[0]}, true, &arguments);
    else if (!start_cache(request, &error) ||
             !docker_build_arguments(request->options.prefix, &request->engine.arena, &arguments,
                                     &error))
        status = cli_fail(&error);
    Text line = {0};
    vec_each (argument, &arguments)
        text_printf(&line, "%s%c", *argument, argument == vec_last(&arguments) ? '\n' : ' ');
    if (status == EXIT_ANSWERED)
        status = cli_print(text_str(&line));
    text_close(&line);
    vec_close(&arguments);
    return status;
}

// The image's entry point must be known before the container is created.
static int pull(Request *request, const DockerRun *run) {
    Error error;
    bool needs_pull;
    if (!docker_run_needs_pull(&request->engine, run, &needs_pull, &error))
        return cli_fail(&error);
    const char *words[] = {"pull", run->image, "--platform", run->platform};
    return needs_pull ? docker_client_run(&(Strings){words, .count = run->platform ? 4 : 2})
                      : EXIT_ANSWERED;
}

static int run(Request *request) {
    DockerRun parsed = docker_run_parse(request->operands, request->operand_count);
    if (!parsed.image)
        return cli_usage_error("docker", "run needs an image");
    Strings arguments = {0};
    vec_push(&arguments, "run");
    for (size_t i = 0; i < parsed.options_end; i++)
        vec_push(&arguments, request->operands[i]);
    int status = pull(request, &parsed);
    if (status == EXIT_ANSWERED)
        status = prepare(request, &parsed, false, &arguments);
    for (size_t i = parsed.options_end; i < request->operand_count; i++)
        vec_push(&arguments, request->operands[i]);
    if (status == EXIT_ANSWERED && publishing_name() && !parsed.detaches) {
        status = docker_run_and_publish(&arguments, parsed.options_end + 1);
    } else if (status == EXIT_ANSWERED) {
        Error error;
        docker_client_exec(&arguments, &error);
        status = cli_fail(&error);
    }
    vec_close(&arguments);
    return status;
}

typedef struct {
    const char *name;
    const char *letters; // of the options it takes
    const char *operand; // the one it needs, or NULL
    int (*run)(Request *request);
} Verb;

static const Verb verbs[] = {
    {"run", "hpny", NULL, run},
    {"attach", "hpnyfd", "container", attach},
    {"detach", "hy", "container", detach},
    {"args", "hpnyb", "image", args},
    {"watch", "hsd", NULL, watch},
};

static const struct option options[] = {
    {"help", no_argument, NULL, 'h'},
    {"prefix", required_argument, NULL, 'p'},
    {"no-cache", no_argument, NULL, 'n'},
    {"yes", no_argument, NULL, 'y'},
    {"foreground", no_argument, NULL, 'f'},
    {"detached", no_argument, NULL, 'd'},
    {"build", no_argument, NULL, 'b'},
    {"stop", no_argument, NULL, 's'},
    {0},
};

// The options of `run` end where Docker's begin.
static bool is_for_docker(const char *argument) {
    Str name = str(argument ? argument : "");
    return !str_is_one_of(str_cut(&name, '='), "--help --prefix --no-cache --yes");
}

static int parse(const Verb *verb, int argc, char **argv, Request *request) {
    bool is_run = verb->run == run;
    while (!is_run || !is_for_docker(argv[optind])) {
        int index = 0;
        int letter = getopt_long(argc, argv, is_run ? "+:" : ":h", options, &index);
        if (letter == -1)
            break;
        if (letter == '?' || letter == ':')
            return cli_option_error("docker", letter, argv);
        if (!strchr(verb->letters, letter))
            return cli_usage_error("docker", "%s takes no --%s", verb->name, options[index].name);
        if (letter == 'p')
            request->options.prefix = optarg;
        request->options.no_cache |= letter == 'n';
        request->options.may_invalidate |= letter == 'y';
        request->foreground |= letter == 'f';
        request->detached |= letter == 'd';
        request->build |= letter == 'b';
        request->stop |= letter == 's';
        request->help |= letter == 'h';
    }
    request->operands = (const char *const *)argv + optind;
    request->operand_count = (size_t)(argc - optind);
    return EXIT_ANSWERED;
}

static int check(const Verb *verb, const Request *request) {
    const DockerOptions *given = &request->options;
    if (given->prefix && !docker_prefix_is_valid(given->prefix))
        return cli_usage_error("docker",
                               "a prefix is names of letters, digits and . _ - joined by /");
    if (given->no_cache && (given->prefix || request->build))
        return cli_usage_error("docker", "--no-cache and --%s exclude each other",
                               given->prefix ? "prefix" : "build");
    if (request->build && !given->prefix)
        return cli_usage_error("docker", "--build needs --prefix, since there is no image yet to "
                                         "keep results apart by");
    const char *operand = request->build ? NULL : verb->operand;
    if (operand && (request->operand_count != 1 || !*request->operands[0]))
        return cli_usage_error("docker", "%s needs one %s", verb->name, operand);
    if (!operand && verb->run != run && request->operand_count)
        return cli_usage_error("docker", "unexpected argument %s", request->operands[0]);
    return EXIT_ANSWERED;
}

static int run_docker(int argc, char **argv) {
    if (argc < 2)
        return cli_usage_error("docker", "name one of run, attach, detach, args and watch");
    if (str_is_one_of(str(argv[1]), "--help -h help"))
        return cli_print(str(help));
    const Verb *verb = verbs;
    while (verb < verbs + COUNT_OF(verbs) && strcmp(verb->name, argv[1]) != 0)
        verb++;
    if (verb == verbs + COUNT_OF(verbs))
        return cli_usage_error("docker", "unknown command docker %s", argv[1]);

    Request request = {0};
    int status = parse(verb, argc - 1, argv + 1, &request);
    if (status == EXIT_ANSWERED && request.help)
        return cli_print(str(help));
    if (status != EXIT_ANSWERED || (status = check(verb, &request)) != EXIT_ANSWERED)
        return status;
    Error error;
    status = engine_open(&request.engine, &error) ? verb->run(&request) : cli_fail(&error);
    engine_close(&request.engine);
    return status;
}

const Command command_docker = {"docker", "cache and record the builds in a container", run_docker};
