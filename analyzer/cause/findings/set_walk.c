// Lists the files below sets, visiting what several sets share only once.
#include "findings.h"

void set_walk_restart(SetWalk *walk, const Run *run) {
    walk->run = run;
    walk->stamp++;
}

const Indexes *set_walk_files(SetWalk *walk, uint32_t root) {
    const Run *run = walk->run;
    walk->files.count = 0;
    vec_push(&walk->stack, root);
    while (walk->stack.count) {
        uint32_t index = vec_pop(&walk->stack);
        if (!indexes_visit(&walk->seen, index, walk->stamp))
            continue;
        const FileSet *set = &run->sets.items[index];
        vec_each (member, &set->sets)
            vec_push(&walk->stack, *member);
        vec_each (tree, &set->trees)
            vec_push(&walk->stack, run->trees.items[*tree].files);
        vec_each (file, &set->files)
            vec_push(&walk->files, *file);
    }
    return &walk->files;
}

void set_walk_close(SetWalk *walk) {
    vec_close(&walk->seen);
    vec_close(&walk->stack);
    vec_close(&walk->files);
}
