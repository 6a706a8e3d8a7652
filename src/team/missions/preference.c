// The most preference that a mission can still earn. The search takes it off in advance, and so never overestimates.
#include "team/missions/doctrine.h"

// Most loops are over the members and nothing else. Of any other, only `keep` says how often it can turn.
static wits_duration most_turns(const choice_clause_t *each, uint32_t members) {
    return each->is_over_members ? MIN(members, each->keep) : each->keep;
}

static wits_duration most_in(const mission_step_t *step, uint32_t members, const wits_duration *most) {
    wits_duration sum = step->callee ? most[step->callee->index] : 0;
    for (const mission_step_t *child = step->first; child; child = child->next)
        sum = MIN(sum + most_in(child, members, most), MAX_POINTS);
    return step->role == STEP_EACH ? MIN(sum * most_turns(&step->each, members), MAX_POINTS) : sum;
}

// Each round passes the bounds up one more call, so only a ring of calls can outlast the rounds.
const tasking_t *wits_bound_preferences(const doctrine_t *doctrine, uint32_t members, wits_duration *most) {
    uint32_t count = doctrine->taskings.count;
    const tasking_t *growing = NULL;
    memset(most, 0, count * sizeof *most);
    for (uint32_t round = 0; doctrine->has_preferences && round <= count && (growing || !round); round++) {
        growing = NULL;
        for (uint32_t i = 0; i < count; i++) {
            const tasking_t *tasking = doctrine->taskings.items[i];
            for (uint32_t m = 0; m < tasking->methods.count; m++) {
                const mission_method_t *method = &tasking->methods.items[m];
                wits_duration sum = MIN(method->preference + most_in(method->body, members, most), MAX_POINTS);
                if (sum <= most[i]) continue;
                most[i] = sum;
                growing = tasking;
            }
        }
    }
    return growing;
}
