// Which dilemma, with which cast, would make the best next scene.
#include "director/story/director.h"

enum {
    CASTS_PER_DILEMMA = 2,
    RECALLED_DILEMMAS = 64,
    RECALLED_EVENTS = 12,
    SOONEST_REPEAT = 4, // in dilemmas
    FORECAST_WORK = 16,
};

// Ranks of stakes that are this close to the one that is wanted all do as well.
#define NEAR_ENOUGH 0.12f

// The dilemmas that have been put, latest first.
typedef struct recollection_t {
    scene_t scenes[RECALLED_DILEMMAS];
    uint32_t count;
    uint32_t kinds;  // a bit for each that has been seen
    uint32_t latest; // the entry of the first of them
} recollection_t;

typedef struct judging_t {
    direction_t *direction;
    const story_aim_t *aim;
    recollection_t past;
    float summit; // the highest stakes that a climax might have, as things stand
    float turn;   // above zero if the player is due a dilemma, and below if the others are
    prospect_of_dilemma_t best[CASTS_PER_DILEMMA]; // of the dilemma at hand
    uint32_t best_count;
} judging_t;

static void recollect(const direction_t *direction, recollection_t *past) {
    rows_t rows = story_rows(direction->at, STORY_ENTRIES);
    for (uint32_t i = rows.count; i-- && past->count < RECALLED_DILEMMAS;) {
        const story_entry_t *entry = (const story_entry_t *)rows.items + i;
        scene_t *scene = &past->scenes[past->count];
        if (entry->kind != WITS_ENTRY_DILEMMA || !wits_recall_scene(direction->story, &entry->scene, scene)) continue;
        past->kinds |= 1u << rule_of(direction->story, scene)->dilemma_kind;
        if (!past->count++) past->latest = i;
    }
}

// ---- What plans may be made of

void wits_survey_means(direction_t *direction, const story_aim_t *aim) {
    situation_t *situation = direction->situation;
    uint32_t entries = story_rows(direction->at, STORY_ENTRIES).count;
    for (uint32_t i = 0; i < direction->story->rules.count; i++) {
        const story_rule_t *rule = &direction->story->rules.items[i];
        situation->is_usable[i] = (rule->kind == RULE_EVENT || rule->kind == RULE_CONSEQUENCE) &&
                                  direction->directing->paces[i].weight < aim->ceiling && !situation->is_spent[i] &&
                                  (direction->head.wish.rule || rule->acts >> aim->act & 1);
        uint32_t last = situation->is_usable[i] ? wits_tally_of(direction->at, rule->key).last : 0;
        situation->weariness[i] = last ? RECALLED_EVENTS / (RECALLED_EVENTS + (float)(entries - last)) : 0;
    }
    rows_t shunned = story_rows(direction->at, STORY_SHUNNED);
    situation->shunned_count = MIN(shunned.count, MAX_SHUNNED);
    copy_bytes(situation->shunned, shunned.items, situation->shunned_count * sizeof(uint64_t));
    wits_recall_causes(direction);
    wits_spread_hopes(situation, aim->horizon);
}

// ---- Looking ahead to the climax

static float find_summit(const judging_t *judging) {
    const direction_t *direction = judging->direction;
    float summit = -1;
    for (uint32_t i = 0; i < direction->story->rules.count; i++) {
        const story_rule_t *rule = &direction->story->rules.items[i];
        matching_t matching = {direction->situation, rule->needs, .is_hopeful = true, .horizon = MAX_PLOT_EVENTS,
                               .scene = {.rule = i}};
        if (rule->kind == RULE_DILEMMA && rule->stakes > summit && wits_is_available(direction, rule, ACT_CLIMAX) &&
            wits_match_literals(&matching, 0))
            summit = rule->stakes;
    }
    return summit;
}

static bool gives_what_is_missed(const situation_t *situation, const story_rule_t *rule) {
    for (uint32_t outcome = 0; outcome < rule->outcome_count; outcome++) {
        story_literals_t gives = rule->outcomes[outcome].gives;
        for (uint32_t i = 0; i < gives.count; i++) {
            if (gives.items[i].kind == STORY_FACT && situation->hopes.items[gives.items[i].id].is_missed) return true;
        }
    }
    return false;
}

// Returns whether any is newly missed.
static bool miss_needs_of(situation_t *situation, const story_rule_t *rule) {
    bool is_news = false;
    for (uint32_t k = 0; k < rule->needs.count; k++) {
        if (rule->needs.items[k].kind != STORY_FACT) continue;
        hopes_t *hopes = &situation->hopes.items[rule->needs.items[k].id];
        bool is_missed = !hopes->is_missed;
        for (uint32_t i = 0; is_missed && i < hopes->rows.count; i++)
            is_missed = hopes->rows.items[i].gain == OUT_OF_REACH;
        hopes->is_missed |= is_missed;
        is_news |= is_missed;
    }
    return is_news;
}

// Marks the relations that the great dilemmas wait for and no event can give, and those that these wait for in turn.
static void find_what_is_missed(const direction_t *direction) {
    situation_t *situation = direction->situation;
    bool is_news = true;
    for (uint32_t round = 0; is_news && round < MAX_PLOT_EVENTS; round++) {
        is_news = false;
        for (uint32_t i = 0; i < direction->story->rules.count; i++) {
            const story_rule_t *rule = &direction->story->rules.items[i];
            bool is_great = rule->kind == RULE_DILEMMA && rule->stakes >= direction->directing->reserve;
            if (is_great || (rule->kind != RULE_OPENING && gives_what_is_missed(situation, rule)))
                is_news |= miss_needs_of(situation, rule);
        }
    }
}

static float promise_of(const judging_t *judging, const story_rule_t *rule) {
    const direction_t *direction = judging->direction;
    if (judging->aim->act >= ACT_CLIMAX) return 0;
    bool is_secure = judging->summit >= direction->directing->reserve;
    float promise = !gives_what_is_missed(direction->situation, rule) ? 0
                    : is_secure                                       ? 0.3f
                                                                      : 0.5f + judging->aim->rank;
    return direction->directing->paces[rule->number].weight >= judging->summit ? promise - 0.7f : promise;
}

// ---- One cast

// An idle player is mostly left alone, and any other gets the scenes that matter most.
static float players_turn(const direction_t *direction, const story_aim_t *aim) {
    const story_head_t *head = &direction->head;
    float share = float_from_bits(*pacing_of(direction, PACING_SHARE));
    if (head->lapses >= 2) share = MIN(share, 0.25f);
    float owed = share * (float)(head->dilemmas + 1) - (float)head->players_dilemmas - 0.5f;
    bool matters = (aim->act == ACT_CLIMAX || aim->act == ACT_INCIDENT) && head->lapses < 2 && share > 0;
    return matters ? 1 : 0.6f * CLAMP(owed, -2.0f, 2.0f);
}

static bool have_same_pair(const scene_t *a, const scene_t *b) {
    return (a->values[0] == b->values[0] && a->values[1] == b->values[1]) ||
           (a->values[0] == b->values[1] && a->values[1] == b->values[0]);
}

static bool is_rerun(const story_t *story, const scene_t *a, const scene_t *b) {
    return a->rule == b->rule && !memcmp(a->values, b->values, rule_of(story, a)->parameter_count * sizeof(uint32_t));
}

// False if it has been put before, and may not be again.
static bool judge_variety(const judging_t *judging, const scene_t *scene, float *variety) {
    const story_t *story = judging->direction->story;
    dilemma_kind_t kind = rule_of(story, scene)->dilemma_kind;
    *variety = judging->past.kinds >> kind & 1 ? 0 : 0.4f + 0.08f * (float)MIN(judging->past.count, 10);
    for (uint32_t age = 0; age < judging->past.count; age++) {
        const scene_t *earlier = &judging->past.scenes[age];
        float nearness = 1 / (float)(age + 1);
        if (is_rerun(story, scene, earlier)) {
            if (!judging->aim->may_repeat || (!age && !judging->direction->head.wish.rule)) return false;
            *variety -= 1;
        }
        if (earlier->rule == scene->rule) *variety -= 0.6f + 1.5f * nearness;
        if (rule_of(story, earlier)->dilemma_kind == kind) *variety -= 0.5f * nearness * nearness;
        if (have_same_pair(earlier, scene)) *variety -= 0.7f * nearness * nearness + 0.05f;
    }
    return true;
}

// Until the climax a choice is best left to work for a scene, so that plots are woven together.
static float judge_cause(const judging_t *judging, uint32_t cause) {
    if (!cause) return 0;
    if (judging->aim->act >= ACT_CLIMAX) return 1.8f;
    return cause > judging->past.latest ? 0.4f : 1.5f + judging->aim->rank;
}

static bool is_shunned(const situation_t *situation, const scene_t *scene) {
    for (uint32_t i = 0; i < situation->shunned_count; i++) {
        if (situation->shunned[i] == scene_key(situation->story, scene)) return true;
    }
    return false;
}

// False if it is out of the question.
static bool judge_cast(judging_t *judging, effort_t effort, prospect_of_dilemma_t *prospect) {
    direction_t *direction = judging->direction;
    situation_t *situation = direction->situation;
    const scene_t *scene = &prospect->scene;
    float *terms = prospect->terms, miss = direction->directing->paces[scene->rule].rank - judging->aim->rank;
    if (!judge_variety(judging, scene, &terms[APPEAL_VARIETY]) || is_shunned(situation, scene) ||
        !wits_is_playable(situation, scene))
        return false;
    *work_in(situation) += FORECAST_WORK;
    terms[APPEAL_PACE] =
        (judging->aim->act == ACT_CLIMAX ? -5.0f : -3.0f) * MAX((miss < 0 ? -miss : miss) - NEAR_ENOUGH, 0) +
        3 * wits_judge_tension(direction, judging->aim, effort.guess, rule_of(direction->story, scene)->stakes);
    terms[APPEAL_CAUSE] = judge_cause(judging, effort.cause);
    terms[APPEAL_TURN] = scene->values[0] == direction->story->player ? judging->turn : -judging->turn;
    terms[APPEAL_CHALLENGE] =
        float_from_bits(*pacing_of(direction, PACING_CHALLENGE)) * wits_foresee(direction, scene).hardness;
    terms[APPEAL_PROMISE] = promise_of(judging, rule_of(direction->story, scene));
    terms[APPEAL_ECONOMY] = -0.06f * (float)effort.guess * (1 + 2 * (float)direction->head.setbacks);
    // A dilemma with many casts is to be no likelier for that.
    terms[APPEAL_WHIM] = 0.5f * random_fraction(hash_word(situation->salt, scene->rule)) +
                         0.2f * random_fraction(hash_word(situation->salt, scene_key(direction->story, scene)));
    for (uint32_t i = 0; i < APPEAL_TERM_COUNT; i++) prospect->score += terms[i];
    return true;
}

// Into a list that is best first, and has each scene once.
static void rank_prospect(const story_t *story, prospect_of_dilemma_t *items, uint32_t *count, uint32_t most,
                          const prospect_of_dilemma_t *prospect) {
    uint32_t end = 0;
    while (end < *count && !is_rerun(story, &items[end].scene, &prospect->scene)) end++;
    if (end == most) end--;
    if (end < *count && !(prospect->score > items[end].score)) return;
    *count = MAX(*count, end + 1);
    for (; end && items[end - 1].score < prospect->score; end--) items[end] = items[end - 1];
    items[end] = *prospect;
}

static bool consider_cast(matching_t *matching, effort_t effort) {
    judging_t *judging = matching->context;
    prospect_of_dilemma_t prospect = {.scene = matching->scene};
    if (judge_cast(judging, effort, &prospect))
        rank_prospect(judging->direction->story, judging->best, &judging->best_count, CASTS_PER_DILEMMA, &prospect);
    return false;
}

// ---- One dilemma

// If it fits, its best casts are in `judging`.
static verdict_on_dilemma_t judge_dilemma(judging_t *judging, const story_rule_t *rule) {
    direction_t *direction = judging->direction;
    const story_aim_t *aim = judging->aim;
    judging->best_count = 0;
    if (direction->head.wish.rule ? rule->key != direction->head.wish.rule : !(rule->acts >> aim->act & 1))
        return DILEMMA_WRONG_ACT;
    if (rule->is_once && wits_tally_of(direction->at, rule->key).count) return DILEMMA_USED_UP;
    if (direction->directing->paces[rule->number].weight >= aim->ceiling) return DILEMMA_TOO_HIGH;
    if (rule->stakes <= aim->floor) return DILEMMA_TOO_LOW;
    for (uint32_t age = 0; !aim->may_repeat && age < MIN(judging->past.count, SOONEST_REPEAT); age++) {
        if (judging->past.scenes[age].rule == rule->number) return DILEMMA_TOO_SOON;
    }
    matching_t matching = {direction->situation,           rule->needs, consider_cast, judging, true, aim->horizon,
                           .scene = {.rule = rule->number}};
    bool is_wished = wits_recall_scene(direction->story, &direction->head.wish, &matching.scene);
    wits_match_literals(&matching, is_wished ? (1u << MIN(direction->head.wish_count, rule->variable_count)) - 1 : 0);
    return judging->best_count ? DILEMMA_FITS : DILEMMA_OUT_OF_REACH;
}

void wits_shortlist_dilemmas(direction_t *direction, const story_aim_t *aim, shortlist_t *shortlist) {
    const story_t *story = direction->story;
    judging_t judging = {direction, aim, .turn = story->player == NONE ? 0 : players_turn(direction, aim)};
    recollect(direction, &judging.past);
    judging.summit = find_summit(&judging);
    find_what_is_missed(direction);
    shortlist->count = 0;
    for (uint32_t i = 0; i < story->rules.count; i++) {
        if (story->rules.items[i].kind != RULE_DILEMMA) continue;
        shortlist->verdicts[i] = (uint8_t)judge_dilemma(&judging, &story->rules.items[i]);
        for (uint32_t k = 0; k < judging.best_count; k++)
            rank_prospect(story, shortlist->items, &shortlist->count, MAX_SHORTLIST, &judging.best[k]);
    }
}
