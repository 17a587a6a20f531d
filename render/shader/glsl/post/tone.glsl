// Curves from exposed light to what a display can show, both linear.

vec3 tone_map(vec3 color)
{
#if defined(ACES) // Stephen Hill's fit of the reference and output transforms.
    const mat3 into = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566,
                           0.83777);
    const mat3 back = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367,
                           -0.00605, 1.07602);
    vec3 v = into * color / 0.6; // Without this, mid grey would be much darker than in the others.
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    return clamp(back * v, 0.0, 1.0);
#elif defined(AGX) // Troy Sobotka's, by Benjamin Wrensch's polynomial.
    const mat3 inset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224,
                            0.079166, 0.879143);
    const float darkest = -12.47393, brightest = 4.026069; // In stops.
    vec3 x = clamp((log2(max(inset * color, 1e-10)) - darkest) / (brightest - darkest), 0.0, 1.0);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(inverse(inset) * x, 0.0, 1.0), vec3(2.2));
#elif defined(REINHARD)
    return color / (1.0 + color);
#elif defined(TONE_MAPPED)
    // Khronos PBR Neutral: takes away the 4% that every dielectric reflects, leaves the colour alone
    // up to a knee, and past that squeezes the peak towards one while paling it.
    const float reflectance = 0.04, knee = 0.8 - reflectance, headroom = 1.0 - knee, paling = 0.15;
    float low = min(min(color.r, min(color.g, color.b)), 2.0 * reflectance);
    color -= low - low * low / (4.0 * reflectance);
    float peak = max(max(color.r, max(color.g, color.b)), knee);
    float squeezed = 1.0 - headroom * headroom / (peak + headroom - knee);
    return mix(vec3(squeezed), color * squeezed / peak, 1.0 / (paling * (peak - squeezed) + 1.0));
#else
    return min(color, 1.0);
#endif
}
