#include "explain_file.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/read/events.h"
#include "described_action.h"

enum { LONGEST_LINE = 64 << 20, MOST_ACTIONS = 2000000 };

static const struct {
    const char *text;
    Miss miss;
} reasons[] = {
    {"action command has changed", MISS_COMMAND},
    {"Effective client environment has changed", MISS_ENV},
    {"One of the files has changed", MISS_FILES},
    {"the set of files on which this action depends has changed", MISS_FILES},
    {"no entry in the cache", MISS_NEW},
    {"unconditional execution is requested", MISS_ALWAYS},
};

bool explain_file_detect(Str start) {
    str_skip(&start, UTF8_BOM);
    return str_starts(start, "Build options:");
}

// Every record ends in a full stop, so one that lost only its newline can be told from a torn one.
static bool is_whole_record(Str line) {
    return str_is(line, ".") || (str_starts(line, "Executing action '") &&
                                 str_contains(line, "': ") && str_ends(line, "."));
}

// False at the end, where a line that was cut off stays in the stream.
static bool take_line(Stream *stream, Str *line) {
    if (!stream_peek_line(stream, 0, LONGEST_LINE, line) &&
        (line->size > LONGEST_LINE || !is_whole_record(*line)))
        return false;
    stream_skip(stream, line->size);
    line->size -= str_ends(*line, "\n");
    line->size -= str_ends(*line, "\r");
    return true;
}

// Values are quoted for a shell.
static void read_options(Str line, Build *build) {
    Text word = {0};
    bool quoted = false;
    str_cut(&line, ':');
    for (size_t i = 0; i <= line.size && build->options.count < EVENTS_OPTION_LIMIT; i++) {
        if (i == line.size || (line.data[i] == ' ' && !quoted)) {
            if (str_starts(text_str(&word), "--"))
                build_add_option(build, option_make(word.data, NULL, NULL, &build->arena));
            text_truncate(&word, 0);
        } else if (line.data[i] == '\'') {
            quoted = !quoted;
        } else {
            i += line.data[i] == '\\' && !quoted && i + 1 < line.size;
            text_add_char(&word, line.data[i]);
        }
    }
    build->options.known = true;
    text_close(&word);
}

// "Compiling a.c': One of the files has changed."
static void read_record(Str line, Run *run, Text *scratch) {
    size_t end = line.size;
    while (end && !str_starts(str_from(line, end), "': "))
        end--;
    if (!end)
        return;
    Str description = {line.data, end}, reason = str_from(line, end + 3);
    if (described_action_is_internal(description))
        return;
    Spawn *spawn = described_action_add(run, description, scratch);
    spawn->miss = MISS_ANY;
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (str_starts(reason, reasons[i].text))
            spawn->miss = reasons[i].miss;
}

// "Effective client environment has changed. Now using" is followed by indented NAME=VALUE lines.
static void read_variables(Stream *stream, Build *build) {
    Str line;
    while (str_starts(stream_peek(stream, 2), "  ") && take_line(stream, &line) &&
           build->shell.count < EVENTS_OPTION_LIMIT) {
        Str value = str_from(line, 2), name = str_cut(&value, '=');
        build_add_variable(build, &build->shell, name, value);
    }
}

bool explain_file_read(Stream *stream, Run *run, Error *error) {
    run->format = "--explain file";
    run->lacks = LACKS_COMMANDS | LACKS_INPUTS | LACKS_TIMES;
    Text scratch = {0};
    Str line;
    if (take_line(stream, &line))
        read_options(line, &run->build);
    while (run->spawns.count <= MOST_ACTIONS && take_line(stream, &line)) {
        if (!str_skip(&line, "Executing action '"))
            continue;
        read_record(line, run, &scratch);
        if (str_ends(line, "Now using") && !run->build.shell.known)
            read_variables(stream, &run->build);
    }
    text_close(&scratch);

    size_t left = stream_peek(stream, 1).size;
    if (stream_status(stream) == STREAM_FAILED)
        return error_set(error, "%s", stream_error(stream)->message);
    if (run->spawns.count > MOST_ACTIONS || left > LONGEST_LINE)
        return error_set(error, "it passes the limit of %s, or of %s in one line",
                         units_of(MOST_ACTIONS, "action").text, units_bytes(LONGEST_LINE).text);
    if (left || stream_status(stream) == STREAM_TRUNCATED)
        run->partial = arena_printf(&run->arena, "it is cut off after %s",
                                    units_of(run->spawns.count, "action").text);
    return true;
}
