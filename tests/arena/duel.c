// A duel between two scripted minds, which lasts until the next or the end of the test.
#include "arena/duel.h"

game_t game;
arena_t *arena;

int end_duel(void **unused __attribute__((unused))) {
    arena_destroy(arena);
    free_game(&game);
    arena = NULL;
    game = (game_t){0};
    return 0;
}

arena_report_t duel(wits_navmesh *navmesh, const char *red, const char *blue, const char *const *settings,
                    double seconds) {
    end_duel(NULL);
    game = duel_on(navmesh, red, blue, settings);
    arena = start_match(&game, 1);
    return play_for(arena, seconds);
}

wits_navmesh *lane(void) {
    return field(40, 6);
}

wits_navmesh *walled_lane(void) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 60, 20, 0);
    add_block(&scene, (wits_vec3){28, 0, 6}, (wits_vec3){1, 3, 16}, 0);
    add_block(&scene, (wits_vec3){33, 0, 14}, (wits_vec3){1, 3, 16}, 0);
    return navmesh_of(scene);
}

wits_value known(uint32_t team, const char *name) {
    return known_to(&game, arena, team, name);
}
