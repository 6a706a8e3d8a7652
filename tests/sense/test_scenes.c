// Plays scenes.wits, whose tests hold the senses to the manual's figures.
#include "support/command.h"
#include "support/outcome.h"

TEST(the_scenes_pass) {
    assert_true(passes_in("sense/scenes.wits") >= 14);
}

RUN_TESTS(CASE(the_scenes_pass))
