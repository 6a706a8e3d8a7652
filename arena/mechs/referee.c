// Ends a battle of mechs, and reports on it. It believes what it measures, and nothing that a mind says.
#include "mechs.h"

// A lance could have focused if its last volley was a mate's, at one that still stands.
void arena_note_volley(battle_t *battle, wits_entity target) {
    wits_entity shooter = mech_entity(battle, active_mech(battle));
    tally_t *tally = &battle->tallies[active_mech(battle)->team];
    if (tally->last_shooter != shooter && mech_of(battle, tally->last_target)) {
        tally->chances_to_focus++;
        tally->focused += target == tally->last_target;
    }
    tally->last_shooter = shooter;
    tally->last_target = target;
}

void arena_note_spread(battle_t *battle) {
    const mech_t *mech = active_mech(battle);
    tally_t *tally = &battle->tallies[mech->team];
    for (const mech_t *mate = battle->mechs; mate < battle->mechs + battle->mech_count; mate++) {
        if (mate == mech || !mate->agent || mate->team != mech->team) continue;
        tally->spread_sum += distance_between(mate->facts.position, mech->facts.position);
        tally->spread_count++;
    }
}

void arena_judge_mechs(const arena_t *arena, battle_t *battle) {
    bool stands[ARENA_TEAMS] = {false};
    for (uint32_t i = 0; i < battle->mech_count; i++) stands[battle->mechs[i].team] |= battle->mechs[i].agent != 0;
    if (!stands[0] || !stands[1]) {
        battle->outcome = stands[0] || stands[1] ? ARENA_WON : ARENA_ALL_DEAD;
        battle->winner = stands[1];
    } else if (battle->time >= arena->scenario->time_limit) {
        battle->outcome = ARENA_TIMED_OUT;
    }
}

static void report_team(const battle_t *battle, uint32_t team, char *const *names, arena_report_t *report) {
    const tally_t *tally = &battle->tallies[team];
    add_metric(report, names[METRIC_ALIVE], report->teams[team].alive);
    add_metric(report, names[METRIC_SPREAD], tally->spread_count ? tally->spread_sum / tally->spread_count : 0);
    add_metric(report, names[METRIC_FOCUS], share_of(tally->focused, tally->chances_to_focus));
    add_metric(report, names[METRIC_COVER], share_of(tally->shots_taken_in_cover, battle->tallies[1 - team].shots));
    add_metric(report, names[METRIC_FLANK], share_of(tally->flank_hits, tally->hits));
}

void arena_report_mechs(const arena_t *arena, const void *block, arena_report_t *report) {
    const battle_t *battle = block;
    arena_team_t *teams = report->teams;
    report->steps = battle->steps;
    if (battle->outcome == ARENA_WON) report->winner = teams[battle->winner].name;
    for (const mech_t *mech = battle->mechs; mech < battle->mechs + battle->mech_count; mech++) {
        teams[mech->team].size++;
        teams[mech->team].alive += mech->agent != 0;
        teams[1 - mech->team].kills += !mech->agent;
    }
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        teams[team].shots = battle->tallies[team].shots;
        teams[team].hits = battle->tallies[team].hits;
    }
    add_metric(report, "seconds", (double)battle->time / WITS_SECOND);
    add_metric(report, "rounds", battle->rounds);
    add_metric(report, "kills", teams[0].kills + teams[1].kills);
    add_metric(report, "shots", teams[0].shots + teams[1].shots);
    add_metric(report, "hits", teams[0].hits + teams[1].hits);
    add_metric(report, "overheats", battle->overheats);
    add_metric(report, "illegal_orders", battle->illegal_orders);
    add_metric(report, "asks_per_move", share_of(battle->asks_for_moves, battle->moves));
    for (uint32_t team = 0; team < ARENA_TEAMS; team++)
        report_team(battle, team, arena->scenario->teams[team].metrics, report);
}
