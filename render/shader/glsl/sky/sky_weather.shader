version: 1
compute: sky_weather.comp
