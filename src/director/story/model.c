// The player model: Bayesian probit regression, with a normal belief that is matched to the truth after each choice.
#include "director/story/model.h"

#include <math.h>

// The variance of a player's whim. Without it one odd choice would count as proof.
#define WHIM 0.06f
// How much of what was learned is doubted again at each choice, as players change their minds.
#define DRIFT 0.004f
// With only this much at stake, in the units of the weights, a dead heat has a hardness of one half.
#define TRIFLE 0.8f
#define HEAVIEST_WEIGHT 100.0f
#define LEAST_DOUBT 0.001f
#define STRONGEST_PULL 100.0f

// A stranger is taken to like gain, for himself and for his friends. This is also how the cast weigh it.
static float assumed_weight(uint32_t concern) {
    return concern == CONCERN_SELF || concern == CONCERN_LIKED ? 0.5f : 0;
}

// A taste for a kind of dilemma, or for acting as such, is only believed when nothing else explains his choices.
static float assumed_variance(uint32_t concern) {
    if (concern >= CONCERN_FIRST_TRAIT) return 1;
    return concern >= CONCERN_ACTING ? 0.05f : 0.5f;
}

static uint32_t pair_at(uint32_t a, uint32_t b) {
    return MAX(a, b) * (MAX(a, b) + 1) / 2 + MIN(a, b);
}

static float covariance(const player_model_t *model, uint32_t a, uint32_t b) {
    return (a == b ? assumed_variance(a) : 0) - model->explained[pair_at(a, b)];
}

float wits_concern_weight(const player_model_t *model, uint32_t concern) {
    return assumed_weight(concern) + model->learned[concern];
}

float wits_concern_doubt(const player_model_t *model, uint32_t concern) {
    return covariance(model, concern, concern);
}

// Well short of the heaviest weight, past which the next choice would have it forget everything.
void wits_assume_concern(player_model_t *model, uint32_t concern, float weight, float doubt) {
    model->learned[concern] = CLAMP(weight - assumed_weight(concern), -HEAVIEST_WEIGHT / 2, HEAVIEST_WEIGHT / 2);
    model->explained[pair_at(concern, concern)] = MAX(assumed_variance(concern) - MAX(doubt, LEAST_DOUBT), 0);
}

static void add_pull(quandary_t *quandary, uint32_t concern, float amount) {
    float sum = quandary->pulls[concern] + amount;
    if (!isnan(sum)) quandary->pulls[concern] = CLAMP(sum, -STRONGEST_PULL, STRONGEST_PULL);
}

void wits_begin_quandary(quandary_t *quandary, uint32_t kind) {
    *quandary = (quandary_t){.pulls = {[CONCERN_ACTING] = 1}};
    if (kind < MODELED_KINDS) quandary->pulls[CONCERN_FIRST_KIND + kind] = 1;
}

void wits_add_own_worth(quandary_t *quandary, float worth) {
    add_pull(quandary, CONCERN_SELF, worth);
}

void wits_add_others_worth(quandary_t *quandary, float worth, float liking) {
    add_pull(quandary, CONCERN_OTHERS, worth);
    add_pull(quandary, CONCERN_LIKED, worth * liking);
}

void wits_add_shown_trait(quandary_t *quandary, uint32_t trait, float amount) {
    if (trait < MAX_MODELED_TRAITS) add_pull(quandary, CONCERN_FIRST_TRAIT + trait, amount);
}

// The normal distribution's tail beyond x >= 0, over its density there: Abramowitz and Stegun 26.2.17.
static float mills_ratio(float x) {
    if (x > 4) return 1 / (x + 1 / (x + 2 / (x + 3 / x)));
    float t = 1 / (1 + 0.2316419f * x);
    return t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
}

static float density(float x) {
    return 0.39894228f * wits_exp(-0.5f * x * x);
}

static float share_below(float x) {
    float tail = density(x) * mills_ratio(fabsf(x));
    return x > 0 ? 1 - tail : tail;
}

// How much he prefers acting, as far as it is known.
typedef struct preference_t {
    float mean, deviation;
    float sway[CONCERN_COUNT]; // its covariance with each weight
} preference_t;

static preference_t estimate_preference(const player_model_t *model, const quandary_t *quandary) {
    preference_t preference = {.mean = 0};
    for (uint32_t a = 0; a < CONCERN_COUNT; a++) {
        if (quandary->pulls[a] == 0) continue;
        preference.mean += wits_concern_weight(model, a) * quandary->pulls[a];
        for (uint32_t b = 0; b < CONCERN_COUNT; b++) preference.sway[b] += covariance(model, a, b) * quandary->pulls[a];
    }
    float variance = 0;
    for (uint32_t a = 0; a < CONCERN_COUNT; a++) variance += preference.sway[a] * quandary->pulls[a];
    preference.deviation = sqrtf(MAX(variance, 0) + WHIM);
    return preference;
}

// The mean size of something that is normally distributed.
static float expected_size(float mean, float variance) {
    float deviation = sqrtf(MAX(variance, 1e-6f)), margin = mean / deviation;
    return mean * (2 * share_below(margin) - 1) + 2 * deviation * density(margin);
}

forecast_t wits_forecast_choice(const player_model_t *model, const quandary_t *quandary) {
    preference_t preference = estimate_preference(model, quandary);
    float at_stake = 0;
    for (uint32_t concern = 0; concern < CONCERN_COUNT; concern++) {
        float pull = quandary->pulls[concern];
        if (pull != 0)
            at_stake += expected_size(wits_concern_weight(model, concern) * pull,
                                      covariance(model, concern, concern) * pull * pull);
    }
    // A choice between two things that he does not care about is as hard to predict as any, but it is not hard to make.
    // What counts is how much of what he cares about cancels out.
    float lead = expected_size(preference.mean, preference.deviation * preference.deviation - WHIM);
    return (forecast_t){.chance = share_below(preference.mean / preference.deviation),
                        .hardness = MAX(at_stake - lead, 0) / (at_stake + TRIFLE)};
}

void wits_learn_choice(player_model_t *model, const quandary_t *quandary, bool has_acted) {
    preference_t preference = estimate_preference(model, quandary);
    model->decisions++;
    model->foreseen += (share_below(preference.mean / preference.deviation) > 0.5f) == has_acted;

    // The mean and variance of a normal distribution that has been cut at zero.
    float side = has_acted ? 1.0f : -1.0f, margin = side * preference.mean / preference.deviation;
    float shift = margin > 0 ? density(margin) / share_below(margin) : 1 / mills_ratio(-margin);
    float shrink = CLAMP(shift * (shift + margin), 0, 0.99f);
    for (uint32_t a = 0; a < CONCERN_COUNT; a++) {
        float sway = preference.sway[a] / preference.deviation;
        model->learned[a] += side * shift * sway;
        for (uint32_t b = 0; b <= a; b++) {
            float *explained = &model->explained[pair_at(a, b)];
            *explained = (*explained + shrink * sway * preference.sway[b] / preference.deviation) * (1 - DRIFT);
        }
    }
    wits_mend_player_model(model);
}

void wits_mend_player_model(player_model_t *model) {
    bool is_sound = model->foreseen <= model->decisions;
    for (uint32_t a = 0; a < CONCERN_COUNT; a++) {
        is_sound &= fabsf(model->learned[a]) <= HEAVIEST_WEIGHT && covariance(model, a, a) > 0;
        for (uint32_t b = 0; b <= a; b++) is_sound &= fabsf(model->explained[pair_at(a, b)]) <= 1;
    }
    if (!is_sound) *model = (player_model_t){.decisions = 0};
}

static uint32_t former_concern(const uint32_t *former, uint32_t concern) {
    if (concern < CONCERN_FIRST_TRAIT) return concern;
    uint32_t trait = former[concern - CONCERN_FIRST_TRAIT];
    return trait < MAX_MODELED_TRAITS ? CONCERN_FIRST_TRAIT + trait : NONE;
}

void wits_renumber_modeled_traits(player_model_t *model, const uint32_t *former) {
    player_model_t old = *model;
    for (uint32_t a = 0; a < CONCERN_COUNT; a++) {
        uint32_t old_a = former_concern(former, a);
        model->learned[a] = old_a == NONE ? 0 : old.learned[old_a];
        for (uint32_t b = 0; b <= a; b++) {
            uint32_t old_b = former_concern(former, b);
            model->explained[pair_at(a, b)] = old_a == NONE || old_b == NONE ? 0 : old.explained[pair_at(old_a, old_b)];
        }
    }
}

float wits_weigh_quandary(const quandary_t *quandary, const float *traits, uint32_t trait_count, float *terms) {
    float sum = 0;
    for (uint32_t concern = 0; concern < CONCERN_COUNT; concern++) {
        bool is_trait = concern >= CONCERN_FIRST_TRAIT && concern - CONCERN_FIRST_TRAIT < trait_count;
        float weight = is_trait ? traits[concern - CONCERN_FIRST_TRAIT] : assumed_weight(concern);
        float term = weight * quandary->pulls[concern];
        if (terms) terms[concern] = term;
        sum += term;
    }
    return sum;
}
