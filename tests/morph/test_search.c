// A genetic search over handlers, driven by the game through the public API alone.
//
// A runner meets obstacles in a seeded order, and has a handler for each kind. Only the game knows which move clears
// which, and all that it tells the search is how many each runner cleared.
#include "support/game.h"
#include "wits/handlers.h"

enum { GENES = 8, MOVES = 6, RUNNERS = 32, OBSTACLES = 40, GENERATIONS = 30 };

typedef struct search_t {
    wits_program *program;
    wits_world *world;
    wits_agent runners[RUNNERS];
    uint32_t genes[GENES][RUNNERS], scores[RUNNERS], right_moves[GENES];
    uint64_t random;
} search_t;

static wits_program *compile_runner(void) {
    text_t source = {0};
    append(&source, "fact obstacle: int; action try(move: int) instant; character runner { runs run }\n");
    for (int move = 0; move < MOVES; move++) append(&source, "behavior move%d { try(%d) }\n", move, move);
    for (int gene = 0; gene < GENES; gene++) {
        append(&source, "handler at%d {", gene);
        for (int move = 0; move < MOVES; move++) append(&source, " move%d,", move);
        append(&source, " }\n");
    }
    append(&source, "behavior run { selector {\n");
    for (int gene = 0; gene < GENES; gene++) append(&source, "at%d() when obstacle == %d\n", gene, gene);
    append(&source, "} }");
    wits_program *program = compile_text(source.bytes);
    clear(&source);
    return program;
}

// Returns the mean score.
static double race(search_t *search) {
    wits_handler handler = {.size = sizeof handler};
    for (uint32_t gene = 0; wits_get_handler(search->program, gene, &handler) == WITS_OK; gene++)
        assert_ok(wits_swap_handler(search->world, handler.id, search->runners, search->genes[gene], RUNNERS));
    memset(search->scores, 0, sizeof search->scores);
    uint32_t total = 0;
    for (int step = 0; step < OBSTACLES; step++) {
        int32_t obstacles[RUNNERS], kind = (int32_t)pick(&search->random, GENES);
        for (int i = 0; i < RUNNERS; i++) obstacles[i] = kind;
        assert_ok(wits_set_ints(search->world, id_of(search->program, WITS_KIND_FACT, "obstacle"), search->runners,
                                obstacles, RUNNERS));
        assert_ok(wits_step(search->world, WITS_SECOND));
        wits_request request;
        while (wits_read_requests(search->world, &request, sizeof request, 1)) {
            bool clears = request.arguments[0].integer == search->right_moves[kind];
            search->scores[request.entity - 1] += clears;
            total += clears;
        }
    }
    return (double)total / RUNNERS;
}

static uint32_t choose_parent(search_t *search) {
    uint32_t best = pick(&search->random, RUNNERS);
    for (int round = 0; round < 2; round++) {
        uint32_t rival = pick(&search->random, RUNNERS);
        if (search->scores[rival] > search->scores[best]) best = rival;
    }
    return best;
}

static void breed(search_t *search) {
    uint32_t children[GENES][RUNNERS];
    for (int child = 0; child < RUNNERS; child++) {
        uint32_t parents[2];
        for (int i = 0; i < 2; i++) parents[i] = choose_parent(search);
        for (int gene = 0; gene < GENES; gene++) {
            bool mutates = !pick(&search->random, 25);
            children[gene][child] =
                mutates ? pick(&search->random, MOVES) : search->genes[gene][parents[pick(&search->random, 2)]];
        }
    }
    memcpy(search->genes, children, sizeof children);
}

TEST(a_population_learns_which_move_clears_which_obstacle) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        search_t search = {.program = compile_runner(), .random = seed};
        search.world = make_world(search.program, 0, NULL);
        wits_entity entities[RUNNERS];
        for (uint32_t i = 0; i < RUNNERS; i++) entities[i] = i + 1;
        assert_ok(wits_spawn(search.world, id_of(search.program, WITS_KIND_CHARACTER, "runner"), entities,
                             search.runners, RUNNERS));
        for (int gene = 0; gene < GENES; gene++) {
            search.right_moves[gene] = pick(&search.random, MOVES);
            for (int i = 0; i < RUNNERS; i++) search.genes[gene][i] = pick(&search.random, MOVES);
        }
        double first = race(&search), last = 0;
        for (int generation = 0; generation < GENERATIONS; generation++) {
            breed(&search);
            last = race(&search);
        }
        print_message("seed %d: from %.1f to %.1f of %d\n", (int)seed, first, last, OBSTACLES);
        assert_true(first < 0.3 * OBSTACLES && last > 0.85 * OBSTACLES);
        wits_world_destroy(search.world);
        wits_program_destroy(search.program);
    }
}

RUN_TESTS(CASE(a_population_learns_which_move_clears_which_obstacle))
