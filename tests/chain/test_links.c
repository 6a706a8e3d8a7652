// Links through the C API: refusals, turnover, saves and reloads.
#include "support/command.h"
#include "support/game.h"
#include "support/outcome.h"
#include "support/recording.h"
#include "world/chain/ledger.h"

static const char cast[] = "action work()\n"
                           "memory wanted: int\n"
                           "memory rank: int per member\n"
                           "behavior toil { work() }\n"
                           "behavior hire { spawn hand as m when members.count < wanted { set m.rank = 2 } }\n"
                           "character hand { runs toil }\n"
                           "character stranger\n"
                           "dispatcher boss : hand { leads hand }\n"
                           "collective firm { leads hand; runs hire }\n"
                           "collective trust { leads firm, hand }\n";

typedef struct office_t {
    wits_program *program;
    wits_world *world;
} office_t;

static office_t open_office(const char *source) {
    wits_program *program = compile_text(source);
    return (office_t){program, make_world(program, 0, NULL)};
}

static void close_office(office_t office) {
    wits_world_destroy(office.world);
    wits_program_destroy(office.program);
}

static wits_agent hire(office_t office, const char *character, const char *name) {
    wits_agent agent = spawn_one(office.world, office.program, character);
    if (name) assert_ok(wits_set_name(office.world, agent, name));
    return agent;
}

static uint32_t count_members(wits_world *world, wits_agent dispatcher) {
    uint32_t count;
    assert_ok(wits_get_members(world, dispatcher, NULL, 0, &count));
    return count;
}

static void refuse_join(office_t office, wits_agent agent, wits_agent dispatcher, const char *why) {
    uint64_t hash = hash_of(office.world);
    assert_int_not_equal(wits_join(office.world, agent, dispatcher), WITS_OK);
    assert_contains(wits_world_error(office.world), why);
    assert_int_equal(hash_of(office.world), hash);
}

TEST(the_scenes_pass) {
    assert_int_equal(passes_in("chain/scenes.wits"), 8);
}

TEST(a_link_that_may_not_be_is_refused_by_name) {
    office_t office = open_office(cast);
    wits_agent ann = hire(office, "boss", "ann"), bob = hire(office, "boss", "bob"), cy = hire(office, "boss", "cy");
    wits_agent firm = hire(office, "firm", NULL), trust = hire(office, "trust", NULL);
    assert_ok(wits_join(office.world, bob, ann));
    assert_ok(wits_join(office.world, cy, bob));
    refuse_join(office, ann, cy, "'cy' would lead itself: cy -> ann -> bob -> cy");
    refuse_join(office, ann, ann, "ann -> ann");
    refuse_join(office, bob, ann, "'bob' is a member of 'ann' already");
    refuse_join(office, hire(office, "stranger", NULL), ann, "'boss' does not say 'leads stranger'");
    refuse_join(office, ann, hire(office, "hand", NULL), "'hand' is not a dispatcher");
    refuse_join(office, ann, 0, "not that of a living agent");
    assert_ok(wits_join(office.world, cy, firm));
    refuse_join(office, cy, trust, "'cy' is owned by 'firm'");
    assert_ok(wits_transfer(office.world, cy, firm, trust));
    assert_int_equal(wits_withdraw(office.world, cy, firm), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_transfer(office.world, bob, ann, cy), WITS_ERROR_ARGUMENT);
    assert_int_equal(count_members(office.world, ann), 1);

    wits_agent top = ann, shared = hire(office, "hand", NULL);
    for (uint32_t levels = 3; levels < WITS_MAX_LEVELS; levels++) {
        wits_agent higher = hire(office, "boss", NULL);
        assert_ok(wits_join(office.world, top, higher));
        top = higher;
    }
    refuse_join(office, top, hire(office, "boss", NULL), "at most 8 levels");
    refuse_join(office, shared, cy, "at most 8 levels");
    for (uint32_t i = 0; i < WITS_MAX_DISPATCHERS; i++)
        assert_ok(wits_join(office.world, shared, hire(office, "boss", NULL)));
    refuse_join(office, shared, ann, "at most 16 dispatchers");
    close_office(office);
}

static void want(office_t office, wits_agent firm, int32_t count) {
    assert_ok(wits_set(office.world, id_of(office.program, WITS_KIND_MEMORY, "wanted"), firm, INT_VALUE(count)));
}

static wits_turnover next_turnover(wits_world *world) {
    wits_turnover item = {0};
    wits_read_turnover(world, &item, sizeof item, 1);
    return item;
}

TEST(the_game_is_told_what_collectives_do) {
    office_t office = open_office(cast);
    wits_agent trust = hire(office, "trust", NULL), firm = hire(office, "firm", NULL),
               boss = hire(office, "boss", NULL);
    assert_ok(wits_join(office.world, firm, trust));
    want(office, firm, 1);
    assert_string_equal(step_text(office.world, office.program, 1, NULL), "start work");
    wits_turnover born = next_turnover(office.world);
    assert_true(born.kind == WITS_TURNOVER_SPAWNED && born.dispatcher == firm && !born.entity);
    assert_int_equal(born.character, id_of(office.program, WITS_KIND_CHARACTER, "hand"));
    assert_ok(wits_set_entity(office.world, born.agent, 77));
    assert_int_equal(wits_set_entity(office.world, born.agent, 78), WITS_ERROR_ARGUMENT);
    assert_ok(wits_join(office.world, born.agent, boss));
    assert_string_equal(step_text(office.world, office.program, 1, NULL), "start work");
    assert_int_equal(next_turnover(office.world).kind, 0);

    assert_ok(wits_despawn(office.world, trust));
    assert_string_equal(requests_text(office.world, office.program, NULL), "cancel work");
    wits_turnover first = next_turnover(office.world), second = next_turnover(office.world);
    assert_true(first.kind == WITS_TURNOVER_DELETED && first.agent == firm && first.dispatcher == trust);
    assert_true(second.kind == WITS_TURNOVER_DELETED && second.agent == born.agent && second.entity == 77);
    assert_int_equal(count_members(office.world, boss), 0);
    close_office(office);
}

TEST(a_move_that_fails_late_is_told_to_the_game) {
    office_t office =
        open_office("behavior swap { assign members[0] to members[1]; assign members[1] to members[0]; wait }\n"
                    "character hand\n"
                    "dispatcher boss : hand { leads hand }\n"
                    "dispatcher board { leads boss; runs swap }\n");
    wits_agent board = hire(office, "board", NULL), ann = hire(office, "boss", NULL), bob = hire(office, "boss", NULL);
    assert_ok(wits_join(office.world, ann, board));
    assert_ok(wits_join(office.world, bob, board));
    uint32_t is_done;
    assert_ok(wits_ask(office.world, board, &is_done));
    wits_turnover refusal = next_turnover(office.world);
    assert_true(refusal.kind == WITS_TURNOVER_REFUSED && refusal.agent == bob);
    assert_string_equal(refusal.reason, "a dispatcher would lead itself");
    assert_true(count_members(office.world, bob) == 1 && count_members(office.world, ann) == 0);
    close_office(office);
}

TEST(why_gives_the_reasons_for_refusals) {
    office_t office = open_office("behavior try { selector { dismiss nobody; assign members[0] to members[0]\n"
                                  "  for first m in members where m.place > 0 { dismiss m } } }\n"
                                  "character hand\ncollective firm { leads hand; runs try }");
    text_t bytes = {0};
    record_into(office.world, &bytes);
    assert_ok(wits_join(office.world, hire(office, "hand", NULL), hire(office, "firm", "acme")));
    step_text(office.world, office.program, 1, NULL);
    assert_ok(wits_record_stop(office.world));
    const char *why = why_in(&bytes, "acme", 1, NULL);
    assert_contains(why, "that member is nobody, or has left");
    assert_contains(why, "the dispatcher does not lead that character");
    assert_contains(why, "no member fits");
    clear(&bytes);
    close_office(office);
}

TEST(a_reload_ends_the_links_that_it_forbids) {
    static const char *const edits[] = {"character hand\ncharacter cook\ndispatcher boss { leads cook }",
                                        "character hand\ncharacter cook\ncharacter boss\ndispatcher other",
                                        "character hand\ncharacter cook\ncharacter boss",
                                        "character cook\ndispatcher boss { leads cook }"};
    for (uint32_t i = 0; i < COUNT_OF(edits); i++) {
        office_t office = open_office("character hand\ncharacter cook\ndispatcher boss { leads hand, cook }");
        wits_agent boss = hire(office, "boss", NULL), cook = hire(office, "cook", NULL);
        assert_ok(wits_join(office.world, hire(office, "hand", NULL), boss));
        assert_ok(wits_join(office.world, cook, boss));
        wits_program *edited = compile_after(office.program, edits[i]);
        assert_ok(wits_reload(office.world, edited));
        if (i < 2) assert_contains(wits_load_report(office.world), "may no longer lead");
        uint32_t count, expected = strstr(edits[i], "leads") != NULL;
        assert_ok(wits_get_dispatchers(office.world, cook, NULL, 0, &count));
        assert_true(count == expected && count_members(office.world, boss) == expected);
        step_text(office.world, edited, 1, NULL);
        close_office(office);
        wits_program_destroy(edited);
    }
}

// Every link is known at both ends, and leads up.
static void check_soundness(wits_world *world) {
    wits_agent_info info = {.size = sizeof info};
    for (wits_agent agent = 0; !wits_next_agent(world, agent, &info); agent = info.agent) {
        wits_agent members[64];
        uint32_t count;
        assert_ok(wits_get_members(world, info.agent, members, COUNT_OF(members), &count));
        for (uint32_t i = 0; i < count; i++) {
            assert_true(level_of_seat(&world->state, (uint32_t)members[i]) <
                        level_of_seat(&world->state, (uint32_t)info.agent));
            assert_true(wits_member_id(&world->state, (uint32_t)members[i], (uint32_t)info.agent) != 0);
        }
    }
}

static void spoil(const state_t *state, uint64_t *random, uint32_t agents) {
    const chain_part_t *chain = chain_of(state->program);
    uint32_t tables[] = {chain->roster_table, chain->head_table, chain->link_table, chain->errand_table};
    uint32_t table = tables[pick(random, COUNT_OF(tables))], lane = pick(random, agents);
    if (!pick(random, 4)) wits_add_row(state, state->blocks.items[0], lane, table);
    rows_t rows = wits_rows(state->blocks.items[0], lane, table);
    if (!rows.count) return;
    uint32_t at = pick(random, rows.count * state->program->tables.items[table]->row_words);
    ((uint32_t *)rows.items)[at] = pick(random, 4) ? pick(random, agents) : (uint32_t)wits_random(random);
}

// Links the two at both ends, asking nothing.
static void forge_link(const state_t *state, wits_agent agent, wits_agent dispatcher) {
    member_id_t member = wits_reserve_place(state, (uint32_t)dispatcher);
    roster_row_t *row = find_member(roster_of_seat(state, (uint32_t)dispatcher), member);
    row->agent = agent;
    row->presence = MEMBER_PRESENT;
    *(chain_link_t *)wits_add_row(state, state->blocks.items[0], (uint32_t)agent,
                                  chain_of(state->program)->link_table) = (chain_link_t){dispatcher, member};
}

TEST(spoiled_rows_are_mended_on_loading) {
    wits_program *program = compile_text(cast);
    uint32_t loaded = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t random = seed;
        office_t office = {program, make_world(program, 0, NULL)};
        wits_agent agents[12];
        for (uint32_t i = 0; i < COUNT_OF(agents); i++) agents[i] = hire(office, i < 2 ? "firm" : "boss", NULL);
        want(office, agents[0], 20);
        for (uint32_t i = 0; i < 30; i++)
            (i % 3 ? wits_join : wits_withdraw)(office.world, agents[pick(&random, 12)], agents[pick(&random, 12)]);
        for (uint32_t i = 0; i < seed % 8; i++)
            forge_link(&office.world->state, agents[pick(&random, 12)], agents[pick(&random, 12)]);
        for (uint32_t i = 0; i < seed % 13; i++) spoil(&office.world->state, &random, COUNT_OF(agents));
        text_t save = save_of(office.world);
        wits_status status = wits_load(office.world, save.bytes, save.length, NULL);
        assert_true(status == WITS_OK || status == WITS_ERROR_DATA); // a bool may have been spoiled
        loaded += !status;
        for (uint32_t i = 0; !status && i < COUNT_OF(agents); i++) {
            check_soundness(office.world);
            step_text(office.world, program, 1, NULL);
            wits_despawn(office.world, agents[(i + seed) % COUNT_OF(agents)]);
        }
        clear(&save);
        wits_world_destroy(office.world);
    }
    assert_true(loaded > 200);
    wits_program_destroy(program);
}

TEST(any_allocation_may_fail) {
    wits_program *program = compile_text(cast);
    wits_id firm = id_of(program, WITS_KIND_CHARACTER, "firm"), boss = id_of(program, WITS_KIND_CHARACTER, "boss");
    wits_status status = WITS_ERROR_MEMORY;
    for (size_t fail_at = 1; status; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        wits_world *world;
        wits_agent agents[2];
        status = wits_world_create(
            &(wits_world_desc){sizeof(wits_world_desc), .program = program, .allocator = &counted.allocator}, &world,
            NULL);
        if (!status) status = wits_spawn(world, firm, NULL, &agents[0], 1);
        if (!status) status = wits_spawn(world, boss, NULL, &agents[1], 1);
        if (!status) status = wits_join(world, agents[1], agents[0]);
        if (!status) want((office_t){program, world}, agents[0], 70);
        for (uint32_t i = 0; !status && i < 70; i++) status = wits_step(world, 1);
        if (!status) status = wits_despawn(world, agents[0]);
        assert_true(status == WITS_OK || status == WITS_ERROR_MEMORY);
        wits_world_destroy(world);
        assert_int_equal(counted.live_bytes, 0);
    }
    wits_program_destroy(program);
}

// Were any step of this to go through the roster, it would take minutes.
TEST(one_dispatcher_can_have_a_hundred_thousand_members) {
    enum { MANY = 100000 };
    office_t office = open_office("action call(who: entity) instant\ncharacter hand\n"
                                  "behavior b { call(members[members.count - 1].entity) }\n"
                                  "dispatcher boss { leads hand; runs b }");
    wits_agent boss = hire(office, "boss", NULL), *hands = calloc(MANY, sizeof *hands);
    assert_ok(wits_spawn(office.world, id_of(office.program, WITS_KIND_CHARACTER, "hand"), NULL, hands, MANY));
    assert_ok(wits_set_entity(office.world, hands[MANY - 1], 5));
    for (uint32_t i = 0; i < MANY; i++) assert_ok(wits_join(office.world, hands[i], boss));
    for (uint32_t i = 0; i < MANY; i += 3) {
        assert_ok(wits_withdraw(office.world, hands[i], boss));
        assert_ok(wits_join(office.world, hands[i], boss));
    }
    assert_int_equal(count_members(office.world, boss), MANY);
    assert_contains(step_text(office.world, office.program, 1, NULL), "5)");
    free(hands);
    close_office(office);
}

RUN_TESTS(CASE(the_scenes_pass), CASE(a_link_that_may_not_be_is_refused_by_name),
          CASE(the_game_is_told_what_collectives_do), CASE(a_move_that_fails_late_is_told_to_the_game),
          CASE(why_gives_the_reasons_for_refusals), CASE(a_reload_ends_the_links_that_it_forbids),
          CASE(spoiled_rows_are_mended_on_loading), CASE(any_allocation_may_fail),
          CASE(one_dispatcher_can_have_a_hundred_thousand_members))
