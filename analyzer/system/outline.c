// Which system files stand behind a command.
#include "bzwhy/base/proto.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/system/footprint.h"
#include "bzwhy/system/survey.h"

#define HEADER_FLAGS "-I -iquote -isystem -idirafter"
#define HEADER_VARIABLES "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH"
#define LIBRARY_VARIABLES "LD_LIBRARY_PATH LIBRARY_PATH PKG_CONFIG_PATH"
#define SOURCE_ENDINGS ".c .cc .cpp .cxx .C .cu .m .mm .h .S"
#define SYSTEM_FOLDERS "/usr/ /opt/ /lib/ /lib64/"
// Actions write here more often than they read.
#define SCRATCH_FOLDERS "/tmp/ /var/ /run/ /dev/ /proc/ /sys/ /private/"

enum { PART_LIMIT = 500 };

typedef enum { ACTION_COMPILE, ACTION_LINK, ACTION_OTHER } ActionKind;

typedef struct {
    const Reapi__Command *command;
    ActionKind kind;
    VEC(ProtobufCBinaryData) parts, header_folders;
    Arena *arena;
} Outline;

static Str argument_at(const Reapi__Command *command, size_t index) {
    return index < command->n_arguments ? proto_str(command->arguments[index]) : str("");
}

static Str variable_of(const Reapi__Command *command, const char *name, const char *otherwise) {
    for (size_t i = 0; i < command->n_environment; i++)
        if (str_is(proto_str(command->environment[i]->name), name))
            return proto_str(command->environment[i]->value);
    return str(otherwise);
}

// Under -MMD the file would leave out the system's headers.
static const Reapi__Digest *find_dependency_file(const Reapi__Command *command,
                                                 const Reapi__ActionResult *result) {
    Str path = str("");
    bool is_whole = false;
    for (size_t i = 0; i < command->n_arguments; i++) {
        Str argument = argument_at(command, i);
        if (str_is(argument, "-MMD"))
            return NULL;
        is_whole |= str_is(argument, "-MD");
        if (str_skip(&argument, "-MF"))
            path = argument.size ? argument : argument_at(command, i + 1);
    }
    for (size_t i = 0; is_whole && i < result->n_files; i++)
        if (str_equal(proto_str(result->files[i]->path), path))
            return result->files[i]->digest;
    return NULL;
}

static bool is_link(const Reapi__Command *command, const Reapi__ActionResult *result) {
    bool links = str_ends_one_of(argument_at(command, 0),
                                 "/ar -ar /cc /c++ /ld gcc g++ clang clang++ /cc_wrapper.sh");
    for (size_t i = 0; links && i < command->n_arguments; i++)
        links = !str_is_one_of(argument_at(command, i), "-c -E -S -x") &&
                !str_ends_one_of(argument_at(command, i), SOURCE_ENDINGS);
    for (size_t i = 0; links && i < result->n_files; i++)
        links = !str_ends_one_of(proto_str(result->files[i]->path), ".o .d .i .ii .s .pcm");
    return links;
}

static void add_part(Outline *outline, char kind, Str argument) {
    char *name = arena_printf(outline->arena, "%c%.*s", kind, STR_ARG(argument));
    vec_each (part, &outline->parts)
        if (str_is(proto_str(*part), name))
            return;
    if (outline->parts.count < PART_LIMIT)
        vec_push(&outline->parts, (ProtobufCBinaryData){strlen(name), (uint8_t *)name});
}

static bool is_absolute(Str path) {
    return path.size > 1 && path.data[0] == '/' && path.data[1] != '/';
}

static void add_header_folder(Outline *outline, Str folder) {
    if (is_absolute(folder) && outline->kind == ACTION_OTHER)
        add_part(outline, PART_TREE, folder);
    else if (is_absolute(folder) && outline->kind == ACTION_COMPILE)
        vec_push(&outline->header_folders,
                 (ProtobufCBinaryData){folder.size, (uint8_t *)folder.data});
}

static void add_program_folder(Outline *outline, Str folder) {
    // WSL puts Windows on the PATH, where each stat takes a millisecond.
    bool is_windows = str_starts(folder, "/mnt/") && folder.size > 6 && folder.data[6] == '/';
    if (is_absolute(folder) && !is_windows && !str_is_one_of(folder, SURVEY_PROGRAM_FOLDERS))
        add_part(outline, PART_PREFIX, folder);
}

static bool skip_one_of(Str *word, const char *flags) {
    for (Str rest = str(flags); rest.size;) {
        Str flag = str_cut(&rest, ' ');
        if (str_starts_str(*word, flag)) {
            *word = str_from(*word, flag.size);
            return true;
        }
    }
    return false;
}

static void add_word(Outline *outline, Str previous, Str word) {
    bool compiles = outline->kind == ACTION_COMPILE;
    if (str_is_one_of(previous, HEADER_FLAGS) || skip_one_of(&word, HEADER_FLAGS)) {
        add_header_folder(outline, word);
    } else if (str_is_one_of(previous, "-L -B") || skip_one_of(&word, "-L -B")) {
        if (is_absolute(word) && !compiles)
            add_part(outline, PART_FOLDER, word);
    } else if (is_absolute(word) && !str_starts_one_of(word, SCRATCH_FOLDERS) &&
               !str_is_one_of(path_directory(word), SURVEY_PROGRAM_FOLDERS)) {
        bool may_be_folder = !compiles && str_starts_one_of(word, SYSTEM_FOLDERS);
        add_part(outline, may_be_folder ? PART_FOLDER : PART_FILE, word);
    }
}

// An argument may be a whole script.
static void add_words(Outline *outline, Str *previous, Str text) {
    static const char breaks[] = " \t\n\"'`=,;:()<>|&@";
    for (size_t start = 0, end = 0; end <= text.size; end++) {
        if (end < text.size && !strchr(breaks, text.data[end]))
            continue;
        if (end > start) {
            Str word = {text.data + start, end - start};
            add_word(outline, *previous, word);
            *previous = word;
        }
        start = end + 1;
    }
}

static void add_variable(Outline *outline, Str name, Str value) {
    bool compiles = outline->kind == ACTION_COMPILE;
    if (str_is_one_of(name, HEADER_VARIABLES)) {
        while (value.size)
            add_header_folder(outline, str_cut(&value, ':'));
    } else if (str_is_one_of(name, LIBRARY_VARIABLES)) {
        while (value.size && !compiles)
            add_word(outline, str("-L"), str_cut(&value, ':'));
    } else if (!str_is(name, "PATH")) {
        add_words(outline, &(Str){"", 0}, value);
    }
}

static void add_usual_parts(Outline *outline) {
    Str program = argument_at(outline->command, 0);
    Str path = variable_of(outline->command, "PATH", ENVIRONMENT_STRICT_PATH);
    if (outline->kind != ACTION_OTHER)
        add_part(outline, PART_COMPILER,
                 str(arena_printf(outline->arena, "%.*s:%.*s", STR_ARG(program), STR_ARG(path))));
    if (outline->kind == ACTION_COMPILE)
        return;
    add_part(outline, PART_PROGRAMS, str(""));
    add_part(outline, PART_LIBRARIES, str(""));
    if (outline->kind == ACTION_OTHER) {
        add_part(outline, PART_HEADERS, str(""));
        add_part(outline, PART_MODULES, str(""));
    }
    if (str_ends(path_directory(program), "/bin"))
        add_program_folder(outline, path_directory(program));
    else if (is_absolute(program))
        add_part(outline, PART_FILE, program);
    while (path.size)
        add_program_folder(outline, str_cut(&path, ':'));
}

static System__Footprint *make_footprint(const Outline *outline,
                                         const Reapi__Digest *dependency_file) {
    Arena *arena = outline->arena;
    System__Footprint *footprint = arena_alloc(arena, sizeof *footprint);
    system__footprint__init(footprint);
    footprint->parts = (System__Part **)arena_alloc(arena, outline->parts.count * sizeof(void *));
    vec_each (name, &outline->parts) {
        System__Part part = SYSTEM__PART__INIT;
        part.name = *name;
        footprint->parts[footprint->n_parts++] = arena_copy(arena, &part, sizeof part);
    }
    if (!dependency_file)
        return footprint;
    System__Headers headers = SYSTEM__HEADERS__INIT;
    headers.dependency_file = dependency_file->hash;
    headers.n_folders = outline->header_folders.count;
    headers.folders = arena_copy(arena, outline->header_folders.items,
                                 headers.n_folders * sizeof *headers.folders);
    footprint->headers = arena_copy(arena, &headers, sizeof headers);
    return footprint;
}

System__Footprint *footprint_outline(const Reapi__Command *command,
                                     const Reapi__ActionResult *result, Arena *arena) {
    const Reapi__Digest *dependency_file = find_dependency_file(command, result);
    Outline outline = {command, .arena = arena};
    outline.kind = dependency_file            ? ACTION_COMPILE
                   : is_link(command, result) ? ACTION_LINK
                                              : ACTION_OTHER;
    add_usual_parts(&outline);
    Str previous = str("");
    for (size_t i = 1; i < command->n_arguments; i++)
        add_words(&outline, &previous, argument_at(command, i));
    for (size_t i = 0; i < command->n_environment; i++)
        add_variable(&outline, proto_str(command->environment[i]->name),
                     proto_str(command->environment[i]->value));
    System__Footprint *footprint = make_footprint(&outline, dependency_file);
    vec_close(&outline.parts);
    vec_close(&outline.header_folders);
    return footprint;
}
