#include "instead.h"

static void add_masked_word(Text *line, Secrets *secrets, const char *name, const char *word) {
    Text masked = {0}, quoted = {0};
    secrets_mask(secrets, str(name), str(word), &masked);
    text_add_shell_word(&quoted, text_str(&masked).data);
    text_printf(line, "%s%s%s%s", line->size ? " " : "", name, *name ? "=" : "", quoted.data);
    text_close(&masked);
    text_close(&quoted);
}

void say_variables(Text *line, Secrets *secrets, const Variables *variables) {
    vec_each (variable, variables) {
        if (variable->value)
            continue;
        text_add(line, str(line->size ? " -u" : "env -u"));
        text_add_shell_word(line, variable->name);
    }
    vec_each (variable, variables)
        if (variable->value)
            add_masked_word(line, secrets, variable->name, variable->value);
}

const char *say_instead(const Prediction *prediction, const Invocation *invocation,
                        const char *launcher, Secrets *secrets, Arena *arena) {
    Text line = {0};
    say_variables(&line, secrets, &prediction->instead.variables);
    text_printf(&line, "%s%s", line.size ? " " : "", launcher);
    vec_each (word, &prediction->instead.words) {
        Str mode = str(*word);
        if (str_skip(&mode, "--compilation_mode="))
            text_add_shell_word(&line, "-c");
        add_masked_word(&line, secrets, "", mode.data);
    }
    bool negative = false;
    vec_each (target, &invocation->targets)
        negative |= **target == '-';
    if (negative)
        text_add_shell_word(&line, "--");
    vec_each (target, &invocation->targets)
        text_add_shell_word(&line, *target);
    if (!negative && invocation->program_arguments.count)
        text_add_shell_word(&line, "--");
    vec_each (argument, &invocation->program_arguments)
        add_masked_word(&line, secrets, "", *argument);
    return text_finish(&line, arena);
}
