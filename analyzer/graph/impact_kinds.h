// What each vertex of an Impact does with a Flow.
#ifndef BZWHY_GRAPH_IMPACT_KINDS_H
#define BZWHY_GRAPH_IMPACT_KINDS_H

typedef enum {
    VERTEX_SET,            // passes it on
    VERTEX_FILE,           // counts for whoever declares it
    VERTEX_HEADER,         // a file that counts for a compile only if that read it
    VERTEX_GROUP,          // files that compiles read
    VERTEX_ACTION,         // reads all that it declares
    VERTEX_COMPILE,        // reads its groups
    VERTEX_UNKNOWN_COMPILE // reads its main source, and we do not know what else
} VertexKind;

#endif
