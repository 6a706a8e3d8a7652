// Random changes to the rows of many agents, against nested loops over arrays; and the same play with no sleep, on
// threads, under a budget, and through snapshots and saves.
#include "support/game.h"
#include "wits/chain.h"
#include "wits/relations.h"
#include "wits/slices.h"

static const char source[] =
    "relation link(from: int, to: int)\n"
    "relation worth(place: int, value: int)\n"
    "relation shut(place: int, why: int, since: int)\n"
    "relation hop(from: int, to: int)\n"
    "relation prize(from: int, value: int)\n"
    "fact least: int; fact p: int; fact q: int; memory order: int\n"
    "action visit(place: int); action admire(value: int)\n"
    "daemon hops {\n"
    "  for each link(x, y), link(y, z), not shut(z, _, _) by z - x where x != z and z >= least { add hop(x, z) }\n"
    "}\n"
    "daemon prizes every 100ms { for best hop(x, z), worth(z, v) by v { add prize(x, v) when v > 0 } }\n"
    "behavior live { priority {\n"
    "  sequence when order == 1 { add shut(p, q, 0); set order = 0 }\n"
    "  sequence when order == 2 { remove shut(_, q, _); set order = 0 }\n"
    "  sequence when order == 3 { clear shut; set order = 0 }\n"
    "  sequence when order == 4 { for each link(p, y) { add shut(y, q, p) }; set order = 0 }\n"
    "  for first hop(p, z) { visit(z) while hop(p, z) }\n"
    "  for first prize(_, v) where shut.count < 2 { admire(v) while prize(_, v) }\n"
    "  wait\n"
    "} }\n"
    "character walker { runs live }\n";

enum { AGENTS = 600, PLACES = 5, MOST_ROWS = 160, STEP = 25000, STEPS = 60 };

typedef struct set_t {
    int rows[MOST_ROWS][3];
    uint32_t count;
} set_t;

typedef struct model_t {
    set_t link, worth, shut, hop, prize;
    int least, p, q, order, quiet_for;
} model_t;

static void add_row(set_t *set, int a, int b, int c) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->rows[i][0] == a && set->rows[i][1] == b && set->rows[i][2] == c) return;
    }
    memcpy(set->rows[set->count++], (int[]){a, b, c}, sizeof *set->rows);
}

static void run_daemons(model_t *model) {
    model->hop.count = model->prize.count = 0;
    for (int key = PLACES; key >= -PLACES; key--) {
        for (uint32_t i = 0; i < model->link.count * model->link.count; i++) {
            const int *a = model->link.rows[i / model->link.count], *b = model->link.rows[i % model->link.count];
            bool fits = a[1] == b[0] && a[0] != b[1] && b[1] >= model->least && b[1] - a[0] == key;
            for (uint32_t k = 0; k < model->shut.count; k++) fits &= model->shut.rows[k][0] != b[1];
            if (fits) add_row(&model->hop, a[0], b[1], 0);
        }
    }
    int best = 0, from = 0;
    for (uint32_t i = 0; i < model->hop.count * model->worth.count; i++) {
        const int *hop = model->hop.rows[i / model->worth.count], *worth = model->worth.rows[i % model->worth.count];
        if (hop[1] == worth[0] && worth[1] > best) best = worth[1], from = hop[0];
    }
    if (best) add_row(&model->prize, from, best, 0);
}

static void obey(model_t *model) {
    set_t before = model->shut;
    if (model->order == 1) add_row(&model->shut, model->p, model->q, 0);
    if (model->order == 2 || model->order == 3) model->shut.count = 0;
    for (uint32_t i = 0; model->order == 2 && i < before.count; i++) {
        if (before.rows[i][1] != model->q)
            add_row(&model->shut, before.rows[i][0], before.rows[i][1], before.rows[i][2]);
    }
    for (uint32_t i = 0; model->order == 4 && i < model->link.count; i++) {
        if (model->link.rows[i][0] == model->p) add_row(&model->shut, model->link.rows[i][1], model->q, model->p);
    }
    model->order = 0;
}

// ---- The same in a world

typedef struct play_t {
    const wits_program *program;
    wits_world *world;
    wits_agent agents[AGENTS];
    model_t models[AGENTS];
    uint64_t random;
} play_t;

static void give_rows(play_t *play, uint32_t agent, const char *name, set_t *set) {
    wits_value values[2 * 12];
    uint32_t count = pick(&play->random, 13);
    set->count = 0;
    for (size_t i = 0; i < count; i++) {
        int a = (int)pick(&play->random, PLACES), b = (int)pick(&play->random, PLACES);
        add_row(set, a, b, 0);
        values[2 * i] = *INT_VALUE(a);
        values[2 * i + 1] = *INT_VALUE(b);
    }
    assert_ok(wits_set_rows(play->world, id_of(play->program, WITS_KIND_RELATION, name), &play->agents[agent], &count,
                            1, values));
}

static void give_number(play_t *play, uint32_t agent, wits_kind kind, const char *name, int *number) {
    *number = (int)pick(&play->random, PLACES);
    assert_ok(wits_set(play->world, id_of(play->program, kind, name), play->agents[agent], INT_VALUE(*number)));
}

static void meddle(play_t *play, uint32_t agent) {
    model_t *model = &play->models[agent];
    uint32_t choice = pick(&play->random, 24);
    model->quiet_for = choice < 7 ? 0 : model->quiet_for + 1;
    if (choice < 2) give_rows(play, agent, "link", &model->link);
    if (choice == 2) give_rows(play, agent, "worth", &model->worth);
    if (choice == 3) give_number(play, agent, WITS_KIND_FACT, "least", &model->least);
    if (choice == 4 || choice == 5) give_number(play, agent, WITS_KIND_MEMORY, "order", &model->order);
    if (choice == 5) give_number(play, agent, WITS_KIND_FACT, "p", &model->p);
    if (choice == 6) give_number(play, agent, WITS_KIND_FACT, "q", &model->q);
}

static uint32_t expect_rows(play_t *play, uint32_t agent, const char *name, uint32_t columns, const set_t *set) {
    static wits_value values[3 * MOST_ROWS];
    uint32_t count;
    assert_ok(wits_get_rows(play->world, id_of(play->program, WITS_KIND_RELATION, name), play->agents[agent], values,
                            MOST_ROWS, &count));
    require(count == set->count, "agent %u has %u rows of %s, not %u", agent, count, name, set->count);
    for (uint32_t i = 0; i < count * columns; i++)
        require(values[i].integer == set->rows[i / columns][i % columns], "agent %u, %s, row %u", agent, name,
                i / columns);
    return count;
}

// Returns how many prizes it saw.
static uint32_t check(play_t *play, uint32_t agent) {
    model_t *model = &play->models[agent];
    run_daemons(model);
    obey(model);
    expect_rows(play, agent, "hop", 2, &model->hop);
    expect_rows(play, agent, "shut", 3, &model->shut);
    return model->quiet_for > 4 ? expect_rows(play, agent, "prize", 2, &model->prize) : 0;
}

typedef struct variant_t {
    uint32_t flags, threads, budget;
    bool checks, travels;
} variant_t;

// To another world and back, one way or the other.
static void travel(play_t *play, uint32_t step) {
    wits_world *other = make_world(play->program, 0, NULL);
    wits_snapshot *snapshot = NULL;
    text_t save = {0};
    if (step % 2) {
        assert_ok(wits_snapshot_take(play->world, &snapshot));
        assert_ok(wits_snapshot_restore(other, snapshot));
    } else {
        save = save_of(play->world);
        assert_ok(wits_load(other, save.bytes, save.length, NULL));
        assert_string_equal(wits_load_report(other), "");
        requests_text(other, play->program, NULL);
    }
    wits_snapshot_destroy(snapshot);
    clear(&save);
    wits_world_destroy(play->world);
    play->world = other;
}

// Returns a hash of every step's state and requests.
static uint64_t play_through(const wits_program *program, uint64_t seed, variant_t variant) {
    static play_t play;
    wits_pool *pool = NULL;
    if (variant.threads) assert_ok(wits_pool_create(variant.threads, NULL, &pool));
    memset(&play, 0, sizeof play);
    play.program = program;
    play.world = make_world(program, variant.flags, wits_pool_jobs(pool));
    play.random = seed;
    if (variant.budget)
        assert_ok(wits_set_budget(play.world, &(wits_budget){sizeof(wits_budget), .work = variant.budget}));
    assert_ok(wits_spawn(play.world, id_of(program, WITS_KIND_CHARACTER, "walker"), NULL, play.agents, AGENTS));
    uint64_t hash = 0;
    uint32_t prizes = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        for (uint32_t i = 0; i < AGENTS; i++) meddle(&play, i);
        if (variant.travels && step % 13 == 5) travel(&play, step);
        hash = hash_text(hash, step_text(play.world, program, STEP, NULL));
        hash = hash_word(hash, hash_of(play.world));
        for (uint32_t i = 0; variant.checks && i < AGENTS; i++) prizes += check(&play, i);
    }
    require(!variant.checks || prizes > 500, "only %u prizes were checked", prizes);
    wits_world_destroy(play.world);
    wits_pool_destroy(pool);
    return hash;
}

TEST(rows_follow_the_model_however_the_world_is_run) {
    wits_program *program = compile_text(source);
    uint64_t hash = play_through(program, 1, (variant_t){.checks = true});
    assert_int_equal(play_through(program, 1, (variant_t){.flags = WITS_WORLD_NO_SLEEP}), hash);
    assert_int_equal(play_through(program, 1, (variant_t){.threads = 3}), hash);
    assert_int_equal(play_through(program, 1, (variant_t){.travels = true}), hash);
    wits_program_destroy(program);
}

TEST(a_budget_falls_the_same_way_with_and_without_sleep) {
    wits_program *program = compile_text(source);
    uint64_t hash = play_through(program, 2, (variant_t){.budget = 150});
    assert_int_equal(play_through(program, 2, (variant_t){WITS_WORLD_NO_SLEEP, 3, .budget = 150}), hash);
    assert_int_not_equal(play_through(program, 2, (variant_t){0}), hash);
    wits_program_destroy(program);
}

// ---- Whatever a daemon can read. With sleeping off it never skips a run.

static const char watchers[] =
    "faction reds { hostile blues }; faction blues { hostile reds }\n"
    "fact hp: int; memory marked: bool per prop; memory merit: int per member\n"
    "sense sight { range = 8; notice_after = 50ms; shows hp }\n"
    "params taste { reach: float = 5 }\n"
    "relation foe(who: prop, hp: int, marked: bool); relation close(who: prop); relation faded(who: prop)\n"
    "relation fit(who: member, merit: int)\n"
    "daemon news { for each p in props where p.hostile and p.visible { add foe(p, p.hp, p.marked) } }\n"
    "daemon motion { for each p in props where p.distance < taste.reach { add close(p) } }\n"
    "daemon ages every 50ms { for each p in props where p.age > 300ms { add faded(p) } }\n"
    "daemon muster { for each m in members by m.hp where m.hp > 1 { add fit(m, m.merit) } }\n"
    "action hit(who: prop); action mourn(); action praise(merit: int)\n"
    "behavior fight { priority {\n"
    "  for first foe(p, 0, false) { set p.marked = true }\n"
    "  for best foe(p, h, _), close(p) by -h { hit(p) while close(p) and foe(p, h, _) }\n"
    "  mourn() while faded.count > 1\n"
    "  wait\n"
    "} }\n"
    "behavior lead { for first fit(m, merit_now) {\n"
    "  set m.merit += 1; praise(merit_now) timeout 200ms } }\n"
    "character red { runs fight; faction = reds }; character blue : red { faction = blues }\n"
    "dispatcher boss { leads red; runs lead }\n";

static uint64_t watch(const wits_program *program, uint64_t random, uint32_t flags, text_t *requests) {
    wits_world *world = make_world(program, flags, NULL);
    wits_agent boss = spawn_one(world, program, "boss"), agents[12];
    for (uint32_t i = 0; i < COUNT_OF(agents); i++) {
        wits_id character = id_of(program, WITS_KIND_CHARACTER, i % 2 ? "red" : "blue");
        assert_ok(wits_spawn(world, character, &(wits_entity){i + 1}, &agents[i], 1));
    }
    uint64_t hash = 0;
    for (uint32_t step = 0; step < 300; step++) {
        wits_agent agent = agents[pick(&random, COUNT_OF(agents))];
        uint32_t choice = pick(&random, 12);
        wits_value place = {WITS_TYPE_VEC3, .vector = {between(&random, 0, 16), 0, between(&random, 0, 16)}};
        if (choice < 3) assert_ok(wits_set(world, id_of(program, WITS_KIND_FACT, "position"), agent, &place));
        if (choice == 3 || choice == 4)
            assert_ok(wits_set(world, id_of(program, WITS_KIND_FACT, "hp"), agent, INT_VALUE(pick(&random, 4))));
        if (choice == 5)
            assert_ok(wits_set(world, id_of(program, WITS_KIND_PARAMETER, "taste.reach"), agent,
                               FLOAT_VALUE(place.vector.x)));
        if (choice == 6 && wits_withdraw(world, agent, boss)) assert_ok(wits_join(world, agent, boss));
        append(requests, "%s\n", step_text(world, program, STEP, NULL));
        hash = hash_word(hash, hash_of(world));
    }
    wits_world_destroy(world);
    return hash;
}

TEST(skipping_a_daemon_never_changes_its_rows) {
    wits_program *program = compile_text(watchers);
    text_t asleep = {0}, awake = {0};
    for (uint64_t seed = 1; seed <= ROUNDS(12); seed++)
        assert_int_equal(watch(program, seed, 0, &asleep), watch(program, seed, WITS_WORLD_NO_SLEEP, &awake));
    assert_string_equal(text_in(&asleep), text_in(&awake));
    assert_true(strstr(asleep.bytes, "cancel hit") && strstr(asleep.bytes, "mourn") &&
                strstr(asleep.bytes, "praise(2)"));
    clear(&asleep);
    clear(&awake);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(skipping_a_daemon_never_changes_its_rows), CASE(rows_follow_the_model_however_the_world_is_run),
          CASE(a_budget_falls_the_same_way_with_and_without_sleep))
