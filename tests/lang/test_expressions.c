// The value of every operator and function, both folded by the compiler and run by an agent.
#include "support/command.h"
#include "support/game.h"

// Each name is declared once as a constant and once as a fact.
static const char *const names[][3] = {
    {"i", "int", "7"},
    {"big", "int", "2147483647"},
    {"zero", "int", "0"},
    {"x", "float", "2.5"},
    {"huge", "float", "3e38"},
    {"yes", "bool", "true"},
    {"d", "duration", "1.5s"},
    {"v", "vec3", "vec3(3, 0, 4)"},
    {"t", "text", "\"a\\\"b\""},
    {"pose", "stance", "stance.prone"},
    {"nobody", "entity", "none"},
    {"few", "list(int, 3)", "[4, 5, 4]"},
};

static const char *const cases[][3] = {
    {"int", "1 + i * 2 - 3", "12"},
    {"int", "(1 + i) * -2", "-16"},
    {"int", "i-1", "6"},
    {"int", "big + 1", "-2147483648"},
    {"int", "abs(-2147483648 + zero)", "-2147483648"},
    {"int", "-i % 4", "1"},
    {"int", "i % -4", "-1"},
    {"int", "i % zero", "0"},
    {"int", "(-2147483648 + zero) % -1", "0"},
    {"int", "clamp(i, 0, 5) + min(i, 1) + max(i, 9)", "15"},
    {"int", "floor(-x) * 100 + ceil(x) * 10 + round(x)", "-267"},
    {"int", "round(huge)", "2147483647"},
    {"float", "i / 2", "3.5"},
    {"float", "ramp(x, 0, 10) + ramp(x, 10, 0) * 10", "7.75"},
    {"float", "ramp(i, 0, 5) + ramp(i, 8, 9) + ramp(i, 7, 7) * 10", "11"},
    {"float", "ramp(d, 1s, 3s)", "0.25"},
    {"float", "ramp(huge * 10 - huge * 10, 0, 1)", "0"},
    {"float", "smooth(x, 0, 10)", "0.15625"},
    {"float", "power(x, 0, 10, 0.5) + power(zero, 0, 10, 2)", "0.5"},
    {"float", "logistic(x, 2.5, 1) + logistic(huge, 0, 1) + logistic(x, 3, 0)", "1.5"},
    {"float", "logistic(x, 0.5, -2)", "0.268941"},
    {"float", "bell(x, 2.5, 1) + bell(x, 0.5, 2) + bell(x, 4.5, 1) + bell(huge, 0, 1)", "1.5625"},
    {"float", "piecewise(x, [0, 0], [2, 1], [3, 5], [9, 0])", "3"},
    {"float", "piecewise(-x, [0, 1], [2, 3]) * 10 + piecewise(i, [0, 1], [2, 3])", "13"},
    {"float", "piecewise(d, [0s, 0], [1.5s, 1], [1.5s, x], [2s, 9])", "2.5"},
    {"float", "x / zero", "0"},
    {"float", "x * i - .5 + 1e1", "27"},
    {"float", "huge * 10", "3.40282e+38"},
    {"float", "huge * 10 - huge * 10", "0"},
    {"float", "-x * 0", "0"},
    {"float", "sqrt(x * 10) + sqrt(-x) + log(zero)", "5"},
    {"float", "sin(x)", "0.598472"},
    {"float", "cos(x)", "-0.801144"},
    {"float", "exp(x) + log(x)", "13.0988"},
    {"float", "atan2(x, -i)", "2.79857"},
    {"float", "min(x, i) + max(x, 1) + abs(-x) + float(i)", "14.5"},
    {"float", "seconds(d) + d / 500ms", "4.5"},
    {"float", "length(v) + distance(v, vec3(3, 2, 4)) + dot(v, v) + v.z", "36"},
    {"float", "if yes then i else x", "7"},
    {"duration", "d * 2 + 0.1 * d - 1min", "-56.85s"},
    {"duration", "d / 4 + d % 1s + abs(-d)", "2.375s"},
    {"duration", "min(d, 1s) + max(d, 1h) + d / zero", "3601s"},
    {"duration", "d * huge + d", "9.22337204e+12s"},
    {"vec3", "normalize(v) + 2 * v - v / 2", "<5.1, 0, 6.8>"},
    {"vec3", "cross(v, vec3(0, 1, 0)) * x", "<-10, 0, 7.5>"},
    {"vec3", "normalize(-v * zero)", "<0, 0, 0>"},
    {"bool", "i > 6 and i >= 7 and i <= 7 and i < 7.5 and i != 8 and i == 7.0", "true"},
    {"bool", "not i > 7 and not (yes and not yes)", "true"},
    {"bool", "yes or yes and not yes", "true"},
    {"bool", "d > 1s and d <= 1500ms and d == 1.5s and x >= 2.5 and x == 2.5", "true"},
    {"bool", "v == vec3(3, -0.0, 4) and v != -v", "true"},
    {"bool", "t == \"a\\\"b\" and t != \"\" and nobody == none and yes == true", "true"},
    {"bool", "pose == prone and standing != pose and pose in [crouched, prone]", "true"},
    {"bool", "5 in few and not 0 in few and few == [4, 5, 4] and few != [4, 5] and x in [1, 2.5]", "true"},
    {"text", "if i < 0 then \"\" else if yes then t else \"c\"", "\"a\"b\""},
    {"stance", "if yes then crouched else pose", "crouched"},
    {"int", "few[1] + few.count * 10", "35"},
    {"list(int, 3)", "with(few, i)", "[5, 4, 7]"},
    {"list(int, 5)", "with(without(few, 4), i)", "[5, 7]"},
    {"list(vec3, 2)", "[v]", "[<3, 0, 4>]"},
    {"list(text, 2)", "[]", "[]"},
};

static const char *value_of(const char *type, const char *expression, bool constant) {
    text_t source = {0};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        if (constant)
            append(&source, "derived %s = %s\n", names[i][0], names[i][2]);
        else
            append(&source, "fact %s: %s = %s\n", names[i][0], names[i][1], names[i][2]);
    }
    append(&source, "enum stance { standing, crouched, prone }\naction show(value: %s) instant\n", type);
    // A starting value must be a constant, so this shows that it really was folded.
    if (constant) append(&source, "fact folded: %s = %s\n", type, expression);
    append(&source, "behavior b { show(%s) }\ncharacter c { runs b }\n", constant ? "folded" : expression);
    wits_program *program = compile_text(source.bytes);
    wits_world *world = make_world(program, 0, NULL);
    spawn_one(world, program, "c");
    const char *request = step_text(world, program, 2 * WITS_SECOND, NULL);
    wits_world_destroy(world);
    wits_program_destroy(program);
    clear(&source);
    return text_of("%.*s", (int)strlen(request) - 9, request + 8);
}

TEST(folding_and_running_give_the_expected_values) {
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        for (int constant = 0; constant < 2; constant++) {
            const char *got = value_of(cases[i][0], cases[i][1], constant);
            require(!strcmp(got, cases[i][2]), "%s gave %s, not %s", cases[i][1], got, cases[i][2]);
        }
    }
}

TEST(values_that_only_an_agent_has) {
    assert_string_equal(value_of("int", "few[i] + few[-i] + without(few, 4)[2]", false), "0");
    assert_string_equal(value_of("entity", "self", false), "#42");
    assert_string_equal(value_of("duration", "now + since(d)", false), "2.5s");
}

TEST(random_numbers_cover_their_range_evenly) {
    wits_program *program = compile_text("action show(n: int, x: float, d: duration) instant\n"
                                         "behavior b { show(random(3, -2), random(1, 1.5), random(1s, 2s)) }\n"
                                         "character c { runs b }");
    wits_world *world = make_world(program, 0, NULL);
    wits_agent agents[60];
    assert_ok(wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "c"), NULL, agents, COUNT_OF(agents)));
    uint32_t counts[6] = {0};
    double x = 0, d = 0;
    for (int step = 0; step < 100; step++) {
        assert_ok(wits_step(world, 1));
        for (wits_request request; wits_read_requests(world, &request, sizeof request, 1);) {
            const wits_value *drawn = request.arguments;
            assert_in_range(drawn[0].integer + 2, 0, 5);
            assert_true(drawn[1].number >= 1 && drawn[1].number <= 1.5);
            assert_in_range(drawn[2].integer, WITS_SECOND, 2 * WITS_SECOND);
            counts[drawn[0].integer + 2]++;
            x += drawn[1].number / 6000;
            d += (double)drawn[2].integer / 6000e6;
        }
    }
    for (uint32_t i = 0; i < 6; i++) assert_in_range(counts[i], 880, 1120);
    assert_float_equal(x, 1.25, 0.01);
    assert_float_equal(d, 1.5, 0.02);
    wits_world_destroy(world);
    wits_program_destroy(program);
}

RUN_TESTS(CASE(folding_and_running_give_the_expected_values), CASE(values_that_only_an_agent_has),
          CASE(random_numbers_cover_their_range_evenly))
