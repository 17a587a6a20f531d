/* For lanes whose thread is run elsewhere. */
#ifndef VELA_JOBS_POOL_LANE_H
#define VELA_JOBS_POOL_LANE_H

#include "jobs/pool/pool.h"

/* Makes a lane whose other members are set known to its pool, which must be locked. */
void vela_lane_attach(vela_lane *lane);

#endif
