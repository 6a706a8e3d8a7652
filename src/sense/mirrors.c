// Mirrors of props' members. When a guard reads `enemy.distance`, and `enemy` is a selection, a fact or a memory, that
// member is kept in a column of its own, and is read anew for the agents whose signals say that it may have changed.
#include "sense/members.h"

typedef struct mirror_t {
    const prop_member_t *member;
    const variable_t *variable;
    uint64_t meaning;
} mirror_t;

// An entity whose members are mirrored.
typedef struct mirrored_entity_t {
    const variable_t *variable;
    ARRAY(mirror_t) mirrors;
} mirrored_entity_t;

static uint64_t lanes_to_refresh(const perception_t *perception, const mirrored_entity_t *subject,
                                 const prop_member_t *member, const uint64_t *changed) {
    const variable_t *input = wits_own_input_of(member);
    return changed[subject->variable->index] | changed[perception->signals[member->changes]->index] |
           (input ? changed[input->index] : 0);
}

static const prop_t *prop_of(const perception_t *perception, const block_t *block, uint32_t lane, wits_entity entity) {
    rows_t rows = entity ? wits_rows(block, lane, perception->props) : (rows_t){0};
    const prop_t *found = (const prop_t *)perception->blank.items;
    // With no early way out, as which of them it is is anybody's guess.
    for (size_t i = rows.count; i--;) {
        const prop_t *prop = (const prop_t *)((const uint32_t *)rows.items + i * perception->prop_table.row_words);
        found = prop->entity == entity ? prop : found;
    }
    return found;
}

static void refresh_subject(const wits_program *program, block_t *block, const mirrored_entity_t *subject) {
    const perception_t *perception = perception_of(program);
    const prop_t *props[LANES];
    uint64_t found = 0;
    for (const mirror_t *mirror = subject->mirrors.items; mirror < subject->mirrors.items + subject->mirrors.count;
         mirror++) {
        uint64_t stale =
            block->alive & lanes_to_refresh(perception, subject, mirror->member, signals_of(program, block).changed);
        for (uint64_t lanes = stale & ~found; lanes; lanes &= lanes - 1) {
            uint32_t lane = lowest_bit(lanes);
            const uint32_t *words = block->columns + (size_t)subject->variable->place * LANES + lane;
            props[lane] = prop_of(perception, block, lane, words[0] | (uint64_t)words[LANES] << 32);
        }
        found |= stale;
        if (stale) wits_mirror_steady_member(mirror->member, props, block, stale, column_of(program, mirror->variable));
    }
}

static void refresh_mirrors(const wits_program *program, block_t *block) {
    const perception_t *perception = perception_of(program);
    for (uint32_t i = 0; i < perception->subjects.count; i++)
        refresh_subject(program, block, perception->subjects.items[i]);
}

static mirrored_entity_t *subject_for(wits_program *program, const variable_t *variable) {
    perception_t *perception = perception_of(program);
    for (uint32_t i = 0; i < perception->subjects.count; i++) {
        if (perception->subjects.items[i]->variable == variable) return perception->subjects.items[i];
    }
    mirrored_entity_t *subject = BUMP_NEW(&program->bump, mirrored_entity_t, 1);
    subject->variable = variable;
    BUMP_PUSH(&program->bump, perception->subjects, subject);
    program->refresh_mirrors = refresh_mirrors;
    return subject;
}

const variable_t *wits_mirror_member(compiler_t *compiler, const expr_t *expr, bool on_trial) {
    wits_program *program = compiler->program;
    const prop_member_t *member = wits_steady_member(expr);
    if (!member || expr->operands[0]->opcode != OP_VARIABLE) return NULL;
    const variable_t *variable = program->variables.items[expr->operands[0]->index];
    if (on_trial) return variable;
    mirrored_entity_t *subject = subject_for(program, variable);
    for (uint32_t i = 0; i < subject->mirrors.count; i++) {
        if (subject->mirrors.items[i].meaning == expr->meaning) return subject->mirrors.items[i].variable;
    }
    mirror_t mirror = {member, wits_add_mirror(compiler, member->name, member->type), expr->meaning};
    BUMP_PUSH(&program->bump, subject->mirrors, mirror);
    return mirror.variable;
}
