// The planner of alternatives on random domains, against a search of every state.
#include "support/game.h"
#include "wits/slices.h"

#define TICK (WITS_SECOND / 20)

// A domain has some flags, and a purse that never holds more than PURSE coins.
enum { FLAGS = 7, PURSE = 6, MOVES = 14, STATES = (PURSE + 1) << FLAGS, NO_PLAN = 1 << 20 };

typedef struct move_t {
    uint32_t needs_set, needs_clear, sets, clears, cost;
    int coins;
} move_t;

typedef struct domain_t {
    move_t moves[MOVES], goal;
    uint32_t flags;
    int coins;
    bool is_padded; // with so many ways to get ready that the search turns to recipes at once
} domain_t;

static uint32_t some_flags(uint64_t *random, uint32_t most) {
    uint32_t flags = 0;
    for (uint32_t count = pick(random, most + 1); count; count--) flags |= 1u << pick(random, FLAGS);
    return flags;
}

static domain_t make_domain(uint64_t *random) {
    domain_t domain = {.flags = some_flags(random, 2)};
    domain.coins = (int)pick(random, 3);
    for (uint32_t i = 0; i < MOVES; i++) {
        move_t *move = &domain.moves[i];
        move->needs_set = some_flags(random, 2);
        move->needs_clear = some_flags(random, 1) & ~move->needs_set;
        move->sets = 1u << pick(random, FLAGS);
        move->sets |= some_flags(random, 1);
        move->clears = some_flags(random, 2) & ~move->sets;
        move->cost = 1 + pick(random, 9);
        move->coins = pick(random, 3) ? 0 : (int)pick(random, 6) - 2;
    }
    domain.goal.needs_set = 1u << pick(random, FLAGS);
    domain.goal.needs_set |= some_flags(random, 4);
    domain.goal.needs_clear = some_flags(random, 1) & ~domain.goal.needs_set;
    domain.goal.coins = -(int)pick(random, 3);
    return domain;
}

static bool allows(const move_t *move, uint32_t flags, int coins) {
    return (flags & move->needs_set) == move->needs_set && !(flags & move->needs_clear) && coins + move->coins >= 0 &&
           coins + move->coins <= PURSE;
}

// Forwards, by relaxing every move of every state until nothing improves.
static uint32_t least_cost(const domain_t *domain) {
    uint32_t costs[STATES], best = NO_PLAN;
    for (uint32_t i = 0; i < STATES; i++) costs[i] = NO_PLAN;
    costs[(uint32_t)domain->coins << FLAGS | domain->flags] = 0;
    for (bool has_improved = true; has_improved;) {
        has_improved = false;
        for (uint32_t state = 0; state < STATES; state++) {
            uint32_t flags = state % (1 << FLAGS);
            int coins = (int)(state >> FLAGS);
            if (allows(&domain->goal, flags, coins)) best = MIN(best, costs[state]);
            for (const move_t *move = domain->moves; costs[state] < NO_PLAN && move < domain->moves + MOVES; move++) {
                if (!allows(move, flags, coins)) continue;
                uint32_t next = (uint32_t)(coins + move->coins) << FLAGS | (flags & ~move->clears) | move->sets;
                has_improved |= costs[state] + move->cost < costs[next];
                costs[next] = MIN(costs[next], costs[state] + move->cost);
            }
        }
    }
    return best;
}

static void append_flags(text_t *text, const char *words, uint32_t flags) {
    for (; flags; flags &= flags - 1) append(text, "%s f%u; ", words, lowest_bit(flags));
}

// The abilities are declared in the order of the multiples of `stride`.
static wits_program *compile_domain(const domain_t *domain, uint32_t stride) {
    text_t text = {0};
    append(&text, "action act(move: int)\nmemory coins: int = %d\n", domain->coins);
    for (uint32_t i = 0; i < FLAGS; i++)
        append(&text, "memory f%u: bool = %s\n", i, domain->flags >> i & 1 ? "true" : "false");
    for (uint32_t i = 1; i <= MOVES; i++) {
        uint32_t number = i * stride % MOVES;
        const move_t *move = &domain->moves[number];
        append(&text, "ability move%u { ", number);
        append_flags(&text, "needs", move->needs_set);
        append_flags(&text, "needs not", move->needs_clear);
        append_flags(&text, "makes", move->sets);
        append_flags(&text, "makes not", move->clears);
        if (move->coins < 0) append(&text, "needs coins > %d; makes coins -= %d; ", -move->coins - 1, -move->coins);
        if (move->coins > 0) append(&text, "needs coins <= %d; makes coins += %d; ", PURSE - move->coins, move->coins);
        append(&text, "cost %u; do act(%u) }\n", move->cost, number);
    }
    append(&text, "memory ready: bool = %s\nderived eight = [0, 1, 2, 3, 4, 5, 6, 7]\n",
           domain->is_padded ? "false" : "true");
    for (uint32_t i = 0; domain->is_padded && i < 9; i++)
        append(&text, "ability pad%u for a in eight, b in eight { makes ready; cost 1 + a + b; do succeed }\n", i);
    append(&text, "goal end { wants ready; ");
    append_flags(&text, "wants", domain->goal.needs_set);
    append_flags(&text, "wants not", domain->goal.needs_clear);
    append(&text, "wants coins >= %d }\ncharacter solver { runs pursue_goals }\n", -domain->goal.coins);
    wits_program *program = compile_text(text_in(&text));
    clear(&text);
    return program;
}

typedef enum manner_t { PLAINLY, SLEEPLESS, SLICED, SLICED_AND_SAVED, SLICED_AND_RESTORED } manner_t;

typedef struct solution_t {
    uint32_t cost, length, slices;
    uint64_t moves, hashes; // of them all, in order
} solution_t;

static wits_world *open_world(const wits_program *program, manner_t manner) {
    wits_world *world = make_world(program, manner == SLEEPLESS ? WITS_WORLD_NO_SLEEP : 0, NULL);
    if (manner >= SLICED) assert_ok(wits_set_budget(world, &(wits_budget){sizeof(wits_budget), 200, .quota = 24}));
    return world;
}

static wits_world *carry_over(wits_world *world, const wits_program *program, manner_t manner) {
    wits_world *next = open_world(program, manner);
    if (manner == SLICED_AND_SAVED) {
        text_t save = save_of(world);
        assert_ok(wits_load(next, save.bytes, save.length, NULL));
        requests_text(next, program, NULL);
        clear(&save);
    } else {
        wits_snapshot *snapshot = NULL;
        assert_ok(wits_snapshot_take(world, &snapshot));
        assert_ok(wits_snapshot_restore(next, snapshot));
        wits_snapshot_destroy(snapshot);
    }
    wits_world_destroy(world);
    return next;
}

// The test keeps the state for itself, so it sees any move that is not allowed.
static solution_t solve(const domain_t *domain, const wits_program *program, manner_t manner) {
    wits_world *world = open_world(program, manner);
    spawn_one(world, program, "solver");
    solution_t solution = {0};
    uint32_t flags = domain->flags;
    int coins = domain->coins;
    for (uint32_t quiet = 0; quiet < 8; quiet++) {
        assert_ok(wits_step(world, TICK));
        wits_spent spent = {.size = sizeof spent};
        assert_ok(wits_get_spent(world, &spent));
        solution.slices += spent.slices;
        if (spent.slices) quiet = 0;
        for (wits_request request; wits_read_requests(world, &request, sizeof request, 1); quiet = 0) {
            assert_int_equal(request.kind, WITS_REQUEST_START);
            const move_t *move = &domain->moves[request.arguments[0].integer];
            assert_true(allows(move, flags, coins) && ++solution.length < 100);
            flags = (flags & ~move->clears) | move->sets;
            coins += move->coins;
            solution.cost += move->cost;
            solution.moves = hash_word(solution.moves, (uint64_t)(move - domain->moves));
            assert_ok(wits_finish(world, request.ticket, WITS_SUCCESS));
        }
        solution.hashes = hash_word(solution.hashes, hash_of(world));
        if (manner > SLICED) world = carry_over(world, program, manner);
    }
    wits_world_destroy(world);
    if (!solution.length && !allows(&domain->goal, flags, coins)) solution.cost = NO_PLAN;
    assert_true(solution.cost == NO_PLAN || allows(&domain->goal, flags, coins));
    return solution;
}

TEST(the_cheapest_plan_wins_in_any_order_of_declaration) {
    uint32_t long_plans = 0, hopeless = 0;
    for (uint64_t seed = 0; seed < ROUNDS(300); seed++) {
        uint64_t random = seed;
        domain_t domain = make_domain(&random);
        wits_program *program = compile_domain(&domain, 1), *shuffled = compile_domain(&domain, 9);
        solution_t solution = solve(&domain, program, PLAINLY);
        uint32_t least = least_cost(&domain);
        require(solution.cost == least, "seed %u: it cost %u, not %u", (uint32_t)seed, solution.cost, least);
        assert_true(solve(&domain, shuffled, PLAINLY).moves == solution.moves);
        long_plans += solution.length >= 4;
        hopeless += least == NO_PLAN;
        wits_program_destroy(program);
        wits_program_destroy(shuffled);
    }
    assert_true(long_plans > ROUNDS(300) / 10 && hopeless > ROUNDS(300) / 20);
}

TEST(recipes_never_hide_the_cheapest_plan) {
    for (uint64_t seed = 2000; seed < 2000 + ROUNDS(30); seed++) {
        uint64_t random = seed;
        domain_t domain = make_domain(&random);
        domain.is_padded = true;
        wits_program *program = compile_domain(&domain, 1);
        uint32_t cost = solve(&domain, program, PLAINLY).cost, least = least_cost(&domain);
        require(cost == least, "seed %u: it cost %u, not %u", (uint32_t)seed, cost, least);
        wits_program_destroy(program);
    }
}

TEST(sleep_slices_saves_and_snapshots_change_nothing) {
    uint32_t slices = 0;
    for (uint64_t seed = 1000; seed < 1000 + ROUNDS(24); seed++) {
        uint64_t random = seed;
        domain_t domain = make_domain(&random);
        domain.is_padded = seed == 1001 || seed == 1002;
        wits_program *program = compile_domain(&domain, 1);
        solution_t plain = solve(&domain, program, PLAINLY), sliced = solve(&domain, program, SLICED);
        assert_true(solve(&domain, program, SLEEPLESS).hashes == plain.hashes);
        assert_true(sliced.moves == plain.moves);
        assert_true(solve(&domain, program, SLICED_AND_SAVED).hashes == sliced.hashes);
        assert_true(solve(&domain, program, SLICED_AND_RESTORED).hashes == sliced.hashes);
        slices += sliced.slices;
        wits_program_destroy(program);
    }
    assert_true(slices > ROUNDS(24));
}

RUN_TESTS(CASE(the_cheapest_plan_wins_in_any_order_of_declaration), CASE(recipes_never_hide_the_cheapest_plan),
          CASE(sleep_slices_saves_and_snapshots_change_nothing))
