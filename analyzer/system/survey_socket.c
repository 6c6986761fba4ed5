#include "bzwhy/system/survey_socket.h"

#include <errno.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/system/survey.h"

// About 600,000 files.
enum { MESSAGE_LIMIT = 64 << 20 };

bool survey_socket_send(int fd, Str message) {
    Text framed = {0};
    survey_add_number(&framed, message.size);
    text_add(&framed, message);
    bool ok = files_write_all(fd, framed.data, framed.size);
    text_close(&framed);
    return ok;
}

static bool read_exactly(int fd, size_t size, Text *bytes) {
    text_truncate(bytes, 0);
    text_reserve(bytes, size);
    while (bytes->size < size) {
        ssize_t got = read(fd, bytes->data + bytes->size, size - bytes->size);
        if (got > 0)
            text_truncate(bytes, bytes->size + (size_t)got);
        else if (got == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool survey_socket_receive(int fd, Text *message) {
    uint64_t size;
    if (!read_exactly(fd, sizeof size, message))
        return false;
    Str head = text_str(message);
    return survey_take_number(&head, &size) && size <= MESSAGE_LIMIT &&
           read_exactly(fd, (size_t)size, message);
}

void survey_socket_serve(int fd) {
    Text question = {0}, answer = {0};
    while (survey_socket_send(fd, text_str(&answer)) && survey_socket_receive(fd, &question)) {
        text_truncate(&answer, 0);
        survey_answer(text_str(&question), true, &answer);
    }
    text_close(&question);
    text_close(&answer);
}
