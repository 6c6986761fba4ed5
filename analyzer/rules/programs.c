#include "bzwhy/rules/programs.h"

#include <ctype.h>

// The word after one of these is a command too.
static const char INTRODUCERS[] =
    "if then else elif while until do exec env xargs time nice command which ! {";

static const char EVERYWHERE[] =
    "fi done esac case for in function local export set unset source return exit shift trap eval "
    "read cd pwd echo printf test true false umask wait break continue declare readonly pushd popd "
    "awk basename bash cat chmod cmp comm cp cut date dd diff dirname du expr find grep gzip "
    "gunzip "
    "head hostname id install ln ls md5sum mkdir mktemp mv od paste readlink realpath rm rmdir sed "
    "seq sh sha1sum sha256sum sleep sort stat tail tar tee touch tr uname uniq wc whoami";

static bool is_foreign(Str word) {
    for (size_t i = 0; i < word.size; i++)
        if (!isalnum((unsigned char)word.data[i]) && !strchr("_-+.", word.data[i]))
            return false;
    return word.size && isalpha((unsigned char)word.data[0]) && !str_is_one_of(word, EVERYWHERE);
}

// Quotes are part of the word, except that a command inside double quotes ends it.
static const char *skip_word(const char *at) {
    for (char quote = 0; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (quote != '\'' && (*at == '`' || (*at == '(' && (!quote || at[-1] == '$'))))
            break;
        else if (quote ? *at == quote : *at == '\'' || *at == '"')
            quote = (char)(quote ? 0 : *at);
        else if (!quote && strchr(" \t\n;|&)", *at))
            break;
    }
    return at;
}

static Str find_in_script(const char *at) {
    for (bool expects_command = true; *at;) {
        const char *end = skip_word(at);
        Str word = {at, (size_t)(end - at)};
        if (!word.size)
            expects_command = *at == ')' ? false : expects_command || !strchr(" \t", *at);
        else if (expects_command && !str_is_one_of(word, INTRODUCERS) && !str_contains(word, "=")) {
            if (is_foreign(word))
                return word;
            expects_command = false;
        }
        at = word.size ? end : at + 1;
    }
    return str("");
}

Str spawn_foreign_program(const Run *run, const Spawn *spawn) {
    const List *args = &spawn->args;
    Str program = args->count ? run_str(run, args->items[0]) : str("");
    if (is_foreign(program))
        return program;
    if (args->count > 1 && str_ends(program, "/env") && is_foreign(run_str(run, args->items[1])))
        return run_str(run, args->items[1]);
    bool runs_script =
        args->count > 2 && str_ends(program, "sh") && str_is(run_str(run, args->items[1]), "-c");
    return runs_script ? find_in_script(run_text(run, args->items[2])) : str("");
}
