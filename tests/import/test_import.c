// `wits import`: what it writes, what it reads beyond strict XML, and what it refuses.
#include <unistd.h>

#include "support/command.h"
#include "support/game.h"

#define OUT scratch_path("out.wits")

static const char *v4(const char *body) {
    return text_of("<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\">\n<BehaviorTree ID=\"Main\">\n%s\n"
                   "</BehaviorTree>\n</root>\n",
                   body);
}

static ran_t import_path(const char *path) {
    unlink(OUT);
    return RUN_WITS("import", path, "-o", OUT);
}

static const char *source_at(const char *path) {
    ran_t ran = import_path(path);
    require(!ran.status, "%s", ran.err);
    assert_int_equal(RUN_WITS("fmt", "--check", OUT).status, 0);
    assert_int_equal(RUN_WITS("check", OUT).status, 0);
    return contents_of(OUT, NULL);
}

static const char *source_of(const char *xml) {
    return source_at(scratch_file("tree.xml", xml));
}

static const char *errors_of(const char *xml) {
    ran_t ran = import_path(scratch_file("tree.xml", xml));
    assert_int_equal(ran.status, 1);
    assert_int_not_equal(access(OUT, F_OK), 0);
    return ran.err;
}

TEST(the_manual_shows_what_is_written) {
    const char *page = contents_of(SOURCE_DIR "/docs/import.md", NULL), *blocks[3];
    static const char *const fences[] = {"```xml\n", "```wits\n", "```text\n"};
    for (uint32_t i = 0; i < COUNT_OF(fences); i++) {
        const char *start = strstr(page, fences[i]);
        require(start, "the manual has no %s", fences[i]);
        start += strlen(fences[i]);
        blocks[i] = text_of("%.*s", (int)strcspn(start, "`"), start);
    }
    assert_string_equal(source_at(scratch_file("door.xml", blocks[0])), blocks[1]);
    assert_string_equal(RUN_WITS("tick", OUT, "--ticks", "3", "--leaf", "IsOpen=F", "--leaf", "Push=FRS").out,
                        blocks[2]);
}

TEST(names_become_valid_and_keep_their_aliases) {
    const char *source = source_of(v4("<Sequence name='first step'><Action ID='Go-To' in='{my key}' name='if'/>"
                                      "<Go_To name='if'/><Öffnen/><Action ID='3 → 4'/><sequence/>"
                                      "<Script code='not := 1; none := not'/></Sequence>"));
    assert_contains(source, "first_step: Sequence {");
    assert_contains(source, "if_: Go_To_2(in_: my_key)");
    assert_contains(source, "if__2: Go_To()");
    assert_contains(source, "set none_ = not_");
    assert_string_equal(RUN_WITS("tick", OUT, "--leaf", "Go-To=S", "--leaf", "3 → 4=S", "--leaf", "sequence=F").out,
                        "Go-To:S Go_To:S Öffnen:S 3 → 4:S sequence:F =F\n");
    wits_program *program = compile_text(source);
    assert_int_equal(wits_find(program, WITS_KIND_ACTION, "Go-To"), id_of(program, WITS_KIND_ACTION, "Go_To_2"));
    wits_program_destroy(program);
}

TEST(text_stays_text) {
    const char *source = source_of(v4("<Sequence _description='one&#10;} fact x: int */'><!-- a\nfact y: int -->"
                                      "<Say what='\") } \\ // {x}, or' id='007' big='12345678901'/></Sequence>"));
    assert_contains(source, "// } fact x: int */\n");
    assert_contains(source, "// fact y: int\n");
    assert_string_equal(RUN_WITS("tick", OUT, "--arguments").out,
                        "Say(what=\") } \\ // {x}, or,id=007,big=12345678901):S =S\n");
}

TEST(models_give_types_defaults_and_directions) {
    const char *source = source_of(
        "<root BTCPP_format='4'><BehaviorTree><Sequence><Plan goal='{goal}' path='{path}'/><Log what='{code}'/>"
        "<Log what='done'/><Rate hz='2'><Plan goal='1;2' speed=''/></Rate><Plan goal='0' "
        "speed='0,5'/></Sequence></BehaviorTree><TreeNodesModel>"
        "<Action ID='Plan'><input_port name='goal' type='Pose'>Where to</input_port>"
        "<input_port name='speed' type='double' default='0.5'/><output_port name='path' "
        "type='std::vector&lt;Pose&gt;'/>"
        "<output_port name='error' type='uint16_t' default='{code}'/></Action>"
        "<Action ID='Log'><input_port name='what' type='BT::Any'/></Action><Action ID='Spare'/>"
        "</TreeNodesModel></root>");
    assert_contains(source, "fact goal: entity\n\nmemory path: entity\nmemory code: int\n");
    assert_contains(source,
                    "// goal: Where to\naction Plan(goal: entity = none, speed: float = 0.5, path: entity = none,");
    assert_contains(source, "native live writes path");
    assert_contains(source, "Plan(goal: goal, path: path, error: code)");
    assert_contains(source, "action Log_2(what: text = \"\") native alias \"Log\"");
    assert_contains(source, "(goal: \"0\", speed: \"0,5\",");
    assert_contains(source, "composite Rate(hz: int = 0) native");
    assert_contains(source, "// Not declared, as no tree uses it: Spare");
    assert_contains(RUN_WITS("tick", OUT, "--leaf", "Log=SF").out, "Log:S Log:F =F");
}

TEST(version_3_has_its_own_names_and_remapping) {
    source_of(
        "<root main_tree_to_execute='Main'><BehaviorTree ID='Main'><Root><SequenceStar><Sequence>"
        "<SetBlackboard output_key='{n}' value='3'/><SubTree ID='Is' x='n'/><SubTreePlus ID='Is' x='4'/>"
        "<SubTree ID='Shared' __shared_blackboard='true'/><Plain/></Sequence></SequenceStar></Root></BehaviorTree>"
        "<BehaviorTree ID='Is'><BlackboardCheckInt value_A='{x}' value_B='3' return_on_mismatch='SUCCESS'><A/>"
        "</BlackboardCheckInt></BehaviorTree><BehaviorTree ID='Shared'><Action ID='B' v='{n}'/></BehaviorTree>"
        "<BehaviorTree ID='Plain'><Parallel threshold='1'><RetryUntilSuccesful num_attempts='1'><C/>"
        "</RetryUntilSuccesful><D/></Parallel></BehaviorTree></root>");
    assert_string_equal(RUN_WITS("tick", OUT, "--leaf", "C=F", "--arguments").out, "A:S B(v=3):S C:F D:S =S\n");
}

TEST(enums_without_values_differ_and_are_seen_in_subtrees) {
    const char *xml = "<root BTCPP_format='4' main_tree_to_execute='Main'><BehaviorTree ID='Main'><Sequence>"
                      "<Script code='mode := DOCKED'/><SubTree ID='Act' mode='{=}'/></Sequence></BehaviorTree>"
                      "<BehaviorTree ID='Act'><Switch2 variable='{mode}' case_1='IDLE' case_2='DOCKED'><A/>"
                      "<B _skipIf='mode != DOCKED'/><C/></Switch2></BehaviorTree></root>";
    assert_contains(import_path(scratch_file("tree.xml", xml)).err, "does not give the value of DOCKED");
    assert_string_equal(RUN_WITS("tick", OUT).out, "B:S =S\n");
}

TEST(a_subtree_may_be_given_an_enum_or_remap_with_elements) {
    source_of("<root main_tree_to_execute='Main'><BehaviorTree ID='Main'><Sequence><Script code='mode := IDLE'/>"
              "<SubTreePlus ID='Set' to='BUSY'><remap internal='it' external='mode'/></SubTreePlus>"
              "<A _skipIf='mode == IDLE'/></Sequence></BehaviorTree>"
              "<BehaviorTree ID='Set'><Script code='it = to'/></BehaviorTree></root>");
    assert_string_equal(RUN_WITS("tick", OUT).out, "A:S =S\n");
}

TEST(includes_are_relative_and_read_once) {
    scratch_file("ws/my pkg/trees/a.xml",
                 "<root><include path='..\\b.xml'/><BehaviorTree ID='A'><SubTree ID='B'/></BehaviorTree></root>");
    scratch_file("ws/my pkg/b.xml", "<root><BehaviorTree ID='B'><Go/></BehaviorTree></root>");
    source_at(scratch_file("ws/other/p.btproj", "<root BTCPP_format='4'><include path='../my pkg/trees/a.xml'/>"
                                                "<include ros_pkg='my pkg' path='b.xml'/></root>"));
    assert_string_equal(RUN_WITS("tick", OUT).out, "Go:S =S\n");
    scratch_file("loop.xml", "<root>\n\n<include path='tree.xml'/></root>");
    const char *errors =
        errors_of("<root><include path='loop.xml'/>\n<include path='gone.xml'/>\n<include path='.'/></root>");
    assert_contains(errors, "loop.xml:3:1: error[import]: ");
    assert_contains(errors, "includes itself");
    assert_contains(errors, "tree.xml:2:1: error[import]: cannot read");
    assert_contains(errors, "it is not a plain file");
}

TEST(it_reads_what_the_library_reads_though_it_is_not_xml) {
    const char *xml = text_of("\xEF\xBB\xBF<!-- ---- a -- b ---- -->\r\n<?xml version='1.0'?>\r\n%s",
                              v4("<A _skipIf=\"x < 1\n&& y\"name='a & b'/>"));
    const char *source = source_of(xml);
    assert_contains(source, "// ---- a -- b ----\n");
    assert_contains(source, "a_b: A() skip_if x < 1 and y");
    assert_contains(source_of(text_of("<?xml version='1.0' encoding='ISO-8859-1'?>%s", v4("<A b='\xE9'/>"))), "\"é\"");
    char wide[512] = "\xFF\xFE";
    const char *narrow = v4("<Go/>");
    for (size_t i = 0; narrow[i]; i++) wide[2 + 2 * i] = narrow[i];
    assert_contains(source_at(scratch_bytes("wide.xml", wide, 2 + 2 * strlen(narrow))), "Go()");
}

TEST(every_error_has_its_line_and_nothing_is_written) {
    static const char *const lines[][2] = {
        {"<Repeat><A/></Repeat>", "Repeat needs the port 'num_cycles'"},
        {"<Repeat num_cycles='1,5'><A/></Repeat>", "expected a whole number, not '1,5'"},
        {"<Sleep msec='5' secs='1'/>", "Sleep has no port 'secs'"},
        {"<Sleep msec='-5'/>", "a time cannot be negative"},
        {"<Inverter><A/><A/></Inverter>", "Inverter has 1 child, not 2"},
        {"<SubTree ID='Mian'/>", "there is no tree 'Mian'; did you mean 'Main'?"},
        {"<SubTree ID='Main'/>", "the tree 'Main' calls itself"},
        {"<Action/>", "<Action> needs an ID"},
        {"<A><B/></A>", "A can have no child"},
        {"<Script code='a := (1'/>", "in the script of code, expected ')'"},
        {"<Script code='{code}'/>", "in the script of code, code that comes from the blackboard"},
        {"<Script code=\"s := 'a' + name\"/>", "texts cannot be joined"},
        {"<Script code='big := 5000000000'/>", "5000000000 does not fit an int"},
        {"<Script code=\"w := 'a'; w = 1\"/>", "a value is needed here as a text"},
        {"<ScriptCondition code=\"'a' &lt; 'b'\"/>", "only numbers can be compared"},
        {"<B _skipIf='n += 1'/>", "_skipIf assigns a value"},
        {"<Precondition if='true' else='{x}'><A/></Precondition>", "'else' must be written out"},
    };
    text_t body = {0};
    append(&body, "<Sequence _skipIf='a\n|| b'>");
    for (uint32_t i = 0; i < COUNT_OF(lines); i++) append(&body, "\n%s", lines[i][0]);
    append(&body, "</Sequence>");
    const char *errors = errors_of(v4(body.bytes));
    for (uint32_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(errors, text_of("tree.xml:%u:1: error[import]: %s", i + 5, lines[i][1]));
    clear(&body);
    assert_contains(errors_of(v4("<Parallel success_count='3'><A/></Parallel>")),
                    "tree.xml:3:1: error[import]: this Parallel");
    assert_contains(errors_of(v4("<A>")), "tree.xml:4:3: error[import]: this is not XML");
    assert_contains(errors_of("<html/>"), "begins with <root>");
    assert_contains(errors_of(""), "this is not XML");
}

TEST(size_and_depth_are_bounded) {
    assert_contains(errors_of("<!DOCTYPE root [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><root>&b;</root>"),
                    "entities are never expanded");
    text_t text = {0};
    for (uint32_t i = 0; i < 5000; i++) append(&text, "<Inverter>");
    assert_contains(errors_of(v4(text.bytes)), "nested at most 256 deep");
    clear(&text);
    for (uint32_t i = 0; i < 5000; i++) append(&text, "(-");
    assert_contains(errors_of(v4(text_of("<Script code='%s'/>", text.bytes))), "the nesting is too deep");
    clear(&text);
    for (uint32_t i = 0; i < 60; i++)
        append(&text,
               "<BehaviorTree ID='T%u'><Sequence><SubTree ID='T%u'/><SubTree ID='T%u'/></Sequence></BehaviorTree>", i,
               i + 1, i + 1);
    assert_contains(errors_of(text_of("<root>%s<BehaviorTree ID='T60'><A/></BehaviorTree></root>", text.bytes)),
                    "too large");
    clear(&text);
}

TEST(only_an_earlier_import_is_replaced) {
    const char *xml = scratch_file("tree.xml", v4("<A/>")), *own = scratch_file("own.wits", "fact x: int\n");
    assert_contains(RUN_WITS("import", xml, "-o", own).err, "would be lost");
    assert_contains(RUN_WITS("import", xml, "-o", xml).err, "would be lost");
    assert_string_equal(contents_of(own, NULL), "fact x: int\n");
    const char *first = source_at(xml);
    assert_int_equal(RUN_WITS("import", scratch_file("bad.xml", "<root"), "-o", OUT).status, 1);
    assert_string_equal(contents_of(OUT, NULL), first);
    assert_int_equal(RUN_WITS("import", xml, "-o", OUT).status, 0);
    assert_int_equal(RUN_WITS("import", xml).status, 2);
    assert_int_equal(RUN_WITS("import", xml, "-o", OUT, "--enum", "RED").status, 2);
}

RUN_TESTS(CASE(the_manual_shows_what_is_written), CASE(names_become_valid_and_keep_their_aliases),
          CASE(text_stays_text), CASE(models_give_types_defaults_and_directions),
          CASE(version_3_has_its_own_names_and_remapping), CASE(enums_without_values_differ_and_are_seen_in_subtrees),
          CASE(a_subtree_may_be_given_an_enum_or_remap_with_elements), CASE(includes_are_relative_and_read_once),
          CASE(it_reads_what_the_library_reads_though_it_is_not_xml),
          CASE(every_error_has_its_line_and_nothing_is_written), CASE(size_and_depth_are_bounded),
          CASE(only_an_earlier_import_is_replaced))
