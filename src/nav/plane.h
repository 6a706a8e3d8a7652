// Arithmetic in the ground plane, measured in cells.
//
// Corners are whole numbers below 2^15, and a search rounds its two ends to multiples of 2^-11. A cross product of
// differences between such points fits a double's 53 bits, so its sign is exact and needs no tolerance.
#ifndef WITS_NAV_PLANE_H
#define WITS_NAV_PLANE_H

#include <math.h>

#include "base/common.h"

enum { MAX_SIDE = 32767, STEPS_PER_CELL = 2048 };

typedef struct flat_t {
    double x, z;
} flat_t;

static inline flat_t flat_add(flat_t a, flat_t b) {
    return (flat_t){a.x + b.x, a.z + b.z};
}

static inline flat_t flat_subtract(flat_t a, flat_t b) {
    return (flat_t){a.x - b.x, a.z - b.z};
}

static inline flat_t flat_scale(flat_t a, double factor) {
    return (flat_t){a.x * factor, a.z * factor};
}

static inline flat_t flat_between(flat_t a, flat_t b, double fraction) {
    return flat_add(a, flat_scale(flat_subtract(b, a), fraction));
}

static inline double flat_dot(flat_t a, flat_t b) {
    return a.x * b.x + a.z * b.z;
}

// Positive when `b` points to the left of `a`. Throughout this folder, left is as on a chart with x across and z up.
static inline double flat_cross(flat_t a, flat_t b) {
    return a.x * b.z - a.z * b.x;
}

// Twice the signed area of a triangle: positive when `c` is to the left of the line from `a` to `b`.
static inline double flat_turn(flat_t a, flat_t b, flat_t c) {
    return flat_cross(flat_subtract(b, a), flat_subtract(c, a));
}

static inline double flat_length(flat_t a) {
    return sqrt(flat_dot(a, a));
}

static inline double flat_distance_squared(flat_t a, flat_t b) {
    return flat_dot(flat_subtract(b, a), flat_subtract(b, a));
}

static inline double flat_distance(flat_t a, flat_t b) {
    return sqrt(flat_distance_squared(a, b));
}

static inline flat_t closest_on_segment(flat_t a, flat_t b, flat_t point) {
    flat_t along = flat_subtract(b, a);
    double reached = flat_dot(along, flat_subtract(point, a)), whole = flat_dot(along, along);
    return reached <= 0 ? a : reached >= whole ? b : flat_between(a, b, reached / whole);
}

#endif
