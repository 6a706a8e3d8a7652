// What a story's events might bring about if nothing were ever taken back, and which choices it would come of.
//
// That is more than can really happen, and sooner. So it gives the dilemmas that are worth planning for, and lets the
// planner pass over events that cannot be in time.
#include "director/story/situation.h"

enum { MAX_HOPES = 2048, HOPES_PER_WORK = 16 };

// The facts that hold come first.
void wits_begin_hopes(situation_t *situation) {
    facts_t *facts = facts_in(situation);
    for (uint32_t relation = 0; relation < situation->story->relations.count; relation++) {
        const fact_table_t *table = fact_table(facts, relation);
        hopes_t *hopes = &situation->hopes.items[relation];
        hopes->rows.count = hopes->changed = 0;
        hopes->is_missed = false;
        for (uint32_t i = 0; i < table->count; i++) {
            if (is_fact_present(table, i))
                facts->failed |=
                    !ARRAY_PUSH(facts->allocator, hopes->rows, (hope_t){table->words[i], .loss = OUT_OF_REACH});
        }
    }
    for (uint32_t who = 0; who < situation->story->role_count; who++) {
        for (uint32_t other = 0; other < situation->story->role_count; other++)
            situation->swings[who][other][0] = situation->swings[who][other][1] = (swing_t){0, OUT_OF_REACH};
    }
    situation->swung = 0;
}

// A new one is out of reach. Null if there is no room.
static hope_t *need_hope(situation_t *situation, const story_literal_t *effect, const uint32_t *values) {
    hopes_t *hopes = &situation->hopes.items[effect->id];
    facts_t *facts = facts_in(situation);
    uint32_t fact = wits_fact_pattern(effect, values, UINT32_MAX).key;
    *work_in(situation) += 1 + hopes->rows.count / HOPES_PER_WORK;
    for (uint32_t i = 0; i < hopes->rows.count; i++) {
        if (hopes->rows.items[i].fact == fact) return &hopes->rows.items[i];
    }
    if (hopes->rows.count >= MAX_HOPES) return NULL;
    if (ARRAY_PUSH(facts->allocator, hopes->rows, (hope_t){fact, .gain = OUT_OF_REACH}))
        return &hopes->rows.items[hopes->rows.count - 1];
    facts->failed = true;
    return NULL;
}

// ---- Causes

uint32_t wits_cause_of(situation_t *situation, const scene_t *scene) {
    story_literals_t needs = rule_of(situation->story, scene)->needs;
    uint32_t cause = 0;
    for (uint32_t k = 0; k < needs.count; k++) {
        if (needs.items[k].kind != STORY_FACT) continue;
        const hopes_t *hopes = &situation->hopes.items[needs.items[k].id];
        fact_pattern_t pattern = wits_fact_pattern(&needs.items[k], scene->values, UINT32_MAX);
        for (uint32_t i = 0; i < hopes->rows.count; i++) {
            if ((hopes->rows.items[i].fact & pattern.mask) == pattern.key)
                cause = MAX(cause, hopes->rows.items[i].cause);
        }
    }
    return cause;
}

void wits_trace_causes(situation_t *situation, const scene_t *scene, uint32_t outcome, uint32_t choice) {
    story_literals_t gives = rule_of(situation->story, scene)->outcomes[outcome].gives;
    uint32_t cause = choice ? choice : wits_cause_of(situation, scene);
    for (uint32_t i = 0; i < gives.count; i++) {
        hope_t *hope = gives.items[i].kind == STORY_FACT ? need_hope(situation, &gives.items[i], scene->values) : NULL;
        if (hope) hope->cause = cause;
    }
}

// ---- Spreading

static void hope_to_gain(situation_t *situation, const story_literal_t *effect, const uint32_t *values,
                         effort_t effort) {
    hope_t *hope = need_hope(situation, effect, values);
    if (!hope || hope->gain != OUT_OF_REACH) return;
    hope->gain = (uint8_t)(effort.least + 1);
    hope->cause = effort.cause;
    situation->hopes.items[effect->id].changed = effort.least + 1;
}

static void hope_to_lose(situation_t *situation, const story_literal_t *effect, const uint32_t *values,
                         uint32_t events) {
    hopes_t *hopes = &situation->hopes.items[effect->id];
    fact_pattern_t pattern = wits_fact_pattern(effect, values, UINT32_MAX);
    for (uint32_t i = 0; i < hopes->rows.count && !hopes->rows.items[i].gain; i++) {
        hope_t *hope = &hopes->rows.items[i];
        if ((hope->fact & pattern.mask) != pattern.key || hope->loss != OUT_OF_REACH) continue;
        hope->loss = (uint8_t)events;
        hopes->changed = events;
    }
}

// What adds to a liking might do so in every event of a plan.
static void hope_to_swing(situation_t *situation, const story_literal_t *effect, const uint32_t *values,
                          uint32_t events) {
    uint32_t who = story_value(effect->terms[0], values), other = story_value(effect->terms[1], values);
    float change =
        effect->kind == STORY_SET_LIKING ? effect->number - liking_in(situation, who, other) : effect->number;
    swing_t *swing = &situation->swings[who][other][change < 0];
    float by =
        (change < 0 ? -change : change) * (effect->kind == STORY_SET_LIKING ? 1.0f : (float)MAX_PLOT_EVENTS) * 1.001f;
    if (by <= swing->by) return;
    *swing = (swing_t){by, MIN(swing->events, events)};
    situation->swung = events;
}

// A principle that is only broken at times is left to the planner.
static bool is_unthinkable(const situation_t *situation, const scene_t *scene) {
    const story_outcome_t *outcome = rule_of(situation->story, scene)->outcomes;
    uint32_t doer = scene->values[0];
    for (uint32_t i = 0; i < outcome->breaks.count; i++) {
        const story_breach_t *breach = &outcome->breaks.items[i];
        if (!breach->when.count && situation->story->roles[doer].principles >> breach->principle & 1) return true;
    }
    return doer == situation->story->player || !(situation->present >> doer & 1);
}

static bool hope_for_effects(matching_t *matching, effort_t effort) {
    situation_t *situation = matching->situation;
    const uint32_t *values = matching->scene.values;
    story_literals_t gives = rule_of(situation->story, &matching->scene)->outcomes->gives;
    if (is_unthinkable(situation, &matching->scene)) return false;
    // An earlier round has dealt with it, unless a liking has since been found to swing further.
    if (effort.least < matching->horizon && situation->swung < matching->horizon) return false;
    effort.least = matching->horizon;
    for (uint32_t i = 0; i < gives.count; i++) {
        const story_literal_t *effect = &gives.items[i];
        if (effect->kind == STORY_FACT)
            hope_to_gain(situation, effect, values, effort);
        else if (effect->kind == STORY_NO_FACT)
            hope_to_lose(situation, effect, values, effort.least + 1);
        else
            hope_to_swing(situation, effect, values, effort.least + 1);
    }
    return false;
}

static bool has_news_for(const situation_t *situation, const story_rule_t *rule, uint32_t round) {
    for (uint32_t i = 0; i < rule->needs.count; i++) {
        const story_literal_t *need = &rule->needs.items[i];
        if (need->kind == STORY_LIKING && situation->swung >= round) return true;
        if ((need->kind == STORY_FACT || need->kind == STORY_NO_FACT) &&
            situation->hopes.items[need->id].changed >= round)
            return true;
    }
    return !round;
}

void wits_spread_hopes(situation_t *situation, uint32_t horizon) {
    const story_t *story = situation->story;
    for (uint32_t round = 0; round < horizon; round++) {
        for (uint32_t i = 0; i < story->rules.count; i++) {
            const story_rule_t *rule = &story->rules.items[i];
            if (!situation->is_usable[i] || !has_news_for(situation, rule, round)) continue;
            matching_t matching = {situation,          rule->needs,      hope_for_effects,
                                   .is_hopeful = true, .horizon = round, .scene = {.rule = i}};
            wits_match_literals(&matching, 0);
        }
    }
}
