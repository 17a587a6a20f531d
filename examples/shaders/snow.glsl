// Lays snow on whatever faces up.

frame uniform float weather_snow;                    // "/weather/snow" in the value graph.
material uniform vec3 snow_color = vec3(0.9, 0.95, 1.0);
instance uniform float shelter;                      // Each node may have its own.

#pragma module fragment
void lay_snow(in vec3 surface_normal, in vec3 world_position, inout vec4 base_color,
              inout float roughness, inout float metallic)
{
    float drift = 0.06 * sin(17.0 * world_position.x) * sin(13.0 * world_position.z);
    float edge = 1.1 - weather_snow * (1.0 - shelter) + drift;
    float cover = smoothstep(edge - 0.03, edge + 0.03, surface_normal.y);
    base_color.rgb = mix(base_color.rgb, snow_color, cover);
    roughness = mix(roughness, 0.9, cover);
    metallic *= 1.0 - cover;
}
