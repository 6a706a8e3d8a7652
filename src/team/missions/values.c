// What a dispatcher's expressions, and its tests, can read of its present or last schedule.
//
//   schedule.(duration | cost | replans)        scheduled(OPERATION)
#include "team/missions/dossier.h"
#include "team/missions/reader.h"

typedef enum schedule_value_t {
    SCHEDULE_DURATION,
    SCHEDULE_COST,
    SCHEDULE_REPLANS,
    SCHEDULE_VALUE_COUNT
} schedule_value_t;

static const char *const value_names[SCHEDULE_VALUE_COUNT] = {"duration", "cost", "replans"};

static dossier_at_t dossier_behind(machine_t *machine) {
    return dossier_at(think_of(machine)->state, think_of(machine)->index);
}

// A search may end in a slice, and what it found is news only from the tick that takes it up.
static void read_value(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)arguments;
    const dossier_t *dossier = dossier_of(dossier_behind(machine));
    if (data == &value_names[SCHEDULE_REPLANS])
        *result = dossier ? dossier->replans : 0;
    else if (dossier && dossier->has_begun)
        store_wide(result, (uint64_t)(data == &value_names[SCHEDULE_COST] ? dossier->cost : dossier->duration));
    else
        store_wide(result, 0);
}

static void count_scheduled(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)arguments;
    dossier_at_t at = dossier_behind(machine);
    schedule_t schedule = schedule_of(at);
    *result = 0;
    for (uint32_t i = 0; i < schedule.count && dossier_of(at)->has_begun; i++)
        *result += operation_of(at.doctrine, &schedule.tasks[i]) == data;
}

static const expr_t *use_schedule(checker_t *checker, symbol_t *symbol, const term_t *term) {
    (void)symbol;
    for (uint32_t i = 0; term->kind == TERM_MEMBER && i < SCHEDULE_VALUE_COUNT; i++) {
        if (strcmp(term->text, value_names[i]) != 0) continue;
        return wits_make_expr(checker,
                              (expr_t){OP_HOOK, i == SCHEDULE_REPLANS ? INT_TYPE : DURATION_TYPE, term->span,
                                       .hook = {read_value, &value_names[i]},
                                       .meaning = hash_text(hash_text(0, "schedule"), term->text), .traits = POLLED});
    }
    return wits_refuse(checker, term->span, E_UNKNOWN_NAME, "'schedule' has a 'duration', a 'cost' and 'replans'");
}

static const expr_t *use_scheduled(checker_t *checker, const term_t *term) {
    const symbol_t *symbol = wits_look_up(checker, SPACE_NODES, term->operands, "operation");
    if (!symbol) return wits_make_error(checker, term->span);
    if (symbol->kind != &wits_operation_kind.symbol)
        return wits_refuse(checker, term->operands->span, E_TYPE, "'%s' is %s, not an operation", symbol->name,
                           symbol->kind->noun);
    return wits_make_expr(checker,
                          (expr_t){OP_HOOK, INT_TYPE, term->span, .hook = {count_scheduled, symbol->data},
                                   .meaning = hash_text(hash_text(0, "scheduled"), symbol->name), .traits = POLLED});
}

const function_t wits_scheduled_function = {"scheduled", 1, use_scheduled};

void wits_declare_schedule(compiler_t *compiler) {
    static const symbol_kind_t kind = {"a dispatcher's schedule", SPACE_VALUES, NULL, use_schedule, true};
    wits_declare_built_in(&compiler->checker, &kind, "schedule", &kind);
}
