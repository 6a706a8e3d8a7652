// `wits new`: the project that it makes, and the folders that it refuses.
#include <glob.h>
#include <unistd.h>

#include "support/command.h"

TEST(it_copies_the_starter_which_runs_from_anywhere) {
    assert_int_equal(chdir(scratch_path(".")), 0);
    ran_t ran = RUN_WITS("new", "games/Bob's game");
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "wits run 'games/Bob'\\''s game'\n");
    const char *folder = scratch_path("games/Bob's game");
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/examples/starter/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_string_equal(contents_of(text_of("%s%s", folder, strrchr(found.gl_pathv[i], '/')), NULL),
                            contents_of(found.gl_pathv[i], NULL));
    globfree(&found);

    assert_int_equal(chdir("/"), 0);
    ran = RUN_WITS("run", folder);
    assert_string_equal(ran.err, "");
    assert_contains(ran.out, "wins: it wiped out");
}

TEST(the_starter_plays_fair_matches_to_their_end) {
    static const char starter[] = SOURCE_DIR "/examples/starter";
    int red, blue;
    double stuck;
    assert_int_equal(json_unpack(RUN_WITS("sweep", starter, "--seeds", "1..40", "--json").json, "{s{sisi} s{s{sF}}}",
                                 "wins", "red", &red, "blue", &blue, "metrics", "stuck_agents", "max", &stuck),
                     0);
    assert_true(red >= 10 && blue >= 10 && red + blue >= 38 && stuck == 0);
}

TEST(it_takes_an_empty_folder_and_no_other) {
    const char *folder = scratch_path("empty/");
    assert_int_equal(RUN_WITS("new", folder).status, 0);
    const char *edited = scratch_file("empty/mind.wits", "mine");
    ran_t ran = RUN_WITS("new", folder);
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "is not empty");
    assert_int_equal(RUN_WITS("new", edited).status, 1);
    assert_int_equal(RUN_WITS("new", text_of("%s/below", edited)).status, 1);
    assert_string_equal(contents_of(edited, NULL), "mine");

    scratch_file("hidden/.secret", "");
    assert_contains(RUN_WITS("new", scratch_path("hidden")).err, "it holds .secret");
    assert_int_not_equal(access(scratch_path("hidden/mind.wits"), F_OK), 0);
    assert_int_equal(RUN_WITS("new", "").status, 2);
}

RUN_TESTS(CASE(it_copies_the_starter_which_runs_from_anywhere), CASE(the_starter_plays_fair_matches_to_their_end),
          CASE(it_takes_an_empty_folder_and_no_other))
