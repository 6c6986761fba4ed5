#include "bzwhy/base/memory.h"
#include "bzwhy/graph/graph.h"

// Set on a stack entry once what it depends on has been pushed.
#define OPENED 0x80000000U

// The slowest chain that leads to a vertex.
typedef struct {
    int64_t millis;
    uint32_t last; // its final node + 1, or 0 if it is empty
} Lead;

typedef struct {
    const Graph *graph;
    const int64_t *millis;
    Lead *leads;
    uint32_t *previous; // for each node, + 1
} Walk;

static void close_vertex(Walk *walk, uint32_t vertex) {
    const Edges *inputs = &walk->graph->inputs;
    Lead lead = {0};
    for (uint32_t at = inputs->first[vertex]; at; at = inputs->links.items[at - 1].next) {
        Lead other = walk->leads[inputs->links.items[at - 1].to];
        lead = other.millis && other.millis >= lead.millis ? other : lead;
    }
    if (vertex < walk->graph->nodes.count && walk->millis[vertex] >= 0) {
        walk->previous[vertex] = lead.last;
        lead = (Lead){lead.millis + walk->millis[vertex], vertex + 1};
    }
    walk->leads[vertex] = lead;
}

// A cycle, which only a damaged log has, is cut where the walk closes it.
static void close_all(Walk *walk) {
    const Edges *inputs = &walk->graph->inputs;
    Indexes stack = {0}, seen = {0};
    for (uint32_t node = 0; node < walk->graph->nodes.count; node++) {
        vec_push(&stack, node);
        while (stack.count) {
            uint32_t vertex = vec_pop(&stack);
            if (vertex & OPENED) {
                close_vertex(walk, vertex & ~OPENED);
            } else if (indexes_visit(&seen, vertex, 1)) {
                vec_push(&stack, vertex | OPENED);
                for (uint32_t at = inputs->first[vertex]; at; at = inputs->links.items[at - 1].next)
                    vec_push(&stack, inputs->links.items[at - 1].to);
            }
        }
    }
    vec_close(&stack);
    vec_close(&seen);
}

int64_t graph_longest_chain(const Graph *graph, const int64_t *millis, Indexes *chain) {
    Walk walk = {graph, millis, memory_alloc(graph->vertex_count, sizeof(Lead)),
                 memory_alloc(graph->nodes.count, sizeof(uint32_t))};
    close_all(&walk);
    Lead longest = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        longest = walk.leads[i].millis > longest.millis ? walk.leads[i] : longest;
    Indexes backwards = {0};
    for (uint32_t at = longest.last; at; at = walk.previous[at - 1])
        vec_push(&backwards, at - 1);
    while (backwards.count)
        vec_push(chain, vec_pop(&backwards));
    vec_close(&backwards);
    free(walk.leads);
    free(walk.previous);
    return longest.millis;
}
