// Formations, and where their slots lie along the trail that the leading member has left.
#ifndef WITS_TEAM_SQUADS_FORMATION_H
#define WITS_TEAM_SQUADS_FORMATION_H

#include "move/ground.h"

enum { MAX_MARCHERS = 64, MAX_CRUMBS = 256 };

typedef enum formation_kind_t { FORMATION_COLUMN, FORMATION_LINE, FORMATION_WEDGE, FORMATION_LISTED } formation_kind_t;

typedef struct formation_t {
    formation_kind_t kind;
    const uint32_t *offsets; // a list of vec3
} formation_t;

// Never null.
const formation_t *wits_take_formation(checker_t *checker, phrase_t *phrase);

// A point of a trail, and a row of a squad's table.
typedef struct crumb_t {
    uint64_t node;
    wits_vec3 point;
    uint32_t unused;
} crumb_t;

// What slots are worked out from.
typedef struct parade_t {
    think_t *think;
    const formation_t *formation;
    const crumb_t *crumbs; // the oldest first; there is one at least
    uint32_t crumb_count;
    wits_vec3 head, up;
    float spacing;
    float stride; // how far ahead of its slot a member should aim
    bool is_ending;
    const layer_t *layer; // null where there is no navmesh
    float reach;
} parade_t;

// All but the trail and the last few. The ground is as one with these parameters finds it.
parade_t wits_open_parade(think_t *think, const uint32_t *parameters);
// As far as one can walk straight from there, by that much. `is_blocked` may be null.
wits_vec3 wits_pace_out(const parade_t *parade, wits_vec3 from, wits_vec3 by, bool *is_blocked);
// Of unit length and level, or zero.
wits_vec3 wits_level_heading(const parade_t *parade, wits_vec3 from, wits_vec3 to);

typedef struct station_t {
    wits_vec3 place, aim;
    bool is_squeezed; // the formation has no room there, so it is in single file
} station_t;

// Slot 0 is the head's.
station_t wits_find_station(const parade_t *parade, uint32_t slot);

#endif
