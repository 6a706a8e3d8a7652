// Brings bodies into the match under their dispatchers, and tells squads of signals and of fallen leaders.
#include "match.h"
#include "wits/chain.h"
#include "wits/mail.h"
#include "wits/stimulus.h"

// Its entity is only so that `why` and the viewer can name it.
static wits_agent spawn_dispatcher(match_t *match, wits_id character, const char *name) {
    return arena_spawn_as(&match->arena, character, name, next_entity(match));
}

static void join(match_t *match, wits_agent dispatcher, wits_agent member) {
    if (dispatcher && member) note_status(&match->arena, wits_join(match->arena.world, member, dispatcher));
}

void arena_spawn_commanders(match_t *match) {
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        wits_id character = match->forces->posts[team].commander;
        if (character)
            match->state->commanders[team] =
                spawn_dispatcher(match, character, arena_name_of(match->arena.scenario, character));
    }
}

// Those into which a whole team is dealt are numbered, as in "red_fireteam2".
static wits_agent spawn_squad(match_t *match, const group_t *group, uint32_t place) {
    const arena_scenario_t *scenario = match->arena.scenario;
    char name[256];
    snprintf(name, sizeof name, "%s_%s%u", scenario->teams[group->team].name, arena_name_of(scenario, group->squad),
             place / group->squad_size + 1);
    wits_agent squad =
        spawn_dispatcher(match, group->squad, group->is_listed ? arena_name_of(scenario, group->squad) : name);
    join(match, match->state->commanders[group->team], squad);
    return squad;
}

void arena_bring_in(match_t *match) {
    state_t *state = match->state;
    wits_agent squad = 0;
    for (body_t *body = state->bodies; body < state->bodies + state->body_count; body++) {
        const group_t *group = &match->forces->groups[body->post.group];
        if (!body->post.is_awaited || time_of(match) < group->arrives_at) continue;
        if (body->post.place % group->squad_size == 0)
            squad = group->squad && !group->is_disbanded ? spawn_squad(match, group, body->post.place) : 0;
        const role_t *role = &match->forces->roles[body->post.role];
        char name[256];
        snprintf(name, sizeof name, "%s%u", role->name, body->post.rank + 1);
        body->agent = arena_spawn_as(&match->arena, role->character, name, entity_of(match, body));
        body->post.squad = squad;
        body->post.is_awaited = false;
        join(match, squad ? squad : state->commanders[body->team], body->agent);
    }
}

static void post(match_t *match, wits_id command, wits_agent dispatcher) {
    wits_message signal = {.size = sizeof signal, .id = command};
    if (dispatcher) note_status(&match->arena, wits_post(match->arena.world, &signal, &dispatcher, 1));
}

static void send_signal(match_t *match, uint32_t team, wits_id command) {
    wits_agent last = 0;
    post(match, command, match->state->commanders[team]);
    FOR_EACH_LIVING (body, match->state) {
        if (body->team == team && body->post.squad != last) post(match, command, last = body->post.squad);
    }
}

// Each goes out in the first step that reaches its time.
void arena_send_signals(match_t *match) {
    wits_duration before = match->state->steps > 1 ? time_of(match) - match->arena.scenario->step : INT64_MIN;
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        const command_post_t *from = &match->forces->posts[team];
        for (const signal_t *each = from->signals; each < from->signals + from->signal_count; each++) {
            if (each->time > before && each->time <= time_of(match)) send_signal(match, team, each->command);
        }
    }
}

void arena_tell_of_fall(match_t *match, const body_t *fallen) {
    if (!match->forces->leader_fell || !own_rules_of(match, fallen)->is_leader) return;
    uint32_t count = 0;
    FOR_EACH_LIVING (body, match->state) {
        if (body->team == fallen->team && body->post.squad == fallen->post.squad)
            match->batch_agents[count++] = body->agent;
    }
    note_status(&match->arena,
                wits_stimulate(match->arena.world, match->forces->leader_fell, match->batch_agents, count, NULL, 0));
}
