// Watches the soldiers, ends the match, and reports. It believes what it measures, and nothing that a mind says.
#include "match.h"
#include "wits/plans.h"

#define DITHER_WITHIN (WITS_SECOND / 2)

// Each body's footing is looked at once in so many steps.
enum { FOOTING_STEPS = 16 };
// Plans are told apart by so many of their first tasks.
enum { MOST_TASKS = 32 };

// A plan's key without its values. It goes by names, which mean the same after a load.
static uint64_t hash_branches(const match_t *match, const body_t *body) {
    wits_plan_task tasks[MOST_TASKS];
    wits_plan_info plan = {.size = sizeof plan};
    uint64_t hash = 0;
    if (wits_get_plan(match->arena.world, body->agent, &plan, tasks, sizeof *tasks, MOST_TASKS)) return 0;
    for (uint32_t i = 0; i < plan.task_count && i < MOST_TASKS; i++) {
        for (const char *letter = tasks[i].branch; *letter; letter++) hash = hash * 131 + (uint8_t)*letter;
        hash = hash * 131 + tasks[i].depth;
    }
    return hash;
}

// Notes the newest key, and says whether it goes back to the one before the last.
static bool goes_back(uint64_t keys[2], uint64_t key) {
    bool is_return = key == keys[1] && key != keys[0];
    keys[1] = keys[0];
    keys[0] = key;
    return is_return;
}

static void watch_plan(match_t *match, body_t *body) {
    record_t *record = &body->record;
    wits_plan_info plan = {.size = sizeof plan};
    if (wits_get_plan(match->arena.world, body->agent, &plan, NULL, 0, 0) || plan.status == WITS_PLAN_NONE) return;
    if (plan.serial == record->plan_serial && plan.adopted_at == record->plan_adopted_at) return;
    bool was_dropped =
        plan.previous_status != WITS_PLAN_SUCCEEDED && record->plan_adopted_at >= plan.adopted_at - DITHER_WITHIN;
    bool has_old_plan = goes_back(record->plan_keys, plan.key);
    bool has_old_branches = goes_back(record->branch_keys, hash_branches(match, body));
    tally_t *tally = tally_of(match, body);
    tally->plans++;
    tally->dithers += was_dropped && has_old_plan;
    tally->branch_dithers += was_dropped && (has_old_plan || has_old_branches);
    record->plan_serial = plan.serial;
    record->plan_adopted_at = plan.adopted_at;
}

void warzone_watch_plans(match_t *match) {
    FOR_EACH_SOLDIER (body, match->state) watch_plan(match, body);
}

// From the position alone: the polygon that the game believes it is on proves nothing.
static void watch_body(match_t *match, body_t *body) {
    const arena_map_t *map = match->arena.map;
    wits_vec3 position = body->facts.position;
    wits_nav_point point;
    wits_move move = body->facts.is_human ? (wits_move){0} : scratch_of(match, body)->move;
    if (watch_progress(&body->record.progress, position, &move, match->arena.scenario->step))
        arena_note_stuck(&match->arena, entity_of(match, body), body->team, position);
    if ((match->state->steps + index_of(match, body)) % FOOTING_STEPS) return;
    if (wits_nav_nearest(map->navmesh, &position, ON_MESH, &point) || point.island != map->island)
        body->record.was_off_mesh = true;
}

// He cannot work at a site and fire too.
contender_t warzone_contender(const match_t *match, const body_t *body) {
    bool is_up = body->life == STANDING;
    return (contender_t){.position = body->facts.position,
                         .entity = entity_of(match, body),
                         .team = (uint8_t)body->team,
                         .is_up = is_up,
                         .is_using = is_up && (body->pad.buttons & (ARENA_USE | ARENA_FIRE)) == ARENA_USE};
}

void warzone_list_contenders(match_t *match) {
    for (uint32_t i = 0; i < match->state->soldier_count; i++)
        match->contenders[i] = warzone_contender(match, &match->state->bodies[i]);
}

void warzone_judge(match_t *match) {
    state_t *state = match->state;
    FOR_EACH_SOLDIER (body, state) {
        if (body->life == STANDING) watch_body(match, body);
    }
    warzone_list_contenders(match);
    if (contest_step(&state->contest, match->contenders, state->soldier_count, match->rules->step_seconds))
        state->news |= NEWS_OF_MATCH;
    state->winner = contest_winner(&state->contest);
    if (state->winner != NO_TEAM) {
        state->outcome = ARENA_WON;
    } else if (time_of(match) >= match->arena.scenario->time_limit) {
        state->outcome = ARENA_TIMED_OUT;
        state->winner = contest_leader(&state->contest);
    }
}

arena_outcome_t warzone_outcome(const void *block) {
    return (arena_outcome_t)((const state_t *)block)->outcome;
}

void warzone_report(const arena_t *arena, const void *block, arena_report_t *report) {
    static const char *const effects[CLASS_COUNT] = {
        [SCOUT] = "scout_marks",      [TACTICIAN] = "tactician_spawns", [ASSAULT] = "assault_meters",
        [ENGINEER] = "engineer_hits", [MEDIC] = "medic_revives",        [SABOTEUR] = "saboteur_bluffs"};
    const state_t *state = block;
    const tally_t *first = &state->tallies[0], *second = &state->tallies[1];
    double stuck = 0, off_mesh = 0, present = 0, left = 0;
    for (const body_t *body = state->bodies; body < state->bodies + state->soldier_count; body++) {
        report->teams[body->team].size += body->agent != 0;
        report->teams[body->team].alive += body->life == STANDING;
        stuck += body->record.progress.was_stuck;
        off_mesh += body->record.was_off_mesh;
        present += body->life != ABSENT;
        left += body->life == LEFT;
    }
    report->steps = state->steps;
    if (state->winner != NO_TEAM) report->winner = report->teams[state->winner].name;
    add_metric(report, "seconds", (double)state->time / WITS_SECOND);
    add_metric(report, "won_by_rule", state->outcome == ARENA_WON);
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        const tally_t *tally = &state->tallies[team];
        report->teams[team].shots = tally->shots;
        report->teams[team].hits = tally->hits;
        report->teams[team].kills = tally->kills;
        add_metric(report, arena->scenario->teams[team].metrics[0], state->contest.scores[team]);
        add_metric(report, arena->scenario->teams[team].metrics[1], tally->kills);
    }
    add_metric(report, "kills", first->kills + second->kills);
    add_metric(report, "shots", first->shots + second->shots);
    add_metric(report, "hits", first->hits + second->hits);
    for (uint32_t kind = SCOUT; kind < CLASS_COUNT; kind++)
        add_metric(report, effects[kind], round(first->effects[kind] + second->effects[kind]));
    add_metric(report, "callouts", first->callouts + second->callouts);
    add_metric(report, "players", present);
    add_metric(report, "leavers", left);
    add_metric(report, "meters_walked", round(first->walked + second->walked));
    add_metric(report, "plans", first->plans + second->plans);
    add_metric(report, "dither_share", share_of(first->dithers + second->dithers, first->plans + second->plans));
    add_metric(report, "branch_dither_share",
               share_of(first->branch_dithers + second->branch_dithers, first->plans + second->plans));
    add_metric(report, "stuck_agents", stuck);
    add_metric(report, "off_mesh", off_mesh);
}
