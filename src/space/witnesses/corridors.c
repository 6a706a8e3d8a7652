// Recording the corridor that each agent keeps to.
#include "space/regions/routing.h"
#include "space/witnesses/witnesses.h"

enum { REGIONS_SHOWN = 256 };

static bool is_needed(const wits_program *program) {
    return routing_of(program) && routing_of(program)->corridors != NONE;
}

static void compare(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news) {
    uint32_t regions[REGIONS_SHOWN], count = wits_corridor_at(state, index, regions, REGIONS_SHOWN);
    put_number(news, count);
    for (uint32_t i = 0; i < count; i++) put_number(news, regions[i]);
    wits_drop_old_news(state, memo, news);
}

static const witness_t witness = {EVENT_CORRIDOR, is_needed, .compare = compare};

const witness_t *const wits_corridor_witnesses[] = {&witness, NULL};
