// Thousands of lines of sight from one eye, answered in one walk over the level's triangles.
#ifndef WITS_SPACE_VISIBILITY_FAN_H
#define WITS_SPACE_VISIBILITY_FAN_H

#include "base/vec3.h"
#include "space/visibility/visibility.h"

enum { WEDGES = 256 };

// One who may stand or crouch.
typedef struct fan_target_t {
    wits_vec3 offset; // from the eye to its feet
    float distance;   // in the plane
    uint32_t name;
    uint16_t wedge;
    uint16_t seen; // a bit for each posture
} fan_target_t;

// The targets in one range of directions that are not yet known to be hidden, and bounds on the lines to them.
typedef struct wedge_t {
    fan_target_t *targets;
    uint32_t count;
    float farthest, lowest, highest; // the last two are slopes
} wedge_t;

typedef struct fan_t {
    const wits_navmesh *navmesh;
    float heights[POSTURE_COUNT];
    wits_vec3 eye;                // local
    fan_target_t *added, *sorted; // each with room for all targets
    uint32_t count;
    wedge_t wedges[WEDGES];
} fan_t;

// The position is local.
static inline void add_target(fan_t *fan, uint32_t name, wits_vec3 feet) {
    fan->added[fan->count++] = (fan_target_t){.offset = vec3_subtract(feet, fan->eye), .name = name};
}

// Takes the targets that were added, and leaves in the wedges those that the eye sees in some posture.
void wits_cast_fan(fan_t *fan);

#endif
