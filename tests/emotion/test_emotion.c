// Appraisal, mood and liking: against the OCC table, a stepwise reference, and themselves.
#include <math.h>

#include "mind/emotion/emotion.h"
#include "support/command.h"
#include "support/game.h"
#include "support/recording.h"
#include "support/reload.h"
#include "world/world.h"

enum { SELF = 1, FRIEND, FOE, STRANGER };
#define MILLISECOND (WITS_SECOND / 1000)
#define APPRAISAL(...) (&(wits_appraisal){sizeof(wits_appraisal), __VA_ARGS__})
#define PROSPECT(good, from, to) .is_prospect = 1, .utility = (good), .earlier = (from), .likelihood = (to)

#define REST_OF_SOURCE                                                         \
    "fact chance: float = 0.5\naction flee()\naction sulk()\naction rest()\n"  \
    "behavior live { priority {\n"                                             \
    "  flee() when feeling.fear > 0.3 while feeling.fear > 0.1\n"              \
    "  sulk() while mood.pleasure < -0.1 or liking(self) < 0\n  rest()\n} }\n" \
    "character person { runs live; concerns win }\n"
static const char source[] = "concern win { utility 0.8; likelihood chance }\n" REST_OF_SOURCE;

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    wits_agent agent;
} scene_t;

static scene_t open_scene_of(const char *text, const char *character, uint32_t flags) {
    scene_t scene = {compile_text(text)};
    scene.world = make_world(scene.program, flags, NULL);
    assert_ok(wits_spawn(scene.world, id_of(scene.program, WITS_KIND_CHARACTER, character), &(wits_entity){SELF},
                         &scene.agent, 1));
    assert_ok(wits_set_liking(scene.world, scene.agent, FRIEND, 0.5f));
    assert_ok(wits_set_liking(scene.world, scene.agent, FOE, -0.5f));
    return scene;
}

static scene_t open_scene(uint32_t flags) {
    return open_scene_of(source, "person", flags);
}

static void close_scene(scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
}

static void play(scene_t *scene, wits_duration time, wits_duration step) {
    for (; time > 0; time -= step) step_text(scene->world, scene->program, MIN(step, time), NULL);
}

static void tell(scene_t *scene, const wits_appraisal *appraisal) {
    assert_ok(wits_appraise(scene->world, appraisal, &scene->agent, 1));
}

static void set_chance(scene_t *scene, float chance) {
    assert_ok(
        wits_set(scene->world, id_of(scene->program, WITS_KIND_FACT, "chance"), scene->agent, FLOAT_VALUE(chance)));
}

static wits_affect affect_of(scene_t *scene) {
    wits_affect affect;
    assert_ok(wits_get_affects(scene->world, &scene->agent, &affect, sizeof affect, 1));
    return affect;
}

TEST(the_scenes_pass) {
    ran_t ran = RUN_WITS("test", SOURCE_DIR "/tests/emotion");
    require(ran.status == 0, "%s%s", ran.out, ran.err);
}

#define E(name) WITS_EMOTION_##name
#define B(name) (1u << E(name))

TEST(each_emotion_has_an_event_that_gives_it_and_only_its_parts) {
    static const struct {
        wits_emotion emotion;
        float intensity;
        uint32_t others;
        wits_appraisal event;
    } cases[] = {
        {E(HOPE), 0.24f, 0, {PROSPECT(0.8f, 0.5f, 0.8f)}},
        {E(FEAR), 0.24f, 0, {PROSPECT(0.8f, 0.5f, 0.2f)}},
        {E(JOY), 0.7f, 0, {.utility = 0.7f}},
        {E(DISTRESS), 0.7f, 0, {.utility = -0.7f, .affected = SELF}},
        {E(SATISFACTION), 0.16f, B(JOY), {PROSPECT(0.8f, 0.8f, 1)}},
        {E(FEARS_CONFIRMED), 0.16f, B(DISTRESS), {PROSPECT(-0.8f, 0.8f, 1)}},
        {E(RELIEF), 0.64f, B(JOY), {PROSPECT(-0.8f, 0.8f, 0)}},
        {E(DISAPPOINTMENT), 0.64f, B(DISTRESS), {PROSPECT(0.8f, 0.8f, 0)}},
        {E(HAPPY_FOR), 0.3f, 0, {.utility = 0.6f, .affected = FRIEND}},
        {E(PITY), 0.3f, 0, {.utility = -0.6f, .affected = FRIEND}},
        {E(RESENTMENT), 0.3f, 0, {.utility = 0.6f, .affected = FOE}},
        {E(GLOATING), 0.3f, 0, {.utility = -0.6f, .affected = FOE}},
        {E(PRIDE), 0.4f, 0, {.praise = 0.4f}},
        {E(SHAME), 0.4f, 0, {.praise = -0.4f, .other = SELF}},
        {E(ADMIRATION), 0.4f, 0, {.praise = 0.4f, .other = STRANGER}},
        {E(REPROACH), 0.4f, 0, {.praise = -0.4f, .other = STRANGER}},
        {E(LIKING), 0.9f, 0, {.appeal = 0.9f, .other = STRANGER}},
        {E(DISLIKING), 0.9f, 0, {.appeal = -0.9f, .other = STRANGER}},
        {E(GRATIFICATION), 0.6f, B(JOY) | B(PRIDE), {.utility = 0.9f, .praise = 0.4f}},
        {E(REMORSE), 0.6f, B(DISTRESS) | B(SHAME), {.utility = -0.9f, .praise = -0.4f}},
        {E(GRATITUDE), 0.6f, B(JOY) | B(ADMIRATION), {.utility = 0.9f, .praise = 0.4f, .other = STRANGER}},
        {E(ANGER), 0.6f, B(DISTRESS) | B(REPROACH), {.utility = -0.9f, .praise = -0.4f, .other = STRANGER}},
        {E(LOVE), 0.6f, B(LIKING) | B(ADMIRATION), {.appeal = 0.9f, .praise = 0.4f, .other = STRANGER}},
        {E(HATE), 0.6f, B(DISLIKING) | B(REPROACH), {.appeal = -0.9f, .praise = -0.4f, .other = STRANGER}},
    };
    uint32_t reached = 0;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        scene_t scene = open_scene(0);
        wits_appraisal event = cases[i].event;
        event.size = sizeof event;
        tell(&scene, &event);
        wits_affect affect = affect_of(&scene);
        uint32_t felt = 0;
        for (uint32_t k = 0; k < WITS_EMOTION_COUNT; k++) felt |= (uint32_t)(affect.feelings[k] > 0) << k;
        require(felt == (cases[i].others | 1u << cases[i].emotion), "case %u gave the emotions %x", i, felt);
        assert_float_equal(affect.feelings[cases[i].emotion], cases[i].intensity, 1e-5);
        reached |= 1u << cases[i].emotion;
        close_scene(&scene);
    }
    assert_int_equal(reached, (1u << WITS_EMOTION_COUNT) - 1);
}

// The mood, moved a millisecond at a time under fear and joy.
static void drift(double mood[3], double *fear, double *joy, int milliseconds, double mood_half_life) {
    static const double of_fear[] = {-0.64, 0.6, -0.43}, of_joy[] = {0.4, 0.2, 0.1};
    double stays = pow(0.5, 0.001 / mood_half_life);
    for (double kept = pow(0.5, 0.001 / 5); milliseconds--; *fear *= kept, *joy *= kept) {
        double center[3], way[3], total = *fear + *joy;
        for (int i = 0; i < 3; i++) {
            center[i] = (*fear * of_fear[i] + *joy * of_joy[i]) / total;
            way[i] = (center[i] > 0 ? mood[i] < center[i] : mood[i] > center[i]) ? center[i] - mood[i] : 0;
        }
        if (!way[0] && !way[1] && !way[2]) memcpy(way, center, sizeof way);
        double length = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
        for (int i = 0; i < 3; i++)
            mood[i] = fmax(-1, fmin(1, mood[i] * stays + way[i] / length * 0.1 * total * 0.001));
    }
}

static void follow_the_reference(int mood_half_life, double tolerance) {
    const char *text =
        text_of("%scharacter moody : person { temperament.mood_half_life = %ds }", source, mood_half_life);
    for (uint64_t seed = 1; seed <= ROUNDS(12); seed++) {
        scene_t fine = open_scene_of(text, "moody", 0), coarse = open_scene_of(text, "moody", 0);
        double mood[3] = {0}, fear = 0, joy = 0;
        uint64_t random = seed;
        for (int event = 0; event < 8; event++) {
            float amount = between(&random, 0.2f, 0.9f);
            bool is_threat = pick(&random, 2);
            const wits_appraisal *news = is_threat ? APPRAISAL(PROSPECT(-1, 0, amount)) : APPRAISAL(.utility = amount);
            tell(&fine, news);
            tell(&coarse, news);
            *(is_threat ? &fear : &joy) = fmin(1, (is_threat ? fear : joy) + amount);
            int time = 100 * (int)(1 + pick(&random, 60));
            play(&fine, time * MILLISECOND, 16667);
            play(&coarse, time * MILLISECOND, 730 * MILLISECOND);
            drift(mood, &fear, &joy, time, mood_half_life);
            wits_affect a = affect_of(&fine), b = affect_of(&coarse);
            assert_memory_equal(&a, &b, sizeof a);
            assert_float_equal(a.feelings[E(FEAR)], fear, 0.001);
            assert_float_equal(a.pleasure, mood[0], tolerance);
            assert_float_equal(a.arousal, mood[1], tolerance);
            assert_float_equal(a.dominance, mood[2], tolerance);
        }
        close_scene(&fine);
        close_scene(&coarse);
    }
}

// The closed form is exact for the pull and the push, and close when the return to rest bends their path.
TEST(the_closed_form_follows_a_stepwise_reference_whatever_the_step) {
    follow_the_reference(1000000, 0.003);
    follow_the_reference(60, 0.01);
}

// Joy of 0.01 a second stays near 0.072, and moves the mood as fast as it returns from 0.625 along joy's direction.
TEST(under_steady_faint_emotion_the_mood_recovers_and_settles_short_of_the_edge) {
    scene_t scene = open_scene(0);
    tell(&scene, APPRAISAL(PROSPECT(-1, 0, 0.99f)));
    for (int second = 0; second < 900; second++) {
        tell(&scene, APPRAISAL(.utility = 0.01f));
        play(&scene, WITS_SECOND, WITS_SECOND);
        if (second == 20) assert_true(affect_of(&scene).pleasure < -0.2f);
        if (second == 90) assert_true(affect_of(&scene).pleasure > 0.1f);
    }
    assert_float_equal(affect_of(&scene).pleasure, 0.625 * 0.4 / sqrt(0.21), 0.01);
    close_scene(&scene);
}

TEST(a_slow_slide_frightens_as_much_at_any_step_length) {
    static const int rates[] = {4, 30, 240};
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        scene_t scene = open_scene(0);
        for (int step = 0; step <= 4 * rates[i]; step++) {
            set_chance(&scene, 0.9f - 0.2f * (float)step / (float)rates[i]);
            play(&scene, WITS_SECOND / rates[i], WITS_SECOND);
        }
        // 0.16 a second for four seconds, decaying as it comes.
        assert_float_equal(affect_of(&scene).feelings[E(FEAR)], 0.16 * 5 / log(2) * (1 - pow(0.5, 0.8)), 0.012);
        close_scene(&scene);
    }
}

TEST(sleep_saves_and_snapshots_change_nothing) {
    scene_t scenes[] = {open_scene(0), open_scene(WITS_WORLD_NO_SLEEP), open_scene(0)};
    wits_snapshot *snapshot = NULL;
    uint64_t random = 7;
    int flights = 0, rests = 0;
    for (int step = 0; step < 6000; step++) {
        bool has_news = step % 3000 < 600 && !pick(&random, 60);
        float chance = between(&random, -0.2f, 1.2f);
        wits_duration elapsed = (1 + pick(&random, 200)) * MILLISECOND;
        if (step % 97 == 0) {
            text_t save = save_of(scenes[2].world);
            assert_ok(wits_load(scenes[2].world, save.bytes, save.length, NULL));
            requests_text(scenes[2].world, scenes[2].program, NULL);
            clear(&save);
            assert_ok(wits_snapshot_take(scenes[2].world, &snapshot));
            tell(&scenes[2], APPRAISAL(.praise = -1, .other = FRIEND));
            assert_true(hash_of(scenes[2].world) != hash_of(scenes[0].world));
            assert_ok(wits_snapshot_restore(scenes[2].world, snapshot));
        }
        for (uint32_t i = 0; i < COUNT_OF(scenes); i++) {
            if (has_news) set_chance(&scenes[i], chance);
            const char *requests = step_text(scenes[i].world, scenes[i].program, elapsed, NULL);
            flights += !i && strstr(requests, "start flee");
            rests += !i && strstr(requests, "start rest");
            assert_int_equal(hash_of(scenes[i].world), hash_of(scenes[0].world));
        }
    }
    assert_true(flights > 1 && rests > 1);
    wits_snapshot_destroy(snapshot);
    for (uint32_t i = 0; i < COUNT_OF(scenes); i++) close_scene(&scenes[i]);
}

TEST(a_save_with_senseless_rows_loads_to_feelings_in_range) {
    for (uint64_t seed = 1; seed <= ROUNDS(100); seed++) {
        scene_t scene = open_scene(0);
        tell(&scene, APPRAISAL(.utility = -0.5f, .praise = -0.5f, .other = FOE));
        play(&scene, WITS_SECOND, WITS_SECOND);
        const block_t *block = block_of(&scene.world->state, scene.agent);
        heart_t *heart = wits_rows(block, 0, emotion_of(scene.program)->hearts).items;
        feeling_t *feelings = wits_rows(block, 0, emotion_of(scene.program)->feelings).items;
        uint64_t random = seed;
        wits_duration times[] = {-INT64_MAX, -1, 0, INT64_MAX};
        *heart = (heart_t){times[pick(&random, 4)],
                           times[pick(&random, 4)],
                           times[pick(&random, 4)],
                           {between(&random, -9, 9)},
                           {1e30f},
                           -1e30f,
                           between(&random, -1e30f, 1e30f)};
        feelings[0].intensity = between(&random, -1e30f, 1e30f);
        feelings[1].emotion = feelings[pick(&random, 3)].emotion;
        text_t save = save_of(scene.world);
        assert_ok(wits_load(scene.world, save.bytes, save.length, NULL));
        play(&scene, 3 * WITS_SECOND, WITS_SECOND);
        wits_affect affect = affect_of(&scene);
        for (uint32_t i = 0; i < WITS_EMOTION_COUNT; i++)
            assert_true(affect.feelings[i] >= 0 && affect.feelings[i] <= 1);
        assert_true(fabsf(affect.pleasure) <= 1 && fabsf(affect.arousal) <= 1 && fabsf(affect.dominance) <= 1);
        clear(&save);
        close_scene(&scene);
    }
}

TEST(a_reload_keeps_feelings_and_a_changed_concern_is_no_news) {
    scene_t scene = open_scene(0);
    tell(&scene, APPRAISAL(.utility = 0.5f));
    play(&scene, WITS_SECOND, WITS_SECOND);
    wits_affect before = affect_of(&scene);
    reload_as(scene.world, &scene.program, "concern win { utility 0.8; likelihood chance / 5 }\n" REST_OF_SOURCE);
    play(&scene, MILLISECOND, MILLISECOND);
    wits_affect after = affect_of(&scene);
    assert_memory_equal(&before, &after, sizeof before);
    close_scene(&scene);
}

TEST(why_names_the_cause_of_each_feeling) {
    scene_t scene = open_scene(0);
    text_t bytes = {0};
    assert_ok(wits_set_name(scene.world, scene.agent, "ann"));
    record_into(scene.world, &bytes);
    play(&scene, WITS_SECOND, WITS_SECOND);
    set_chance(&scene, 0.1f);
    play(&scene, WITS_SECOND, WITS_SECOND);
    tell(&scene, APPRAISAL(.praise = -0.8f, .other = STRANGER, .cause = "an insult"));
    tell(&scene, APPRAISAL(.praise = -0.1f, .other = FOE, .cause = "a glance"));
    play(&scene, MILLISECOND, MILLISECOND);
    assert_ok(wits_record_stop(scene.world));
    const char *text = why_in(&bytes, "ann", 3, NULL);
    assert_contains(text, "fear 0.32, from \"win\", at 2 s");
    assert_contains(text, "reproach 0.90, from \"an insult\", about ");
    assert_contains(text, ": -0.20\n");
    clear(&bytes);
    close_scene(&scene);
}

TEST(a_new_acquaintance_displaces_the_faintest_liking) {
    scene_t scene = open_scene(0);
    for (wits_entity other = 10; other < 73; other++)
        assert_ok(wits_set_liking(scene.world, scene.agent, other, other == 20 ? 0.1f : -0.3f));
    for (wits_entity other = 10; other < 73; other++) {
        float liking;
        assert_ok(wits_get_liking(scene.world, scene.agent, other, &liking));
        assert_float_equal(liking, other == 20 ? 0 : -0.3f, 0);
    }
    close_scene(&scene);
}

TEST(bad_calls_are_refused_and_change_nothing) {
    scene_t scene = open_scene(0);
    uint64_t hash = hash_of(scene.world);
    wits_affect affect;
    assert_int_equal(wits_appraise(scene.world, APPRAISAL(.utility = NAN), &scene.agent, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_appraise(scene.world, APPRAISAL(PROSPECT(1, 0, 2)), &scene.agent, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_appraise(scene.world, NULL, &scene.agent, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_appraise(scene.world, APPRAISAL(.utility = 1), &(wits_agent){99}, 1), WITS_ERROR_STALE);
    assert_int_equal(wits_get_affects(scene.world, &scene.agent, &affect, 4, 1), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_set_liking(scene.world, scene.agent, FOE, 2), WITS_ERROR_ARGUMENT);
    assert_int_equal(hash_of(scene.world), hash);
    close_scene(&scene);

    scene.program = compile_text("character stone");
    scene.world = make_world(scene.program, 0, NULL);
    scene.agent = spawn_one(scene.world, scene.program, "stone");
    assert_int_equal(wits_get_affects(scene.world, &scene.agent, &affect, sizeof affect, 1), WITS_ERROR_ARGUMENT);
    close_scene(&scene);
}

TEST(mistakes_in_the_source_are_named) {
    static const char *const cases[][2] = {
        {"derived a = feeling.feer", "did you mean 'fear'"},
        {"derived a = mood.joy", "'joy' is not pleasure"},
        {"concern a { utility 1 }", "needs a 'utility' and a 'likelihood'"},
        {"concern a { utility 1; likelihood random(0.0, 1.0) }", "cannot be random"},
        {"concern a { utility 1; likelihood 1 }\nconcern a { utility 1; likelihood 1 }", "already a concern"},
        {"character a { concerns nothing }", "unknown concern 'nothing'"},
        {"behavior a { appraise utility 1 }", "a cause in quotes"},
        {"behavior a { appraise \"x\" likelihood 1 }", "'utility'"},
        {"behavior a { appraise \"x\" praise 1 by self by self }", "already"},
        {"behavior a { feel glad 1 }", "'glad' is not an emotion"},
        {"emotion fear = vec3(2, 0, 0)", "from -1 to 1"},
        {"emotion fear = vec3(1, 0, 0)\nemotion fear = vec3(1, 0, 0)", "already has a point"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(errors_in(cases[i][0], strlen(cases[i][0])), cases[i][1]);
    text_t many = {0};
    for (int i = 0; i <= 64; i++) append(&many, "concern c%d { utility 1; likelihood 1 }\n", i);
    append(&many, "character a { concerns c0");
    for (int i = 1; i <= 64; i++) append(&many, ", c%d", i);
    append(&many, " }");
    assert_contains(errors_in(many.bytes, many.length), "at most 64 concerns");
    clear(&many);
}

TEST(the_authors_own_names_come_first) {
    wits_program_destroy(compile_text("enum mood { calm }\nfact temperament: int\nfact own: mood = mood.calm\n"
                                      "action feel()\nbehavior a { feel(); feel fear 1 }\nderived b = feeling.fear"));
}

RUN_TESTS(CASE(the_scenes_pass), CASE(each_emotion_has_an_event_that_gives_it_and_only_its_parts),
          CASE(the_closed_form_follows_a_stepwise_reference_whatever_the_step),
          CASE(under_steady_faint_emotion_the_mood_recovers_and_settles_short_of_the_edge),
          CASE(a_slow_slide_frightens_as_much_at_any_step_length), CASE(sleep_saves_and_snapshots_change_nothing),
          CASE(a_save_with_senseless_rows_loads_to_feelings_in_range),
          CASE(a_reload_keeps_feelings_and_a_changed_concern_is_no_news), CASE(why_names_the_cause_of_each_feeling),
          CASE(a_new_acquaintance_displaces_the_faintest_liking), CASE(bad_calls_are_refused_and_change_nothing),
          CASE(mistakes_in_the_source_are_named), CASE(the_authors_own_names_come_first))
