// A squad's member: the commands that it obeys, and what it reports.
#include "team/squads/squads.h"

#define POST_FIELD(name, type) \
    { #name, type, offsetof(post_t, name) / 4, FIELD_VALUE }

static const field_t post_fields[] = {
    POST_FIELD(seen_until, DURATION_TYPE), POST_FIELD(report_at, DURATION_TYPE), POST_FIELD(fired_on_at, DURATION_TYPE),
    POST_FIELD(slot.place, VEC3_TYPE),     POST_FIELD(slot.speed, FLOAT_TYPE),   POST_FIELD(number, INT_TYPE),
};
const table_t wits_post_table = {"squad post", post_fields, COUNT_OF(post_fields), .row_words = sizeof(post_t) / 4};

// ---- Commands

static void take_post(think_t *think, const squads_t *squads, uint32_t number) {
    bool is_new = !rows_of(think, squads->post_table).count;
    post_t *post = need_row(think, squads->post_table);
    // What was done to him before he joined is no news.
    if (post && is_new) *post = (post_t){NEVER, .fired_on_at = think->machine.now - think->world->elapsed - 1};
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
    const order_t *order = &squads->orders[arguments[0]];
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
    post_t *post = rows_of(think, squads->post_table).items;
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
    static const uint32_t nothing[sizeof(slot_t) / 4] = {0};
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

// ---- Reports

static void report_fire(think_t *think, const squads_t *squads, post_t *post) {
    uint32_t words[2];
    read_variable(think->block, think->lane, squads->fired_on_at, words);
    if ((wits_duration)load_wide(words) <= post->fired_on_at) return;
    post->fired_on_at = (wits_duration)load_wide(words);
    wits_post_report(think, squads->messages[REPORT_FIRED_ON], NULL, 0);
}

uint32_t wits_report_to_squads(const wits_world *world, think_t *think, uint32_t number, uint64_t lanes) {
    const squads_t *squads = squads_of(world->state.program);
    const block_t *block = world->state.blocks.items[number];
    for (; lanes; lanes &= lanes - 1) {
        post_t *post = wits_rows(block, lowest_bit(lanes), squads->post_table).items;
        if (!post) continue;
        wits_enter_agent(think, number * LANES + lowest_bit(lanes))->bit = 0;
        report_fire(think, squads, post);
        if (squads->perception) wits_report_sightings(think, squads);
    }
    return 0;
}
