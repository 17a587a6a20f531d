/* Where the shaders find their data. The C code includes this file too. */
#define VELA_FRAME_BLOCK 0

#define VELA_WORLDS_BUFFER 0
#define VELA_MATERIALS_BUFFER 1
#define VELA_LIGHTS_BUFFER 2
#define VELA_MOVES_BUFFER 3

#define VELA_SLOT_TEXTURES 0 /* Then one for each other slot of a material. */
#define VELA_SKY_TEXTURE 5
#define VELA_RESPONSE_TEXTURE 6
#define VELA_PASS_TEXTURES 7 /* Then one for each other target that the pass reads. */
