// Perception.
#ifndef WITS_SENSE_SENSE_H
#define WITS_SENSE_SENSE_H

#include "world/system.h"

extern const system_t wits_sense_system;

#endif
