// Looking at a system's files. This is the only step that runs on the system itself, which for a
// container means in the relay. It keeps nothing, and takes questions and gives answers as bytes,
// so that they can cross a socket.
//
// A question is a verb and then words, each followed by a NUL:
//
//   SURVEY_LIST PART...   the answer has a SurveyFile for each file, and an empty one after each
//   part SURVEY_HASH PATH...   the answer has eight bytes for each file
//
// Listing takes one stat for each file. Hashing reads it, so the asker remembers each hash under
// the file's version, and asks only for those that are new.
#ifndef BZWHY_SYSTEM_SURVEY_H
#define BZWHY_SYSTEM_SURVEY_H

#include <stdint.h>

#include "bzwhy/base/text.h"

enum { SURVEY_LIST = 'L', SURVEY_HASH = 'H' };

// A part is a set of files. Its name is one of these letters, and for some an argument. Results are
// stored with these names, so a letter's meaning must not change.
enum {
    PART_FILE = 'f',     // PATH; empty if there is no such file
    PART_FOLDER = 'd',   // PATH: what lies directly in it
    PART_TREE = 't',     // PATH: all that lies below it
    PART_PREFIX = 'b',   // PATH: a folder of programs, with the libraries and modules beside it
    PART_COMPILER = 'c', // PROGRAM:PATH_VARIABLE: all that the program runs in order to compile
    // What lies in the usual places.
    PART_PROGRAMS = 'P',
    PART_LIBRARIES = 'L',
    PART_HEADERS = 'H',
    PART_MODULES = 'M', // of interpreters
};

// The folders of PART_PROGRAMS.
#define SURVEY_PROGRAM_FOLDERS "/usr/bin /usr/sbin /bin /sbin /usr/local/bin /usr/local/sbin"

enum {
    VERSION_UNSETTLED, // it could change again without getting another version
    VERSION_OF_FOLDER, // of which only the name counts
};

typedef struct {
    Str path;         // followed by a NUL
    uint64_t version; // differs once the file was written or replaced
    int64_t changed;  // when that last happened, in microseconds since 1970; 0 if unknown
} SurveyFile;

// In a container, the libraries in each mounted or top-level folder count too. On a host, looking
// there could wait for a network.
void survey_answer(Str question, bool is_container, Text *answer);

// These take from the front of an answer, and return false if it is cut short.
bool survey_take_file(Str *answer, SurveyFile *file);
bool survey_take_number(Str *answer, uint64_t *number);

void survey_add_file(Text *answer, SurveyFile file);
void survey_add_number(Text *answer, uint64_t number);

#endif
