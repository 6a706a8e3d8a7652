// What the attackers do when asked: moving, boarding, riding, dismounting and bombarding; and who is asked too much.
#include "assault.h"
#include "wits/mail.h"
#include "wits/move.h"

#define BOARDING_REACH 60.0f
#define BOARDING_TIME (30 * WITS_SECOND)
#define DISMOUNTING_TIME (15 * WITS_SECOND)
#define RELOADING_TIME (10 * WITS_SECOND)

// Null if it is lost, or is none.
static unit_t *unit_of(assault_t *state, wits_entity entity) {
    return entity - 1 < state->size && state->units[entity - 1].agent ? &state->units[entity - 1] : NULL;
}

static void finish(arena_t *arena, unit_t *unit, wits_outcome outcome) {
    wits_finish(arena->world, unit->ticket, outcome);
    unit->ticket = 0;
}

// Adds a step to the time worked, and says whether that is enough.
static bool work(const arena_t *arena, unit_t *unit, wits_duration needed) {
    unit->worked += arena->scenario->step;
    if (unit->worked < needed) return false;
    unit->worked -= needed;
    return true;
}

static void board(arena_t *arena, assault_t *state, unit_t *unit) {
    const unit_t *truck = unit_of(state, unit->wanted);
    if (!truck) {
        finish(arena, unit, WITS_FAILURE);
    } else if (truck->is_moving || distance_between(unit->position, truck->position) > BOARDING_REACH) {
        unit->worked = 0;
    } else if (work(arena, unit, BOARDING_TIME)) {
        unit->carrier = unit->wanted;
        finish(arena, unit, WITS_SUCCESS);
    }
}

static void dismount(arena_t *arena, assault_t *state, unit_t *unit) {
    const unit_t *truck = unit_of(state, unit->carrier);
    if (truck && (truck->is_moving || !work(arena, unit, DISMOUNTING_TIME))) return;
    unit->carrier = 0;
    finish(arena, unit, WITS_SUCCESS);
}

static void bombard(arena_t *arena, assault_t *state, unit_t *gun) {
    if (gun->shells <= 0 || gun->is_moving || !(distance_between(gun->position, gun->aim) <= GUN_RANGE)) {
        finish(arena, gun, WITS_FAILURE);
    } else if (work(arena, gun, RELOADING_TIME)) {
        arena_fire_shell(state, gun);
        if (!gun->shells) finish(arena, gun, WITS_SUCCESS);
    }
}

static wits_move move_of(arena_t *arena, const unit_t *unit) {
    wits_move move = {.position = unit->position};
    note_status(arena, wits_get_moves(arena->world, &unit->agent, &move, sizeof move, 1));
    return move;
}

void arena_do_jobs(arena_t *arena, assault_t *state) {
    FOR_EACH_UNIT (unit, state) {
        if (unit->is_moving && !unit->carrier) unit->position = move_of(arena, unit).position;
    }
    FOR_EACH_UNIT (unit, state) {
        const unit_t *truck = unit_of(state, unit->carrier);
        if (truck) unit->position = truck->position;
        unit->has_ridden |= truck && truck->is_moving;
        if (unit->ticket && unit->action == BOARD) board(arena, state, unit);
        if (unit->ticket && unit->action == DISMOUNT) dismount(arena, state, unit);
        if (unit->ticket && unit->action == BOMBARD) bombard(arena, state, unit);
    }
}

// ---- Taking requests

// A seat is taken from the moment that somebody sets out to board.
static bool may_board(assault_t *state, const unit_t *unit) {
    const unit_t *truck = unit_of(state, unit->wanted);
    if (unit->arm != INFANTRY || unit->carrier || !truck || truck->arm != TRUCK) return false;
    int32_t wanted = 0;
    FOR_EACH_UNIT (other, state)
        wanted += other->carrier == unit->wanted ||
                  (other->ticket && other->action == BOARD && other->wanted == unit->wanted);
    state->double_bookings += wanted > truck->seats;
    return wanted <= truck->seats;
}

static void start(arena_t *arena, assault_t *state, unit_t *unit, const wits_request *request) {
    if (unit->ticket) finish(arena, unit, WITS_FAILURE);
    unit->ticket = request->ticket;
    unit->worked = 0;
    for (unit->action = BOARD; unit->action < BOMBARD; unit->action++) {
        if (arena->scenario->actions[unit->action] == request->action) break;
    }
    if (unit->action == BOMBARD) unit->aim = request->arguments[0].vector;
    if (unit->action != BOARD) return;
    unit->wanted = request->arguments[0].entity;
    if (!may_board(state, unit)) finish(arena, unit, WITS_FAILURE);
}

// Every command is a job, but for the one that takes a job away.
static void note_command(const arena_t *arena, assault_t *state, unit_t *unit, wits_id command) {
    bool is_job = command != ((const assault_rules_t *)arena->scenario->rules)->stand_down;
    state->jobs += is_job;
    state->double_bookings += is_job && unit->has_job;
    unit->has_job = is_job;
}

void arena_take_jobs(arena_t *arena, assault_t *state) {
    wits_request requests[64];
    uint32_t count;
    while ((count = wits_read_requests(arena->world, requests, sizeof *requests, LENGTH_OF(requests))) != 0) {
        for (const wits_request *request = requests; request < requests + count; request++) {
            unit_t *unit = unit_of(state, request->entity);
            if (!unit) continue;
            if (request->kind == WITS_REQUEST_COMMAND) note_command(arena, state, unit, request->action);
            if (request->kind == WITS_REQUEST_CANCEL && request->ticket == unit->ticket) unit->ticket = 0;
            if (request->kind == WITS_REQUEST_START) start(arena, state, unit, request);
        }
    }
    // Whether a job is over goes by what the unit is seen to do, and not by what it reports.
    FOR_EACH_UNIT (unit, state) {
        if (!is_attacker(unit)) continue;
        bool was_moving = unit->is_moving;
        unit->is_moving = move_of(arena, unit).state == WITS_MOVE_WALKING;
        state->double_bookings += unit->carrier && unit->is_moving && !was_moving;
        unit->has_job = unit->is_moving || unit->ticket;
    }
}
