// Sets up a match, and steps it.
#include "match.h"

#include <stdlib.h>
#include <string.h>

struct arena_t {
    match_t match;
    wits_task *before_thinking;
    void *context;
};

state_t *arena_state(const arena_t *arena) {
    void *bytes = NULL;
    wits_host_block(arena->match.world, STATE_BLOCK, STATE_VERSION, &bytes, NULL);
    return bytes;
}

const arena_scenario_t *arena_scenario(const arena_t *arena) {
    return arena->match.scenario;
}

wits_world *arena_world(const arena_t *arena) {
    return arena->match.world;
}

static wits_status explain(const match_t *match, wits_error *error) {
    if (!match->status) return WITS_OK;
    const char *cause = match->status == WITS_ERROR_MEMORY ? "" : wits_world_error(match->world);
    return FAILURE(error, match->status, "%s", *cause ? cause : wits_status_text(match->status));
}

// Each array stays as large as it was if memory runs out.
static bool make_scratch(match_t *match, size_t count) {
    if (count <= match->room) return true;
    scratch_t *scratch = realloc(match->scratch, count * sizeof *scratch);
    if (scratch) match->scratch = scratch;
    wits_agent *agents = realloc(match->batch_agents, count * sizeof *agents);
    if (agents) match->batch_agents = agents;
    void *values = realloc(match->batch_values, count * sizeof(wits_move)); // wider than any fact
    if (values) match->batch_values = values;
    if (scratch && agents && values && arena_reserve_neighbors(&match->neighbors, (uint32_t)count)) match->room = count;
    return count <= match->room;
}

static wits_status set_up(match_t *match, const arena_desc_t *desc, wits_error *error) {
    match->scenario = desc->scenario;
    match->map = match->neighbors.map = desc->map;
    wits_world_desc world = {.size = sizeof world,
                             .flags = desc->world_flags,
                             .program = desc->scenario->program,
                             .seed = desc->seed,
                             .allocator = desc->allocator,
                             .jobs = desc->jobs};
    wits_status status = arena_check_spots(desc->scenario, desc->map, error);
    if (!status) status = wits_world_create(&world, &match->world, error);
    if (status) return status;

    size_t count = (size_t)desc->scenario->rules[0].size + (size_t)desc->scenario->rules[1].size;
    if (!make_scratch(match, count)) return OUT_OF_MEMORY(error);

    void *block = NULL;
    note_status(match, wits_nav_query_create(desc->map->navmesh, desc->allocator, &match->query));
    note_status(match, wits_host_block_resize(match->world, STATE_BLOCK, STATE_VERSION,
                                              sizeof(state_t) + count * sizeof(body_t), &block));
    match->state = block;
    if (match->status) return explain(match, error);
    arena_connect_senses(match);
    arena_lay_ground(match);
    if (!match->status) status = arena_spawn_teams(match, desc->seed, error);
    return match->status ? explain(match, error) : status;
}

wits_status arena_create(const arena_desc_t *desc, arena_t **arena, wits_error *error) {
    *arena = calloc(1, sizeof **arena);
    if (!*arena) return OUT_OF_MEMORY(error);
    wits_status status = set_up(&(*arena)->match, desc, error);
    if (status) {
        arena_destroy(*arena);
        *arena = NULL;
    }
    return status;
}

void arena_destroy(arena_t *arena) {
    if (!arena) return;
    wits_nav_query_destroy(arena->match.query);
    wits_world_destroy(arena->match.world);
    free(arena->match.scratch);
    free(arena->match.batch_agents);
    free(arena->match.batch_values);
    arena_free_neighbors(&arena->match.neighbors);
    free(arena);
}

static bool is_sound(const match_t *match, const body_t *body) {
    return body->team < match->scenario->team_count && body->hands < VERB_COUNT;
}

// The engine has checked its own part of the save, but a host block is only bytes to it.
static wits_status check_loaded(match_t *match, wits_error *error) {
    state_t *state;
    uint64_t size;
    wits_status status = wits_host_block(match->world, STATE_BLOCK, STATE_VERSION, (void **)&state, &size);
    if (status == WITS_ERROR_VERSION) return FAILURE(error, status, "the save is from another version of the arena");
    if (status) return FAILURE(error, WITS_ERROR_DATA, "the save is of another game, not of the arena");
    bool sound = size >= sizeof *state && size == sizeof *state + state->body_count * sizeof(body_t) &&
                 state->outcome <= ARENA_ARRIVED && state->steps < UINT32_MAX && state->time >= 0 &&
                 state->time < INT64_MAX / 2;
    for (uint32_t i = 0; sound && i < state->body_count; i++) sound = is_sound(match, &state->bodies[i]);
    if (!sound) return FAILURE(error, WITS_ERROR_DATA, "the save is damaged: the arena's part makes no sense");
    return make_scratch(match, state->body_count) ? WITS_OK : OUT_OF_MEMORY(error);
}

wits_status arena_load(arena_t *arena, const void *bytes, size_t size, wits_error *error) {
    wits_world *world = arena->match.world;
    wits_snapshot *before = NULL;
    wits_status status = wits_snapshot_take(world, &before);
    if (!status) status = wits_load(world, bytes, size, NULL);
    // The engine's advice is for a programmer, and here the level is the player's choice.
    if (status && strstr(wits_world_error(world), "made on another navmesh"))
        status = FAILURE(error, status,
                         "the save is of another level; give the level, scale and axis that it was played with");
    else if (status)
        status = FAILURE(error, status, "%s", wits_world_error(world));
    else if ((status = check_loaded(&arena->match, error)) != WITS_OK)
        wits_snapshot_restore(world, before);
    wits_snapshot_destroy(before);
    return status;
}

// Each phase is done for every body before the next begins, and none reads what it writes of another body. So it makes
// no difference which team comes first in the array.
wits_status arena_step(arena_t *arena, wits_error *error) {
    match_t *match = &arena->match;
    match->state = arena_state(arena);
    if (!match->state) return FAILURE(error, WITS_ERROR_DATA, "%s", wits_world_error(match->world));
    if (match->state->outcome != ARENA_PLAYING) return WITS_OK;
    match->status = WITS_OK;
    match->state->steps++;
    match->state->time += match->scenario->rules->step;
    memset(match->scratch, 0, match->state->body_count * sizeof *match->scratch);

    bool gates_have_shut = arena_work_gates(match);
    arena_land_objects(match);
    arena_notice_places(match);
    arena_write_facts(match);
    arena_record_bodies(match);
    arena_record_objects(match);
    if (arena->before_thinking) arena->before_thinking(arena->context);
    note_status(match, wits_step(match->world, match->scenario->rules->step));
    arena_take_requests(match);
    arena_read_moves(match);

    arena_take_aim(match);
    arena_turn_bodies(match);
    arena_use_hands(match);
    arena_deal_damage(match);
    arena_move_bodies(match);
    if (gates_have_shut) arena_shove_bodies(match);
    arena_judge(match);
    return explain(match, error);
}

void arena_before_thinking(arena_t *arena, wits_task *function, void *context) {
    arena->before_thinking = function;
    arena->context = context;
}

// The bodies hold tickets and no ids, so they need no change. The cancels of what was halted are read in the next step.
wits_status arena_reload(arena_t *arena, const arena_scenario_t *scenario, wits_error *error) {
    match_t *match = &arena->match;
    if (strcmp(arena_scenario_level(scenario), arena_scenario_level(match->scenario)) != 0)
        return FAILURE(error, WITS_ERROR_DATA, "match.level cannot change during a match");
    if (!arena_have_same_teams(scenario, match->scenario))
        return FAILURE(error, WITS_ERROR_DATA, "match.teams cannot change during a match");
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        if (scenario->rules[team].size != match->scenario->rules[team].size)
            return FAILURE(error, WITS_ERROR_DATA, "team.size cannot change during a match");
    }
    if (!arena_have_same_works(&scenario->rules->works, &match->scenario->rules->works))
        return FAILURE(error, WITS_ERROR_DATA,
                       "gates, patches and jumps cannot change during a match, but for the gates' times");
    wits_status status = arena_check_spots(scenario, match->map, error);
    if (status) return status;
    match->status = wits_reload(match->world, scenario->program);
    if (match->status) return explain(match, error);
    match->scenario = scenario;
    arena_connect_senses(match);
    return WITS_OK;
}

bool arena_get_body(const arena_t *arena, uint32_t index, arena_body_t *out) {
    const state_t *state = arena_state(arena);
    if (!state || index >= state->body_count) return false;
    const body_t *body = &state->bodies[index];
    *out = (arena_body_t){body->team,         body->agent,          has_left(body),        body->facts.position,
                          body->facts.health, body->missile.entity, body->missile.position};
    return true;
}
