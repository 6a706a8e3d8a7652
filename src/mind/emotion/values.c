// Feelings in expressions: feeling.EMOTION, mood.AXIS, mood.octant and liking(WHO).
//
// Each has the count of stirrings as its first operand, so that it is watched like any variable.
#include "base/spelling.h"
#include "mind/emotion/emotion.h"

static void read_feeling(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    think_t *think = think_of(machine);
    const emotion_part_t *part = data;
    rows_t rows = rows_of(think, part->feelings);
    float intensity = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        const feeling_t *feeling = (const feeling_t *)rows.items + i;
        if (feeling->emotion != arguments[1]) continue;
        intensity = feeling->intensity * wits_fading(rows_of(think, part->hearts).items, machine->now, &machine->alarm);
    }
    *result = float_bits(intensity);
}

static void read_mood(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    feeler_t feeler = feeler_of(think_of(machine));
    float mood[AXES];
    wits_read_mood(&feeler, mood, &machine->alarm);
    *result = arguments[1] < AXES ? float_bits(mood[arguments[1]]) : wits_octant_of(mood);
}

static void read_liking(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    const think_t *think = think_of(machine);
    *result = float_bits(wits_liking_at(think->state, think->block, think->lane, load_wide(arguments + 1)));
}

static const expr_t *make_read(checker_t *checker, const symbol_t *symbol, const term_t *term, const type_t *type,
                               hook_t hook, const expr_t *which) {
    const emotion_part_t *part = symbol->data;
    const expr_t *stirrings = wits_read_variable(checker, term->span, part->stirrings);
    return wits_make_expr(checker, (expr_t){OP_HOOK, type, term->span, OPERANDS(stirrings, which), .hook = hook,
                                            .meaning = hash_text(0, symbol->name)});
}

static uint32_t find_name(checker_t *checker, const term_t *name, const char *const *names, uint32_t count,
                          const char *noun) {
    near_miss_t miss = near_miss(checker->reporter, name->text);
    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(names[i], name->text)) return i;
        wits_consider_spelling(&miss, names[i]);
    }
    if (name->kind != TERM_ERROR)
        wits_report(checker->reporter, name->word, E_UNKNOWN_NAME, "'%s' is not %s%s", name->text, noun,
                    wits_suggestion(checker->reporter, &miss));
    return NONE;
}

uint32_t wits_check_emotion(checker_t *checker, const term_t *name) {
    return find_name(checker, name, wits_emotion_type.members, WITS_EMOTION_COUNT, "an emotion");
}

static const expr_t *use_feeling(checker_t *checker, symbol_t *symbol, const term_t *term) {
    if (term->kind != TERM_MEMBER)
        return wits_refuse(checker, term->span, E_TYPE, "name an emotion, as in feeling.fear");
    uint32_t emotion = wits_check_emotion(checker, term);
    if (emotion == NONE) return wits_make_error(checker, term->span);
    return make_read(checker, symbol, term, FLOAT_TYPE, (hook_t){read_feeling, symbol->data},
                     wits_make_constant(checker, term->span, INT_TYPE, &emotion));
}

static const expr_t *use_mood(checker_t *checker, symbol_t *symbol, const term_t *term) {
    static const char *const names[] = {"pleasure", "arousal", "dominance", "octant"};
    if (term->kind != TERM_MEMBER) return wits_refuse(checker, term->span, E_TYPE, "name a part, as in mood.pleasure");
    uint32_t axis = find_name(checker, term, names, COUNT_OF(names), "pleasure, arousal, dominance or octant");
    if (axis == NONE) return wits_make_error(checker, term->span);
    return make_read(checker, symbol, term, axis < AXES ? FLOAT_TYPE : &wits_octant_type, (hook_t){read_mood, NULL},
                     wits_make_constant(checker, term->span, INT_TYPE, &axis));
}

static const expr_t *use_liking(checker_t *checker, symbol_t *symbol, const term_t *term) {
    if (!wits_check_arity(checker, term, 1)) return wits_make_error(checker, term->span);
    return make_read(checker, symbol, term, FLOAT_TYPE, (hook_t){read_liking, NULL},
                     wits_check_as(checker, term->operands, ENTITY_TYPE));
}

void wits_declare_feelings(checker_t *checker) {
    static const symbol_kind_t feeling = {"the emotions", SPACE_VALUES, NULL, use_feeling, true};
    static const symbol_kind_t mood = {"the mood", SPACE_VALUES, NULL, use_mood, true};
    static const symbol_kind_t liking = {"a function", SPACE_VALUES, NULL, use_liking, false};
    const emotion_part_t *part = emotion_of(compiler_of(checker)->program);
    // A value would hide the members of the author's enum of that name.
    if (!wits_peek(checker, SPACE_TYPES, "feeling")) wits_declare_built_in(checker, &feeling, "feeling", part);
    if (!wits_peek(checker, SPACE_TYPES, "mood")) wits_declare_built_in(checker, &mood, "mood", part);
    wits_declare_built_in(checker, &liking, "liking", part);
    wits_declare_built_in(checker, &wits_enum_kind.symbol, wits_octant_type.name, &wits_octant_type);
}
