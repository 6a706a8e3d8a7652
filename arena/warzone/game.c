// The warzone's row in the table of games: its settings, and what it checks of a scenario.
#include <string.h>

#include "display.h"
#include "match.h"
#include "wits/chain.h"

enum { MAX_TEAM_SIZE = 5000 };

// What the easiest and the hardest difficulty come to.
#define SLOWEST_REACTION 0.8
#define FASTEST_REACTION 0.15
#define WIDEST_ERROR (6 * DEGREE)
#define NARROWEST_ERROR (1 * DEGREE)

#define SETTING(name, type, field, usual, least, limit) \
    { name, WITS_TYPE_##type, offsetof(rules_t, field), usual, least, .most = (limit) }

static const setting_t settings[] = {
    {"match.ray_budget", WITS_TYPE_INT, offsetof(rules_t, ray_budget), 0, 0, 1e6, .is_shared = true},
    {"contest.score_limit", WITS_TYPE_INT, offsetof(rules_t, score_limit), 0, 0, 1e6, .is_shared = true},
    {"contest.overtime_at", WITS_TYPE_DURATION, offsetof(rules_t, overtime_at), 120, 0, 86400, .is_shared = true},
    {"contest.mode", .type = WITS_TYPE_TEXT},
    {"team.commander", .type = WITS_TYPE_TEXT},
    {"team.policy", .type = WITS_TYPE_TEXT},
    {"team.turret", .type = WITS_TYPE_TEXT},
    SETTING("team.size", INT, size, 8, 1, MAX_TEAM_SIZE),
    SETTING("team.strategy", BOOL, strategy, 1, 0, 1),
    SETTING("team.joiners", INT, joiners, 0, 0, MAX_TEAM_SIZE),
    SETTING("team.join_at", DURATION, join_at, 30, 0, 86400),
    SETTING("team.leavers", INT, leavers, 0, 0, MAX_TEAM_SIZE),
    SETTING("team.leave_at", DURATION, leave_at, 60, 0, 86400),
    SETTING("team.one_every", DURATION, turnover_interval, 5, 0, 86400),
    SETTING("skill.difficulty", FLOAT, difficulty, 0.5, 0, 1),
    SETTING("body.max_health", FLOAT, max_health, 100, 1, 1e6),
    SETTING("body.recovery", FLOAT, recovery, 10, 0, 1e6),
    SETTING("body.recover_after", DURATION, recover_after, 5, 0, 3600),
    SETTING("body.respawn_after", DURATION, respawn_after, 8, 0, 86400),
    SETTING("body.turn_rate", FLOAT, turn_rate, 360, 1, 7200),
    SETTING("body.footsteps", FLOAT, footsteps, 8, 0, 1e4),
    SETTING("moving.speed", FLOAT, speed, 3.5, 0, 100),
    SETTING("weapon.damage", FLOAT, damage, 20, 0, 1e6),
    SETTING("weapon.range", FLOAT, range, 30, 0, 1e4),
    SETTING("weapon.magazine", INT, magazine, 20, 1, 1e6),
    SETTING("weapon.shot_interval", DURATION, shot_interval, 0.2, 0.025, 3600),
    SETTING("weapon.reload_time", DURATION, reload_time, 2, 0, 3600),
    SETTING("weapon.loudness", FLOAT, loudness, 50, 0, 1e4),
    SETTING("abilities.scan_every", DURATION, cooldowns[SCOUT], 12, 0, 3600),
    SETTING("abilities.scan_range", FLOAT, scan_range, 30, 0, 1e4),
    SETTING("abilities.beacon_every", DURATION, cooldowns[TACTICIAN], 30, 0, 3600),
    SETTING("abilities.beacon_lasts", DURATION, lasts[TACTICIAN], 30, 0, 3600),
    SETTING("abilities.boost_every", DURATION, cooldowns[ASSAULT], 20, 0, 3600),
    SETTING("abilities.boost_lasts", DURATION, lasts[ASSAULT], 6, 0, 3600),
    SETTING("abilities.boost_speed", FLOAT, boost_speed, 1.5, 1, 10),
    SETTING("abilities.boost_armor", FLOAT, boost_armor, 0.5, 0, 1),
    SETTING("abilities.turret_every", DURATION, cooldowns[ENGINEER], 30, 0, 3600),
    SETTING("abilities.turret_health", FLOAT, turret_health, 100, 1, 1e6),
    SETTING("abilities.turret_damage", FLOAT, turret_damage, 8, 0, 1e6),
    SETTING("abilities.revive_every", DURATION, cooldowns[MEDIC], 6, 0, 3600),
    SETTING("abilities.revive_reach", FLOAT, revive_reach, 2.5, 0, 100),
    SETTING("abilities.disguise_every", DURATION, cooldowns[SABOTEUR], 30, 0, 3600),
    SETTING("abilities.disguise_lasts", DURATION, lasts[SABOTEUR], 20, 0, 3600),
};

static const char *const modes[MODE_COUNT] = {"capture_and_hold", "body_count", "search_and_retrieve",
                                              "search_and_destroy", "assassination"};

static wits_status read_mode(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    rules_t *rules = scenario->rules;
    wits_value values[ARENA_TEAMS];
    wits_status status = arena_read_values(scenario, world, "contest.mode", WITS_TYPE_ENUM, values, error);
    if (status || !values->type) return status;
    if (values[0].integer != values[1].integer)
        return FAILURE(error, WITS_ERROR_DATA,
                       "contest.mode is a setting of the whole match, so the teams may not differ");
    while (rules->mode < MODE_COUNT && strcmp(modes[rules->mode], values->text) != 0) rules->mode++;
    rules[1].mode = rules->mode;
    if (rules->mode < MODE_COUNT) return WITS_OK;
    return FAILURE(error, WITS_ERROR_DATA, "the warzone has no mode '%.60s'; it has %s, %s, %s, %s and %s",
                   values->text, modes[0], modes[1], modes[2], modes[3], modes[4]);
}

// The character that a setting names, in which a * stands for the mode. An empty text names none.
static wits_status read_character(const arena_scenario_t *scenario, wits_world *world, uint32_t team,
                                  const char *setting, wits_id *character, wits_error *error) {
    wits_value values[ARENA_TEAMS];
    wits_status status = arena_read_values(scenario, world, setting, WITS_TYPE_TEXT, values, error);
    const char *text = values[team].text;
    if (status || !text || !*text) return status;
    const char *star = strchr(text, '*'), *mode = modes[((const rules_t *)scenario->rules)->mode];
    char name[256];
    snprintf(name, sizeof name, "%.*s%s%s", (int)strcspn(text, "*"), text, star ? mode : "", star ? star + 1 : "");
    if ((*character = wits_find(scenario->program, WITS_KIND_CHARACTER, name)) != 0) return WITS_OK;
    return FAILURE(error, WITS_ERROR_DATA, "%s names '%.100s', but there is no such character", setting, name);
}

static wits_status read_leader(const arena_scenario_t *scenario, wits_world *world, uint32_t team, const char *setting,
                               wits_id *leader, wits_error *error) {
    wits_status status = read_character(scenario, world, team, setting, leader, error);
    if (status || !*leader || wits_may_lead(scenario->program, *leader, scenario->teams[team].character)) return status;
    return FAILURE(error, WITS_ERROR_DATA, "%s names '%.60s', which does not lead '%.60s'", setting,
                   arena_name_of(scenario, *leader), scenario->teams[team].name);
}

static wits_status read_cast(arena_scenario_t *scenario, wits_world *world, uint32_t team, wits_error *error) {
    rules_t *rules = (rules_t *)scenario->rules + team;
    const char *name = scenario->teams[team].name;
    wits_value faction = {0};
    wits_get_default(world, rules->faction_fact, scenario->teams[team].character, &faction);
    rules->faction = (int32_t)faction.integer;
    if (!rules->faction)
        return FAILURE(error, WITS_ERROR_DATA, "the team '%.60s' has no faction; give its character 'faction = NAME'",
                       name);
    wits_status status = read_leader(scenario, world, team, "team.policy", &rules->policy, error);
    if (!status && rules->strategy)
        status = read_leader(scenario, world, team, "team.commander", &rules->commander, error);
    if (status || !scenario->actions[VERB_BUILD_TURRET]) return status;
    status = read_character(scenario, world, team, "team.turret", &rules->turret, error);
    if (status || rules->turret) return status;
    return FAILURE(error, WITS_ERROR_DATA, "'build_turret' has nothing to build; name a character in team.turret");
}

// The member's place in the enum of the agent's fact, or -1.
static int32_t place_of(wits_world *world, wits_agent agent, wits_id fact, const char *member) {
    wits_value value = {WITS_TYPE_ENUM, .integer = WITS_BY_NAME, .text = member};
    return wits_set(world, fact, agent, &value) || wits_get(world, fact, agent, &value) ? -1 : (int32_t)value.integer;
}

// Classes go to and from the minds by their places in the enum.
static wits_status read_enums(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    rules_t *rules = scenario->rules;
    wits_id fact = wits_find(scenario->program, WITS_KIND_FACT, "class");
    wits_agent agent;
    if (wits_spawn(world, scenario->teams->character, NULL, &agent, 1)) return OUT_OF_MEMORY(error);
    for (int32_t kind = 0; fact && kind < CLASS_COUNT; kind++) {
        if (place_of(world, agent, fact, warzone_classes[kind]) != kind)
            return FAILURE(error, WITS_ERROR_DATA,
                           "the fact 'class' must be of an enum that begins recruit, scout, tactician, assault, "
                           "engineer, medic, saboteur");
    }
    rules->impostors = place_of(world, agent, rules->disguise_fact, "impostors");
    if (rules->impostors > 0 || !scenario->actions[VERB_PUT_ON_DISGUISE]) return WITS_OK;
    return FAILURE(
        error, WITS_ERROR_DATA,
        "'put_on_disguise' needs a faction that both teams trust, as in 'faction impostors { friendly reds, blues }'");
}

// `types` ends at WITS_TYPE_NONE.
static wits_status check_columns(const arena_scenario_t *scenario, wits_id id, const wits_type *types,
                                 const char *declaration, wits_error *error) {
    wits_info info = {.size = sizeof info};
    if (!id || wits_inspect(scenario->program, id, &info)) return WITS_OK;
    uint32_t alike = 0;
    while (types[alike] && alike < info.argument_count && info.argument_types[alike] == types[alike]) alike++;
    if (alike == info.argument_count && !types[alike]) return WITS_OK;
    return FAILURE(error, WITS_ERROR_DATA, "'%s' is not declared as the arena's is: '%s'", info.name, declaration);
}

static wits_status check_declarations(const arena_scenario_t *scenario, wits_error *error) {
    static const wits_type site[] = {WITS_TYPE_INT,  WITS_TYPE_ENUM,   WITS_TYPE_VEC3, WITS_TYPE_ENUM,
                                     WITS_TYPE_ENUM, WITS_TYPE_ENTITY, WITS_TYPE_NONE};
    static const wits_type fallen[] = {WITS_TYPE_ENTITY, WITS_TYPE_VEC3, WITS_TYPE_NONE};
    static const wits_type roster[] = {WITS_TYPE_ENUM, WITS_TYPE_INT, WITS_TYPE_NONE};
    const rules_t *rules = scenario->rules;
    if (scenario->team_count != ARENA_TEAMS) return FAILURE(error, WITS_ERROR_DATA, "the warzone needs two teams");
    if (scenario->actions[VERB_SHOOT] && !wits_find(scenario->program, WITS_KIND_SENSE, "sight"))
        return FAILURE(error, WITS_ERROR_DATA, "a body shoots only at what it sees, so 'shoot' needs 'sense sight'");
    if (scenario->actions[VERB_SCAN] && !rules->radar)
        return FAILURE(error, WITS_ERROR_DATA, "'scan' needs 'sense radar : hearing { identifies = true }'");
    wits_status status = check_columns(
        scenario, rules->site, site,
        "relation site(number: int, kind: site_kind, at: vec3, owner: side, state: site_state, who: entity)", error);
    if (!status)
        status = check_columns(scenario, rules->fallen, fallen, "relation fallen(who: entity, at: vec3)", error);
    if (!status)
        status =
            check_columns(scenario, rules->roster, roster, "relation roster(kind: soldier_class, players: int)", error);
    return status;
}

static void derive_rules(const arena_scenario_t *scenario, rules_t *rules) {
    const wits_program *program = scenario->program;
    rules->hearing = wits_find(program, WITS_KIND_SENSE, "hearing");
    rules->touch = wits_find(program, WITS_KIND_SENSE, "touch");
    rules->radar = wits_find(program, WITS_KIND_SENSE, "radar");
    rules->site = wits_find(program, WITS_KIND_RELATION, "site");
    rules->fallen = wits_find(program, WITS_KIND_RELATION, "fallen");
    rules->roster = wits_find(program, WITS_KIND_RELATION, "roster");
    rules->faction_fact = wits_find(program, WITS_KIND_FACT, "faction");
    rules->disguise_fact = wits_find(program, WITS_KIND_FACT, "disguise");
    rules->speed_parameter = wits_find(program, WITS_KIND_PARAMETER, "moving.speed");
    rules->radius_parameter = wits_find(program, WITS_KIND_PARAMETER, "moving.radius");
    rules->reaction_time =
        llround((SLOWEST_REACTION + (FASTEST_REACTION - SLOWEST_REACTION) * rules->difficulty) * WITS_SECOND);
    rules->aim_error = WIDEST_ERROR + (NARROWEST_ERROR - WIDEST_ERROR) * rules->difficulty;
    rules->step_seconds = (float)scenario->step / (float)WITS_SECOND;
    rules->turn = planar_at_angle(lesser(rules->turn_rate * rules->step_seconds, 180) * DEGREE);
}

static wits_status prepare(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    static const char *const endings[] = {"_score", "_kills"};
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) derive_rules(scenario, (rules_t *)scenario->rules + team);
    wits_status status = check_declarations(scenario, error);
    if (!status) status = read_mode(scenario, world, error);
    for (uint32_t team = 0; !status && team < ARENA_TEAMS; team++) status = read_cast(scenario, world, team, error);
    if (!status) status = read_enums(scenario, world, error);
    return status ? status : arena_name_metrics(scenario, endings, LENGTH_OF(endings), error);
}

static wits_status admit(const arena_scenario_t *scenario, const arena_map_t *map, const arena_scenario_t *present,
                         wits_error *error) {
    (void)map;
    for (uint32_t team = 0; present && team < ARENA_TEAMS; team++) {
        const rules_t *rules = (rules_t *)scenario->rules + team, *before = (rules_t *)present->rules + team;
        if (rules->size != before->size || rules->joiners != before->joiners)
            return FAILURE(error, WITS_ERROR_DATA, "team.size and team.joiners cannot change during a match");
        if (rules->mode != before->mode || rules->score_limit != before->score_limit)
            return FAILURE(error, WITS_ERROR_DATA, "the mode and the score limit cannot change during a match");
        if (rules->commander != before->commander || rules->policy != before->policy || rules->turret != before->turret)
            return FAILURE(error, WITS_ERROR_DATA,
                           "a team's strategy, commander, policy and turret cannot change during a match");
    }
    return WITS_OK;
}

// The minds read the mode from the scenario, and joiners and leavers go by its sizes.
static wits_status admit_save(const arena_scenario_t *scenario, const void *block, wits_error *error) {
    const state_t *state = block;
    const rules_t *rules = scenario->rules;
    if (state->contest.mode != rules->mode)
        return FAILURE(error, WITS_ERROR_DATA, "the save is of another mode; set mode=%s", modes[state->contest.mode]);
    int32_t places[ARENA_TEAMS] = {0};
    for (uint32_t i = 0; i < state->soldier_count; i++) places[state->bodies[i].team]++;
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        if (places[team] != rules[team].size + rules[team].joiners)
            return FAILURE(error, WITS_ERROR_DATA,
                           "in the save, team.size and team.joiners of '%.60s' add up to %d; set them as they were",
                           scenario->teams[team].name, places[team]);
    }
    return WITS_OK;
}

// The mode's, and then the beacons.
static bool get_sign(const arena_t *arena, const void *block, uint32_t index, arena_sign_t *sign) {
    const state_t *state = block;
    uint32_t place = ARENA_TEAMS + state->contest.site_count;
    if (index < place) return contest_get_sign(arena, &state->contest, index, sign);
    for (const body_t *body = state->bodies; body < state->bodies + state->soldier_count; body++) {
        if (!body->agent || !is_in_force(body, TACTICIAN) || place++ != index) continue;
        *sign = (arena_sign_t){"beacon", body->team, body->ability.beacon.position, .radius = 1};
        return true;
    }
    return false;
}

static bool get_site(const arena_t *arena, const void *block, uint32_t index, wits_mark *site) {
    (void)arena;
    return contest_get_mark(&((const state_t *)block)->contest, index, site);
}

const arena_game_t arena_warzone = {
    .name = "warzone",
    .has_level = true,
    .has_teams = true,
    .facts = warzone_facts,
    .fact_count = FACT_COUNT,
    .actions = warzone_actions,
    .action_count = VERB_COUNT,
    .settings = settings,
    .setting_count = LENGTH_OF(settings),
    .rules_size = sizeof(rules_t),
    .match_size = sizeof(match_t),
    .block = "warzone",
    .block_version = STATE_VERSION,
    .prepare = prepare,
    .admit = admit,
    .connect = warzone_connect,
    .set_up = warzone_set_up,
    .clean_up = warzone_clean_up,
    .accept = warzone_accept,
    .admit_save = admit_save,
    .step = warzone_step,
    .outcome = warzone_outcome,
    .report = warzone_report,
    .get_body = warzone_get_body,
    .get_sign = get_sign,
    .set_pad = warzone_set_pad,
    .describe_player = warzone_describe_player,
    .site_names = contest_site_names,
    .get_site = get_site,
};
