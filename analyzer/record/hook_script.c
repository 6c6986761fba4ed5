#include "hook_script.h"

#include "bzwhy/base/memory.h"

#define WRITTEN "# Written by `bzwhy init`."
#define ADDED "# Added by `bzwhy init`."
#define FUNCTION "bzwhy_exec"

static const char SHEBANG[] = "#!/bin/sh\n";

static const char OPENING[] =
    WRITTEN " Where bzwhy is installed, it records each build with `bzwhy bazel`;\n"
            "# elsewhere it only passes the command on. `bzwhy init --undo` removes it.\n";

static const char FIND_REAL[] =
    "if [ -z \"${BAZEL_REAL-}\" ]; then\n"
    "  # No launcher ran this, so tools/ is on PATH and hides the real one.\n"
    "  IFS=:\n"
    "  for bzwhy_folder in $PATH; do\n"
    "    if [ -f \"$bzwhy_folder/bazel\" ] && ! [ \"$bzwhy_folder/bazel\" -ef \"$0\" ]; then\n"
    "      exec \"$bzwhy_folder/bazel\" \"$@\"\n"
    "    fi\n"
    "  done\n"
    "  echo \"$0: there is no bazel on PATH\" >&2\n"
    "  exit 127\n"
    "fi\n"
    "bzwhy_next=$BAZEL_REAL\n"
    "# Bazelisk puts the folder of whatever it starts first on PATH, which is part of most action\n"
    "# keys. Put back the folder that would be there without this script.\n"
    "if [ -n \"${BAZELISK_SKIP_WRAPPER-}\" ] && [ \"${PATH%%:*}\" = \"${0%/*}\" ]; then\n"
    "  PATH=${BAZEL_REAL%/*}:${PATH#*:}\n"
    "fi\n";

static const char FIND_WRAPPED[] = "bzwhy_next=$(dirname \"$0\")/bazel.wrapped\n";

static const char HAND_OVER[] =
    "# An IDE may have a shorter PATH than the shell, so `bzwhy init` also leaves a link.\n"
    "bzwhy_program=$(command -v bzwhy) ||\n"
    "  bzwhy_program=${XDG_STATE_HOME:-${HOME-}/.local/state}/bzwhy/program\n"
    "if [ -x \"$bzwhy_program\" ]; then\n"
    "  BZWHY_BAZEL=$bzwhy_next exec \"$bzwhy_program\" bazel \"$@\"\n"
    "fi\n";

static const char PASS_ON[] = "exec \"$bzwhy_next\" \"$@\"\n";

// It takes the place of `exec` where the wrapper starts Bazel. So the wrapper keeps its name, its
// arguments and its environment, and bzwhy sees the options that it adds.
static const char DEFINITION[] =
    ADDED " Like exec, but where bzwhy is installed, it records each build with\n"
          "# `bzwhy bazel`. `bzwhy init --undo` removes it.\n" FUNCTION "() {\n"
          "  bzwhy_program=$(command -v bzwhy) ||\n"
          "    bzwhy_program=${XDG_STATE_HOME:-${HOME-}/.local/state}/bzwhy/program\n"
          "  [ -x \"$bzwhy_program\" ] || exec \"$@\"\n"
          "  bzwhy_next=$1\n"
          "  shift\n"
          "  BZWHY_BAZEL=$bzwhy_next exec \"$bzwhy_program\" bazel \"$@\"\n"
          "}\n";

static const char *compose(const char *find_next, Arena *arena) {
    return arena_printf(arena, "%s%s%s%s%s", SHEBANG, OPENING, find_next, HAND_OVER, PASS_ON);
}

const char *hook_script_whole(Arena *arena) {
    return compose(FIND_REAL, arena);
}

bool hook_script_is_ours(Str script) {
    return str_contains(script, WRITTEN) || str_contains(script, ADDED);
}

bool hook_script_is_unedited(Str script, Arena *arena) {
    return str_is(script, compose(FIND_REAL, arena)) ||
           str_is(script, compose(FIND_WRAPPED, arena));
}

bool hook_script_wraps(Str script) {
    return str_contains(script, FIND_WRAPPED);
}

// With its line end.
static Str take_line(Str *rest) {
    Str before = *rest;
    str_cut(rest, '\n');
    return (Str){before.data, before.size - rest->size};
}

static bool is_for_shell(Str script) {
    Str line = str_cut(&script, '\n');
    if (!str_skip(&line, "#!") || str_ends(line, "\r"))
        return false;
    while (line.size) {
        Str word = str_cut(&line, ' ');
        if (str_is_one_of(word, "sh bash dash zsh") ||
            str_ends_one_of(word, "/sh /bash /dash /zsh"))
            return true;
    }
    return false;
}

// Follows the shell's quoting through a line, given the quote that is open at its start, or 0. A
// here-document counts as a quote that never ends.
static char follow_quotes(Str line, char quote) {
    for (size_t i = 0; i < line.size && quote != '<'; i++) {
        char c = line.data[i];
        Str rest = str_from(line, i);
        if (c == '\\' && quote != '\'')
            i++;
        else if (quote)
            quote = (char)(c == quote ? 0 : quote);
        else if (c == '#' && (i == 0 || strchr(" \t;", line.data[i - 1])))
            break;
        else if (str_starts(rest, "<<<"))
            i += 2;
        else if (c == '\'' || c == '"' || str_starts(rest, "<<"))
            quote = c;
    }
    return quote;
}

static bool execs_bazel(Str line) {
    line = str_trim(line);
    if (!str_skip(&line, "exec "))
        return false;
    line = str_trim(line);
    Str word = str_cut(&line, ' ');
    return str_is_one_of(word, "\"$BAZEL_REAL\" \"${BAZEL_REAL}\" $BAZEL_REAL ${BAZEL_REAL}") ||
           (str_starts_one_of(word, "\"${BAZEL_REAL:- \"${BAZEL_REAL:?") && str_ends(word, "}\""));
}

// Appends `text` with its first `old` replaced. False if it has none.
static bool add_replaced(Text *edited, Str text, const char *old, const char *new) {
    for (size_t at = 0; at < text.size; at++) {
        Str rest = str_from(text, at);
        if (!str_skip(&rest, old))
            continue;
        text_add(edited, (Str){text.data, at});
        text_add(edited, str(new));
        text_add(edited, rest);
        return true;
    }
    text_add(edited, text);
    return false;
}

bool hook_script_add(Str script, Text *edited, Error *error) {
    if (!is_for_shell(script))
        return error_set(error, "it is no shell script");
    while (str_starts(script, "#"))
        text_add(edited, take_line(&script));
    text_add(edited, str(DEFINITION));
    bool found = false;
    for (char quote = 0; script.size;) {
        Str line = take_line(&script);
        if (!execs_bazel(line))
            text_add(edited, line);
        else if (quote)
            return error_set(error, "its `exec \"$BAZEL_REAL\"` may be text for another shell");
        else
            found = add_replaced(edited, line, "exec", FUNCTION);
        quote = follow_quotes(line, quote);
    }
    return found || error_set(error, "none of its lines begins with `exec \"$BAZEL_REAL\"`");
}

static bool replace(Text *text, const char *old, const char *new) {
    Text edited = {0};
    bool found = add_replaced(&edited, text_str(text), old, new);
    text_close(text);
    *text = edited;
    return found;
}

bool hook_script_remove(Str script, Text *edited, Error *error) {
    text_add(edited, script);
    bool was_added = replace(edited, DEFINITION, "");
    while (was_added && replace(edited, FUNCTION, "exec"))
        continue;
    return was_added || (replace(edited, HAND_OVER, "") && replace(edited, OPENING, "")) ||
           error_set(error, "bzwhy's own lines in it were edited");
}
