// Thousands of lines of sight from one eye, answered in one walk over the level's triangles.
#ifndef WITS_SPACE_VISIBILITY_FAN_H
#define WITS_SPACE_VISIBILITY_FAN_H

#include "base/vec3.h"
#include "nav/tree.h"
#include "space/visibility/visibility.h"

enum { WEDGES = 512, BUNDLE = 8, PACKET = 16, VOTE_BITS = 8 };

// A count of clear lines in each byte: the low one for standing, and the high one for crouched.
typedef uint16_t votes_t;

// One who may stand or crouch.
typedef struct fan_target_t {
    wits_vec3 offset; // from the eye to its feet
    uint32_t name, wedge;
} fan_target_t;

// Targets that lie in much the same direction, laid out so that a compiler tests several at once.
typedef struct bundle_t {
    float x[BUNDLE], y[BUNDLE], z[BUNDLE];
    uint32_t seen[BUNDLE]; // as votes
    uint32_t names[BUNDLE];
    float distances[BUNDLE], lowest[BUNDLE], highest[BUNDLE]; // in the plane, and two slopes
} bundle_t;

// Of the lines in a bundle that are still clear.
typedef struct sheaf_t {
    float farthest, lowest, highest, bottom; // a distance in the plane, two slopes, and a height from the eye
} sheaf_t;

// The triangles of a leaf, likewise.
typedef struct packet_t {
    float x[3][PACKET], y[3][PACKET], z[3][PACKET];
} packet_t;

typedef struct fan_t {
    const tree_node_t *nodes; // a leaf's `first` is its packet
    const packet_t *packets;
    float heights[POSTURE_COUNT];
    wits_vec3 eye; // local
    fan_target_t *targets;
    bundle_t *bundles;
    sheaf_t *sheaves; // by bundle
    uint32_t count, bundle_count;
    uint32_t firsts[WEDGES + 1]; // by wedge: the rank of its first target, in order of direction
} fan_t;

fan_t wits_make_fan(const wits_navmesh *navmesh, const float heights[POSTURE_COUNT], uint32_t most_targets,
                    bump_t *scratch);

// The position is local.
static inline void add_target(fan_t *fan, uint32_t name, wits_vec3 feet) {
    fan->targets[fan->count++] = (fan_target_t){.offset = vec3_subtract(feet, fan->eye), .name = name};
}

// Takes the targets that were added. By name, each gets a vote for each posture in which the eye sees it.
void wits_cast_fan(fan_t *fan, votes_t *seen);

#endif
