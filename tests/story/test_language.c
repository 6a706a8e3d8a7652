// The language of stories: what rules compile to, how texts are filled in, and every error and limit.
#include "director/story/story.h"
#include "support/command.h"
#include "support/game.h"

#define HEAD "character extra\nstory tale {\ntraits honesty, nerve\nprinciples lawful\nmutual wed\noffstage dead\n"
#define CAST                                                                                       \
    "words she { they \"she\"; whose \"{}'s\" }\n"                                                 \
    "cast ann \"Ann\" : extra { words she; honesty 0.5, nerve -1; holds lawful; likes bo 0.25 }\n" \
    "cast bo \"the smith\" : extra { words she; they \"he\" }\n"                                   \
    "player me \"you\" : extra { form 2; they \"you\"; whose \"your\" }\n"                         \
    "places { inn \"école\" { inside \"in it\" }; quay \"яма\" }\nthings loot { ring \"a ring\" }\n"
#define FACTS                                                                                   \
    "relation wed(a: role, b: role)\nrelation dead(a: role)\nrelation has(a: role, it: loot)\n" \
    "relation at(a: role, p: place)\n"
#define LAST "ending last { narrate \"The end.\" }\n"

static const char *story_with(const char *lines, const char *rules) {
    return text_of(HEAD CAST "%s\n}\n" FACTS "%s\n" LAST, lines, rules);
}

// ---- What rules compile to

// The conditions of the first rule, in their order.
static const char *needs_of(const char *rules) {
    wits_program *program = compile_text(story_with("", rules));
    story_literals_t needs = story_of(program)->rules.items[0].needs;
    const char *text = "";
    for (uint32_t i = 0; i < needs.count; i++) text = text_of("%s%s%s", text, i ? "; " : "", needs.items[i].text);
    wits_program_destroy(program);
    return text;
}

TEST(a_test_stands_as_soon_as_its_variables_are_bound) {
    assert_string_equal(needs_of("event e(a: role, b: role) { needs not at(b, p), a.nerve > 0, at(a, p) }"),
                        "at(a, p); a.nerve > 0; not dead(a); b; not at(b, p); not dead(b); a != b");
}

TEST(a_parameter_may_name_somebody) {
    assert_string_equal(needs_of("event e(player, bo) { needs anyone(player), anyone(bo); worth bo 1 }"),
                        "player; it is player; bo; it is bo; player != bo");
}

TEST(the_dead_are_left_out_unless_they_are_asked_for) {
    assert_string_equal(needs_of("event e(a: role) { needs wed(a, v), dead(v) }"),
                        "wed(a, v); not dead(a); a != v; dead(v)");
    assert_string_equal(needs_of("event e(a: role) { needs anyone(a) }"), "a");
}

TEST(each_comparison_means_what_it_says) {
    static const char *const signs[] = {"<", "<=", ">", ">="};
    static const bool truths[][3] = {{1, 0, 0}, {1, 1, 0}, {0, 0, 1}, {0, 1, 1}}; // below, at and above
    for (uint32_t i = 0; i < 2 * COUNT_OF(signs); i++) {
        wits_program *program = compile_text(
            story_with("", text_of("opening o { needs %s ann.nerve %s 0.5 }", i % 2 ? "not" : "", signs[i / 2])));
        const story_literal_t *literal = story_of(program)->rules.items[0].needs.items;
        for (uint32_t j = 0; j < 3; j++)
            assert_int_equal(story_compare(literal, (float)j / 2), truths[i / 2][j] != (i % 2 == 1));
        wits_program_destroy(program);
    }
}

TEST(removals_come_first_and_a_mutual_fact_goes_both_ways) {
    wits_program *program = compile_text(story_with(
        "", "event e(a: role, b: role) { until rise; gives liking(a, b) -= 0.5, wed(a, b), not wed(a, _) }"));
    const story_t *story = story_of(program);
    const story_literal_t *gives = story->rules.items[0].outcomes[0].gives.items;
    assert_int_equal(story->rules.items[0].outcomes[0].gives.count, 5);
    assert_true(gives[0].kind == STORY_NO_FACT && gives[0].terms[1].kind == STORY_ANY);
    assert_true(gives[1].kind == STORY_NO_FACT && gives[1].terms[0].kind == STORY_ANY);
    assert_true(gives[2].kind == STORY_ADD_LIKING && gives[2].number == -0.5f);
    assert_true(gives[3].terms[0].value == 0 && gives[4].terms[0].value == 1 && gives[4].terms[1].value == 0);
    assert_int_equal(story->rules.items[0].acts, 1 << ACT_EXPOSITION | 1 << ACT_INCIDENT | 1 << ACT_RISE);
    assert_true(story->roles[0].traits[0] == 0.5f && story->roles[0].traits[1] == -1 &&
                story->roles[0].principles == 1);
    assert_true(story->roles[0].likings[1] == 0.25f && story->player == 2);
    wits_program_destroy(program);
}

// ---- Kinds of dilemma

// Every way in which acting can differ from refraining for three people, against the table of the five kinds.
TEST(a_dilemma_compiles_only_if_it_fits_its_kind) {
    for (uint32_t kind = 0; kind < DILEMMA_KIND_COUNT; kind++) {
        for (int way = 0; way < 27; way++) {
            int own = way % 3 - 1, other = way / 3 % 3 - 1, third = way / 9 - 1;
            bool fits[] = {own > 0 && other<0, own<0 && other> 0, own> 0 && other > 0, own < 0 && other < 0,
                           !own && other * third < 0};
            const char *source = story_with(
                "",
                text_of(
                    "dilemma d(a: role, b: role, c: role) : %s { ask \"?\"\n"
                    "act \"Do\" { worth a 0.%d, b 0.%d, c 0.%d }\nrefrain \"Don't\" { worth a 0.5, b 0.5, c 0.5 } }",
                    wits_dilemma_kind_names[kind], 5 + own, 5 + other, 5 + third));
            const char *errors = errors_in(source, strlen(source));
            require(!strstr(errors, "error[") == fits[kind], "%s\n%s", source, errors);
            if (!fits[kind]) assert_contains(errors, text_of("in a %s, acting is", wits_dilemma_kind_names[kind]));
        }
    }
}

TEST(a_dilemma_needs_a_friend_or_an_enemy) {
    static const char head[] = "dilemma d(a: role, b: role) :", rest[] = "{ ask \"?\"; refrain \"No\" {}; act \"Do\"";
    assert_contains(needs_of(text_of("%s betrayal %s { worth a 1, b -1 } }", head, rest)), "liking(a, b) > 0");
    assert_contains(needs_of(text_of("%s greater_good %s { worth a 1, b 1 } }", head, rest)), "liking(a, b) < 0");
}

// ---- Texts

static void expect_text(const char *wording, uint32_t role, uint32_t place, const char *wanted) {
    wits_program *program =
        compile_text(story_with("", text_of("event e(a: role, p: place) { narrate \"%s\" }", wording)));
    const story_t *story = story_of(program);
    char text[MAX_STORY_TEXT];
    uint32_t length = wits_fill_wording(story, story->rules.items[0].outcomes[0].narration.items[0].wordings,
                                        (uint32_t[]){role, place}, text);
    assert_string_equal(text, wanted);
    assert_int_equal(length, strlen(wanted));
    wits_program_destroy(program);
}

TEST(slots_give_titles_words_and_forms) {
    const char *wording = "{a} {is|are} late, so {ann} {takes|take} {a.whose} seat and {a.they} sulk{a: s|}.";
    expect_text(wording, 1, 0, "The smith is late, so Ann takes the smith's seat and he sulks.");
    expect_text(wording, 2, 0, "You are late, so Ann takes your seat and you sulk.");
    expect_text("{{{ring}}} {inn.inside} {player} 100%s", 0, 0, "{a ring} in it you 100%s");
}

TEST(a_slot_that_begins_a_sentence_gets_a_capital) {
    expect_text("{p}. {p}! {p}, {p}", 0, 0, "École. École! École, école");
    expect_text("No? {p}", 0, 1, "No? Яма");
    expect_text("\\\"{a}?\\\" {a} {asks|ask}. \\\"No.\\\" {a} {goes|go}.", 2, 0, "\"You?\" you ask. \"No.\" You go.");
}

// ---- Errors

static void expect_error(const char *source, const char *part) {
    const char *errors = errors_in(source, strlen(source)), *first = strstr(errors, "error[");
    require(first && strstr(errors, part), "no \"%s\" in:\n%s\nfor:\n%s", part, errors, source);
    require(!strstr(first + 1, "error["), "more than one error:\n%s", errors);
}

TEST(each_mistake_in_a_rule_is_one_error_that_names_it) {
    static const char *const cases[][2] = {
        {"event e {}", "the role that does it"},
        {"event e(p: place) {}", "the role that does it"},
        {"event e(a: role, n: int) {}", "knows only roles, places and its own things"},
        {"event e(cy) {}", "or names a role, place or thing"},
        {"event e(ann, ann) {}", "two parameters named 'ann'"},
        {"event e(ann: role) {}", "'ann' names a role"},
        {"event e(a: role = ann) {}", "cannot have a default"},
        {"event e(a: role) {}\nopening e {}", "already declared, as an event"},
        {"event e(a: role) { need dead(a) }", "'needs'"},
        {"event e(a: role) { needs ded(a) }", "did you mean 'dead'?"},
        {"event e(a: role) { needs dead(a, a) }", "error[arguments]"},
        {"event e(a: role) { needs has(a, a) }", "'a' is of the type role, where loot is wanted"},
        {"event e(a: role) { needs a == inn }", "where role is wanted"},
        {"event e(a: role) { needs not wed(a, b) }", "no fact binds it"},
        {"event e(a: role) { needs dead(a) or wed(a, _) }", "write two rules"},
        {"event e(a: role) { needs a.honest > 0 }", "did you mean 'honesty'?"},
        {"event e(a: role) { needs a.nerve > 2 }", "from -1 to 1"},
        {"event e(a: role) { needs 1 > 0 }", "expected 'ROLE.TRAIT'"},
        {"event e(a: role) { needs liking(a, a) > 0 }", "for somebody else"},
        {"event e(a: role) { needs holds(a, kind) }", "unknown principle 'kind'"},
        {"event e(a: role) { needs feeling(a, anger) > 0 }", "only a text may ask"},
        {"relation n(x: int)\nevent e(a: role) { needs n(_) }", "the column 'x' of 'n' is int"},
        {"event e(a: role) { gives wed(a, _) }", "a value in every column"},
        {"event e(a: role) { gives liking(a, bo) }", "expected '='"},
        {"event e(a: role) { stakes -0.5 }", "from 0 to 1"},
        {"event e(a: role) { worth ann 1 }", "one of the rule's own roles"},
        {"event e(a: role) { during raise }", "did you mean 'rise'?"},
        {"event e(a: role) { chance 0.5 }", "error[syntax]"},
        {"event e(a: role) { narrate \"{b}\" }", "'b' is no parameter"},
        {"event e(a: role) { narrate \"{b}\" when wed(a, b); narrate \"{b}\" }", "'b' is no parameter"},
        {"event e(a: role, p: place) { narrate \"{p.inside}\" }", "'quay' has no word 'inside'"},
        {"event e(a: role) { narrate \"{is|are}\" }", "says whose it is"},
        {"event e(a: role) { narrate \"{a\" }", "has no partner"},
        {"event e(a: role) { narrate \"a}\" }", "has no partner"},
        {"event e(a: role) { narrate \"x\"; otherwise \"y\" }", "must follow a text that has a 'when'"},
        {"consequence c(a: role) { needs has(a, ring); gives not has(bo, ring) }", "would happen for ever"},
        {"dilemma d(a: role, b: role) : favour {}", "did you mean 'favor'?"},
        {"dilemma d(a: role, b: role) : favor {}", "three parameters must be roles"},
        {"dilemma d(a: role, b: role) : betrayal { ask \"?\"; act \"x\" {} }",
         "needs an 'ask', an 'act' and a 'refrain'"},
        {"dilemma d(a: role, b: role) : betrayal { act \"x\" {}; act \"y\" {} }", "has one 'act'"},
        {"dilemma d(a: role, b: role) : betrayal { ignored { worth a 1 } }", "expected 'gives' or 'narrate'"},
        {"dilemma d(a: role, b: role) : betrayal { ignored {}; ignored {} }", "has one 'ignored'"},
        {"story other { }", "only one story"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) expect_error(story_with("", cases[i][0]), cases[i][1]);
}

TEST(each_mistake_in_the_storys_block_is_one_error_that_names_it) {
    static const char *const cases[][2] = {
        {"cast inn \"x\" : extra", "already has a place named 'inn'"},
        {"cast cy : extra", "what texts call it"},
        {"cast cy \"Cy\"", "expected ':'"},
        {"cast cy \"Cy\" : extar", "did you mean 'extra'?"},
        {"cast cy \"Cy\" : tale", "its own cast"},
        {"player cy \"Cy\" : extra", "at most one player"},
        {"cast cy \"Cy\" : extra { words he }", "unknown set of words 'he'"},
        {"cast cy \"Cy\" : extra { likes cy 1 }", "for somebody else"},
        {"cast cy \"Cy\" : extra { valor 1 }", "unknown trait 'valor'"},
        {"cast cy \"Cy\" : extra { form 0 }", "count from 1"},
        {"words she {}", "two sets of words"},
        {"traits nerve", "among the traits already"},
        {"things tools {}", "at least one member"},
        {"mutual has", "a relation of two roles"},
        {"offstage wed", "a relation of one role"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) expect_error(story_with(cases[i][0], ""), cases[i][1]);
    expect_error(story_with("cast cy \"Cy\" : extra { form 3 }", "event e(a: role) { narrate \"{a: is|are}\" }"),
                 "'cy' takes form 3");
    expect_error(HEAD CAST "}\n" FACTS "ending sad { needs dead(ann) }", "might never end");
    expect_error("story tale {}", "has nobody in it");
    expect_error(LAST, "the program has none");
}

TEST(what_can_never_happen_is_warned_of) {
    const char *source = story_with("", "opening o { gives has(ann, ring) }\n"
                                        "event fine(a: role) { needs has(a, ring); gives at(a, inn) }\n"
                                        "event wrong_place(a: role) { needs at(a, quay); gives dead(a) }\n"
                                        "event after_that(a: role) { needs dead(a) }\n"
                                        "event typo(a: role) { needs at(a, quey) }\nending early {}");
    ran_t ran = RUN_WITS("check", scratch_file("warned.wits", source));
    const char *said = text_of("%s%s", ran.out, ran.err);
    assert_int_equal(ran.status, 0);
    assert_contains(said, "'wrong_place' can never happen: nothing that can happen gives at(a, quay)");
    assert_contains(said, "'after_that' can never happen");
    assert_contains(said, "'quey' is a new variable; did you mean 'quay'?");
    assert_contains(said, "'last' is never told");
    assert_null(strstr(said, "'fine'"));
}

// ---- Limits

// `before`, a number and `after`, so many times.
static const char *numbered(const char *before, const char *after, uint32_t count) {
    text_t all = {0};
    for (uint32_t i = 0; i < count; i++) append(&all, "%s%u%s", before, i, after);
    const char *text = text_of("%s", text_in(&all));
    clear(&all);
    return text;
}

static void expect_limit(const char *source, uint32_t excess) {
    if (excess)
        expect_error(source, "error[limit]");
    else
        wits_program_destroy(compile_text(source));
}

TEST(each_limit_can_be_reached_and_not_passed) {
    for (uint32_t more = 0; more < 2; more++) {
        const char *sources[] = {
            story_with(numbered("cast r", " \"R\" : extra\n", MAX_STORY_ROLES - 3 + more), ""),
            story_with(numbered("places { p", " \"P\" }\n", MAX_SORT_MEMBERS - 2 + more), ""),
            story_with(numbered("traits t", "\n", MAX_STORY_TRAITS - 2 + more), ""),
            story_with(numbered("principles t", "\n", MAX_STORY_PRINCIPLES - 1 + more), ""),
            story_with("", numbered("opening o", " {}\n", MAX_STORY_RULES - 1 + more)),
            story_with("",
                       text_of("opening e(%s a: role) {}", numbered("v", ": loot, ", MAX_RULE_VARIABLES - 1 + more))),
            story_with("", text_of("relation r(%s a: role)\nopening o { gives not r(_, _, _, _%s) }",
                                   numbered("c", ": role, ", MAX_STORY_COLUMNS - 1 + more), more ? ", _" : "")),
            story_with("",
                       text_of("opening o { %s }", numbered("needs ann.nerve < 0.", "\n", MAX_STORY_LITERALS + more))),
            story_with("", text_of("opening o { %s }",
                                   numbered("gives liking(ann, bo) = 0.", "\n", MAX_STORY_LITERALS + more))),
            story_with("", text_of("event e(a: role) { narrate \"{a}%*s\" }",
                                   (int)(MAX_STORY_TEXT - sizeof "the smith" + more), "")),
        };
        for (uint32_t i = 0; i < COUNT_OF(sources); i++) expect_limit(sources[i], more);
    }
}

// Whatever is cut out of a story, the compiler says what is wrong, and does not crash.
TEST(a_damaged_story_is_survived) {
    const char *whole = story_with(
        "", "dilemma d(a: role, b: role) : betrayal { needs has(b, it), liking(b, a) >= 0, holds(a, lawful), a != me\n"
            "ask \"{a} {sees|see} {it}\" when feeling(a, fear) > 0; otherwise \"{c.they}\" when wed(a, c)\n"
            "act \"x\" { worth a 1, b -1; shows nerve 1; breaks lawful when at(a, p); gives liking(a, b) += 1, wed(a, "
            "b) }\n"
            "refrain \"y\" { gives not has(b, _) } }");
    size_t length = strlen(whole);
    uint64_t random = 11;
    uint32_t refused = 0;
    for (uint32_t round = 0; round < ROUNDS(1200); round++) {
        uint32_t at = pick(&random, (uint32_t)length - 12), cut = 1 + pick(&random, 12);
        const char *source = text_of("%.*s%s", (int)at, whole, whole + at + cut);
        refused += strstr(errors_in(source, strlen(source)), "error[") != NULL;
    }
    assert_true(refused > ROUNDS(1200) / 2);
}

RUN_TESTS(CASE(a_test_stands_as_soon_as_its_variables_are_bound), CASE(the_dead_are_left_out_unless_they_are_asked_for),
          CASE(a_parameter_may_name_somebody), CASE(each_comparison_means_what_it_says),
          CASE(removals_come_first_and_a_mutual_fact_goes_both_ways), CASE(a_dilemma_compiles_only_if_it_fits_its_kind),
          CASE(a_dilemma_needs_a_friend_or_an_enemy), CASE(slots_give_titles_words_and_forms),
          CASE(a_slot_that_begins_a_sentence_gets_a_capital), CASE(each_mistake_in_a_rule_is_one_error_that_names_it),
          CASE(each_mistake_in_the_storys_block_is_one_error_that_names_it), CASE(what_can_never_happen_is_warned_of),
          CASE(each_limit_can_be_reached_and_not_passed), CASE(a_damaged_story_is_survived))
