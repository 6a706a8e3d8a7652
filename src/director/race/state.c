// The description of a race's state, and the functions with which its own behavior reads the standings.
#include "director/race/race.h"

static const field_t head_fields[] = {
    ROW_FIELD(race_head_t, review_at, DURATION_TYPE),  ROW_FIELD(race_head_t, reviewed_at, DURATION_TYPE),
    ROW_FIELD(race_head_t, started_at, DURATION_TYPE), ROW_FIELD(race_head_t, is_started, BOOL_TYPE),
    ROW_FIELD(race_head_t, is_enabled, BOOL_TYPE),     ROW_FIELD(race_head_t, laps, INT_TYPE),
    ROW_FIELD(race_head_t, lap_length, FLOAT_TYPE),    ROW_FIELD(race_head_t, boost, FLOAT_TYPE),
};

static const table_t head_table = {"race", head_fields, COUNT_OF(head_fields), .row_words = sizeof(race_head_t) / 4};

#define RACER_FIELD(member, type) \
    { "racer's " #member, type, offsetof(racer_t, member) / 4, FIELD_VALUE }

// In the order of racer_t, as notes lie side by side.
static const field_t racer_fields[] = {
    RACER_FIELD(place, INT_TYPE),      RACER_FIELD(state, INT_TYPE),
    RACER_FIELD(is_player, BOOL_TYPE), RACER_FIELD(finished_at, DURATION_TYPE),
    RACER_FIELD(progress, FLOAT_TYPE), RACER_FIELD(lap, INT_TYPE),
    RACER_FIELD(rival, MEMBER_TYPE),   RACER_FIELD(gap, FLOAT_TYPE),
    RACER_FIELD(seat, INT_TYPE),       RACER_FIELD(group, INT_TYPE),
    RACER_FIELD(aim, FLOAT_TYPE),      RACER_FIELD(has_level, BOOL_TYPE),
    RACER_FIELD(level, FLOAT_TYPE),    RACER_FIELD(difficulty, FLOAT_TYPE),
    RACER_FIELD(bonus, FLOAT_TYPE),    RACER_FIELD(pull, FLOAT_TYPE),
    RACER_FIELD(restraint, INT_TYPE),
};

void wits_add_race_state(compiler_t *compiler, races_t *races) {
    races->head_table = wits_add_table(compiler, &head_table);
    for (uint32_t i = 0; i < COUNT_OF(racer_fields); i++) {
        uint32_t offset = wits_add_note(compiler, racer_fields[i].name, racer_fields[i].type, NULL);
        if (!i) races->notes = offset;
    }
}

// ---- race_place(MEMBER), race_gap(MEMBER) and race_lap(MEMBER)

static void read_standing(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    think_t *think = think_of(machine);
    const wits_program *program = think->state->program;
    watch_roster(think, chain_of(program));
    const uint32_t *row = (const uint32_t *)find_member(own_roster(think), load_wide(arguments));
    *result = row ? row[races_of(program)->notes + ((const field_t *)data)->offset] : 0;
}

static const expr_t *use_standing(checker_t *checker, const term_t *term) {
    const field_t *field = racer_fields;
    while (strcmp(field->name + strlen("racer's "), term->text + strlen("race_")) != 0) field++;
    const expr_t *member = wits_check_as(checker, term->operands, MEMBER_TYPE);
    return wits_make_expr(checker, (expr_t){OP_HOOK, field->type, term->span, OPERANDS(member),
                                            .hook = {read_standing, field}, .meaning = hash_text(0, term->text)});
}

void wits_declare_race_values(compiler_t *compiler) {
    static const function_t functions[] = {
        {"race_place", 1, use_standing}, {"race_gap", 1, use_standing}, {"race_lap", 1, use_standing}};
    for (uint32_t i = 0; i < COUNT_OF(functions); i++) wits_declare_function(&compiler->checker, &functions[i]);
}
