// Running one ability: its values, its `do`, and what it `makes`.
#include "mind/motive/pursuit.h"
#include "world/edits.h"

static void make_effect(think_t *think, const literal_t *effect) {
    if (effect->when && !*evaluate(think, effect->when)) return;
    const uint32_t *words = run_code(&think->machine, effect->made);
    const relation_t *relation = effect->pattern.relation;
    if (effect->variable)
        assign(think, &(target_t){.variable = effect->variable}, words);
    else if (effect->kind == LITERAL_NO_ROW)
        wits_remove_from_relation(think->state, think->block, think->lane, &effect->pattern, words);
    else if (wits_add_to_relation(think->state, think->block, think->lane, relation, words) == ROW_NO_MEMORY)
        think->out_of_memory = true;
}

static wits_outcome conclude(think_t *think, const node_t *node, wits_outcome outcome) {
    const literals_t *effects = &((const faculty_t *)node->data)->rule->effects;
    for (uint32_t i = 0; outcome == WITS_SUCCESS && i < effects->count; i++) {
        if (!effects->items[i].made) continue;
        commit(think);
        think->machine.frames += node->frame;
        make_effect(think, &effects->items[i]);
        think->machine.frames -= node->frame;
    }
    return outcome;
}

// Only the planner knows what to start, so a node that a reload has restarted gives up.
static chain_bench_t *take_orders(think_t *think) {
    chain_bench_t *bench = wits_chain_bench(think);
    if (bench && !bench->starting) bench->was_lost = true;
    return bench && bench->starting ? bench : NULL;
}

static wits_outcome start_ability(think_t *think, const node_t *node) {
    chain_bench_t *bench = take_orders(think);
    if (!bench) return WITS_FAILURE;
    bench->starting = NULL;
    copy_words(frame_of(think, node), bench->values, ((const faculty_t *)node->data)->value_words);
    return conclude(think, node, start_node(think, node + 1));
}

static wits_outcome tick_ability(think_t *think, const node_t *node) {
    return conclude(think, node, tick_node(think, node + 1));
}

static wits_outcome start_doing(think_t *think, const node_t *node) {
    const chain_bench_t *bench = take_orders(think);
    if (!bench) return WITS_FAILURE;
    *frame_of(think, node) = (uint32_t)(bench->starting - node);
    return start_node(think, bench->starting);
}

static wits_outcome tick_doing(think_t *think, const node_t *node) {
    return tick_node(think, node + *frame_of(think, node));
}

static const runner_t ability_runner = {.name = "ability", start_ability, tick_ability, wits_halt_first, .wraps = true};
static const runner_t doing_runner = {.name = "doing", start_doing, tick_doing, wits_halt_chosen};

wits_outcome wits_start_deed(think_t *think, const node_t *doing, const chain_step_t *deed, const uint32_t *words) {
    chain_bench_t *bench = wits_chain_bench(think);
    if (!bench) return WITS_FAILURE;
    bench->starting = doing + 1;
    for (uint32_t i = 0; i < deed->ability; i++) bench->starting += bench->starting->size;
    bench->values = words + deed->values;
    wits_outcome outcome = start_node(think, doing);
    bench->starting = NULL;
    return outcome;
}

const faculty_t *wits_ability_at_work(think_t *think, const node_t *doing, uint64_t *action) {
    const node_t *node = doing + *frame_of(think, doing);
    *action = wits_key_of(node->data, frame_of(think, node));
    return node->data;
}

// ---- Building

draft_t *wits_build_ability(builder_t *builder, const faculty_t *ability) {
    checker_t *checker = builder->checker;
    faculty_rule_t *rule = (faculty_rule_t *)ability->rule;
    const statement_t *statement = rule->symbol->statement;
    position_t outer = builder->at;
    const local_t *locals = checker->locals;
    extent_t base = builder->base;
    wits_enter_place(builder, statement->terms->next, ability->name, statement->span);
    ((place_t *)builder->at.place)->wording = statement->wording;
    draft_t *draft = wits_draft(builder, &ability_runner, ability);
    if (rule->body && wits_enter(checker, rule->symbol, outer.place ? outer.place->span : statement->span)) {
        checker->locals = NULL;
        for (uint32_t i = 0; i < ability->field_count; i++) {
            const field_t *field = &ability->fields[i];
            uint32_t offset = wits_add_field(builder, draft, FIELD_VALUE, field->name, field->type);
            wits_add_local(checker, field->name,
                           wits_make_expr(checker, (expr_t){OP_LOCAL, field->type, statement->span, .place = offset,
                                                            .meaning = hash_text(0, field->name)}));
            wits_depend_on(draft, hash_text(hash_text(0, field->name), field->type->name));
        }
        rule->is_built |= !builder->edits; // an edit may take out a statement before it has been checked
        builder->base = draft->end;
        builder->at.scope = builder->at.place;
        builder->at.names = original_place(builder);
        wits_adopt(draft, wits_build_body(builder, wits_edit_block(builder, rule->body)));
        wits_leave(checker);
    }
    builder->base = base;
    builder->at = outer;
    checker->locals = locals;
    return draft;
}

draft_t *wits_build_doing(builder_t *builder) {
    const motive_part_t *part = motives_of(builder->compiler->program);
    draft_t *draft = wits_draft_part(builder, &doing_runner, NULL, NULL);
    wits_add_field(builder, draft, FIELD_CHILD, "child", INT_TYPE);
    builder->base = draft->end;
    builder->at.scope = builder->at.place;
    for (uint32_t i = 0; i < part->abilities.count + part->goals.count; i++) {
        bool is_ability = i < part->abilities.count;
        const faculty_t *faculty = is_ability ? part->abilities.items[i] : part->goals.items[i - part->abilities.count];
        if (faculty->rule->bindings)
            wits_keep_bound_letters(builder, faculty->rule->bindings, faculty->rule->symbol->span);
        if (is_ability) wits_adopt(draft, wits_build_ability(builder, faculty));
    }
    return draft;
}
