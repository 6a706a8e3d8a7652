// Commands and reports, case by case.
#include "support/command.h"
#include "support/game.h"
#include "support/recording.h"
#include "support/reload.h"
#include "wits/chain.h"
#include "wits/mail.h"
#include "wits/slices.h"

static wits_program *program;
static wits_world *world;
static wits_agent boss, hand;

#define PRELUDE                    \
    "allow unused\n"               \
    "action say(n: int) instant\n" \
    "action work(n: int)\n"        \
    "command job(n: int)\n"        \
    "command aim(n: int) latest\n" \
    "report news(n: int)\n"        \
    "report whereabouts(n: int) latest\n"

static wits_agent hire(void) {
    wits_agent agent = spawn_one(world, program, "hand");
    if (boss) assert_ok(wits_join(world, agent, boss));
    return agent;
}

static void begin(const char *source) {
    program = compile_text(source);
    world = make_world(program, 0, NULL);
    boss = wits_find(program, WITS_KIND_CHARACTER, "boss") ? spawn_one(world, program, "boss") : 0;
    hand = hire();
}

static void end(void) {
    wits_world_destroy(world);
    wits_program_destroy(program);
}

static wits_id message_id(const char *name) {
    wits_id id = wits_find(program, WITS_KIND_COMMAND, name);
    return id ? id : id_of(program, WITS_KIND_REPORT, name);
}

static wits_status post(wits_agent agent, const char *name, int n, wits_duration delay) {
    return wits_post(world, &(wits_message){sizeof(wits_message), message_id(name), INT_VALUE(n), 1, .delay = delay},
                     &agent, 1);
}

#define STEP_GIVES(text) assert_string_equal(step_text(world, program, WITS_SECOND, NULL), text)

static uint32_t thinkers(void) {
    wits_stats stats = {.size = sizeof stats};
    assert_ok(wits_world_stats(world, &stats));
    return stats.thought;
}

static void reload(const char *source) {
    reload_as(world, &program, source);
}

TEST(a_command_is_read_in_the_step_in_which_it_is_given) {
    begin(PRELUDE "character hand { on job { say(n) } }\n"
                  "dispatcher boss { leads hand; on news { tell sender job(n); tell members job(n + 1) } }");
    hire();
    assert_ok(post(hand, "news", 1, 0));
    STEP_GIVES("do say(1); do say(2); do say(2)");
    STEP_GIVES("");
    end();
}

TEST(handlers_go_in_order_across_kinds_and_a_child_replaces_one) {
    begin(PRELUDE "character base { on job { say(0) }; on aim when n > 0 { say(-n) } }\n"
                  "character hand : base { on job { say(n) } }");
    assert_ok(post(hand, "job", 1, 0));
    assert_ok(post(hand, "aim", 7, 0));
    assert_ok(post(hand, "job", 2, 0));
    assert_ok(post(hand, "aim", 8, 0));
    assert_ok(post(hand, "job", 3, 0));
    STEP_GIVES("do say(1); do say(2); do say(-8); do say(3)");
    assert_ok(post(hand, "aim", 0, 0));
    STEP_GIVES("");
    end();
}

TEST(a_sleeper_wakes_for_delayed_mail_and_no_sooner) {
    begin(PRELUDE "character hand { on job { say(n * 10 + round((now - sent_at) / 1s)); report news(n) after 3s } }\n"
                  "dispatcher boss { leads hand; on news { say(round((now - sent_at) / 1s)) } }");
    assert_ok(post(hand, "job", 1, 3 * WITS_SECOND));
    STEP_GIVES("");
    STEP_GIVES("");
    assert_int_equal(thinkers(), 0);
    STEP_GIVES("do say(13)");
    for (uint32_t i = 0; i < 3; i++) STEP_GIVES("");
    STEP_GIVES("do say(4)");
    end();
}

TEST(delayed_reports_come_in_the_order_of_their_times) {
    begin(PRELUDE
          "character hand { on job { report news(3) after 2s; report news(1) after 1s; report news(2) after 1s } }\n"
          "dispatcher boss { leads hand; on news { say(n) } }");
    assert_ok(post(hand, "job", 0, 0));
    STEP_GIVES("");
    STEP_GIVES("");
    STEP_GIVES("do say(1); do say(2)");
    STEP_GIVES("do say(3)");
    end();
}

TEST(a_report_is_not_held_because_its_kind_is_delayed_elsewhere) {
    begin(PRELUDE "character hand { on job { report news(1) after 1h; report news(2); report news(3) after 0s } }\n"
                  "dispatcher boss { leads hand; on news { say(n) } }");
    assert_ok(post(hand, "job", 0, 0));
    STEP_GIVES("");
    STEP_GIVES("do say(2); do say(3)");
    end();
}

TEST(a_delayed_latest_command_replaces_only_once_it_is_due) {
    begin(PRELUDE "behavior b { await aim { say(n) } }\ncharacter hand { runs b }");
    assert_ok(post(hand, "aim", 3, 2 * WITS_SECOND));
    assert_ok(post(hand, "aim", 1, 0));
    assert_ok(post(hand, "aim", 2, 0));
    STEP_GIVES("do say(2)");
    STEP_GIVES("do say(3)");
    STEP_GIVES("");
    end();
}

TEST(a_latest_report_replaces_only_its_senders_own) {
    begin(PRELUDE "character hand\nbehavior b { receive whereabouts { say(n) } }\n"
                  "dispatcher boss { leads hand; runs b; on whereabouts { say(-n) } }");
    wits_agent other = hire();
    assert_ok(post(other, "whereabouts", 9000, 0));
    for (int n = 1; n <= 5000; n++) assert_ok(post(hand, "whereabouts", n, 0));
    STEP_GIVES("do say(-9000); do say(-5000); do say(9000)");
    assert_ok(post(hand, "whereabouts", 1, 0));
    STEP_GIVES("do say(-1); do say(1)");
    STEP_GIVES("");
    end();
}

TEST(receive_interrupts_only_when_there_is_a_message) {
    begin(PRELUDE "behavior b { priority { receive job { work(n) }; work(0) } }\ncharacter hand { runs b }");
    STEP_GIVES("start work(0)");
    assert_ok(post(hand, "aim", 1, 0));
    STEP_GIVES("");
    assert_ok(post(hand, "job", 1, 0));
    assert_ok(post(hand, "job", 2, 0));
    wits_ticket ticket;
    assert_string_equal(step_text(world, program, WITS_SECOND, &ticket), "cancel work; start work(1)");
    assert_ok(wits_finish(world, ticket, WITS_SUCCESS));
    STEP_GIVES("");
    STEP_GIVES("start work(2)");
    end();
}

TEST(a_command_waits_for_a_member_that_is_being_spawned) {
    begin(PRELUDE "character hand { on job { say(n) } }\n"
                  "collective boss { leads hand; on aim { spawn hand as m { tell m job(n); tell m job(n + 1) } } }");
    assert_ok(post(boss, "aim", 4, 0));
    STEP_GIVES("");
    STEP_GIVES("do say(4); do say(5)");
    end();
}

TEST(an_answer_reads_the_members_own_values) {
    begin(PRELUDE "fact load: int = 3\nparams limits { most: int = 10 }\ncommand room(kept: int) -> int\n"
                  "character hand { answer room with limits.most - load - kept }\ncharacter mute\n"
                  "dispatcher boss { leads hand, mute; on news { say(ask(sender, room(n))) } }");
    wits_agent other = hire(), mute = spawn_one(world, program, "mute");
    assert_ok(wits_join(world, mute, boss));
    assert_ok(wits_set(world, id_of(program, WITS_KIND_PARAMETER, "limits.most"), other, INT_VALUE(100)));
    assert_ok(post(hand, "news", 1, 0));
    assert_ok(post(other, "news", 2, 0));
    assert_ok(post(mute, "news", 3, 0));
    STEP_GIVES("do say(6); do say(95); do say(0)");
    end();
}

static uint32_t count_requests(wits_request_kind kind, wits_agent agent, const char *name) {
    uint32_t count = 0;
    for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);)
        count += request.kind == kind && request.agent == agent && request.action == message_id(name);
    return count;
}

static void assert_why(const text_t *file, const char *agent, uint64_t step, const char *part) {
    assert_contains(why_in(file, agent, step, NULL), part);
}

TEST(a_full_mailbox_is_reported_to_the_poster_to_why_and_to_the_game) {
    begin(PRELUDE "behavior b { work(0); await job }\ncharacter hand { runs b }\n"
                  "dispatcher boss { leads hand; on news { tell sender job(n) }\n"
                  "  on undelivered when message == \"job\" { say(1) } }");
    for (int n = 0; n < 1024; n++) assert_ok(post(hand, "job", n, 0));
    assert_int_equal(post(hand, "job", 0, 0), WITS_ERROR_LIMIT);
    assert_contains(wits_world_error(world), "full");
    assert_int_equal(count_requests(WITS_REQUEST_UNDELIVERED, hand, "job"), 1);

    text_t file = {0};
    record_into(world, &file);
    assert_ok(post(hand, "news", 5, 0));
    assert_ok(wits_step(world, WITS_SECOND));
    assert_int_equal(count_requests(WITS_REQUEST_UNDELIVERED, hand, "job"), 1);
    STEP_GIVES("do say(1)");
    assert_ok(wits_record_stop(world));
    assert_why(&file, "boss#0", 1, "on news: succeeded; read news(5)");
    assert_why(&file, "boss#0", 1, "posted job(5)");
    assert_why(&file, "boss#0", 2, "read undelivered(\"job\")");
    clear(&file);
    end();
}

static bool has_bytes(const text_t *file, const char *bytes, size_t count) {
    for (size_t at = 0; at + count <= file->length; at++) {
        if (!memcmp(file->bytes + at, bytes, count)) return true;
    }
    return false;
}

TEST(a_delivery_a_reading_and_a_refusal_are_recorded_as_the_format_says) {
    begin(PRELUDE "character hand { on job { say(n) } }");
    text_t file = {0};
    assert_ok(
        wits_record_start(world, &(wits_recorder_desc){sizeof(wits_recorder_desc), .context = &file, write_to_text}));
    STEP_GIVES("");
    assert_ok(post(hand, "job", 21, 0));
    STEP_GIVES("do say(21)");
    while (post(hand, "job", 0, WITS_SECOND) == WITS_OK) continue;
    assert_ok(wits_step(world, 0));
    assert_ok(wits_record_stop(world));
    // The kind of event and its length; the fate, message and number; the game as the sender, two times, and 21.
    const char job = (char)message_id("job"), reading[] = {28, 3, 2, job, 1};
    const char delivery[] = {28, 11, 0, job, 1, 0, '\x80', '\x89', '\x7a', '\x80', '\x89', '\x7a', 42};
    assert_true(has_bytes(&file, delivery, sizeof delivery));
    assert_true(has_bytes(&file, reading, sizeof reading));
    assert_true(has_bytes(&file, (const char[]){28, 13, 1, job, 0, 0}, 6));
    clear(&file);
    end();
}

TEST(latest_commands_fill_a_mailbox_only_while_they_are_not_due) {
    begin(PRELUDE "character hand { on aim { say(n) } }");
    for (int n = 1; n <= 3000; n++) assert_ok(post(hand, "aim", n, 0));
    STEP_GIVES("do say(3000)");
    for (int n = 1; n <= 1024; n++) assert_ok(post(hand, "aim", n, WITS_SECOND));
    assert_int_equal(post(hand, "aim", 0, WITS_SECOND), WITS_ERROR_LIMIT);
    end();
}

TEST(a_dispatchers_room_grows_with_its_members) {
    begin(PRELUDE "character hand\nmemory sum: int\ndispatcher boss { leads hand; on news { set sum += n } }");
    for (uint32_t i = 0; i < 2000; i++) {
        wits_agent agent = hire();
        for (uint32_t k = 0; k < 10; k++) assert_ok(post(agent, "news", 1, 0));
    }
    STEP_GIVES("");
    wits_value sum;
    assert_ok(wits_get(world, id_of(program, WITS_KIND_MEMORY, "sum"), boss, &sum));
    assert_int_equal(sum.integer, 20000);
    end();
}

TEST(the_game_reads_reports_and_they_survive_a_save_and_their_sender) {
    begin(PRELUDE "behavior b { on halt { report news(2) }; report news(1); wait }\ncharacter hand { runs b }");
    assert_ok(wits_subscribe(world, message_id("news"), 1));
    assert_ok(wits_step(world, WITS_SECOND));
    assert_ok(wits_despawn(world, hand));
    uint64_t hash = hash_of(world);
    text_t save = save_of(world);
    assert_ok(wits_load(world, save.bytes, save.length, NULL));
    clear(&save);
    assert_int_equal(hash_of(world), hash);
    assert_int_equal(count_requests(WITS_REQUEST_REPORT, hand, "news"), 2);
    assert_ok(wits_subscribe(world, message_id("news"), 0));
    hand = hire();
    STEP_GIVES("");
    end();
}

TEST(a_reload_keeps_mail_by_name_and_drops_what_is_gone) {
    begin(PRELUDE "behavior b { work(0) }\ncharacter hand { runs b }");
    STEP_GIVES("start work(0)");
    reload(PRELUDE "behavior b { work(0) }\ncharacter hand { runs b; on job { say(n) }; on aim { say(n) } }");
    STEP_GIVES("");
    assert_ok(post(hand, "job", 1, 0));
    assert_ok(post(hand, "aim", 2, 0));
    reload("action say(n: int) instant\naction work(n: int)\ncommand job(extra: int = 40, n: int = 0)\n"
           "behavior b { work(0) }\ncharacter hand { runs b; on job { say(extra + n) } }");
    STEP_GIVES("do say(41)");
    assert_ok(post(hand, "job", 1, 0));
    reload("action work(n: int)\nbehavior b { work(0) }\ncharacter hand { runs b }");
    STEP_GIVES("");
    end();
}

TEST(a_reload_says_which_unread_mail_it_drops) {
    begin(PRELUDE "behavior b { wait; await job }\ncharacter hand { runs b }");
    assert_ok(post(hand, "job", 1, 0));
    STEP_GIVES("");
    reload(PRELUDE "behavior b { wait; await job }\ncharacter hand { runs b }");
    assert_string_equal(wits_load_report(world), "");
    reload(PRELUDE "behavior b { wait }\ncharacter hand { runs b }");
    assert_contains(wits_load_report(world), "unread 'job' messages were dropped");
    end();
}

TEST(a_reload_that_drops_a_kept_left_forgets_the_member) {
    begin(PRELUDE "character hand\nbehavior b { wait; await left }\ndispatcher boss { leads hand; runs b }");
    assert_ok(wits_despawn(world, hand));
    STEP_GIVES("");
    reload(PRELUDE "character hand\nbehavior b { wait }\n"
                   "dispatcher boss { leads hand; runs b; on news { say(n) }; on job { say(members.places) } }");
    assert_contains(wits_load_report(world), "unread 'left' messages were dropped");
    assert_ok(post(boss, "job", 1, 0));
    STEP_GIVES("do say(0)");
    end();
}

TEST(joining_is_refused_before_unread_notices_overflow) {
    begin("character hand\nbehavior b { wait; await left }\ndispatcher boss { leads hand; runs b }");
    wits_agent stayer = hire();
    wits_status status = WITS_OK;
    for (uint32_t round = 0; !status && round < 1000000; round++) {
        assert_ok(wits_withdraw(world, hand, boss));
        status = wits_join(world, hand, boss);
    }
    assert_int_equal(status, WITS_ERROR_LIMIT);
    assert_contains(wits_world_error(world), "unread 'joined' and 'left' notices");
    assert_ok(wits_despawn(world, stayer));
    STEP_GIVES("");
    end();
}

static const char *warnings_of(const char *source) {
    ran_t ran = RUN_WITS("check", scratch_file("wiring/a.wits", text_of(PRELUDE "command fit() -> bool\n%s", source)));
    return text_of("%s%s", ran.out, ran.err);
}

TEST(a_message_with_nobody_at_its_other_end_is_warned_of) {
#define BOSS_OF_HAND "dispatcher boss { leads hand; on news when ask(sender, fit()) { tell sender job(1) } }\n"
#define WIRED "{ on job { report news(n) }; answer fit with true }\n"
    const char *text = warnings_of(BOSS_OF_HAND "character hand { on aim { say(n) } }\ncharacter stranger " WIRED);
    assert_contains(text, "warning[suspect]: no character that 'boss' leads reads 'job'");
    assert_contains(text, "warning[suspect]: no character that 'boss' leads reports 'news'");
    assert_contains(text, "warning[suspect]: no character that has a dispatcher answers 'fit'");
    static const char *const sound[] = {
        BOSS_OF_HAND "character hand { on aim { say(n) } }\ncharacter heir : hand " WIRED,
        BOSS_OF_HAND "character hand { on aim { say(n) } }\ncharacter other " WIRED
                     "dispatcher chief : boss { leads other }",
        BOSS_OF_HAND "character hand { answer fit with true }",
        BOSS_OF_HAND "action mind() native reads job\nbehavior b { mind() }\n"
                     "character hand { runs b; answer fit with true }",
        BOSS_OF_HAND "character hand { on job { say(n) }; answer fit with true }\n"
                     "test \"the game reports\" { spawn hand; report news(1) }",
        BOSS_OF_HAND "character hand { on aim { say(n) } }\nallow suspect",
    };
    for (size_t i = 0; i < sizeof sound / sizeof *sound; i++) {
        text = warnings_of(sound[i]);
        if (strstr(text, "warning[") || strstr(text, "error[")) fail_msg("%s", text);
    }
}

TEST(a_handler_that_a_reload_adds_sees_what_no_handler_has) {
    begin(PRELUDE "behavior b { wait; await job }\ncharacter hand { runs b }");
    assert_ok(post(hand, "job", 1, 0));
    STEP_GIVES("");
    reload(PRELUDE "behavior b { wait; await job }\ncharacter hand { runs b; on job { say(n) } }");
    STEP_GIVES("do say(1)");
    reload(PRELUDE "character hand { on job { say(n) } }");
    STEP_GIVES("");
    end();
}

TEST(a_branch_that_a_reload_halts_still_reports) {
#define BOSS "character hand { runs b }\ndispatcher boss { leads hand; on news { say(n) } }"
    begin(PRELUDE "behavior b { old: sequence { on halt { report news(6) }; wait } }\n" BOSS);
    STEP_GIVES("");
    reload(PRELUDE "behavior b { new: wait 9s }\n" BOSS);
    STEP_GIVES("do say(6)");
    end();
}

// Sends each number back the way it came, doubled.
static wits_outcome echo(void *context, wits_call *call) {
    wits_message message = {.size = sizeof message};
    while (call->phase != WITS_PHASE_HALT && !wits_call_receive(call, &message)) {
        wits_value doubled = {WITS_TYPE_INT, .integer = 2 * message.arguments[0].integer};
        wits_message reply = {sizeof reply, *(const wits_id *)context, &doubled, 1, .member = message.member};
        assert_ok(wits_call_post(call, &reply));
    }
    return WITS_RUNNING;
}

TEST(a_native_mind_reads_and_posts) {
    begin(PRELUDE "action serve() native reads job, aim\naction lead() native reads news\n"
                  "character hand { runs serve; on job { say(n) } }\ndispatcher boss { leads hand; runs lead }");
    wits_id news = message_id("news"), job = message_id("job");
    assert_ok(wits_bind(world, id_of(program, WITS_KIND_ACTION, "serve"), echo, &news));
    assert_ok(wits_bind(world, id_of(program, WITS_KIND_ACTION, "lead"), echo, &job));
    assert_ok(post(hand, "aim", 1, 0));
    assert_ok(post(hand, "job", 10, 0));
    STEP_GIVES("do say(10)");
    STEP_GIVES("do say(4); do say(40)");
    end();
}

TEST(misuse_is_refused_with_a_reason) {
    begin(PRELUDE "command ready(n: int) -> bool\ncharacter hand { on job { say(n) } }");
    assert_int_equal(post(hand, "ready", 1, 0), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(world), "an answer at once");
    assert_int_equal(post(hand, "job", 1, -1), WITS_ERROR_ARGUMENT);
    assert_int_equal(post(hand, "news", 1, WITS_SECOND), WITS_ERROR_ARGUMENT);
    assert_int_equal(post(hand + 1, "job", 1, 0), WITS_ERROR_STALE);
    wits_message bare = {sizeof bare, .id = message_id("job")};
    assert_int_equal(wits_post(world, &bare, &hand, 1), WITS_ERROR_ARGUMENT);
    assert_contains(wits_world_error(world), "needs its argument 'n'");
    assert_int_equal(wits_subscribe(world, id_of(program, WITS_KIND_ACTION, "say"), 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_call_post(&(wits_call){.size = sizeof(wits_call)}, &bare), WITS_ERROR_ARGUMENT);
    STEP_GIVES("");
    end();
}

static wits_status converse(const wits_allocator *allocator) {
    wits_world_desc desc = {sizeof desc, .program = program, .allocator = allocator};
    wits_status status = wits_world_create(&desc, &world, NULL);
    if (status) return status;
    status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "boss"), NULL, &boss, 1);
    if (!status) status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "hand"), NULL, &hand, 1);
    if (!status) status = wits_join(world, hand, boss);
    if (!status) status = wits_subscribe(world, message_id("news"), 1);
    for (int n = 0; !status && n < 40; n++) status = post(hand, "job", n, 0);
    for (int n = 0; !status && n < 6; n++) status = wits_step(world, WITS_SECOND);
    if (!status) status = wits_despawn(world, hand);
    wits_world_destroy(world);
    return status;
}

TEST(any_allocation_may_fail) {
    program = compile_text(
        PRELUDE "character hand { on job { report news(n) after 1s; report whereabouts(n) } }\n"
                "dispatcher boss { leads hand; on news { tell members job(n) }; on whereabouts { say(n) } }");
    for (size_t fail_at = 1;; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        wits_status status = converse(&counted.allocator);
        assert_int_equal(counted.live_bytes, 0);
        assert_int_equal(status, counted.allocations < fail_at ? WITS_OK : WITS_ERROR_MEMORY);
        if (!status) break;
    }
    wits_program_destroy(program);
}

TEST(the_scenes_pass) {
    ran_t ran = RUN_WITS("test", SOURCE_DIR "/tests/mail/scenes.wits");
    if (ran.status) fail_msg("%s%s", ran.out, ran.err);
}

RUN_TESTS(CASE(the_scenes_pass), CASE(a_command_is_read_in_the_step_in_which_it_is_given),
          CASE(handlers_go_in_order_across_kinds_and_a_child_replaces_one),
          CASE(a_sleeper_wakes_for_delayed_mail_and_no_sooner), CASE(delayed_reports_come_in_the_order_of_their_times),
          CASE(a_report_is_not_held_because_its_kind_is_delayed_elsewhere),
          CASE(a_delayed_latest_command_replaces_only_once_it_is_due),
          CASE(a_latest_report_replaces_only_its_senders_own), CASE(receive_interrupts_only_when_there_is_a_message),
          CASE(a_command_waits_for_a_member_that_is_being_spawned), CASE(an_answer_reads_the_members_own_values),
          CASE(a_full_mailbox_is_reported_to_the_poster_to_why_and_to_the_game),
          CASE(a_delivery_a_reading_and_a_refusal_are_recorded_as_the_format_says),
          CASE(latest_commands_fill_a_mailbox_only_while_they_are_not_due),
          CASE(a_dispatchers_room_grows_with_its_members),
          CASE(the_game_reads_reports_and_they_survive_a_save_and_their_sender),
          CASE(a_reload_keeps_mail_by_name_and_drops_what_is_gone), CASE(a_reload_says_which_unread_mail_it_drops),
          CASE(a_reload_that_drops_a_kept_left_forgets_the_member),
          CASE(joining_is_refused_before_unread_notices_overflow),
          CASE(a_message_with_nobody_at_its_other_end_is_warned_of),
          CASE(a_handler_that_a_reload_adds_sees_what_no_handler_has), CASE(a_branch_that_a_reload_halts_still_reports),
          CASE(a_native_mind_reads_and_posts), CASE(misuse_is_refused_with_a_reason), CASE(any_allocation_may_fail))
