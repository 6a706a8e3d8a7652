// What is certain about the dialect's nodes, for warnings.
//
// A skip is a failure to Wits's own nodes, and yet lets a Sequence go on. So a node that may be skipped claims neither
// that it never fails nor that it never succeeds.
#include "mind/btcpp/visit.h"

static bool only_passes_skips_on(const form_t *form) {
    return form->flow || form == &wits_inverter_form || form == &wits_force_success_form ||
           form == &wits_force_failure_form;
}

static bool may_be_skipped(const draft_t *draft) {
    const runner_t *runner = draft->node.runner;
    if (!is_form(runner) && !is_transparent(runner)) return false;
    if (wits_never_fails(draft) || wits_never_succeeds(draft)) return false;
    bool may = is_form(runner) && !only_passes_skips_on((const form_t *)runner);
    for (const draft_t *child = draft->first; child && !may; child = child->next) may = may_be_skipped(child);
    return may;
}

void wits_foresee_form(draft_t *draft) {
    const form_t *form = (const form_t *)draft->node.runner;
    const draft_t *child = draft->first;
    outlook_t *outlook = &draft->outlook;
    if (!child) return;
    bool is_endless = !((const ports_t *)draft->node.data)->values[0];
    if (form->flow == FLOW_TRY) {
        outlook->flow = FLOW_TRY;
    } else if (form->flow) {
        wits_set_flow(draft, form->flow);
    } else if (form == &wits_inverter_form) {
        outlook->never_fails = wits_never_succeeds(child);
        outlook->never_succeeds = wits_never_fails(child);
    } else if (form == &wits_keep_running_form) {
        outlook->never_fails = wits_never_fails(child);
        outlook->never_succeeds = true;
    } else if (form == &wits_force_success_form || (form == &wits_retry_form && is_endless)) {
        outlook->never_fails = !may_be_skipped(child);
    } else if (form == &wits_force_failure_form || (form == &wits_repeat_form && is_endless)) {
        outlook->never_succeeds = !may_be_skipped(child);
    }
}
