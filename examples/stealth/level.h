// The ground: walls, rays and paths, on a grid of one-meter tiles.
#ifndef LEVEL_H
#define LEVEL_H

#include <math.h>
#include <stdbool.h>

enum { LEVEL_WIDTH = 30, LEVEL_HEIGHT = 17, GUARDS = 3, POSTS = 2 };

typedef struct {
    float x, y;
} point_t;

static inline float distance(point_t a, point_t b) {
    return hypotf(b.x - a.x, b.y - a.y);
}

static inline point_t ahead(point_t from, float angle, float length) {
    return (point_t){from.x + cosf(angle) * length, from.y + sinf(angle) * length};
}

static inline float bearing(point_t from, point_t to) {
    return atan2f(to.y - from.y, to.x - from.x);
}

extern const point_t level_door, level_jewel, level_posts[GUARDS][POSTS];

// Everything outside the level is wall.
bool level_is_wall(point_t at);
// Whether a body can stand there.
bool level_has_room(point_t at);
// How far a ray goes before it meets a wall, up to `length`.
float level_cast(point_t from, float angle, float length);
// Where to head for next on the way to `goal`. False if there is no way.
bool level_find_way(point_t from, point_t goal, point_t *next);

#endif
