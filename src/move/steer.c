// The move phase: the bodies go from their agents' rows into one array, through the crowd's step, and back.
#include "move/travel.h"

// Bodies are copied in and out in items of this many blocks.
enum { BLOCKS_PER_ITEM = 8 };

// In meters a second. A body that the game has moved faster has jumped, and is not expected to go on so.
#define FASTEST_BODY 100.0f
// A moving goal needs a new path when it has left the old one by this share of its distance.
#define GOAL_SLACK 0.1f
// In radii: how far physics may press a body over the edge of the ground, and it still counts as on it.
#define EDGE_SLACK 0.25f

typedef struct steering_t {
    wits_world *world;
    const moving_t *moving;
    ground_t *ground;
    float seconds;
    bool has_changed;                                                 // the ground
    uint32_t seats;                                                   // up to the last that is taken
    void (*visit)(const struct steering_t *steering, think_t *think); // given the seat, but not its parameters
} steering_t;

static void visit_item(void *context, uint32_t item, uint32_t worker) {
    const steering_t *steering = context;
    const state_t *state = &steering->world->state;
    think_t *think = steering->world->work.thinkers[worker];
    bool fetches = state->count.blocks > 1; // so few bodies stay in the cache
    for (uint32_t number = item * BLOCKS_PER_ITEM; number < MIN((item + 1) * BLOCKS_PER_ITEM, state->count.blocks);
         number++) {
        const block_t *block = state->blocks.items[number];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1) {
            const char *next =
                fetches ? wits_rows_ahead(block, lanes & (lanes - 1), steering->moving->bodies).items : NULL;
            for (size_t at = 0; next && at < sizeof(mover_t); at += CACHE_LINE) PREFETCH(next + at);
            steering->visit(steering, wits_enter_seat(think, number * LANES + lowest_bit(lanes)));
        }
    }
}

static void visit_agents(steering_t *steering, void (*visit)(const steering_t *steering, think_t *think)) {
    uint32_t items = (steering->world->state.count.blocks + BLOCKS_PER_ITEM - 1) / BLOCKS_PER_ITEM;
    steering->visit = visit;
    wits_parallel_for(&steering->world->jobs, CLAMP(items, 1, MAX_THREADS), items, visit_item, steering);
}

static void ask_for_path(think_t *think, walk_row_t *walk) {
    if (!walk->needs_path) think->block->awake |= think->bit;
    walk->needs_path = true;
}

// ---- In

static void set_filter(const steering_t *steering, uint32_t index, const uint32_t *parameters) {
    const layer_t *layer = wits_layer_for(steering->world, wits_gait_of(steering->moving, parameters).radius);
    steering->ground->filters.items[index] = wits_filter_of(steering->moving, parameters);
    steering->ground->navmeshes.items[index] = layer ? layer->navmesh : NULL;
}

static uint32_t count_seats(const state_t *state) {
    uint32_t seats = state->count.blocks * LANES;
    while (seats && !(block_at(state, seats - 1)->alive >> (seats - 1) % LANES)) seats--;
    return seats;
}

// Only of the characters that are alive, as a program may have many more.
static void set_usual_filters(const steering_t *steering) {
    const state_t *state = &steering->world->state;
    wits_nav_filter *filters = steering->ground->filters.items;
    for (uint32_t i = 0; i < state->program->characters.count; i++) filters[i].size = 0;
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        const block_t *block = state->blocks.items[number];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1) {
            uint32_t character = block->characters[lowest_bit(lanes)];
            if (!filters[character].size)
                set_filter(steering, character, state->program->characters.items[character]->parameters);
        }
    }
}

// A character has one filter for all its agents, and an agent with parameters of its own has its own.
static bool make_room(const steering_t *steering) {
    const state_t *state = &steering->world->state;
    const wits_program *program = state->program;
    ground_t *ground = steering->ground;
    uint32_t seats = state->count.blocks * LANES;
    uint32_t filters = program->characters.count;
    if (!ARRAY_RESERVE(&state->allocator, ground->first_filters, state->count.blocks)) return false;
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        ground->first_filters.items[number] = filters;
        filters += count_bits(state->blocks.items[number]->tuned);
    }
    if (!ARRAY_RESERVE(&state->allocator, ground->filters, filters) ||
        !ARRAY_RESERVE(&state->allocator, ground->navmeshes, filters) ||
        !ARRAY_RESERVE(&state->allocator, ground->walkers, seats) ||
        !wits_reserve_crowd_scratch(&ground->crowd, &state->allocator, seats))
        return false;
    set_usual_filters(steering);
    for (uint32_t number = 0; number < state->count.blocks; number++) {
        uint64_t lanes = ~state->blocks.items[number]->alive;
        for (; lanes && number * LANES + lowest_bit(lanes) < steering->seats; lanes &= lanes - 1)
            ground->walkers.items[number * LANES + lowest_bit(lanes)] = (walker_t){0};
    }
    return true;
}

static uint32_t place_filter(const steering_t *steering, const think_t *think) {
    const block_t *block = think->block;
    if (!(block->tuned & think->bit)) return block->characters[think->lane];
    uint32_t index = steering->ground->first_filters.items[block->number];
    index += count_bits(block->tuned & (think->bit - 1));
    set_filter(steering, index, think->machine.parameters);
    return index;
}

static void review_walk(const steering_t *steering, think_t *think, walk_row_t *walk, const walker_t *walker) {
    float distance = vec3_distance(walk->errand.to, walker->position);
    float slack = MAX(GOAL_SLACK * distance, walk->errand.within / 4);
    bool goal_has_moved = walk->is_aimed && vec3_distance(walk->errand.to, walk->aim) > slack;
    bool may_go_further = steering->has_changed && walk->has_path && walker->flags & WALKER_FALLS_SHORT;
    if (goal_has_moved || may_go_further ||
        walk->outlook != wits_outlook_of(steering->moving, think->machine.parameters))
        ask_for_path(think, walk);
}

static wits_vec3 measure_velocity(const steering_t *steering, const mover_t *mover) {
    wits_vec3 velocity = vec3_scale(vec3_subtract(mover->walker.position, mover->last_position), 1 / steering->seconds);
    *(steering->ground->up == WITS_NAV_UP_Z ? &velocity.z : &velocity.y) = 0;
    return vec3_length(velocity) <= FASTEST_BODY ? velocity : (wits_vec3){0};
}

static void set_pace(walker_t *walker, gait_t gait, const walk_row_t *walk) {
    walker->radius = MAX(gait.radius, SMALLEST_SIZE);
    walker->height = gait.height;
    walker->speed = walk && walk->errand.speed > 0 ? MIN(walk->errand.speed, LARGEST_SIZE) : gait.speed;
    walker->acceleration = gait.acceleration;
    walker->patience = (float)((double)gait.patience / WITS_SECOND);
    walker->priority = (uint32_t)gait.priority;
    if (walk) walker->within = CLAMP(walk->errand.within - walk->gap, walker->radius / 4, LARGEST_SIZE);
}

// For an idle body that steps aside. The walker is still where its last move led.
static uint32_t find_footing(const steering_t *steering, const mover_t *mover, gait_t gait, wits_vec3 position) {
    const ground_t *ground = steering->ground;
    const walker_t *walker = &mover->walker;
    const layer_t *layer = wits_layer_for(steering->world, gait.radius);
    float slack = EDGE_SLACK * gait.radius;
    wits_nav_point point = walker->point;
    bool is_known =
        point.polygon && !steering->has_changed && level_distance(ground, position, point.position) <= slack;
    if (!layer || is_known ||
        (wits_find_ground(steering->world, layer, position, gait.reach, &point) &&
         level_distance(ground, position, point.position) <= slack))
        return FOOTING_ON_GROUND;
    if (mover->footing == FOOTING_GAMES) return FOOTING_GAMES;
    // One that is on its way back may lag behind its moves.
    bool is_returning = mover->footing == FOOTING_CROWDS || steering->has_changed;
    float lag = is_returning ? slack + level_distance(ground, mover->last_position, walker->position) : 0;
    return level_distance(ground, position, walker->position) > lag ? FOOTING_GAMES : FOOTING_CROWDS;
}

// Stops a body that has no path to follow, and says whether it has one. `walk` may be null.
static bool heed_walk(mover_t *mover, const walk_row_t *walk) {
    walker_t *walker = &mover->walker;
    bool is_going = walk && walk->has_path && !walk->failure;
    if (!is_going && walker->state != WITS_WALKER_STANDING) {
        wits_stop_walker(walker);
        walker->velocity = (wits_vec3){0};
    }
    mover->state = !is_going                              ? WITS_MOVE_STANDING
                   : walker->state == WITS_WALKER_AT_LINK ? WITS_MOVE_CROSSING
                                                          : WITS_MOVE_WALKING;
    return is_going;
}

// Without gathering all of the agent's parameters, which for one that has its own takes a while.
static bool has_radius(const moving_t *moving, const think_t *think) {
    if (character_at(think->state, think->block, think->lane)->is_bodiless) return false;
    return !(think->block->tuned & think->bit) ||
           *wits_parameter_of(think->state, think->block, think->lane, moving->radius) != 0;
}

static void bring_in(const steering_t *steering, think_t *think) {
    const moving_t *moving = steering->moving;
    ground_t *ground = steering->ground;
    walk_row_t *walk = walk_at(moving, think->block, think->lane);
    gait_t gait = {0};
    if (walk || has_radius(moving, think))
        gait = wits_gait_of(moving, wits_enter_agent(think, think->index)->machine.parameters);
    if (character_at(think->state, think->block, think->lane)->is_bodiless) gait.radius = 0;
    wits_vec3 position = position_at(moving, think->block, think->lane);
    mover_t *mover =
        walk || gait.radius > 0 ? wits_need_mover(moving, think) : mover_at(moving, think->block, think->lane);
    if (!mover || (!walk && gait.radius == 0) || !is_within_bounds(position)) {
        if (mover) mover->state = WITS_MOVE_STANDING;
        if (walk) walk->failure = REASON_OFF_GROUND;
        if (walk) think->block->awake |= think->bit;
        ground->walkers.items[think->index] = (walker_t){0};
        return;
    }
    walker_t *walker = &mover->walker;
    bool is_going = heed_walk(mover, walk);
    bool may_step_aside = gait.steps_aside && mover->has_walked && gait.speed > 0;
    if (is_going)
        mover->footing = mover->state == WITS_MOVE_WALKING ? FOOTING_CROWDS : FOOTING_GAMES;
    else
        mover->footing = may_step_aside ? find_footing(steering, mover, gait, position) : FOOTING_GAMES;
    walker->position = position;
    set_pace(walker, gait, walk);
    if (walk) review_walk(steering, think, walk, walker);
    walker->flags &= ~(uint32_t)(WALKER_IS_FIXED | WALKER_IS_RIGID);
    if (gait.is_rigid) walker->flags |= WALKER_IS_RIGID;
    bool steps_aside = mover->footing != FOOTING_GAMES;
    if (!is_going && !steps_aside) {
        walker->flags |= WALKER_IS_FIXED;
        walker->velocity = measure_velocity(steering, mover);
    }
    if (is_going && walker->speed == 0) {
        walker->flags |= WALKER_IS_FIXED;
        walker->stalled = 0; // it is not trying, so it is not stuck
    }
    mover->last_position = position;
    if (!is_going && steps_aside) mover->state = WITS_MOVE_YIELDING;
    ground->walkers.items[think->index] = *walker;
    ground->walkers.items[think->index].filter = place_filter(steering, think);
}

// ---- Out

static void take_out(const steering_t *steering, think_t *think) {
    const walker_t *after = &steering->ground->walkers.items[think->index];
    if (!after->state) return;
    mover_t *mover = mover_at(steering->moving, think->block, think->lane);
    walk_row_t *walk = walk_at(steering->moving, think->block, think->lane);
    if (mover->state == WITS_MOVE_WALKING) {
        if (after->state != mover->walker.state || after->state == WITS_WALKER_ARRIVED)
            think->block->awake |= think->bit;
        if (after->flags & ~mover->walker.flags & WALKER_WANTS_PATH) ask_for_path(think, walk);
        if (after->state == WITS_WALKER_FAILED)
            walk->failure = after->reason == WITS_WALKER_REASON_STUCK        ? REASON_STUCK
                            : after->reason == WITS_WALKER_REASON_OFF_GROUND ? REASON_OFF_GROUND
                                                                             : REASON_UNREACHABLE;
    }
    bool is_at_rest = mover->state == WITS_MOVE_YIELDING || after->state == WITS_WALKER_ARRIVED;
    if (is_at_rest && vec3_length(after->velocity) == 0) mover->state = WITS_MOVE_STANDING;
    mover->walker = *after;
    mover->walker.filter = 0; // it depends on the other agents
}

// ---- Over waypoints, where bodies do not meet, and so need no crowd

static void follow_waypoints(const steering_t *steering, think_t *think) {
    const moving_t *moving = steering->moving;
    mover_t *mover = mover_at(moving, think->block, think->lane);
    walk_row_t *walk = walk_at(moving, think->block, think->lane);
    if (!mover || !heed_walk(mover, walk)) return;
    walker_t *walker = &mover->walker;
    wits_vec3 position = position_at(moving, think->block, think->lane);
    walker->position = mover->last_position = position;
    wits_enter_agent(think, think->index);
    review_walk(steering, think, walk, walker);
    if (!is_within_bounds(position)) {
        walk->failure = REASON_OFF_GROUND;
    } else if (walker->state == WITS_WALKER_GOING && !wits_advance_trek(moving, think, steering->seconds)) {
        walk->has_path = walk->is_aimed = false;
        ask_for_path(think, walk);
    }
    walker->velocity = vec3_scale(vec3_subtract(walker->position, position), 1 / steering->seconds);
    *(steering->ground->up == WITS_NAV_UP_Z ? &walker->velocity.z : &walker->velocity.y) = 0;
    if (walk->failure || walker->state != WITS_WALKER_GOING) think->block->awake |= think->bit;
    if (walker->state != WITS_WALKER_GOING && vec3_distance(walker->position, position) == 0)
        mover->state = WITS_MOVE_STANDING;
}

// ---- The step

// In no time nobody gets anywhere, but walks begin and end, and the game may have moved the bodies.
static void hold_still(const steering_t *steering, think_t *think) {
    const moving_t *moving = steering->moving;
    mover_t *mover = mover_at(moving, think->block, think->lane);
    if (!mover) return;
    wits_vec3 position = position_at(moving, think->block, think->lane);
    bool is_going = heed_walk(mover, walk_at(moving, think->block, think->lane));
    bool is_at_rest = mover->walker.state == WITS_WALKER_ARRIVED && vec3_length(mover->walker.velocity) == 0;
    if (is_at_rest || !is_within_bounds(position))
        mover->state = WITS_MOVE_STANDING;
    else if (is_going)
        mover->walker.position = position;
}

static wits_status step_crowd(const steering_t *steering) {
    wits_world *world = steering->world;
    ground_t *ground = steering->ground;
    crowd_step_t step = {.walkers = ground->walkers.items,
                         .count = steering->seats,
                         .seconds = steering->seconds,
                         .navmesh = ground->layer_count ? ground->layers[0].navmesh : NULL,
                         .up = ground->up,
                         .filters = ground->filters.items,
                         .navmeshes = ground->layer_count > 1 ? ground->navmeshes.items : NULL,
                         .jobs = &world->jobs,
                         .moves_bodies = true,
                         .ground_has_changed = steering->has_changed};
    return wits_step_walkers(&step, &ground->crowd, &world->state.allocator);
}

void wits_steer(wits_world *world) {
    const moving_t *moving = moving_of(world->state.program);
    if (!moving || world->damaged || !world->state.count.blocks) return;
    if (!world->elapsed) {
        visit_agents(&(steering_t){.world = world, .moving = moving}, hold_still);
        return;
    }
    ground_row_t *row = wits_ground_row(&world->state);
    steering_t steering = {world,
                           moving,
                           wits_need_ground(world),
                           (float)((double)world->elapsed / WITS_SECOND),
                           .has_changed = row && row->is_unchecked,
                           .seats = count_seats(&world->state)};
    if (waypoints_of(world)) {
        visit_agents(&steering, follow_waypoints);
        return;
    }
    world->damaged = !steering.ground || !make_room(&steering);
    if (world->damaged) return;
    visit_agents(&steering, bring_in);
    world->damaged = step_crowd(&steering) != WITS_OK;
    visit_agents(&steering, take_out);
    if (row) row->is_unchecked = false;
}

// ---- Results

wits_move wits_move_at(const moving_t *moving, const block_t *block, uint32_t lane) {
    const mover_t *mover = mover_at(moving, block, lane);
    wits_move move = {
        .position = position_at(moving, block, lane), mover ? mover->state : 0, .failure = mover ? mover->failure : 0};
    if (mover && (move.state == WITS_MOVE_WALKING || move.state == WITS_MOVE_YIELDING)) {
        move.velocity = mover->walker.velocity;
        move.position = mover->walker.position;
    }
    if (mover && move.state == WITS_MOVE_WALKING) move.goal = mover->walker.goal.position;
    return move;
}

void wits_carry_bodies(wits_world *world) {
    const state_t *state = &world->state;
    const moving_t *moving = moving_of(state->program);
    for (uint32_t number = 0; moving && number < state->count.blocks; number++) {
        block_t *block = state->blocks.items[number];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1) {
            uint32_t words[3];
            store_vec3(words, wits_move_at(moving, block, lowest_bit(lanes)).position);
            write_column(block, lowest_bit(lanes), column_of(state->program, moving->position), words, COUNT_OF(words));
        }
    }
}
