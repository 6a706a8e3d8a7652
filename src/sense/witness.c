// What a recording says of perception: its senses, the percepts, and how each agent's props change.
// docs/formats.md gives the layout.
#include "sense/witness.h"

#include "sense/props.h"
#include "trace/beliefs.h"
#include "trace/recorder.h"
#include "world/codec.h"

enum { TOLD_FLAGS = PROP_SENSED | PROP_WATCHED | PROP_VISIBLE | PROP_KNOWN | PROP_IDENTIFIED | PROP_GONE };
_Static_assert(TOLD_FLAGS == BELIEF_HOSTILE - 1 && (int)PROP_GONE == BELIEF_GONE,
               "a prop's flags are told as they are");
_Static_assert((int)MAX_SENSES <= MAX_TOLD_SENSES, "each sense has a bit in a prop's state");

// ---- The program

// The name of the member, if the field is told as a plain value; otherwise null.
static const char *member_in(const field_t *field) {
    size_t offset = (size_t)field->offset * 4;
    if (field->offset < PROP_WORDS)
        return offset >= offsetof(prop_t, faction) && offset <= offsetof(prop_t, part_of) ? field->name : NULL;
    return !strncmp(field->name, "its ", 4) || !strncmp(field->name, "my ", 3) ? strchr(field->name, ' ') + 1 : NULL;
}

// The fact that the field is a belief about, or zero.
static wits_id truth_of(const perception_t *perception, const field_t *field) {
    for (uint32_t i = 0; i < perception->shown.count; i++) {
        if (perception->shown.items[i].offset == field->offset) return perception->shown.items[i].variable->declared.id;
    }
    for (body_fact_t fact = FACTION; fact < BODY_FACT_COUNT; fact++) {
        const declared_t *declared = &perception->facts[fact]->declared;
        if (declared->kind && !strcmp(declared->name, field->name)) return declared->id;
    }
    return 0;
}

// `offset` is in bytes from the start of a block of parameters.
static void put_parameter(buffer_t *buffer, const wits_program *program, uint32_t block, size_t offset) {
    for (uint32_t i = 0; i < program->parameters.count; i++) {
        const variable_t *parameter = program->parameters.items[i];
        if (parameter->place == block + offset / 4) put_number(buffer, parameter->declared.id - 1);
    }
}

static void describe_fields(buffer_t *buffer, const state_t *state, const perception_t *perception) {
    const field_t *first = perception->fields.items, *end = first + perception->fields.count;
    uint32_t count = 0;
    for (const field_t *field = first; field < end; field++) count += member_in(field) != NULL;
    put_number(buffer, count);
    for (const field_t *field = first; field < end; field++) {
        if (!member_in(field)) continue;
        put_text(buffer, member_in(field));
        put_number(buffer, truth_of(perception, field));
        wits_put_type(buffer, field->type);
        wits_put_value(buffer, state, field->type, perception->blank.items + field->offset);
    }
}

static void describe(buffer_t *buffer, const state_t *state) {
    const wits_program *program = state->program;
    const perception_t *perception = perception_of(program);
    put_number(buffer, perception->facts[POSITION]->declared.id - 1);
    put_number(buffer, perception->facts[FACING]->declared.id - 1);
    put_parameter(buffer, program, perception->retention, offsetof(retention_t, fade_after));
    put_parameter(buffer, program, perception->retention, offsetof(retention_t, forget_after));
    put_parameter(buffer, program, perception->retention, offsetof(retention_t, predict_for));
    put_number(buffer, perception->senses.count);
    for (uint32_t i = 0; i < perception->senses.count; i++) {
        const sense_t *sense = perception->senses.items[i];
        put_number(buffer, sense->declared.id - 1);
        put_number(buffer, sense->kind);
        put_parameter(buffer, program, sense->acuity, offsetof(acuity_t, range));
        put_parameter(buffer, program, sense->acuity, offsetof(acuity_t, cone));
    }
    put_number(buffer, perception->selections.count);
    for (uint32_t i = 0; i < perception->selections.count; i++)
        put_number(buffer, perception->selections.items[i]->choice->declared.id - 1);
    describe_fields(buffer, state, perception);
}

// ---- One prop

// What has been said of a prop. A memo is the time of the last look, as it was told, and then these.
typedef struct told_prop_t {
    course_t course;
    uint32_t state, awareness;
    prop_t prop; // as it was when last compared, with the program's own fields after it; no entity in a free slot
} told_prop_t;

typedef struct telling_t {
    const state_t *state;
    const perception_t *perception;
    uint32_t faction; // the agent's own
    memo_t *memo;
    uint32_t slot_size, slot_count; // in the memo's items
    buffer_t *news;
} telling_t;

static told_prop_t *slot_at(const telling_t *telling, uint32_t number) {
    return (told_prop_t *)(telling->memo->items + 1 + (size_t)number * telling->slot_size);
}

// What is heard of a watched thing is left out, or its every footstep would be a change.
static uint32_t state_of(const telling_t *telling, const prop_t *prop) {
    const perception_t *perception = telling->perception;
    uint32_t state = (prop->flags & TOLD_FLAGS) | stance_toward(perception, telling->faction, prop) * BELIEF_HOSTILE;
    for (uint32_t i = 0; i < perception->senses.count; i++) {
        const sense_t *sense = perception->senses.items[i];
        if ((wits_duration)load_wide((const uint32_t *)prop + sense->time) == prop->sensed_at &&
            !(sense->kind == HEARING && prop->flags & PROP_WATCHED))
            state |= (uint32_t)BELIEF_FIRST_SENSE << i;
    }
    return state;
}

// A moving thing may stray by a centimeter, or by one a second. One that stands still is told exactly.
static bool has_left_course(const told_prop_t *slot, const prop_t *prop) {
    const course_t *course = &slot->course;
    const float position[] = {prop->position.x, prop->position.y, prop->position.z},
                velocity[] = {prop->velocity.x, prop->velocity.y, prop->velocity.z};
    bool is_still = velocity[0] == 0 && velocity[1] == 0 && velocity[2] == 0;
    double slack = is_still ? 0.5 : 1.5, seconds = ((double)prop->sensed_at - course->since) / WITS_SECOND;
    bool has_left = false;
    for (uint32_t i = 0; i < 3; i++)
        has_left |= fabs(course->position[i] + course->velocity[i] * seconds - position[i] * 100.0) > slack ||
                    fabs(course->velocity[i] - velocity[i] * 100.0) > slack;
    return has_left;
}

static void put_difference(buffer_t *news, double told[3], wits_vec3 vector) {
    int32_t point[3];
    wits_round_point(vector, point);
    for (uint32_t i = 0; i < 3; i++) {
        put_signed(news, point[i] - (int64_t)told[i]);
        told[i] = point[i];
    }
}

static uint64_t written_score(uint32_t word) {
    float score = float_from_bits(word);
    if (!(score > UNFIT)) return 0;
    double size = fabs((double)score) * THOUSANDTHS + 0.5;
    uint64_t parts = (uint64_t)MIN(size, 1e15);
    return 2 * parts + (score >= 0 || !parts);
}

// It also copies the scores and the senses' times, so that whatever still differs in the rows is a field.
static bool scores_differ(const perception_t *perception, uint32_t *then, const uint32_t *now) {
    bool differ = false;
    for (uint32_t i = 0; i < perception->selections.count; i++) {
        uint32_t at = perception->selections.items[i]->offset;
        differ |= then[at] != now[at] && written_score(then[at]) != written_score(now[at]);
        then[at] = now[at];
    }
    for (uint32_t i = 0; i < perception->senses.count; i++)
        copy_words(then + perception->senses.items[i]->time, now + perception->senses.items[i]->time, 2);
    return differ;
}

static uint32_t readable_faction(const prop_t *prop) {
    return prop->flags & PROP_IDENTIFIED ? prop->faction : 0;
}

static bool fields_differ(const perception_t *perception, const prop_t *then, const prop_t *now) {
    return then->faction != readable_faction(now) || then->kind != now->kind || then->inside != now->inside ||
           then->part_of != now->part_of ||
           memcmp((const uint32_t *)then + PROP_WORDS, (const uint32_t *)now + PROP_WORDS,
                  (perception->prop_table.row_words - PROP_WORDS) * sizeof(uint32_t)) != 0;
}

static void put_fields(const telling_t *telling, uint32_t *then, const prop_t *prop) {
    const perception_t *perception = telling->perception;
    uint32_t faction = readable_faction(prop);
    for (uint32_t i = 0, number = 0; i < perception->fields.count; i++) {
        const field_t *field = &perception->fields.items[i];
        if (!member_in(field)) continue;
        number++;
        const uint32_t *words =
            field->offset == offsetof(prop_t, faction) / 4 ? &faction : (const uint32_t *)prop + field->offset;
        if (!memcmp(then + field->offset, words, field->type->words * sizeof *words)) continue;
        memcpy(then + field->offset, words, field->type->words * sizeof *words);
        put_number(telling->news, number);
        wits_put_value(telling->news, telling->state, field->type, words);
    }
    put_number(telling->news, 0);
}

static void tell_prop(const telling_t *telling, uint32_t number, const prop_t *prop) {
    const perception_t *perception = telling->perception;
    buffer_t *news = telling->news;
    told_prop_t *slot = slot_at(telling, number);
    uint32_t says = slot->prop.entity ? 0 : SAYS_NEW, *then = (uint32_t *)&slot->prop;
    if (says) {
        memset(slot, 0, offsetof(told_prop_t, prop));
        memcpy(then, perception->blank.items, perception->prop_table.row_words * sizeof *then);
    }
    uint32_t state = state_of(telling, prop),
             awareness = (uint32_t)(CLAMP(prop->awareness, 0, 1) * (double)THOUSANDTHS);
    bool is_remembered = (state & (BELIEF_SENSED | BELIEF_WATCHED)) == BELIEF_SENSED;
    if (state != slot->state) says |= SAYS_STATE;
    if (is_remembered && (says || prop->sensed_at != slot->prop.sensed_at)) says |= SAYS_AGE;
    if (awareness != slot->awareness) says |= SAYS_AWARENESS;
    if (has_left_course(slot, prop)) says |= SAYS_MOTION;
    if (scores_differ(perception, then, (const uint32_t *)prop)) says |= SAYS_SCORES;
    if (fields_differ(perception, &slot->prop, prop)) says |= SAYS_FIELDS;
    if (!says) return;

    put_number(news, number);
    put_number(news, says);
    if (says & SAYS_NEW) put_number(news, slot->prop.entity = prop->entity);
    if (says & SAYS_STATE) put_number(news, slot->state = state);
    if (says & SAYS_AGE) put_number(news, (uint64_t)telling->state->time - (uint64_t)prop->sensed_at);
    if (says & SAYS_AWARENESS) put_number(news, slot->awareness = awareness);
    if (says & SAYS_MOTION) {
        put_difference(news, slot->course.position, prop->position);
        put_difference(news, slot->course.velocity, prop->velocity);
        slot->course.since = (double)prop->sensed_at;
    }
    for (uint32_t i = 0; says & SAYS_SCORES && i < perception->selections.count; i++)
        put_number(news, written_score(then[perception->selections.items[i]->offset]));
    if (says & SAYS_FIELDS) put_fields(telling, then, prop);
    slot->prop.sensed_at = prop->sensed_at;
}

// ---- One agent

// Its number, or NONE. The search begins at `from`, as props mostly stay in their order.
static uint32_t find_slot(const telling_t *telling, wits_entity entity, uint32_t from) {
    for (uint32_t left = telling->slot_count, at = from; left; left--, at++) {
        if (at >= telling->slot_count) at = 0;
        if (slot_at(telling, at)->prop.entity == entity) return at;
    }
    return NONE;
}

// NONE if memory runs out.
static uint32_t take_slot(telling_t *telling) {
    uint32_t number = find_slot(telling, 0, 0);
    if (number != NONE) return number;
    if (!ARRAY_RESERVE(&telling->state->allocator, *telling->memo, telling->memo->count + telling->slot_size))
        return NONE;
    telling->memo->count += telling->slot_size;
    slot_at(telling, telling->slot_count)->prop.entity = 0;
    return telling->slot_count++;
}

static void tell_forgotten(const telling_t *telling, uint64_t kept) {
    for (uint32_t i = 0; i < telling->slot_count; i++) {
        if (kept >> i & 1 || !slot_at(telling, i)->prop.entity) continue;
        slot_at(telling, i)->prop.entity = 0;
        put_number(telling->news, i);
        put_number(telling->news, 0);
    }
}

static void compare(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news) {
    const perception_t *perception = perception_of(state->program);
    const block_t *block = block_at(state, index);
    rows_t rows = wits_rows(block, index % LANES, perception->props);
    if (!memo->count && !rows.count) return;
    if (!memo->count && !ARRAY_PUSH(&state->allocator, *memo, 0)) {
        news->failed = true;
        return;
    }
    uint32_t row_words = perception->prop_table.row_words, count = MIN(rows.count, WITS_MAX_PROPS);
    telling_t telling = {state, perception, .memo = memo, .news = news};
    telling.slot_size = offsetof(told_prop_t, prop) / sizeof *memo->items + row_words / 2;
    telling.slot_count = (memo->count - 1) / telling.slot_size;
    read_variable(block, index % LANES, perception->facts[FACTION], &telling.faction);

    // All that is watched was sensed at the last look, so one time serves for all.
    uint64_t looked = memo->items[0], kept = 0;
    uint32_t numbers[WITS_MAX_PROPS];
    for (uint32_t i = 0; i < count; i++) {
        const prop_t *prop = (const prop_t *)((const uint32_t *)rows.items + (size_t)i * row_words);
        numbers[i] = find_slot(&telling, prop->entity, i ? numbers[i - 1] + 1 : 0);
        if (numbers[i] != NONE) kept |= UINT64_C(1) << numbers[i];
        if (prop->flags & PROP_WATCHED) looked = prop->sensed_at == state->time ? 0 : (uint64_t)prop->sensed_at + 1;
    }
    put_number(news, looked);
    uint32_t bare = news->bytes.count;
    tell_forgotten(&telling, kept);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = numbers[i] == NONE ? take_slot(&telling) : numbers[i];
        news->failed |= number == NONE;
        if (number != NONE)
            tell_prop(&telling, number, (const prop_t *)((const uint32_t *)rows.items + (size_t)i * row_words));
    }
    if (news->bytes.count == bare && looked == memo->items[0]) news->bytes.count = 0;
    memo->items[0] = looked;
}

static bool is_needed(const wits_program *program) {
    return perception_of(program) != NULL;
}

const witness_t wits_sense_witness = {EVENT_BELIEFS, is_needed, describe, .compare = compare};
