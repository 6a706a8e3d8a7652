// A level whose cover and hints are known, and a world on it.
#ifndef WITS_TESTS_YARD_H
#define WITS_TESTS_YARD_H

#include "nav/scene.h"
#include "space/annotations/annotations.h"
#include "support/game.h"

// 40 by 20 m, with high walls round it and one across it at x = 20, which has a door at z = 10. West of that, a wall
// 1.2 m high runs along x = 8 from z = 6 to 14. In the east there is a solid block from (28, 3) to (34, 7).
scene_t make_yard(uint32_t up);
wits_terrain *build_terrain(const scene_t *scene, const wits_mark *marks, uint32_t mark_count);
wits_position position_at(const wits_terrain *terrain, uint32_t index);
uint64_t digest_of(const wits_terrain *terrain);

#endif
