// The functions that know about the agent: self and random.
#include "world/compiler.h"
#include "world/node.h"

static void read_self(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    (void)arguments;
    const think_t *think = think_of(machine);
    store_wide(result, think->block->seats[think->lane].entity);
}

static const expr_t *use_self(checker_t *checker, const term_t *term) {
    return wits_make_expr(checker, (expr_t){OP_HOOK, ENTITY_TYPE, term->span, .hook = {read_self, NULL},
                                            .meaning = hash_text(0, term->text)});
}

const function_t wits_self_function = {"self", NO_BRACKETS, use_self};

// An agent's stream is a hash of the seed, its handle and how many numbers it has drawn, which is all that it stores.
uint64_t wits_peek_random(const think_t *think, const variable_t *draws) {
    const uint32_t *low = think->machine.columns + (size_t)draws->place * LANES;
    return hash_word(hash_word(hash_word(0, think->state->seed), agent_handle(think->block, think->index)),
                     (uint64_t)low[LANES] << 32 | *low);
}

void wits_spend_random(think_t *think, const variable_t *draws) {
    uint32_t *low = think->machine.columns + (size_t)draws->place * LANES;
    low[LANES] += ++*low == 0;
}

const variable_t *wits_need_random(compiler_t *compiler) {
    if (!compiler->draws)
        compiler->draws =
            wits_add_variable(compiler, (span_t){0}, (declared_t){0, .name = "random draws", &wits_bits_type}, NULL);
    return compiler->draws;
}

static uint64_t draw(machine_t *machine, const variable_t *draws) {
    wits_spend_random(think_of(machine), draws);
    return wits_peek_random(think_of(machine), draws);
}

// Both ends are included. The bias is below one part in 2^64 / (high - low).
static int64_t draw_between(machine_t *machine, const void *draws, int64_t a, int64_t b) {
    uint64_t low = (uint64_t)MIN(a, b), width = (uint64_t)MAX(a, b) - low + 1;
    return (int64_t)(low + draw(machine, draws) % width);
}

static void draw_int(machine_t *machine, const void *data, const uint32_t *ends, uint32_t *result) {
    *result = (uint32_t)draw_between(machine, data, (int32_t)ends[0], (int32_t)ends[1]);
}

static void draw_duration(machine_t *machine, const void *data, const uint32_t *ends, uint32_t *result) {
    store_wide(result, (uint64_t)draw_between(machine, data, (int64_t)load_wide(ends), (int64_t)load_wide(ends + 2)));
}

static void draw_float(machine_t *machine, const void *data, const uint32_t *ends, uint32_t *result) {
    double a = float_from_bits(ends[0]), b = float_from_bits(ends[1]);
    *result = float_bits((float)(a + (b - a) * random_fraction(draw(machine, data))));
}

static const expr_t *use_random(checker_t *checker, const term_t *term) {
    const expr_t *ends[2];
    wits_check_pair(checker, term->operands, term->operands->next, NULL, ends);
    const type_t *type = ends[0]->type;
    hook_t hook = {.call = type == INT_TYPE        ? draw_int
                           : type == FLOAT_TYPE    ? draw_float
                           : type == DURATION_TYPE ? draw_duration
                                                   : NULL};
    if (!hook.call && type != ERROR_TYPE)
        return wits_refuse(checker, term->span, E_TYPE, "random() takes two numbers or two durations");
    hook.data = wits_need_random(compiler_of(checker));
    return wits_make_expr(checker, (expr_t){OP_HOOK, type, term->span, ends, 2, .hook = hook,
                                            .meaning = hash_text(0, term->text), .traits = DRAWS_RANDOM});
}

const function_t wits_random_function = {"random", 2, use_random};
