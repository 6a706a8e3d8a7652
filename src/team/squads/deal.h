// Dealing squads out to a tree of tasks. It knows nothing of worlds.
#ifndef WITS_TEAM_SQUADS_DEAL_H
#define WITS_TEAM_SQUADS_DEAL_H

#include "base/vec3.h"

enum { MAX_SQUAD_TASKS = 64, MAX_DEALT_SQUADS = 64 };

// A parent comes before its children.
typedef struct squad_task_t {
    uint32_t parent; // or NONE
    int32_t priority;
    uint32_t capacity; // in members, counting those at the tasks below it
    uint32_t order;    // zero if it only groups others
    uint32_t tier;     // how many tasks are better
} squad_task_t;

typedef struct dealt_squad_t {
    wits_vec3 center;
    uint32_t size;
    uint32_t task; // or NONE
} dealt_squad_t;

typedef struct deal_t {
    const squad_task_t *tasks;
    uint32_t task_count, squad_count;
    uint64_t open, placed; // a bit for each task: it and all above it are active; it has a place
    wits_vec3 places[MAX_SQUAD_TASKS];
    uint32_t taken[MAX_SQUAD_TASKS]; // members, after the deal
    dealt_squad_t squads[MAX_DEALT_SQUADS];
} deal_t;

// Priorities are compared from the top of the tree down, and a task comes after those below it.
void wits_rank_tasks(squad_task_t *tasks, uint32_t count);
// Changes each squad's task. Tier by tier, those who have a task in it stay, and the rest go cheapest pair first.
void wits_deal_tasks(deal_t *deal);
// The task, or the nearest above it, that has no room for the squad; or NONE. Only squads at tasks as good count.
uint32_t wits_find_full_task(const deal_t *deal, uint32_t task, uint32_t squad, uint32_t *room);

#endif
