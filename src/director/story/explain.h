// What a director tells a recording. Its reasons cost nothing unless it is being recorded, and never change the story.
#ifndef WITS_DIRECTOR_STORY_EXPLAIN_H
#define WITS_DIRECTOR_STORY_EXPLAIN_H

#include "director/story/director.h"
#include "trace/witness.h"

// ---- Reasons (explain.c)

// The first `failed` of the shortlist had no plan. The next has been taken if `is_taken`.
void wits_explain_goal(const direction_t *direction, const story_aim_t *aim, const shortlist_t *shortlist,
                       uint32_t failed, bool is_taken);
void wits_explain_plot(const direction_t *direction, const plot_t *plot, const scene_t *goal);
// `need` may be null.
void wits_explain_setback(const direction_t *direction, setback_t setback, const scene_t *blamed,
                          const story_literal_t *need);
// These two come before the dilemma's effects: for one of the cast, and for the player.
void wits_explain_decision(const direction_t *direction, const scene_t *scene, uint32_t outcome);
void wits_explain_forecast(const direction_t *direction, const scene_t *scene);

// Null for a trait that the story does not have.
const char *wits_concern_name(const story_t *story, uint32_t concern);

// ---- How the story stands, and its lines (witness.c)

extern const witness_t *const wits_story_witnesses[];

#endif
