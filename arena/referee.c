// Watches the bodies, ends the match, and reports. It believes what it measures, and nothing that a mind says.
#include "match.h"

enum { STUCK_STEPS = 5 * WITS_SECOND / ARENA_STEP };

// Getting this far from where it was is getting somewhere.
#define PROGRESS 1.0f
#define ON_MESH 0.05f
#define AT_GOAL 1.0f

// Only progress clears the count. A pause or a new `go` does not, so one who dithers between two goals is stuck too,
// and so is one who was refused a path and stands there.
static void watch_progress(body_t *body) {
    record_t *record = &body->record;
    if (distance_between(record->anchor, body->facts.position) >= PROGRESS) {
        record->anchor = body->facts.position;
        record->stalled_steps = 0;
    } else if ((body->tickets[LEGS] || body->route.refused) && ++record->stalled_steps >= STUCK_STEPS) {
        record->was_stuck = true;
    }
}

// From the position alone: the polygon that the mover believes it is on proves nothing.
static void watch_footing(const arena_map_t *map, body_t *body) {
    wits_nav_point ground;
    if (wits_nav_nearest(map->navmesh, &body->facts.position, ON_MESH, &ground) || ground.island != map->island)
        body->record.was_off_mesh = true;
}

// Goals were checked as the match began, and one is wherever `go` would take a body that was sent there.
static bool is_at_goal(const match_t *match, const body_t *body) {
    const spots_t *goals = &rules_of(match, body)->goals;
    wits_nav_point goal;
    for (uint32_t i = 0; i < goals->count; i++) {
        if (arena_snap(match->map, goals->items[i], &goal) &&
            distance_between(goal.position, body->facts.position) <= AT_GOAL)
            return true;
    }
    return false;
}

void arena_judge(match_t *match) {
    state_t *state = match->state;
    uint32_t standing = 0, arrived = 0; // a bit for each team
    FOR_EACH_LIVING (body, state) {
        watch_progress(body);
        watch_footing(match->map, body);
        standing |= 1u << body->team;
        if (is_at_goal(match, body)) arrived |= 1u << body->team;
    }
    if (standing != (1u << ARENA_TEAMS) - 1) {
        state->outcome = standing ? ARENA_WON : ARENA_ALL_DEAD;
        state->winners = standing;
    } else if (arrived) {
        state->outcome = ARENA_ARRIVED;
        state->winners = arrived;
    } else if (time_of(match) >= match->scenario->rules->time_limit) {
        state->outcome = ARENA_TIMED_OUT;
    }
}

arena_outcome_t arena_outcome(const arena_t *arena) {
    const state_t *state = arena_state(arena);
    return state ? (arena_outcome_t)state->outcome : ARENA_PLAYING;
}

static void add_metric(arena_report_t *report, const char *name, double value) {
    report->metrics[report->metric_count++] = (arena_metric_t){name, value};
}

void arena_report(const arena_t *arena, arena_report_t *report) {
    const state_t *state = arena_state(arena);
    *report = (arena_report_t){.steps = state ? state->steps : 0, .outcome = arena_outcome(arena)};
    const team_t *named = arena_scenario(arena)->teams;
    arena_team_t *teams = report->teams;
    double reloads = 0, throws = 0, walked = 0, stuck = 0, off_mesh = 0;
    for (uint32_t i = 0; state && i < state->body_count; i++) {
        const body_t *body = &state->bodies[i];
        teams[body->team].size++;
        teams[body->team].alive += body->agent != 0;
        teams[body->team].shots += body->record.shots;
        teams[body->team].hits += body->record.hits;
        teams[1 - body->team].kills += body->agent == 0;
        reloads += body->record.reloads;
        throws += body->missile.throws;
        walked += body->record.walked;
        stuck += body->record.was_stuck;
        off_mesh += body->record.was_off_mesh;
    }
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        teams[team].name = named[team].name;
        if (state && state->winners == 1u << team) report->winner = teams[team].name;
    }
    add_metric(report, "seconds", (double)report->steps * ARENA_STEP / WITS_SECOND);
    add_metric(report, "kills", teams[0].kills + teams[1].kills);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) add_metric(report, named[team].alive_metric, teams[team].alive);
    add_metric(report, "shots", teams[0].shots + teams[1].shots);
    add_metric(report, "hits", teams[0].hits + teams[1].hits);
    add_metric(report, "reloads", reloads);
    add_metric(report, "throws", throws);
    add_metric(report, "meters_walked", round(walked));
    add_metric(report, "stuck_agents", stuck);
    add_metric(report, "off_mesh", off_mesh);
}
