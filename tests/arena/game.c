// Scenarios, levels and matches for the arena's tests.
#include "arena/game.h"

#include <glob.h>

#define SKIRMISH SOURCE_DIR "/examples/skirmish/"

static wits_program *compile_sources(const wits_source *sources, uint32_t count, const char *const *settings) {
    wits_program_desc desc = {sizeof desc, count, sources, .settings = settings};
    while (settings && settings[desc.setting_count]) desc.setting_count++;
    wits_program *program;
    wits_diagnostics *diagnostics;
    wits_status status = wits_compile(&desc, &program, &diagnostics);
    require(!status, "%s", wits_diagnostics_text(diagnostics));
    wits_diagnostics_destroy(diagnostics);
    return program;
}

wits_program *compile_text(const char *source, const char *const *settings) {
    return compile_sources(&(wits_source){"test.wits", source, strlen(source)}, 1, settings);
}

wits_navmesh *navmesh_of(scene_t scene) {
    bake_scene(&scene);
    size_t size;
    uint8_t *bytes = save_scene(&scene, &size);
    wits_navmesh *navmesh;
    assert_ok(wits_nav_load(bytes, size, NULL, &navmesh, NULL));
    free(bytes);
    free_scene(&scene);
    return navmesh;
}

wits_navmesh *depot(void) {
    static const char *bytes;
    static size_t size;
    if (!bytes) {
        const char *mesh = SKIRMISH "depot.obj";
        assert_int_equal(RUN_WITS("bake", mesh, "-o", scratch_path("depot.nav")).status, 0);
        bytes = contents_of(scratch_path("depot.nav"), &size);
    }
    wits_navmesh *navmesh;
    assert_ok(wits_nav_load(bytes, size, NULL, &navmesh, NULL));
    return navmesh;
}

wits_navmesh *field(float length, float width) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, length, width, 0);
    return navmesh_of(scene);
}

static game_t make_game(wits_program *program, wits_navmesh *navmesh) {
    game_t game = {program, .navmesh = navmesh};
    wits_error error;
    require(!arena_scenario_create(program, &game.scenario, &error), "%s", error.message);
    require(!arena_map_create(navmesh, &game.map, &error), "%s", error.message);
    return game;
}

game_t skirmish_on(wits_navmesh *navmesh, const char *const *settings) {
    glob_t found;
    wits_source sources[16];
    require(!glob(SKIRMISH "*.wits", 0, NULL, &found) && found.gl_pathc <= COUNT_OF(sources), "no skirmish");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *text = contents_of(found.gl_pathv[i], NULL);
        sources[i] = (wits_source){found.gl_pathv[i], text, strlen(text)};
    }
    wits_program *program = compile_sources(sources, (uint32_t)found.gl_pathc, settings);
    globfree(&found);
    return make_game(program, navmesh);
}

game_t duel_on(wits_navmesh *navmesh, const char *red, const char *blue, const char *const *settings) {
    const char *source =
        text_of("%s"
                "params match { time_limit: duration = 1min }\n"
                "params team { size: int = 1 }\n"
                "params body { max_health: float = 100; healing: float = 10; speed: float = 4 }\n"
                "params senses { sight: float = 100; field_of_view: float = 360; hearing: float = 100 }\n"
                "params weapon { damage: float = 10; range: float = 100; spread: float = 0; magazine: int = 100 }\n"
                "memory spot: vec3\nmemory count: int\nmemory foe: entity\n"
                "behavior red_mind { %s }\ncharacter red { runs red_mind }\n"
                "behavior blue_mind { %s }\ncharacter blue { runs blue_mind }\n",
                contents_of(SKIRMISH "arena.wits", NULL), red, blue);
    return make_game(compile_text(source, settings), navmesh);
}

void free_game(game_t *game) {
    arena_map_destroy(game->map);
    wits_nav_destroy(game->navmesh);
    arena_scenario_destroy(game->scenario);
    wits_program_destroy(game->program);
}

arena_t *start_match(const game_t *game, uint64_t seed) {
    arena_t *arena;
    wits_error error;
    require(!arena_create(&(arena_desc_t){game->scenario, game->map, .seed = seed}, &arena, &error), "%s",
            error.message);
    return arena;
}

arena_report_t play_for(arena_t *arena, double seconds) {
    wits_error error;
    for (int64_t left = llround(seconds * WITS_SECOND / ARENA_STEP); left && !arena_outcome(arena); left--)
        require(!arena_step(arena, &error), "%s", error.message);
    arena_report_t report;
    arena_report(arena, &report);
    return report;
}

arena_report_t play_out(arena_t *arena) {
    return play_for(arena, 1e6);
}

double metric_of(const arena_report_t *report, const char *name) {
    uint32_t i = 0;
    while (i < report->metric_count && strcmp(report->metrics[i].name, name) != 0) i++;
    require(i < report->metric_count, "there is no metric %s", name);
    return report->metrics[i].value;
}

uint64_t hash_of(arena_t *arena) {
    uint64_t hash;
    assert_ok(wits_world_hash(arena_world(arena), &hash));
    return hash;
}

arena_body_t body_at(const arena_t *arena, uint32_t index) {
    arena_body_t body;
    require(arena_get_body(arena, index, &body), "there is no body %u", index);
    return body;
}

wits_value known_to(const game_t *game, arena_t *arena, uint32_t index, const char *name) {
    wits_id id = wits_find(game->program, WITS_KIND_FACT, name);
    if (!id) id = wits_find(game->program, WITS_KIND_MEMORY, name);
    wits_value value;
    assert_ok(wits_get(arena_world(arena), id, body_at(arena, index).agent, &value));
    return value;
}
