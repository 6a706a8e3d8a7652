// A game for the tactics' tests.
#include "tactics/troop.h"

troop_t muster(const wits_program *program, uint32_t count, uint32_t flags, const wits_jobs *jobs) {
    troop_t troop = {program, make_world(program, flags, jobs), .count = count};
    assert_ok(wits_spawn(troop.world, id_of(program, WITS_KIND_CHARACTER, "boss"), NULL, troop.bosses, BOSSES));
    for (uint32_t i = 0; i < count; i++) enlist(&troop, i, 0);
    return troop;
}

void enlist(troop_t *troop, uint32_t soldier, uint32_t boss) {
    soldier_t *own = &troop->soldiers[soldier];
    *own = (soldier_t){.boss = NONE};
    assert_ok(wits_spawn(troop->world, id_of(troop->program, WITS_KIND_CHARACTER, "soldier"),
                         &(wits_entity){soldier + 1}, &own->agent, 1));
    assert_ok(wits_set_name(troop->world, own->agent, (char[]){(char)('a' + soldier), 0}));
    move_soldier(troop, soldier, boss);
}

void kill_soldier(troop_t *troop, uint32_t soldier) {
    assert_ok(wits_despawn(troop->world, troop->soldiers[soldier].agent));
    troop->soldiers[soldier] = (soldier_t){.boss = NONE};
}

void move_soldier(troop_t *troop, uint32_t soldier, uint32_t boss) {
    soldier_t *own = &troop->soldiers[soldier];
    if (own->boss != NONE) assert_ok(wits_withdraw(troop->world, own->agent, troop->bosses[own->boss]));
    if (boss != NONE) assert_ok(wits_join(troop->world, own->agent, troop->bosses[boss]));
    own->boss = boss;
}

void set_fact(troop_t *troop, uint32_t soldier, const char *fact, int32_t value) {
    assert_ok(wits_set_ints(troop->world, id_of(troop->program, WITS_KIND_FACT, fact), &troop->soldiers[soldier].agent,
                            &value, 1));
}

void finish_action(troop_t *troop, uint32_t soldier, wits_outcome outcome) {
    soldier_t *own = &troop->soldiers[soldier];
    assert_ok(wits_finish(troop->world, own->ticket, outcome));
    own->ticket = 0;
    own->action[0] = 0;
}

static void take_request(troop_t *troop, const wits_request *request) {
    require(request->entity - 1 < troop->count, "a request of kind %u is not a soldier's", request->kind);
    soldier_t *own = &troop->soldiers[request->entity - 1];
    if (request->kind == WITS_REQUEST_CANCEL && request->ticket == own->ticket) {
        own->ticket = 0;
        own->action[0] = 0;
    }
    if (request->kind != WITS_REQUEST_START) return;
    wits_info info = {.size = sizeof info};
    assert_ok(wits_inspect(troop->program, request->action, &info));
    require(!own->ticket, "%s is started during %s", info.name, own->action);
    snprintf(own->action, sizeof own->action, "%s", info.name);
    own->ticket = request->ticket;
    own->argument = request->argument_count ? request->arguments[0].integer : 0;
    own->starts++;
}

const char *advance(troop_t *troop, uint32_t steps) {
    static char text[MAX_TROOP * 33];
    while (steps--) {
        require(!wits_step(troop->world, STEP), "%s", wits_world_error(troop->world));
        for (wits_request request; wits_read_requests(troop->world, &request, sizeof request, 1);)
            take_request(troop, &request);
    }
    size_t length = 0;
    for (uint32_t i = 0; i < troop->count; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", i ? " " : "",
                                   troop->soldiers[i].ticket ? troop->soldiers[i].action : "-");
    return text;
}
