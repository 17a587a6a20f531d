version: 1
compute: sky_faces.comp
