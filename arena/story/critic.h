// What the arena makes of a story that it has watched: its shape, its variety, and how well the player was foreseen.
#ifndef WITS_ARENA_STORY_CRITIC_H
#define WITS_ARENA_STORY_CRITIC_H

#include "replay.h"

enum { RECENT_DILEMMAS = 3, RECENT_TEXTS = 16 };

// Part of the host block. Any bytes are safe in it.
typedef struct critic_t {
    uint64_t sequence; // a digest of the dilemmas' names, in order
    uint64_t recent_dilemmas[RECENT_DILEMMAS], recent_texts[RECENT_TEXTS];
    uint32_t events, players_events, dilemmas, chosen_dilemmas, kinds; // a bit for each kind
    uint32_t invalid, repeats, has_ended;
    uint32_t decisions, lapses, predictions, hits;
    float prediction; // for the dilemma that waits for the player
    float tension, peak;
    uint32_t peak_at; // counting events and dilemmas from 1
} critic_t;

// Replays the entry, and takes note of it. False if it should not have happened.
bool critic_watch(critic_t *critic, const replay_t *replay, const wits_entry *entry);
void critic_report(const critic_t *critic, arena_report_t *report);

#endif
