#include "bzwhy/bazel/starlark.h"

#include <ctype.h>

typedef struct {
    Str rest;
    size_t depth; // of brackets
    Str word;     // the last name, until anything else follows it
    Str keyword;  // of the argument that is being read
    Statement current;
    Statements done;
    Arena *arena;
} Scanner;

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static Str take(Scanner *scanner, size_t size) {
    Str taken = {scanner->rest.data, size};
    scanner->rest = str_from(scanner->rest, size);
    return taken;
}

static void take_literal(Scanner *scanner) {
    char quote[] = {scanner->rest.data[0], scanner->rest.data[0], scanner->rest.data[0], '\0'};
    bool is_long = str_starts(scanner->rest, quote);
    const char *end = is_long ? quote : quote + 2;
    str_skip(&scanner->rest, end);
    size_t size = 0;
    for (Str rest = scanner->rest; size < rest.size && !str_starts(str_from(rest, size), end) &&
                                   (is_long || rest.data[size] != '\n');)
        size += rest.data[size] == '\\' && size + 1 < rest.size ? 2 : 1;
    Literal literal = {take(scanner, size), scanner->keyword};
    if (str_skip(&scanner->rest, end))
        arena_push(scanner->arena, &scanner->current.literals, literal);
}

static void end_statement(Scanner *scanner) {
    if (scanner->current.literals.count)
        arena_push(scanner->arena, &scanner->done, scanner->current);
    scanner->current = (Statement){.assigned = str(""), .callee = str("")};
    scanner->keyword = str("");
}

static void take_punctuation(Scanner *scanner) {
    char c = take(scanner, 1).data[0];
    Statement *current = &scanner->current;
    if (c == '(' && !scanner->depth && !current->callee.size)
        current->callee = scanner->word;
    if (c == '(' || c == '[' || c == '{')
        scanner->depth++;
    else if (c == ')' || c == ']' || c == '}')
        scanner->depth -= scanner->depth > 0;
    else if (c == '=' && scanner->depth <= 1 && !str_skip(&scanner->rest, "="))
        *(scanner->depth ? &scanner->keyword : &current->assigned) = scanner->word;
    else if (c == ',' && scanner->depth == 1)
        scanner->keyword = str("");
    else if (c == '\n' && !scanner->depth)
        end_statement(scanner);
    if (!isspace((unsigned char)c))
        scanner->word = str("");
}

Statements starlark_scan(Str source, Arena *arena) {
    Scanner scanner = {.rest = source, .word = str(""), .arena = arena};
    end_statement(&scanner);
    while (scanner.rest.size) {
        Str rest = scanner.rest;
        size_t name = 0;
        while (name < rest.size && is_name_character(rest.data[name]))
            name++;
        if (name)
            scanner.word = take(&scanner, name);
        else if (rest.data[0] == '"' || rest.data[0] == '\'')
            take_literal(&scanner);
        else if (rest.data[0] == '#')
            take(&scanner, str_cut(&rest, '\n').size);
        else
            take_punctuation(&scanner);
    }
    end_statement(&scanner);
    return scanner.done;
}

Str statement_argument(const Statement *statement, const char *keyword) {
    vec_each (literal, &statement->literals)
        if (str_is(literal->keyword, keyword))
            return literal->text;
    return str("");
}

bool statement_quotes(const Statement *statement, Str text) {
    vec_each (literal, &statement->literals)
        if (str_equal(literal->text, text))
            return true;
    return false;
}
