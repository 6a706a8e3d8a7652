// The tavern: guests whose needs grow, in one room. The game walks them about, times their speech and says who is
// speaking. What happens to them is for the dispatcher `evening` to decide.
#include <string.h>

#include "tavern.h"
#include "wits/chain.h"

#define WALKING_SPEED 1.4f
#define TURN_RATE 3.0f
#define REACH 1.6f // of a place
#define ARMS_LENGTH 0.9f
#define EARSHOT 4.0f // within which talk is company
#define ROOM_RADIUS 100.0f
#define FULL_NEED 100.0f
#define COMPANY_FROM_SPEAKING 10.0f // in a second
#define COMPANY_FROM_LISTENING 0.5f
#define LETTERS_PER_SECOND 22.0f
#define PAUSE 0.6f // after a line
#define TIME_TO_REACT (WITS_SECOND / 2)

// What a guest is told.
typedef struct view_t {
    wits_vec3 position, facing, partner_at;
    float thirst, hunger, loneliness, fatigue;
    wits_entity speaker, partner;
} view_t;

enum { POSITION, FIRST_NEED };
static const fact_t facts[] = {
    FACT_IN(view_t, position, VEC3),    FACT_IN(view_t, thirst, FLOAT),   FACT_IN(view_t, hunger, FLOAT),
    FACT_IN(view_t, loneliness, FLOAT), FACT_IN(view_t, fatigue, FLOAT),  FACT_IN(view_t, facing, VEC3),
    FACT_IN(view_t, speaker, ENTITY),   FACT_IN(view_t, partner, ENTITY), FACT_IN(view_t, partner_at, VEC3),
};

static const action_t actions[VERBS] = {
    [GO] = {"go", "go(to: vec3)", .arguments = {WITS_TYPE_VEC3}},
    [APPROACH] = {"approach", "approach(whom: entity)", .arguments = {WITS_TYPE_ENTITY}},
    [DRINK] = {.name = "drink", "drink()"},
    [EAT] = {.name = "eat", "eat()"},
    [DOZE] = {.name = "doze", "doze()"},
    [GIVE] = {"give_coin", "give_coin(to: entity)", .arguments = {WITS_TYPE_ENTITY}},
    [SAY] = {"say", "say(line: text)", .arguments = {WITS_TYPE_TEXT}},
    [ADDRESS] = {"address", "address(whom: entity) instant", {WITS_TYPE_ENTITY}, .is_instant = true},
    [ASK_FOR_COIN] = {"hold_out_hand", "hold_out_hand() instant", .is_instant = true},
    [REFUSE] = {"refuse", "refuse(whom: entity) instant", {WITS_TYPE_ENTITY}, .is_instant = true},
    [EMOTE] = {"emote", "emote(deed: text) instant", {WITS_TYPE_TEXT}, .is_instant = true},
    [ANNOUNCE] = {"announce", "announce(event: text) instant", {WITS_TYPE_TEXT}, .is_instant = true},
};

static const setting_t settings[] = {
    {.name = "tavern.cast", .type = WITS_TYPE_TEXT},
    {"growth.thirst", WITS_TYPE_FLOAT, offsetof(tavern_rules_t, growth[THIRST]), 0.6, 0, .most = 100},
    {"growth.hunger", WITS_TYPE_FLOAT, offsetof(tavern_rules_t, growth[HUNGER]), 0.3, 0, .most = 100},
    {"growth.loneliness", WITS_TYPE_FLOAT, offsetof(tavern_rules_t, growth[LONELINESS]), 1, 0, .most = 100},
    {"growth.fatigue", WITS_TYPE_FLOAT, offsetof(tavern_rules_t, growth[FATIGUE]), 0.2, 0, .most = 100},
};

static const char *const place_names[PLACES] = {"bar", "stewpot", "bench", "door"};

// What meets a need: where, in how many seconds, and in the chronicle's words.
static const struct {
    uint32_t need, place;
    float seconds;
    const char *words;
} comforts[] = {
    [DRINK] = {THIRST, BAR, 3, "drinks at the bar"},
    [EAT] = {HUNGER, STEWPOT, 5, "eats a bowl of stew"},
    [DOZE] = {FATIGUE, BENCH, 8, "has a nap on the bench"},
};

// ---- Setting up

static wits_status read_cast(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    tavern_rules_t *rules = scenario->rules;
    wits_value cast = {0};
    wits_id id = wits_find(scenario->program, WITS_KIND_PARAMETER, "tavern.cast");
    if (!id || wits_get_default(world, id, 0, &cast) || cast.type != WITS_TYPE_LIST || cast.count < 2 ||
        cast.count > MAX_GUESTS || cast.items[0].type != WITS_TYPE_TEXT)
        return FAILURE(error, WITS_ERROR_DATA, "tavern.cast must be a list of 2 to %d characters' names", MAX_GUESTS);
    for (rules->size = 0; rules->size < cast.count; rules->size++) {
        const char *name = cast.items[rules->size].text;
        rules->cast[rules->size] = wits_find(scenario->program, WITS_KIND_CHARACTER, name);
        if (!rules->cast[rules->size])
            return FAILURE(error, WITS_ERROR_DATA, "tavern.cast names '%s', which is not a character", name);
    }
    return WITS_OK;
}

static wits_status prepare(arena_scenario_t *scenario, wits_world *world, wits_error *error) {
    tavern_rules_t *rules = scenario->rules;
    rules->evening = wits_find(scenario->program, WITS_KIND_CHARACTER, "evening");
    if (!rules->evening) return FAILURE(error, WITS_ERROR_DATA, "the tavern needs 'dispatcher evening'");
    for (uint32_t i = 0; i < PLACES; i++) {
        char name[32];
        snprintf(name, sizeof name, "room.%s", place_names[i]);
        wits_value place = {0};
        wits_id id = wits_find(scenario->program, WITS_KIND_PARAMETER, name);
        if (!id || wits_get_default(world, id, 0, &place) || place.type != WITS_TYPE_VEC3)
            return FAILURE(error, WITS_ERROR_DATA, "the tavern needs the parameter %s, a vec3", name);
        rules->places[i] = place.vector;
    }
    return read_cast(scenario, world, error);
}

static wits_status admit(const arena_scenario_t *scenario, const arena_map_t *map, const arena_scenario_t *present,
                         wits_error *error) {
    (void)map;
    const tavern_rules_t *rules = scenario->rules, *before = present ? present->rules : rules;
    return memcmp(rules->cast, before->cast, sizeof rules->cast) == 0
               ? WITS_OK
               : FAILURE(error, WITS_ERROR_DATA, "tavern.cast cannot change during a match");
}

static float clamp(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

static wits_vec3 in_room(wits_vec3 place) {
    return (wits_vec3){clamp(place.x, -ROOM_RADIUS, ROOM_RADIUS), 0, clamp(place.z, -ROOM_RADIUS, ROOM_RADIUS)};
}

// Zero if the two are at one place.
static wits_vec3 direction_to(wits_vec3 from, wits_vec3 to) {
    float distance = distance_between(from, to);
    if (distance < 1e-3f) return (wits_vec3){0, 0, 0};
    return (wits_vec3){(to.x - from.x) / distance, 0, (to.z - from.z) / distance};
}

static wits_value first_value(arena_t *arena, const guest_t *guest, uint32_t fact) {
    wits_value value = {0};
    wits_id id = arena->scenario->facts[fact];
    if (id && guest->agent) note_status(arena, wits_get(arena->world, id, guest->agent, &value));
    return value;
}

// A guest begins where his character says, and with its needs. The seed adds a little to those.
static wits_status set_up(arena_t *arena, uint64_t seed, wits_error *error) {
    const tavern_rules_t *rules = arena->scenario->rules;
    tavern_t *tavern = arena_make_block(arena, sizeof *tavern);
    if (!tavern) return arena->status;
    tavern->size = rules->size;
    tavern->evening = arena_spawn_as(arena, rules->evening, "evening", 0);
    for (uint32_t i = 0; i < tavern->size && !arena->status; i++) {
        guest_t *guest = &tavern->guests[i];
        const char *name = arena_name_of(arena->scenario, rules->cast[i]);
        snprintf(guest->name, sizeof guest->name, "%s", name);
        guest->agent = arena_spawn_as(arena, rules->cast[i], name, i + 1);
        guest->position = in_room(first_value(arena, guest, POSITION).vector);
        guest->facing = direction_to(guest->position, (wits_vec3){0, 0, 0});
        for (uint32_t need = 0; need < NEEDS; need++)
            guest->needs[need] =
                clamp(first_value(arena, guest, FIRST_NEED + need).number + 10 * roll(&seed), 0, FULL_NEED);
        if (!arena->status && wits_join(arena->world, guest->agent, tavern->evening))
            return FAILURE(error, WITS_ERROR_DATA, "%s", wits_world_error(arena->world));
    }
    return arena->status;
}

static bool is_in_room(wits_vec3 place) {
    return fabsf(place.x) <= 2 * ROOM_RADIUS && place.y == 0 && fabsf(place.z) <= 2 * ROOM_RADIUS;
}

static wits_status accept(arena_t *arena, const void *block, uint64_t size) {
    (void)arena;
    const tavern_t *tavern = block;
    bool sound = size == sizeof *tavern && tavern->size >= 2 && tavern->size <= MAX_GUESTS && tavern->time >= 0 &&
                 tavern->time < INT64_MAX / 2 && !tavern->title[TITLE_SIZE - 1] && tavern->most_fear >= 0 &&
                 tavern->most_fear <= 1;
    for (uint32_t i = 0; sound && i < tavern->size; i++) {
        const guest_t *guest = &tavern->guests[i];
        sound = guest->verb <= GIVE && !guest->name[NAME_SIZE - 1] && is_in_room(guest->position) &&
                is_in_room(guest->goal) && is_in_room(guest->facing);
        for (uint32_t other = 0; other < tavern->size; other++) sound &= fabsf(tavern->first_likings[i][other]) <= 1;
    }
    return sound ? WITS_OK : WITS_ERROR_DATA;
}

// ---- A step

static void end_action(arena_t *arena, wits_ticket *ticket, wits_outcome outcome) {
    if (*ticket) wits_finish(arena->world, *ticket, outcome);
    *ticket = 0;
}

static void turn_toward(guest_t *guest, wits_vec3 place, float seconds) {
    wits_vec3 way = direction_to(guest->position, place), now = guest->facing;
    if (way.x == 0 && way.z == 0) return;
    float angle = wits_atan2(now.x * way.z - now.z * way.x, now.x * way.x + now.z * way.z), most = TURN_RATE * seconds;
    planar_t turned = planar_rotate((planar_t){now.x, now.z}, planar_at_angle(clamp(angle, -most, most)));
    guest->facing = fabsf(angle) <= most ? way : (wits_vec3){turned.x, 0, turned.z};
}

// True once he is within `near` of his goal.
static bool walk(guest_t *guest, float near, float seconds) {
    float left = distance_between(guest->position, guest->goal) - near;
    float stride = clamp(left, 0, WALKING_SPEED * seconds);
    wits_vec3 way = direction_to(guest->position, guest->goal);
    turn_toward(guest, guest->goal, seconds);
    guest->position.x += way.x * stride;
    guest->position.z += way.z * stride;
    return left <= WALKING_SPEED * seconds;
}

static void hand_over(arena_t *arena, tavern_t *tavern, const guest_t *giver, guest_t *taker) {
    tavern->gifts_to_friends += tavern_liking(arena, giver, giver->object) >= FRIENDSHIP;
    taker->is_asking = false;
    tavern_tell_deed(arena, tavern, giver, "gives a coin to ", taker->name);
}

static void work(arena_t *arena, tavern_t *tavern, guest_t *guest, float seconds) {
    const tavern_rules_t *rules = arena->scenario->rules;
    guest_t *other = guest_of(tavern, guest->object);
    if (guest->verb == GO) {
        if (!walk(guest, 0, seconds)) return;
    } else if (guest->verb == APPROACH || guest->verb == GIVE) {
        if (!other || (guest->verb == GIVE && !other->is_asking)) {
            end_action(arena, &guest->task, WITS_FAILURE);
            return;
        }
        guest->goal = other->position;
        if (!walk(guest, ARMS_LENGTH, seconds)) return;
        if (guest->verb == GIVE) hand_over(arena, tavern, guest, other);
    } else {
        if (distance_between(guest->position, rules->places[comforts[guest->verb].place]) > REACH) {
            end_action(arena, &guest->task, WITS_FAILURE);
            return;
        }
        guest->task_left -= seconds;
        if (guest->task_left > 0) return;
        guest->needs[comforts[guest->verb].need] = 0;
        tavern_tell_deed(arena, tavern, guest, comforts[guest->verb].words, "");
    }
    tavern->done[guest->verb]++;
    end_action(arena, &guest->task, WITS_SUCCESS);
}

// A listener's is the speaker. A speaker's is whom he addresses, or else the nearest.
static wits_entity partner_of(tavern_t *tavern, const guest_t *guest) {
    if (!guest->speech) return speaker_of(tavern);
    if (guest_of(tavern, guest->addressee)) return guest->addressee;
    wits_entity nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < tavern->size; i++) {
        float distance = distance_between(guest->position, tavern->guests[i].position);
        if (&tavern->guests[i] == guest || distance >= least) continue;
        least = distance;
        nearest = i + 1;
    }
    return nearest;
}

static void converse(arena_t *arena, tavern_t *tavern, guest_t *guest, float seconds) {
    const guest_t *partner = guest_of(tavern, partner_of(tavern, guest));
    if (!partner) return;
    wits_vec3 way = direction_to(guest->position, partner->position);
    // The head and the eyes do the last 45 degrees.
    if (!guest->task && way.x * guest->facing.x + way.z * guest->facing.z < 0.7f)
        turn_toward(guest, partner->position, seconds);
    if (distance_between(guest->position, partner->position) < EARSHOT)
        guest->needs[LONELINESS] -= (guest->speech ? COMPANY_FROM_SPEAKING : COMPANY_FROM_LISTENING) * seconds;
    if (!guest->speech) return;
    guest->speech_left -= seconds;
    if (guest->speech_left <= 0) end_action(arena, &guest->speech, WITS_SUCCESS);
}

static void live(arena_t *arena, tavern_t *tavern, guest_t *guest) {
    const tavern_rules_t *rules = arena->scenario->rules;
    float seconds = (float)arena->scenario->step / WITS_SECOND;
    if (guest->task) work(arena, tavern, guest, seconds);
    converse(arena, tavern, guest, seconds);
    for (uint32_t i = 0; i < NEEDS; i++)
        guest->needs[i] = clamp(guest->needs[i] + rules->growth[i] * seconds, 0, FULL_NEED);
}

// Needs are told in whole numbers, so that they do not wake a guest in every step.
static void tell_facts(arena_t *arena, tavern_t *tavern, const guest_t *guest) {
    view_t view = {guest->position,
                   guest->facing,
                   .thirst = floorf(guest->needs[THIRST]),
                   .hunger = floorf(guest->needs[HUNGER]),
                   .loneliness = floorf(guest->needs[LONELINESS]),
                   .fatigue = floorf(guest->needs[FATIGUE]),
                   .speaker = speaker_of(tavern),
                   .partner = partner_of(tavern, guest)};
    if (view.partner) view.partner_at = guest_of(tavern, view.partner)->position;
    for (uint32_t i = 0; i < LENGTH_OF(facts); i++)
        arena_write_fact(arena, i, &guest->agent, (const char *)&view + facts[i].offset, 1);
}

// A line takes as long as the voice that his body language asks for.
static void begin_speech(arena_t *arena, tavern_t *tavern, guest_t *guest, const wits_request *request) {
    const char *line = request->arguments[0].text;
    wits_body body = {0};
    float rate = wits_get_bodies(arena->world, &guest->agent, &body, sizeof body, 1) ? 1 : fmaxf(body.voice_rate, 0.1f);
    tavern->interruptions += speaker_of(tavern) != 0;
    tavern->done[SAY]++;
    end_action(arena, &guest->speech, WITS_FAILURE);
    guest->speech = request->ticket;
    guest->speech_left = PAUSE + (float)strlen(line) / (LETTERS_PER_SECOND * rate);
    tavern_tell_line(arena, tavern, guest, line);
}

static void begin_task(arena_t *arena, guest_t *guest, uint32_t verb, const wits_request *request) {
    end_action(arena, &guest->task, WITS_FAILURE);
    guest->task = request->ticket;
    guest->verb = verb;
    if (verb == GO)
        guest->goal = in_room(request->arguments[0].vector);
    else if (verb == APPROACH || verb == GIVE)
        guest->object = request->arguments[0].entity;
    else
        guest->task_left = comforts[verb].seconds;
}

static void act_at_once(arena_t *arena, tavern_t *tavern, guest_t *guest, uint32_t verb, const wits_value *arguments) {
    if (verb == ADDRESS) guest->addressee = arguments[0].entity;
    if (verb == ASK_FOR_COIN) guest->is_asking = true;
    if (verb == EMOTE) tavern_tell_deed(arena, tavern, guest, arguments[0].text, "");
    if (verb == REFUSE) {
        const guest_t *other = guest_of(tavern, arguments[0].entity);
        if (!other) return;
        tavern->refusals_of_friends += tavern_liking(arena, guest, arguments[0].entity) >= FRIENDSHIP;
        tavern_tell_deed(arena, tavern, guest, "turns down ", other->name);
    }
    tavern->done[verb]++;
}

static void announce(arena_t *arena, tavern_t *tavern, const char *title) {
    size_t length = strlen(title);
    if (length >= TITLE_SIZE) {
        length = TITLE_SIZE - 1;
        while (length && (title[length] & 0xc0) == 0x80) length--; // not in the middle of a letter
    }
    memset(tavern->title, 0, TITLE_SIZE);
    memcpy(tavern->title, title, length);
    tavern->done[ANNOUNCE]++;
    tavern->survey_at = tavern->time + TIME_TO_REACT;
    tavern_tell_event(arena, tavern);
}

static void take_request(arena_t *arena, tavern_t *tavern, const wits_request *request) {
    uint32_t verb = 0;
    while (verb < VERBS && arena->scenario->actions[verb] != request->action) verb++;
    if (verb == ANNOUNCE) announce(arena, tavern, request->arguments[0].text);
    guest_t *guest = guest_of(tavern, request->entity);
    if (!guest || verb >= ANNOUNCE) return;
    if (request->kind == WITS_REQUEST_CANCEL && request->ticket == guest->task) guest->task = 0;
    if (request->kind == WITS_REQUEST_CANCEL && request->ticket == guest->speech) guest->speech = 0;
    if (request->kind == WITS_REQUEST_START && verb == SAY) begin_speech(arena, tavern, guest, request);
    if (request->kind == WITS_REQUEST_START && verb <= GIVE) begin_task(arena, guest, verb, request);
    if (request->kind == WITS_REQUEST_INSTANT) act_at_once(arena, tavern, guest, verb, request->arguments);
}

static void step(arena_t *arena, void *block) {
    tavern_t *tavern = block;
    wits_request requests[32];
    uint32_t count;
    tavern->steps++;
    tavern->time += arena->scenario->step;
    for (uint32_t i = 0; i < tavern->size; i++) live(arena, tavern, &tavern->guests[i]);
    for (uint32_t i = 0; i < tavern->size; i++) tell_facts(arena, tavern, &tavern->guests[i]);
    arena_let_debugger_in(arena);
    note_status(arena, wits_step(arena->world, arena->scenario->step));
    tavern_observe(arena, tavern);
    while ((count = wits_read_requests(arena->world, requests, sizeof *requests, LENGTH_OF(requests))) != 0) {
        for (uint32_t i = 0; i < count; i++) take_request(arena, tavern, &requests[i]);
    }
    tavern->is_over = tavern->time >= arena->scenario->time_limit;
    if (tavern->is_over) tavern_tell_likings(arena, tavern);
}

// ---- What others may ask

static arena_outcome_t outcome(const void *block) {
    return ((const tavern_t *)block)->is_over ? ARENA_TIMED_OUT : ARENA_PLAYING;
}

static bool get_body(const void *block, uint32_t index, arena_body_t *body) {
    const tavern_t *tavern = block;
    if (index >= tavern->size) return false;
    *body =
        (arena_body_t){.agent = tavern->guests[index].agent, .position = tavern->guests[index].position, .health = 100};
    return true;
}

// The places, and then the latest event as a headline.
static bool get_sign(const arena_t *arena, const void *block, uint32_t index, arena_sign_t *sign) {
    const tavern_rules_t *rules = arena->scenario->rules;
    const tavern_t *tavern = block;
    if (index > PLACES || (index == PLACES && !tavern->title[0])) return false;
    *sign = (arena_sign_t){.team = ARENA_TEAMS};
    snprintf(sign->text, sizeof sign->text, "%s", index < PLACES ? place_names[index] : tavern->title);
    if (index == PLACES) return true;
    sign->position = rules->places[index];
    sign->radius = REACH / 2;
    return true;
}

const arena_game_t arena_tavern = {
    .name = "tavern",
    .facts = facts,
    .fact_count = LENGTH_OF(facts),
    .actions = actions,
    .action_count = LENGTH_OF(actions),
    .settings = settings,
    .setting_count = LENGTH_OF(settings),
    .rules_size = sizeof(tavern_rules_t),
    .match_size = sizeof(arena_t),
    .block = "tavern",
    .block_version = 1,
    .prepare = prepare,
    .admit = admit,
    .set_up = set_up,
    .accept = accept,
    .step = step,
    .outcome = outcome,
    .report = tavern_report,
    .get_body = get_body,
    .get_sign = get_sign,
};
