// Walks a text word by word. It may be a script, JSON, YAML, XML or one argument, and may be quoted
// inside another, so this knows how each assigns a value and parses none of them.
#include "secret_parts.h"

enum { SHORTEST_BEARER = 8 };

typedef struct {
    Str text;
    Spans *spans;
    SecretCommand command;
    bool alone; // all so far is NAME=NAME=, so a value is the rest of the line, spaces and all
} Scan;

static const char WORD_ENDS[] = " \t\r\n\"'&;";
static const char LINE_ENDS[] = "\r\n\"'";

static Str skip_any(Str s, const char *set) {
    while (s.size && is_among(s.data[0], set))
        s = str_from(s, 1);
    return s;
}

// The quotes may be escaped or nested, as in \"a\" and '"a"'. False if `rest` opens none.
static bool read_quoted(Str rest, Str *value) {
    Str inside = skip_any(secret_window(rest), "\\\"'");
    while (inside.data > rest.data && inside.data[-1] == '\\')
        inside.data--;
    if (inside.data == rest.data)
        return false;
    char quote = inside.data[-1];
    size_t opened = 0;
    for (const char *at = rest.data; at < inside.data; at++)
        opened += *at == quote;
    bool may_escape = quote == '"' && inside.data == rest.data + 1;
    inside = str_from(rest, (size_t)(inside.data - rest.data));
    *value = (Str){inside.data, 0};
    // An empty string, or the end of one that the name was in.
    if (opened % 2 == 0 || !inside.size || is_among(inside.data[0], " \t\r\n"))
        return true;
    size_t size = 0;
    while (size < inside.size && inside.data[size] != quote)
        size += may_escape && inside.data[size] == '\\' && size + 1 < inside.size ? 2 : 1;
    while (size && inside.data[size - 1] == '\\')
        size--;
    value->size = size;
    return true;
}

static Str read_value(Str rest, const char *ends) {
    Str value;
    if (read_quoted(rest, &value))
        return value;
    // "Bearer SECRET" is one value.
    size_t scheme = secret_scheme_size(rest);
    value = (Str){rest.data, scheme + secret_until(str_from(rest, scheme), ends).size};
    // The backslash of a closing \" or of a continued line.
    while (value.size && is_among(value.data[value.size - 1], "\\ \t"))
        value.size--;
    return value;
}

// A value that hides nothing is scanned again, so only one that is taken is read past the window.
static Str named_value(NameKind kind, Str rest, const char *ends) {
    Str secret = secret_in_value(kind, read_value(secret_window(rest), ends));
    if (!secret.size || secret_is_reference(secret))
        return (Str){rest.data, 0};
    return secret_in_value(kind, read_value(rest, ends));
}

static char char_before(const Scan *scan, Str word, size_t distance) {
    return (size_t)(word.data - scan->text.data) >= distance ? *(word.data - distance) : ' ';
}

// In "X-Api-Key:SECRET", but not in a label, a Maven coordinate or a C++ name.
static Str after_tight_colon(NameKind kind, Str name, Str rest) {
    if (kind != NAME_SECRET || memchr(name.data, '.', name.size) || str_starts(rest, ":"))
        return (Str){rest.data, 0};
    return named_value(kind, rest, WORD_ENDS);
}

// In "password = SECRET", but not in "token = next(words)".
static Str after_spaced_equals(NameKind kind, Str rest) {
    Str value;
    if (!read_quoted(secret_window(rest), &value)) {
        value = secret_until(secret_window(rest), WORD_ENDS);
        bool is_code = secret_until(value, "([").size < value.size && !secret_is_random(value);
        if (is_code || (kind == NAME_VAGUE && !secret_is_random(value)))
            return (Str){rest.data, 0};
    }
    return named_value(kind, rest, WORD_ENDS);
}

// `rest` follows the name.
static Str assigned_value(const Scan *scan, Str name, Str rest) {
    Str none = {rest.data, 0};
    char before = char_before(scan, name, 1);
    // The end of a quoted name, as in {"name": or env["NAME"] =
    Str sign = is_among(before, "\"'") ? skip_any(secret_window(rest), "\\\"']") : rest;
    bool quoted = sign.data != rest.data;
    sign = str_from(rest, (size_t)(skip_any(secret_window(sign), " \t").data - rest.data));
    bool in_path = before == '/' && char_before(scan, name, 2) != ' ';
    if (!sign.size || !is_among(sign.data[0], "=:>?") || before == '$' || in_path)
        return none;
    NameKind kind = secret_name_kind(name);
    if (kind == NAME_PLAIN)
        return none;
    if (before == '{' && char_before(scan, name, 2) == '$')
        return str_skip(&rest, ":-") || str_skip(&rest, ":=") ? named_value(kind, rest, "}") : none;
    if (before == '<')
        return str_skip(&rest, ">") ? named_value(kind, rest, "<\n") : none;
    if (!str_starts(rest, "=>") && !str_starts(rest, "= ") && str_skip(&rest, "="))
        return named_value(kind, rest, scan->alone ? "\n" : WORD_ENDS);
    // In a shell, "TOKEN= make" assigns nothing.
    if (str_starts(sign, "==") || (str_starts(rest, "= ") && !str_starts(rest, "= \"")))
        return none;
    if (str_skip(&sign, "=>") || str_skip(&sign, ":=") || str_skip(&sign, "?=") ||
        str_skip(&sign, "="))
        return after_spaced_equals(kind, skip_any(sign, " \t"));
    if (!str_skip(&sign, ":") || before == ':')
        return none;
    if (quoted)
        return named_value(kind, skip_any(sign, " \t"), " \t\r\n,{}[]");
    if (str_starts(sign, " ") || str_starts(sign, "\t"))
        return named_value(kind, skip_any(sign, " \t"), LINE_ENDS);
    return after_tight_colon(kind, name, sign);
}

// "echo SECRET | docker login --password-stdin"
static bool is_piped_to_login(Str rest) {
    rest = secret_window(rest);
    rest = str_from(rest, secret_until(rest, "|;&\n").size);
    if (!str_skip(&rest, "|"))
        return false;
    Str command = secret_until(rest, "|;&\n");
    return str_contains(command, "--password-stdin") || str_contains(command, "--with-token");
}

// Words of HTTP, SQL and the shell that a secret follows.
static Str after_keyword(Str word, Str rest) {
    Str none = {rest.data, 0};
    if (!str_skip(&rest, " "))
        return none;
    if (str_is(word, "Bearer")) {
        Str token = named_value(NAME_SECRET, rest, WORD_ENDS);
        return token.size >= SHORTEST_BEARER ? token : none;
    }
    bool is_sql =
        str_is(word, "PASSWORD") || (str_is(word, "IDENTIFIED") && str_skip(&rest, "BY "));
    if (is_sql ? str_starts(rest, "'") : str_is(word, "echo") && is_piped_to_login(rest))
        return named_value(NAME_SECRET, rest, " |");
    return none;
}

static Str argument_value(const SecretCommand *command, Str rest) {
    Str secret = secret_command_find(command, read_value(secret_window(rest), WORD_ENDS));
    return secret.size ? secret_command_find(command, read_value(rest, WORD_ENDS)) : secret;
}

// What an option takes, as in "--token SECRET", "--user=me:SECRET" and "mysql -pSECRET".
static Str option_value(Scan *scan, Str word, Str rest) {
    SecretCommand *command = &scan->command;
    Str none = {rest.data, 0};
    if (command->program && word.data[0] == '-' && char_before(scan, word, 1) == ' ') {
        Str option = {word.data, word.size + secret_until(secret_window(rest), WORD_ENDS).size};
        Str attached = secret_command_find(command, option);
        if (attached.size)
            return attached;
    }
    bool spaced = rest.size && is_among(rest.data[0], " \t");
    if (!spaced && !(str_ends(word, "-user") && str_skip(&rest, "=")))
        return none;
    if (word.size == 1 && char_before(scan, word, 1) == '/' && char_before(scan, word, 2) == ' ')
        word = (Str){word.data - 1, 2};
    secret_command_add(command, word);
    if (!command->wants && !command->wants_account)
        return none;
    rest = skip_any(rest, " \t");
    if (str_skip(&rest, "\\\n"))
        rest = skip_any(rest, " \t");
    return rest.size && is_among(rest.data[0], "|<>=") ? none : argument_value(command, rest);
}

// Returns where to go on.
static size_t scan_word(Scan *scan, Str word, size_t end) {
    Str rest = str_from(scan->text, end);
    size_t taken = secret_find_shape(scan->text, word, scan->spans);
    // Most words of a log are parts of paths, or options that take one, and name nothing.
    if (taken || !rest.size || rest.data[0] == '/' || str_starts(rest, "=bazel-out/")) {
        if (!taken && scan->command.program)
            spans_add(scan->spans, option_value(scan, word, rest));
        return end + taken;
    }
    Str secret = assigned_value(scan, word, rest);
    if (!secret.size)
        secret = option_value(scan, word, rest);
    if (!secret.size)
        secret = after_keyword(word, rest);
    spans_add(scan->spans, secret);
    return secret.size ? (size_t)(secret.data - scan->text.data) + secret.size : end;
}

void secret_scan(Str text, Spans *spans) {
    Scan scan = {.text = text, .spans = spans, .alone = true};
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        while (at < text.size && secret_is_word_char(text.data[at]))
            at++;
        if (at > start) {
            at = scan_word(&scan, (Str){text.data + start, at - start}, at);
            continue;
        }
        char c = text.data[at];
        Str placeholder = c == '<' ? secret_placeholder(str_from(text, at)) : (Str){0};
        spans_add(spans, placeholder);
        scan.alone &= c == '=';
        if (c == ';' || c == '|' || c == '&' || (c == '\n' && (!at || text.data[at - 1] != '\\')))
            scan.command = (SecretCommand){0};
        at += placeholder.size ? placeholder.size : 1;
    }
}
