// Follows the tutorial as a reader would. A `wits` block is added to the guard's file, a `diff` block edits that file,
// and each line of a `sh` block is run. Each line of a `text` block must be in what was printed since the last.
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/command.h"
#include "support/game.h"

#define MIND "my_guard/guard.wits"

extern char **environ;

static text_t printed;
static pid_t watched; // a game that plays on while the reader edits

static const char *line_at(const char *at) {
    return text_of("%.*s", (int)strcspn(at, "\n"), at);
}

static const char *after_line(const char *at) {
    return strchr(at, '\n') + 1;
}

static const char *mind(void) {
    return access(MIND, F_OK) ? "" : contents_of(MIND, NULL);
}

static void apply(const char *diff) {
    text_t before = {0}, after = {0};
    for (const char *line = diff; *line; line = after_line(line)) {
        if (*line != '+') append(&before, "%s\n", line_at(line + 1));
        if (*line != '-') append(&after, "%s\n", line_at(line + 1));
    }
    const char *text = mind(), *at = strstr(text, text_in(&before));
    require(at, "the file does not have:\n%s", text_in(&before));
    scratch_file(MIND, text_of("%.*s%s%s", (int)(at - text), text, text_in(&after), at + before.length));
    clear(&before);
    clear(&after);
}

// ---- The watched game

static void await_terminal(const char *words) {
    for (uint32_t tries = 0; !strstr(contents_of("terminal", NULL), words); tries++) {
        require(tries < 1500, "\"%s\" never came in:\n%s", words, contents_of("terminal", NULL));
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
}

static void start_watching(const char *command) {
    const char *words[] = {"/bin/sh", "-c", text_of("exec %s", command), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, scratch_file("terminal", ""), O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    assert_int_equal(posix_spawn(&watched, words[0], &actions, NULL, (char *const *)words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    await_terminal("http://");
}

// Also the teardown, so that a failure leaves no game running.
static int stop_watching(void **unused) {
    (void)unused;
    int status = 0;
    if (watched && kill(watched, SIGINT) == 0) waitpid(watched, &status, 0);
    watched = 0;
    return status;
}

// ---- Blocks

static void run(const char *command) {
    assert_int_equal(stop_watching(NULL), 0);
    if (strstr(command, "--watch")) {
        start_watching(command);
        return;
    }
    ran_t ran = run_program((const char *[]){"/bin/sh", "-c", command, NULL});
    require(ran.status == 0, "%s failed:\n%s%s", command, ran.out, ran.err);
    append(&printed, "%s", ran.out);
}

static void expect_printed(const char *lines) {
    for (const char *line = lines; *line; line = after_line(line)) {
        if (watched)
            await_terminal(line_at(line));
        else
            assert_contains(text_in(&printed), line_at(line));
    }
    clear(&printed);
}

static void follow(const char *language, const char *block) {
    if (!strcmp(language, "wits")) {
        scratch_file(MIND, text_of("%s%s", mind(), block));
    } else if (!strcmp(language, "diff")) {
        apply(block);
    } else if (!strcmp(language, "sh")) {
        for (const char *line = block; *line; line = after_line(line)) run(line_at(line));
    } else {
        require(!strcmp(language, "text"), "nothing checks a block of '%s'", language);
        expect_printed(block);
    }
}

TEST(the_tutorial_does_what_it_says_and_builds_the_example) {
    assert_int_equal(chdir(scratch_path(".")), 0);
    assert_int_equal(symlink(SOURCE_DIR "/examples", "examples"), 0);
    const char *path = getenv("PATH");
    assert_int_equal(setenv("PATH", text_of("%s:%s", PROGRAMS, path ? path : "/usr/bin:/bin"), 1), 0);

    for (const char *at = contents_of(SOURCE_DIR "/docs/tutorial.md", NULL); (at = strstr(at, "```")) != NULL;) {
        const char *language = line_at(at + 3), *start = at + 3 + strlen(language) + 1, *end = strstr(start, "```");
        require(end, "a block is not closed");
        follow(language, text_of("%.*s", (int)(end - start), start));
        at = end + 3;
    }

    static const char example[] = SOURCE_DIR "/examples/guard";
    const char *finished = contents_of(text_of("%s/guard.wits", example), NULL);
    for (const char *line = mind(); *line; line = after_line(line)) assert_contains(finished, line_at(line));
    const char *whole = RUN_WITS("run", example, "--json").out;
    assert_string_equal(RUN_WITS("run", "my_guard", "--json").out, whole);
    assert_string_equal(RUN_WITS("run", "my_guard", "--load", "chase.save", "--json").out, whole);
}

RUN_TESTS(cmocka_unit_test_teardown(the_tutorial_does_what_it_says_and_builds_the_example, stop_watching))
