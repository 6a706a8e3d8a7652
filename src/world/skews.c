// An agent's parameters, from the bottom up: its character's, a blend, its style, its order, and its own.
//
// A character's own style is applied as the program is compiled. Any other agent that a style or an order
// changes has a row with all of its parameters, which is worked out when one of those changes and not in each tick.
#include <float.h>
#include <math.h>

#include "world/morph.h"
#include "world/styles.h"

// ---- Arithmetic. Results stop at the ends of their types.

static double nearest_within(double value, double most) {
    return floor(CLAMP(value, -most, most) + 0.5);
}

static double skew_number(const skew_t *skew, double value, double amount) {
    return skew->kind == SKEW_SCALE ? value * float_from_bits(*skew->words)
           : skew->kind == SKEW_ADD ? value + amount
                                    : value - amount;
}

static int64_t skew_duration(const skew_t *skew, int64_t value) {
    if (skew->kind == SKEW_SCALE) return (int64_t)nearest_within(skew_number(skew, (double)value, 0), 0x1p62);
    int64_t amount = (int64_t)load_wide(skew->words);
    return add_durations(value, skew->kind == SKEW_ADD ? amount : -amount);
}

static void apply_skew(const skew_t *skew, uint32_t *words) {
    const type_t *type = skew->parameter->declared.type;
    if (skew->kind == SKEW_SET) {
        copy_words(words, skew->words, type->words);
    } else if (type == DURATION_TYPE) {
        store_wide(words, (uint64_t)skew_duration(skew, (int64_t)load_wide(words)));
    } else if (type == INT_TYPE) {
        *words =
            (uint32_t)(int32_t)nearest_within(skew_number(skew, (int32_t)*words, (int32_t)*skew->words), INT32_MAX);
    } else {
        double value = skew_number(skew, float_from_bits(*words), float_from_bits(*skew->words));
        *words = stored_float((float)CLAMP(value, -FLT_MAX, FLT_MAX));
    }
}

static void apply_style(const style_t *style, uint32_t *parameters) {
    for (uint32_t i = 0; style && i < style->skews.count; i++)
        apply_skew(&style->skews.items[i], parameters + style->skews.items[i].parameter->place);
}

// ---- Characters

static void skew_character(wits_program *program, character_t *character) {
    const style_t *style = character->style;
    uint32_t *parameters = wits_bump_copy(&program->bump, character->parameters, program->parameter_words, 4);
    uint32_t *columns = wits_bump_copy(&program->bump, character->columns, program->column_count, 4);
    apply_style(style, parameters);
    for (uint32_t i = 0; i < style->skews.count; i++) {
        const variable_t *parameter = style->skews.items[i].parameter;
        if (parameter->mirror)
            copy_words(columns + parameter->mirror->place, parameters + parameter->place,
                       parameter->declared.type->words);
    }
    columns[program->styling->in_force->place] = style->number;
    character->parameters = parameters;
    character->columns = columns;
}

void wits_skew_characters(compiler_t *compiler) {
    wits_program *program = compiler->program;
    program->skewed_table = NONE;
    if (program->parameter_words && program->styling) {
        static const field_t no_fields[1] = {{0}}; // the row is derived
        table_t table = {"skewed", no_fields, .row_words = (uint32_t)align_up(program->parameter_words, 2)};
        program->skewed_table = wits_add_table(compiler, wits_bump_copy(&program->bump, &table, 1, sizeof table));
    }
    for (uint32_t i = 0; i < program->characters.count; i++) {
        character_t *character = program->characters.items[i];
        character->unstyled = character->parameters;
        if (character->style) skew_character(program, character);
    }
}

// ---- Agents

static const style_t *given_of(const style_list_t *list, const block_t *block, uint32_t lane) {
    uint32_t number = 0;
    read_variable(block, lane, list->given, &number);
    return number ? list->all.items[number - 1] : NULL;
}

const style_t *wits_style_of(const state_t *state, const block_t *block, uint32_t lane) {
    const style_t *given = state->program->styling ? given_of(&state->program->styling->styles, block, lane) : NULL;
    return given ? given : character_at(state, block, lane)->style;
}

const style_t *wits_order_of(const state_t *state, const block_t *block, uint32_t lane) {
    return state->program->styling ? given_of(&state->program->styling->orders, block, lane) : NULL;
}

static bool make_row(const state_t *state, block_t *block, uint32_t lane) {
    uint32_t table = state->program->skewed_table;
    return table == NONE || wits_resize_rows(state, block, lane, table, 1);
}

// The agent has its row, and keeps it only if it is morphing or differs from its character.
static void fill_row(const state_t *state, block_t *block, uint32_t lane) {
    const wits_program *program = state->program;
    const character_t *character = character_at(state, block, lane);
    uint32_t *row = skewed_parameters(state, block, lane);
    if (!row) return; // the program has no parameters
    size_t bytes = program->parameter_words * sizeof *row;
    memcpy(row, character->unstyled, bytes);
    const morph_t *morph = morph_of(state, block, lane);
    for (uint32_t i = 0; morph && i < program->parameters.count; i++) {
        const variable_t *parameter = program->parameters.items[i];
        const uint32_t *blended = wits_blended(morph, parameter);
        if (blended) copy_words(row + parameter->place, blended, parameter->declared.type->words);
    }
    apply_style(wits_style_of(state, block, lane), row);
    apply_style(wits_order_of(state, block, lane), row);
    if (!morph && !memcmp(row, character->parameters, bytes))
        wits_remove_row(state, block, lane, program->skewed_table, 0);
}

static uint32_t number_of(const style_t *style) {
    return style ? style->number : 0;
}

bool wits_restyle(const state_t *state, block_t *block, uint32_t lane) {
    const wits_program *program = state->program;
    if (!make_row(state, block, lane)) return false;
    fill_row(state, block, lane);
    for (uint32_t i = 0; i < program->parameters.count; i++) {
        const variable_t *parameter = program->parameters.items[i];
        if (parameter->mirror)
            write_variable(program, block, lane, parameter->mirror, wits_parameter_of(state, block, lane, parameter));
    }
    if (program->styling)
        write_variable(program, block, lane, program->styling->in_force,
                       &(uint32_t){number_of(wits_style_of(state, block, lane))});
    wits_note_tuning(state, block, lane);
    return true;
}

bool wits_give_style(const state_t *state, block_t *block, uint32_t lane, const style_t *style, const style_t *order) {
    const styling_t *styling = state->program->styling;
    if (!styling || (style == given_of(&styling->styles, block, lane) && order == wits_order_of(state, block, lane)))
        return true;
    if (!make_row(state, block, lane)) return false;
    write_variable(state->program, block, lane, styling->styles.given, &(uint32_t){number_of(style)});
    write_variable(state->program, block, lane, styling->orders.given, &(uint32_t){number_of(order)});
    return wits_restyle(state, block, lane);
}

void wits_take_style(think_t *think, const style_t *style, const style_t *order) {
    commit(think);
    think->out_of_memory |= !wits_give_style(think->state, think->block, think->lane, style, order);
    wits_reread_parameters(think);
}
