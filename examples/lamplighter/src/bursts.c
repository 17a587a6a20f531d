#include "bursts.h"

const vela_emitter BURST_DUST = {
    .shape = VELA_EMITTER_RING,
    .radius = 0.15f,
    .lifetime = 0.55f,
    .lifetime_variation = 0.4f,
    .speed = 1.6f,
    .speed_variation = 0.6f,
    .gravity = {0, 1.5f, 0},
    .drag = 4,
    .spin = 2,
    .size = 0.2f,
    .end_size = 0.55f,
    .color = {0.8f, 0.6f, 0.42f, 0.45f},
    .billow = 1,
    .softness = -1,
};

const vela_emitter BURST_SPARKS = {
    .radius = 0.15f,
    .lifetime = 0.6f,
    .lifetime_variation = 0.5f,
    .speed = 5,
    .speed_variation = 0.6f,
    .gravity = {0, 2, 0},
    .drag = 4,
    .size = 0.06f,
    .color = {6, 2.4f, 0.4f, 1},
    .end_color = {3, 0.4f, 0.03f, 1},
    .additive = true,
    .stretch = 0.05f,
};

const vela_emitter BURST_PETALS = {
    .radius = 0.3f,
    .lifetime = 0.8f,
    .lifetime_variation = 0.4f,
    .speed = 3,
    .speed_variation = 0.5f,
    .gravity = {0, 3, 0},
    .drag = 3,
    .size = 0.16f,
    .end_size = 0.04f,
    .color = {4, 0.25f, 0.4f, 1},
};

const vela_emitter BURST_SPRAY = {
    .shape = VELA_EMITTER_DISC,
    .radius = 0.4f,
    .lifetime = 0.9f,
    .lifetime_variation = 0.4f,
    .direction = {0, 1, 0},
    .spread = 0.45f,
    .speed = 6,
    .speed_variation = 0.6f,
    .gravity = {0, -12, 0},
    .size = 0.2f,
    .size_variation = 0.6f,
    .color = {0.9f, 1, 1, 0.8f},
    .stretch = 0.03f,
};

const vela_emitter BURST_GLOOM = {
    .radius = 0.4f,
    .lifetime = 0.9f,
    .lifetime_variation = 0.4f,
    .speed = 3,
    .speed_variation = 0.5f,
    .gravity = {0, 3, 0},
    .drag = 4,
    .spin = 2,
    .size = 0.5f,
    .end_size = 0.9f,
    .color = {0.07f, 0.02f, 0.16f, 0.9f},
    .billow = 1,
};

const vela_emitter BURST_FIREWORK = {
    .radius = 0.3f,
    .lifetime = 2.2f,
    .lifetime_variation = 0.6f,
    .direction = {0, 1, 0},
    .spread = 1.5f,
    .speed = 11,
    .speed_variation = 0.7f,
    .gravity = {0, -4, 0},
    .drag = 1.5f,
    .size = 0.07f,
    .color = {6, 2.4f, 0.3f, 1},
    .end_color = {3, 0.3f, 0.03f, 1},
    .additive = true,
    .stretch = 0.08f,
};
