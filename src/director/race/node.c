// A race's root, which holds a review when one is due and then runs the race's own behavior.
#include "director/race/race.h"

// ---- A review

static void release_review(const wits_allocator *allocator, void *scratch) {
    race_review_t *review = scratch;
    ARRAY_FREE(allocator, review->field);
    ARRAY_FREE(allocator, review->spare);
    ARRAY_FREE(allocator, review->players);
    ARRAY_FREE(allocator, review->taken_seats);
}

static const scratch_kind_t review_kind = {sizeof(race_review_t), release_review};

// Null if memory runs out.
static race_review_t *gather_field(think_t *think, const race_t *race) {
    const wits_allocator *allocator = &think->state->allocator;
    race_review_t *review = wits_scratch_of(think, &review_kind);
    roster_t roster = own_roster(think);
    if (!review || !ARRAY_RESERVE(allocator, review->field, roster.places) ||
        !ARRAY_RESERVE(allocator, review->spare, roster.places) ||
        !ARRAY_RESERVE(allocator, review->players, roster.places) ||
        !ARRAY_RESERVE(allocator, review->taken_seats, roster.places))
        return NULL;
    review->think = think;
    review->race = race;
    review->head = rows_of(think, race->races->head_table).items;
    review->field.count = 0;
    for (uint32_t place = 0; place < roster.places; place++) {
        roster_row_t *row = roster_row(roster, place);
        if (row->presence == MEMBER_PRESENT)
            review->field.items[review->field.count++] =
                (entrant_t){member_at(roster, place), row, racer_in(race->races, row)};
    }
    return review;
}

static float boost_after(const race_review_t *review, wits_duration elapsed) {
    if (!review->race->terms[RACE_FULL_START]) return 0;
    wits_duration over = elapsed - race_duration(review, RACE_FULL_START, 0);
    wits_duration blend = race_duration(review, RACE_BLEND, 5 * WITS_SECOND);
    return over < 0 ? 1 : over >= blend ? 0 : (float)(1 - (double)over / (double)blend);
}

static void read_course(race_review_t *review) {
    const code_t *const *terms = review->race->terms;
    race_head_t *head = review->head;
    wits_duration now = review->think->machine.now;
    int32_t laps = (int32_t)race_word(review, terms[RACE_LAPS], 1);
    float lap_length = race_number(review, terms[RACE_LAP_LENGTH], 1);
    review->elapsed = now - CLAMP(head->reviewed_at, 0, now);
    head->reviewed_at = now;
    head->review_at = add_durations(now, race_duration(review, RACE_PERIOD, WITS_SECOND / 4));
    bool was_started = head->is_started;
    head->is_started = race_word(review, terms[RACE_IS_STARTED], true);
    head->started_at = was_started && head->is_started ? CLAMP(head->started_at, 0, now) : now;
    head->is_enabled = review->race->skill_set && race_word(review, terms[RACE_IS_ENABLED], true);
    head->laps = (uint32_t)MAX(laps, 1);
    head->lap_length = MAX(lap_length, 0.001f);
    head->boost = boost_after(review, now - head->started_at);
}

static void hold_review(think_t *think, const race_t *race) {
    commit(think);
    race_review_t *review = gather_field(think, race);
    think->out_of_memory |= !review;
    if (!review) return;
    uint32_t *frames = think->machine.frames, it[2] = {0};
    think->machine.frames = it;
    read_course(review);
    wits_keep_standings(review);
    wits_give_skills(review);
    think->machine.frames = frames;
    set_alarm(&think->machine, review->head->review_at);
    touch_roster(think->state->program, think->block, think->lane);
}

// A newcomer has his skills before he first rides.
static void hasten_review(think_t *think, const letter_t *letter, const void *data) {
    (void)letter;
    race_head_t *head = rows_of(think, ((const races_t *)data)->head_table).items;
    if (head) head->review_at = 0;
}

void wits_add_race_handlers(builder_t *builder) {
    wits_add_handler(builder, wits_need_notice(builder->compiler, NOTICE_JOINED), hasten_review,
                     races_of(builder->compiler->program));
}

// ---- Nodes. A group's is only a place for `why` to put its reasons.

const runner_t wits_race_group_runner = {.name = "group", wits_run_on, wits_run_on, wits_halt_nothing};

static wits_outcome run_race(think_t *think, const node_t *node, bool is_starting) {
    const race_t *race = node->data;
    const race_head_t *head = need_row(think, race->races->head_table);
    if (head && is_due(think, head->review_at)) hold_review(think, race);
    wits_run_each_child(think, node, is_starting);
    if (think->trace) wits_explain_race(think, node);
    return WITS_RUNNING;
}

static wits_outcome start_race(think_t *think, const node_t *node) {
    return run_race(think, node, true);
}

static wits_outcome tick_race(think_t *think, const node_t *node) {
    return run_race(think, node, false);
}

const runner_t wits_race_runner = {.name = "race", start_race, tick_race, wits_halt_each_child};
