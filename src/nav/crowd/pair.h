// Arithmetic in the ground plane, in meters. Left and right are as in nav/plane.h.
#ifndef WITS_NAV_CROWD_PAIR_H
#define WITS_NAV_CROWD_PAIR_H

#include "nav/mesh.h"

typedef struct pair_t {
    float x, z;
} pair_t;

static inline pair_t pair_of(uint32_t up, wits_vec3 v) {
    wits_vec3 upright = to_upright(up, v);
    return (pair_t){upright.x, upright.z};
}

static inline wits_vec3 pair_to_level(uint32_t up, pair_t a) {
    return from_upright(up, (wits_vec3){a.x, 0, a.z});
}

// Differences come first, so that nothing is lost far from the origin.
static inline pair_t pair_from_to(uint32_t up, wits_vec3 from, wits_vec3 to) {
    return pair_of(up, vec3_subtract(to, from));
}

static inline pair_t pair_add(pair_t a, pair_t b) {
    return (pair_t){a.x + b.x, a.z + b.z};
}

static inline pair_t pair_subtract(pair_t a, pair_t b) {
    return (pair_t){a.x - b.x, a.z - b.z};
}

static inline pair_t pair_scale(pair_t a, float factor) {
    return (pair_t){a.x * factor, a.z * factor};
}

static inline float pair_dot(pair_t a, pair_t b) {
    return a.x * b.x + a.z * b.z;
}

static inline float pair_cross(pair_t a, pair_t b) {
    return a.x * b.z - a.z * b.x;
}

static inline float pair_length(pair_t a) {
    return sqrtf(pair_dot(a, a));
}

static inline bool pair_is_zero(pair_t a) {
    return a.x == 0 && a.z == 0;
}

// To the left, by the angle that has this cosine and sine.
static inline pair_t pair_rotate(pair_t a, float cosine, float sine) {
    return (pair_t){a.x * cosine - a.z * sine, a.z * cosine + a.x * sine};
}

static inline pair_t pair_limit(pair_t a, float longest) {
    float squared = pair_dot(a, a);
    return squared > longest * longest ? pair_scale(a, longest / sqrtf(squared)) : a;
}

// Zero stays zero.
static inline pair_t pair_unit(pair_t a) {
    float length = pair_length(a);
    return length > 1e-12f ? pair_scale(a, 1 / length) : (pair_t){0, 0};
}

#endif
