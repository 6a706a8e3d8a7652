// Changing the source of a running world. Whatever goes wrong fails the test.
#ifndef WITS_TESTS_RELOAD_H
#define WITS_TESTS_RELOAD_H

#include "support/game.h"

// Compiles the source after `*program`, and reloads the world with it. The old program is destroyed and replaced.
void reload_as(wits_world *world, wits_program **program, const char *source);

#endif
