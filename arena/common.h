// What all of the arena's files use: failing with a message, chance, and vectors in the ground plane.
#ifndef WITS_ARENA_COMMON_H
#define WITS_ARENA_COMMON_H

#include <math.h>
#include <stdio.h>

#include "arena.h"

#define LENGTH_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

// Gives `status`, after writing the message if there is somewhere to put it.
#define FAILURE(error, status, ...) \
    ((error) ? (void)snprintf((error)->message, sizeof(error)->message, __VA_ARGS__) : (void)0, (status))
#define OUT_OF_MEMORY(error) FAILURE(error, WITS_ERROR_MEMORY, "out of memory")

#define FULL_TURN 6.2831853f
#define DEGREE (FULL_TURN / 360)

// In place of fminf and fmaxf, which choose between 0 and -0 differently on each platform. These too pass over a NaN.
static inline float lesser(float a, float b) {
    return b < a || isnan(a) ? b : a;
}

static inline float greater(float a, float b) {
    return b > a || isnan(a) ? b : a;
}

// From 0 up to 1.
static inline float roll(uint64_t *random) {
    return (float)(wits_random(random) >> 40) * 0x1p-24f;
}

static inline uint32_t roll_below(uint64_t *random, uint32_t bound) {
    return (uint32_t)((wits_random(random) >> 32) * bound >> 32);
}

static inline float distance_between(wits_vec3 a, wits_vec3 b) {
    float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return sqrtf(x * x + y * y + z * z);
}

// An offset or a direction in the ground plane, in the axes that arena_upright gives.
typedef struct planar_t {
    float x, z;
} planar_t;

static inline float planar_dot(planar_t a, planar_t b) {
    return a.x * b.x + a.z * b.z;
}

static inline float planar_cross(planar_t a, planar_t b) {
    return a.x * b.z - a.z * b.x;
}

static inline float planar_length(planar_t a) {
    return sqrtf(planar_dot(a, a));
}

static inline planar_t planar_scale(planar_t a, float factor) {
    return (planar_t){a.x * factor, a.z * factor};
}

// Through the angle of the direction `by`.
static inline planar_t planar_rotate(planar_t a, planar_t by) {
    return (planar_t){a.x * by.x - a.z * by.z, a.x * by.z + a.z * by.x};
}

static inline planar_t planar_at_angle(float angle) {
    return (planar_t){wits_cos(angle), wits_sin(angle)};
}

#endif
