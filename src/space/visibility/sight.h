// True lines of sight in a world, for those who cannot wait for a batch.
#ifndef WITS_SPACE_SIGHT_H
#define WITS_SPACE_SIGHT_H

#include "base/common.h"
#include "wits/sense.h"

// Asks what wits_set_senses was given, or a test's walls. Failing those, and so with rays in batches, it asks the
// triangles of the world's ground. With none of these nothing is in the way. It only reads, so any thread may call it.
bool wits_is_sight_blocked(const wits_world *world, const wits_ray *ray);

#endif
