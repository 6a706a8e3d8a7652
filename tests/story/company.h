// Playing stories through the public API, and making up stories that nobody has tuned.
#ifndef WITS_TESTS_STORY_COMPANY_H
#define WITS_TESTS_STORY_COMPANY_H

#include "support/game.h"
#include "wits/story.h"

enum { MOST_ENTRIES = 1024, MOST_STORY_STEPS = 4000 };

#define STORY_STEP (WITS_SECOND / 2)

typedef enum manner_t { MANNER_ANSWERS, MANNER_IDLE, MANNER_MEDDLES } manner_t;

// The story is called `tale`. Free the source with clear().
text_t random_story(uint64_t seed);

wits_world *open_theater(const wits_program *program, uint64_t seed, uint32_t flags, const wits_jobs *jobs);
wits_story story_now(wits_world *world, wits_agent director);
// Steps, and gives entities to whoever has been spawned.
wits_status step_stories(wits_world *world);
wits_agent actor_now(wits_world *world, wits_agent director, uint32_t role);
// The `move` of that one among those on offer, or zero.
uint64_t move_now(wits_world *world, wits_agent director, uint32_t index);
// What he does depends on the time and the story alone, so he does it again after a load.
void play_part(wits_world *world, wits_agent director, manner_t manner);
// Fails unless the story ends. Returns how many entries it has, whose texts last until the world is next used.
uint32_t play_to_end(wits_world *world, wits_agent director, manner_t manner, wits_entry *entries);

#endif
