// Every call on a program or a world that takes a struct which may grow, from an older caller and from a newer one.
#include "growth/probe.h"
#include "move/field.h"
#include "wits/body.h"
#include "wits/chain.h"
#include "wits/claims.h"
#include "wits/debug.h"
#include "wits/emotion.h"
#include "wits/handlers.h"
#include "wits/mail.h"
#include "wits/missions.h"
#include "wits/plans.h"
#include "wits/profile.h"
#include "wits/sense.h"
#include "wits/squads.h"
#include "wits/story.h"

static wits_program *program;
static wits_world *world;
static wits_agent pair[2];
static wits_snapshot *before;
static uint32_t count;

#define ID(kind, name) id_of(program, WITS_KIND_##kind, name)

// Two agents of the character, a few meters apart if they have positions.
static void begin(const char *source, const char *character) {
    program = compile_text(source);
    world = make_world(program, 0, NULL);
    if (character) assert_ok(wits_spawn(world, ID(CHARACTER, character), (wits_entity[]){1, 2}, pair, 2));
    wits_id position = wits_find(program, WITS_KIND_FACT, "position");
    if (position && character)
        assert_ok(wits_set_vectors(world, position, pair, (wits_vec3[]){{1, 0, 1}, {9, 0, 1}}, 2));
}

static void end(void) {
    wits_snapshot_destroy(before);
    before = NULL;
    wits_world_destroy(world);
    wits_program_destroy(program);
}

static void step(uint32_t steps) {
    while (steps--) assert_ok(wits_step(world, STEP));
    assert_ok(wits_snapshot_take(world, &before));
}

// A queue is filled again for the next caller. One that was misused has lost nothing, and says what was wrong.
static wits_status took(uint32_t taken) {
    uint64_t hash = hash_of(world);
    if (!taken) assert_contains(wits_world_error(world), "as its stride");
    assert_ok(wits_snapshot_restore(world, before));
    assert_true(taken ? taken == 2 : hash == hash_of(world));
    return taken ? WITS_OK : WITS_ERROR_ARGUMENT;
}

// ---- Programs and worlds

static const char errand[] = "action work()\nbehavior toil { work() }\ncharacter hand { runs toil }\n";

static wits_status compile(const wits_program_desc *desc) {
    wits_program *made;
    wits_status status = wits_compile(desc, &made, NULL);
    wits_program_destroy(made);
    return status;
}

static wits_status create(const wits_world_desc *desc) {
    wits_world *made;
    wits_status status = wits_world_create(desc, &made, NULL);
    wits_world_destroy(made);
    return status;
}

static wits_status make_pool(const wits_allocator *allocator) {
    wits_pool *made = NULL;
    wits_status status = wits_pool_create(1, allocator, &made);
    wits_pool_destroy(made);
    return status;
}

TEST(the_library_is_of_the_headers_version) {
    unsigned major, minor, patch;
    assert_int_equal(sscanf(WITS_VERSION, "%u.%u.%u", &major, &minor, &patch), 3); // NOLINT(cert-err34-c)
    assert_int_equal(WITS_VERSION_NUMBER, major * 10000 + minor * 100 + patch);
    assert_int_equal(wits_version(), WITS_VERSION_NUMBER);
}

TEST(programs) {
    wits_source source = {"errand.wits", errand, sizeof errand - 1};
    const wits_program_desc desc = {sizeof desc, 1, &source};
    TAKES(wits_program_desc, sources, &desc, compile(it));
    TAKES_ALLOCATOR(compile(&(wits_program_desc){sizeof desc, 1, &source, .allocator = it}));
    wits_diagnostics *diagnostics;
    source.length = strlen("action work(");
    assert_int_equal(wits_compile(&desc, &program, &diagnostics), WITS_ERROR_SOURCE);
    GIVES(wits_diagnostic, line, wits_diagnostics_get(diagnostics, 0, it));
    wits_diagnostics_destroy(diagnostics);
}

TEST(worlds) {
    begin(errand, "hand");
    GIVES(wits_info, name, wits_inspect(program, 1, it));
    const wits_world_desc desc = {sizeof desc, .program = program};
    TAKES(wits_world_desc, program, &desc, create(it));
    TAKES_ALLOCATOR(create(&(wits_world_desc){sizeof desc, .program = program, .allocator = it}));
    TAKES_JOBS(create(&(wits_world_desc){sizeof desc, .program = program, .jobs = it}));
    TAKES_ALLOCATOR(make_pool(it));
    TAKES(wits_profiler, size, &(wits_profiler){0}, wits_set_profiler(world, it));
    TAKES(wits_budget, work, &(wits_budget){.work = 100}, wits_set_budget(world, it));
    step(1);
    GIVES_ITEMS(wits_request, ticket, took(wits_read_requests(world, it, stride, 2)));
    GIVES(wits_stats, agents, wits_world_stats(world, it));
    GIVES(wits_spent, is_done, wits_get_spent(world, it));
    GIVES(wits_agent_info, character, wits_next_agent(world, 0, it));
    text_t save = save_of(world);
    TAKES(wits_load_desc, size, &(wits_load_desc){0}, wits_load(world, save.bytes, save.length, it));
    clear(&save);
    end();
}

// ---- Recording

static wits_status record(const wits_recorder_desc *desc) {
    wits_status status = wits_record_start(world, desc);
    return status ? status : wits_record_stop(world);
}

static wits_status open_recording(const text_t *file, const wits_allocator *allocator) {
    wits_recording *made = NULL;
    wits_status status = wits_recording_open(file->bytes, file->length, allocator, &made, NULL);
    wits_recording_destroy(made);
    return status;
}

static wits_status serve(const wits_debug_desc *desc) {
    wits_debug *made;
    wits_status status = wits_debug_start(world, desc, &made, NULL);
    return status ? status : wits_debug_stop(made, NULL);
}

TEST(recordings) {
    begin(errand, "hand");
    text_t file = {0};
    const wits_recorder_desc stream = {sizeof stream, .context = &file, write_to_text};
    TAKES(wits_recorder_desc, write, &stream, record(it));
    clear(&file);
    assert_ok(wits_record_start(world, &stream));
    TAKES(wits_sign, text, &(wits_sign){.text = "score"}, wits_record_sign(world, it));
    step(2);
    assert_ok(wits_record_stop(world));
    TAKES_ALLOCATOR(open_recording(&file, it));
    wits_recording *recording;
    assert_ok(wits_recording_open(file.bytes, file.length, NULL, &recording, NULL));
    GIVES(wits_recording_info, first_step, wits_recording_get_info(recording, it));
    GIVES(wits_spent, is_done, wits_recording_get_spent(recording, 1, it));
    wits_recording_destroy(recording);
    clear(&file);
    end();
}

TEST(the_debugger) {
    begin(errand, "hand");
    TAKES(wits_debug_desc, size, &(wits_debug_desc){0}, serve(it));
    TAKES(wits_recorder_desc, size, &(wits_recorder_desc){0},
          serve(&(wits_debug_desc){sizeof(wits_debug_desc), .recorder = it}));
    GIVES(wits_debug_pad, size, wits_debug_read_pad(NULL, it));
    end();
}

// ---- The systems

static wits_outcome serve_mail(void *context, wits_call *call) {
    const wits_message news = {sizeof news, ID(REPORT, "news")};
    TAKES(wits_message, id, &news, wits_call_post(call, it));
    GIVES(wits_message, id, wits_call_receive(call, it));
    ++*(uint32_t *)context;
    return WITS_RUNNING;
}

TEST(messages) {
    begin("command job()\nreport news()\naction serve() native reads job\n"
          "behavior b { serve() }\ncharacter hand { runs b }\n",
          "hand");
    const wits_message job = {sizeof job, ID(COMMAND, "job")};
    uint32_t calls = 0;
    assert_ok(wits_bind(world, ID(ACTION, "serve"), serve_mail, &calls));
    for (int i = 0; i < 2; i++) TAKES(wits_message, id, &job, wits_post(world, it, pair, 2));
    step(1);
    assert_int_equal(calls, 2);
    end();
}

TEST(senses) {
    begin("sense sight { notice_after = 0s }\nsense hearing\nbehavior idle { wait }\ncharacter watcher { runs idle }\n",
          "watcher");
    TAKES(wits_senses_desc, flags, &(wits_senses_desc){.flags = WITS_RAYS_IN_BATCHES}, wits_set_senses(world, it));
    for (wits_entity source = 7; source <= 8; source++) {
        const wits_percept noise = {sizeof noise, ID(SENSE, "hearing"), pair[0], .entity = source};
        TAKES(wits_percept, entity, &noise, wits_emit_percept(world, it));
    }
    step(1);
    GIVES_ITEMS(wits_prop, entity, wits_get_props(world, pair[0], it, stride, 2, &count));
    GIVES_ITEMS(wits_ray, entity, took(wits_read_rays(world, it, stride, 2)));
    wits_ray rays[2];
    assert_int_equal(wits_read_rays(world, rays, sizeof *rays, 2), 2);
    TAKES_ITEMS(wits_ray, entity, rays, wits_answer_rays(world, it, stride, 2));
    end();
}

static wits_status answer(wits_path_answer whole, const wits_corner *corners, uint32_t stride) {
    whole.corners = corners;
    whole.corner_stride = stride;
    return wits_answer_paths(world, &whole, sizeof whole, 1);
}

TEST(moves) {
    begin(ERRAND_SOURCE, "walker");
    assert_ok(wits_set_ground(world, &(wits_ground_desc){sizeof(wits_ground_desc), WITS_PATHS_FROM_HOST}));
    step(1);
    GIVES_ITEMS(wits_move, position, wits_get_moves(world, pair, it, stride, 2));
    GIVES_ITEMS(wits_path_request, entity, took(wits_read_path_requests(world, it, stride, 2)));
    const wits_corner corners[] = {{.position = {1, 0, 0}}, {.position = {0, 0, 0}}};
    wits_path_answer answers[2];
    for (uint32_t i = 0; i < 2; i++) {
        wits_path_request request;
        assert_int_equal(wits_read_path_requests(world, &request, sizeof request, 1), 1);
        answers[i] = (wits_path_answer){corners, 2, sizeof *corners, request.agent, request.ticket};
    }
    TAKES_ITEMS(wits_path_answer, ticket, answers, wits_answer_paths(world, it, stride, 2));
    TAKES_ITEMS(wits_corner, position, corners, answer(*answers, it, stride));
    end();
}

TEST(claims) {
    begin("memory spot: vec3\nquery near_by { ring 3 }\nbehavior b { sequence { set spot = near_by(); wait } }\n"
          "character hand { runs b }\n",
          "hand");
    step(4);
    GIVES_ITEMS(wits_claim, entity, wits_get_claims(world, pair, it, stride, 2));
    const wits_claim places[] = {{1, {1, 0, 0}, 1}, {2, {5, 0, 0}, 1}};
    TAKES_ITEMS(wits_claim, radius, places, wits_block_places(world, it, stride, 2));
    end();
}

TEST(feelings) {
    begin("sense sight\nbehavior idle { wait }\n"
          "character patron { runs idle; temperament { extraversion = 0.6 }; body_language }\n",
          "patron");
    TAKES(wits_appraisal, utility, &(wits_appraisal){.utility = 1}, wits_appraise(world, it, pair, 2));
    step(1);
    GIVES_ITEMS(wits_affect, feelings[WITS_EMOTION_JOY], wits_get_affects(world, pair, it, stride, 2));
    GIVES_ITEMS(wits_body, agent, wits_get_bodies(world, pair, it, stride, 2));
    end();
}

TEST(plans_and_handlers) {
    begin("action work()\nhandler manner() { work\n idle: wait }\n"
          "task live { always: labor() }\ntask labor { now: work() }\ncharacter hand { runs live }\n"
          "behavior act { manner() }\ncharacter actor { runs act }\n",
          "hand");
    step(1);
    GIVES(wits_handler, id, wits_get_handler(program, 0, it));
    GIVES(wits_morph_info, character, wits_get_morph(world, pair[0], it));
    GIVES(wits_plan_info, serial, wits_get_plan(world, pair[0], it, NULL, 0, 0));
    wits_plan_info plan = {.size = sizeof plan};
    GIVES_ITEMS(wits_plan_task, branch, wits_get_plan(world, pair[0], &plan, it, stride, 2));
    end();
}

TEST(teams) {
    begin("command work() latest\n"
          "mission shift() { all: together { for each m in members { labor(m) } } }\n"
          "operation labor(unit: member) { books unit; takes 5s; tell unit work() }\n"
          "behavior obey { await work { wait } }\nbehavior lead { shift() }\nbehavior hire { spawn hand as m { succeed "
          "} }\n"
          "character hand { runs obey }\ndispatcher captain { leads hand; runs lead }\n"
          "collective firm { leads hand; runs hire }\nsquad gang { leads hand }\n",
          "hand");
    wits_agent captain = spawn_one(world, program, "captain"), gang = spawn_one(world, program, "gang");
    spawn_one(world, program, "firm");
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(wits_join(world, pair[i], captain));
        assert_ok(wits_join(world, pair[i], gang));
    }
    step(6);
    GIVES_ITEMS(wits_turnover, character, took(wits_read_turnover(world, it, stride, 2)));
    GIVES(wits_squad, members, wits_get_squad(world, gang, it));
    GIVES(wits_mission, stage, wits_get_mission(world, captain, it));
    GIVES_ITEMS(wits_booking, entity, wits_get_schedule(world, captain, it, stride, 2, &count));
    end();
}

TEST(stories) {
    begin("character extra\n"
          "story inn { cast bob \"Bob\" : extra; player sam \"Sam\" : extra { likes bob 0.5 };"
          " pacing { length = 6; beat = 100ms } }\n"
          "dilemma turn_in(a: role, b: role) : betrayal {\n"
          "  stakes 0.7; ask \"There is a reward.\"\n"
          "  act \"Name {b}\" { worth a 0.4, b -0.8 }; refrain \"Say nothing\" { narrate \"Silence.\" } }\n"
          "ending closing_time { narrate \"The inn closes.\" }\n",
          "extra");
    wits_agent director = spawn_one(world, program, "inn");
    for (uint32_t i = 0; i < 2; i++) assert_ok(wits_join(world, pair[i], director));
    wits_story story = {.size = sizeof story};
    for (uint32_t steps = 0; !story.is_asking; steps++) {
        require(steps < 1000, "the player is never asked");
        step(1);
        assert_ok(wits_get_story(world, director, &story));
    }
    GIVES_ITEMS(wits_entry, name, wits_get_story_moves(world, director, it, stride, 2, &count));
    GIVES(wits_story, act, wits_get_story(world, director, it));
    GIVES_ITEMS(wits_entry, kind, wits_get_story_entries(world, director, 0, it, stride, 2, &count));
    GIVES_ITEMS(wits_clause, kind, wits_get_story_clauses(program, ID(CHARACTER, "inn"), it, stride, 2, &count));
    GIVES_ITEMS(wits_taste, name, wits_get_tastes(world, director, it, stride, 2, &count));
    const wits_taste tastes[] = {{"own gain", .weight = 1}, {"acting", .weight = -1}};
    TAKES_ITEMS(wits_taste, weight, tastes, wits_set_tastes(world, director, it, stride, 2));
    end();
}

RUN_TESTS(CASE(the_library_is_of_the_headers_version), CASE(programs), CASE(worlds), CASE(recordings),
          CASE(the_debugger), CASE(messages), CASE(senses), CASE(moves), CASE(claims), CASE(feelings),
          CASE(plans_and_handlers), CASE(teams), CASE(stories))
