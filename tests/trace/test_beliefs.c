// Recorded beliefs: they are what the agents believed, they cost nothing while nothing happens, and `why` words them.
#include "base/format.h"
#include "support/game.h"
#include "support/reload.h"
#include "trace/history.h"

#define STEP (WITS_SECOND / 20)

enum { BODIES = 14, STEPS = 240, NOISE = 100 };

static const char source[] = "fact health: float = 100; memory met: bool per prop; action shoot(at: prop)\n"
                             "faction reds { hostile blues }; faction blues\n"
                             "sense sight { range = 12; shows health }; sense hearing { blur = 0.1 }\n"
                             "select enemy { require it.hostile; prefer 1 - it.distance / 10; margin 0.5 }\n"
                             "behavior fight { priority {\n"
                             "  sequence while enemy != none { set enemy.met = true; shoot(enemy) }; wait } }\n"
                             "character red { runs fight; faction = reds; perception.forget_after = 2s }\n"
                             "character blue : red { faction = blues; perception.capacity = 3 }\n"
                             "character crate {}";

typedef struct seen_t {
    uint32_t count;
    wits_prop props[2 * BODIES];
} seen_t;

typedef struct scene_t {
    wits_program *program;
    wits_world *world;
    text_t file;
    uint64_t random;
    wits_agent agents[BODIES];
    wits_vec3 positions[BODIES], headings[BODIES];
    seen_t seen[STEPS + 1][BODIES];
} scene_t;

static scene_t *open_scene(uint64_t seed, bool is_recorded) {
    scene_t *scene = calloc(1, sizeof *scene);
    require(scene, "out of memory");
    scene->program = compile_text(source);
    scene->world = make_world(scene->program, 0, NULL);
    scene->random = seed;
    wits_recorder_desc desc = {sizeof desc, 0, &scene->file, write_to_text, .keep = 3 * WITS_SECOND};
    if (is_recorded) assert_ok(wits_record_start(scene->world, &desc));
    return scene;
}

static void close_scene(scene_t *scene) {
    wits_world_destroy(scene->world);
    wits_program_destroy(scene->program);
    clear(&scene->file);
    free(scene);
}

static void set_vector(scene_t *scene, uint32_t body, const char *fact, wits_vec3 value) {
    wits_id id = id_of(scene->program, WITS_KIND_FACT, fact);
    assert_ok(wits_set_vectors(scene->world, id, &scene->agents[body], &value, 1));
}

static const char *name_of(uint32_t body) {
    static const char *const names[BODIES] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n"};
    return names[body];
}

static void add_body(scene_t *scene, uint32_t body, const char *character, wits_vec3 position) {
    wits_id id = id_of(scene->program, WITS_KIND_CHARACTER, character);
    assert_ok(wits_spawn(scene->world, id, &(wits_entity){body + 1}, &scene->agents[body], 1));
    assert_ok(wits_set_name(scene->world, scene->agents[body], name_of(body)));
    set_vector(scene, body, "position", scene->positions[body] = position);
}

static void step(scene_t *scene, uint32_t count) {
    while (count--) step_text(scene->world, scene->program, STEP, NULL);
}

// ---- A busy scene

static wits_vec3 somewhere(scene_t *scene, float size) {
    float x = between(&scene->random, -size, size);
    return (wits_vec3){x, 0, between(&scene->random, -size, size)};
}

static void add_random_body(scene_t *scene, uint32_t body) {
    add_body(scene, body, body == BODIES - 1 ? "crate" : body % 2 ? "red" : "blue", somewhere(scene, 12));
    if (body % 5 == 2)
        assert_ok(wits_set_think_periods(scene->world, &scene->agents[body], &(wits_duration){3 * STEP}, 1));
}

static void stir(scene_t *scene, uint32_t body) {
    wits_vec3 *at = &scene->positions[body], *heading = &scene->headings[body];
    uint32_t luck = pick(&scene->random, 200);
    if (luck < 10) *heading = somewhere(scene, luck < 3 ? 0 : 0.3F);
    *at = (wits_vec3){at->x + heading->x, 0, at->z + heading->z};
    set_vector(scene, body, "position", *at);
    set_vector(scene, body, "facing", *heading);
    wits_percept noise = {sizeof noise,
                          id_of(scene->program, WITS_KIND_SENSE, "hearing"),
                          .source = luck % 2 ? scene->agents[body] : 0,
                          .entity = luck % 2 ? 0 : NOISE,
                          .position = *at,
                          .reach = 10,
                          .strength = 0.6F};
    if (luck >= 190) assert_ok(wits_emit_percept(scene->world, &noise));
    if (luck == 20) assert_ok(wits_forget(scene->world, scene->agents[body], 0));
    wits_id fade_after = id_of(scene->program, WITS_KIND_PARAMETER, "perception.fade_after");
    if (luck == 21)
        assert_ok(wits_set(scene->world, fade_after, scene->agents[body],
                           &(wits_value){WITS_TYPE_DURATION, .integer = WITS_SECOND}));
}

static void play(scene_t *scene, uint32_t first, uint32_t last) {
    for (uint32_t number = first; number <= last; number++) {
        for (uint32_t body = 0; body < BODIES; body++) stir(scene, body);
        step(scene, 1);
        for (uint32_t body = 0; body < BODIES; body++) {
            seen_t *seen = &scene->seen[number][body];
            assert_ok(wits_get_props(scene->world, scene->agents[body], seen->props, sizeof *seen->props,
                                     COUNT_OF(seen->props), &seen->count));
        }
    }
}

// It has a death, a rollback, a load and a reload in it.
static scene_t *play_scene(uint64_t seed, bool is_recorded) {
    scene_t *scene = open_scene(seed, is_recorded);
    wits_snapshot *snapshot = NULL;
    for (uint32_t body = 0; body < BODIES; body++) add_random_body(scene, body);
    play(scene, 1, 60);
    assert_ok(wits_despawn(scene->world, scene->agents[3]));
    add_random_body(scene, 3);
    play(scene, 61, 100);
    text_t save = save_of(scene->world);
    play(scene, 101, 110);
    assert_ok(wits_load(scene->world, save.bytes, save.length, NULL));
    clear(&save);
    play(scene, 101, 150);
    text_t wider = {0};
    append(&wider, "memory spot: vec3 per prop\n%s", source);
    reload_as(scene->world, &scene->program, text_in(&wider));
    clear(&wider);
    play(scene, 151, 210);
    assert_ok(wits_snapshot_take(scene->world, &snapshot));
    play(scene, 211, 230);
    assert_ok(wits_snapshot_restore(scene->world, snapshot));
    wits_snapshot_destroy(snapshot);
    play(scene, 211, STEPS);
    return scene;
}

static void check_belief(const history_t *history, const belief_t *belief, const seen_t *seen, bump_t *bump) {
    const wits_prop *prop = seen->props;
    while (prop < seen->props + seen->count && prop->entity != belief->entity) prop++;
    require(prop < seen->props + seen->count, "%s has no such prop", history->name);
    estimate_t estimate = wits_estimate_now(history, belief, bump);
    const float position[] = {prop->position.x, prop->position.y, prop->position.z},
                velocity[] = {prop->velocity.x, prop->velocity.y, prop->velocity.z};
    for (uint32_t i = 0; i < 3; i++) {
        assert_true(fabs(estimate.position[i] - position[i] * 100.0) <= 2);
        assert_true(fabs(belief->course.velocity[i] - velocity[i] * 100.0) <= 1.5);
    }
    assert_int_equal((wits_duration)estimate.age, prop->age);
    assert_true(fabs(estimate.awareness - prop->awareness) < 0.0011);
    assert_true(fabs(estimate.confidence - prop->confidence) < 0.0011);
    assert_int_equal(belief->state & (BELIEF_KNOWN | BELIEF_VISIBLE | BELIEF_IDENTIFIED | BELIEF_HOSTILE | BELIEF_GONE),
                     prop->is_known * BELIEF_KNOWN | prop->is_visible * BELIEF_VISIBLE |
                         prop->is_identified * BELIEF_IDENTIFIED | prop->is_hostile * BELIEF_HOSTILE |
                         prop->is_gone * BELIEF_GONE);
}

// Returns how many props the agent had.
static uint32_t check_agent(wits_recording *recording, uint64_t number, uint32_t body, const seen_t *seen) {
    jmp_buf escape;
    wits_bump_free(&recording->bump);
    recording->bump.escape = &escape;
    if (setjmp(escape)) stop_test(__FILE__, __LINE__, "out of memory");
    history_t history = {0};
    require(!wits_replay(recording, name_of(body), number, &history, NULL), "the agent is not in the recording");
    uint32_t count = 0;
    for (const belief_t *belief = history.beliefs->slots; belief < history.beliefs->slots + WITS_MAX_PROPS; belief++) {
        if (!belief->entity || !(belief->state & BELIEF_SENSED)) continue;
        check_belief(&history, belief, seen, &recording->bump);
        count++;
    }
    assert_int_equal(count, seen->count);
    return count;
}

static uint32_t check_file(const scene_t *scene, const text_t *file) {
    wits_recording *recording;
    wits_recording_info info = {sizeof info};
    uint32_t count = 0;
    assert_ok(wits_recording_open(file->bytes, file->length, NULL, &recording, NULL));
    assert_ok(wits_recording_get_info(recording, &info));
    assert_int_equal(info.last_step, STEPS);
    for (uint64_t number = info.first_step; number <= STEPS; number++) {
        // At step 61 two agents have had the name "d".
        for (uint32_t body = 0; body < BODIES; body++) {
            if (number != 61 || body != 3) count += check_agent(recording, number, body, &scene->seen[number][body]);
        }
    }
    wits_recording_destroy(recording);
    return count;
}

TEST(recorded_beliefs_are_the_props_at_every_step) {
    scene_t *scene = play_scene(1, true);
    assert_true(check_file(scene, &scene->file) > 5000);
    uint64_t size;
    assert_ok(wits_record_copy(scene->world, NULL, 0, &size));
    text_t ring = {malloc(size), size, size};
    assert_ok(wits_record_copy(scene->world, ring.bytes, size, &size));
    assert_true(size < scene->file.length / 2);
    assert_true(check_file(scene, &ring) > 500);
    clear(&ring);
    close_scene(scene);
}

TEST(recording_beliefs_never_changes_the_hash) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        scene_t *recorded = play_scene(seed, true), *plain = play_scene(seed, false);
        assert_int_equal(hash_of(recorded->world), hash_of(plain->world));
        close_scene(recorded);
        close_scene(plain);
    }
}

// ---- A small scene

// "a" has chosen "b", and now has the nearer "c" too; "d" is a crate.
static scene_t *play_standoff(void) {
    scene_t *scene = open_scene(0, true);
    add_body(scene, 0, "red", (wits_vec3){0});
    add_body(scene, 1, "blue", (wits_vec3){5, 0, 0});
    step(scene, 6);
    add_body(scene, 2, "blue", (wits_vec3){0, 0, 4});
    add_body(scene, 3, "crate", (wits_vec3){-1, 0, 0});
    step(scene, 6);
    return scene;
}

static void slip_away(scene_t *scene) {
    set_vector(scene, 2, "position", (wits_vec3){0, 0, 40});
    assert_ok(
        wits_set(scene->world, id_of(scene->program, WITS_KIND_FACT, "health"), scene->agents[2], FLOAT_VALUE(60)));
    assert_ok(wits_emit_percept(scene->world,
                                &(wits_percept){sizeof(wits_percept), id_of(scene->program, WITS_KIND_SENSE, "hearing"),
                                                .entity = NOISE, .strength = 0.5F}));
    step(scene, 1);
}

// Empty if there is no answer.
static const char *why(const text_t *file, uint64_t number, text_t *answer) {
    wits_recording *recording;
    const char *text;
    clear(answer);
    if (wits_recording_open(file->bytes, file->length, NULL, &recording, NULL)) return "";
    if (!wits_why(recording, "a", number, NULL, &text, NULL)) append(answer, "%s", text);
    wits_recording_destroy(recording);
    return text_in(answer);
}

TEST(why_sets_beliefs_beside_the_truth_and_explains_selections) {
    scene_t *scene = play_standoff();
    text_t answer = {0};
    slip_away(scene);
    assert_contains(why(&scene->file, 13, &answer), "enemy (b) != none is true");
    assert_contains(text_in(&answer),
                    "Beliefs:\n"
                    "  b: hostile, visible at vec3(5, 0, 0); kind \"blue\", faction blues, met true\n"
                    "  c: hostile, sensed by sight 0.05 s ago at vec3(0, 0, 4), truly at vec3(0, 0, 40); "
                    "confidence 97%; kind \"blue\", faction blues, health 100 (truly 60)\n"
                    "  d: visible at vec3(-1, 0, 0); kind \"crate\"\n"
                    "  #100: unidentified, sensed by hearing at vec3(0, 0, 0); awareness 50%\n"
                    "Selections:\n"
                    "  enemy = b, scoring 0.5, kept though it is not the best; rivals: c 0.6; "
                    "failing a requirement: d, #100\n");
    assert_ok(wits_despawn(scene->world, scene->agents[2]));
    step(scene, 1);
    assert_contains(why(&scene->file, 14, &answer), "at vec3(0, 0, 4), truly gone;");
    clear(&answer);
    close_scene(scene);
}

static uint32_t count_beliefs_after(const text_t *file, uint64_t number) {
    wits_recording *recording;
    assert_ok(wits_recording_open(file->bytes, file->length, NULL, &recording, NULL));
    jmp_buf escape;
    recording->bump.escape = &escape;
    if (setjmp(escape)) stop_test(__FILE__, __LINE__, "out of memory");
    told_program_t program;
    uint32_t count = 0;
    assert_true(wits_read_program(recording->steps.items[0].program, &recording->bump, &program));
    for (uint64_t i = number; i < recording->steps.count; i++) {
        told_step_t told = recording->steps.items[i];
        for (event_t event; !told.is_key && wits_read_event(&told.events, &program, &event);)
            count += event.kind == EVENT_BELIEFS && event.agent == 0;
    }
    wits_recording_destroy(recording);
    return count;
}

TEST(nothing_is_said_of_what_ages_stands_still_or_keeps_its_course) {
    scene_t *scene = play_standoff();
    slip_away(scene);
    for (uint32_t i = 1; i <= 30; i++) {
        set_vector(scene, 3, "position", (wits_vec3){-1 - 0.1F * (float)i, 0, 0});
        step(scene, 1);
    }
    assert_int_equal(count_beliefs_after(&scene->file, 13), 1);
    assert_int_equal(count_beliefs_after(&scene->file, 14), 0);
    close_scene(scene);
}

TEST(damaged_beliefs_are_read_as_whatever_they_say_or_refused) {
    scene_t *scene = play_standoff();
    slip_away(scene);
    uint8_t *bytes = (uint8_t *)scene->file.bytes;
    text_t answer = {0};
    uint32_t answered = 0, refused = 0;
    for (size_t start = HEADER_SIZE, end; start < scene->file.length; start = end + FRAME_TAIL) {
        end = start + FRAME_HEAD + load_little(bytes + start, 4);
        for (size_t at = start + FRAME_HEAD; at < end; at++) {
            // The last of these puts the byte back.
            static const uint8_t flips[] = {0x01, 0x14, 0xC0, 0x01 ^ 0x14 ^ 0xC0};
            for (uint32_t i = 0; i < COUNT_OF(flips); i++) {
                bytes[at] ^= flips[i];
                write_u32(&(writer_t){bytes, scene->file.length, end},
                          (uint32_t)wits_hash_bytes(0, bytes + start, end - start));
                if (i + 1 < COUNT_OF(flips)) ++*(*why(&scene->file, 13, &answer) ? &answered : &refused);
            }
        }
    }
    assert_true(answered > 1000 && refused > 1000);
    assert_contains(why(&scene->file, 13, &answer), "enemy = b, scoring 0.5");
    clear(&answer);
    close_scene(scene);
}

RUN_TESTS(CASE(recorded_beliefs_are_the_props_at_every_step), CASE(recording_beliefs_never_changes_the_hash),
          CASE(why_sets_beliefs_beside_the_truth_and_explains_selections),
          CASE(nothing_is_said_of_what_ages_stands_still_or_keeps_its_course),
          CASE(damaged_beliefs_are_read_as_whatever_they_say_or_refused))
