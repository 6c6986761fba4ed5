// Names the files that people pass in place of an execution log.
#include "bzwhy/base/memory.h"
#include "log_reader.h"
#include "sniff.h"

enum { SAMPLE_SIZE = 4096, TAR_MAGIC_OFFSET = 257 };

typedef struct {
    const char *mark;
    Sniffed is;
} Sign;

static const char EDITED_LOG[] = "a JSON log that was wrapped or edited; give it as Bazel wrote it";
static const char EDITED_EVENTS[] =
    "a build event file that was wrapped or edited; give it as Bazel wrote it";

static const Sign starts[] = {
    {"PK\x03\x04", {FILE_OPAQUE, "a zip archive; unpack it first"}},
    {"BZh", {FILE_OPAQUE, "bzip2 data; unpack it first"}},
    {"\3757zXZ", {FILE_OPAQUE, "xz data; unpack it first"}},
    {"\177ELF", {FILE_OTHER, "a program"}},
    {"version https://git-lfs",
     {FILE_OPAQUE, "a Git LFS pointer; fetch the file with `git lfs pull`"}},
    {"Build options: ", {FILE_SPOILED, "an --explain file"}},
};

static const Sign contents[] = {
    {"\"traceEvents\"", {FILE_OTHER, "a trace that is not Bazel's profile"}},
    {"\"buildToolVersion\"", {FILE_SPOILED, EDITED_EVENTS}},
    {"\"unstructuredCommandLine\"", {FILE_SPOILED, EDITED_EVENTS}},
    {"\"commandArgs\"", {FILE_SPOILED, EDITED_LOG}},
    {"\"actualOutputs\"", {FILE_SPOILED, EDITED_LOG}},
    {"command_args: ",
     {FILE_SPOILED, "a log that was converted to text; give it as Bazel wrote it"}},
    {"\"artifacts\"", {FILE_OTHER, "the output of aquery"}},
    {"INFO: ", {FILE_OTHER, "Bazel's console output"}},
    {"Loading: ", {FILE_OTHER, "Bazel's console output"}},
    {"Starting local Bazel server", {FILE_OTHER, "Bazel's console output"}},
    {"<html", {FILE_OTHER, "a web page; the download may have failed"}},
};

bool log_is_text(Str start) {
    for (size_t i = 0; i < start.size && i < SAMPLE_SIZE; i++) {
        unsigned char c = (unsigned char)start.data[i];
        if (c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\x1b')
            return false;
    }
    return true;
}

// Its ASCII is enough to tell evidence from, say, console output that PowerShell saved.
static Sniffed sniff_utf16(Str start) {
    Text narrow = {0};
    for (size_t i = 2; i < start.size; i++)
        if (start.data[i] >= ' ' && start.data[i] <= '~')
            text_add_char(&narrow, start.data[i]);
    bool is_evidence = sniff_foreign(text_str(&narrow)).kind == FILE_SPOILED;
    text_close(&narrow);
    return (Sniffed){is_evidence ? FILE_SPOILED : FILE_OTHER,
                     "text saved as UTF-16; save it as UTF-8"};
}

Sniffed sniff_foreign(Str start) {
    if (start.size > SAMPLE_SIZE)
        start.size = SAMPLE_SIZE;
    if (str_starts(start, "\xff\xfe") || str_starts(start, "\xfe\xff"))
        return sniff_utf16(start);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(start, starts[i].mark))
            return starts[i].is;
    if (start.size > TAR_MAGIC_OFFSET && str_starts(str_from(start, TAR_MAGIC_OFFSET), "ustar"))
        return (Sniffed){FILE_OPAQUE, "a tar archive; unpack it first"};
    // A binary log that passed through an editor or a shell's text redirection.
    if (str_contains(start, "\xef\xbf\xbd") && !log_is_text(start))
        return (Sniffed){FILE_OPAQUE, "binary data that was damaged by being saved as text"};
    if (!log_is_text(start))
        return (Sniffed){FILE_OPAQUE, "other binary data, or a log that is damaged from its start"};
    for (size_t i = 0; i < COUNT_OF(contents); i++)
        if (str_contains(start, contents[i].mark))
            return contents[i].is;
    return (Sniffed){FILE_OTHER, str_starts_one_of(start, "{ [") ? "other JSON" : "plain text"};
}

bool log_refuse_foreign(Str start, Error *error) {
    return error_set(error,
                     "not an execution log: from byte 0 it looks like %s. `bzwhy --help` says how "
                     "to get one",
                     sniff_foreign(start).form);
}
