// Missions as a designer and a game meet them: scenes, words, reasons, reloading, errors and limits.
#include "support/command.h"
#include "support/game.h"
#include "support/recording.h"
#include "support/reload.h"
#include "team/missions/dossier.h"
#include "wits/chain.h"
#include "wits/mail.h"
#include "wits/missions.h"
#include "wits/move.h"
#include "wits/slices.h"

#define SCENES SOURCE_DIR "/tests/missions/scenes.wits"

enum { GATHER = 1, SEND_FIT = 5, ENDLESS = 6 };

typedef struct force_t {
    wits_program *program;
    wits_world *world;
    wits_agent boss, ann, truck;
} force_t;

static void set_int(force_t force, wits_agent agent, const char *name, int value) {
    wits_id id = id_of(force.program, strcmp(name, "job") ? WITS_KIND_FACT : WITS_KIND_MEMORY, name);
    assert_ok(wits_set(force.world, id, agent, INT_VALUE(value)));
}

static wits_agent enlist(force_t force, const char *name) {
    wits_agent agent = spawn_one(force.world, force.program, "unit");
    assert_ok(wits_set_name(force.world, agent, name));
    assert_ok(wits_join(force.world, agent, force.boss));
    return agent;
}

static force_t make_force(const char *source, int job) {
    force_t force = {.program = compile_text(source)};
    force.world = make_world(force.program, 0, NULL);
    force.boss = spawn_one(force.world, force.program, "boss");
    force.ann = enlist(force, "ann");
    force.truck = enlist(force, "truck");
    assert_ok(wits_set_name(force.world, force.boss, "boss"));
    set_int(force, force.boss, "job", job);
    return force;
}

static force_t make_motor_force(int job) {
    force_t force = make_force(contents_of(SCENES, NULL), job);
    set_int(force, force.truck, "seats", 1);
    set_int(force, force.truck, "speed", 10);
    set_int(force, force.truck, "at", 700);
    set_int(force, force.boss, "goal", 1000);
    assert_ok(wits_subscribe(force.world, id_of(force.program, WITS_KIND_COMMAND, "halt"), true));
    return force;
}

static void disband(force_t force) {
    wits_world_destroy(force.world);
    wits_program_destroy(force.program);
}

static wits_mission step(force_t force) {
    wits_mission mission = {.size = sizeof mission};
    assert_ok(wits_step(force.world, WITS_SECOND));
    assert_ok(wits_get_mission(force.world, force.boss, &mission));
    return mission;
}

static const char *trouble_of(force_t force) {
    const char *text;
    assert_ok(wits_get_mission_trouble(force.world, force.boss, &text));
    return text;
}

// What `why` says of the boss after the first step.
static const char *first_reasons(force_t force) {
    text_t file = {0};
    record_into(force.world, &file);
    step(force);
    assert_ok(wits_record_stop(force.world));
    const char *text = why_in(&file, "boss", 1, NULL);
    clear(&file);
    return text;
}

TEST(the_scenes_play_as_they_should) {
    ran_t ran = RUN_WITS("test", SCENES);
    require(!ran.status, "%s%s", ran.out, ran.err);
    ran = RUN_WITS("test", SOURCE_DIR "/tests/missions/choices.wits");
    require(!ran.status, "%s%s", ran.out, ran.err);
    ran = RUN_WITS("test", SOURCE_DIR "/tests/missions/ground.wits");
    require(!ran.status, "%s%s", ran.out, ran.err);
}

TEST(a_failed_test_gives_the_briefing_and_the_trouble) {
    const char *source = text_of("%s\ntest \"wrong\" {\nroad [vec3(0, 0, 0), vec3(1000, 0, 0)] at [10]\nspawn office\n"
                                 "spawn van as blue under office\nexpect command drive(places.shop)\nblue: despawn\n"
                                 "spawn van as red under office\noffice: expect schedule.replans == 1 within 2s\n"
                                 "office: expect schedule.duration == 1s\n}\n",
                                 contents_of(SOURCE_DIR "/tests/missions/ground.wits", NULL));
    ran_t ran = RUN_WITS("test", scratch_file("wrong.wits", source), "--only", "wrong");
    assert_contains(ran.out, "a schedule broke as \"trip\" lost a unit");
    assert_contains(ran.out, "The trouble with office's mission: trip(blue), for deliver(), lost blue\n");
    assert_contains(ran.out, "The briefing of office: deliver() takes 1:40\n0:00 to 1:40  trip(red)\n");
}

TEST(the_game_reads_the_schedule_and_the_briefing) {
    force_t force = make_motor_force(GATHER);
    const char *reasons = first_reasons(force), *briefing;
    assert_contains(reasons, "0 of 2 operations are done; planned to take 170 s");
    assert_contains(reasons, "posted go_to(0)");
    assert_ok(wits_get_briefing(force.world, force.boss, &briefing));
    assert_string_equal(briefing, "gather(1000) takes 2:50\n0:00 to 1:10  truck goes to 0\n"
                                  "1:10 to 2:50  truck carries ann to 1000\n");
    wits_booking bookings[3] = {0};
    uint32_t count;
    assert_ok(wits_get_schedule(force.world, force.boss, bookings, sizeof *bookings, 2, &count));
    assert_int_equal(count, 3);
    assert_true(bookings[0].unit == force.ann && bookings[0].number == 1 && bookings[0].start == 71 * WITS_SECOND);
    assert_true(bookings[1].unit == force.truck && bookings[1].stage == WITS_BOOKING_RUNNING && !bookings[2].unit);
    assert_string_equal(bookings[1].operation, "move");

    wits_snapshot *snapshot = NULL;
    assert_ok(wits_snapshot_take(force.world, &snapshot));
    assert_ok(wits_despawn(force.world, force.truck));
    assert_int_equal(step(force).duration, 1000 * WITS_SECOND);
    assert_string_equal(trouble_of(force), "move(truck, 0), for get_to(ann, 1000), lost truck");
    assert_ok(wits_snapshot_restore(force.world, snapshot));
    assert_int_equal(step(force).duration, 170 * WITS_SECOND);
    assert_string_equal(trouble_of(force), "");
    wits_snapshot_destroy(snapshot);
    disband(force);
}

TEST(misuse_is_refused) {
    force_t force = make_motor_force(0);
    wits_mission mission = {0};
    const char *text;
    uint32_t count;
    assert_int_equal(wits_get_mission(force.world, force.boss, &mission), WITS_ERROR_ARGUMENT);
    assert_int_equal(step(force).stage, WITS_MISSION_NONE);
    assert_string_equal(trouble_of(force), "");
    assert_int_equal(wits_get_briefing(force.world, force.boss, NULL), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_get_schedule(force.world, force.boss, NULL, sizeof(wits_booking), 1, &count),
                     WITS_ERROR_ARGUMENT);
    assert_ok(wits_despawn(force.world, force.boss));
    assert_int_equal(wits_get_briefing(force.world, force.boss, &text), WITS_ERROR_STALE);
    disband(force);

    force = make_force("memory job: int\ncharacter unit\ndispatcher boss { leads unit }", 0);
    assert_int_equal(step(force).stage, WITS_MISSION_NONE);
    assert_ok(wits_get_schedule(force.world, force.boss, NULL, 0, 0, &count));
    assert_int_equal(count, 0);
    disband(force);
}

TEST(a_failure_names_the_need) {
    force_t force = make_motor_force(SEND_FIT);
    set_int(force, force.truck, "seats", 0);
    const char *reasons = first_reasons(force);
    assert_contains(reasons, "cannot use \"one\"; m.seats > 0 is false");
    assert_string_equal(trouble_of(force),
                        "send_fit() cannot be done: for one, m.seats > 0 is false; for none, goal == 0 is false");
    assert_int_equal(step(force).stage, WITS_MISSION_NO_PLAN);
    disband(force);

    force = make_motor_force(GATHER);
    assert_ok(wits_withdraw(force.world, force.truck, force.boss));
    assert_ok(wits_set(force.world, id_of(force.program, WITS_KIND_FACT, "is_fit"), force.ann,
                       &(wits_value){.type = WITS_TYPE_BOOL}));
    step(force);
    assert_string_equal(trouble_of(force),
                        "move(ann, 1000), for get_to(ann, 1000), cannot be done: who.is_fit is false");
    disband(force);

    force = make_motor_force(ENDLESS);
    assert_int_equal(step(force).stage, WITS_MISSION_GAVE_UP);
    assert_string_equal(trouble_of(force), "endless(ann), for endless(ann), makes the plan too large");
    disband(force);
}

static void reload(force_t *force, const char *old, const char *new) {
    const char *source = contents_of(SCENES, NULL), *at = strstr(source, old);
    require(at, "the scenes have no '%s'", old);
    reload_as(force->world, &force->program, text_of("%.*s%s%s", (int)(at - source), source, new, at + strlen(old)));
}

TEST(a_reload_replans_only_if_the_doctrine_has_changed) {
    force_t force = make_motor_force(GATHER);
    step(force);
    reload(&force, "fact at: int", "fact morale: int\nfact at: int");
    assert_int_equal(step(force).planned_at, WITS_SECOND);
    assert_string_equal(requests_text(force.world, force.program, NULL), "");
    reload(&force, "risk 5", "risk 5000");
    assert_contains(requests_text(force.world, force.program, NULL), "halt");
    wits_mission mission = step(force);
    assert_true(mission.planned_at == 3 * WITS_SECOND && mission.duration == 1000 * WITS_SECOND);
    disband(force);
}

TEST(a_sliced_search_begins_again_when_the_members_change) {
    force_t force = make_motor_force(GATHER);
    assert_ok(wits_set_budget(force.world, &(wits_budget){sizeof(wits_budget), .work = 1, .quota = 1}));
    wits_mission mission = step(force);
    while (mission.stage == WITS_MISSION_NONE) mission = step(force);
    assert_int_equal(mission.stage, WITS_MISSION_PLANNING);
    set_int(force, enlist(force, "bob"), "at", 990);
    for (int i = 0; i < 100 && mission.stage == WITS_MISSION_PLANNING; i++) mission = step(force);
    assert_true(mission.stage == WITS_MISSION_UNDER_WAY && mission.bookings == 4 && !mission.replans);
    disband(force);
}

// The road is a kilometer long.
static void lay_road(wits_world *world, float speed) {
    const wits_vec3 ends[] = {{0, 0, 0}, {1000, 0, 0}};
    wits_waypoints_desc desc = {sizeof desc,     0, 2, 1, 1, 1, .positions = ends, &(wits_waypoint_link){.to = 1},
                                .speeds = &speed};
    wits_waypoints *graph;
    assert_ok(wits_waypoints_create(&desc, NULL, &graph, NULL));
    assert_ok(wits_set_ground(world, &(wits_ground_desc){sizeof(wits_ground_desc), .waypoints = graph}));
    wits_waypoints_destroy(graph);
}

TEST(a_sliced_search_begins_again_on_new_ground) {
    force_t force = {.program = compile_text(contents_of(SOURCE_DIR "/tests/missions/ground.wits", NULL))};
    force.world = make_world(force.program, 0, NULL);
    force.boss = spawn_one(force.world, force.program, "office");
    for (int i = 0; i < 8; i++)
        assert_ok(wits_join(force.world, spawn_one(force.world, force.program, "van"), force.boss));
    lay_road(force.world, 10);
    assert_ok(wits_set_budget(force.world, &(wits_budget){sizeof(wits_budget), .work = 1, .quota = 1}));
    wits_mission mission = step(force);
    for (int i = 0; i < 100 && !mission.generated; i++) mission = step(force);
    assert_int_equal(mission.stage, WITS_MISSION_PLANNING);
    lay_road(force.world, 50);
    for (int i = 0; i < 100 && mission.stage == WITS_MISSION_PLANNING; i++) mission = step(force);
    assert_true(mission.stage == WITS_MISSION_UNDER_WAY && mission.duration == 20 * WITS_SECOND && !mission.replans);
    disband(force);
}

static wits_entity add_hundred(void *context, wits_entity saved) {
    (void)context;
    return saved + 100;
}

TEST(a_load_that_renames_entities_plans_afresh) {
    force_t force = make_motor_force(GATHER);
    wits_agent bob;
    assert_ok(wits_spawn(force.world, id_of(force.program, WITS_KIND_CHARACTER, "unit"), &(wits_entity){7}, &bob, 1));
    assert_ok(wits_join(force.world, bob, force.boss));
    step(force);
    text_t save = save_of(force.world);
    assert_ok(wits_load(force.world, save.bytes, save.length, NULL));
    assert_int_equal(step(force).planned_at, WITS_SECOND);
    assert_ok(wits_load(force.world, save.bytes, save.length,
                        &(wits_load_desc){sizeof(wits_load_desc), .remap = add_hundred}));
    assert_int_equal(step(force).planned_at, 2 * WITS_SECOND);
    clear(&save);
    disband(force);
}

// The digest is made right again, as only a tool that edits saves would do.
TEST(a_load_drops_a_plan_whose_tasks_are_wrongly_linked) {
    static const size_t links[] = {offsetof(mission_task_t, step),  offsetof(mission_task_t, parent),
                                   offsetof(mission_task_t, first), offsetof(mission_task_t, next),
                                   offsetof(mission_task_t, scope), offsetof(mission_task_t, after)};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        force_t force = make_motor_force(GATHER);
        step(force);
        dossier_at_t at = dossier_at(&force.world->state, (uint32_t)force.boss);
        uint32_t wrong = i == 0 || i == COUNT_OF(links) - 1 ? 1u << 20 : 1; // far off, or the task itself
        memcpy((char *)words_in(at, TASK_ROWS).items + sizeof(mission_task_t) + links[i], &wrong, sizeof wrong);
        dossier_of(at)->digest = wits_digest_dossier(at);
        text_t save = save_of(force.world);
        assert_ok(wits_load(force.world, save.bytes, save.length, NULL));
        assert_int_equal(step(force).planned_at, 2 * WITS_SECOND);
        clear(&save);
        disband(force);
    }
}

// ---- Errors and limits

#define BASICS                                                                                               \
    "allow unused\nmemory job: int\nfact at: int\nreport ok()\ncommand go()\naction dig()\ncharacter unit\n" \
    "operation op(u: member, x: int) { books u; takes x * 1s }\n"                                            \
    "mission pick() { gives x: int; one: sequence { give x = 1 } }\n"                                        \
    "mission pass(y: int) { gives x: int; one: sequence { give x = y } }\n"

static const char *labeled(int count) {
    const char *text = "";
    for (int i = 0; i < count; i++) text = text_of("%s\nv%d: pick()", text, i);
    return text;
}

static void expect_error(const char *declaration, const char *part) {
    const char *source = text_of(BASICS "%s\n", declaration), *errors = errors_in(source, strlen(source));
    assert_contains(errors, part);
    require(!strstr(strstr(errors, "error[") + 1, "error["), "more than one error:\n%s", errors);
}

TEST(each_mistake_is_one_error_that_names_it) {
    static const char *const cases[][2] = {
        {"mission m() {}", "a mission needs a method"},
        {"mission m() { op(nobody, 1) }", "a method with a label"},
        {"mission m() { a: pick(); a: pick() }", "there is a method 'a' already"},
        {"mission m() { a: dig() }", "'dig' is an action, but the steps of a mission"},
        {"mission m() { a: pik() }", "did you mean 'pick'?"},
        {"mission m() { a: sequence { wait } }", "a call, 'sequence'"},
        {"mission m() { a: for x in 3 {} }", "expected props, members, a query or a list"},
        {"mission m() { a: for 3 {} }", "expected a source"},
        {"mission m() { a: for x in [1] by x keep 0 {} }", "from 1 to 4096"},
        {"mission m() { a: risk random(0, 1) {} }", "cannot be random"},
        {"mission m() { a: prefer at {} }", "error[not-constant]"},
        {"mission m() { a: prefer -1 {} }", "cannot be negative"},
        {"mission m() { a: m() prefer 1; b: pick() }", "again and again"},
        {"mission m() { a: pick() risk 1 risk 2 }", "there is a 'risk' already"},
        {"mission m() { gives x: int; a: pick() }", "does not give 'x'"},
        {"mission m() { a: sequence { give x = 1 } }", "has no such output"},
        {"mission m() { gives x: int; a: sequence { give x = 1; give x = 2 } }", "each output once"},
        {"mission m() { a: sequence { p: pick(); pass(p.z) } }", "gives no 'z'"},
        {"mission m() { a: sequence { p: pass(q.x); q: pass(p.x) } }", "needs its own output"},
        {"mission m() { a: sequence { p: pick(); for each i in [p.x] {} } }", "only in arguments"},
        {"mission m() { a: together { pick() after p; p: pick() } }", "written before this one"},
        {"mission m() { a: sequence { p: together { pick() after p } } }", "written before this one"},
        {"mission m(p: int) { a: sequence { p: pick() } }", "has a 'p' already"},
        {"mission m(xs: list(int, 4)) { a: pick() }", "cannot take or give a list"},
        {"operation o() { assume at = 1 }", "only something of a member"},
        {"operation o(u: member) { says \"{v} goes\" }", "'{v}' is not a parameter of 'o'"},
        {"operation o() { dig() }", "an operation only gives orders"},
        {"operation o() { done on ok }", "say whose report"},
        {"operation o(u: member) { books u; done on go }", "no report that a member makes"},
        {"operation o() { takes 3 }", "error[type]"},
        {"behavior b { op(nobody, 1) }", "only a mission can call"},
        {"behavior b { condition scheduled(pick) > 0 }", "not an operation"},
        {"behavior b { condition schedule.price > 0s }", "'schedule' has a"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) expect_error(cases[i][0], cases[i][1]);
}

TEST(the_limits_of_source_are_held) {
    expect_error(text_of("mission m() {%s }", labeled(33)), "at most 32 methods");
    const char *outputs = "", *gifts = "";
    for (int i = 0; i < 17; i++) outputs = text_of("%sgives v%d: int\n", outputs, i);
    for (int i = 0; i < 16; i++) gifts = text_of("%sgive v%d = 1\n", gifts, i);
    expect_error(text_of("mission m() { %s a: sequence { %s } }", outputs, gifts), "at most 16 outputs");
    const char *facts = "", *tests = "true";
    for (int i = 0; i < 6; i++) facts = text_of("%sfact v%d: list(vec3, 256)\n", facts, i);
    for (int i = 0; i < 6; i++) tests = text_of("%s and u.v%d.count > 0", tests, i);
    expect_error(text_of("%smission m(u: member) { a: when %s {} }", facts, tests), "16384 bytes of each member");
    expect_error(text_of("mission m() { a: sequence {%s } }", labeled(257)), "at most 1024 bytes");
    expect_error("operation o(u: member) { books u, u, u, u, u, u, u, u, u, u, u, u, u, u, u, u, u }",
                 "at most 16 members");
}

static void expect_surrender(const char *missions, const char *trouble) {
    force_t force = make_force(text_of(BASICS "fact ten: list(int, 10) = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n%s\n"
                                              "dispatcher boss { leads unit; runs m }",
                                       missions),
                               0);
    assert_int_equal(step(force).stage, WITS_MISSION_GAVE_UP);
    assert_contains(trouble_of(force), trouble);
    disband(force);
}

TEST(the_limits_of_a_search_are_held) {
    expect_surrender("mission m() { a: for a in ten, b in ten, c in ten, d in ten {} }",
                     "m() makes the plan too large");
    expect_surrender(
        "mission m() { a: sequence { for each a in ten, b in ten, c in ten { pick(); pick(); pick(); pick() } } }",
        "m() makes the plan too large");
    expect_surrender(
        "mission m() { plans 1; a: dial(0, 6) }\n"
        "mission dial(code: int, left: int) { a: for d in ten when left > 0 { dial(code * 10 + d, left - 1) } }",
        "gave up after 200");
}

enum { TEAMS = 12, TRUCKS = 3, GOAL = 1000 };

// In tenths of a second. `back` is when each truck is free at the goal, or zero while it is at its start.
static int least_to_gather(const int *places, int team, int *back, int end, int risk, int best) {
    if (end + risk >= best || team == TEAMS) return MIN(best, end + risk);
    best = least_to_gather(places, team + 1, back, MAX(end, (GOAL - places[team]) * 10), risk, best);
    for (int truck = 0; truck < TRUCKS; truck++) {
        int before = back[truck];
        back[truck] += abs((before ? GOAL : places[TEAMS + truck]) - places[team]) + GOAL - places[team];
        best = least_to_gather(places, team + 1, back, MAX(end, back[truck]), risk + 50, best);
        back[truck] = before;
    }
    return best;
}

// There are 4^12 plans, or about 17 million.
TEST(twelve_teams_and_three_trucks_take_few_partial_plans) {
    force_t force = make_force(contents_of(SCENES, NULL), GATHER);
    int places[TEAMS + TRUCKS] = {0};
    set_int(force, force.boss, "goal", GOAL);
    for (int i = 2; i < TEAMS + TRUCKS; i++) {
        wits_agent unit = enlist(force, text_of("unit%d", i));
        set_int(force, unit, "at", places[i] = 50 + i * 7 % 90 * 10);
        set_int(force, unit, "seats", i >= TEAMS);
        set_int(force, unit, "speed", i >= TEAMS ? 10 : 1);
    }
    wits_mission mission = step(force);
    assert_true(mission.is_best && mission.generated < 4000);
    assert_int_equal(mission.cost, least_to_gather(places, 0, (int[TRUCKS]){0}, 0, 0, INT32_MAX) * (WITS_SECOND / 10));
    disband(force);
}

RUN_TESTS(CASE(the_scenes_play_as_they_should), CASE(the_game_reads_the_schedule_and_the_briefing),
          CASE(a_failed_test_gives_the_briefing_and_the_trouble), CASE(misuse_is_refused),
          CASE(a_failure_names_the_need), CASE(a_reload_replans_only_if_the_doctrine_has_changed),
          CASE(a_sliced_search_begins_again_when_the_members_change), CASE(a_sliced_search_begins_again_on_new_ground),
          CASE(a_load_that_renames_entities_plans_afresh), CASE(a_load_drops_a_plan_whose_tasks_are_wrongly_linked),
          CASE(each_mistake_is_one_error_that_names_it), CASE(the_limits_of_source_are_held),
          CASE(the_limits_of_a_search_are_held), CASE(twelve_teams_and_three_trucks_take_few_partial_plans))
