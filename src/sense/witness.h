// Perception's side of a recording.
#ifndef WITS_SENSE_WITNESS_H
#define WITS_SENSE_WITNESS_H

#include "sense/perception.h"
#include "trace/witness.h"

extern const witness_t wits_sense_witness;

// Those that are about to be delivered. The world has a recorder.
void wits_record_percepts(wits_world *world, const perception_t *perception);

#endif
