// Options that take a secret as the next word. A short one such as -p does so only for some
// programs.
#include <ctype.h>

#include "bzwhy/base/memory.h"
#include "secret_parts.h"

enum { LONGEST_PROGRAM = 12 };

typedef struct SecretProgram {
    const char *names;    // or subcommands
    const char *secret;   // options that take a secret
    const char *attached; // the same, with no space between
    const char *account;  // options that take USER:SECRET
    bool takes_names;     // as in "set NAME SECRET"
} SecretProgram;

// The first is for any program that is not listed.
static const SecretProgram PROGRAMS[] = {
    {"", "", "", "-u --user --proxy-user", false},
    {"curl", "", "", "-u --user -U --proxy-user -E --cert", false},
    {"http https xh", "", "", "-a", false},
    // Of docker, podman, helm, az, oc and many more, and in a .netrc file.
    {"login", "-p", "", "", true},
    {"set setenv define ENV", "", "", "", true},
    {"sshpass", "-p", "-p", "", false},
    {"mysql mysqldump mysqladmin mariadb 7z 7za rar unrar", "", "-p", "", false},
    {"mongo mongosh mongodump mongorestore twine cqlsh", "-p", "", "", false},
    {"zip unzip sqlcmd bcp ipmitool", "-P", "", "", false},
    {"redis-cli", "-a", "", "", false},
    {"ldapsearch ldapadd ldapmodify", "-w", "", "", false},
    {"openssl", "-k -K", "", "", false},
    {"ssh-keygen", "-N -P", "", "", false},
    {"security", "-p -P -w", "", "", false},
    {"signtool", "/p", "", "", false},
    // Their -p is a port, and their -u a user and group.
    {"ssh scp docker podman nerdctl", "", "", "", false},
};

static const SecretProgram *find_program(Str word) {
    if (word.size > LONGEST_PROGRAM || memchr(word.data, '.', word.size))
        return NULL;
    for (size_t i = 1; i < COUNT_OF(PROGRAMS); i++)
        if (str_is_one_of(word, PROGRAMS[i].names))
            return &PROGRAMS[i];
    return NULL;
}

static const SecretProgram *program_of(const SecretCommand *command) {
    return command->program ? command->program : PROGRAMS;
}

// --no-password and -lsecret take nothing.
static bool may_take_value(Str option) {
    return !str_starts_one_of(option, "-D -U -I -L -f -W -l --no- --no_ --ask- --use- --with- "
                                      "--without- --enable- --disable- --skip- --show-");
}

void secret_command_add(SecretCommand *command, Str word) {
    const SecretProgram *program = program_of(command);
    bool is_option = str_starts(word, "-");
    command->wants_account = is_option && str_is_one_of(word, program->account);
    command->wants = NAME_PLAIN;
    if (str_is_one_of(word, program->secret))
        command->wants = NAME_SECRET;
    else if (is_option ? may_take_value(word) : program->takes_names)
        command->wants = (uint8_t)secret_name_kind(word);
    const SecretProgram *named = is_option ? NULL : find_program(word);
    if (named)
        command->program = named;
}

static Str last_word(Str text) {
    Str word = {text.data + text.size, 0};
    while (word.size < text.size && secret_is_word_char(word.data[-1]))
        word = (Str){word.data - 1, word.size + 1};
    return word;
}

SecretCommand secrets_command_of(Str program) {
    return (SecretCommand){.program = find_program(last_word(program))};
}

void secret_command_add_argument(SecretCommand *command, Str argument) {
    Str word = last_word(argument);
    if (word.size == argument.size || str_is(argument, "/p")) {
        secret_command_add(command, argument);
        return;
    }
    command->wants = NAME_PLAIN;
    command->wants_account = false;
    // Other paths are seldom programs: a compiler is given external/curl.
    if (str_ends((Str){argument.data, argument.size - word.size}, "/bin/") && find_program(word))
        command->program = find_program(word);
}

// "8080:80" and "1000:1000" are ports and ids.
static bool is_pair_of_numbers(Str word) {
    size_t colons = 0;
    for (size_t i = 0; i < word.size; i++) {
        colons += word.data[i] == ':';
        if (word.data[i] != ':' && !isdigit((unsigned char)word.data[i]))
            return false;
    }
    return colons > 0;
}

static Str account_password(Str account) {
    Str user = secret_until(account, ":");
    Str password = str_from(account, user.size);
    // An API key goes in the user's place, with no password.
    return str_skip(&password, ":") && !password.size ? user : password;
}

Str secret_command_find(const SecretCommand *command, Str word) {
    Str secret = {word.data, 0};
    const char *attached = program_of(command)->attached;
    if (str_starts(word, "-")) {
        if (*attached && str_skip(&word, attached))
            secret = word;
        else if (command->program && str_starts(str(command->program->account), "-u ") &&
                 str_skip(&word, "-u"))
            secret = account_password(word);
    } else if (command->wants_account) {
        secret = account_password(word);
    } else if (command->wants) {
        // As OpenSSL and apksigner spell a password that is given in place.
        str_skip(&word, "pass:");
        secret = secret_in_value(command->wants, word);
    }
    if (secret.size && (is_pair_of_numbers(word) || secret_is_reference(secret)))
        secret.size = 0;
    return secret;
}
