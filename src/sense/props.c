// Keeping an agent's props: which it has room for, what a sense adds to one, and how they age.
#include "sense/props.h"

// A newcomer must matter this much more than the prop that it replaces, or two alike would take turns.
#define INCUMBENCY 0.1f

static ALWAYS_INLINE void find_rows(beliefs_t *beliefs) {
    rows_t rows = rows_of(beliefs->think, beliefs->perception->props);
    beliefs->rows = rows.items;
    beliefs->count = MIN(rows.count, WITS_MAX_PROPS);
    beliefs->weakest = NONE;
}

void wits_open_beliefs(beliefs_t *beliefs, const perception_t *perception, think_t *think) {
    beliefs->perception = perception;
    beliefs->think = think;
    beliefs->retention = retention_of(perception, think);
    beliefs->retention.capacity = CLAMP(beliefs->retention.capacity, 1, WITS_MAX_PROPS);
    beliefs->position = vector_of(think, perception->facts[POSITION]);
    beliefs->faction = word_of(think, perception->facts[FACTION], 0);
    beliefs->stances = perception->stances + (size_t)beliefs->faction * perception->faction_type->count;
    beliefs->row_words = perception->prop_table.row_words;
    beliefs->changes = 0;
    find_rows(beliefs);
    beliefs->has_guesses = false;
}

// Whatever brings news may also have moved or refreshed the prop.
void wits_close_beliefs(const beliefs_t *beliefs) {
    think_t *think = beliefs->think;
    if (!beliefs->changes) return;
    think->usable_guards = 0; // they may read mirrors of props
    if (beliefs->changes & 1 << NEWS && beliefs->perception->reconsider_at)
        set_wide(think, beliefs->perception->reconsider_at, 0);
    for (uint32_t change = 0; change < CHANGE_COUNT; change++) {
        if (beliefs->changes & ((2u << change) - 1))
            think->signals.changed[beliefs->perception->signals[change]->index] |= lane_bit(think->lane);
    }
}

// ---- Room

// What is sensed now matters more than what is remembered, so that no memory can blind an agent. But friends in view
// give way to a stranger who was there a moment ago, so that no crowd of them can deafen it.
static const float sensed_worths[] = {[FRIENDLY] = 5, [NEUTRAL] = 8, [HOSTILE] = 10};
#define LATELY_WORTH 6.5f

static float worth_of_sensed(const beliefs_t *beliefs, uint32_t faction, float distance) {
    return sensed_worths[beliefs->stances[faction]] + 10 / (10 + distance);
}

// A bit for each prop that a selection has chosen.
static uint64_t chosen_props(const beliefs_t *beliefs) {
    const perception_t *perception = beliefs->perception;
    uint64_t chosen = 0;
    for (uint32_t k = 0; k < perception->selections.count; k++) {
        wits_entity choice = wide_of(beliefs->think, perception->selections.items[k]->choice);
        for (uint32_t i = 0; i < beliefs->count; i++) chosen |= (uint64_t)(prop_at(beliefs, i)->entity == choice) << i;
    }
    return chosen;
}

static ALWAYS_INLINE float worth_of(const beliefs_t *beliefs, const prop_t *prop, bool is_chosen) {
    wits_duration now = beliefs->think->machine.now;
    if (is_chosen) return FLT_MAX / 2;
    if (prop->flags & (PROP_WATCHED | PROP_REPORTED))
        return worth_of_sensed(beliefs, prop->faction, capped_distance(beliefs->position, prop->position));
    stance_t stance = beliefs->stances[prop->faction];
    float awareness = prop_awareness(prop, &beliefs->retention, now);
    if (stance != FRIENDLY && awareness > 0) return LATELY_WORTH + awareness;
    return (stance == HOSTILE ? 2.0f : 0.0f) + (prop->flags & PROP_HAS_MEMORY ? 1.0f : 0.0f) +
           share_unspent(add_durations(now, -prop->sensed_at), beliefs->retention.forget_after);
}

static uint32_t weakest_prop(beliefs_t *beliefs) {
    if (beliefs->weakest != NONE) return beliefs->weakest;
    uint64_t chosen = chosen_props(beliefs);
    uint32_t weakest = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < beliefs->count; i++) {
        float worth = worth_of(beliefs, prop_at(beliefs, i), chosen >> i & 1);
        weakest = worth < least ? i : weakest;
        least = worth < least ? worth : least;
    }
    beliefs->least_worth = least;
    return beliefs->weakest = weakest;
}

bool wits_has_room_for(beliefs_t *beliefs, uint32_t faction, float distance) {
    if (beliefs->count < (uint32_t)beliefs->retention.capacity) return true;
    uint32_t weakest = weakest_prop(beliefs);
    if (beliefs->least_worth == UNWEIGHED)
        beliefs->least_worth = worth_of(beliefs, prop_at(beliefs, weakest), chosen_props(beliefs) >> weakest & 1);
    return worth_of_sensed(beliefs, faction, distance) > beliefs->least_worth + INCUMBENCY;
}

uint32_t wits_admit(beliefs_t *beliefs, wits_entity entity) {
    uint32_t index = beliefs->count;
    if (index >= (uint32_t)beliefs->retention.capacity)
        index = weakest_prop(beliefs);
    else if (!add_row(beliefs->think, beliefs->perception->props))
        return NONE;
    find_rows(beliefs);
    prop_t *prop = prop_at(beliefs, index);
    memcpy(prop, beliefs->perception->blank.items, beliefs->row_words * sizeof(uint32_t));
    prop->entity = entity;
    *guess_at(beliefs, entity) = (uint8_t)(index + 1);
    beliefs->changes |= 1 << NEWS;
    return index;
}

static void drop_prop(beliefs_t *beliefs, uint32_t index) {
    remove_row(beliefs->think, beliefs->perception->props, index);
    find_rows(beliefs);
    beliefs->changes |= 1 << NEWS;
}

void wits_forget_entity(beliefs_t *beliefs, wits_entity entity) {
    for (uint32_t i = beliefs->count; i--;) {
        if (!entity || prop_at(beliefs, i)->entity == entity) drop_prop(beliefs, i);
    }
    for (uint32_t i = 0; i < beliefs->perception->selections.count; i++) {
        const variable_t *choice = beliefs->perception->selections.items[i]->choice;
        if (entity && wide_of(beliefs->think, choice) != entity) continue;
        set_wide(beliefs->think, choice, 0);
        beliefs->think->usable_guards = 0;
    }
}

// ---- Sensing

void wits_find_again(beliefs_t *beliefs, prop_t *prop, wits_vec3 position) {
    wits_duration now = beliefs->think->machine.now;
    float error = capped_distance(prop_predicted(prop, &beliefs->retention, now), position);
    bool is_as_expected = prop->flags & PROP_KNOWN && error <= beliefs->retention.next_to;
    if (prop->flags & PROP_KNOWN) prop->surprise = prop->sensed_at < now ? error : MAX(prop->surprise, error);
    if (!is_as_expected) {
        prop->velocity = (wits_vec3){0};
        prop->inside = prop->part_of = 0;
    }
    prop->awareness = prop_awareness(prop, &beliefs->retention, now);
    prop->position = position;
    prop->sensed_at = now;
    prop->flags = (prop->flags | PROP_SENSED) & ~(uint32_t)PROP_GONE;
    beliefs->changes |= 1 << NEWS;
}

// ---- Reviewing

static void lose(beliefs_t *beliefs, prop_t *prop) {
    const perception_t *perception = beliefs->perception;
    for (uint32_t i = 0; prop->flags & PROP_REPORTED && i < perception->senses.count; i++) {
        wits_duration time = (wits_duration)load_wide((const uint32_t *)prop + perception->senses.items[i]->time);
        prop->sensed_at = CLAMP(time, prop->sensed_at, beliefs->think->machine.now);
    }
    if (prop->flags & PROP_KNOWN && !block_of(beliefs->think->state, prop->agent)) prop->flags |= PROP_GONE;
    prop->flags &= ~(uint32_t)(PROP_WATCHED | PROP_VISIBLE);
    beliefs->changes |= 1 << NEWS;
}

// What is believed to be inside something, or a part of it, is wherever that was sensed since.
static void carry(beliefs_t *beliefs, prop_t *prop) {
    uint32_t index = find_prop(beliefs, prop->inside ? prop->inside : prop->part_of);
    const prop_t *carrier = index == NONE ? NULL : prop_at(beliefs, index);
    if (!carrier || !(carrier->flags & PROP_SENSED) || carrier->sensed_at <= prop->sensed_at) return;
    prop->awareness = prop_awareness(prop, &beliefs->retention, carrier->sensed_at);
    prop->position = carrier->position;
    prop->velocity = carrier->velocity;
    prop->sensed_at = carrier->sensed_at;
    beliefs->changes |= 1 << MOTION;
}

static bool is_forgotten(const beliefs_t *beliefs, const prop_t *prop) {
    wits_duration now = beliefs->think->machine.now;
    if (prop->flags & (PROP_KNOWN | PROP_HAS_MEMORY))
        return add_durations(now, -prop->sensed_at) > beliefs->retention.forget_after;
    return prop_awareness(prop, &beliefs->retention, now) <= 0;
}

void wits_review_props(beliefs_t *beliefs, uint64_t watched) {
    for (uint32_t i = beliefs->count; i--;) {
        if (watched >> i & 1) continue;
        prop_t *prop = prop_at(beliefs, i);
        if (prop->flags & PROP_WATCHED) lose(beliefs, prop);
        if (UNLIKELY(prop->flags & PROP_REPORTED)) prop->flags &= ~(uint32_t)PROP_REPORTED;
        if ((prop->inside || prop->part_of) && !(prop->flags & PROP_GONE)) carry(beliefs, prop);
        if (is_forgotten(beliefs, prop)) drop_prop(beliefs, i);
    }
    while (beliefs->count > (uint32_t)beliefs->retention.capacity) drop_prop(beliefs, weakest_prop(beliefs));
}
