// The actions that the shooter has, and starting and ending them as the minds request.
#include "match.h"

const action_t arena_actions[VERB_COUNT] = {
    [VERB_JUMP] = {"jump", "jump(to: vec3)", .arguments = {WITS_TYPE_VEC3}},
    [VERB_FACE] = {"face", "face(toward: vec3)", .arguments = {WITS_TYPE_VEC3}},
    [VERB_SHOOT] = {"shoot", "shoot(at: entity)", .arguments = {WITS_TYPE_ENTITY}},
    [VERB_RELOAD] = {"reload", .declaration = "reload()"},
    [VERB_HEAL] = {"heal", .declaration = "heal()"},
    [VERB_THROW] = {"throw", "throw(at: vec3)", .arguments = {WITS_TYPE_VEC3}},
    [VERB_STRIKE] = {"strike", "strike(at: entity)", .arguments = {WITS_TYPE_ENTITY}},
    [VERB_BOARD] = {"board", "board(vehicle: entity)", .arguments = {WITS_TYPE_ENTITY}},
    [VERB_DISMOUNT] = {"dismount", .declaration = "dismount()"},
    [VERB_FIND_GROUND] = {"find_ground", "find_ground(near: vec3) -> vec3", .arguments = {WITS_TYPE_VEC3},
                          .result = WITS_TYPE_VEC3},
    [VERB_FIND_PLACE] = {"find_place", "find_place(near: vec3, within: float) -> vec3",
                         .arguments = {WITS_TYPE_VEC3, WITS_TYPE_FLOAT}, .result = WITS_TYPE_VEC3},
    [VERB_FIND_COVER] = {"find_cover", "find_cover(from: vec3, within: float) -> vec3",
                         .arguments = {WITS_TYPE_VEC3, WITS_TYPE_FLOAT}, .result = WITS_TYPE_VEC3},
    [VERB_FIND_UNSEEN] = {"find_unseen", "find_unseen(near: vec3) -> vec3", .arguments = {WITS_TYPE_VEC3},
                          .result = WITS_TYPE_VEC3},
};

static const struct {
    limb_t limb;
    void (*start)(match_t *match, body_t *body, const wits_request *request);
} handlers[VERB_COUNT] = {
    [VERB_JUMP] = {LEGS, arena_start_jump},
    [VERB_FACE] = {HEAD, arena_start_face},
    [VERB_SHOOT] = {HANDS, arena_start_shoot},
    [VERB_RELOAD] = {HANDS, arena_start_reload},
    [VERB_HEAL] = {HANDS, arena_start_heal},
    [VERB_THROW] = {HANDS, arena_start_throw},
    [VERB_STRIKE] = {HANDS, arena_start_strike},
    [VERB_BOARD] = {LEGS, arena_start_board},
    [VERB_DISMOUNT] = {LEGS, arena_start_dismount},
    [VERB_FIND_GROUND] = {NO_LIMB, arena_find_ground},
    [VERB_FIND_PLACE] = {NO_LIMB, arena_find_place},
    [VERB_FIND_COVER] = {NO_LIMB, arena_find_cover},
    [VERB_FIND_UNSEEN] = {NO_LIMB, arena_find_unseen},
};

// The ticket may be stale, if its cancel is still among the unread requests. Wits ignores it then.
void arena_finish(match_t *match, body_t *body, limb_t limb, wits_outcome outcome) {
    if (body->tickets[limb]) wits_finish(match->arena.world, body->tickets[limb], outcome);
    body->tickets[limb] = 0;
}

static void start(match_t *match, body_t *body, const wits_request *request) {
    for (uint32_t verb = 0; verb < VERB_COUNT; verb++) {
        if (match->arena.scenario->actions[verb] != request->action) continue;
        limb_t limb = handlers[verb].limb;
        if (limb != NO_LIMB) {
            arena_finish(match, body, limb, WITS_FAILURE);
            body->tickets[limb] = request->ticket;
        }
        if (limb == HANDS) body->hands = verb;
        handlers[verb].start(match, body, request);
    }
}

static void cancel(body_t *body, wits_ticket ticket) {
    for (uint32_t limb = 0; limb < LIMB_COUNT; limb++) {
        if (body->tickets[limb] == ticket) body->tickets[limb] = 0;
    }
}

void arena_take_requests(match_t *match) {
    wits_request requests[64];
    uint32_t count;
    while ((count = wits_read_requests(match->arena.world, requests, sizeof *requests, LENGTH_OF(requests))) != 0) {
        for (const wits_request *request = requests; request < requests + count; request++) {
            body_t *body = body_of(match, request->entity);
            if (body && request->kind == WITS_REQUEST_START) start(match, body, request);
            if (body && request->kind == WITS_REQUEST_CANCEL) cancel(body, request->ticket);
        }
    }
}
