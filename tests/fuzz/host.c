// A game that can play any program: it spawns the characters, gives random inputs, and answers whatever is asked.
#include "host.h"

#include <math.h>

#include "level.h"
#include "wits/chain.h"
#include "wits/emotion.h"
#include "wits/handlers.h"
#include "wits/influence.h"
#include "wits/mail.h"
#include "wits/move.h"
#include "wits/relations.h"
#include "wits/save.h"
#include "wits/sense.h"
#include "wits/slices.h"
#include "wits/stimulus.h"
#include "wits/story.h"

enum { MAX_CHARACTERS = 6, MAX_AGENTS = 200, MAX_ARGUMENTS = 32, MAX_ROWS = 4 };

// ---- Setting up

static void lay_ground(host_t *host) {
    static const footing_t footings[] = {ON_NAVMESH, ON_NAVMESH,     ON_NAVMESH,   ON_NAVMESH,
                                         ON_NAVMESH, ON_OPEN_GROUND, ON_WAYPOINTS, ON_HOSTS_PATHS};
    footing_t footing = footings[host->seed % COUNT_OF(footings)];
    if (has_influence(host) && host->seed / 256 % 32) footing = ON_NAVMESH;
    const wits_navmesh *navmesh = the_yard()->navmesh;
    wits_ground_desc ground = {
        sizeof ground,         footing == ON_HOSTS_PATHS ? WITS_PATHS_FROM_HOST : 0,
        .tile_budget = 1,      .navmesh_count = footing == ON_NAVMESH,
        .navmeshes = &navmesh, .waypoints = footing == ON_WAYPOINTS ? the_yard()->waypoints : NULL};
    // A program may not suit either of them, and then plays without.
    wits_set_ground(host->world, &ground);
    if (footing == ON_NAVMESH && wits_program_needs_terrain(host->program))
        wits_set_terrain(host->world, the_yard()->terrain);

    bool in_batches = host->seed / 8 % 4 == 1;
    wits_senses_desc senses = {sizeof senses, in_batches ? WITS_RAYS_IN_BATCHES : 0,
                               .ray_budget = host->seed / 8 % 4 == 2 ? 3 : 0, .ground = in_batches ? NULL : navmesh};
    MUST(host, wits_set_senses(host->world, &senses));
}

void adopt_program(host_t *host, const wits_program *program) {
    host->program = program;
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) host->ids[kind].count = 0;
    wits_info info = {.size = sizeof info};
    for (wits_id id = 1; !wits_inspect(program, id, &info); id++) {
        if (info.is_removed || info.kind >= KIND_COUNT || host->ids[info.kind].count == MAX_IDS) continue;
        host->ids[info.kind].items[host->ids[info.kind].count++] = id;
        if ((info.kind == WITS_KIND_COMMAND || info.kind == WITS_KIND_REPORT) && id % 4 == 0)
            wits_subscribe(host->world, id, true);
    }
    bind_natives(host);
}

static void *run_at_once(void *context, wits_task *task, void *argument) {
    (void)context;
    task(argument);
    return NULL;
}

static void never_wait(void *context, void *handle) {
    (void)context, (void)handle;
}

void open_world(host_t *host) {
    static const wits_jobs jobs = {sizeof jobs, 3, NULL, run_at_once, never_wait};
    wits_world_desc desc = {sizeof desc, host->flags, host->program, host->seed, .allocator = host->allocator};
    desc.jobs = host->flags ? &jobs : NULL;
    wits_error error;
    insist(!wits_world_create(&desc, &host->world, &error), "%s", error.message);
    adopt_program(host, host->program);
    lay_ground(host);
    if (host->seed / 32 % 4 == 3)
        MUST(host, wits_set_budget(host->world, &(wits_budget){sizeof(wits_budget), .work = 30, .quota = 8}));
}

static void set_any(host_t *host, wits_id id, wits_agent agent) {
    if (!id) return;
    wits_value value = make_value(host, id, WITS_OWN_TYPE);
    note(host, (uint64_t)wits_set(host->world, id, agent, &value));
}

static void welcome(host_t *host, wits_agent agent) {
    ledger_t *ledger = &host->ledger;
    if (ledger->agent_count < MAX_CAST) ledger->agents[ledger->agent_count++] = agent;
    set_any(host, wits_find(host->program, WITS_KIND_FACT, "position"), agent);
    set_any(host, wits_find(host->program, WITS_KIND_FACT, "facing"), agent);
}

void spawn_one(host_t *host, wits_id character) {
    wits_agent agent;
    wits_entity entity = ++host->ledger.last_entity;
    if (wits_spawn(host->world, character, &entity, &agent, 1)) return;
    for (uint32_t i = 0; i < host->ledger.agent_count; i++) {
        if (draw(host, 4)) wits_join(host->world, agent, host->ledger.agents[i]);
        if (draw(host, 4)) wits_join(host->world, host->ledger.agents[i], agent);
    }
    welcome(host, agent);
    if (draw(host, 2)) set_any(host, wits_find(host->program, WITS_KIND_FACT, "faction"), agent);
}

void spawn_cast(host_t *host) {
    uint32_t count = host->ids[WITS_KIND_CHARACTER].count, first = draw(host, count);
    for (uint32_t i = 0; i < MIN(count, MAX_CHARACTERS); i++) {
        wits_id character = host->ids[WITS_KIND_CHARACTER].items[(first + i) % count];
        for (uint32_t left = 1 + draw(host, count < 4 ? 3 : 2); left--;) spawn_one(host, character);
    }
    read_requests(host);
}

// ---- Requests

static uint32_t find_ticket(const ledger_t *ledger, wits_ticket ticket) {
    for (uint32_t i = 0; i < ledger->ticket_count; i++)
        if (ledger->running[i].ticket == ticket) return i;
    return NONE;
}

static void check_value(const wits_value *value) {
    insist(isfinite(value->number) && isfinite(value->vector.x) && isfinite(value->vector.y) &&
               isfinite(value->vector.z),
           "an argument is not finite");
    insist(value->type != WITS_TYPE_TEXT || strlen(value->text) < SIZE_MAX, "a text has no end");
}

static void take_request(host_t *host, const wits_request *request) {
    ledger_t *ledger = &host->ledger;
    uint32_t index = find_ticket(ledger, request->ticket);
    wits_info info = info_of(host, request->action);
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const wits_value *argument = &request->arguments[i];
        insist(i < info.argument_count && argument->type == info.argument_types[i], "%s has a wrong argument",
               info.name);
        check_value(argument);
        for (uint32_t item = 0; item < argument->count; item++) check_value(&argument->items[item]);
    }
    if (request->kind == WITS_REQUEST_RESUME || request->kind == WITS_REQUEST_CANCEL)
        insist(index != NONE || ledger->has_lost_count, "%s is resumed or canceled, but is not running", info.name);
    else
        insist(index == NONE, "%s has the ticket of an action that is running", info.name);
    if (request->kind == WITS_REQUEST_RESUME) return;

    note(host, hash_word(hash_word(request->ticket, request->agent), request->kind | request->action << 8));
    if (request->kind == WITS_REQUEST_CANCEL && index != NONE)
        ledger->running[index] = ledger->running[--ledger->ticket_count];
    if (request->kind != WITS_REQUEST_START) return;
    ledger->has_lost_count |= ledger->ticket_count == MAX_TICKETS;
    if (ledger->ticket_count == MAX_TICKETS) return;
    ledger->running[ledger->ticket_count].ticket = request->ticket;
    ledger->running[ledger->ticket_count++].action = request->action;
}

void read_requests(host_t *host) {
    wits_request requests[8];
    for (uint32_t count; (count = wits_read_requests(host->world, requests, sizeof *requests, COUNT_OF(requests))) > 0;)
        for (uint32_t i = 0; i < count; i++) take_request(host, &requests[i]);
}

void finish_action(host_t *host, uint32_t index, bool succeeds) {
    ledger_t *ledger = &host->ledger;
    wits_ticket ticket = ledger->running[index].ticket;
    wits_id action = ledger->running[index].action;
    ledger->running[index] = ledger->running[--ledger->ticket_count];
    wits_value result = make_value(host, action, WITS_OWN_TYPE);
    // A list may be too long for it.
    if (!succeeds || !result.type || wits_finish_with(host->world, ticket, &result))
        MUST(host, wits_finish(host->world, ticket, succeeds ? WITS_SUCCESS : WITS_FAILURE));
    insist(wits_finish(host->world, ticket, WITS_SUCCESS) == WITS_ERROR_STALE, "an action was finished twice");
}

// ---- Inputs

static wits_status send_stimulus(host_t *host, wits_id id, wits_agent agent) {
    wits_value arguments[MAX_ARGUMENTS];
    return wits_stimulate(host->world, id, &agent, 1, arguments, make_arguments(host, id, arguments));
}

static wits_status send_message(host_t *host, wits_id id, wits_agent agent) {
    wits_value arguments[MAX_ARGUMENTS];
    wits_message message = {sizeof message, id, arguments, .argument_count = make_arguments(host, id, arguments)};
    message.delay = draw(host, 4) ? 0 : WITS_SECOND / 2;
    return wits_post(host->world, &message, &agent, 1);
}

static wits_status set_rows(host_t *host, wits_id id, wits_agent agent) {
    wits_value values[MAX_ROWS * MAX_ARGUMENTS], *next = values;
    uint32_t rows = draw(host, MAX_ROWS + 1);
    for (uint32_t i = 0; i < rows; i++) next += make_arguments(host, id, next);
    return wits_set_rows(host->world, id, &agent, &rows, 1, values);
}

static wits_status emit_percept(host_t *host, wits_id id, wits_agent agent) {
    wits_percept percept = {sizeof percept, id, .source = agent, .position = any_place(host)};
    percept.stimulus = draw(host, 2) ? any_id(host, WITS_KIND_STIMULUS) : 0;
    return wits_emit_percept(host->world, &percept);
}

static wits_status deposit(host_t *host, wits_id id, wits_agent agent) {
    wits_vec3 place = any_place(host);
    return wits_deposit_influence(host->world, id, (uint32_t)agent % 3, &place, &(float){any_float(host)}, 1);
}

static void make_move(host_t *host, wits_agent director) {
    wits_entry moves[8];
    uint32_t count;
    if (!wits_get_story_moves(host->world, director, moves, sizeof *moves, COUNT_OF(moves), &count) && count)
        MUST(host, wits_make_story_move(host->world, director, moves[draw(host, MIN(count, COUNT_OF(moves)))].move));
}

static void give_rare_input(host_t *host, wits_agent agent) {
    wits_id character = any_id(host, WITS_KIND_CHARACTER);
    wits_appraisal appraisal = {sizeof appraisal, .utility = 0.5f - (float)draw(host, 2), .praise = -0.5f, .other = 1};
    switch (draw(host, 24)) {
    case 0: wits_despawn(host->world, agent); break;
    case 1: spawn_one(host, character); break;
    case 2: wits_morph(host->world, character, &agent, 1, draw(host, 2) * WITS_SECOND); break;
    case 3: wits_withdraw(host->world, agent, any_agent(host)); break;
    case 4: wits_appraise(host->world, &appraisal, &agent, 1); break;
    case 5:
    case 6: set_any(host, any_id(host, WITS_KIND_PARAMETER), agent); break;
    case 7: set_any(host, any_id(host, WITS_KIND_MEMORY), agent); break;
    default: make_move(host, agent); break;
    }
    read_requests(host);
}

void give_inputs(host_t *host) {
    static const struct {
        wits_kind kind;
        wits_status (*give)(host_t *host, wits_id id, wits_agent agent);
    } inputs[] = {{WITS_KIND_STIMULUS, send_stimulus}, {WITS_KIND_COMMAND, send_message},
                  {WITS_KIND_REPORT, send_message},    {WITS_KIND_RELATION, set_rows},
                  {WITS_KIND_SENSE, emit_percept},     {WITS_KIND_INFLUENCE, deposit}};
    for (uint32_t i = host->ledger.ticket_count; i--;)
        if (!draw(host, 3)) finish_action(host, i, draw(host, 4));
    if (!draw(host, 4)) return; // so that agents get to sleep
    for (uint32_t left = draw(host, 6); left--;) {
        wits_id fact = any_id(host, WITS_KIND_FACT);
        set_any(host, fact, any_agent(host));
    }
    for (uint32_t i = 0; i < COUNT_OF(inputs); i++) {
        wits_id id = draw(host, 2) ? any_id(host, inputs[i].kind) : 0;
        if (id) note(host, (uint64_t)inputs[i].give(host, id, any_agent(host)));
    }
    give_rare_input(host, any_agent(host));
}

// ---- The step

static void answer_questions(host_t *host) {
    for (wits_ray ray; wits_read_rays(host->world, &ray, sizeof ray, 1);) {
        ray.is_blocked = !draw(host, 4);
        MUST(host, wits_answer_rays(host->world, &ray, sizeof ray, 1));
    }
    for (wits_path_request request; wits_read_path_requests(host->world, &request, sizeof request, 1);) {
        wits_corner corners[] = {{any_place(host), .is_link = !draw(host, 4)}, {.position = request.to}};
        uint32_t count = request.kind == WITS_FIND_PATH ? 2 : 1;
        wits_path_answer answer = {
            corners + 2 - count, count,          sizeof *corners,
            request.agent,       request.ticket, .result = draw(host, 4) ? WITS_PATH_FOUND : WITS_PATH_UNREACHABLE};
        if (!wits_answer_paths(host->world, &answer, sizeof answer, 1)) continue;
        answer.result = WITS_PATH_NO_GROUND; // a corner was too far away
        MUST(host, wits_answer_paths(host->world, &answer, sizeof answer, 1));
    }
}

static void move_bodies(host_t *host) {
    wits_id position = wits_find(host->program, WITS_KIND_FACT, "position");
    wits_move moves[MAX_CAST] = {0};
    wits_get_moves(host->world, host->ledger.agents, moves, sizeof *moves, host->ledger.agent_count);
    for (uint32_t i = 0; i < host->ledger.agent_count; i++)
        if (moves[i].state == WITS_MOVE_WALKING || moves[i].state == WITS_MOVE_YIELDING)
            MUST(host, wits_set_vectors(host->world, position, &host->ledger.agents[i], &moves[i].position, 1));
}

static void read_turnover(host_t *host) {
    for (wits_turnover item; wits_read_turnover(host->world, &item, sizeof item, 1);)
        if (item.kind == WITS_TURNOVER_SPAWNED && !wits_set_entity(host->world, item.agent, ++host->ledger.last_entity))
            welcome(host, item.agent);
}

bool take_step(host_t *host, wits_duration elapsed) {
    wits_status status = wits_step(host->world, elapsed);
    // A step reports a planner that loops, and a native's mistake, and is completed all the same.
    insist(!status || status == WITS_ERROR_LIMIT || status == WITS_ERROR_ARGUMENT, "%s", wits_world_error(host->world));
    note(host, (uint64_t)status);
    read_turnover(host);
    read_requests(host);
    answer_questions(host);
    move_bodies(host);
    wits_stats stats = {.size = sizeof stats};
    MUST(host, wits_world_stats(host->world, &stats));
    return status != WITS_ERROR_LIMIT && stats.agents <= MAX_AGENTS && !host->ledger.has_lost_count;
}

void clear_world(host_t *host) {
    for (wits_agent_info info = {.size = sizeof info}; !wits_next_agent(host->world, 0, &info);)
        MUST(host, wits_despawn(host->world, info.agent));
    read_requests(host);
    insist(!host->ledger.ticket_count, "%s never ended", info_of(host, host->ledger.running[0].action).name);
}

uint64_t hash_world(host_t *host) {
    uint64_t hash;
    MUST(host, wits_world_hash(host->world, &hash));
    return hash;
}
