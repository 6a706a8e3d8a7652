// Its row in the table of systems.
#include "mind/host/host.h"

const system_t wits_host_system = {0};
