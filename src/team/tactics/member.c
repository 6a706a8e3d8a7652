// A member's side: standing as a candidate, playing a role, and meeting the others.
//
// To stand is no effect: the call fails, and whatever it would interrupt carries on. A candidacy lasts for as long as
// every tick reaches its call, which a node around the whole tree sees to.
#include "team/tactics/protocol.h"

// How often a candidate repeats his offer, with his fitness as it is then. A new manager hears of him that way too.
#define OFFER_INTERVAL (WITS_SECOND / 2)

static const phrasing_t unfit = {"fit for no role", .overrules = true};
static const phrasing_t engaged = {"in another tactic", .overrules = true};
static const phrasing_t unheard = {"candidate: no manager has answered", .overrules = true};
static const phrasing_t lacking = {
    "candidate: " SLOT " of the " SLOT " needed", {INT_TYPE, INT_TYPE}, 2, .overrules = true};
static const phrasing_t uncast = {"candidate: there are enough, but they are too new or do not fit the roles",
                                  .overrules = true};
static const phrasing_t playing = {"in the role " SLOT ", as one of " SLOT, {TEXT_TYPE, INT_TYPE}, .count = 2};
static const phrasing_t too_few = {"ended, as too few were left", .overrules = true};
static const phrasing_t completed = {"ended, as another has finished his part", .overrules = true};
static const phrasing_t unmanaged = {"ended, as he is no longer under its manager", .overrules = true};
static const phrasing_t awaiting = {SLOT " of the " SLOT " have come", {INT_TYPE, INT_TYPE}, .count = 2};

const phrasing_t *const wits_tactic_phrasings[] = {&unfit,   &engaged,   &unheard,   &lacking,  &uncast, &playing,
                                                   &too_few, &completed, &unmanaged, &awaiting, NULL};

// ---- Candidacies. Their rows move at every effect, so a pointer to one is not kept past a child or a commit.

static candidacy_t *candidacy_at(think_t *think, const tactics_part_t *part, const node_t *node) {
    rows_t rows = rows_of(think, part->candidacy_table);
    for (candidacy_t *row = rows.items; rows.count--; row++) {
        if (row->node == node->info->identity) return row;
    }
    return NULL;
}

static candidacy_t *role_among(rows_t rows) {
    for (candidacy_t *row = rows.items; rows.count--; row++) {
        if (row->is_playing) return row;
    }
    return NULL;
}

static void post_offer(think_t *think, const tactics_part_t *part, const offer_t *offer) {
    uint32_t words[sizeof *offer / 4];
    memcpy(words, offer, sizeof words);
    wits_post_report(think, part->offer, words, 0);
}

static offer_t offer_of(const candidacy_t *row, const tactic_t *tactic, offer_stage_t stage) {
    return (offer_t){row->tactic,
                     row->subject,
                     row->is_playing ? row->standing.link : 0,
                     row->standing.ticket,
                     tactic ? tactic->form : 0,
                     stage,
                     row->fit_for,
                     .meetings = row->meetings};
}

static void withdraw(think_t *think, const tactics_part_t *part, const candidacy_t *row, offer_stage_t stage) {
    if (!row) return;
    offer_t offer = offer_of(row, NULL, stage);
    remove_row(think, part->candidacy_table,
               (uint32_t)(row - (const candidacy_t *)rows_of(think, part->candidacy_table).items));
    post_offer(think, part, &offer);
}

static bool has_link(think_t *think, uint64_t key) {
    rows_t rows = links_of(chain_of(think->state->program), think->block, think->lane);
    for (const chain_link_t *link = rows.items; rows.count--; link++) {
        if (link_key(link->dispatcher, link->member) == key) return true;
    }
    return false;
}

// Of several managers, he listens to the first that gives him a role.
void wits_hear_standing(think_t *think, const letter_t *letter, const void *data) {
    const tactics_part_t *part = data;
    standing_t standing = {0};
    memcpy(&standing, arguments_of(letter), offsetof(standing_t, unused));
    rows_t rows = rows_of(think, part->candidacy_table);
    for (candidacy_t *row = rows.items; rows.count--; row++) {
        if (row->standing.ticket != standing.ticket) continue;
        if (row->standing.stage == STANDING_WAITING ||
            (row->standing.stage == STANDING_CAST && row->standing.link == standing.link))
            row->standing = standing;
        return;
    }
    if (standing.stage <= STANDING_CAST) post_offer(think, part, &(offer_t){.ticket = standing.ticket});
}

// ---- Playing

static void show_turn(uint32_t *frame, const tactic_t *tactic, const candidacy_t *row) {
    frame[TACTIC_MY_TURN] = row->meetings % tactic->role_count == row->standing.role;
}

static void show_role(think_t *think, const node_t *node, candidacy_t *row) {
    const tactic_t *tactic = ((const tactic_call_t *)node->data)->tactic;
    uint32_t *frame = frame_of(think, node), said[3];
    row->is_reached = true;
    show_turn(frame, tactic, row);
    frame[TACTIC_MY_NUMBER] = row->standing.number;
    frame[TACTIC_HEAD_COUNT] = said[2] = row->standing.heads;
    if (!think->trace) return;
    store_wide(said, text_key(node[frame[TACTIC_CHILD]].info->place->name));
    explain(think, node, &playing, said);
}

static wits_outcome go_on(think_t *think, const node_t *node, wits_outcome outcome) {
    const tactics_part_t *part = ((const tactic_call_t *)node->data)->part;
    if (outcome != WITS_RUNNING)
        withdraw(think, part, candidacy_at(think, part, node),
                 outcome == WITS_SUCCESS ? OFFER_FINISHED : OFFER_WITHDRAWN);
    return outcome;
}

static wits_outcome begin_role(think_t *think, const node_t *node) {
    const tactic_call_t *call = node->data;
    commit(think);
    candidacy_t *row = candidacy_at(think, call->part, node);
    const node_t *child = node + 1;
    for (uint32_t i = 0; i < row->standing.role; i++) child += child->size;
    frame_of(think, node)[TACTIC_CHILD] = (uint32_t)(child - node);
    row->is_playing = true;
    show_role(think, node, row);
    offer_t offer = offer_of(row, call->tactic, OFFER_PLAYING);
    post_offer(think, call->part, &offer);
    return go_on(think, node, start_node(think, child));
}

static void halt_tactic(think_t *think, const node_t *node) {
    wits_halt_chosen(think, node);
    go_on(think, node, WITS_FAILURE);
}

// Null while it goes on.
static const phrasing_t *find_ending(think_t *think, const candidacy_t *row) {
    if (!row || !row->is_playing) return &too_few;
    if (row->standing.stage == STANDING_COMPLETED) return &completed;
    if (row->standing.stage != STANDING_CAST) return &too_few;
    return has_link(think, row->standing.link) ? NULL : &unmanaged;
}

static wits_outcome tick_tactic(think_t *think, const node_t *node) {
    candidacy_t *row = candidacy_at(think, ((const tactic_call_t *)node->data)->part, node);
    const phrasing_t *ending = find_ending(think, row);
    if (ending) {
        explain(think, node, ending, NULL);
        commit(think);
        halt_tactic(think, node);
        return ending == &completed ? WITS_SUCCESS : WITS_FAILURE;
    }
    show_role(think, node, row);
    return go_on(think, node, tick_node(think, node + frame_of(think, node)[TACTIC_CHILD]));
}

// ---- Standing

// Whether he is in a tactic that would go on if this one began.
static bool is_engaged(think_t *think, const tactics_part_t *part) {
    const candidacy_t *row = role_among(rows_of(think, part->candidacy_table));
    const node_t *lower = think->interruption.node;
    for (uint32_t i = 0; row && lower && i < lower->size; i++) {
        if (lower[i].info->identity == row->node) return false;
    }
    return row != NULL;
}

// Puts the arguments in the frame, where the roles' conditions read them.
static uint64_t read_subject(think_t *think, const node_t *node) {
    const code_t *arguments = ((const tactic_call_t *)node->data)->arguments;
    if (!arguments) return 0;
    uint32_t *words = frame_of(think, node) + TACTIC_ARGUMENTS, count = arguments->type->words;
    copy_words(words, evaluate(think, arguments), count);
    return count == 2 ? load_wide(words) : wits_hash_bytes(0, words, count * sizeof *words);
}

static uint32_t test_roles(think_t *think, const tactic_call_t *call) {
    uint32_t fit_for = 0;
    for (uint32_t i = 0; i < call->tactic->role_count; i++)
        fit_for |= (uint32_t)(!call->requirements[i] || holds(think, call->requirements[i])) << i;
    return fit_for;
}

// Whether what he offered, and what he has been told, still hold.
static bool is_current(think_t *think, const candidacy_t *row, uint64_t subject, uint32_t fit_for) {
    const standing_t *standing = &row->standing;
    if (row->is_playing || row->subject != subject) return false;
    if (standing->stage == STANDING_WAITING) return true;
    return standing->stage == STANDING_CAST && standing->role < MAX_ROLES && fit_for >> standing->role & 1 &&
           has_link(think, standing->link);
}

static candidacy_t *stand(think_t *think, const node_t *node, uint64_t subject) {
    const tactic_call_t *call = node->data;
    uint64_t identity = node->info->identity;
    wits_duration now = think->machine.now;
    candidacy_t *row = add_row(think, call->part->candidacy_table);
    if (!row) return NULL;
    *row = (candidacy_t){identity, text_key(call->tactic->signature.name), subject,
                         add_durations(now, call->tactic->gather), .offer_at = now};
    row->standing.ticket = (uint32_t)hash_word(hash_word(identity, subject), think->state->steps);
    return row;
}

// Fitness is not watched, or a candidate who walks would never sleep.
static void renew_offer(think_t *think, const tactic_call_t *call, candidacy_t *row) {
    wits_duration now = think->machine.now;
    bool is_steady = now >= row->steady_at;
    row->offer_at = is_steady ? now + OFFER_INTERVAL : MIN(row->steady_at, now + OFFER_INTERVAL);
    set_alarm(&think->machine, row->offer_at);
    offer_t offer = offer_of(row, call->tactic, is_steady ? OFFER_STEADY : OFFER_FRESH);
    offer.role_count = call->tactic->role_count;
    for (uint32_t i = 0; i < offer.role_count; i++)
        offer.fitness[i] = call->fitness[i] ? float_from_bits(*run_code(&think->machine, call->fitness[i])) : 0;
    post_offer(think, call->part, &offer);
}

static void explain_wait(think_t *think, const node_t *node, const candidacy_t *row) {
    uint32_t counts[2] = {row->standing.heads, ((const tactic_call_t *)node->data)->tactic->least};
    bool is_heard = counts[0] && has_link(think, row->standing.link);
    explain(think, node, !is_heard ? &unheard : counts[0] < counts[1] ? &lacking : &uncast, counts);
}

static wits_outcome start_tactic(think_t *think, const node_t *node) {
    const tactic_call_t *call = node->data;
    uint64_t subject = read_subject(think, node);
    uint32_t fit_for = test_roles(think, call);
    candidacy_t *row = candidacy_at(think, call->part, node);
    if (row && !is_current(think, row, subject, fit_for)) {
        withdraw(think, call->part, row, OFFER_WITHDRAWN);
        row = NULL;
    }
    if (!fit_for || is_engaged(think, call->part)) {
        explain(think, node, fit_for ? &engaged : &unfit, NULL);
        return WITS_FAILURE;
    }
    if (row && row->standing.stage == STANDING_CAST) return begin_role(think, node);
    if (!row) row = stand(think, node, subject);
    if (!row) return WITS_FAILURE;
    bool has_changed = row->fit_for != fit_for;
    row->fit_for = fit_for;
    row->is_reached = true;
    if (think->trace) explain_wait(think, node, row);
    if (has_changed || is_due(think, row->offer_at)) renew_offer(think, call, row);
    // Only what is tried over a running sibling is sure to be tried again.
    if (!think->interruption.node) tick_again(think);
    return WITS_FAILURE;
}

const runner_t wits_tactic_runner = {.name = "tactic", start_tactic, tick_tactic, halt_tactic};

// ---- Around the tree

static void sweep(think_t *think, const tactics_part_t *part) {
    for (uint32_t i = rows_of(think, part->candidacy_table).count; i--;) {
        candidacy_t *row = (candidacy_t *)rows_of(think, part->candidacy_table).items + i;
        if (row->is_reached)
            row->is_reached = false;
        else
            withdraw(think, part, row, OFFER_WITHDRAWN);
    }
}

static void add_identity(void *context, const node_t *node) {
    *(uint64_t *)context = hash_word(*(uint64_t *)context, node->info->identity);
}

// A hash of what is running, or zero if he has no candidacy.
static uint64_t note_running(think_t *think, const tactics_part_t *part) {
    uint64_t hash = 0;
    if (rows_of(think, part->candidacy_table).count)
        wits_walk_running(think->state, think->block, think->lane, (walk_t){add_identity, &hash});
    return hash;
}

static wits_outcome start_candidacies(think_t *think, const node_t *node) {
    wits_outcome outcome = start_node(think, node + 1);
    sweep(think, node->data);
    return outcome;
}

// Once something else is running, the next tick may not reach a call that this one did, so he does not sleep through
// it.
static wits_outcome tick_candidacies(think_t *think, const node_t *node) {
    const tactics_part_t *part = node->data;
    uint64_t before = note_running(think, part);
    wits_outcome outcome = tick_node(think, node + 1);
    sweep(think, part);
    if (rows_of(think, part->candidacy_table).count && (outcome != WITS_RUNNING || note_running(think, part) != before))
        tick_again(think);
    return outcome;
}

static void halt_candidacies(think_t *think, const node_t *node) {
    halt_node(think, node + 1);
    sweep(think, node->data);
}

const runner_t wits_candidacies_runner = {.name = "candidacies",
                                          start_candidacies,
                                          tick_candidacies,
                                          halt_candidacies,
                                          .wraps = true,
                                          .adopt = wits_adopt_as_is};

// ---- Meeting. The frame is the child that runs meanwhile, if any.

static candidacy_t *own_role(think_t *think, const meeting_t *meeting) {
    return role_among(rows_of(think, meeting->part->candidacy_table));
}

static void post_presence(think_t *think, const meeting_t *meeting, const candidacy_t *row, bool is_present) {
    offer_t offer = offer_of(row, meeting->tactic, OFFER_PLAYING);
    offer.meetings += is_present;
    post_offer(think, meeting->part, &offer);
}

static bool let_through(think_t *think, const node_t *node) {
    const meeting_t *meeting = node->data;
    candidacy_t *row = own_role(think, meeting);
    if (row->standing.meetings <= row->meetings) {
        explain(think, node, &awaiting, (uint32_t[]){MAX(row->standing.present, 1), row->standing.heads});
        return false;
    }
    row->meetings++;
    show_turn(think->machine.frames + meeting->tactic_frame, meeting->tactic, row);
    commit(think);
    tick_again(think); // for conditions on `my_turn` that have been tested already
    return true;
}

static wits_outcome start_meet(think_t *think, const node_t *node) {
    commit(think);
    const candidacy_t *row = own_role(think, node->data);
    if (!row) return WITS_FAILURE;
    post_presence(think, node->data, row, true);
    if (let_through(think, node)) return WITS_SUCCESS;
    bool is_busy = node->size > 1 && start_node(think, node + 1) == WITS_RUNNING;
    if (node->size > 1) *frame_of(think, node) = is_busy;
    return WITS_RUNNING;
}

static wits_outcome tick_meet(think_t *think, const node_t *node) {
    bool is_busy = node->size > 1 && *frame_of(think, node);
    if (let_through(think, node)) {
        if (is_busy) halt_node(think, node + 1);
        return WITS_SUCCESS;
    }
    if (is_busy) *frame_of(think, node) = tick_node(think, node + 1) == WITS_RUNNING;
    return WITS_RUNNING;
}

static void halt_meet(think_t *think, const node_t *node) {
    if (node->size > 1) wits_halt_chosen(think, node);
    const candidacy_t *row = own_role(think, node->data);
    if (row) post_presence(think, node->data, row, false);
}

const runner_t wits_meet_runner = {.name = "meet", start_meet, tick_meet, halt_meet};

// ---- For the recorder

bool wits_role_of(const state_t *state, uint32_t index, const char **tactic, const char **role) {
    const tactics_part_t *part = tactics_of(state->program);
    if (!part || !part->offer) return false;
    const candidacy_t *row =
        role_among(wits_rows(state->blocks.items[index / LANES], index % LANES, part->candidacy_table));
    const tactic_t *found = row ? wits_map_get(&part->tactics, row->tactic) : NULL;
    if (!found || row->standing.role >= found->role_count) return false;
    *tactic = found->signature.name;
    *role = found->roles[row->standing.role].name;
    return true;
}
