// Takes a mech's orders, and refuses those that the rules do not allow.
#include "mechs.h"

static bool take_walk(arena_t *arena, battle_t *battle, order_t order, const wits_value *arguments) {
    float run = lance_rules(arena, active_mech(battle))->run;
    float up_to = order == ORDER_MOVE ? run : arguments[1].number;
    if (was_given(&battle->turn, ORDER_MOVE) || was_given(&battle->turn, ORDER_ADVANCE)) return false;
    return up_to >= 0 && up_to <= run && arena_plan_walk(arena, battle, arguments->vector, up_to, order == ORDER_MOVE);
}

static bool take_fire(arena_t *arena, battle_t *battle, gun_t gun, wits_entity target) {
    const mech_t *mech = active_mech(battle), *foe = mech_of(battle, target);
    const lance_rules_t *rules = lance_rules(arena, mech);
    wits_prop belief;
    if (was_given(&battle->turn, ORDER_COOL) || !foe || foe->team == mech->team) return false;
    if (!arena_get_belief(arena, mech->agent, target, &belief) || !belief.is_visible) return false;
    if (distance_between(mech->facts.position, belief.position) > rules->guns[gun].range + LEEWAY) return false;
    if (arena_bearing(arena->map, mech, belief.position) < wits_cos(rules->arc * DEGREE / 2) - LEEWAY) return false;
    battle->turn.targets[gun] = target;
    return true;
}

static bool take_order(arena_t *arena, battle_t *battle, order_t order, const wits_request *request) {
    turn_t *turn = &battle->turn;
    if (request->agent != active_mech(battle)->agent || was_given(turn, order)) return false;
    if (turn->stage != (order <= ORDER_FACE ? CHOOSING_MOVE : CHOOSING_FIRE)) return false;
    switch (order) {
    case ORDER_MOVE:
    case ORDER_ADVANCE: return take_walk(arena, battle, order, request->arguments);
    case ORDER_FACE: turn->toward = request->arguments->vector; return true;
    case ORDER_COOL: return turn->given >> ORDER_FIRE == 0;
    default: return take_fire(arena, battle, (gun_t)(order - ORDER_FIRE), request->arguments->entity);
    }
}

void arena_take_orders(arena_t *arena, battle_t *battle) {
    for (wits_request request; wits_read_requests(arena->world, &request, sizeof request, 1);) {
        for (order_t order = 0; order < ORDER_COUNT; order++) {
            if (arena->scenario->actions[order] != request.action) continue;
            if (take_order(arena, battle, order, &request))
                battle->turn.given |= 1u << order;
            else
                battle->illegal_orders++;
        }
    }
}
