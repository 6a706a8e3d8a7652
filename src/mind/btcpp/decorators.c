// The dialect's decorators that change an outcome, repeat their child or keep time.
//
//   Inverter    ForceSuccess    ForceFailure    KeepRunningUntilFailure    RunOnce [then_skip BOOL]
//   Repeat [COUNT]    RetryUntilSuccessful [COUNT]    Loop MEMORY in LIST [if_empty STATUS]
//   Timeout DURATION    Delay DURATION    Sleep DURATION
#include "mind/btcpp/visit.h"
#include "mind/tree/tree.h"

#define DECORATOR(keyword, traits, ...) FORM(keyword, traits, NULL, .least = 1, .most = 1, __VA_ARGS__)

// ---- Outcomes

static wits_outcome map_outcome(visit_t *visit, wits_outcome on_success, wits_outcome on_failure) {
    wits_outcome outcome = wits_visit_child(visit, 0);
    return outcome == WITS_SUCCESS ? on_success : outcome == WITS_FAILURE ? on_failure : outcome;
}

static wits_outcome invert(visit_t *visit) {
    return map_outcome(visit, WITS_FAILURE, WITS_SUCCESS);
}

static wits_outcome force_success(visit_t *visit) {
    return map_outcome(visit, WITS_SUCCESS, WITS_SUCCESS);
}

static wits_outcome force_failure(visit_t *visit) {
    return map_outcome(visit, WITS_FAILURE, WITS_FAILURE);
}

static wits_outcome keep_running(visit_t *visit) {
    return wits_visit_child(visit, 0) == WITS_FAILURE ? WITS_FAILURE : WITS_RUNNING;
}

const form_t wits_inverter_form = DECORATOR("Inverter", 0, .visit = invert);
const form_t wits_force_success_form = DECORATOR("ForceSuccess", 0, .visit = force_success);
const form_t wits_force_failure_form = DECORATOR("ForceFailure", 0, .visit = force_failure);
const form_t wits_keep_running_form = DECORATOR("KeepRunningUntilFailure", 0, .visit = keep_running);

// ---- RunOnce. The memo's count is how its child ended.

const phrasing_t wits_spent_phrasing = {.text = "has run once already"};

static wits_outcome run_once(visit_t *visit) {
    if (has_ended(visit->memo.count)) {
        explain(visit->think, visit->node, &wits_spent_phrasing, NULL);
        return port_value(visit, 0) ? WITS_SKIPPED : visit->memo.count;
    }
    visit->begun = true;
    wits_outcome outcome = wits_visit_child(visit, 0);
    if (has_ended(outcome)) visit->memo.count = outcome;
    return outcome;
}

static void read_run_once(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    ports->values[0] = wits_take_port(builder, phrase, "then_skip", BOOL_TYPE, true);
}

const form_t wits_run_once_form =
    DECORATOR("RunOnce", REMEMBERS | LATE_START, .visit = run_once, .read = read_run_once);

// ---- Repeat and retry. A round that began in this tick is the last of it, so there are at most two.

enum { FOR_EVER = -1 };

static int32_t rounds_of(const visit_t *visit) {
    return visit->ports->values[0] ? port_value(visit, 0) : FOR_EVER;
}

static bool has_rounds_left(const visit_t *visit, int32_t rounds) {
    return rounds == FOR_EVER || (int64_t)visit->memo.count < rounds;
}

static wits_outcome visit_rounds(visit_t *visit) {
    bool retries = visit->form == &wits_retry_form;
    wits_outcome go_on = retries ? WITS_FAILURE : WITS_SUCCESS;
    for (int32_t rounds = rounds_of(visit); has_rounds_left(visit, rounds);) {
        bool was_idle = wits_child_status(visit, 0) == IDLE;
        wits_outcome outcome = wits_visit_child(visit, 0);
        if (outcome != WITS_RUNNING) wits_reset_child(visit, 0);
        if (outcome != go_on) return outcome;
        // Counting for ever would keep an agent awake for nothing.
        const code_t *count = visit->ports->values[0];
        visit->memo.count += count && (!count->constant || rounds != FOR_EVER);
        if (retries) rounds = rounds_of(visit);
        if (!was_idle || !has_rounds_left(visit, rounds)) continue;
        explain(visit->think, visit->node, &wits_yielded_phrasing, NULL);
        return WITS_RUNNING;
    }
    return go_on;
}

static void read_rounds(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    if (!wits_at_clauses(builder, phrase)) ports->values[0] = wits_take_code(builder, phrase, INT_TYPE, "a count");
}

const form_t wits_repeat_form = DECORATOR("Repeat", 0, .visit = visit_rounds, .read = read_rounds);
const form_t wits_retry_form = DECORATOR("RetryUntilSuccessful", 0, .visit = visit_rounds, .read = read_rounds);

// ---- Loop: an item for each tick. The memo counts those taken, and its own field is the list as it was at the start.

static wits_outcome visit_loop(visit_t *visit) {
    const target_t *target = visit->ports->own;
    const code_t *code = visit->ports->values[0];
    if (visit->before == IDLE) visit->memo.count = 0;
    if (!visit->running && !code->constant)
        copy_words(own_fields(visit), evaluate(visit->think, code), code->type->words);
    const uint32_t *list = code->constant ? code->constant : own_fields(visit);
    if (wits_running_child(visit) == NONE) {
        if (visit->memo.count >= *list) return visit->ports->otherwise;
        commit(visit->think);
        assign(visit->think, target, list + 1 + (size_t)visit->memo.count++ * target->type->words);
    }
    return keep_running(visit);
}

static void read_loop(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    checker_t *checker = builder->checker;
    const term_t *term = wits_take_term(phrase, "a memory, 'in' and a list");
    ports->otherwise = wits_take_status(phrase, "if_empty", WITS_SUCCESS);
    if (term->kind != TERM_OPERATOR || strcmp(term->text, "in") != 0) {
        if (term->kind != TERM_ERROR)
            wits_report(checker->reporter, term->span, E_SYNTAX, "expected a memory, 'in' and a list");
        return;
    }
    const target_t *target = ports->own = wits_check_writable(checker, term->operands);
    if (!target || target->type == ERROR_TYPE) return;
    const term_t *items = term->operands->next;
    type_t hint = {WITS_TYPE_LIST,
                   1 + MAX(items->count, 1) * target->type->words,
                   "list",
                   target->type,
                   MAX(items->count, 1),
                   NULL};
    const expr_t *list = wits_check(
        checker, items, items->kind == TERM_LIST ? wits_bump_copy(checker->keep, &hint, 1, sizeof hint) : NULL);
    if (list->type != ERROR_TYPE && list->type->item != target->type)
        list = wits_refuse(checker, list->span, E_TYPE, "expected a list of %s, but this is %s", target->type->name,
                           list->type->name);
    ports->values[0] = wits_compile_expr(builder->compiler, wits_make_finite(checker, list));
}

static void finish_loop(builder_t *builder, draft_t *draft, ports_t *ports) {
    const code_t *list = ports->values[0];
    if (list) wits_depend_on(draft, list->meaning);
    if (list && !list->constant) wits_add_field(builder, draft, FIELD_VALUE, "list", list->type);
}

const form_t wits_loop_form =
    DECORATOR("Loop", REMEMBERS | LATE_START, .visit = visit_loop, .read = read_loop, .finish = finish_loop);

// ---- Time. The memo's value is the deadline, and its count says what has become of that.

enum { UNSET, SET, PASSED };

// Whether it has only now been set.
static bool set_timer(visit_t *visit) {
    if (visit->memo.count != UNSET) return false;
    visit->memo.value = (uint64_t)time_after(visit->think, visit->ports->values[0]);
    visit->memo.count = SET;
    return true;
}

static bool is_waiting(visit_t *visit) {
    if (is_due(visit->think, (wits_duration)visit->memo.value)) return false;
    explain(visit->think, visit->node, &wits_waiting_phrasing, &visit->memo.value);
    return true;
}

// No time at all is no limit, and neither is a deadline that finds the child idle.
static wits_outcome visit_timeout(visit_t *visit) {
    bool is_new = set_timer(visit);
    if (visit->memo.count == SET && is_due(visit->think, (wits_duration)visit->memo.value)) {
        visit->memo.count = PASSED;
        if (!is_new && wits_child_status(visit, 0) == WITS_RUNNING) {
            explain(visit->think, visit->node, &wits_timed_out_phrasing, NULL);
            return wits_conclude(visit, WITS_FAILURE);
        }
    }
    return wits_visit_child(visit, 0);
}

static wits_outcome visit_delay(visit_t *visit) {
    if (wits_running_child(visit) != NONE) return wits_visit_child(visit, 0);
    bool is_new = set_timer(visit);
    return is_waiting(visit) || is_new ? WITS_RUNNING : wits_visit_child(visit, 0);
}

// It does not begin again until it has been reset.
static wits_outcome visit_sleep(visit_t *visit) {
    if (has_ended(visit->before)) return visit->before;
    set_timer(visit);
    return is_waiting(visit) ? WITS_RUNNING : WITS_SUCCESS;
}

static void read_duration(builder_t *builder, phrase_t *phrase, ports_t *ports) {
    ports->values[0] = wits_take_code(builder, phrase, DURATION_TYPE, "a duration");
}

static void depend_on_duration(builder_t *builder, draft_t *draft, ports_t *ports) {
    (void)builder;
    wits_depend_on(draft, ports->values[0]->meaning);
}

const form_t wits_timeout_form =
    DECORATOR("Timeout", 0, .visit = visit_timeout, .read = read_duration, .finish = depend_on_duration);
const form_t wits_delay_form =
    DECORATOR("Delay", 0, .visit = visit_delay, .read = read_duration, .finish = depend_on_duration);
const form_t wits_sleep_form =
    FORM("Sleep", 0, NULL, .visit = visit_sleep, .read = read_duration, .finish = depend_on_duration);
