version: 1
compute: sky_harmonics.comp
