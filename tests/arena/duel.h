// A duel between two scripted minds, which lasts until the next or the end of the test.
#ifndef WITS_TESTS_DUEL_H
#define WITS_TESTS_DUEL_H

#include "arena/game.h"

#define IDLE "wait"
#define FIRE "face(enemy.position); wait until now >= 1s; repeat { shoot(enemy) }"

// The indices of the two bodies, and their entities.
enum { RED, BLUE, RED_ENTITY = 1, BLUE_ENTITY = 2 };

extern game_t game;
extern arena_t *arena;

// Begins one as duel_on does, and plays it for that long.
arena_report_t duel(wits_navmesh *navmesh, const char *red, const char *blue, const char *const *settings,
                    double seconds);
int end_duel(void **unused);
#define DUEL(name) cmocka_unit_test_teardown(name, end_duel)

// 40 m along x, and 6 m wide.
wits_navmesh *lane(void);
// 60 m by 20 m. Its ends cannot see each other past two walls, the first at x = 28 and up to z = 14.
wits_navmesh *walled_lane(void);

wits_value known(uint32_t team, const char *name);

#endif
