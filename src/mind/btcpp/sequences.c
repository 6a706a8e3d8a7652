// The dialect's nodes that go through their children in order.
//
//   Sequence, AsyncSequence, SequenceWithMemory, Fallback, AsyncFallback, ReactiveSequence, ReactiveFallback
//   TryCatch [catch_on_halt BOOL]
#include "mind/btcpp/visit.h"

const phrasing_t wits_yielded_phrasing = {.text = "goes on in the next tick"};

// The own field of those that resume: whether some child of this run was not skipped.
static void add_unskipped(builder_t *builder, draft_t *draft, ports_t *ports) {
    (void)ports;
    wits_add_field(builder, draft, FIELD_VALUE, "unskipped", BOOL_TYPE);
}

static uint32_t child_to_resume(const visit_t *visit) {
    uint32_t running = wits_running_child(visit);
    for (uint32_t i = 0; running == NONE && visit->memo.cursor && i < visit->child_count; i++) {
        if (child_at(visit, i)->info->identity == visit->memo.cursor) return i;
    }
    return running == NONE ? 0 : running;
}

// Goes on, up to the child before `end`, for as long as they give `go_on` or are skipped. With `yields` it stops for
// this tick after a child that began and ended in it. `*at` is left at the child that it stopped before or in.
static wits_outcome run_in_turn(visit_t *visit, uint32_t *at, uint32_t end, wits_outcome go_on, bool yields) {
    uint32_t *unskipped = own_fields(visit);
    *unskipped |= !visit->running && *at;
    while (*at < end) {
        bool was_idle = yields && wits_child_status(visit, *at) == IDLE;
        wits_outcome outcome = wits_visit_child(visit, *at);
        if (outcome != go_on && outcome != WITS_SKIPPED) return outcome;
        ++*at;
        *unskipped |= outcome == go_on;
        if (outcome != go_on || !was_idle || *at == end) continue;
        explain(visit->think, visit->node, &wits_yielded_phrasing, NULL);
        return WITS_RUNNING;
    }
    return *unskipped ? go_on : WITS_SKIPPED;
}

static void keep_place(visit_t *visit, uint32_t at) {
    visit->memo.cursor = at && at < visit->child_count ? child_at(visit, at)->info->identity : 0;
}

static wits_outcome resume(visit_t *visit, wits_outcome go_on, bool yields) {
    uint32_t at = child_to_resume(visit);
    wits_outcome outcome = run_in_turn(visit, &at, visit->child_count, go_on, yields);
    if (yields) keep_place(visit, at);
    return outcome == WITS_RUNNING ? outcome : wits_conclude(visit, outcome);
}

static wits_outcome visit_sequence(visit_t *visit) {
    return resume(visit, WITS_SUCCESS, visit->form == &wits_async_sequence_form);
}

static wits_outcome visit_fallback(visit_t *visit) {
    return resume(visit, WITS_FAILURE, visit->form == &wits_async_fallback_form);
}

// A failure leaves the children before it as they are, and it comes back to the one that failed.
static wits_outcome visit_with_memory(visit_t *visit) {
    uint32_t at = child_to_resume(visit);
    wits_outcome outcome = run_in_turn(visit, &at, visit->child_count, WITS_SUCCESS, true);
    keep_place(visit, at);
    return at < visit->child_count ? outcome : wits_conclude(visit, outcome);
}

#define AFTER "comes after"
#define ONLY_AFTER "is tried only after"

const form_t wits_sequence_form = FORM("Sequence", IN_TURN, AFTER, .visit = visit_sequence, .flow = FLOW_SEQUENCE,
                                       .least = 1, .finish = add_unskipped);
const form_t wits_async_sequence_form = FORM("AsyncSequence", IN_TURN, AFTER, .visit = visit_sequence,
                                             .flow = FLOW_SEQUENCE, .least = 1, .finish = add_unskipped);
const form_t wits_memory_sequence_form =
    FORM("SequenceWithMemory", IN_TURN | REMEMBERS, AFTER, .visit = visit_with_memory, .flow = FLOW_SEQUENCE,
         .least = 1, .finish = add_unskipped);
const form_t wits_fallback_form = FORM("Fallback", IN_TURN, ONLY_AFTER, .visit = visit_fallback, .flow = FLOW_SELECTOR,
                                       .least = 1, .finish = add_unskipped);
const form_t wits_async_fallback_form = FORM("AsyncFallback", IN_TURN, ONLY_AFTER, .visit = visit_fallback,
                                             .flow = FLOW_SLOW_SELECTOR, .least = 1, .finish = add_unskipped);

// ---- The reactive ones begin at the first child in every tick, and halt the old branch only when the new one has run.

static wits_outcome visit_reactive(visit_t *visit) {
    wits_outcome go_on = visit->form == &wits_reactive_sequence_form ? WITS_SUCCESS : WITS_FAILURE;
    wits_outcome overall = WITS_SKIPPED;
    for (uint32_t at = 0; at < visit->child_count; at++) {
        wits_outcome outcome = wits_visit_child(visit, at);
        if (outcome == WITS_SKIPPED) {
            wits_reset_child(visit, at);
        } else if (outcome == go_on) {
            overall = go_on;
        } else {
            for (uint32_t other = 0; other < visit->child_count; other++) {
                if (other != at) wits_reset_child(visit, other);
            }
            return outcome;
        }
    }
    return overall;
}

const form_t wits_reactive_sequence_form =
    FORM("ReactiveSequence", 0, AFTER, .visit = visit_reactive, .flow = FLOW_SEQUENCE, .least = 1);
const form_t wits_reactive_fallback_form =
    FORM("ReactiveFallback", 0, ONLY_AFTER, .visit = visit_reactive, .flow = FLOW_PRIORITY, .least = 1);

// ---- TryCatch: a sequence of all but the last child, which runs if that fails.

static wits_outcome visit_try(visit_t *visit) {
    uint32_t handler = visit->child_count - 1, at = child_to_resume(visit);
    if (at != handler) {
        wits_outcome outcome = run_in_turn(visit, &at, handler, WITS_SUCCESS, false);
        if (outcome == WITS_RUNNING) return outcome;
        if (wits_conclude(visit, outcome) != WITS_FAILURE) return outcome;
    }
    return wits_visit_child(visit, handler) == WITS_RUNNING ? WITS_RUNNING : wits_conclude(visit, WITS_FAILURE);
}

static void halt_try(visit_t *visit) {
    uint32_t handler = visit->child_count - 1;
    if (wits_running_child(visit) == handler || !port_value(visit, 0)) return;
    wits_conclude(visit, IDLE);
    wits_visit_child(visit, handler);
}

static void read_try(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    ports->values[0] = wits_take_port(builder, phrase, "catch_on_halt", BOOL_TYPE, false);
}

const form_t wits_try_catch_form = FORM("TryCatch", ACTS_ON_HALT, AFTER, .visit = visit_try, .halt = halt_try,
                                        .flow = FLOW_TRY, .least = 2, .read = read_try, .finish = add_unskipped);
