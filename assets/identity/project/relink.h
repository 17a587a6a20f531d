/* Giving files the new paths of what they refer to, through their importers. USD layers, which also
 * remember UUIDs, are seen to by usd/links. */
#ifndef VELA_ASSETS_IDENTITY_PROJECT_RELINK_H
#define VELA_ASSETS_IDENTITY_PROJECT_RELINK_H

#include "assets/identity/project/transfer.h"

/* After a move or a copy, while the graph still has the paths and links of before. A file that
 * cannot be rewritten is reported, and stays as it was. Returns whether any has changed. */
bool vela_relink_files(vela_assets *assets, const vela_transfer *transfer);

#endif
