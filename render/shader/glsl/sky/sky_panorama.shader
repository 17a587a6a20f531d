version: 1
compute: sky_panorama.comp
