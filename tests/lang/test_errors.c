// Compiles each file of errors/. Under each line that is wrong stands `//! COLUMN CODE: MESSAGE`, and there must be
// exactly those errors. Then the same files as editors really save them, and how an error is laid out.
#include <glob.h>

#include "base/unicode.h"
#include "support/command.h"
#include "support/game.h"

static void append_expected(text_t *text, const char *source) {
    uint32_t number = 1, wrong = 0;
    for (const char *line = source, *end; (end = strchr(line, '\n')) != NULL; line = end + 1, number++) {
        if (strncmp(line, "//! ", 4) != 0)
            wrong = number;
        else
            append(text, "%u:%.*s\n", wrong, (int)(end - line - 4), line + 4);
    }
}

static void append_found(text_t *text, const void *source, size_t size, wits_status status) {
    wits_program_desc desc = {
        .size = sizeof desc, .source_count = 1, .sources = &(wits_source){"test.wits", source, size}};
    wits_program *program;
    wits_diagnostics *diagnostics;
    assert_int_equal(wits_compile(&desc, &program, &diagnostics), status);
    wits_diagnostic each = {.size = sizeof each};
    for (uint32_t i = 0; !wits_diagnostics_get(diagnostics, i, &each); i++) {
        assert_int_equal(each.is_error, status != WITS_OK);
        append(text, "%u:%u %s: %s\n", each.line, each.column, each.code, each.message);
    }
    wits_program_destroy(program);
    wits_diagnostics_destroy(diagnostics);
}

typedef struct saving_t {
    const char *name, *line_end;
    bool mark, final_line_end;
    int utf16; // 1 for little-endian, 2 for big
} saving_t;

static void append_character(text_t *bytes, uint32_t character, int utf16) {
    char utf8[4];
    if (utf16)
        append(bytes, "%c%c", (char)(character >> (utf16 == 1 ? 0 : 8)), (char)(character >> (utf16 == 1 ? 8 : 0)));
    else
        append(bytes, "%.*s", (int)wits_utf8_encode(utf8, character), utf8);
}

static text_t saved_as(const char *source, saving_t saving) {
    text_t bytes = {0};
    if (saving.mark) append_character(&bytes, 0xFEFF, saving.utf16);
    for (size_t at = 0, size = strlen(source) - !saving.final_line_end; at < size;) {
        uint32_t character;
        at += wits_utf8_decode(source + at, size - at, &character);
        if (character != '\n') append_character(&bytes, character, saving.utf16);
        for (const char *end = saving.line_end; character == '\n' && *end; end++)
            append_character(&bytes, (uint32_t)*end, saving.utf16);
    }
    return bytes;
}

TEST(files_give_the_errors_in_their_comments_however_they_are_saved) {
    static const saving_t savings[] = {
        {"plain", "\n", false, true, 0},        {"BOM and CRLF", "\r\n", true, true, 0},
        {"CR, unended", "\r", false, false, 0}, {"UTF-16", "\r\n", true, true, 1},
        {"UTF-16BE", "\n", true, false, 2},     {"UTF-16, no BOM", "\r\n", false, true, 1},
    };
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/tests/lang/errors/*.wits", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc * COUNT_OF(savings); i++) {
        const char *path = found.gl_pathv[i / COUNT_OF(savings)], *source = contents_of(path, NULL);
        saving_t saving = savings[i % COUNT_OF(savings)];
        text_t bytes = saved_as(source, saving), wanted = {0}, got = {0};
        append_expected(&wanted, source);
        append_found(&got, bytes.bytes, bytes.length, WITS_ERROR_SOURCE);
        require(!strcmp(text_in(&wanted), text_in(&got)), "%s (%s) gave:\n%s", path, saving.name, text_in(&got));
        clear(&bytes);
        clear(&wanted);
        clear(&got);
    }
    globfree(&found);
}

TEST(a_file_that_compiles_gives_the_warnings_in_its_comments) {
    const char *source = contents_of(SOURCE_DIR "/tests/lang/warnings.wits", NULL);
    text_t wanted = {0}, got = {0};
    append_expected(&wanted, source);
    append_found(&got, source, strlen(source), WITS_OK);
    require(wanted.length && !strcmp(text_in(&wanted), text_in(&got)), "it gave:\n%s", text_in(&got));
    clear(&wanted);
    clear(&got);
}

#define ERRORS_IN(source) errors_in(source, sizeof(source) - 1)

TEST(an_error_shows_its_line_and_marks_the_place) {
    assert_string_equal(ERRORS_IN("fact größe: float\n\tderived\tbig = grösse > 2\n"),
                        "test.wits:2:16: error[unknown-name]: unknown name 'grösse'; did you mean 'größe'?\n"
                        "    2 | \tderived\tbig = grösse > 2\n"
                        "      | \t       \t      ^~~~~~\n");
}

TEST(bytes_that_are_not_text_are_named_and_never_printed) {
    assert_string_equal(ERRORS_IN("fact caf\xE9: int \x1B[2J"),
                        "test.wits:1:9: error[bad-character]: byte 0xE9 is not UTF-8; save the file as UTF-8\n"
                        "    1 | fact caf?: int ?[2J\n"
                        "      |         ^\n"
                        "test.wits:1:16: error[bad-character]: the character U+001B has no meaning here\n"
                        "    1 | fact caf?: int ?[2J\n"
                        "      |                ^\n"
                        "test.wits:1:18: error[bad-literal]: 'J' is not a unit; durations take ms, s, min or h, and "
                        "other numbers take none\n"
                        "    1 | fact caf?: int ?[2J\n"
                        "      |                  ^~\n");
    assert_string_equal(ERRORS_IN("fact\xC2\xA0"
                                  "a: int // caf\xE9"),
                        "");
    assert_string_equal(ERRORS_IN(""), "");
}

// Every script, cut short at any byte or with any word missing, compiles or is refused with an error.
TEST(damaged_sources_never_crash) {
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/tests/mind/scripts/*.wits", 0, NULL, &found), 0);
    uint64_t random = 1;
    uint32_t refused = 0;
    for (size_t i = 0; i < found.gl_pathc * 300; i++) {
        size_t size;
        const char *source = contents_of(found.gl_pathv[i % found.gl_pathc], &size);
        int cut = (int)pick(&random, (uint32_t)size), from = (int)pick(&random, (uint32_t)size - 12);
        size_t resume = (size_t)cut + pick(&random, 12);
        const char *rest = source + MIN(resume, size);
        const char *damaged =
            text_of("%.*s%.*s%s", cut, source, (int)pick(&random, 12), source + from, i % 4 ? rest : "");
        refused += *errors_in(damaged, strlen(damaged)) != 0;
    }
    assert_true(refused > found.gl_pathc * 100);
    globfree(&found);
}

RUN_TESTS(CASE(files_give_the_errors_in_their_comments_however_they_are_saved),
          CASE(a_file_that_compiles_gives_the_warnings_in_its_comments),
          CASE(an_error_shows_its_line_and_marks_the_place), CASE(bytes_that_are_not_text_are_named_and_never_printed),
          CASE(damaged_sources_never_crash))
