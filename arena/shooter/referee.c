// Watches the bodies, ends the match, and reports. It believes what it measures, and nothing that a mind says.
#include "match.h"

// Two bodies overlap when their centers are nearer than this share of their radii's sum.
#define OVERLAPPING 0.8f

// From the position alone: the polygon that the mover believes it is on proves nothing. Works can split and join
// islands, so with them any ground will do.
static void watch_footing(const match_t *match, const wits_navmesh *ground, body_t *body) {
    wits_nav_point point;
    if (body->leap.seconds_left > 0) return;
    if (wits_nav_nearest(ground, &body->facts.position, ON_MESH, &point) ||
        (point.island != match->arena.map->island && !arena_has_works(&match->rules->works)))
        body->record.was_off_mesh = true;
}

static void watch_overlaps(match_t *match) {
    neighbors_t *neighbors = &match->neighbors;
    arena_clear_neighbors(neighbors, match->forces->widest);
    FOR_EACH_LIVING (body, match->state)
        arena_add_neighbor(neighbors, body->facts.position, OVERLAPPING * rules_of(match, body)->radius);
    match->state->body_steps += neighbors->count;
    match->state->overlapped_steps += arena_count_touching(neighbors);
}

// Goals were checked as the match began, and one is wherever `go` would take a body that was sent there.
static spots_t find_goals(const match_t *match, const rules_t *rules) {
    spots_t goals = {0};
    wits_nav_point goal;
    for (uint32_t i = 0; i < rules->goals.count; i++) {
        if (arena_snap(match->arena.map, rules->goals.items[i], &goal)) goals.items[goals.count++] = goal.position;
    }
    return goals;
}

static bool is_at_goal(const rules_t *rules, const spots_t *goals, const body_t *body) {
    for (uint32_t i = 0; i < goals->count; i++) {
        if (distance_between(goals->items[i], body->facts.position) <= rules->goal_radius) return true;
    }
    return !goals->count && rules->leaves &&
           distance_between(body->facts.destination, body->facts.position) <= rules->goal_radius;
}

static void watch_bodies(match_t *match) {
    const rules_t *rules = match->rules;
    const spots_t goals[ARENA_TEAMS] = {find_goals(match, &rules[0]), find_goals(match, &rules[1])};
    const wits_navmesh *ground = arena_ground(match);
    watch_overlaps(match);
    FOR_EACH_LIVING (body, match->state) {
        if (watch_progress(&body->record.progress, body->facts.position, &scratch_of(match, body)->move,
                           match->arena.scenario->step))
            arena_note_stuck(&match->arena, entity_of(match, body), body->team, body->facts.position);
        watch_footing(match, ground, body);
        if (!is_at_goal(&rules[body->team], &goals[body->team], body)) continue;
        body->record.has_arrived = true;
        if (!rules[body->team].leaves) continue;
        arena_leave_vehicle(match, body);
        note_status(&match->arena, wits_despawn(match->arena.world, body->agent));
        body->agent = 0;
    }
}

void arena_judge(match_t *match) {
    state_t *state = match->state;
    uint32_t alive = 0, arrived = 0, waiting = 0; // a bit for each team
    watch_bodies(match);
    for (const body_t *body = state->bodies; body < state->bodies + state->body_count; body++) {
        if (is_alive(body)) alive |= 1u << body->team;
        if (body->record.has_arrived) arrived |= 1u << body->team;
        if (is_alive(body) && !has_left(body) && match->rules[body->team].leaves) waiting |= 1u << body->team;
    }
    if (alive != (1u << match->arena.scenario->team_count) - 1) {
        state->outcome = alive ? ARENA_WON : ARENA_ALL_DEAD;
        state->winners = alive;
    } else if (arrived & ~waiting) {
        state->outcome = ARENA_ARRIVED;
        state->winners = arrived & ~waiting;
    } else if (time_of(match) >= match->arena.scenario->time_limit) {
        state->outcome = ARENA_TIMED_OUT;
    }
}

arena_outcome_t arena_shooter_outcome(const void *block) {
    return (arena_outcome_t)((const state_t *)block)->outcome;
}

void arena_report_shooter(const arena_t *arena, const void *block, arena_report_t *report) {
    const state_t *state = block;
    arena_team_t *teams = report->teams;
    report->steps = state->steps;
    double reloads = 0, strikes = 0, boardings = 0, throws = 0, jumps = 0, walked = 0, stuck = 0, off_mesh = 0;
    for (uint32_t i = 0; i < state->body_count; i++) {
        const body_t *body = &state->bodies[i];
        teams[body->team].size++;
        teams[body->team].alive += is_alive(body);
        teams[body->team].arrived += body->record.has_arrived;
        teams[body->team].shots += body->record.shots;
        teams[body->team].hits += body->record.hits;
        teams[1 - body->team].kills += !is_alive(body);
        reloads += body->record.reloads;
        strikes += body->record.strikes;
        throws += body->missile.throws;
        jumps += body->leap.count;
        walked += body->record.walked;
        stuck += body->record.progress.was_stuck;
        off_mesh += body->record.was_off_mesh;
    }
    for (uint32_t i = 0; i < state->vehicle_count; i++) boardings += state->vehicles[i].boardings;
    for (uint32_t team = 0; team < report->team_count; team++) {
        if (state->winners == 1u << team) report->winner = teams[team].name;
    }
    add_metric(report, "seconds", (double)state->time / WITS_SECOND);
    add_metric(report, "kills", teams[0].kills + teams[1].kills);
    for (uint32_t team = 0; team < report->team_count; team++)
        add_metric(report, arena->scenario->teams[team].metrics[0], teams[team].alive);
    add_metric(report, "shots", teams[0].shots + teams[1].shots);
    add_metric(report, "hits", teams[0].hits + teams[1].hits);
    add_metric(report, "reloads", reloads);
    add_metric(report, "throws", throws);
    add_metric(report, "jumps", jumps);
    add_metric(report, "strikes", strikes);
    add_metric(report, "boardings", boardings);
    add_metric(report, "meters_walked", round(walked));
    add_metric(report, "arrived_share", share_of(teams[0].arrived + teams[1].arrived, teams[0].size + teams[1].size));
    add_metric(report, "overlap_share", share_of(state->overlapped_steps, state->body_steps));
    add_metric(report, "stuck_agents", stuck);
    add_metric(report, "off_mesh", off_mesh);
}
