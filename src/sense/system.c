// Perception's row in the table of systems.
#include "sense/members.h"
#include "sense/sense.h"
#include "sense/witness.h"

senses_t *wits_senses_of(wits_world *world) {
    void **part = &world->parts[row_of(world->state.program, &wits_sense_system)];
    if (!*part) *part = NEW(&world->state.allocator, senses_t, 1);
    return *part;
}

static void release(wits_world *world, void *part) {
    const wits_allocator *allocator = &world->state.allocator;
    senses_t *senses = part;
    wits_free_index(&senses->index, allocator);
    ARRAY_FREE(allocator, senses->waits);
    ARRAY_FREE(allocator, senses->audience);
    ARRAY_FREE(allocator, senses->walls);
    RELEASE(allocator, senses, 1);
}

static bool has_watchers(const perception_t *perception) {
    for (uint32_t i = 0; i < perception->senses.count; i++) {
        if (perception->senses.items[i]->kind != HEARING) return true;
    }
    return false;
}

static void sense(wits_world *world) {
    state_t *state = &world->state;
    const perception_t *perception = perception_of(state->program);
    if (!perception) return;
    senses_t *senses = wits_senses_of(world);
    bool needs_index = has_watchers(perception) || wits_percepts_need_index(state, perception);
    bool ready = senses && (!needs_index ||
                            wits_build_index(&senses->index, state, perception, senses->desc.up == WITS_NAV_UP_Z));
    world->damaged |= !ready;
    if (senses) senses->is_ready = ready;
    if (!ready) return;
    state->tables[perception->rays].count = 0;
    if (world->recorder) wits_record_percepts(world, perception);
    wits_deliver_percepts(world, senses, perception);
}

static void settle(wits_world *world) {
    const perception_t *perception = perception_of(world->state.program);
    senses_t *senses = perception && !world->damaged ? wits_senses_of(world) : NULL;
    if (senses && has_watchers(perception) && deals_rays(senses) && !(world->slicing.asked && has_ray_caster(senses)))
        wits_deal_rays(world, senses, perception);
}

// A load may remap an entity to none, or two to one. The first prop of each that is left stays.
static void mend_props(const state_t *state, const perception_t *perception, block_t *block, uint32_t lane) {
    size_t row_words = perception->prop_table.row_words;
    for (uint32_t i = MIN(wits_rows(block, lane, perception->props).count, WITS_MAX_PROPS); i--;) {
        const uint32_t *rows = wits_rows(block, lane, perception->props).items;
        wits_entity entity = ((const prop_t *)(rows + i * row_words))->entity;
        uint32_t first = 0;
        while (((const prop_t *)(rows + first * row_words))->entity != entity) first++;
        if (entity && first == i) continue;
        wits_remove_row(state, block, lane, perception->props, i);
        if (perception->reconsider_at)
            write_variable(state->program, block, lane, perception->reconsider_at, (const uint32_t[2]){0});
    }
}

static bool mend(state_t *state) {
    const perception_t *perception = perception_of(state->program);
    for (uint32_t number = 0; perception && number < state->count.blocks; number++) {
        block_t *block = state->blocks.items[number];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1)
            mend_props(state, perception, block, lowest_bit(lanes));
    }
    return true;
}

static void prepare(compiler_t *compiler) {
    static const symbol_kind_t type_kind = {.noun = "a type", .space = SPACE_TYPES};
    wits_declare_built_in(&compiler->checker, &type_kind, "prop", ENTITY_TYPE);
    compiler->checker.use_belief = wits_use_belief;
    compiler->props = &wits_prop_memory;
    compiler->mirror_hook = wits_mirror_member;
}

static void finish(compiler_t *compiler) {
    wits_program *program = compiler->program;
    if (!perception_of(program)) return;
    wits_finish_perception(compiler);
    BUMP_PUSH(&program->bump, program->before_thinking, wits_look);
    // Higher systems have finished already, and their work is to find this turn's beliefs.
    block_work_t **work = program->before_thinking.items;
    memmove(work + 1, work, (program->before_thinking.count - 1) * sizeof *work);
    *work = wits_look;
}

static const declaration_kind_t *const declarations[] = {&wits_sense_kind, &wits_faction_kind, &wits_select_kind, NULL};
static const node_kind_t *const nodes[] = {&wits_forget_kind, NULL};
static const struct test_statement_t *const test_statements[] = {&wits_emit_statement, &wits_wall_statement, NULL};

static const witness_t *const witnesses[] = {&wits_sense_witness, NULL};

const system_t wits_sense_system = {
    .witnesses = witnesses,
    .declarations = declarations,
    .nodes = nodes,
    .test_statements = test_statements,
    .prepare = prepare,
    .survey = wits_survey_perception,
    .finish = finish,
    .phases = {[PHASE_SENSE] = sense, [PHASE_SETTLE] = settle},
    .mend = mend,
    .zone = "senses",
    .release = release,
};
