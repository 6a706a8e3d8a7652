// Replaying an agent's beliefs from their recorded changes.
#include "trace/beliefs.h"

#include "world/codec.h"

// ---- The program's part

static wits_id read_id(reader_t *reader, uint32_t name_count) {
    return read_below(reader, name_count) + 1;
}

void wits_read_perception(reader_t *reader, bump_t *bump, uint32_t name_count, told_perception_t *perception) {
    // The facing, `predict_for`, and a sense's kind, range and cone are only for the viewer to draw.
    perception->position = read_id(reader, name_count);
    read_id(reader, name_count);
    perception->fade_after = read_id(reader, name_count);
    perception->forget_after = read_id(reader, name_count);
    read_id(reader, name_count);
    perception->sense_count = read_below(reader, MAX_TOLD_SENSES + 1);
    perception->senses = BUMP_NEW(bump, wits_id, perception->sense_count);
    for (uint32_t i = 0; i < perception->sense_count; i++) {
        perception->senses[i] = read_id(reader, name_count);
        for (uint32_t k = 0; k < 3; k++) wits_read_number(reader);
    }
    perception->selection_count = read_count(reader);
    perception->selections = BUMP_NEW(bump, wits_id, perception->selection_count);
    for (uint32_t i = 0; i < perception->selection_count; i++) perception->selections[i] = read_id(reader, name_count);
    perception->field_count = read_count(reader);
    perception->fields = BUMP_NEW(bump, told_field_t, perception->field_count);
    for (uint32_t i = 0; i < perception->field_count && !reader->failed; i++) {
        told_field_t *field = &perception->fields[i];
        field->name = read_text(reader, bump);
        field->truth = read_below(reader, name_count + 1);
        field->type = wits_read_type(reader, bump);
        field->preset = wits_read_value(reader, field->type, bump);
    }
}

// ---- Changes

static double sensed_at(const told_beliefs_t *beliefs, const belief_t *belief, wits_duration now) {
    if (!(belief->state & BELIEF_WATCHED)) return belief->sensed_at;
    return beliefs->looked ? (double)(beliefs->looked - 1) : (double)now;
}

// A slot keeps its arrays, so that a long story takes no more memory than a short one.
static void begin_belief(belief_t *belief, wits_entity entity, const told_perception_t *perception, bump_t *bump) {
    *belief = (belief_t){entity, .scores = belief->scores, .fields = belief->fields};
    if (!belief->scores) belief->scores = BUMP_NEW(bump, uint64_t, perception->selection_count + 1);
    if (!belief->fields) belief->fields = BUMP_NEW(bump, reader_t, perception->field_count + 1);
    memset(belief->scores, 0, perception->selection_count * sizeof *belief->scores);
    memset(belief->fields, 0, perception->field_count * sizeof *belief->fields);
}

static void read_course(reader_t *news, course_t *course, double since) {
    for (uint32_t i = 0; i < 3; i++) course->position[i] += (double)read_signed(news);
    for (uint32_t i = 0; i < 3; i++) course->velocity[i] += (double)read_signed(news);
    course->since = since;
}

static void read_fields(reader_t *news, belief_t *belief, const told_perception_t *perception) {
    for (uint32_t number; (number = read_below(news, perception->field_count + 1)) != 0;) {
        belief->fields[number - 1] = *news;
        wits_read_value(news, perception->fields[number - 1].type, NULL);
    }
}

bool wits_apply_beliefs(told_beliefs_t *beliefs, reader_t news, wits_duration now, const told_perception_t *perception,
                        bump_t *bump) {
    beliefs->looked = wits_read_number(&news);
    while (news.at < news.size && !news.failed) {
        belief_t *belief = &beliefs->slots[read_below(&news, WITS_MAX_PROPS)];
        uint32_t says = read_below(&news, 2 * (uint64_t)SAYS_FIELDS);
        if (says & SAYS_NEW) begin_belief(belief, wits_read_number(&news), perception, bump);
        if (!belief->entity) return false;
        if (!says) belief->entity = 0;
        if (says & SAYS_STATE) belief->state = read_below(&news, NONE);
        if (says & SAYS_AGE) belief->sensed_at = (double)now - (double)wits_read_number(&news);
        if (says & SAYS_AWARENESS) belief->awareness = read_below(&news, THOUSANDTHS + 1);
        if (says & SAYS_MOTION) read_course(&news, &belief->course, sensed_at(beliefs, belief, now));
        for (uint32_t i = 0; says & SAYS_SCORES && i < perception->selection_count; i++)
            belief->scores[i] = wits_read_number(&news);
        if (says & SAYS_FIELDS) read_fields(&news, belief, perception);
    }
    return !news.failed;
}

// ---- Time

// From 1 down to 0, over that length of time.
static double share_left(double age, double length) {
    return age <= 0 ? 1 : age >= length ? 0 : (length - age) / length;
}

estimate_t wits_estimate(const told_beliefs_t *beliefs, const belief_t *belief, wits_duration now,
                         wits_duration fade_after, wits_duration forget_after) {
    double sensed = sensed_at(beliefs, belief, now);
    estimate_t estimate = {.age = (double)now - sensed};
    for (uint32_t i = 0; i < 3; i++) estimate.position[i] = reckon(&belief->course, i, sensed);
    double unwatched = belief->state & BELIEF_WATCHED ? 0 : estimate.age;
    double awareness = (double)belief->awareness / THOUSANDTHS - (1 - share_left(unwatched, (double)fade_after));
    estimate.awareness = MAX(awareness, 0);
    estimate.confidence =
        belief->state & BELIEF_KNOWN ? share_left(unwatched, (double)forget_after) : estimate.awareness;
    return estimate;
}
