// wits test: its exit status, its options, and what it prints and writes.
#include "support/command.h"

#define GUARD                                           \
    "params nerve { limit: int = 5 }; fact fear: int\n" \
    "action flee(); character guard { runs mind }\n"    \
    "behavior mind { flee() when fear > nerve.limit }\n"

static const char *two_tests(void) {
    return scratch_file("two/guard.wits", GUARD "test \"calm\" { spawn guard; expect no flee }\n"
                                                "test \"afraid\" {\n spawn guard; set fear = 3\n expect flee\n}\n");
}

TEST(the_examples_pass_and_are_formatted) {
    static const char examples[] = SOURCE_DIR "/examples";
    ran_t ran = RUN_WITS("test", examples);
    require(ran.status == 0, "%s%s", ran.out, ran.err);
    assert_int_equal(RUN_WITS("fmt", "--check", examples).status, 0);
}

TEST(a_failure_gives_its_line_and_why) {
    const char *path = two_tests();
    ran_t ran = RUN_WITS("test", path);
    assert_int_equal(ran.status, 1);
    assert_contains(ran.out, text_of("ok    calm\nFAIL  afraid\n\n%s:7: expected flee, but", path));
    assert_contains(ran.out, "fear (3) > nerve.limit (5) is false");
    assert_contains(ran.out, "1 passed, 1 failed.\n");

    int passed, failed, line;
    const char *status;
    ran = RUN_WITS("test", path, "--json");
    assert_int_equal(json_unpack(ran.json, "{s:i, s:i, s:[{}, {s:i, s:s}]}", "passed", &passed, "failed", &failed,
                                 "tests", "line", &line, "status", &status),
                     0);
    assert_true(ran.status == 1 && passed == 1 && failed == 1 && line == 7 && !strcmp(status, "failed"));
}

TEST(only_and_set_choose_what_is_run) {
    ran_t ran = RUN_WITS("test", two_tests(), "--only", "alm");
    assert_int_equal(ran.status, 0);
    assert_string_equal(ran.out, "ok    calm\n1 passed, 0 failed.\n");
    assert_int_equal(RUN_WITS("test", two_tests(), "--set", "limit=2").status, 0);
}

TEST(no_test_is_not_success) {
    ran_t ran = RUN_WITS("test", scratch_file("none/guard.wits", GUARD));
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "there is no test");
    ran = RUN_WITS("test", two_tests(), "--only", "brave");
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "no test has 'brave' in its name");
    assert_int_equal(RUN_WITS("test", scratch_path("missing.wits")).status, 1);
    assert_int_equal(RUN_WITS("test").status, 2);
}

TEST(a_program_with_errors_fails_and_the_others_still_run) {
    scratch_file("mixed/a/a.wits", GUARD "test \"t\" { spawn gaurd }");
    scratch_file("mixed/b/b.wits", GUARD "test \"t\" { spawn guard; expect no flee }");
    const char *report = scratch_path("mixed.xml");
    ran_t ran = RUN_WITS("test", scratch_path("mixed"), "--junit", report);
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "did you mean 'guard'?");
    assert_contains(ran.out, "1 passed, 0 failed, 1 could not be run.");
    assert_contains(contents_of(report, NULL), "<testsuites name=\"wits\" tests=\"2\" failures=\"0\" errors=\"1\"");
    assert_contains(contents_of(report, NULL), "<error message=\"unknown character 'gaurd'");
}

TEST(junit_escapes_whatever_it_is_given) {
    const char *path = scratch_file("odd \x01\xFF\xEF\xBF\xBF&.wits",
                                    GUARD "test \"<a> \\\"b\\\"\\n]]>\" { spawn guard; expect fear < 0 }");
    const char *report = scratch_path("odd.xml");
    assert_int_equal(RUN_WITS("test", path, "--junit", report).status, 1);
    const char *xml = contents_of(report, NULL);
    assert_contains(xml, "<testcase name=\"&lt;a&gt; &quot;b&quot;&#10;]]&gt;\"");
    assert_contains(xml, "odd \xEF\xBF\xBD\xEF\xBF\xBD\xEF\xBF\xBD&amp;.wits:4: expected fear &lt; 0");
    assert_true(!strpbrk(xml, "\x01\xFF") && !strstr(xml, "]]>"));
    assert_int_equal(RUN_WITS("test", two_tests(), "--only", "calm", "--junit", text_of("%s/below", report)).status, 1);
}

RUN_TESTS(CASE(the_examples_pass_and_are_formatted), CASE(a_failure_gives_its_line_and_why),
          CASE(only_and_set_choose_what_is_run), CASE(no_test_is_not_success),
          CASE(a_program_with_errors_fails_and_the_others_still_run), CASE(junit_escapes_whatever_it_is_given))
