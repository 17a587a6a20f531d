// A terrain's height map, and its metres along each axis.
material uniform sampler2D terrain_heights;
material uniform vec3 terrain_size;
