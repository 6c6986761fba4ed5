// The log that Bazel's server keeps unasked, as java.log.* in the output base: every command with
// its rc lines and environment, the sources that it found changed, and its slowest actions. It is
// no promised interface, so a record that is unknown or damaged is passed over. A record is
//
//     YYMMDD HH:MM:SS.mmm:LEVEL THREAD [CLASS.METHOD] MESSAGE
//
// in UTC, and goes on until the next line of that form. A command that waits for another is logged
// when it arrives, so records belong to the command of their thread.
#ifndef BZWHY_READ_SERVER_LOG_H
#define BZWHY_READ_SERVER_LOG_H

#include "bzwhy/model/run.h"

// The server lists this many, including those that it only found to be up to date.
enum { SERVER_LOG_SLOWEST = 30 };

typedef struct {
    const char *message; // "Compiling app/main.c"
    int64_t millis;
    bool internal; // Bazel does it without a spawn
} LoggedAction;

// Times are milliseconds since 1970, or 0 for what did not happen. Lists live in the Build's arena.
typedef struct {
    // Its secrets are not masked. Only a command that builds has options and variables.
    Build build;
    Variables client;      // its whole environment, for no output to show
    const char *directory; // where it was typed
    int64_t typed, arrived;
    int64_t began; // once no other command was in its way
    int64_t loading_began, analysis_ended, execution_began;
    int64_t last_heard;
    int64_t waited;      // by the client, in milliseconds, for the output base's lock
    bool ended;          // else it is running, or its server died
    bool server_is_gone; // another was started since

    // Files and folders that had changed since the server's last command. A new server knows of
    // none, and any lists only the first few.
    Strings edits;
    bool lists_all_edits;
    int64_t changed_sources;
    int64_t changed_outputs; // behind Bazel's back
    Strings changed_targets; // the owners of the first few of those
    VEC(LoggedAction) slowest;
} LoggedCommand;

// Zeroed, it is empty.
typedef struct {
    VEC(LoggedCommand) commands; // oldest first
    struct LoggedServer *server; // the one that is being read
    Arena arena;
} ServerLog;

// In milliseconds since 1970; 0 if there is no log.
int64_t server_log_last_written(const char *output_base);

// Reads the files that were written at or after `since`. One that cannot be read is passed over.
void server_log_read(ServerLog *log, const char *output_base, int64_t since);

// Takes the text of the next file.
void server_log_add(ServerLog *log, Str text);
void server_log_close(ServerLog *log);

// The last command that builds and that arrived between the two times, or NULL.
const LoggedCommand *server_log_find(const ServerLog *log, int64_t from, int64_t to);

// Gives `build` the command's wall time and phases, unless it has them. From Bazel 7 on, the log
// does not show where analysis gave way to actions: `first_action` is when one first ran, or 0.
void logged_command_time(const LoggedCommand *command, int64_t first_action, Build *build);

// Adds the slowest actions to a fresh `run`, each with Bazel's message as its one output.
void logged_command_actions(const LoggedCommand *command, Run *run);

#endif
