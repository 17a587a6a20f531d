/* The checks of levels and clusters. Faults are VELA_ERROR_ARGUMENT. */
#ifndef VELA_ASSETS_DETAIL_CHECK_H
#define VELA_ASSETS_DETAIL_CHECK_H

#include <vela/content.h>
#include <vela/error.h>

/* For a primitive that is sound otherwise. */
bool vela_detail_check(const vela_primitive *primitive, vela_error *error);
/* For a mesh that has its bounds. It estimates the errors that are not given. */
bool vela_authored_levels_check(vela_mesh *mesh, vela_error *error);

#endif
