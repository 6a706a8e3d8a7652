// `wits run --watch`, on a copy of the starter that is edited as it plays.
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "client.h"

extern char **environ;

static pid_t game;
static client_t page;
static const char *folder;

static void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

#define AWAIT(condition)                                   \
    for (uint32_t tries = 0; !(condition); tries++, nap()) \
    require(tries < 1500, "never true: %s\n%s", #condition, terminal())

static const char *terminal(void) {
    return contents_of(scratch_path("err"), NULL);
}

static const char *file(const char *name) {
    return text_of("%s/%s", folder, name);
}

static int make_project(void **unused) {
    static int count;
    (void)unused;
    folder = text_of("project%d", ++count);
    // The starter's own tests name what these edits remove.
    return RUN_WITS("new", scratch_path(folder)).status || unlink(scratch_path(file("tests.wits")));
}

// Even after a failure, no game is left running.
static int end_game(void **unused) {
    (void)unused;
    if (game && kill(game, SIGKILL) == 0) waitpid(game, NULL, 0);
    close_client(&page);
    game = 0;
    page = (client_t){0};
    return 0;
}

static void start_game(const char *option, const char *value) {
    const char *words[] = {WITS_PROGRAM, "run", scratch_path(folder), "--watch", option, value, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, scratch_file("out", ""), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 2, scratch_file("err", ""), O_WRONLY, 0);
    assert_int_equal(posix_spawn(&game, words[0], &actions, NULL, (char *const *)words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    AWAIT(strstr(terminal(), "token=") && strchr(strstr(terminal(), "token="), '\n'));
    page = open_client(terminal());
}

// Gives what it printed.
static const char *interrupt_game(void) {
    int status;
    assert_int_equal(kill(game, SIGINT), 0);
    assert_int_equal(waitpid(game, &status, 0), game);
    game = 0;
    require(WIFEXITED(status) && !WEXITSTATUS(status), "%s", terminal());
    return contents_of(scratch_path("out"), NULL);
}

static bool page_says(const char *text) {
    catch_up(&page);
    return strstr(message_of(&page), text);
}

static uint64_t last_step(void) {
    catch_up(&page);
    return steps_of(&page).last_step;
}

static void take_step(void) {
    uint64_t before = last_step();
    assert_int_equal(post(&page, "{'do':'step'}"), 202);
    AWAIT(last_step() == before + 1);
}

// Saves by renaming, as many editors do.
static void replace(const char *name, const char *old, const char *new) {
    const char *path = scratch_path(file(name)), *text = contents_of(path, NULL), *at = strstr(text, old);
    require(at, "'%s' is not in %s", old, name);
    const char *changed = text_of("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    assert_int_equal(rename(scratch_file(file("saving.tmp"), changed), path), 0);
}

TEST(watching_changes_no_match) {
    const char *path = scratch_path(folder), *recording = scratch_path("watched.rec");
    ran_t watched = RUN_WITS("run", path, "--steps", "20", "--json", "--watch", "--record", recording);
    assert_int_equal(watched.status, 0);
    assert_string_equal(watched.out, RUN_WITS("run", path, "--steps", "20", "--json").out);
    assert_int_equal(RUN_WITS("why", recording, "--agent", "red1", "--step", "20").status, 0);
    assert_int_equal(RUN_WITS("run", path, "--paused").status, 2);
}

TEST(it_serves_after_the_match_until_interrupted) {
    start_game("--set", "time_limit=100ms");
    AWAIT(page_says("The match is over"));
    assert_int_equal(last_step(), 4);
    assert_contains(interrupt_game(), "time ran out");
}

TEST(an_edit_overrules_the_arena_for_a_step) {
    start_game("--paused", NULL);
    AWAIT(last_step() == 1);
    assert_int_equal(post(&page, "{'do':'set','agent':0,'generation':1,'name':'health','value':'3'}"), 202);
    take_step();
    assert_contains(why_of(&page, "red1"), "health (3)");
    assert_contains(interrupt_game(), "2 steps");
}

TEST(a_saved_file_is_reloaded_and_breakpoints_survive) {
    start_game("--paused", NULL);
    AWAIT(last_step() == 1);
    assert_int_equal(post(&page, "{'do':'break','node':'fighter.reload','on':true}"), 202);
    replace("mind.wits", "reload: reload() when ammo == 0",
            "idle: wait 1s when ammo < 0\nreload: reload() when ammo > 0");
    AWAIT(page_says("Reloaded"));
    assert_int_equal(post(&page, "{'do':'resume'}"), 202);
    AWAIT(last_step() > 1 && json_is_object(json_object_get(page.state, "stopped_by")));
    assert_string_equal(json_string_value(json_object_get(json_object_get(page.state, "stopped_by"), "node")),
                        "fighter.reload");
    assert_contains(why_of(&page, "red1"), "idle");
    interrupt_game();
}

TEST(a_bad_source_leaves_the_old_program_running) {
    start_game("--paused", NULL);
    AWAIT(last_step() == 1);
    scratch_file(file("more/extra.wits"), "derived odd = helth < 3\n");
    AWAIT(page_says("did you mean 'health'"));
    assert_contains(terminal(), "extra.wits:1:15: error[unknown-name]");
    take_step();
    scratch_file(file("more/extra.wits"), "action fly()\n");
    AWAIT(page_says("the arena has no action 'fly'"));
    take_step();
    assert_int_equal(unlink(scratch_path(file("more/extra.wits"))), 0);
    AWAIT(page_says("Reloaded"));
    replace("match.wits", "size: int = 3", "size: int = 30");
    AWAIT(page_says("team.size cannot change"));
    replace("match.wits", "params match {", "params match {\nteams: list(text, 2) = [\"blue\", \"red\"]");
    AWAIT(page_says("match.teams cannot change"));
    take_step();
    assert_contains(interrupt_game(), "3 of 3 alive");
}

TEST(a_save_in_two_writes_is_one_reload) {
    start_game("--paused", NULL);
    const char *text = contents_of(scratch_path(file("mind.wits")), NULL);
    scratch_file(file("mind.wits"), "");
    for (uint32_t i = 0; i < 12; i++) nap();
    scratch_file(file("mind.wits"), text);
    AWAIT(page_says("Reloaded"));
    assert_null(strstr(terminal(), "Not reloaded"));
    interrupt_game();
}

TEST(a_running_action_can_be_removed) {
    start_game("--paused", NULL);
    AWAIT(last_step() == 1);
    take_step();
    assert_contains(why_of(&page, "red1"), "go: running");
    scratch_file(file("mind.wits"), "behavior fighter { rest: wait 1h }\n");
    scratch_file(file("arena.wits"), "fact ammo: int\n");
    replace("match.wits", "nerve.hide_below = 50", "");
    AWAIT(page_says("Reloaded"));
    assert_contains(message_of(&page), "goal");
    take_step();
    assert_contains(why_of(&page, "red1"), "rest");
    interrupt_game();
}

#define WATCHED(name) cmocka_unit_test_setup_teardown(name, make_project, end_game)
RUN_TESTS(WATCHED(watching_changes_no_match), WATCHED(it_serves_after_the_match_until_interrupted),
          WATCHED(an_edit_overrules_the_arena_for_a_step), WATCHED(a_saved_file_is_reloaded_and_breakpoints_survive),
          WATCHED(a_bad_source_leaves_the_old_program_running), WATCHED(a_save_in_two_writes_is_one_reload),
          WATCHED(a_running_action_can_be_removed))
