// Composites that the host defines.
#ifndef WITS_MIND_HOST_HOST_H
#define WITS_MIND_HOST_HOST_H

#include "world/system.h"

extern const system_t wits_host_system;

#endif
