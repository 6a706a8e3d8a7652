// The formatter: its rules by example, its encodings, and its properties on every source in the repository.
#include <glob.h>

#include "lang/format.h"
#include "lang/lexer.h"
#include "support/command.h"
#include "support/game.h"

// Null when the source is refused; `errors` then has the reasons.
static const char *format_bytes(const void *bytes, size_t size, size_t *new_size, const char **errors) {
    counted_t counted;
    counted_init(&counted);
    formatted_t formatted;
    wits_diagnostics *diagnostics;
    wits_status status =
        wits_format(&(wits_source){"a.wits", bytes, size}, &counted.allocator, &formatted, &diagnostics);
    require(status == WITS_OK || status == WITS_ERROR_SOURCE, "status %d", status);
    *errors = text_of("%s", wits_diagnostics_text(diagnostics));
    *new_size = formatted.size;
    char *copy = (char *)text_of("%*s", (int)formatted.size, "");
    copy_bytes(copy, formatted.bytes, formatted.size);
    wits_diagnostics_destroy(diagnostics);
    RELEASE(&counted.allocator, formatted.bytes, formatted.size);
    assert_int_equal(counted.live_bytes, 0);
    return status ? NULL : copy;
}

static const char *format(const char *source) {
    size_t size;
    const char *errors, *text = format_bytes(source, strlen(source), &size, &errors);
    require(text, "%s\n%s", errors, source);
    return text;
}

static void expect(const char *source, const char *wanted) {
    assert_string_equal(format(source), wanted);
    assert_string_equal(format(wanted), wanted);
}

static void expect_refusal(const void *bytes, size_t size, const char *words) {
    const char *errors;
    assert_null(format_bytes(bytes, size, &size, &errors));
    assert_contains(errors, words);
}

TEST(spacing_is_normalized) {
    expect("fact   a:int=1+2*3", "fact a: int = 1 + 2 * 3\n");
    expect("action f( a :int=-1 ,b:list( int,2 )=[ 1,2 ] )->vec3",
           "action f(a: int = -1, b: list(int, 2) = [1, 2]) -> vec3\n");
    expect("x :go(a. b[ 0 ]. c){y ;z+=1}", "x: go(a.b[0].c) { y; z += 1 }\n");
    expect("character a   :b{ }", "character a : b {}\n");
    expect("x=not(a)and(b)or if(c)then-1 else- 2", "x = not (a) and (b) or if (c) then -1 else -2\n");
    expect("say\xC2\xA0\t\"a  ,b // c\"  1.50e1  .5", "say \"a  ,b // c\" 1.50e1 .5\n");
}

TEST(spacing_that_means_something_is_kept) {
    expect("a when  (x)\nb when(x)\nc  [0]\nd[0]", "a when (x)\nb when(x)\nc [0]\nd[0]\n");
    expect("wait  -t\nwait-t\nwait- t\nf(a -t)\na- -b", "wait -t\nwait - t\nwait - t\nf(a - t)\na - -b\n");
    expect("x=0,5\ny=f(0,5)", "x = 0,5\ny = f(0, 5)\n");
}

TEST(lines_are_indented_and_never_joined_or_split) {
    expect("\n\n a {\nb {\n\t\tc\n\n\n\n d }\n    }\n\n\n", "a {\n  b {\n    c\n\n    d }\n}\n");
    expect("a\n   {\nb\n}", "a\n{\n  b\n}\n");
    expect("a = b +\nc\nor d\ne", "a = b +\n  c\n  or d\ne\n");
    expect("a when b\nand c {\nd\n}", "a when b\n    and c {\n  d\n}\n");
    expect("a {\nf(g(\n1,\n[\n2\n]\n))\n}", "a {\n  f(g(\n    1,\n    [\n      2\n    ]\n  ))\n}\n");
    expect(" \n\n", "");
    expect("", "");
}

TEST(comments_are_kept) {
    expect("  //a  \nb{//c\n//d\ne/*f*/g\n      // h\n}   // i\n  // j",
           "//a\nb { //c\n  //d\n  e /*f*/ g\n  // h\n} // i\n// j\n");
    expect("a {\n/* b\n\n\n      c */\n}", "a {\n  /* b\n\n\n      c */\n}\n");
    expect("f( /*a*/1/*b*/ ,2//c\n)", "f(/*a*/ 1 /*b*/, 2 //c\n)\n");
    expect("a = b\n// c\nor d/ /*/ */2", "a = b\n  // c\n  or d / /*/ */ 2\n");
    expect("a  // caf\xE9", "a // caf\xE9\n");
}

static void expect_bytes(const void *source, size_t size, const void *wanted, size_t wanted_size) {
    const char *errors, *bytes = format_bytes(source, size, &size, &errors);
    require(bytes, "%s", errors);
    assert_int_equal(size, wanted_size);
    assert_memory_equal(bytes, wanted, size);
}

static void swap_bytes(uint16_t *units, size_t count) {
    for (size_t i = 0; i < count; i++) units[i] = (uint16_t)(units[i] << 8 | units[i] >> 8);
}

TEST(encodings_and_line_ends_are_kept) {
    expect("\xEF\xBB\xBF a{\r\nb/*\r\n*/}", "\xEF\xBB\xBF"
                                            "a {\r\n  b /*\r\n*/ }\r\n");
    expect("a\r b", "a\rb\r");
    expect("a\n b\r\n", "a\nb\n");
    uint16_t source[] = u"\uFEFFa=\"\u00E9\U0001F600\"\r\n b", wanted[] = u"\uFEFFa = \"\u00E9\U0001F600\"\r\nb\r\n";
    for (int order = 0; order < 2; order++) {
        expect_bytes(source, sizeof source - 2, wanted, sizeof wanted - 2);
        expect_bytes(source + 1, sizeof source - 4, wanted + 1, sizeof wanted - 4);
        swap_bytes(source, COUNT_OF(source));
        swap_bytes(wanted, COUNT_OF(wanted));
    }
}

TEST(what_cannot_be_kept_is_refused) {
    expect_refusal("a {\nb(", 6, "a.wits:2:2: error[unclosed]");
    expect_refusal("a /* b", 6, "never closed");
    expect_refusal(u"\uFEFF// \xD800", 10, "damaged UTF-16");
    expect_refusal(u"\uFEFF// ab", 11, "damaged UTF-16");
    // Without a mark, only the first character says that this is UTF-16, and formatting would take it away.
    expect_refusal(u" \u653B", 4, "would change what this file means");

    text_t deep = {0};
    for (int i = 0; i < 190; i++) append(&deep, "a{\n");
    for (int i = 0; i < 50000; i++) append(&deep, "b\n");
    for (int i = 0; i < 190; i++) append(&deep, "}");
    expect_refusal(deep.bytes, deep.length, "error[limit]");
    clear(&deep);
}

TEST(running_out_of_memory_leaks_nothing) {
    const char *sources[] = {contents_of(SOURCE_DIR "/bench/soldier.wits", NULL), "a {"};
    for (uint32_t i = 0; i < COUNT_OF(sources); i++) {
        wits_status status = WITS_ERROR_MEMORY;
        size_t fail_at = 1;
        for (; status == WITS_ERROR_MEMORY; fail_at++) {
            counted_t counted;
            counted_init(&counted);
            counted.fail_at = fail_at;
            formatted_t formatted;
            wits_diagnostics *diagnostics;
            status = wits_format(&(wits_source){"a", sources[i], strlen(sources[i])}, &counted.allocator, &formatted,
                                 &diagnostics);
            wits_diagnostics_destroy(diagnostics);
            RELEASE(&counted.allocator, formatted.bytes, formatted.size);
            assert_int_equal(counted.live_bytes, 0);
        }
        assert_true(fail_at > 3);
        assert_int_equal(status, i ? WITS_ERROR_SOURCE : WITS_OK);
    }
}

// ---- Properties

static wits_allocator allocator;
static bump_t bump = {.allocator = &allocator};

static const file_t *file_of(const char *text) {
    wits_adopt_allocator(&allocator, NULL, NULL);
    return wits_open_file(&bump, "a.wits", 0, text, strlen(text));
}

// Null for a text with errors.
static const statement_t *tree_of(const char *text) {
    reporter_t reporter = {.bump = &bump};
    bool whole = true;
    const statement_t *tree = wits_parse(file_of(text), &bump, &bump, &reporter, &whole);
    return reporter.count ? NULL : tree;
}

TEST(the_comparison_of_trees_sees_each_difference) {
    static const char *const texts[] = {"a",           "b",    "(a)",   "\"a\"", "a {}", "a { b }", "a { c }",
                                        "a b",         "a\nb", "a: b",  "c: b",  "a(b)", "a (b)",   "a(c: b)",
                                        "a(c: b = 1)", "a -b", "a - b", "1",     "2",    "1.0",     "1.5"};
    for (uint32_t i = 0; i < COUNT_OF(texts); i++) {
        for (uint32_t j = 0; j < COUNT_OF(texts); j++)
            require(wits_same_statements(tree_of(texts[i]), tree_of(text_of(" %s ", texts[j]))) == (i == j),
                    "%s and %s", texts[i], texts[j]);
    }
    wits_bump_free(&bump);
}

#define ANY_OF(random, texts) (texts)[pick(random, COUNT_OF(texts))]

typedef void respacer_t(text_t *text, const char *gap, const token_t *left, const token_t *right, uint64_t *random);

// Has the gap before each token written anew.
static text_t respace(const char *source, respacer_t *respacer, uint64_t *random) {
    reporter_t reporter = {.bump = &bump};
    lexer_t lexer = {file_of(source), &bump, &reporter, 0};
    text_t text = {0};
    token_t left = {.kind = TOKEN_ERROR, .text = ""};
    while (left.kind != TOKEN_END) {
        uint32_t start = lexer.at;
        token_t right = wits_next_token(&lexer);
        respacer(&text, wits_bump_text(&bump, lexer.file->text + start, right.span.at - start), &left, &right, random);
        append(&text, "%.*s", (int)right.span.length, lexer.file->text + right.span.at);
        left = right;
    }
    return text;
}

static bool is_mark(const token_t *token, const char *marks) {
    return token->kind == TOKEN_MARK && !token->text[1] && strchr(marks, *token->text);
}

// Changes only what the formatter promises to undo.
static void untidy(text_t *text, const char *gap, const token_t *left, const token_t *right, uint64_t *random) {
    static const char *const spaces[] = {" ", "  ", "\t", " \t   ", "\xC2\xA0"}, *const margins[] = {"", " ", "\t",
                                                                                                     "     "};
    bool optional = is_mark(left, "([{;*%") || is_mark(right, ")]{};*%");
    if (strstr(gap, "/*")) {
        append(text, "%s", gap);
    } else if (strchr(gap, '\n')) {
        for (; *gap; gap++) {
            if (*gap != '\n') {
                append(text, "%c", *gap);
                continue;
            }
            append(text, "%s\n%s", ANY_OF(random, margins), gap[1] == '\n' && pick(random, 2) ? "\n\n" : "");
            append(text, "%s", ANY_OF(random, margins));
            gap += strspn(gap + 1, " ");
        }
    } else if (optional || *gap) {
        append(text, "%s%s", optional ? ANY_OF(random, margins) : ANY_OF(random, spaces), gap + strspn(gap, " "));
    }
}

// May change the meaning, or break the syntax.
static void mangle(text_t *text, const char *gap, const token_t *left, const token_t *right, uint64_t *random) {
    static const char *const gaps[] = {"", "", " ", " ", "\n", "\n\n\n", "/*@*/", " /*@\n*/ ", "//@\n", ";", " -", "-"};
    (void)left, (void)right;
    append(text, "%s", pick(random, 60) ? gap : ANY_OF(random, gaps));
}

static const char *without_spaces(const char *text) {
    char *copy = BUMP_NEW(&bump, char, strlen(text) + 1), *end = copy;
    for (; *text; text++) {
        if (!strchr(" \t\n", *text)) *end++ = *text;
    }
    return copy;
}

// Returns how many of its mangled forms could be parsed.
static uint32_t check_properties(const char *source, uint64_t *random) {
    const char *tidy = format(source);
    uint32_t parsed = 0;
    for (int round = 0; round < ROUNDS(60); round++) {
        text_t text = respace(source, round < ROUNDS(8) ? untidy : mangle, random);
        if (round < ROUNDS(8)) {
            assert_string_not_equal(text.bytes, source);
            assert_string_equal(format(text.bytes), tidy);
        } else if (tree_of(text.bytes)) {
            const char *formatted = format(text.bytes);
            assert_true(wits_same_statements(tree_of(text.bytes), tree_of(formatted)));
            assert_string_equal(without_spaces(formatted), without_spaces(text.bytes));
            assert_string_equal(format(formatted), formatted);
            parsed++;
        } else {
            expect_refusal(text.bytes, text.length, "error[");
        }
        clear(&text);
        wits_bump_free(&bump);
    }
    return parsed;
}

TEST(any_spacing_of_any_source_keeps_its_meaning_and_settles) {
    glob_t found = {0};
    static const char *const folders[] = {"bench", "examples", "std", "tests"};
    static const char *const depths[] = {"", "*/", "*/*/", "*/*/*/"};
    for (uint32_t i = 0; i < COUNT_OF(folders); i++) {
        for (uint32_t j = 0; j < COUNT_OF(depths); j++)
            glob(text_of(SOURCE_DIR "/%s/%s*.wits", folders[i], depths[j]), i || j ? GLOB_APPEND : 0, NULL, &found);
    }
    uint64_t random = 1;
    uint32_t parsed = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *source = contents_of(found.gl_pathv[i], NULL);
        if (tree_of(source))
            parsed += check_properties(source, &random);
        else
            expect_refusal(source, strlen(source), "error[");
    }
    assert_true(found.gl_pathc >= 20 && parsed >= ROUNDS(500));
    globfree(&found);
    wits_bump_free(&bump);
}

RUN_TESTS(CASE(spacing_is_normalized), CASE(spacing_that_means_something_is_kept),
          CASE(lines_are_indented_and_never_joined_or_split), CASE(comments_are_kept),
          CASE(encodings_and_line_ends_are_kept), CASE(what_cannot_be_kept_is_refused),
          CASE(running_out_of_memory_leaks_nothing), CASE(the_comparison_of_trees_sees_each_difference),
          CASE(any_spacing_of_any_source_keeps_its_meaning_and_settles))
