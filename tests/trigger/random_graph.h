/* Seeded random trigger graphs, made by random edits, of which some are refused. */
#ifndef VELA_TESTS_TRIGGER_RANDOM_GRAPH_H
#define VELA_TESTS_TRIGGER_RANDOM_GRAPH_H

#include <vela/trigger_graph.h>

/* Texts that would be code, or would end a comment or a string, if they were not escaped. */
extern const char *const awkward_texts[];
extern const uint32_t awkward_text_count;

void edit_at_random(vela_trigger_graph *graph, uint64_t *random);
/* A graph in which most nodes run, and which logs what it computes. Its paths are A and B. */
vela_trigger_graph *random_graph(uint64_t seed, uint32_t nodes);

#endif
