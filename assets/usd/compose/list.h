/* List editing, on lists of small numbers: tokens, paths, or places in a table. Each edit takes
 * time in proportion to the list. */
#ifndef VELA_ASSETS_USD_COMPOSE_LIST_H
#define VELA_ASSETS_USD_COMPOSE_LIST_H

#include "assets/usd/compose/composer.h"

/* Applies the items that were pushed on `composer->edit`, and empties that. */
void vela_list_edit(vela_composer *composer, vela_indices *list, vela_usd_operation operation);

/* The number of element `index`, or zero to leave it out. */
typedef uint32_t vela_list_item_function(vela_composer *composer, void *user,
                                         const vela_usd_value *value, uint32_t index);
/* For lists of strings or tokens, and of paths. */
vela_list_item_function vela_list_token, vela_list_path;

/* Applies every operation that a spec has on `key`. A composed list takes them weakest first. */
void vela_list_apply(vela_composer *composer, vela_indices *list, const vela_usd_record *spec,
                     vela_usd_token key, vela_list_item_function *item, void *user);

#endif
