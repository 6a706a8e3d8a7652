// wits run --save, --load and --record, and wits why.
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/command.h"
#include "support/outcome.h"

static const char skirmish[] = SOURCE_DIR "/examples/skirmish";

enum { LEGS = 3 };

// An example is for the arena if it declares what the arena offers.
TEST(every_example_goes_on_from_a_save_as_if_it_had_never_stopped) {
    glob_t found, sources;
    assert_int_equal(glob(SOURCE_DIR "/examples/*/", 0, NULL, &found), 0);
    uint32_t tried = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *example = found.gl_pathv[i], *save = scratch_path("match.save");
        if (glob(text_of("%sarena.wits", example), 0, NULL, &sources)) continue;
        globfree(&sources);
        // Whole crowds would take too long.
        bool is_crowd = strstr(example, "examples/horde/") || strstr(example, "examples/detours/");
        const char *setting = is_crowd ? "--set=size=24" : "--set=time_limit=10min";
        if (strstr(example, "examples/skirmish/")) setting = "--set=ambush_for=0s";
        const char *whole = hash_from(RUN_WITS("run", example, setting, "--seed", "3", "--steps", "900", "--json"));
        const char *hash =
            hash_from(RUN_WITS("run", example, setting, "--seed", "3", "--steps", "0", "--save", save, "--json"));
        for (int leg = 0; leg < LEGS; leg++) {
            ran_t ran = RUN_WITS("run", example, setting, "--load", save, "--steps", text_of("%d", 900 / LEGS),
                                 "--save", save, "--json", "--record", scratch_path("leg.rec"));
            hash = hash_from(ran);
            assert_string_equal(ran.err, "");
        }
        assert_string_equal(hash, whole);
        tried++;
    }
    assert_true(tried >= 2);
    globfree(&found);
}

static void expect_refusal(ran_t ran, const char *cause) {
    assert_int_equal(ran.status, 1);
    assert_contains(ran.err, cause);
}

TEST(a_wrong_file_is_refused_by_its_cause) {
    const char *save = scratch_path("a.save"), *recording = scratch_path("a.rec");
    hash_from(RUN_WITS("run", skirmish, "--steps", "50", "--save", save, "--record", recording, "--json"));
    size_t size;
    char *bytes = (char *)contents_of(save, &size);
    expect_refusal(RUN_WITS("run", skirmish, "--load", recording), "this is a Wits recording, not a save");
    expect_refusal(RUN_WITS("why", save, "--agent", "red1"), "this is a Wits save, not a recording");
    expect_refusal(RUN_WITS("run", skirmish, "--load", save, "--scale", "2"), "the save is of another level");
    expect_refusal(RUN_WITS("run", skirmish, "--load", scratch_bytes("short.save", bytes, size / 2)), "cut short");
    bytes[size / 2] ^= 1;
    expect_refusal(RUN_WITS("run", skirmish, "--load", scratch_bytes("bad.save", bytes, size), "--save", save),
                   "checksum");
    expect_refusal(RUN_WITS("run", skirmish, "--load", save, "--record", save), "is a Wits save, and would be lost");
    expect_refusal(RUN_WITS("view", recording, "--html", recording), "is a Wits recording, and would be lost");
    expect_refusal(RUN_WITS("run", skirmish, "--save", scratch_file("mind.wits", "// mine")), "would be lost");
    bytes[size / 2] ^= 1;
    assert_memory_equal(contents_of(save, NULL), bytes, size);
    // The save says how many there are, whatever the scenario now does.
    hash_from(RUN_WITS("run", skirmish, "--load", save, "--set", "size=1", "--json"));
}

// Past a limit on the size of files, the system kills the program in the middle of its write.
TEST(dying_in_mid_write_keeps_the_old_save_and_a_readable_recording) {
    const char *save = scratch_path("kept.save"), *recording = scratch_path("cut.rec");
    hash_from(RUN_WITS("run", skirmish, "--steps", "10", "--save", save, "--json"));
    size_t size;
    const char *before = contents_of(save, &size);
    struct rlimit usual, small;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    small = (struct rlimit){size / 2, usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) || setrlimit(RLIMIT_FSIZE, &small), 0);
    ran_t saving = RUN_WITS("run", skirmish, "--steps", "99", "--save", save);
    small.rlim_cur = 100000;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &small), 0);
    ran_t recording_run = RUN_WITS("run", skirmish, "--record", recording);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(saving.status == 128 + SIGXFSZ && recording_run.status == 128 + SIGXFSZ);
    assert_memory_equal(contents_of(save, NULL), before, size);

    ran_t why = RUN_WITS("why", recording, "--agent", "blue2", "--step", "20", "--node", "retreat");
    assert_int_equal(why.status, 0);
    // The recording holds timings, so now and then the cut falls between two steps, where it cannot be noticed.
    if (!*why.err) {
        assert_int_equal(truncate(recording, (off_t)small.rlim_cur - 1), 0);
        why = RUN_WITS("why", recording, "--agent", "blue2", "--step", "20", "--node", "retreat");
    }
    assert_contains(why.err, "cut short");
    assert_contains(why.out, "retreat: health (100) < nerve.retreat_below (");
    assert_int_equal(RUN_WITS("why", recording).status, 2);
}

RUN_TESTS(CASE(every_example_goes_on_from_a_save_as_if_it_had_never_stopped),
          CASE(a_wrong_file_is_refused_by_its_cause),
          CASE(dying_in_mid_write_keeps_the_old_save_and_a_readable_recording))
