// Recording each agent's style and order, its dispatchers, and its role in a tactic.
#include "team/witnesses/witnesses.h"

#include "space/witnesses/witnesses.h"
#include "world/codec.h"
#include "world/styles.h"

// ---- Styles

static bool has_styles(const wits_program *program) {
    return program->styling != NULL;
}

static void put_skews(buffer_t *news, const state_t *state, const style_t *style, const uint32_t *parameters) {
    put_text(news, style ? style->name : "");
    put_number(news, style ? style->skews.count : 0);
    for (uint32_t i = 0; style && i < style->skews.count; i++) {
        const variable_t *parameter = style->skews.items[i].parameter;
        put_number(news, parameter->declared.id);
        wits_put_value(news, state, parameter->declared.type, parameters + parameter->place);
    }
}

static void compare_style(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news) {
    const block_t *block = state->blocks.items[index / LANES];
    uint32_t lane = index % LANES;
    const style_t *style = wits_style_of(state, block, lane), *order = wits_order_of(state, block, lane);
    const uint32_t *skewed = skewed_parameters(state, block, lane);
    const uint32_t *parameters = skewed ? skewed : character_at(state, block, lane)->parameters;
    put_number(news, style || order);
    if (style || order) {
        put_skews(news, state, style, parameters);
        put_skews(news, state, order, parameters);
    }
    wits_drop_old_news(state, memo, news);
}

static const witness_t styles = {EVENT_STYLE, has_styles, .compare = compare_style};
static const witness_t *const witnesses[] = {&styles, NULL};

const system_t wits_team_witnesses_system = {.witnesses = witnesses};
