// A terrain's height map, and its metres along each axis.
material uniform sampler2D vela_heights;
material uniform vec3 terrain_size;
// A layer's lowest and highest, its least slope, and the repeats in a metre.
material uniform vec4 terrain_place0, terrain_place1, terrain_place2, terrain_place3;
