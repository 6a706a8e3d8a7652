// A short recorded story in which planners do everything that can be explained.
#ifndef WITS_TESTS_HTN_STORY_H
#define WITS_TESTS_HTN_STORY_H

#include "support/game.h"

// Its agents are bob, who fights; boss, who leads him; and moth, whose search has many dead ends. Each step is a
// second. Free it with clear().
text_t record_story(void);

#endif
