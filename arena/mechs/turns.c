// A step of the mech game: one call for a mech's orders, in which no time passes, or else a moment of carrying them
// out.
#include <string.h>

#include "mechs.h"
#include "wits/slices.h"

static void write_facts(arena_t *arena, battle_t *battle) {
    const arena_game_t *game = arena->scenario->game;
    const mech_t *mechs[MAX_MECHS];
    wits_agent agents[MAX_MECHS];
    uint32_t count = 0;
    for (mech_t *mech = battle->mechs; mech < battle->mechs + battle->mech_count; mech++) {
        mech->facts.may_move = mech == active_mech(battle) && battle->turn.stage == CHOOSING_MOVE;
        mech->facts.may_fire = mech == active_mech(battle) && battle->turn.stage == CHOOSING_FIRE;
        if (!mech->agent) continue;
        mechs[count] = mech;
        agents[count++] = mech->agent;
    }
    uint64_t values[2 * MAX_MECHS]; // wide enough for any fact
    for (uint32_t row = 0; row < game->fact_count; row++) {
        const fact_t *fact = &game->facts[row];
        for (uint32_t i = 0; i < count; i++)
            memcpy((char *)values + i * fact->size, (const char *)&mechs[i]->facts + fact->offset, fact->size);
        arena_write_fact(arena, row, agents, values, count);
    }
    arena_let_debugger_in(arena);
}

// True once the mech has given all of its orders.
static bool ask(arena_t *arena, battle_t *battle) {
    const mech_t *mech = active_mech(battle);
    wits_budget budget = {.size = sizeof budget, .work = (uint32_t)lance_rules(arena, mech)->work};
    uint32_t is_done = 0;
    write_facts(arena, battle);
    note_status(arena, wits_set_budget(arena->world, budget.work ? &budget : NULL));
    note_status(arena, wits_ask(arena->world, mech->agent, &is_done));
    arena_take_orders(arena, battle);
    return is_done;
}

// Everyone watches meanwhile, and any order is out of turn.
static void pass_time(arena_t *arena, battle_t *battle) {
    write_facts(arena, battle);
    note_status(arena, wits_set_budget(arena->world, NULL));
    note_status(arena, wits_step(arena->world, arena->scenario->step));
    battle->time += arena->scenario->step;
    arena_take_orders(arena, battle);
}

// One that is shut down is not asked. It stands and cools.
static void begin_next_turn(battle_t *battle) {
    uint32_t next = battle->turn.mech;
    do {
        next = (next + 1) % battle->mech_count;
        battle->rounds += next == 0;
    } while (!battle->mechs[next].agent);
    battle->turn = (turn_t){.mech = next, .stage = CHOOSING_MOVE};
    battle->mechs[next].moved = 0;
    if (!battle->mechs[next].is_shut_down) return;
    battle->turn.stage = ENDING;
    battle->turn.given = 1u << ORDER_COOL;
}

static void end_turn(arena_t *arena, battle_t *battle) {
    arena_note_spread(battle);
    arena_fire_guns(arena, battle);
    arena_settle_heat(arena, battle);
    pass_time(arena, battle);
    arena_judge_mechs(arena, battle);
    if (battle->outcome == ARENA_PLAYING) begin_next_turn(battle);
}

static void choose_move(arena_t *arena, battle_t *battle) {
    battle->asks_for_moves++;
    if (!ask(arena, battle)) return;
    battle->moves++;
    battle->turn.stage = MOVING;
}

static void walk(arena_t *arena, battle_t *battle) {
    bool has_arrived = arena_walk_mech(arena, battle);
    pass_time(arena, battle);
    if (has_arrived) battle->turn.stage = CHOOSING_FIRE;
}

void arena_step_mechs(arena_t *arena, void *block) {
    battle_t *battle = block;
    battle->steps++;
    switch ((stage_t)battle->turn.stage) {
    case CHOOSING_MOVE: choose_move(arena, battle); break;
    case MOVING: walk(arena, battle); break;
    case CHOOSING_FIRE: battle->turn.stage = ask(arena, battle) ? ENDING : CHOOSING_FIRE; break;
    default: end_turn(arena, battle);
    }
}
