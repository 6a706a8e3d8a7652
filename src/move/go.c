// The nodes that walk.
//
//   go(TO[, within: DISTANCE][, speed: SPEED])    follow(the same)
//
// The arguments of `go` are worked out as it starts, and those of `follow` for as long as it runs. The first child is
// the search for a path, and each of the others crosses one kind of link.
#include "move/legs.h"

// The frame: the running child, and the two ends of the link that it is crossing.
enum { CHILD, ENDS };
// How far after the node the search stands.
enum { SEARCH = 1 };

typedef struct go_t {
    const moving_t *moving;
    const code_t *errand;
    bool is_live;
} go_t;

#define FAILURE(words, ...) \
    { words, {__VA_ARGS__}, 1, .overrules = true }

const phrasing_t wits_go_phrasings[REASON_COUNT] = {
    [REASON_WALKING] = {"on the way to " SLOT, {VEC3_TYPE}, .count = 1},
    [REASON_NO_GROUND] = FAILURE("there is no ground near " SLOT, VEC3_TYPE),
    [REASON_OFF_GROUND] = FAILURE("there is no ground near the agent, at " SLOT, VEC3_TYPE),
    [REASON_UNREACHABLE] = FAILURE(SLOT " is unreachable", VEC3_TYPE),
    [REASON_BLOCKED] = FAILURE("the way to " SLOT " has been blocked", VEC3_TYPE),
    [REASON_STUCK] = FAILURE("stuck at " SLOT " for longer than moving.patience", VEC3_TYPE),
    [REASON_NOT_CROSSED] = FAILURE("the link to " SLOT " was not crossed", VEC3_TYPE),
    [REASON_UNKNOWN_LINK] = FAILURE("no 'link' says how to cross a link of kind " SLOT, INT_TYPE),
    [REASON_NO_MOBILITY] = {"the waypoints have no speeds for its moving.mobility, or there is no 'enum mobility'",
                            .overrules = true},
    [REASON_REPLACED] = {"another walk has taken over the body", .overrules = true},
    [REASON_ASKING] = {"waiting for the game's navigation, about " SLOT, {VEC3_TYPE}, .count = 1},
    [REASON_CROWDED] = {"as near to " SLOT " as the others there allow", {VEC3_TYPE}, .count = 1},
};

// ---- Running

// Null if another node has taken the body since this one started.
static walk_row_t *own_walk(think_t *think, const node_t *node) {
    const go_t *go = node->data;
    walk_row_t *walk = walk_at(go->moving, think->block, think->lane);
    return walk && walk->node == node->info->identity ? walk : NULL;
}

static void halt_go(think_t *think, const node_t *node) {
    const go_t *go = node->data;
    wits_halt_chosen(think, node);
    wits_drop_question(go->moving, think, node);
    if (!own_walk(think, node)) return;
    wits_drop_legs(go->moving, think);
    remove_row(think, go->moving->walks, 0);
}

// `failure` is zero on arrival.
static wits_outcome end_walk(think_t *think, const node_t *node, uint32_t failure) {
    const go_t *go = node->data;
    const walk_row_t *walk = own_walk(think, node);
    mover_t *mover = mover_at(go->moving, think->block, think->lane);
    wits_vec3 position = position_at(go->moving, think->block, think->lane);
    const void *value = failure == REASON_OFF_GROUND || failure == REASON_STUCK ? (const void *)&position
                        : failure == REASON_NOT_CROSSED                         ? (const void *)&mover->walker.link_end
                        : failure == REASON_UNKNOWN_LINK                        ? (const void *)&walk->link_kind
                                                                                : (const void *)&walk->errand.to;
    if (failure || mover->walker.reason == WITS_WALKER_REASON_CROWDED)
        explain(think, node, &wits_go_phrasings[failure ? failure : REASON_CROWDED], value);
    mover->failure = failure == REASON_NO_MOBILITY ? REASON_OFF_GROUND : MIN(failure, REASON_NOT_CROSSED);
    halt_go(think, node);
    return failure ? WITS_FAILURE : WITS_SUCCESS;
}

// Takes in what the child at this offset has returned.
static void note_child(think_t *think, const node_t *node, uint32_t child, wits_outcome outcome) {
    const go_t *go = node->data;
    frame_of(think, node)[CHILD] = outcome == WITS_RUNNING ? child : 0;
    walk_row_t *walk = own_walk(think, node);
    if (!walk || child == SEARCH || outcome == WITS_RUNNING) return;
    if (outcome == WITS_FAILURE) {
        walk->failure = REASON_NOT_CROSSED;
        return;
    }
    walker_t *walker = &mover_at(go->moving, think->block, think->lane)->walker;
    if (walker->state == WITS_WALKER_AT_LINK) wits_cross_link(walker);
    walk->needs_path = true;
}

static void start_crossing(think_t *think, const node_t *node, walk_row_t *walk, const walker_t *walker) {
    const go_t *go = node->data;
    const node_t *child = node + SEARCH;
    for (uint32_t i = 0; i < go->moving->link_kinds.count; i++) {
        child += child->size;
        if (go->moving->link_kinds.items[i].number != walk->link_kind) continue;
        store_vec3(frame_of(think, node) + ENDS,
                   walker->turn_count ? walker->turns[walker->turn_count - 1] : walker->position);
        store_vec3(frame_of(think, node) + ENDS + 3, walker->link_end);
        commit(think);
        note_child(think, node, (uint32_t)(child - node), start_node(think, child));
        return;
    }
    walk->failure = REASON_UNKNOWN_LINK;
}

static void seek_path(think_t *think, const node_t *node) {
    const go_t *go = node->data;
    if (!is_hosted(think->world)) {
        note_child(think, node, SEARCH, start_node(think, node + SEARCH));
    } else if (!wits_question_of(go->moving, think, node)) {
        commit(think);
        wits_aim_walk(go->moving, think);
        walk_row_t *walk = own_walk(think, node);
        if (!is_within_bounds(position_at(go->moving, think->block, think->lane)))
            wits_fail_walk(walk, REASON_OFF_GROUND);
        else if (!is_within_bounds(walk->aim))
            wits_fail_walk(walk, REASON_NO_GROUND);
        else
            wits_ask_game(go->moving, think, node, WITS_FIND_PATH, walk->aim);
    }
}

// The walker's goal may be behind the times.
static bool has_arrived(const walk_row_t *walk, const walker_t *walker) {
    return walker->state == WITS_WALKER_ARRIVED &&
           ((walk->is_aimed && !walk->needs_path) ||
            vec3_distance(walk->errand.to, walker->position) <= walk->errand.within);
}

// A child may add rows, so the agent's own are looked up anew after each.
static wits_outcome go_on(think_t *think, const node_t *node) {
    const go_t *go = node->data;
    const uint32_t *child = frame_of(think, node) + CHILD;
    walk_row_t *walk = own_walk(think, node);
    const walker_t *walker = &mover_at(go->moving, think->block, think->lane)->walker;
    if (walk->has_path && !walk->failure && *child <= SEARCH) {
        if (has_arrived(walk, walker)) return end_walk(think, node, 0);
        if (walker->state == WITS_WALKER_AT_LINK) {
            wits_halt_chosen(think, node);
            frame_of(think, node)[CHILD] = 0;
            wits_drop_question(go->moving, think, node);
            start_crossing(think, node, walk, walker);
            walk = own_walk(think, node);
        }
    }
    if (walk && walk->needs_path && !walk->failure && !*child) seek_path(think, node);
    walk = own_walk(think, node);
    if (!walk) return WITS_RUNNING;
    if (walk->failure) return end_walk(think, node, walk->failure);
    bool is_asking = !walk->has_path && is_hosted(think->world);
    explain(think, node, &wits_go_phrasings[is_asking ? REASON_ASKING : REASON_WALKING], &walk->errand.to);
    wits_explain_legs(go->moving, think, node);
    return WITS_RUNNING;
}

static errand_t read_errand(think_t *think, const go_t *go) {
    errand_t errand;
    memcpy(&errand, go->is_live ? evaluate(think, go->errand) : run_code(&think->machine, go->errand), sizeof errand);
    return errand;
}

static wits_outcome start_go(think_t *think, const node_t *node) {
    const go_t *go = node->data;
    commit(think);
    memset(frame_of(think, node), 0, (ENDS + 6) * sizeof(uint32_t));
    errand_t errand = read_errand(think, go);
    mover_t *mover = wits_need_mover(go->moving, think);
    if (!mover) return WITS_FAILURE;
    // One walk after another keeps the body's momentum.
    wits_vec3 velocity = mover->walker.velocity;
    wits_stop_walker(&mover->walker);
    mover->walker.velocity = velocity;
    walk_row_t *walk = walk_at(go->moving, think->block, think->lane);
    if (walk) tick_again(think); // for the node that loses it to notice
    if (!walk && !(walk = add_row(think, go->moving->walks))) return WITS_FAILURE;
    *walk = (walk_row_t){node->info->identity, .errand = errand, .needs_path = true};
    wits_drop_legs(go->moving, think);
    return go_on(think, node);
}

static wits_outcome tick_go(think_t *think, const node_t *node) {
    const go_t *go = node->data;
    uint32_t child = frame_of(think, node)[CHILD];
    if (own_walk(think, node) && child) note_child(think, node, child, tick_node(think, node + child));
    walk_row_t *walk = own_walk(think, node);
    if (!walk) {
        explain(think, node, &wits_go_phrasings[REASON_REPLACED], NULL);
        halt_go(think, node);
        return WITS_FAILURE;
    }
    if (go->is_live) {
        errand_t errand = read_errand(think, go);
        if (wits_hash_bytes(0, &errand, sizeof errand) != wits_hash_bytes(0, &walk->errand, sizeof errand)) {
            commit(think);
            walk->errand = errand;
        }
    }
    return go_on(think, node);
}

static const runner_t go_runner = {.name = "go", start_go, tick_go, halt_go};

// ---- Building

draft_t *wits_build_crossing(builder_t *builder, const link_kind_t *kind, uint32_t ends) {
    static const char *const names[] = {"from", "to"};
    checker_t *checker = builder->checker;
    symbol_t *symbol = kind->symbol;
    if (!wits_enter(checker, symbol, builder->at.place->span)) return wits_draft(builder, NULL, NULL);
    const local_t *locals = checker->locals;
    checker->locals = NULL;
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        wits_add_local(checker, names[i],
                       wits_make_expr(checker, (expr_t){OP_LOCAL, VEC3_TYPE, symbol->span, .place = ends + 3 * i,
                                                        .meaning = hash_text(0, names[i])}));
    statement_t *statement = BUMP_NEW(checker->scratch, statement_t, 1);
    *statement = (statement_t){kind->crossing->span, .terms = kind->crossing, .wording = symbol->statement->wording};
    draft_t *draft = wits_build_statement(builder, statement);
    checker->locals = locals;
    wits_leave(checker);
    return draft;
}

static const expr_t **check_errand(checker_t *checker, const term_t *term) {
    uint32_t within = float_bits(0.5f), speed = 0;
    parameter_t parameters[] = {
        {"to", VEC3_TYPE, NULL}, {"within", FLOAT_TYPE, &within}, {"speed", FLOAT_TYPE, &speed}};
    const expr_t **arguments =
        wits_check_arguments(checker, term, &(signature_t){term->text, parameters, COUNT_OF(parameters), false});
    for (uint32_t i = 1; i < COUNT_OF(parameters); i++) {
        if (arguments[i]->type == FLOAT_TYPE && arguments[i]->constant && float_from_bits(*arguments[i]->constant) < 0)
            wits_report(checker->reporter, arguments[i]->span, E_RANGE, "'%s' cannot be below 0", parameters[i].name);
    }
    return arguments;
}

static draft_t *build_go(builder_t *builder, symbol_t *symbol, const term_t *call) {
    checker_t *checker = builder->checker;
    const moving_t *moving = moving_of(builder->compiler->program);
    const expr_t *errand = wits_make_tuple(checker, call->span, check_errand(checker, call), 3);
    go_t go = {moving, wits_compile_expr(builder->compiler, errand), !strcmp(symbol->name, "follow")};
    if (go.is_live && errand->traits & DRAWS_RANDOM)
        wits_report(checker->reporter, call->span, E_NOT_PURE,
                    "the arguments of 'follow' are worked out many times, so they cannot draw a random number");
    draft_t *draft = wits_draft(builder, &go_runner, KEEP(builder, go));
    draft->lasting = call->span;
    wits_depend_on(draft, hash_word(errand->meaning, go.is_live));
    wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "from", VEC3_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "to", VEC3_TYPE);
    extent_t base = builder->base;
    builder->base = draft->end;
    wits_adopt(draft, wits_build_search(builder));
    for (uint32_t i = 0; i < moving->link_kinds.count; i++) {
        const link_kind_t *kind = &moving->link_kinds.items[i];
        wits_adopt(draft, wits_build_crossing(builder, kind, draft->node.frame + ENDS));
        wits_depend_on(draft, hash_text(kind->number, kind->crossing->text));
    }
    builder->base = base;
    return draft;
}

const declaration_kind_t wits_go_kind = {{"a built-in action", SPACE_NODES, NULL, NULL, false}, .build = build_go};

// ---- In a test

// `data` has a bit for each argument that is given.
static void is_going(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const think_t *think = think_of(machine);
    const walk_row_t *walk = walk_at(moving_of(think->state->program), think->block, think->lane);
    uint32_t given = *(const uint32_t *)data, words[sizeof(errand_t) / 4] = {0}, differences = !walk;
    if (walk) memcpy(words, &walk->errand, sizeof words);
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        differences |= given >> (MAX(i, 2) - 2) & 1 && words[i] != arguments[i];
    *result = !differences;
}

const expr_t *wits_check_going(checker_t *checker, const term_t *term) {
    const expr_t **arguments = check_errand(checker, term);
    uint32_t *given = BUMP_NEW(checker->keep, uint32_t, 1);
    for (uint32_t i = 0; i < 3; i++) *given |= (uint32_t)(arguments[i]->span.at != term->span.at) << i;
    return wits_make_expr(checker, (expr_t){OP_HOOK, BOOL_TYPE, term->span, arguments, 3, .hook = {is_going, given},
                                            .meaning = hash_word(0, *given)});
}
