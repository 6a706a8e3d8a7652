// Whether a body is stuck, as the referees of the games on a level judge it.
#ifndef WITS_ARENA_PROGRESS_H
#define WITS_ARENA_PROGRESS_H

#include "common.h"
#include "wits/move.h"

#define STUCK_AFTER (5 * WITS_SECOND)
// Getting this far from where it was is getting somewhere.
#define PROGRESS 1.0f
// A body farther than this from the ground has left it.
#define ON_MESH 0.05f

typedef struct progress_t {
    wits_duration stalled; // for how long it has wanted to move, since it last got somewhere
    wits_vec3 anchor;      // which was here
    uint32_t was_stuck;
} progress_t;

// Only progress clears the time. A pause or a new `go` does not, so one who dithers between two goals is stuck too,
// and so is one who was refused a path and stands there. True in the step in which it is first found stuck.
static inline bool watch_progress(progress_t *progress, wits_vec3 position, const wits_move *move, wits_duration step) {
    bool wants_to_move = move->state == WITS_MOVE_WALKING || move->state == WITS_MOVE_CROSSING || move->failure;
    if (distance_between(progress->anchor, position) >= PROGRESS) {
        progress->anchor = position;
        progress->stalled = 0;
    } else if (!progress->was_stuck && wants_to_move) {
        progress->stalled += step;
        return (progress->was_stuck = progress->stalled >= STUCK_AFTER);
    }
    return false;
}

#endif
