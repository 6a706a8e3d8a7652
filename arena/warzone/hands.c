// A bot's hands, which turn his actions into a pad as a person's would. They go by what he believes.
#include "match.h"

// One who had the target in his sights so lately does not have to react again.
#define KEEPS_AIM WITS_SECOND
// How many times wider the aim error is on the move.
#define WALKING_ERROR 1.5f

#define PLAIN(name) \
    { name, .declaration = name "()" }

const action_t warzone_actions[VERB_COUNT] = {
    [VERB_FACE] = {"face", "face(toward: vec3)", .arguments = {WITS_TYPE_VEC3}},
    [VERB_SCAN] = PLAIN("scan"),
    [VERB_PLACE_BEACON] = PLAIN("place_beacon"),
    [VERB_BOOST] = PLAIN("boost"),
    [VERB_BUILD_TURRET] = PLAIN("build_turret"),
    [VERB_REVIVE] = PLAIN("revive"),
    [VERB_PUT_ON_DISGUISE] = PLAIN("put_on_disguise"),
    [VERB_SHOOT] = {"shoot", "shoot(at: entity)", .arguments = {WITS_TYPE_ENTITY}},
    [VERB_RELOAD] = PLAIN("reload"),
    [VERB_USE] = PLAIN("use"),
    [VERB_CHOOSE_CLASS] = {"choose_class",
                           "choose_class(kind: soldier_class) instant",
                           {WITS_TYPE_ENUM},
                           .is_instant = true},
    [VERB_SAY] = {"say", "say(line: text, about: vec3) instant", {WITS_TYPE_TEXT, WITS_TYPE_VEC3}, .is_instant = true},
    [VERB_FIND_GROUND] = {"find_ground", "find_ground(near: vec3) -> vec3", .arguments = {WITS_TYPE_VEC3},
                          .result = WITS_TYPE_VEC3},
    [VERB_FIND_PLACE] = {"find_place", "find_place(near: vec3, within: float) -> vec3",
                         .arguments = {WITS_TYPE_VEC3, WITS_TYPE_FLOAT}, .result = WITS_TYPE_VEC3},
};

// The ticket may be stale, if its cancel is still among the unread requests. Wits ignores it then.
static void finish(match_t *match, body_t *body, limb_t limb, wits_outcome outcome) {
    if (body->hands.tickets[limb]) wits_finish(match->arena.world, body->hands.tickets[limb], outcome);
    body->hands.tickets[limb] = 0;
}

static void occupy(match_t *match, body_t *body, limb_t limb, wits_ticket ticket) {
    finish(match, body, limb, WITS_FAILURE);
    body->hands.tickets[limb] = ticket;
}

static void roll_aim_error(const match_t *match, body_t *body) {
    body->hands.aim_error = rules_of(match, body)->aim_error * (2 * roll(&body->random) - 1);
}

static void pick_target(match_t *match, body_t *body, wits_entity target) {
    hands_t *hands = &body->hands;
    if (target == hands->target && hands->aimed_at >= time_of(match) - KEEPS_AIM) return;
    hands->target = target;
    hands->reacts_at = time_of(match) + rules_of(match, body)->reaction_time;
    roll_aim_error(match, body);
}

static void choose_class(match_t *match, body_t *body, int64_t kind) {
    if (is_turret(match, body) || kind >= CLASS_COUNT) return;
    body->ability.next_class = (uint32_t)kind;
    match->state->news |= NEWS_OF_MATCH;
    if (body->facts.class == RECRUIT) warzone_take_class(match, body);
}

static void start(match_t *match, body_t *body, verb_t verb, const wits_request *request) {
    switch (verb) {
    case VERB_SAY: tally_of(match, body)->callouts++; return;
    case VERB_CHOOSE_CLASS: choose_class(match, body, request->arguments[0].integer); return;
    case VERB_FIND_GROUND: arena_answer_find_ground(&match->arena, request); return;
    case VERB_FIND_PLACE: arena_answer_find_place(&match->arena, request, &body->random); return;
    case VERB_FACE: {
        planar_t offset = arena_offset(match->arena.map, body->facts.position, request->arguments[0].vector);
        occupy(match, body, HEAD, request->ticket);
        body->hands.turning_to = isfinite(planar_length(offset)) ? offset : body->facing;
        return;
    }
    default:
        occupy(match, body, HANDS, request->ticket);
        body->hands.verb = verb;
        if (verb == VERB_SHOOT) pick_target(match, body, request->arguments[0].entity);
    }
}

static void take_request(match_t *match, body_t *body, const wits_request *request) {
    if (request->kind == WITS_REQUEST_CANCEL) {
        for (uint32_t limb = 0; limb < LIMB_COUNT; limb++) {
            if (body->hands.tickets[limb] == request->ticket) body->hands.tickets[limb] = 0;
        }
    } else if (request->kind == WITS_REQUEST_START || request->kind == WITS_REQUEST_INSTANT) {
        for (uint32_t verb = 0; verb < VERB_COUNT; verb++) {
            if (match->arena.scenario->actions[verb] == request->action) start(match, body, (verb_t)verb, request);
        }
    }
}

void warzone_take_requests(match_t *match) {
    wits_request requests[64];
    uint32_t count;
    while ((count = wits_read_requests(match->arena.world, requests, sizeof *requests, LENGTH_OF(requests))) != 0) {
        for (const wits_request *request = requests; request < requests + count; request++) {
            body_t *body = body_of(match, request->entity);
            if (body && body->agent == request->agent)
                take_request(match, body, request);
            else if (request->kind == WITS_REQUEST_START)
                wits_finish(match->arena.world, request->ticket, WITS_FAILURE); // a dispatcher has no hands
        }
    }
}

static bool is_on_the_move(const wits_move *move) {
    return move->state == WITS_MOVE_WALKING || move->state == WITS_MOVE_YIELDING;
}

// Whether a step's turn is enough to face that way.
static bool can_face(const match_t *match, const body_t *body, planar_t offset) {
    planar_t facing = body->facing;
    return arena_turn(&facing, offset, rules_of(match, body)->turn);
}

// The truth is asked only of a target that he sees, and only whether it has fallen.
static void aim(match_t *match, body_t *body) {
    hands_t *hands = &body->hands;
    const body_t *target = body_of(match, hands->target);
    wits_prop belief = {0};
    arena_get_belief(&match->arena, body->agent, hands->target, &belief);
    if (belief.is_gone || (belief.is_visible && target && target->life == FALLEN)) {
        finish(match, body, HANDS, WITS_SUCCESS);
    } else if (!body->facts.ammo || !belief.is_visible || !belief.is_hostile ||
               distance_between(body->facts.position, belief.position) > rules_of(match, body)->range) {
        finish(match, body, HANDS, WITS_FAILURE);
    } else {
        float error = hands->aim_error * (is_on_the_move(&scratch_of(match, body)->move) ? WALKING_ERROR : 1);
        planar_t line = planar_rotate(arena_offset(match->arena.map, body->facts.position, belief.predicted),
                                      planar_at_angle(error));
        hands->aimed_at = time_of(match);
        body->pad.look = direction_of(match, line);
        if (time_of(match) >= hands->reacts_at && can_face(match, body, line)) body->pad.buttons = ARENA_FIRE;
    }
}

// The stick is pushed toward where `go` would have him after this step, which round a corner is not quite its velocity.
static void steer(match_t *match, body_t *body) {
    const wits_move *move = &scratch_of(match, body)->move;
    float stride = warzone_top_speed(match, body) * rules_of(match, body)->step_seconds;
    if (!is_on_the_move(move) || stride <= 0) return;
    planar_t offset = arena_offset(match->arena.map, body->facts.position, move->position);
    body->pad.move = direction_of(match, planar_scale(offset, 1 / stride));
    if (move->state == WITS_MOVE_WALKING) body->pad.look = move->velocity;
}

// Aiming comes before a `face`, and that before looking where one is going.
static void work_pad(match_t *match, body_t *body) {
    hands_t *hands = &body->hands;
    steer(match, body);
    if (hands->tickets[HEAD]) body->pad.look = direction_of(match, hands->turning_to);
    if (!hands->tickets[HANDS]) return;
    if (hands->verb == VERB_SHOOT)
        aim(match, body);
    else if (hands->verb == VERB_RELOAD)
        body->pad.buttons = ARENA_RELOAD;
    else if (hands->verb == VERB_USE)
        body->pad.buttons = ARENA_USE;
    else if (hands->verb == (uint32_t)body->facts.class)
        body->pad.buttons = ARENA_ABILITY;
}

void warzone_work_pads(match_t *match) {
    wits_move *moves = match->batch_values;
    uint32_t count = 0;
    FOR_EACH_SOLDIER (body, match->state) match->batch_agents[count++] = body->agent;
    note_status(&match->arena, wits_get_moves(match->arena.world, match->batch_agents, moves, sizeof *moves, count));
    FOR_EACH_SOLDIER (body, match->state) scratch_of(match, body)->move = *moves++;
    FOR_EACH_BODY (body, match->state) {
        if (body->facts.is_human) continue;
        body->pad = (arena_pad_t){0};
        if (body->life == STANDING) work_pad(match, body);
    }
}

static void finish_actions(match_t *match, body_t *body) {
    const hands_t *hands = &body->hands;
    const scratch_t *scratch = scratch_of(match, body);
    planar_t facing = body->facing;
    if (hands->tickets[HEAD] && arena_turn(&facing, hands->turning_to, (planar_t){0.9999f, 0}))
        finish(match, body, HEAD, WITS_SUCCESS);
    if (scratch->has_fired) roll_aim_error(match, body);
    if (!hands->tickets[HANDS]) return;
    if (hands->verb == VERB_RELOAD && !body->weapon.reloaded_at) finish(match, body, HANDS, WITS_SUCCESS);
    if (hands->verb < CLASS_COUNT) finish(match, body, HANDS, scratch->has_used_ability ? WITS_SUCCESS : WITS_FAILURE);
}

void warzone_finish_actions(match_t *match) {
    FOR_EACH_BODY (body, match->state) {
        if (body->life == STANDING && !body->facts.is_human) {
            finish_actions(match, body);
        } else {
            finish(match, body, HEAD, WITS_FAILURE);
            finish(match, body, HANDS, WITS_FAILURE);
        }
    }
}

bool warzone_set_pad(arena_t *arena, void *block, uint32_t index, const arena_pad_t *pad) {
    match_t *match = (match_t *)arena;
    match->state = block;
    body_t *body = body_of(match, (wits_entity)index + 1);
    if (!body || is_turret(match, body)) return false;
    if (pad && !isfinite(distance_between(pad->move, (wits_vec3){0}) + distance_between(pad->look, (wits_vec3){0})))
        return false;
    body->facts.is_human = pad != NULL;
    body->pad = pad ? *pad : (arena_pad_t){0};
    return true;
}
