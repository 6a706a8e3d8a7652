// Allotments under random joins, leaves and weights, against plain references and what the manual promises.
#include "support/test.h"
#include "team/strategy/allot.h"

enum { AIMS = 6, BOTS = 40 };

static wits_vec3 anywhere(uint64_t *random) {
    return (wits_vec3){between(random, -100, 100), 0, between(random, -100, 100)};
}

static aim_t random_aim(uint64_t *random, uint32_t serial) {
    aim_t aim = {anywhere(random), (float)pick(random, 5), .remoteness = (float)pick(random, 3), .serial = serial};
    aim.least = pick(random, 4) ? 0 : pick(random, 4);
    aim.most = pick(random, 3) ? MAX_COMMANDED_BOTS : pick(random, 7);
    return aim;
}

static void add_bot(allotment_t *all, uint64_t *random) {
    all->bots[all->bot_count++] = (allotted_bot_t){anywhere(random), pick(random, 3), NONE, .is_ready = true};
}

// What a commander does between reviews.
static void forget_removed_squads(allotment_t *all) {
    for (uint32_t i = all->squad_count; i--;) {
        if (all->squads[i].change != SQUAD_REMOVED) continue;
        all->squads[i] = all->squads[--all->squad_count];
        for (uint32_t k = 0; k < all->bot_count; k++) {
            if (all->bots[k].squad == all->squad_count) all->bots[k].squad = i;
        }
    }
}

// ---- The ideal spread, by sorting every seat that an aim could have

typedef struct seat_t {
    const aim_t *aim;
    bool is_promised;
    double quotient;
} seat_t;

static int compare_aims(const aim_t *a, const aim_t *b) {
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    return a->remoteness != b->remoteness ? (a->remoteness < b->remoteness ? -1 : 1) : (int)a->serial - (int)b->serial;
}

static int compare_seats(const void *first, const void *second) {
    const seat_t *a = first, *b = second;
    if (a->is_promised != b->is_promised) return b->is_promised - a->is_promised;
    if (!a->is_promised && a->quotient != b->quotient) return a->quotient > b->quotient ? -1 : 1;
    return compare_aims(a->aim, b->aim);
}

static void spread_by_sorting(const allotment_t *all, uint32_t *ideals) {
    bool is_dropped[AIMS] = {0};
    for (;;) {
        seat_t seats[AIMS * BOTS];
        uint32_t count = 0, room = 0, thin = NONE;
        for (uint32_t i = 0; i < all->aim_count; i++) {
            const aim_t *aim = &all->aims[i];
            ideals[i] = 0;
            is_dropped[i] |= aim->weight <= 0;
            room += is_dropped[i] ? 0 : aim->most;
            for (uint32_t seat = 0; !is_dropped[i] && seat < MIN(aim->most, BOTS); seat++)
                seats[count++] = (seat_t){aim, seat < aim->least, (double)aim->weight / (2 * seat + 1)};
        }
        qsort(seats, count, sizeof *seats, compare_seats);
        for (uint32_t i = 0; i < MIN(count, all->bot_count); i++) ideals[seats[i].aim - all->aims]++;
        ideals[all->aim_count] = all->bot_count - MIN(count, all->bot_count);
        for (uint32_t i = 0; i < all->aim_count; i++) {
            const aim_t *aim = &all->aims[i];
            if (!is_dropped[i] && !aim->least && ideals[i] < all->smallest && ideals[i] < aim->most &&
                room - aim->most >= all->bot_count && (thin == NONE || compare_aims(aim, &all->aims[thin]) > 0))
                thin = i;
        }
        if (thin == NONE) return;
        is_dropped[thin] = true;
    }
}

// ---- Promises

static uint32_t size_of(const allotment_t *all, uint32_t squad) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < all->bot_count; i++) size += all->bots[i].squad == squad;
    return size;
}

static void check_spread_and_sizes(const allotment_t *all) {
    uint32_t ideals[AIMS + 1], heads[AIMS + 1] = {0}, squads[AIMS + 1] = {0};
    spread_by_sorting(all, ideals);
    for (uint32_t i = 0; i < all->bot_count; i++) {
        require(all->bots[i].squad < all->squad_count, "bot %u has no squad", i);
        require(all->squads[all->bots[i].squad].aim <= all->aim_count, "bot %u is in a squad that has gone", i);
        heads[all->squads[all->bots[i].squad].aim]++;
    }
    assert_memory_equal(heads, ideals, (all->aim_count + 1) * sizeof *heads);
    for (uint32_t i = 0; i < all->squad_count; i++) {
        if (all->squads[i].aim != NONE) squads[all->squads[i].aim]++;
    }
    for (uint32_t i = 0; i < all->squad_count; i++) {
        uint32_t aim = all->squads[i].aim, size = size_of(all, i);
        if (aim == NONE) continue;
        assert_in_range(size, 1, all->largest);
        // One is too small only if fewer squads could not hold the bots, and then it is as large as it can be.
        if (size < all->smallest)
            assert_true((squads[aim] - 1) * all->largest < heads[aim] && size >= heads[aim] / squads[aim]);
    }
}

// Returns how many bots have changed squad.
static uint32_t allot(allotment_t *all) {
    uint32_t before[BOTS] = {0}, moved = 0;
    for (uint32_t i = 0; i < all->bot_count; i++) before[i] = all->bots[i].squad;
    wits_allot(all);
    check_spread_and_sizes(all);
    for (uint32_t i = 0; i < all->bot_count; i++) moved += before[i] != NONE && before[i] != all->bots[i].squad;
    return moved;
}

static void check_that_nothing_moves(allotment_t *all, uint64_t *random) {
    for (uint32_t i = 0; i < all->bot_count; i++) {
        all->bots[i].position = anywhere(random);
        all->bots[i].kind = pick(random, 3);
        all->bots[i].is_ready = pick(random, 4);
        all->bots[i].is_human = !pick(random, 10);
    }
    for (uint32_t i = 0; i < all->aim_count; i++) all->aims[i].place = anywhere(random);
    assert_int_equal(allot(all), 0);
    for (uint32_t i = 0; i < all->squad_count; i++) assert_int_equal(all->squads[i].change, SQUAD_KEPT);
}

static allotment_t *open_allotment(uint64_t *random) {
    static allotment_t all;
    all = (allotment_t){1 + pick(random, 3), .mix_cost = 15, .aim_count = pick(random, AIMS + 1)};
    all.largest = all.smallest + pick(random, 4);
    for (uint32_t i = 0; i < all.aim_count; i++) all.aims[i] = random_aim(random, i);
    return &all;
}

TEST(every_bot_is_placed_as_promised_and_stays_until_there_is_cause) {
    for (uint64_t seed = 1; seed <= ROUNDS(120); seed++) {
        uint64_t random = seed;
        allotment_t *all = open_allotment(&random);
        for (uint32_t round = 0; round < 50; round++) {
            uint32_t change = pick(&random, 6), aim = pick(&random, AIMS), bot = pick(&random, MAX(all->bot_count, 1));
            for (uint32_t count = change < 2 ? 1 + pick(&random, 3) : 0; count && all->bot_count < BOTS; count--)
                add_bot(all, &random);
            if (change == 2 && all->bot_count) all->bots[bot] = all->bots[--all->bot_count];
            if (change == 3 && aim < all->aim_count) all->aims[aim] = random_aim(&random, aim);
            for (uint32_t i = 0; change == 4 && i < all->squad_count; i++) {
                if (all->squads[i].aim == aim) all->squads[i].aim = NONE;
            }
            if (change == 5 && all->bot_count) all->bots[bot].plea = PLEA_ANYWHERE;
            uint32_t own = all->bots[bot].squad, moved = allot(all);
            if (change == 5 && moved) assert_true(moved == 2 && all->bots[bot].squad != own);
            forget_removed_squads(all);
            check_that_nothing_moves(all, &random);
        }
    }
}

TEST(a_newcomer_moves_nobody_unless_a_squad_is_made_for_him) {
    uint32_t quiet = 0;
    for (uint64_t seed = 1; seed <= ROUNDS(100); seed++) {
        uint64_t random = seed;
        allotment_t *all = open_allotment(&random);
        while (all->bot_count < BOTS) {
            add_bot(all, &random);
            uint32_t moved = allot(all), changed = 0, short_of_bots = 0;
            for (uint32_t i = 0; i < all->squad_count; i++) {
                changed += all->squads[i].change != SQUAD_KEPT;
                short_of_bots += all->squads[i].aim != NONE && all->aims[all->squads[i].aim].smallest < all->smallest;
            }
            if (!changed && !short_of_bots) assert_in_range(moved, 0, all->smallest - 1);
            quiet += !moved;
            forget_removed_squads(all);
        }
    }
    assert_true(quiet > ROUNDS(100) * BOTS / 2);
}

// ---- Placing, by trying every pair each time

static float plain_cost(const allotment_t *all, const uint32_t *squads, uint32_t bot, uint32_t squad, uint32_t *size) {
    wits_vec3 sum = {0};
    uint32_t alike = *size = 0;
    for (uint32_t i = 0; i < all->bot_count; i++) {
        if (squads[i] != squad) continue;
        sum = vec3_add(sum, all->bots[i].position);
        alike += all->bots[i].kind == all->bots[bot].kind;
        ++*size;
    }
    wits_vec3 center = *size ? vec3_scale(sum, 1 / (float)*size) : all->aims[all->squads[squad].aim].place;
    return vec3_length(vec3_subtract(center, all->bots[bot].position)) + all->mix_cost * (float)alike;
}

TEST(free_bots_go_cheapest_pair_first) {
    for (uint64_t seed = 1; seed <= ROUNDS(60); seed++) {
        uint64_t random = seed;
        allotment_t *all = open_allotment(&random);
        uint32_t squads[BOTS], size;
        all->smallest = all->largest = 4;
        for (uint32_t i = 0; i < all->aim_count; i++) all->aims[i] = (aim_t){anywhere(&random), 1, 4, 4, .serial = i};
        while (all->bot_count < 24) add_bot(all, &random);
        allot(all);
        memset(squads, 0xff, sizeof squads);
        for (uint32_t placed = 0; placed < all->bot_count; placed++) {
            uint32_t best = 0;
            float least = INFINITY;
            for (uint32_t pair = 0; pair < all->bot_count * all->squad_count; pair++) {
                uint32_t bot = pair / all->squad_count;
                float cost = plain_cost(all, squads, bot, pair % all->squad_count, &size);
                if (squads[bot] == NONE && size < 4 && cost < least) least = cost, best = pair;
            }
            squads[best / all->squad_count] = best % all->squad_count;
        }
        for (uint32_t i = 0; i < all->bot_count; i++) assert_int_equal(all->bots[i].squad, squads[i]);
    }
}

TEST(a_human_is_not_made_a_lone_guard_however_near_the_post_is) {
    for (uint64_t seed = 1; seed <= ROUNDS(40); seed++) {
        static allotment_t all;
        uint64_t random = seed;
        all = (allotment_t){2, 4, .aim_count = 2};
        all.aims[0] = (aim_t){anywhere(&random), 1, .most = BOTS};
        all.aims[1] = (aim_t){anywhere(&random), 1, 1, 1, .serial = 1};
        for (uint32_t count = 3 + pick(&random, 8); count--;) add_bot(&all, &random);
        allotted_bot_t *human = &all.bots[pick(&random, all.bot_count)];
        human->is_human = true;
        human->position = all.aims[1].place;
        allot(&all);
        assert_true(size_of(&all, human->squad) > 1);
    }
}

TEST(the_spread_scales_from_one_bot_up) {
    static const uint32_t expected[][4] = {{1, 1, 0, 0}, {2, 2, 0, 0}, {3, 3, 0, 0},  {4, 2, 2, 0},
                                           {5, 3, 2, 0}, {8, 5, 3, 0}, {12, 6, 4, 2}, {18, 9, 6, 3}};
    static allotment_t all = {2, 4, .aim_count = 3};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        all.bot_count = expected[i][0];
        for (uint32_t k = 0; k < 3; k++) all.aims[k] = (aim_t){.weight = (float)(3 - k), .most = BOTS};
        wits_spread_bots(&all);
        for (uint32_t k = 0; k < 3; k++) assert_int_equal(all.aims[k].ideal, expected[i][k + 1]);
    }
}

RUN_TESTS(CASE(every_bot_is_placed_as_promised_and_stays_until_there_is_cause),
          CASE(a_newcomer_moves_nobody_unless_a_squad_is_made_for_him), CASE(free_bots_go_cheapest_pair_first),
          CASE(a_human_is_not_made_a_lone_guard_however_near_the_post_is), CASE(the_spread_scales_from_one_bot_up))
