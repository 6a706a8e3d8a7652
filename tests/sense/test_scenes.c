// Plays scenes.wits, whose tests hold the senses to the manual's figures.
#include "support/command.h"

TEST(the_scenes_pass) {
    ran_t ran = RUN_WITS("test", text_of("%s/tests/sense/scenes.wits", SOURCE_DIR), "--json");
    require(ran.status == 0, "%s%s", ran.out, ran.err);
    assert_true(json_integer_value(json_object_get(ran.json, "passed")) >= 14);
}

RUN_TESTS(CASE(the_scenes_pass))
