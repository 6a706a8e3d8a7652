// The player model, against Bayes's rule by brute force and against players who choose in ways of their own.
#include <math.h>

#include "director/story/model.h"
#include "support/test.h"

enum { TRAITS = 4, WARM_UP = 10, DECISIONS = 20, CANDIDATES = 9 };

static quandary_t showing(float first, float second) {
    quandary_t quandary = {.pulls = {0}};
    wits_add_shown_trait(&quandary, 0, first);
    wits_add_shown_trait(&quandary, 1, second);
    return quandary;
}

static float trait_weight(const player_model_t *model, uint32_t trait) {
    return wits_concern_weight(model, CONCERN_FIRST_TRAIT + trait);
}

// Two weights that begin as standard normals, summed over a grid, with the manual's whim.
TEST(follows_bayes) {
    uint64_t random = 1;
    for (uint32_t round = 0; round < 10; round++) {
        player_model_t model = {.decisions = 0};
        float pulls[2][2];
        bool choices[2];
        for (uint32_t i = 0; i < 2; i++) {
            for (uint32_t k = 0; k < 2; k++) pulls[i][k] = between(&random, -1, 1);
            quandary_t quandary = showing(pulls[i][0], pulls[i][1]);
            wits_learn_choice(&model, &quandary, choices[i] = pick(&random, 2));
            double total = 0, sums[2] = {0};
            for (int cell = 0; cell < 100 * 100; cell++) {
                int row = cell / 100;
                double x = (row - 49.5) / 10, y = (cell % 100 - 49.5) / 10, belief = exp(-(x * x + y * y) / 2);
                for (uint32_t k = 0; k <= i; k++)
                    belief *= erfc((choices[k] ? -1 : 1) * (x * pulls[k][0] + y * pulls[k][1]) / sqrt(2 * 0.06));
                total += belief;
                sums[0] += belief * x;
                sums[1] += belief * y;
            }
            // The first is exact. After it the belief is only the nearest normal one.
            for (uint32_t k = 0; k < 2; k++)
                assert_float_equal(trait_weight(&model, k), sums[k] / total, i ? 0.2 : 1e-3);
        }
    }
}

typedef enum habit_t { BY_SUM, BY_RANK, BY_COIN } habit_t;

typedef struct offer_t {
    quandary_t quandary;
    float sides[TRAITS + 2]; // the traits, and then his own gain and the other's
} offer_t;

static offer_t random_offer(uint64_t *random) {
    offer_t offer = {.sides = {0}};
    wits_begin_quandary(&offer.quandary, pick(random, MODELED_KINDS));
    for (uint32_t i = 0; i < 2; i++) offer.sides[pick(random, TRAITS)] = between(random, -1.5f, 1.5f);
    for (uint32_t i = 0; i < TRAITS; i++) wits_add_shown_trait(&offer.quandary, i, offer.sides[i]);
    wits_add_own_worth(&offer.quandary, offer.sides[TRAITS] = between(random, -1, 1));
    wits_add_others_worth(&offer.quandary, offer.sides[TRAITS + 1] = between(random, -1, 1), between(random, -1, 1));
    return offer;
}

static bool acts(habit_t habit, const float *tastes, const offer_t *offer, uint64_t *random) {
    float sum = 0, strongest = 0, verdict = 0;
    for (uint32_t i = 0; i < COUNT_OF(offer->sides); i++) {
        sum += tastes[i] * offer->sides[i];
        if (fabsf(offer->sides[i]) < 0.3f || fabsf(tastes[i]) < strongest) continue;
        strongest = fabsf(tastes[i]);
        verdict = tastes[i] * offer->sides[i];
    }
    return habit == BY_COIN ? pick(random, 2) : (habit == BY_SUM ? sum : verdict) > 0;
}

typedef struct score_t {
    double predicted; // the share of choices after the warm-up
    double expected;  // the share that the model itself expected to get right
    double loss;      // what he truly gave up in them, on average
} score_t;

// Each is given the hardest of some candidates.
static score_t play(habit_t habit, uint32_t candidates) {
    enum { PLAYERS = 200, SCORED = PLAYERS * (DECISIONS - WARM_UP) };
    score_t score = {0, 0, 0};
    uint64_t random = 7;
    for (uint32_t player = 0; player < PLAYERS; player++) {
        float tastes[TRAITS + 2];
        for (uint32_t i = 0; i < COUNT_OF(tastes); i++) tastes[i] = between(&random, -1, 1);
        player_model_t model = {.decisions = 0};
        uint32_t foreseen = 0;
        for (uint32_t turn = 0; turn < DECISIONS; turn++) {
            offer_t offer = random_offer(&random);
            forecast_t forecast = wits_forecast_choice(&model, &offer.quandary);
            for (uint32_t i = 1; i < candidates; i++) {
                offer_t rival = random_offer(&random);
                forecast_t other = wits_forecast_choice(&model, &rival.quandary);
                if (other.hardness > forecast.hardness) offer = rival, forecast = other;
            }
            bool has_acted = acts(habit, tastes, &offer, &random), is_right = (forecast.chance > 0.5f) == has_acted;
            wits_learn_choice(&model, &offer.quandary, has_acted);
            foreseen += is_right;
            if (turn < WARM_UP) continue;
            score.expected += fmaxf(forecast.chance, 1 - forecast.chance) / SCORED;
            score.predicted += (double)is_right / SCORED;
            for (uint32_t i = 0; i < COUNT_OF(tastes); i++)
                score.loss += fmax(0, (has_acted ? -1.0 : 1.0) * tastes[i] * offer.sides[i]) / SCORED;
        }
        assert_int_equal(model.decisions, DECISIONS);
        assert_int_equal(model.foreseen, foreseen);
    }
    return score;
}

TEST(predicts_consistent_players_and_no_others) {
    assert_true(play(BY_SUM, 1).predicted > 0.8);
    assert_true(play(BY_RANK, 1).predicted > 0.78);
    assert_float_equal(play(BY_COIN, 1).predicted, 0.5, 0.05);
}

// It seeks out near ties, which nobody could foretell as well. So the model must know how often it will be wrong.
TEST(steering_makes_a_player_give_up_more) {
    score_t steered = play(BY_SUM, CANDIDATES);
    assert_true(steered.loss > 1.9 * play(BY_SUM, 1).loss);
    assert_true(steered.predicted > 0.7);
    assert_float_equal(steered.predicted, steered.expected, 0.05);
}

static player_model_t taught(float first, float second) {
    player_model_t model = {.decisions = 0};
    uint64_t random = 3;
    for (uint32_t i = 0; i < 40; i++) {
        float a = between(&random, -1, 1), b = between(&random, -1, 1);
        quandary_t quandary = showing(a, b);
        wits_learn_choice(&model, &quandary, first * a + second * b > 0);
    }
    return model;
}

TEST(what_is_hard_depends_on_the_player) {
    player_model_t torn = taught(1, 1), simple = taught(1, 0);
    quandary_t clash = showing(1, -1), accord = showing(1, 1), trifle = showing(0.05f, -0.05f);
    float hardness = wits_forecast_choice(&torn, &clash).hardness;
    assert_true(hardness > 2 * wits_forecast_choice(&simple, &clash).hardness);
    assert_true(hardness > 4 * wits_forecast_choice(&torn, &accord).hardness);
    assert_true(hardness > 4 * wits_forecast_choice(&torn, &trifle).hardness);
}

TEST(follows_a_change_of_heart) {
    player_model_t model = taught(1, 0);
    quandary_t quandary = showing(1, 0);
    assert_true(wits_forecast_choice(&model, &quandary).chance > 0.95f);
    for (uint32_t i = 0; i < 10; i++) wits_learn_choice(&model, &quandary, false);
    assert_true(wits_forecast_choice(&model, &quandary).chance < 0.5f);
}

TEST(keeps_what_it_knows_of_traits_that_move) {
    player_model_t before = taught(1, -0.5f), after = before;
    uint32_t former[MAX_MODELED_TRAITS];
    for (uint32_t i = 0; i < MAX_MODELED_TRAITS; i++) former[i] = i < 2 ? 1 - i : NONE;
    wits_renumber_modeled_traits(&after, former);
    quandary_t old = showing(0.3f, 0.5f), new = showing(0.5f, 0.3f);
    assert_float_equal(wits_forecast_choice(&after, &new).chance, wits_forecast_choice(&before, &old).chance, 1e-5);
    former[0] = NONE;
    wits_renumber_modeled_traits(&after, former);
    assert_true(trait_weight(&after, 0) == 0 && trait_weight(&after, 1) == trait_weight(&before, 1));
}

TEST(survives_damage_and_long_play) {
    uint64_t random = 5;
    player_model_t veteran = {.decisions = 0};
    for (uint32_t i = 0; i < ROUNDS(3000); i++) {
        offer_t offer = random_offer(&random);
        wits_learn_choice(&veteran, &offer.quandary, pick(&random, 2));
        assert_int_equal(veteran.decisions, i + 1);
        player_model_t model = veteran;
        uint32_t word = (uint32_t)wits_random(&random);
        memcpy((char *)&model + sizeof word * pick(&random, sizeof model / sizeof word), &word, sizeof word);
        wits_mend_player_model(&model);
        wits_learn_choice(&model, &offer.quandary, true);
        forecast_t forecast = wits_forecast_choice(&model, &offer.quandary);
        assert_true(forecast.chance >= 0 && forecast.chance <= 1 && forecast.hardness >= 0 && forecast.hardness <= 1);
    }
}

TEST(the_cast_choose_by_their_traits_and_likings) {
    for (int liking = -1; liking <= 1; liking += 2) {
        quandary_t betrayal;
        wits_begin_quandary(&betrayal, 0);
        wits_add_own_worth(&betrayal, 0.4f);
        wits_add_others_worth(&betrayal, -0.8f, (float)liking);
        wits_add_shown_trait(&betrayal, 0, -1);
        assert_int_equal(wits_weigh_quandary(&betrayal, (const float[]){0}, 1, NULL) > 0, liking < 0);
        assert_true(wits_weigh_quandary(&betrayal, (const float[]){1}, 1, NULL) < 0);
        assert_true(wits_weigh_quandary(&betrayal, (const float[]){-1}, 1, NULL) > 0);
    }
}

RUN_TESTS(CASE(follows_bayes), CASE(predicts_consistent_players_and_no_others),
          CASE(steering_makes_a_player_give_up_more), CASE(what_is_hard_depends_on_the_player),
          CASE(follows_a_change_of_heart), CASE(keeps_what_it_knows_of_traits_that_move),
          CASE(survives_damage_and_long_play), CASE(the_cast_choose_by_their_traits_and_likings))
