#include "server_log_record.h"

#include <ctype.h>
#include <time.h>

static const char STAMP[] = "000000 00:00:00.000:";

bool log_record_take_number(Str *text, int64_t *number) {
    enum { MOST_DIGITS = 15 };
    size_t size = 0;
    for (*number = 0;
         size < text->size && size < MOST_DIGITS && isdigit((unsigned char)text->data[size]);)
        *number = *number * 10 + (text->data[size++] - '0');
    *text = str_from(*text, size);
    return size > 0;
}

static bool has_stamp(Str line) {
    for (size_t i = 0; STAMP[i]; i++)
        if (i == line.size ||
            (STAMP[i] == '0' ? !isdigit((unsigned char)line.data[i]) : line.data[i] != STAMP[i]))
            return false;
    return true;
}

static int two_digits(const char *at) {
    return (at[0] - '0') * 10 + (at[1] - '0');
}

// 0 if it is no time.
static int64_t stamp_millis(const char *at) {
    struct tm time = {.tm_year = 100 + two_digits(at),
                      .tm_mon = two_digits(at + 2) - 1,
                      .tm_mday = two_digits(at + 4),
                      .tm_hour = two_digits(at + 7),
                      .tm_min = two_digits(at + 10),
                      .tm_sec = two_digits(at + 13)};
    if (time.tm_mon < 0 || time.tm_mon > 11 || time.tm_mday < 1 || time.tm_mday > 31 ||
        time.tm_hour > 23 || time.tm_min > 59 || time.tm_sec > 60)
        return 0;
    return (int64_t)timegm(&time) * 1000 + (int64_t)two_digits(at + 16) * 10 + (at[18] - '0');
}

static bool parse(Str text, LogRecord *record) {
    Str rest = text, line = str_cut(&rest, '\n');
    if (!has_stamp(line))
        return false;
    line = str_from(line, strlen(STAMP));
    str_cut(&line, ' '); // the level
    if (!log_record_take_number(&line, &record->thread) || !str_skip(&line, " ["))
        return false;
    for (Str source = str_cut(&line, ']'); source.size;)
        record->method = str_cut(&source, '.');
    if (!str_skip(&line, " "))
        return false;
    record->message = str_trim(str_from(text, (size_t)(line.data - text.data)));
    record->millis = stamp_millis(text.data);
    return record->millis != 0;
}

bool log_record_take(Str *text, LogRecord *record) {
    while (text->size) {
        Str whole = *text;
        do
            str_cut(text, '\n');
        while (text->size && !has_stamp(*text));
        whole.size -= text->size;
        *record = (LogRecord){0};
        // The server writes in blocks, so the last line may be only half there.
        if (str_ends(whole, "\n") && !memchr(whole.data, '\0', whole.size) && parse(whole, record))
            return true;
    }
    return false;
}
