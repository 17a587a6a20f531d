#ifndef VELA_ASSETS_IMPORT_SOUND_H
#define VELA_ASSETS_IMPORT_SOUND_H

#include <vela/assets.h>

/* Registers the type of sounds, and the importer of their files. */
bool vela_sound_importer_register(vela_assets *assets, vela_error *error);

#endif
