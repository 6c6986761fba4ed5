// Names the files that people pass in place of an execution log.
#include "bzwhy/base/memory.h"
#include "log_reader.h"

enum { SAMPLE_SIZE = 4096, TAR_MAGIC_OFFSET = 257 };

typedef struct {
    const char *mark;
    const char *looks_like;
} Sign;

static const Sign starts[] = {
    {"\xff\xfe", "text saved as UTF-16; save it as UTF-8"},
    {"\xfe\xff", "text saved as UTF-16; save it as UTF-8"},
    {"PK\x03\x04", "a zip archive; unpack it first"},
    {"BZh", "bzip2 data; unpack it first"},
    {"\xfd"
     "7zXZ",
     "xz data; unpack it first"},
    {"\x7f"
     "ELF",
     "a program"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the file with `git lfs pull`"},
    {"Build options: ", "an --explain file"},
};

static const Sign contents[] = {
    {"\"traceEvents\"", "a timing profile (--profile)"},
    {"\"otherData\"", "a timing profile (--profile)"},
    {"\"started\"", "a build event file"},
    {"\"commandArgs\"", "a JSON log that was wrapped or edited; give it as Bazel wrote it"},
    {"command_args: ", "a log that was converted to text; give it as Bazel wrote it"},
    {"\"artifacts\"", "the output of aquery"},
    {"INFO: ", "Bazel's console output"},
    {"Loading: ", "Bazel's console output"},
    {"Starting local Bazel server", "Bazel's console output"},
    {"<html", "a web page; the download may have failed"},
};

bool log_is_text(Str start) {
    for (size_t i = 0; i < start.size && i < SAMPLE_SIZE; i++) {
        unsigned char c = (unsigned char)start.data[i];
        if (c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\x1b')
            return false;
    }
    return true;
}

static const char *recognise(Str start) {
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(start, starts[i].mark))
            return starts[i].looks_like;
    if (start.size > TAR_MAGIC_OFFSET && str_starts(str_from(start, TAR_MAGIC_OFFSET), "ustar"))
        return "a tar archive; unpack it first";
    // A binary log that passed through an editor or a shell's text redirection.
    if (str_contains(start, "\xef\xbf\xbd") && !log_is_text(start))
        return "binary data that was damaged by being saved as text";
    if (!log_is_text(start))
        return "other binary data, or a log that is damaged from its start";
    for (size_t i = 0; i < COUNT_OF(contents); i++)
        if (str_contains(start, contents[i].mark))
            return contents[i].looks_like;
    return str_starts(start, "{") || str_starts(start, "[") ? "other JSON" : "plain text";
}

bool log_refuse_foreign(Str start, Error *error) {
    if (start.size > SAMPLE_SIZE)
        start.size = SAMPLE_SIZE;
    return error_set(error,
                     "not an execution log: from byte 0 it looks like %s. `bzwhy --help` says how "
                     "to get one",
                     recognise(start));
}
