#include "tar.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "protocol.h"

typedef struct {
    char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8], type, link[100];
    char magic[8], names[64], devices[16], prefix[155], unused[12];
} Header;

enum { BLOCK = sizeof(Header), TAR_EXTENSION = 'x', EXTENSION_LIMIT = 1 << 20 };
enum { ENTRY_LIMIT = 1000 * 1000 };

static const char zeros[BLOCK];

void tar_add(Text *tar, char type, const char *name, Str contents) {
    Header header = {.mode = "0000755", .user = "0", .group = "0", .time = "0", .type = type};
    memcpy(header.magic, "ustar\00000", sizeof header.magic);
    snprintf(header.name, sizeof header.name, "%s", name);
    if (type == TAR_SYMLINK) {
        snprintf(header.link, sizeof header.link, "%.*s", STR_ARG(contents));
        contents.size = 0;
    }
    snprintf(header.size, sizeof header.size, "%011o", (unsigned)contents.size);
    memset(header.checksum, ' ', sizeof header.checksum);
    unsigned sum = 0;
    for (size_t i = 0; i < BLOCK; i++)
        sum += ((const unsigned char *)&header)[i];
    snprintf(header.checksum, sizeof header.checksum, "%06o", sum & 0777777);
    text_add(tar, (Str){(const char *)&header, BLOCK});
    text_add(tar, contents);
    text_add(tar, (Str){zeros, -contents.size % BLOCK});
}

void tar_finish(Text *tar) {
    text_add(tar, (Str){zeros, BLOCK});
    text_add(tar, (Str){zeros, BLOCK});
}

#define FIELD(array) ((Str){array, strnlen(array, sizeof(array))})

// An extended header is a list of "LENGTH KEY=VALUE\n". Empty if the key is absent.
static Str extended(const Unpacker *unpacker, const char *key) {
    for (Str rest = text_str(&unpacker->extension); rest.size;) {
        unsigned long length = strtoul(rest.data, NULL, 10);
        if (!length || length > rest.size)
            break;
        Str record = {rest.data, length - 1};
        rest = str_from(rest, length);
        str_cut(&record, ' ');
        if (str_is(str_cut(&record, '='), key))
            return record;
    }
    return str("");
}

// The entry's path, with the archive's top name replaced by the destination.
static bool place_entry(const Unpacker *unpacker, const Header *header, Text *path) {
    Text name = {0};
    text_add(&name, extended(unpacker, "path"));
    if (!name.size)
        text_printf(&name, "%.*s%s%.*s", STR_ARG(FIELD(header->prefix)),
                    header->prefix[0] ? "/" : "", STR_ARG(FIELD(header->name)));
    Str rest = str(name.data);
    str_cut(&rest, '/');
    text_add(path, str(unpacker->destination));
    bool is_safe = true;
    while (rest.size) {
        Str part = str_cut(&rest, '/');
        is_safe &= !str_is(part, "..");
        text_printf(path, "/%.*s", STR_ARG(part));
    }
    text_close(&name);
    return is_safe;
}

static bool create_entry(Unpacker *unpacker, const Header *header, Error *error) {
    Text path = {0};
    bool ok = place_entry(unpacker, header, &path) || error_set(error, "a name holds \"..\"");
    if (ok && header->type == TAR_DIRECTORY) {
        ok = mkdir(path.data, 0700) == 0 || error_errno(error, "cannot create %s", path.data);
    } else if (ok && header->type == TAR_FILE) {
        unpacker->file = open(path.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        unpacker->has_file = unpacker->file >= 0;
        ok = unpacker->has_file || error_errno(error, "cannot create %s", path.data);
    } else if (ok && header->type == TAR_SYMLINK && unpacker->entries == 1) {
        Str target = extended(unpacker, "linkpath");
        text_add(&unpacker->link, target.size ? target : FIELD(header->link));
    }
    text_close(&path);
    return ok;
}

static void close_file(Unpacker *unpacker) {
    if (unpacker->has_file)
        close(unpacker->file);
    unpacker->has_file = false;
}

static bool begin_entry(Unpacker *unpacker, const Header *header, Error *error) {
    close_file(unpacker);
    char octal[sizeof header->size + 1] = "";
    memcpy(octal, header->size, sizeof header->size);
    Str decimal = extended(unpacker, "size");
    uint64_t size = decimal.size ? strtoull(decimal.data, NULL, 10) : strtoull(octal, NULL, 8);
    unpacker->type = header->type;
    unpacker->left = size;
    unpacker->padding = -size % BLOCK;
    unpacker->entries += header->type != TAR_EXTENSION;
    if (size > RELAY_LOG_LIMIT - unpacker->total || unpacker->entries > ENTRY_LIMIT ||
        (header->type == TAR_EXTENSION && size > EXTENSION_LIMIT))
        return error_set(error, "it holds more than %s or %s", units_bytes(RELAY_LOG_LIMIT).text,
                         units_of(ENTRY_LIMIT, "file").text);
    unpacker->total += size;
    bool ok = header->type == TAR_EXTENSION || create_entry(unpacker, header, error);
    text_truncate(&unpacker->extension, 0);
    return ok;
}

static Str take(Str *bytes, uint64_t *wanted) {
    Str part = {bytes->data, *wanted < bytes->size ? (size_t)*wanted : bytes->size};
    *bytes = str_from(*bytes, part.size);
    *wanted -= part.size;
    return part;
}

bool unpacker_write(Unpacker *unpacker, Str bytes, Error *error) {
    while (bytes.size) {
        Str contents = take(&bytes, &unpacker->left);
        if (unpacker->type == TAR_EXTENSION)
            text_add(&unpacker->extension, contents);
        if (unpacker->has_file && !files_write_all(unpacker->file, contents.data, contents.size))
            return error_errno(error, "cannot write under %s", unpacker->destination);
        take(&bytes, &unpacker->padding);

        Text *block = &unpacker->header;
        text_add(block, take(&bytes, &(uint64_t){BLOCK - block->size}));
        if (block->size < BLOCK)
            break;
        if (memcmp(block->data, zeros, BLOCK) != 0 &&
            !begin_entry(unpacker, (const Header *)block->data, error))
            return false;
        text_truncate(block, 0);
    }
    return true;
}

void unpacker_close(Unpacker *unpacker) {
    close_file(unpacker);
    text_close(&unpacker->link);
    text_close(&unpacker->header);
    text_close(&unpacker->extension);
}
