#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "bzwhy/base/units.h"
#include "bzwhy/serve/serve.h"
#include "cli.h"

static const char help[] =
    "Usage: bzwhy serve [OPTIONS]\n"
    "\n"
    "Runs an HTTP cache for Bazel, and prints the .bazelrc line that uses it.\n"
    "\n"
    "  --listen ADDRESS        HOST:PORT or unix:PATH; repeatable (" SERVE_DEFAULT_ADDRESS ")\n"
    "  --dir DIR               the store (~/.cache/bzwhy/store)\n"
    "  --max-size SIZE         such as 50G; the store remembers it (a quarter of the\n"
    "                          free disk, from 1G to 50G)\n"
    "  --lease DURATION        how long a hit's blobs are safe from eviction; the store\n"
    "                          remembers it (3h)\n"
    "  --compress              keep new blobs as zstd\n"
    "  --digest-function NAME  sha256, or blake3, whose uploads are not checked\n"
    "  --timeout DURATION      how long a client may stall within a request (60s)\n"
    "  --access-log FILE       append a line for each request; - is standard error\n"
    "  --quiet                 print no .bazelrc line\n"
    "\n"
    "Access (`bzwhy cache token` makes further tokens):\n"
    "  --no-auth               ask for no token\n"
    "  --anonymous-read        ask for a token only to write\n"
    "  --htpasswd FILE         also admit these users; bcrypt only\n"
    "  --tls-cert FILE         a PEM certificate chain, for every TCP listener\n"
    "  --tls-key FILE          its PEM key\n"
    "  --allow-insecure        listen beyond loopback without TLS, or with --no-auth\n"
    "\n"
    "A larger cache behind this one:\n"
    "  --upstream URL          s3://BUCKET/PREFIX, with the usual AWS_* variables, or\n"
    "                          http(s)://HOST/PREFIX, with any token in BZWHY_UPSTREAM_TOKEN\n"
    "  --s3-endpoint URL       an S3 store other than Amazon's\n"
    "  --upstream-read-only    send it nothing\n"
    "  --upstream-old-prefixes A,B\n"
    "                          also serve under these what a bazel-remote holds without a prefix\n"
    "  --upstream-ca FILE      the PEM certificates to trust for it\n"
    "  --upstream-timeout DURATION\n"
    "                          how long a miss waits for its answer (3s)\n";

enum {
    LISTEN = 2,
    DIR,
    MAX_SIZE,
    LEASE,
    COMPRESS,
    DIGEST_FUNCTION,
    TIMEOUT,
    ACCESS_LOG,
    QUIET,
    NO_AUTH,
    ANONYMOUS_READ,
    HTPASSWD,
    TLS_CERT,
    TLS_KEY,
    ALLOW_INSECURE,
    UPSTREAM,
    S3_ENDPOINT,
    UPSTREAM_READ_ONLY,
    UPSTREAM_CA,
    UPSTREAM_OLD_PREFIXES,
    UPSTREAM_TIMEOUT,
    DETACHED,
};

static const struct option long_options[] = {
    {"listen", required_argument, NULL, LISTEN},
    {"dir", required_argument, NULL, DIR},
    {"max-size", required_argument, NULL, MAX_SIZE},
    {"lease", required_argument, NULL, LEASE},
    {"compress", no_argument, NULL, COMPRESS},
    {"digest-function", required_argument, NULL, DIGEST_FUNCTION},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"access-log", required_argument, NULL, ACCESS_LOG},
    {"quiet", no_argument, NULL, QUIET},
    {"no-auth", no_argument, NULL, NO_AUTH},
    {"anonymous-read", no_argument, NULL, ANONYMOUS_READ},
    {"htpasswd", required_argument, NULL, HTPASSWD},
    {"tls-cert", required_argument, NULL, TLS_CERT},
    {"tls-key", required_argument, NULL, TLS_KEY},
    {"allow-insecure", no_argument, NULL, ALLOW_INSECURE},
    {"upstream", required_argument, NULL, UPSTREAM},
    {"s3-endpoint", required_argument, NULL, S3_ENDPOINT},
    {"upstream-read-only", no_argument, NULL, UPSTREAM_READ_ONLY},
    {"upstream-ca", required_argument, NULL, UPSTREAM_CA},
    {"upstream-old-prefixes", required_argument, NULL, UPSTREAM_OLD_PREFIXES},
    {"upstream-timeout", required_argument, NULL, UPSTREAM_TIMEOUT},
    {"detached", no_argument, NULL, DETACHED}, // for serve_ensure
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct {
    ServeOptions options;
    const char *access_log;
    bool quiet;
    Arena arena;
} Arguments;

static bool parse_millis(const char *text, int64_t least, int64_t *millis) {
    const int64_t year = 366LL * 24 * 60 * 60 * 1000;
    return units_parse_duration(text, millis) && *millis >= least && *millis <= year;
}

static void take_plain_option(Arguments *arguments, int option, const char *value) {
    ServeOptions *options = &arguments->options;
    const char **const texts[] = {
        [DIR] = &options->directory,
        [ACCESS_LOG] = &arguments->access_log,
        [HTPASSWD] = &options->htpasswd,
        [TLS_CERT] = &options->tls_certificate,
        [TLS_KEY] = &options->tls_key,
        [UPSTREAM] = &options->upstream.url,
        [S3_ENDPOINT] = &options->upstream.endpoint,
        [UPSTREAM_OLD_PREFIXES] = &options->upstream.old_prefixes,
        [UPSTREAM_CA] = &options->upstream.ca_file,
    };
    bool *const switches[] = {
        [COMPRESS] = &options->store.compress, [QUIET] = &arguments->quiet,
        [NO_AUTH] = &options->no_auth,         [ANONYMOUS_READ] = &options->anonymous_read,
        [ALLOW_INSECURE] = &options->insecure, [UPSTREAM_READ_ONLY] = &options->upstream.read_only,
        [DETACHED] = &options->detached,
    };
    if (option == LISTEN)
        vec_push(&options->listen, value);
    else if (value)
        *texts[option] = value;
    else
        *switches[option] = true;
}

// Returns what the option should have been given, or NULL if all is well.
static const char *take_option(Arguments *arguments, int option, const char *value) {
    ServeOptions *options = &arguments->options;
    switch (option) {
    case MAX_SIZE:
        return units_parse_bytes(value, &options->store.max_size) &&
                       options->store.max_size >= STORE_SMALLEST
                   ? NULL
                   : "a size of at least 1M, such as 50G";
    case LEASE:
        return parse_millis(value, 0, &options->store.lease_millis) ? NULL : "a time such as 3h";
    case TIMEOUT:
        return parse_millis(value, 1, &options->timeout_millis) ? NULL : "a time such as 60s";
    case UPSTREAM_TIMEOUT:
        return parse_millis(value, 1, &options->upstream.timeout_millis) ? NULL
                                                                         : "a time such as 3s";
    case DIGEST_FUNCTION:
        options->blake3 = strcasecmp(value, "blake3") == 0;
        return options->blake3 || strcasecmp(value, "sha256") == 0 ? NULL : "sha256 or blake3";
    default:
        take_plain_option(arguments, option, value);
        return NULL;
    }
}

// Returns the exit status, or -1 to go on.
static int parse(Arguments *arguments, int argc, char **argv) {
    const ServeOptions *options = &arguments->options;
    for (int option, index = 0;
         (option = getopt_long(argc, argv, ":h", long_options, &index)) != -1;) {
        if (option == 'h')
            return cli_print(str(help));
        if (option == '?' || option == ':')
            return cli_option_error("serve", option, argv);
        const char *wanted = take_option(arguments, option, optarg);
        if (wanted)
            return cli_usage_error("serve", "--%s takes %s", long_options[index].name, wanted);
    }
    if (optind < argc)
        return cli_usage_error("serve", "serve takes only options");
    if (!options->tls_certificate != !options->tls_key)
        return cli_usage_error("serve", "--tls-cert and --tls-key go together");
    if (!options->upstream.url && (options->upstream.endpoint || options->upstream.read_only ||
                                   options->upstream.ca_file || options->upstream.old_prefixes))
        return cli_usage_error("serve", "options for an upstream need --upstream");
    if (options->no_auth && (options->htpasswd || options->anonymous_read))
        return cli_usage_error("serve", "--no-auth admits everyone, which defeats --%s",
                               options->htpasswd ? "htpasswd" : "anonymous-read");
    return -1;
}

static bool complete(Arguments *arguments, Error *error) {
    ServeOptions *options = &arguments->options;
    if (options->listen.count == 0)
        vec_push(&options->listen, SERVE_DEFAULT_ADDRESS);
    const char *log = arguments->access_log;
    if (log)
        options->access_log = strcmp(log, "-") == 0
                                  ? STDERR_FILENO
                                  : open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log && options->access_log < 0)
        return error_errno(error, "cannot open %s", log);
    if (!options->directory)
        options->directory = store_default_directory(&arguments->arena, error);
    return options->directory != NULL;
}

static void hide_password(char *url) {
    char *end = url ? strrchr(url, '@') : NULL, *start = url ? strstr(url, "://") : NULL;
    if (start && end && end > start)
        memset(start + 3, '*', (size_t)(end - start - 3));
}

// The store's index and state are mapped. It recovers from this exit as it does from kill -9.
static void on_bus_error(int number) {
    static const char message[] = "bzwhy: a file of the store was truncated or cannot be read; "
                                  "start the server again to rebuild it\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_BAD_INPUT);
}

static int serve(Arguments *arguments) {
    Error error;
    signal(SIGBUS, on_bus_error);
    Server *server = complete(arguments, &error) ? serve_open(&arguments->options, &error) : NULL;
    if (!server)
        return cli_fail(&error);
    // The options have been copied, and other users can read a command line.
    hide_password((char *)arguments->options.upstream.url);
    Text text = {0};
    serve_add_summary(server, &text);
    cli_note("%s", text.data);
    if (!arguments->quiet && !arguments->options.detached) {
        const ServeSetup *setup = serve_setup(server);
        cli_note("put this in ~/.bazelrc%s:",
                 setup->holds_token           ? ", and keep it private, as it holds a token"
                 : arguments->options.no_auth ? ""
                                              : " (for Bazel 6.3 and later)");
        cli_print(text_str(&setup->lines));
    }
    text_close(&text);
    bool ok = serve_run(server, &error);
    serve_close(server);
    return ok ? EXIT_ANSWERED : cli_fail(&error);
}

static int run(int argc, char **argv) {
    Arguments arguments = {.options = {.store = {.lease_millis = -1, .is_server = true},
                                       .upstream.timeout_millis = 3000,
                                       .timeout_millis = 60000,
                                       .access_log = -1}};
    int status = parse(&arguments, argc, argv);
    if (status < 0)
        status = serve(&arguments);
    vec_close(&arguments.options.listen);
    arena_close(&arguments.arena);
    return status;
}

const Command command_serve = {"serve", "run an HTTP cache for Bazel", run};
