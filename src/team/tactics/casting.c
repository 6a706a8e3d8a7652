// Casting: who gets which role.
//
// Each role in turn gets its least count, fittest first. Then the roles take one more each, round and round.
#include "team/tactics/protocol.h"

typedef struct casting_t {
    const offer_t *const *offers;
    uint32_t *roles;
    uint32_t count;
} casting_t;

static uint32_t count_in(const casting_t *casting, uint32_t role) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < casting->count; i++) count += casting->roles[i] == role;
    return count;
}

// The fittest for `role` of those who now have `present`, or NONE. Of equals it is the first.
static uint32_t fittest(const casting_t *casting, uint32_t role, uint32_t present) {
    uint32_t best = NONE;
    for (uint32_t i = 0; i < casting->count; i++) {
        const offer_t *offer = casting->offers[i];
        if (casting->roles[i] != present || !(offer->fit_for >> role & 1)) continue;
        if (best == NONE || offer->fitness[role] > casting->offers[best]->fitness[role]) best = i;
    }
    return best;
}

static bool add_newcomer(casting_t *casting, uint32_t role) {
    uint32_t chosen = fittest(casting, role, NONE);
    if (chosen != NONE) casting->roles[chosen] = role;
    return chosen != NONE;
}

// If nobody who is free will do, it takes one from another role that can be filled again: an augmenting path.
static bool add_anyone(casting_t *casting, uint32_t role, uint32_t *visited) {
    if (add_newcomer(casting, role)) return true;
    *visited |= 1u << role;
    for (uint32_t other = 0; other < MAX_ROLES; other++) {
        uint32_t chosen = *visited >> other & 1 ? NONE : fittest(casting, role, other);
        if (chosen == NONE || !add_anyone(casting, other, visited)) continue;
        casting->roles[chosen] = role;
        return true;
    }
    return false;
}

bool wits_cast_roles(const tactic_t *tactic, const offer_t *const *offers, uint32_t *roles, uint32_t count) {
    casting_t casting = {offers, NULL, count};
    casting.roles = roles;
    bool is_running = count_in(&casting, NONE) < count;
    for (uint32_t role = 0; role < tactic->role_count; role++) {
        for (uint32_t heads = count_in(&casting, role); heads < tactic->roles[role].least; heads++) {
            if (!(is_running ? add_newcomer(&casting, role) : add_anyone(&casting, role, &(uint32_t){0}))) return false;
        }
    }
    for (bool has_added = true; has_added;) {
        has_added = false;
        for (uint32_t role = 0; role < tactic->role_count; role++)
            has_added |= count_in(&casting, role) < tactic->roles[role].most && add_newcomer(&casting, role);
    }
    return true;
}
