// Completion, hover, definitions, references and formatting. An `@` marks the cursor.
#include <string.h>

#include "client.h"

#define SHARED_URI "file:///game/a.wits"
#define URI "file:///game/b.wits"

static const char shared[] = "// How much it can *take*.\n"
                             "// Never below zero.\n"
                             "fact health: float = 100\n"
                             "fact enemy: entity // whom it fights\n"
                             "fact position: vec3\n"
                             "enum stance { standing, prone }\n"
                             "memory pose: stance\n"
                             "derived hurt = health < 50\n"
                             "params aim {\n"
                             "  /* Shots\n   * in a row. */\n"
                             "  burst: int = 3\n"
                             "  steady_for: duration = 400ms\n"
                             "}\n"
                             "action shoot(at: entity, rounds: int = 1)\n"
                             "behavior soldier { priority { engage: shoot(enemy) } }\n"
                             "character generic { runs soldier }\n"
                             "character veteran : generic { aim.burst = 5 }\n"
                             "character sergeant : veteran\n";

static client_t *client;

static const json_t *result_at(const char *method, const char *text) {
    if (!client) {
        client = start_client(NULL);
        put_document(client, SHARED_URI, shared);
    }
    json_t *params = put_marked(client, URI, text);
    json_object_set_new(params, "context", json_pack("{s:b}", "includeDeclaration", false));
    return json_object_get(ask(client, text_of("textDocument/%s", method), params), "result");
}

static bool has_label(const json_t *items, const char *label) {
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (!strcmp(json_string_value(json_object_get(json_array_get(items, i), "label")), label)) return true;
    }
    return false;
}

// A word with a minus before it must not be offered.
static void expect_offers(const char *text, const char *words) {
    const json_t *items = result_at("completion", text);
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        const char *word = text_of("%.*s", (int)length, words);
        require(has_label(items, word + (*word == '-')) == (*word != '-'), "%s is wrong in:\n%s", word, text);
    }
}

TEST(completion_knows_its_place) {
    expect_offers("@", "fact behavior character story -health -sequence");
    expect_offers("fact x: @", "float stance list -health -fact");
    expect_offers("behavior b {\n  @\n}", "sequence wait shoot soldier -health -fact -when");
    expect_offers("behavior b { shoot(enemy) @ }", "when while cooldown -when: -health -shoot");
    expect_offers("behavior b(range: float) { shoot(enemy) when hu@rt }",
                  "health hurt range distance -shoot -prone -range:");
    expect_offers("behavior b(range: float) { wait 1s }\nderived d = @", "health -range");
    expect_offers("behavior b { shoot(enemy, @) }", "rounds: health");
    expect_offers("behavior b { set @ }", "pose -hurt -distance");
    expect_offers("behavior b { set pose = @ }", "prone standing");
    expect_offers("derived d = aim.@", "burst steady_for -health");
    expect_offers("derived d = stance.p@", "prone -pose");
    expect_offers("derived d = position.@", "x z -count");
    expect_offers("character c : @", "veteran -soldier");
    expect_offers("character c { runs @ }", "soldier -veteran");
    expect_offers("character c {\n  @\n}", "runs insert aim health -hurt -distance -sequence");
    expect_offers("character c { aim { @ } }", "burst -health");
    expect_offers("character c : generic { remove @ }", "engage -health");
    expect_offers("test \"t\" {\n  @\n}", "spawn expect -fact");
}

TEST(completion_offers_the_words_of_expressions_where_they_fit) {
    expect_offers("behavior b { wait 1s when @ }", "not if hurt -and -then");
    expect_offers("behavior b { wait 1s when hurt @ }", "and or cooldown -not -then -else");
    expect_offers("behavior b { wait 1s when (health > 1 a@) }", "and or -not");
    expect_offers("behavior b { wait 1s when hurt a@ hurt }", "and");
    expect_offers("behavior b { wait 1s @ }", "when -and -or -not");
    expect_offers("behavior b { shoot(enemy) @ }", "-and");
    expect_offers("behavior b { set @ }", "-not -if");
    expect_offers("derived d = if hurt @", "then and -else");
    expect_offers("derived d = if hurt then 1 @", "else -then");
    expect_offers("derived d = aim.@", "-not -and");
    expect_offers("character c {\n  @\n}", "-not -if");
}

TEST(completion_offers_moving_before_its_first_use) {
    expect_offers("behavior b { @ }", "go follow");
    expect_offers("derived d = @", "-go -moving");
}

TEST(completion_works_in_half_typed_text) {
    expect_offers("behavior b {\n  sequence {\n    shoot(en@", "enemy");
    expect_offers("behavior b {\n  shoot(max(1, aim.@\n  wait 1s\n}", "burst");
    expect_offers("behavior b {\n  wait 1s when la@\n\nfact late: bool\n", "late");
    expect_offers("}\nderived d = if @", "hurt");
    expect_offers("derived d = if hurt then @", "health");
    expect_offers("fact x:\nderived e = 1 +* 2\r\nderived d = /* 😀 */ (1 + h@\r\n", "health");
}

TEST(nothing_is_offered_where_no_name_can_be_known) {
    const char *texts[] = {"// hea@", "derived d = \"hea@\"", "derived d = 1@", "fact @"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const json_t *items = result_at("completion", texts[i]);
        require(json_is_array(items) && !json_array_size(items), "something is offered in %s", texts[i]);
    }
}

static const char *hover_at(const char *text) {
    const char *value =
        json_string_value(json_object_get(json_object_get(result_at("hover", text), "contents"), "value"));
    return value ? value : "";
}

TEST(hover_gives_the_declaration_and_its_comment) {
    assert_string_equal(hover_at("derived d = he@alth"),
                        "fact health: float = 100\n\nHow much it can *take*.\nNever below zero.\n\n"
                        "health is a fact, declared at a.wits:3.");
    assert_contains(hover_at("derived d = @enemy"), "entity\n\nwhom it fights\n");
    assert_contains(hover_at("derived d = aim.@burst"), "burst: int = 3\n\nShots\nin a row.\n");
    assert_contains(hover_at("derived d = pose == @prone"), "enum stance { standing, prone }");
    assert_contains(hover_at("derived d(health: int) = @health"), "health is a parameter, declared at b.wits:1");
    assert_contains(hover_at("derived d = @abs(1)"), "a function");
    assert_contains(hover_at("behavior b {\n  @shoot(enemy"), "action shoot(at: entity, rounds: int = 1)");
    assert_string_equal(hover_at("// @health"), "");
}

TEST(hover_says_whom_a_value_comes_from) {
    assert_contains(hover_at("character c : sergeant { aim { @burst = 2 + 5 } }"),
                    "In c: 7, in place of 5, inherited from veteran.");
    assert_contains(hover_at("character c : sergeant { aim.@steady_for = 1s }"),
                    "In c: 1s, in place of 0.4s, as declared.");
    assert_contains(hover_at("character c : sergeant { replace engage with shoot(enemy, aim.@burst) }"),
                    "In c: 5, inherited from veteran.");
    assert_contains(hover_at("derived d = aim.@burst"), "- veteran: 5\n- sergeant: 5, inherited from veteran");
    assert_contains(hover_at("character @c : sergeant { pose = prone }"),
                    "- pose: prone\n- aim.burst: 5, inherited from veteran");
}

TEST(a_comment_does_not_become_markup) {
    client_t *own = new_client(true);
    ask(own, "initialize",
        json_pack("{s:{s:{s:{s:[s]}}}}", "capabilities", "textDocument", "hover", "contentFormat", "markdown"));
    const json_t *response =
        ask(own, "textDocument/hover", put_marked(own, URI, "// ![a](b) <i>\nfact @x: text = \"```\""));
    const char *value =
        json_string_value(json_object_get(json_object_get(json_object_get(response, "result"), "contents"), "value"));
    assert_contains(value, "``````wits\nfact x: text = \"```\"\n``````\n\n\\!\\[a\\](b) \\<i\\>");
    close_client(own);
}

// "a.wits:3 b.wits:1"
static const char *places_at(const char *method, const char *text) {
    const json_t *locations = result_at(method, text);
    const char *all = "";
    for (size_t i = 0; i < json_array_size(locations); i++) {
        const char *uri;
        int line;
        assert_int_equal(json_unpack(json_array_get(locations, i), "{s:s, s:{s:{s:i}}}", "uri", &uri, "range", "start",
                                     "line", &line),
                         0);
        all = text_of("%s%s%s:%d", all, i ? " " : "", strrchr(uri, '/') + 1, line + 1);
    }
    return all;
}

TEST(definitions_and_references_are_the_compilers) {
    assert_string_equal(places_at("definition", "derived d = health@"), "a.wits:3");
    assert_string_equal(places_at("definition", "derived d(health: int) =\n @health"), "b.wits:1");
    assert_string_equal(places_at("definition", "behavior b { shoot(@at: enemy) }"), "a.wits:15");
    assert_string_equal(places_at("definition", "character c : generic { remove soldier.@engage }"), "a.wits:16");
    assert_string_equal(places_at("definition", "character health\ncharacter c : @health"), "b.wits:1");
    assert_string_equal(places_at("definition", "behavior b { @wait 1s }"), "");
    assert_string_equal(places_at("references", "derived d(health: int) = health\nderived e = @health // health"),
                        "a.wits:8 b.wits:2");
}

TEST(formatting_is_that_of_wits_fmt) {
    const char *texts[] = {"fact a: int\r\nbehavior b{\r\nwait  1s // 😀\r\n}\r\n", "fact  a :int", "\n\n",
                           "fact a: int\n\n\n\nfact b: int\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *path = scratch_file("format.wits", texts[i]);
        assert_int_equal(RUN_WITS("fmt", path).status, 0);
        const char *formatted = contents_of(path, NULL);
        assert_string_not_equal(formatted, texts[i]);
        assert_string_equal(apply_edits(texts[i], result_at("formatting", text_of("@%s", texts[i]))), formatted);
        assert_int_equal(json_array_size(result_at("formatting", text_of("@%s", formatted))), 0);
    }
    assert_ptr_equal(result_at("formatting", "@behavior  b {"), json_null());
}

RUN_TESTS(CASE(completion_knows_its_place), CASE(completion_offers_the_words_of_expressions_where_they_fit),
          CASE(completion_offers_moving_before_its_first_use), CASE(completion_works_in_half_typed_text),
          CASE(nothing_is_offered_where_no_name_can_be_known), CASE(hover_gives_the_declaration_and_its_comment),
          CASE(hover_says_whom_a_value_comes_from), CASE(a_comment_does_not_become_markup),
          CASE(definitions_and_references_are_the_compilers), CASE(formatting_is_that_of_wits_fmt))
