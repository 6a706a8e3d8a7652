// A player's display, in words: the goal, the score, and the state of his soldier.
#include "display.h"

#include <math.h>
#include <stdio.h>

#include "match.h"

static const char *const goals[MODE_COUNT] = {
    [CAPTURE_AND_HOLD] = "Take the zones by standing in them, and hold them",
    [BODY_COUNT] = "Bring down more of them than they do of you",
    [SEARCH_AND_RETRIEVE] = "Fetch the parcel, and carry it to your drop-off",
    [SEARCH_AND_DESTROY] = "Hold Use at their depots to arm them, and at yours to disarm",
    [ASSASSINATION] = "Bring down their target, and protect yours",
};

static const struct {
    const char *name, *ability;
} classes[CLASS_COUNT] = {
    [RECRUIT] = {"recruit", "none"},       [SCOUT] = {"scout", "scan"},         [TACTICIAN] = {"tactician", "beacon"},
    [ASSAULT] = {"assault", "boost"},      [ENGINEER] = {"engineer", "turret"}, [MEDIC] = {"medic", "revive"},
    [SABOTEUR] = {"saboteur", "disguise"},
};

typedef struct phrase_t {
    char text[80];
} phrase_t;

static int seconds_until(const state_t *state, wits_duration time) {
    return time > state->time ? (int)((time - state->time - 1) / WITS_SECOND + 1) : 0;
}

static phrase_t headline_of(const state_t *state, const body_t *body) {
    const char *words = goals[state->contest.mode];
    if (body->facts.is_carrier) words = "You have the parcel. Carry it to your drop-off";
    if (body->facts.is_target) words = "You are the target. Stay alive";
    if (body->life == LEFT) words = "This soldier has left the match";
    if (state->outcome != ARENA_PLAYING)
        words = state->winner == NO_TEAM ? "The match is drawn" : state->winner == body->team ? "You win" : "You lose";
    phrase_t phrase;
    if (body->life == FALLEN && state->outcome == ARENA_PLAYING)
        snprintf(phrase.text, sizeof phrase.text, "You are down. Back in %d s, unless a medic comes",
                 seconds_until(state, body->respawns_at));
    else
        snprintf(phrase.text, sizeof phrase.text, "%s", words);
    return phrase;
}

static phrase_t readiness_of(const state_t *state, const body_t *body) {
    phrase_t phrase = {""};
    int wait = seconds_until(state, body->ability.ready_at);
    if (wait)
        snprintf(phrase.text, sizeof phrase.text, "%s, again in %d s", body->facts.ability_active ? " in use" : "",
                 wait);
    else if (body->facts.class != RECRUIT)
        snprintf(phrase.text, sizeof phrase.text, ", ready");
    return phrase;
}

static phrase_t ammo_of(const rules_t *rules, const body_t *body) {
    if (body->weapon.reloaded_at) return (phrase_t){"reloading"};
    phrase_t phrase = {"none; reload!"};
    if (body->facts.ammo) snprintf(phrase.text, sizeof phrase.text, "%d/%d", body->facts.ammo, rules->magazine);
    return phrase;
}

void warzone_describe_player(const arena_t *arena, const void *block, uint32_t index, char *text, size_t capacity) {
    const state_t *state = block;
    if (index >= state->soldier_count) return;
    const body_t *body = &state->bodies[index];
    const rules_t *rules = (const rules_t *)arena->scenario->rules + body->team;
    const contest_t *contest = &state->contest;
    const phrase_t headline = headline_of(state, body), ammo = ammo_of(rules, body),
                   readiness = readiness_of(state, body);
    int left = seconds_until(state, arena->scenario->time_limit);
    snprintf(text, capacity,
             "%s\nUs %u, them %u. First to %u, with %d:%02d left\n"
             "Health: %.0f/%.0f\nAmmo: %s\nClass: %s\nAbility: %s%s\nKills: %u",
             headline.text, contest->scores[body->team], contest->scores[!body->team], contest->score_limit, left / 60,
             left % 60, ceil((double)body->facts.health), ceil((double)rules->max_health), ammo.text,
             classes[body->facts.class].name, classes[body->facts.class].ability, readiness.text, body->record.kills);
}
