// wits check: which files make a program, and what is printed.
#include "support/command.h"

TEST(a_folder_is_one_program_and_a_folder_of_folders_is_several) {
    scratch_file("my games/one/a.wits", "fact health: float");
    scratch_file("my games/one/more/B.WITS", "derived hurt = health < 50");
    scratch_file("my games/one/._a.wits", "\x05\x16\x07");
    scratch_file("my games/one/notes.txt", "not source");
    scratch_file("my games/zwei ü/a.wits", "fact health: int");
    ran_t ran = RUN_WITS("check", scratch_path("my games"));
    assert_int_equal(ran.status, 0);
    assert_string_equal(ran.out, "No errors in 3 files, 2 programs.\n");
    assert_int_equal(RUN_WITS("check", scratch_path("my games/one/more")).status, 1);
    assert_int_equal(RUN_WITS("check", scratch_path("my games/one/more"), scratch_path("my games/one/a.wits")).status,
                     0);
}

TEST(errors_go_to_standard_error_or_into_json) {
    const char *path = scratch_file("bad \xFF.wits", "fact a: int = b\nfact c: itn\n");
    ran_t ran = RUN_WITS("check", path);
    assert_true(ran.status == 1 && !*ran.out);
    assert_contains(ran.err, text_of("%s:1:15: error[unknown-name]: ", path));
    assert_contains(ran.err, "2 errors.");
    ran = RUN_WITS("check", "--json", path);
    int errors, line;
    const char *code;
    assert_int_equal(json_unpack(ran.json, "{s:i, s:[{}, {s:i, s:s}]}", "errors", &errors, "diagnostics", "line", &line,
                                 "code", &code),
                     0);
    assert_true(ran.status == 1 && errors == 2 && line == 2 && !strcmp(code, "unknown-name"));
}

TEST(warnings_are_printed_by_check_alone_and_fail_it_only_if_strict) {
    const char *source = "fact spare: int\nbehavior b { wait; wait }\ncharacter c { runs b }\ntest \"t\" { spawn c }\n";
    const char *path = scratch_file("warned.wits", source);
    ran_t ran = RUN_WITS("check", path);
    assert_int_equal(ran.status, 0);
    assert_contains(ran.err, text_of("%s:1:6: warning[unused]: 'spare' is a fact", path));
    assert_contains(ran.err, text_of("%s:2:20: warning[unreachable]: ", path));
    assert_contains(ran.err, "2 warnings.");
    ran = RUN_WITS("check", "--strict", "--json", path);
    int errors, warnings;
    const char *severity;
    assert_int_equal(json_unpack(ran.json, "{s:i, s:i, s:[{s:s}]}", "errors", &errors, "warnings", &warnings,
                                 "diagnostics", "severity", &severity),
                     0);
    assert_true(ran.status == 1 && !errors && warnings == 2 && !strcmp(severity, "warning"));
    ran = RUN_WITS("test", path);
    assert_true(ran.status == 0 && !*ran.err);

    path = scratch_file("allowed.wits", text_of("allow unused\nallow unreachable\n%s", source));
    assert_int_equal(RUN_WITS("check", "--strict", path).status, 0);
    assert_contains(RUN_WITS("check", path, scratch_file("other.wits", "fact more: int")).err, "1 warning.");
    static const char troops[] = SOURCE_DIR "/examples/troops";
    assert_int_equal(RUN_WITS("check", "--strict", troops).status, 0);
}

TEST(nothing_to_check_is_not_success) {
    scratch_file("empty/readme.txt", "");
    ran_t ran = RUN_WITS("check", scratch_path("empty"));
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "there is no .wits file in");
    ran = RUN_WITS("check", scratch_path("missing.wits"));
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "No such file");
    assert_int_equal(RUN_WITS("check").status, 2);
}

RUN_TESTS(CASE(a_folder_is_one_program_and_a_folder_of_folders_is_several),
          CASE(errors_go_to_standard_error_or_into_json),
          CASE(warnings_are_printed_by_check_alone_and_fail_it_only_if_strict), CASE(nothing_to_check_is_not_success))
