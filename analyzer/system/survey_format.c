// Numbers are little-endian, as the two sides may be different machines.
#include "bzwhy/system/survey.h"

void survey_add_number(Text *answer, uint64_t number) {
    char bytes[sizeof number];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(number >> 8 * i);
    text_add(answer, (Str){bytes, sizeof bytes});
}

bool survey_take_number(Str *answer, uint64_t *number) {
    *number = 0;
    if (answer->size < sizeof *number)
        return false;
    for (size_t i = 0; i < sizeof *number; i++)
        *number |= (uint64_t)(unsigned char)answer->data[i] << 8 * i;
    *answer = str_from(*answer, sizeof *number);
    return true;
}

void survey_add_file(Text *answer, SurveyFile file) {
    survey_add_number(answer, file.version);
    survey_add_number(answer, (uint64_t)file.changed);
    text_add(answer, file.path);
    text_add_char(answer, '\0');
}

bool survey_take_file(Str *answer, SurveyFile *file) {
    uint64_t changed;
    if (!survey_take_number(answer, &file->version) || !survey_take_number(answer, &changed) ||
        !memchr(answer->data, '\0', answer->size))
        return false;
    file->changed = (int64_t)changed;
    file->path = str_cut(answer, '\0');
    return true;
}
