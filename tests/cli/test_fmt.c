// `wits fmt`: which files it touches, and what it keeps of them.
#include <sys/stat.h>
#include <unistd.h>

#include "support/command.h"

#define UNTIDY "fact  a:int"
#define TIDY "fact a: int\n"

static struct stat status_of(const char *path) {
    struct stat found;
    assert_int_equal(lstat(path, &found), 0);
    return found;
}

TEST(check_lists_and_fmt_mends_only_what_is_wrong) {
    const char *wrong = scratch_file("my game/deep/\xC3\xA9.wits", UNTIDY),
               *right = scratch_file("my game/b.wits", TIDY);
    const char *folder = scratch_path("my game");
    ino_t before = status_of(right).st_ino;
    ran_t ran = RUN_WITS("fmt", "--check", folder);
    assert_int_equal(ran.status, 1);
    assert_string_equal(ran.out, text_of("%s\n", wrong));
    assert_string_equal(contents_of(wrong, NULL), UNTIDY);

    ran = RUN_WITS("fmt", folder);
    assert_int_equal(ran.status, 0);
    assert_string_equal(ran.out, text_of("%s\n", wrong));
    assert_string_equal(contents_of(wrong, NULL), TIDY);
    assert_int_equal(status_of(right).st_ino, before);
    assert_int_equal(RUN_WITS("fmt", "--check", folder).status, 0);
}

TEST(a_bad_file_is_left_alone_and_does_not_stop_the_rest) {
    const char *broken = scratch_file("broken.wits", "a  {"), *notes = scratch_file("notes.txt", UNTIDY);
    const char *locked = scratch_file("locked.wits", UNTIDY), *fine = scratch_file("fine.wits", UNTIDY);
    assert_int_equal(chmod(locked, 0444), 0);
    ran_t ran = RUN_WITS("fmt", broken, notes, locked, scratch_path("missing.wits"), fine);
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, "broken.wits:1:4: error[unclosed]");
    assert_contains(ran.err, "notes.txt is neither a folder nor a .wits file");
    assert_contains(ran.err, "locked.wits: it is read-only");
    assert_contains(ran.err, "missing.wits: No such file");
    assert_string_equal(contents_of(broken, NULL), "a  {");
    assert_string_equal(contents_of(notes, NULL), UNTIDY);
    assert_string_equal(contents_of(locked, NULL), UNTIDY);
    assert_string_equal(contents_of(fine, NULL), TIDY);
    assert_int_equal(RUN_WITS("fmt", "--check", broken).status, 1);
}

TEST(links_and_permissions_are_kept) {
    const char *real = scratch_file("shared/real.wits", UNTIDY), *link = scratch_path("linked/link.wits");
    assert_int_equal(chmod(real, 0750), 0);
    assert_int_equal(symlink("../shared/real.wits", link), 0);
    assert_int_equal(RUN_WITS("fmt", link).status, 0);
    assert_true(S_ISLNK(status_of(link).st_mode));
    assert_int_equal(status_of(real).st_mode & 07777, 0750);
    assert_string_equal(contents_of(real, NULL), TIDY);
}

TEST(the_examples_and_benchmarks_are_formatted) {
    ran_t ran = RUN_WITS("fmt", "--check", SOURCE_DIR "/examples", SOURCE_DIR "/bench");
    require(ran.status == 0, "run 'wits fmt' on:\n%s%s", ran.out, ran.err);
}

RUN_TESTS(CASE(check_lists_and_fmt_mends_only_what_is_wrong), CASE(a_bad_file_is_left_alone_and_does_not_stop_the_rest),
          CASE(links_and_permissions_are_kept), CASE(the_examples_and_benchmarks_are_formatted))
