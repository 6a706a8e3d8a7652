// A plain interpreter of random trees.
#include "mind/reference.h"

#include "support/command.h"

static wits_outcome run(reference_t *r, const shape_t *shape);
static void halt(reference_t *r, const shape_t *shape);

static shape_state_t *state_of(reference_t *r, const shape_t *shape) {
    return &r->states[shape->id];
}

static int argument_for(reference_t *r, const shape_t *shape) {
    const shape_t *call = shape->parent;
    while (call && call->kind != CALL) call = call->parent;
    return call ? state_of(r, call)->argument : 2;
}

static bool passes(reference_t *r, const shape_t *shape, test_t test) {
    int a = r->facts[test.a], b = r->facts[test.b];
    switch (test.kind) {
    case BELOW: return a < test.limit;
    case EITHER: return a >= test.limit || b == 1;
    case SUM_ABOVE: return a + b > test.limit;
    case ARGUMENT_IS: return argument_for(r, shape) != a;
    case AGE_ABOVE: return r->now - r->stamp > test.limit * BEAT;
    default: return true;
    }
}

static bool may_start(reference_t *r, const shape_t *shape) {
    return passes(r, shape, shape->when) && passes(r, shape, shape->hold);
}

static bool is_barred(reference_t *r, const shape_t *shape);

static bool too_many_are_barred(reference_t *r, const shape_t *shape) {
    int barred = 0, needed = shape->kind != PARALLEL ? 1 : shape->number ? shape->number : shape->child_count;
    for (int i = 0; i < shape->child_count; i++) barred += is_barred(r, shape->children[i]);
    return shape->child_count - barred < needed;
}

// A call whose argument is not a constant is not looked into, and those here never are.
static bool is_barred(reference_t *r, const shape_t *shape) {
    if (!may_start(r, shape)) return true;
    if (shape->kind == CONDITION) return !passes(r, shape, shape->test);
    if (shape->kind == SELECTOR || shape->kind == PRIORITY || shape->kind == PARALLEL)
        return too_many_are_barred(r, shape);
    for (int i = 0; (shape->kind == SEQUENCE || shape->kind == REPEAT) && i < shape->child_count; i++) {
        const shape_t *child = shape->children[i];
        if (is_barred(r, child)) return true;
        if (child->kind != CONDITION || child->timeout || child->cooldown) break;
    }
    return false;
}

static void effect(reference_t *r) {
    const shape_t *interrupted = r->interrupted;
    r->effects++;
    r->interrupted = NULL;
    if (interrupted) halt(r, interrupted);
}

static void request(reference_t *r, const char *what, const shape_t *shape) {
    effect(r);
    int value = shape->kind != BRACKET ? argument_for(r, shape) + 10 * r->facts[0] : *what == 'e' ? r->facts[1] : 0;
    append(&r->starts, "%s %d %d\n", what, shape->id, value);
}

static void cancel(reference_t *r, const shape_t *shape) {
    shape_state_t *state = state_of(r, shape);
    if (state->started_in != r->step) {
        append(&r->cancels, "%s %d\n", state->answer ? "dropped" : "cancel", shape->id);
        return;
    }
    char *start = strstr(r->starts.bytes, text_of("start %d ", shape->id)), *rest = strchr(start, '\n') + 1;
    r->starts.length -= (size_t)(rest - start);
    memmove(start, rest, strlen(rest) + 1);
}

// ---- Blocks

static void halt_block(reference_t *r, const shape_t *shape) {
    if (!state_of(r, shape)->block_running) return;
    state_of(r, shape)->block_running = false;
    for (int i = 0; i < shape->child_count; i++) halt(r, shape->children[i]);
    if (shape->on_halt) run(r, shape->on_halt);
    if (shape->kind == BRACKET) request(r, "leave", shape);
}

static wits_outcome run_in_turn(reference_t *r, const shape_t *shape, bool starting) {
    shape_state_t *state = state_of(r, shape);
    wits_outcome go_on = shape->kind == SELECTOR ? WITS_FAILURE : WITS_SUCCESS, outcome = go_on;
    if (starting && shape->kind == BRACKET) request(r, "enter", shape);
    for (int i = starting ? 0 : state->child; outcome == go_on && i < shape->child_count; i++) {
        state->child = i;
        outcome = run(r, shape->children[i]);
    }
    if (outcome != WITS_RUNNING && shape->kind == BRACKET) request(r, "leave", shape);
    return outcome;
}

static wits_outcome run_priority(reference_t *r, const shape_t *shape, bool starting) {
    const shape_t *running = starting ? NULL : shape->children[state_of(r, shape)->child];
    for (int i = 0; starting && i < shape->child_count; i++) state_of(r, shape->children[i])->resting = false;
    for (int i = 0; i < shape->child_count; i++) {
        const shape_t *child = shape->children[i];
        shape_state_t *state = state_of(r, child);
        if (state->resting && !is_barred(r, child) && r->now < state->rest_until) continue;
        state->resting = false;
        bool was_running = state->running, tentative = running && !was_running;
        int effects = r->effects;
        if (tentative) r->interrupted = running;
        wits_outcome outcome = run(r, child);
        if (tentative && outcome != WITS_FAILURE) effect(r);
        if (tentative) r->interrupted = NULL;
        if (running && !state_of(r, running)->running) running = NULL;
        state_of(r, shape)->child = i;
        if (outcome != WITS_FAILURE) return outcome;
        state->resting = (was_running || r->effects != effects) && !is_barred(r, child);
        state->rest_until = r->now + shape->number * BEAT;
    }
    return WITS_FAILURE;
}

static wits_outcome run_parallel(reference_t *r, const shape_t *shape, bool starting) {
    shape_state_t *state = state_of(r, shape);
    if (starting && too_many_are_barred(r, shape)) return WITS_FAILURE;
    if (starting) state->count = state->failures = 0;
    for (int i = 0; i < shape->child_count; i++) {
        if (!starting && !state_of(r, shape->children[i])->running) continue;
        wits_outcome outcome = run(r, shape->children[i]);
        state->count += outcome == WITS_SUCCESS;
        state->failures += outcome == WITS_FAILURE;
        bool decided = state->count >= shape->number || shape->child_count - state->failures < shape->number;
        if (outcome == WITS_RUNNING || !decided) continue;
        for (int k = 0; k < shape->child_count; k++) halt(r, shape->children[k]);
        return outcome;
    }
    return WITS_RUNNING;
}

static wits_outcome run_block(reference_t *r, const shape_t *shape) {
    bool starting = !state_of(r, shape)->block_running;
    wits_outcome outcome = shape->kind == PRIORITY   ? run_priority(r, shape, starting)
                           : shape->kind == PARALLEL ? run_parallel(r, shape, starting)
                                                     : run_in_turn(r, shape, starting);
    state_of(r, shape)->block_running = outcome == WITS_RUNNING;
    return outcome;
}

// ---- Nodes

static wits_outcome run_loop(reference_t *r, const shape_t *shape, bool starting) {
    shape_state_t *state = state_of(r, shape);
    wits_outcome go_on = shape->kind == REPEAT ? WITS_SUCCESS : WITS_FAILURE;
    if (starting) state->count = 0;
    for (bool begun = false; !begun;) {
        begun = !state->block_running;
        wits_outcome outcome = run_block(r, shape);
        if (outcome != go_on || ++state->count == shape->number) return outcome;
    }
    return WITS_RUNNING;
}

static wits_outcome run_body(reference_t *r, const shape_t *shape, bool starting) {
    shape_state_t *state = state_of(r, shape);
    wits_outcome outcome;
    switch (shape->kind) {
    case NOTE: request(r, "note", shape); return WITS_SUCCESS;
    case CONDITION: return passes(r, shape, shape->test) ? WITS_SUCCESS : WITS_FAILURE;
    case SET_FACT:
        effect(r);
        r->facts[0] = (r->facts[0] + shape->number) % FACT_RANGE;
        return WITS_SUCCESS;
    case STAMP:
        effect(r);
        r->stamp = r->now;
        return WITS_SUCCESS;
    case ACT:
        if (!starting) return state->answer ? state->answer : WITS_RUNNING;
        request(r, "start", shape);
        state->answer = 0;
        state->started_in = r->step;
        return WITS_RUNNING;
    case WAIT:
        if (starting) state->until = r->now + shape->number * BEAT;
        return r->now >= state->until ? WITS_SUCCESS : WITS_RUNNING;
    case WAIT_UNTIL: return passes(r, shape, shape->test) ? WITS_SUCCESS : WITS_RUNNING;
    case INVERT:
    case FORCE:
        outcome = run_block(r, shape);
        if (outcome == WITS_RUNNING) return outcome;
        return (shape->kind == INVERT ? outcome == WITS_FAILURE : shape->number % 2) ? WITS_SUCCESS : WITS_FAILURE;
    case REPEAT:
    case RETRY: return run_loop(r, shape, starting);
    default:
        if (starting && shape->kind == CALL) state->argument = r->facts[shape->number];
        return run_block(r, shape);
    }
}

static void cool_down(reference_t *r, const shape_t *shape) {
    if (!shape->cooldown) return;
    effect(r);
    state_of(r, shape)->cool_until[state_of(r, shape)->key] = r->now + shape->cooldown * BEAT;
}

static void halt(reference_t *r, const shape_t *shape) {
    if (!state_of(r, shape)->running) return;
    state_of(r, shape)->running = false;
    if (shape->kind == ACT) cancel(r, shape);
    halt_block(r, shape);
    cool_down(r, shape);
}

static wits_outcome run(reference_t *r, const shape_t *shape) {
    shape_state_t *state = state_of(r, shape);
    bool starting = !state->running;
    if (starting) {
        state->key = shape->per_fact ? r->facts[1] : 0;
        state->deadline = r->now + shape->timeout * BEAT;
        if (!may_start(r, shape) || r->now < state->cool_until[state->key]) return WITS_FAILURE;
    } else if (!passes(r, shape, shape->hold) || (shape->timeout && r->now >= state->deadline)) {
        halt(r, shape);
        return WITS_FAILURE;
    }
    int effects = r->effects;
    wits_outcome outcome = run_body(r, shape, starting);
    state->running = outcome == WITS_RUNNING;
    if (!state->running && (!starting || outcome == WITS_SUCCESS || r->effects != effects)) cool_down(r, shape);
    return outcome;
}

static void begin(reference_t *r) {
    r->step++;
    clear(&r->cancels);
    clear(&r->starts);
}

void step_reference(reference_t *r, wits_duration elapsed) {
    begin(r);
    r->now += elapsed;
    run(r, r->tree->shapes);
}

void despawn_reference(reference_t *r) {
    begin(r);
    halt(r, r->tree->shapes);
}
