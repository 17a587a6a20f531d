version: 1
compute: sky_blur.comp
