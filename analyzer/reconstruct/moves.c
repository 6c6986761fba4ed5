// Where an output was before an option or a transition moved it.
#include "baselines.h"

// The folder of another mode can be told by its name, if nothing is left in it.
static Id in_mode(const Run *run, Str path, Str then) {
    Str mode = configuration_mode(path_configuration(path));
    if (!mode.size || str_equal(mode, then))
        return 0;
    const char *at = memmem(path.data + strlen("bazel-out/"), path.size - strlen("bazel-out/"),
                            mode.data, mode.size);
    Text moved = {0};
    text_printf(&moved, "%.*s%.*s%s", (int)(at - path.data), path.data, STR_ARG(then),
                at + mode.size);
    Id id = pool_intern(run->pool, text_str(&moved));
    text_close(&moved);
    return id;
}

Id moves_find_old_place(const Comparing *comparing, uint32_t spawn, const Earlier *earlier) {
    Str mode = comparing->all->builds.items[earlier->index].mode;
    uint32_t output = comparing->works.items[spawn].output;
    uint32_t twin =
        output == NONE ? NONE : matching_find_twin(comparing->all, comparing->build, output, mode);
    Str path = twin == NONE ? str("") : output_path(comparing->all, twin);
    if (str_equal(configuration_mode(path_configuration(path)), mode))
        return pool_intern(comparing->run->pool, path);
    return in_mode(comparing->run,
                   run_str(comparing->run, comparing->run->spawns.items[spawn].outputs.items[0]),
                   mode);
}
