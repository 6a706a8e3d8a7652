// A squad's member: the commands that it obeys, and what it reports.
#include "team/squads/squads.h"

#define POST_FIELD(name, type) \
    { #name, type, offsetof(squad_post_t, name) / 4, FIELD_VALUE }

static const field_t post_fields[] = {
    POST_FIELD(seen_until, DURATION_TYPE), POST_FIELD(report_at, DURATION_TYPE), POST_FIELD(fired_on_at, DURATION_TYPE),
    POST_FIELD(slot.place, VEC3_TYPE),     POST_FIELD(slot.speed, FLOAT_TYPE),   POST_FIELD(number, INT_TYPE),
};
const table_t wits_post_table = {"squad post", post_fields, COUNT_OF(post_fields),
                                 .row_words = sizeof(squad_post_t) / 4};

// ---- Commands

static void take_post(think_t *think, const squads_t *squads, uint32_t number) {
    bool is_new = !rows_of(think, squads->post_table).count;
    squad_post_t *post = need_row(think, squads->post_table);
    // What was done to him before he joined is no news.
    if (post && is_new) *post = (squad_post_t){NEVER, .fired_on_at = think->machine.now - think->world->elapsed - 1};
    if (post) post->number = number - 1;
}

// The arguments are the order, its rules, and his place among the members from 1; or zeros, as he has left.
static void obey_order(think_t *think, const letter_t *letter, const void *data) {
    const squads_t *squads = data;
    const uint32_t *arguments = arguments_of(letter);
    if (wits_is_squad(character_at(think->state, think->block, think->lane))) {
        wits_begin_order(think, squads, arguments[0]);
        return;
    }
    const squad_order_t *order = &squads->orders[arguments[0]];
    put_squad_value(think, squads, ORDER_CURRENT, arguments[0]);
    for (uint32_t rule = 0; rule < RULE_COUNT; rule++) put_squad_value(think, squads, rule, arguments[1] >> rule & 1);
    wits_take_style(think, order->style, order->skews);
    if (arguments[2]) {
        take_post(think, squads, arguments[2]);
    } else if (rows_of(think, squads->post_table).count) {
        remove_row(think, squads->post_table, 0);
        put_squad_value(think, squads, ORDER_HAS_SLOT, false);
    }
}

static void take_slot(think_t *think, const letter_t *letter, const void *data) {
    const squads_t *squads = data;
    squad_post_t *post = rows_of(think, squads->post_table).items;
    if (!post) return;
    memcpy(&post->slot, arguments_of(letter), sizeof post->slot);
    put_squad_value(think, squads, ORDER_HAS_SLOT, post->slot.speed > 0);
}

void wits_make_member(compiler_t *compiler, const character_t *character) {
    const squads_t *squads = squads_of(compiler->program);
    wits_give_handler(compiler, character, squads->messages[TELL_ORDER], obey_order, squads);
    wits_give_handler(compiler, character, squads->messages[TELL_SLOT], take_slot, squads);
    if (squads->perception)
        wits_give_handler(compiler, character, squads->messages[TELL_SIGHTING], wits_believe_sighting, squads);
}

// The squad's last commands take the place of any that he has not read, however seldom he thinks.
bool wits_discharge(wits_world *world, uint32_t dispatcher, uint32_t agent, uint64_t member) {
    static const uint32_t nothing[sizeof(formation_slot_t) / 4] = {0};
    const state_t *state = &world->state;
    const squads_t *squads = squads_of(state->program);
    (void)agent;
    if (!squads || !wits_is_squad(character_at(state, state->blocks.items[dispatcher / LANES], dispatcher % LANES)))
        return false;
    think_t *think = wits_enter_seat(world->work.thinkers[0], dispatcher);
    wits_post_command(think, member, squads->messages[TELL_SLOT], nothing, 0);
    wits_post_command(think, member, squads->messages[TELL_ORDER], nothing, 0);
    wits_deliver_mail(world);
    return false;
}

// One whose character obeys no squad any more would never read those commands. False if memory runs out.
static bool drop_stale_order(const state_t *state, block_t *block, uint32_t lane) {
    const squads_t *squads = squads_of(state->program);
    if (!squads || !wits_rows(block, lane, squads->post_table).count ||
        wits_reads_message(character_at(state, block, lane), squads->messages[TELL_ORDER]))
        return true;
    wits_resize_rows(state, block, lane, squads->post_table, 0);
    for (uint32_t i = 0; i <= ORDER_HAS_SLOT; i++)
        write_variable(state->program, block, lane, squads->values[i], (const uint32_t[3]){0});
    return wits_give_style(state, block, lane, NULL, NULL);
}

void wits_recast_member(wits_world *world, uint32_t index, const character_t *before) {
    (void)before;
    world->damaged |= !drop_stale_order(&world->state, world->state.blocks.items[index / LANES], index % LANES);
}

bool wits_mend_members(state_t *state) {
    bool has_memory = true;
    for (uint32_t number = 0; squads_of(state->program) && number < state->count.blocks; number++) {
        block_t *block = state->blocks.items[number];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1)
            has_memory &= drop_stale_order(state, block, lowest_bit(lanes));
    }
    return has_memory;
}

// ---- Reports

static void report_fire(think_t *think, const squads_t *squads, squad_post_t *post) {
    uint32_t words[2] = {0};
    read_variable(think->block, think->lane, squads->fired_on_at, words);
    if ((wits_duration)load_wide(words) <= post->fired_on_at) return;
    post->fired_on_at = (wits_duration)load_wide(words);
    wits_post_report(think, squads->messages[REPORT_FIRED_ON], NULL, 0);
}

uint32_t wits_report_to_squads(const wits_world *world, think_t *think, uint32_t number, uint64_t lanes) {
    const squads_t *squads = squads_of(world->state.program);
    const block_t *block = world->state.blocks.items[number];
    for (; lanes; lanes &= lanes - 1) {
        squad_post_t *post = wits_rows(block, lowest_bit(lanes), squads->post_table).items;
        if (!post) continue;
        wits_enter_agent(think, number * LANES + lowest_bit(lanes))->bit = 0;
        report_fire(think, squads, post);
        if (squads->perception) wits_report_sightings(think, squads);
    }
    return 0;
}
