// Tactics under random changes of mind, deaths, migrations and think rates; and casting against brute force.
#include "tactics/troop.h"
#include "team/tactics/protocol.h"
#include "wits/slices.h"

// ---- Casting

// Whether the candidates from `next` on can give each role the heads that it `lacks`.
static bool can_be_cast(const offer_t *offers, uint32_t next, uint32_t count, uint32_t *lacks) {
    if (next == count) return !(lacks[0] | lacks[1] | lacks[2]);
    bool can = can_be_cast(offers, next + 1, count, lacks);
    for (uint32_t role = 0; role < 3 && !can; role++) {
        if (!lacks[role] || !(offers[next].fit_for >> role & 1)) continue;
        lacks[role]--;
        can = can_be_cast(offers, next + 1, count, lacks);
        lacks[role]++;
    }
    return can;
}

TEST(a_cast_is_found_whenever_there_is_one) {
    uint64_t random = 1;
    uint32_t found = 0;
    for (uint32_t round = 0; round < 5000; round++) {
        tactic_t tactic = {.role_count = 3};
        offer_t offers[6] = {0};
        const offer_t *pointers[6];
        uint32_t roles[6], lacks[3], heads[3] = {0}, count = 1 + pick(&random, 6);
        for (uint32_t role = 0; role < 3; role++) {
            lacks[role] = pick(&random, 3);
            tactic.roles[role] = (role_t){"", .least = lacks[role], .most = lacks[role] + pick(&random, 2)};
        }
        for (uint32_t i = 0; i < count; i++) {
            offers[i].fit_for = 1 + pick(&random, 7);
            for (uint32_t role = 0; role < 3; role++) offers[i].fitness[role] = between(&random, 0, 1);
            pointers[i] = &offers[i];
            roles[i] = NONE;
        }
        bool is_cast = wits_cast_roles(&tactic, pointers, roles, count);
        assert_int_equal(is_cast, can_be_cast(offers, 0, count, lacks));
        if (!is_cast) continue;
        found++;
        for (uint32_t i = 0; i < count; i++) {
            if (roles[i] == NONE) continue;
            assert_true(offers[i].fit_for >> roles[i] & 1);
            heads[roles[i]]++;
        }
        for (uint32_t role = 0; role < 3; role++) {
            assert_in_range(heads[role], tactic.roles[role].least, tactic.roles[role].most);
            for (uint32_t i = 0; i < count && heads[role] < tactic.roles[role].most; i++)
                assert_false(roles[i] == NONE && offers[i].fit_for >> role & 1);
        }
    }
    assert_in_range(found, 1000, 4000);
}

// ---- Whole worlds

// With `mood` 2 the call is reached once and then passed over, which must end the candidacy of one who sleeps too.
static const char source[] =
    "fact foe: int; fact skill: int; fact mood: int; memory target: int\n"
    "action idle(); action flee(); action lure(at: int); action bite(at: int); action stroll()\n"
    "tactic pincer(at: int) {\n"
    "  role bait 1 prefer skill { repeat { lure(at); meet { repeat { force success { lure(at) } } } } }\n"
    "  role jaw 1 to 2 { repeat { bite(at); meet { repeat { force success { bite(at) } } } } }\n"
    "}\n"
    "tactic walk { gather 0s; role walker 2 to 3 when skill > 1 { stroll() } }\n"
    "behavior mind { priority {\n"
    "  flee() while mood == 1\n"
    "  sequence while mood == 2 { priority { once: pincer(foe); wait 300ms }; wait }\n"
    "  pincer(foe) while foe > 0 and (target == foe)\n"
    "  set target = foe when target != foe\n"
    "  walk() while mood == 3\n"
    "  idle()\n"
    "} }\n"
    "dispatcher boss { leads soldier; manages tactics }\n"
    "character soldier { runs mind }\n"
    "object bystander\n";

enum { SOLDIERS = 12, FOES = 3, CALM = 70 };

typedef struct mind_t {
    uint32_t foe, mood;
} mind_t;

// Bystanders spread the soldiers over blocks, and so over threads.
static void replace_soldier(troop_t *troop, uint32_t soldier, uint64_t *random) {
    wits_agent bystanders[20];
    kill_soldier(troop, soldier);
    assert_ok(wits_spawn(troop->world, id_of(troop->program, WITS_KIND_CHARACTER, "bystander"), NULL, bystanders,
                         COUNT_OF(bystanders)));
    enlist(troop, soldier, pick(random, BOSSES));
}

static void stir(troop_t *troop, mind_t *minds, uint64_t *random) {
    uint32_t i = pick(random, SOLDIERS), event = pick(random, 24);
    soldier_t *soldier = &troop->soldiers[i];
    if (event < 6) set_fact(troop, i, "foe", (int32_t)(minds[i].foe = pick(random, FOES)));
    if (event == 6 || event == 7) set_fact(troop, i, "mood", (int32_t)(minds[i].mood = pick(random, 6)));
    if (event == 8 || event == 9) set_fact(troop, i, "skill", (int32_t)pick(random, 5));
    if (event == 10) move_soldier(troop, i, pick(random, 4) ? pick(random, BOSSES) : NONE);
    if (event == 11) replace_soldier(troop, i, random), minds[i] = (mind_t){0};
    if (event == 12)
        assert_ok(wits_set_think_periods(troop->world, pick(random, 3) ? &soldier->agent : &troop->bosses[i % BOSSES],
                                         &(wits_duration){pick(random, 4) * STEP}, 1));
    if (event > 12 && soldier->ticket) finish_action(troop, i, event == 13 ? WITS_FAILURE : WITS_SUCCESS);
}

// By what the game is asked to do: every bait has its jaws, and no two who could start a pincer are left waiting.
static uint32_t check_settled(const troop_t *troop, const mind_t *minds) {
    uint32_t baits[BOSSES][FOES] = {0}, jaws[BOSSES][FOES] = {0}, waiting[BOSSES][FOES] = {0}, pincers = 0;
    for (uint32_t i = 0; i < SOLDIERS; i++) {
        const soldier_t *soldier = &troop->soldiers[i];
        bool is_bait = !strcmp(soldier->action, "lure"), is_jaw = !strcmp(soldier->action, "bite");
        if (is_bait || is_jaw || !strcmp(soldier->action, "stroll")) assert_int_not_equal(soldier->boss, NONE);
        if (is_bait || is_jaw)
            (is_bait ? baits : jaws)[soldier->boss][soldier->argument]++;
        else if (soldier->boss != NONE && minds[i].foe && minds[i].mood != 1 && minds[i].mood != 2)
            waiting[soldier->boss][minds[i].foe]++;
    }
    for (uint32_t boss = 0; boss < BOSSES; boss++) {
        for (uint32_t foe = 0; foe < FOES; foe++) {
            assert_in_range(jaws[boss][foe], baits[boss][foe], 2 * baits[boss][foe]);
            assert_in_range(waiting[boss][foe], 0, 1);
            pincers += baits[boss][foe];
        }
    }
    return pincers;
}

static void check_nothing_is_kept(troop_t *troop) {
    for (uint32_t i = 0; i < SOLDIERS; i++) set_fact(troop, i, "mood", 1);
    advance(troop, 20);
    const state_t *state = &troop->world->state;
    const tactics_part_t *part = tactics_of(state->program);
    for (uint32_t i = 0; i < state->count.blocks * LANES; i++) {
        assert_int_equal(wits_rows(state->blocks.items[i / LANES], i % LANES, part->candidacy_table).count, 0);
        assert_int_equal(wits_rows(state->blocks.items[i / LANES], i % LANES, part->candidate_table).count, 0);
    }
}

static void save_and_load(troop_t *troop) {
    text_t save = save_of(troop->world);
    uint64_t hash = hash_of(troop->world);
    assert_ok(wits_load(troop->world, save.bytes, save.length, NULL));
    require(hash_of(troop->world) == hash, "a load changed the world: %s", wits_load_report(troop->world));
    for (wits_request request; wits_read_requests(troop->world, &request, sizeof request, 1);)
        assert_int_equal(request.kind, WITS_REQUEST_RESUME);
    clear(&save);
}

typedef enum variant_t { PLAIN, SLEEPLESS, RECORDED_ON_THREADS, LOADED, VARIANTS } variant_t;

static uint64_t play(const wits_program *program, uint64_t seed, variant_t variant, uint32_t *pincers) {
    wits_pool *pool = NULL;
    if (variant == RECORDED_ON_THREADS) assert_ok(wits_pool_create(3, NULL, &pool));
    troop_t troop = muster(program, SOLDIERS, variant == SLEEPLESS ? WITS_WORLD_NO_SLEEP : 0, wits_pool_jobs(pool));
    if (pool)
        assert_ok(
            wits_record_start(troop.world, &(wits_recorder_desc){sizeof(wits_recorder_desc), .keep = WITS_SECOND}));
    mind_t minds[SOLDIERS] = {0};
    uint64_t random = seed, hash = 0;
    for (uint32_t step = 1; step <= 400; step++) {
        stir(&troop, minds, &random);
        advance(&troop, step % 100 ? 1 : CALM);
        if (step % 100 == 0) *pincers += check_settled(&troop, minds);
        if (variant == LOADED && step % 13 == 0) save_and_load(&troop);
        if (step % 4 == 0) hash = hash_word(hash, hash_of(troop.world));
    }
    check_nothing_is_kept(&troop);
    wits_world_destroy(troop.world);
    wits_pool_destroy(pool);
    return hash;
}

TEST(tactics_settle_rightly_and_to_one_hash) {
    wits_program *program = compile_text(source);
    uint32_t pincers = 0;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        uint64_t hash = play(program, seed, PLAIN, &pincers);
        for (variant_t variant = SLEEPLESS; variant < VARIANTS; variant++)
            require(play(program, seed, variant, &(uint32_t){0}) == hash, "seed %d differs in variant %d", (int)seed,
                    variant);
    }
    assert_true(pincers >= 32);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(a_cast_is_found_whenever_there_is_one), CASE(tactics_settle_rightly_and_to_one_hash))
