/* The particles that effects throw out. Those that last, such as fires, are set in the prefabs. */
#ifndef BURSTS_H
#define BURSTS_H

#include <vela/vela.h>

extern const vela_emitter BURST_DUST, BURST_SPARKS, BURST_PETALS, BURST_SPRAY, BURST_GLOOM,
    BURST_FIREWORK;

#endif
