// The built-in motives, their combination, and the choice of the best runnable action.
#include "mind/motive/personality.h"

// Of a factor and of a score, so that no product or sum overflows.
#define MOST 1e30F

const char *const wits_motive_words[BUILT_IN_MOTIVES] = {"priority",    "preferences", "time",      "space",
                                                         "opportunism", "inertia",     "altruism",  "reputation",
                                                         "emotion",     "cost",        "multi_goal"};

const scratch_kind_t wits_weighing_kind = {sizeof(weighing_t), NULL};

// That of a character with no personality. It makes the planner plain GOAP.
static const uint32_t bits_of_one = 0x3F800000;
static const code_t one = {.constant = &bits_of_one};
static const personality_t plain = {.motives = 1 << MOTIVE_PRIORITY | 1 << MOTIVE_COST,
                                    .codes = {[MOTIVE_COST] = &one}};

static float number_of(think_t *think, const code_t *code) {
    return float_from_bits(*run_code(&think->machine, code));
}

static float bounded(float value) {
    return value > 0 ? MIN(value, MOST) : 0;
}

// ---- Curves

// max(1, 1 + log_range(range / amount)): 2 at an amount of 1 or less, and neutral from the range on.
static float nearness(float amount, float range) {
    if (!(amount < range && range > 1)) return 1;
    return amount <= 1 ? 2 : 2 - wits_log(amount) / wits_log(range);
}

// Neutral at zero. Opposite amounts cancel in a product, and none forbids.
static float lean(float amount) {
    return amount >= 0 ? 1 + amount : 1 / (1 - amount);
}

// ---- Motives

// The harmonic mean, in which one step that is much disliked outweighs many that are liked.
static float preferences(think_t *think, const personality_t *personality, const option_t *option) {
    float inverses = 0;
    for (uint32_t i = 0; i < option->step_count; i++) {
        uint32_t name = option->steps[i]->index;
        const code_t *code = name < personality->name_count ? personality->liking_by_name[name] : NULL;
        float liking = code ? number_of(think, code) : 1;
        if (!(liking > 0)) return 0;
        inverses += 1 / liking;
    }
    return (float)option->step_count / inverses;
}

bool wits_option_involves(const option_t *option, const motive_name_t *name) {
    for (uint32_t i = 0; i < option->step_count; i++) {
        if (option->steps[i] == name) return true;
    }
    return option->goal == name;
}

static float emotion(think_t *think, const personality_t *personality, const option_t *option) {
    float factor = 1;
    for (uint32_t i = 0; i < personality->emotions.count; i++) {
        const leaning_t *leaning = &personality->emotions.items[i];
        if (!leaning->name || wits_option_involves(option, leaning->name))
            factor = bounded(factor * lean(number_of(think, leaning->amount)));
    }
    return factor;
}

static float reputation(think_t *think, const personality_t *personality, const option_t *option) {
    float standing = wits_credit_of(think, option->whom);
    if (personality->rank) standing += number_of(think, personality->rank);
    return lean(number_of(think, personality->codes[MOTIVE_REPUTATION]) * standing);
}

static float factor_of(think_t *think, const personality_t *personality, const option_t *option, uint32_t motive) {
    const code_t *code = personality->codes[motive];
    switch (motive) {
    case MOTIVE_PRIORITY: return option->priority;
    case MOTIVE_PREFERENCES: return preferences(think, personality, option);
    case MOTIVE_TIME:
        if (option->is_guess) return 1;
        return nearness(option->seconds,
                        (float)(int64_t)load_wide(run_code(&think->machine, code)) / (float)WITS_SECOND);
    case MOTIVE_SPACE: return option->is_guess ? 1 : nearness(option->travel, number_of(think, code));
    case MOTIVE_OPPORTUNISM: return option->distance < 0 ? 1 : nearness(option->distance, number_of(think, code));
    case MOTIVE_INERTIA: return option->is_running ? 1 + number_of(think, code) : 1;
    case MOTIVE_ALTRUISM: return option->whom ? number_of(think, code) : 1;
    case MOTIVE_REPUTATION: return option->whom ? reputation(think, personality, option) : 1;
    case MOTIVE_EMOTION: return emotion(think, personality, option);
    case MOTIVE_COST: return lean(-number_of(think, code) * option->cost);
    default: return number_of(think, code);
    }
}

// ---- Combining

float wits_weigh_option(think_t *think, const personality_t *personality, weighing_t *weighing,
                        const option_t *option) {
    double product = 1;
    float sum = 0, least = MOST;
    weighing->option = option;
    weighing->motives = personality->motives & ~(1U << MOTIVE_MULTI_GOAL);
    for (uint32_t motives = weighing->motives; motives; motives &= motives - 1) {
        uint32_t motive = lowest_bit(motives);
        float factor = weighing->factors[motive] = bounded(factor_of(think, personality, option, motive));
        product = MIN(product * factor, (double)MOST);
        sum += factor;
        least = MIN(least, factor);
    }
    if (least == 0) return 0; // whatever the combination
    if (personality->combination == COMBINE_FORMULA) return bounded(number_of(think, personality->formula));
    if (personality->combination == COMBINE_PRODUCT || sum == 0) return (float)product;
    return personality->combination == COMBINE_SUM ? sum : least;
}

static bool serve_one_goal(const option_t *a, const option_t *b) {
    return a->goal_key == b->goal_key;
}

// Whether it is the one that counts for its goal, among the alternatives that begin as it does.
static bool leads_its_goal(const option_t *options, uint32_t count, const option_t *own) {
    for (const option_t *other = options; other < options + count; other++) {
        if (!begin_alike(own, other) || !serve_one_goal(own, other)) continue;
        if (other->own_score > own->own_score || (other->own_score == own->own_score && other < own)) return false;
    }
    return true;
}

// Every alternative that begins with an action gets the very same total, so that rounding never picks among them.
static void add_up_goals(option_t *options, uint32_t count) {
    for (option_t *own = options; own < options + count; own++) {
        if (own->own_score == 0) continue;
        float total = 0;
        for (const option_t *other = options; other < options + count; other++) {
            if (begin_alike(own, other) && leads_its_goal(options, count, other)) total += other->own_score;
        }
        own->score = total;
    }
}

// Mostly no two alternatives begin alike, which one bit for each action can show.
static bool may_share_actions(const option_t *options, uint32_t count) {
    uint64_t seen[4] = {0}, repeated = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t hash = scramble(options[i].action + options[i].steps[0]->index), bit = UINT64_C(1) << hash % 64;
        repeated |= seen[hash / 64 % 4] & bit;
        seen[hash / 64 % 4] |= bit;
    }
    return repeated != 0;
}

// ---- Choosing

static const personality_t *personality_of(think_t *think) {
    const character_t *character = character_at(think->state, think->block, think->lane);
    const personality_line_t *line = character->parts[row_of(think->state->program, &wits_personality_system)];
    while (line && line->when && !*run_code(&think->machine, line->when)) line = line->next;
    return line ? line->personality : &plain;
}

static bool is_better(const option_t *a, const option_t *b) {
    if (a->score != b->score) return a->score > b->score;
    return a->own_score != b->own_score ? a->own_score > b->own_score : a->cost < b->cost;
}

uint32_t wits_choose_option(think_t *think, const node_t *node, option_t *options, uint32_t count) {
    weighing_t *weighing = wits_scratch_of(think, &wits_weighing_kind);
    if (!weighing) return NONE;
    const personality_t *personality = personality_of(think);
    for (uint32_t i = 0; i < count; i++)
        options[i].score = options[i].own_score = wits_weigh_option(think, personality, weighing, &options[i]);
    if (personality->motives >> MOTIVE_MULTI_GOAL & 1 && may_share_actions(options, count))
        add_up_goals(options, count);
    const option_t *best = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (options[i].score > 0 && (!best || is_better(&options[i], best))) best = &options[i];
    }
    if (UNLIKELY(think->trace)) wits_record_choice(think, node, personality, options, count, best);
    return best ? (uint32_t)(best - options) : NONE;
}
