#include "bzwhy/base/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bzwhy/base/memory.h"

typedef struct {
    const char *name;
    double scale;
} Unit;

__attribute__((format(printf, 1, 2))) static Figure figure(const char *format, ...) {
    Figure result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Figure units_count(uint64_t count) {
    Figure digits = figure("%" PRIu64, count);
    Figure grouped = {{0}};
    size_t size = strlen(digits.text);
    for (size_t i = 0, at = 0; i < size; i++) {
        if (i > 0 && (size - i) % 3 == 0)
            grouped.text[at++] = ',';
        grouped.text[at++] = digits.text[i];
    }
    return grouped;
}

Figure units_of(uint64_t count, const char *noun) {
    return figure("%s %s%s", units_count(count).text, noun, count == 1 ? "" : "s");
}

Figure units_duration(int64_t millis) {
    int64_t seconds = millis / 1000;
    if (seconds < 1)
        return figure("%" PRId64 "ms", millis);
    if (seconds < 10)
        return figure("%" PRId64 ".%" PRId64 "s", seconds, millis / 100 % 10);
    if (seconds < 60)
        return figure("%" PRId64 "s", seconds);
    if (seconds < 3600)
        return figure("%" PRId64 "m %02" PRId64 "s", seconds / 60, seconds % 60);
    int64_t hours = seconds / 3600;
    if (hours < 48)
        return figure("%" PRId64 "h %02" PRId64 "m", hours, seconds / 60 % 60);
    return figure("%" PRId64 "d %02" PRId64 "h", hours / 24, hours % 24);
}

static struct tm local_time(int64_t millis) {
    struct tm local;
    return localtime_r(&(time_t){(time_t)(millis / 1000)}, &local) ? local : (struct tm){0};
}

Figure units_date(int64_t millis) {
    Figure figure = {""};
    struct tm local = local_time(millis);
    strftime(figure.text, sizeof figure.text, "%Y-%m-%d %H:%M:%S", &local);
    return figure;
}

Figure units_moment(int64_t millis) {
    Figure figure = {""};
    struct tm local = local_time(millis);
    strftime(figure.text, sizeof figure.text, "%b %d %H:%M", &local);
    return figure;
}

Figure units_bytes(uint64_t bytes) {
    if (bytes < 1024)
        return figure("%" PRIu64 " B", bytes);
    double value = (double)bytes / 1024;
    const char *prefix = "KMGTPE";
    for (; value >= 1024; prefix++)
        value /= 1024;
    return figure("%.1f %ciB", value, *prefix);
}

static bool parse(const char *text, const Unit *units, size_t count, int64_t *result) {
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *suffix;
    double value = strtod(text, &suffix);
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(suffix, units[i].name) != 0 || value * units[i].scale >= 0x1p62)
            continue;
        *result = (int64_t)(value * units[i].scale);
        return true;
    }
    return false;
}

bool units_parse_bytes(const char *text, uint64_t *bytes) {
    static const Unit units[] = {
        {"", 1},         {"B", 1},       {"K", 0x1p10},   {"KB", 0x1p10},  {"KiB", 0x1p10},
        {"M", 0x1p20},   {"MB", 0x1p20}, {"MiB", 0x1p20}, {"G", 0x1p30},   {"GB", 0x1p30},
        {"GiB", 0x1p30}, {"T", 0x1p40},  {"TB", 0x1p40},  {"TiB", 0x1p40},
    };
    int64_t value;
    if (!parse(text, units, COUNT_OF(units), &value))
        return false;
    *bytes = (uint64_t)value;
    return true;
}

bool units_parse_duration(const char *text, int64_t *millis) {
    static const Unit units[] = {{"", 1e3},  {"ms", 1},   {"s", 1e3},
                                 {"m", 6e4}, {"h", 36e5}, {"d", 864e5}};
    return parse(text, units, COUNT_OF(units), millis);
}
