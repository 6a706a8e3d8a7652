// Putting what an agent believes, and what it has selected, into words.
#include "trace/history.h"
#include "world/codec.h"

// In centimeters. Less may be only the recording's rounding.
enum { LEAST_MISTAKE = 5 };

typedef struct account_t {
    const history_t *history;
    const told_perception_t *perception;
    bump_t *bump;
    buffer_t *text;
} account_t;

static void print_value(const account_t *account, const wits_value *value) {
    wits_print_named_value(account->text, value, account->history->step->time, &account->history->names);
}

static void print_entity(const account_t *account, wits_entity entity) {
    print_value(account, &(wits_value){WITS_TYPE_ENTITY, .entity = entity});
}

// Values are compared as they are printed, so that none is ever said to differ from what looks the same.
static const char *words_for(const account_t *account, const wits_value *value) {
    buffer_t *text = account->text;
    uint32_t start = text->bytes.count;
    print_value(account, value);
    uint32_t length = text->bytes.count - start;
    text->bytes.count = start;
    return length ? wits_bump_text(account->bump, (const char *)text->bytes.items + start, length) : "";
}

// ---- One prop

static void print_place(const account_t *account, const char *before, const double centimeters[3]) {
    wits_print(account->text, "%s", before);
    for (uint32_t i = 0; i < 3; i++) {
        wits_print(account->text, "%s", i ? ", " : "vec3(");
        wits_print_number(account->text, centimeters[i] / 100);
    }
    wits_print(account->text, ")");
}

static void print_sensing(const account_t *account, uint32_t state, double age) {
    buffer_t *text = account->text;
    if (state & BELIEF_HOSTILE) wits_print(text, "hostile, ");
    if (state & BELIEF_FRIENDLY) wits_print(text, "friendly, ");
    if (!(state & BELIEF_IDENTIFIED)) wits_print(text, "unidentified, ");
    if (state & BELIEF_GONE) wits_print(text, "gone, ");
    wits_print(text, "%s", state & BELIEF_VISIBLE ? "visible" : "sensed");
    const char *before = " by ";
    for (uint32_t i = 0; !(state & BELIEF_VISIBLE) && i < account->perception->sense_count; i++) {
        if (!(state & (uint32_t)BELIEF_FIRST_SENSE << i)) continue;
        wits_print(text, "%s%s", before, account->history->program.names[account->perception->senses[i] - 1].name);
        before = " and ";
    }
    if (age <= 0) return;
    wits_print(text, " ");
    wits_print_number(text, age / WITS_SECOND);
    wits_print(text, " s ago");
}

static void print_true_place(const account_t *account, const told_agent_t *other, const estimate_t *estimate) {
    wits_value truth;
    if (!wits_last_value(account->history, other, account->perception->position, account->bump, &truth)) return;
    double place[] = {truth.vector.x, truth.vector.y, truth.vector.z};
    bool differs = false;
    for (uint32_t i = 0; i < 3; i++) {
        place[i] = floor(place[i] * 100 + 0.5);
        differs |= fabs(place[i] - estimate->position[i]) >= LEAST_MISTAKE;
    }
    if (differs) print_place(account, ", truly at ", place);
}

// Rounded down, so that only what is full is 100%.
static void print_share(const account_t *account, const char *name, double share) {
    wits_print(account->text, "; %s %d%%", name, (int)(share * 100 + 1e-6));
}

static void print_whereabouts(const account_t *account, const belief_t *belief, const told_agent_t *other) {
    const history_t *history = account->history;
    estimate_t estimate = wits_estimate_now(history, belief, account->bump);
    print_sensing(account, belief->state, estimate.age);
    print_place(account, " at ", estimate.position);
    if (other && is_there(other))
        print_true_place(account, other, &estimate);
    else if (other && !(belief->state & BELIEF_GONE))
        wits_print(account->text, ", truly gone");
    if (belief->state & BELIEF_KNOWN && !(belief->state & BELIEF_WATCHED))
        print_share(account, "confidence", estimate.confidence);
    else if (estimate.awareness < 1)
        print_share(account, "awareness", estimate.awareness);
}

// Those that have left their presets, or are wrong. `other` may be null.
static void print_fields(const account_t *account, const belief_t *belief, const told_agent_t *other) {
    const char *before = "; ";
    for (uint32_t i = 0; i < account->perception->field_count; i++) {
        const told_field_t *field = &account->perception->fields[i];
        reader_t told = belief->fields[i];
        wits_value value = told.size ? wits_read_value(&told, field->type, account->bump) : field->preset, truth;
        const char *believed = words_for(account, &value), *truly = believed;
        if (other && field->truth && wits_last_value(account->history, other, field->truth, account->bump, &truth))
            truly = words_for(account, &truth);
        bool is_wrong = strcmp(believed, truly) != 0;
        if (!is_wrong && !strcmp(believed, words_for(account, &field->preset))) continue;
        wits_print(account->text, "%s%s %s", before, field->name, believed);
        if (is_wrong) wits_print(account->text, " (truly %s)", truly);
        before = ", ";
    }
}

static void print_belief(const account_t *account, const belief_t *belief) {
    const told_agent_t *other = sighting_of(account->history, belief->entity);
    wits_print(account->text, "  ");
    print_entity(account, belief->entity);
    wits_print(account->text, ": ");
    if (belief->state & BELIEF_SENSED)
        print_whereabouts(account, belief, other);
    else
        wits_print(account->text, "never sensed");
    print_fields(account, belief, other && is_there(other) && belief->state & BELIEF_IDENTIFIED ? other : NULL);
    wits_print(account->text, "\n");
}

// ---- One selection

// The props that meet the requirements, best first. Of equal ones the earlier stays ahead.
static uint32_t rank(const told_beliefs_t *beliefs, uint32_t selection, const belief_t **ranked) {
    uint32_t count = 0;
    for (const belief_t *belief = beliefs->slots; belief < beliefs->slots + WITS_MAX_PROPS; belief++) {
        if (!belief->entity || !belief->scores[selection]) continue;
        uint32_t at = count++;
        for (; at && score_of(ranked[at - 1]->scores[selection]) < score_of(belief->scores[selection]); at--)
            ranked[at] = ranked[at - 1];
        ranked[at] = belief;
    }
    return count;
}

static void print_scores(const account_t *account, uint32_t selection, wits_entity choice) {
    const belief_t *ranked[WITS_MAX_PROPS];
    uint32_t count = rank(account->history->beliefs, selection, ranked);
    for (uint32_t i = 0; i < count; i++) {
        if (ranked[i]->entity != choice) continue;
        wits_print(account->text, ", scoring ");
        wits_print_number(account->text, score_of(ranked[i]->scores[selection]));
        if (ranked[i]->scores[selection] != ranked[0]->scores[selection])
            wits_print(account->text, ", kept though it is not the best");
    }
    const char *before = "; rivals: ";
    for (uint32_t i = 0; i < count; i++) {
        if (ranked[i]->entity == choice) continue;
        wits_print(account->text, "%s", before);
        print_entity(account, ranked[i]->entity);
        wits_print(account->text, " ");
        wits_print_number(account->text, score_of(ranked[i]->scores[selection]));
        before = ", ";
    }
}

static void print_selection(const account_t *account, uint32_t selection) {
    const history_t *history = account->history;
    wits_id id = account->perception->selections[selection];
    wits_value choice = {0};
    wits_last_value(history, history->agent, id, account->bump, &choice);
    wits_print(account->text, "  %s = ", history->program.names[id - 1].name);
    print_entity(account, choice.entity);
    print_scores(account, selection, choice.entity);
    const char *before = "; failing a requirement: ";
    for (uint32_t i = 0; i < WITS_MAX_PROPS; i++) {
        const belief_t *belief = &history->beliefs->slots[i];
        if (!belief->entity || !(belief->state & BELIEF_SENSED) || belief->scores[selection]) continue;
        wits_print(account->text, "%s", before);
        print_entity(account, belief->entity);
        before = ", ";
    }
    wits_print(account->text, "\n");
}

void wits_print_beliefs(buffer_t *text, const history_t *history, bump_t *bump) {
    account_t account = {history, &history->program.perception, bump, text};
    if (!account.perception->position || history->character->root == NONE) return;
    bool has_any = false;
    wits_print(text, "Beliefs:\n");
    for (uint32_t i = 0; i < WITS_MAX_PROPS; i++) {
        if (!history->beliefs->slots[i].entity) continue;
        print_belief(&account, &history->beliefs->slots[i]);
        has_any = true;
    }
    if (!has_any) wits_print(text, "  none\n");
    if (has_any && account.perception->selection_count) wits_print(text, "Selections:\n");
    for (uint32_t i = 0; has_any && i < account.perception->selection_count; i++) print_selection(&account, i);
}
