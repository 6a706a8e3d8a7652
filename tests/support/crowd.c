// A busy scene, for the tests of determinism and of memory.
#include "support/crowd.h"

#include "support/random_tree.h"

static const char more_source[] =
    "fact at: vec3; fact foe: entity; fact alert: bool; fact called: text; memory trail: list(vec3, 3)\n"
    "memory found: float\n"
    "params nerve { range: float = 0.5 }\n"
    "action look(trail: list(vec3, 3), name: text) -> float\n"
    "behavior roam { priority {\n"
    "  act(0, random(0, 9)) while alert and foe != none and at.x < nerve.range cooldown random(1s, 2s) per foe\n"
    "  sequence while sin(at.y * 7) + exp(found) / 3 > length(at) * nerve.range {\n"
    "    set trail = with(trail, normalize(at) * found + vec3(0.1, 0.2, 0.3))\n"
    "    set found = look(trail, called)\n"
    "  }\n"
    "  wait random(0s, 1s)\n"
    "} }\n"
    "character roamer { runs roam }\n"
    "character bold : roamer { nerve.range = 0.9 }\n";

typedef struct member_t {
    wits_agent agent;
    wits_ticket ticket; // the last one started
    uint64_t has_result;
} member_t;

typedef struct scene_t {
    uint64_t random, requests, count; // `requests` is a hash of them all, so the world's hash covers them too
    member_t members[];
} scene_t;

#define TRY(call)                 \
    do {                          \
        wits_status tried = call; \
        if (tried) return tried;  \
    } while (0)

wits_status compile_crowd(uint64_t seed, const wits_allocator *allocator, wits_program **program) {
    random_tree_t *tree = malloc(sizeof *tree);
    make_random_tree(tree, seed);
    wits_source sources[] = {{"random.wits", tree->source.bytes, tree->source.length},
                             {"more.wits", more_source, sizeof more_source - 1}};
    wits_diagnostics *diagnostics;
    wits_status status = wits_compile(
        &(wits_program_desc){sizeof(wits_program_desc), 2, sources, (const char *[]){"bold.range=0.8"}, 1, allocator},
        program, &diagnostics);
    require(status != WITS_ERROR_SOURCE, "%s", wits_diagnostics_text(diagnostics));
    wits_diagnostics_destroy(diagnostics);
    clear(&tree->source);
    free(tree);
    return status;
}

static wits_status spawn(wits_world *world, const wits_program *program, scene_t *scene, wits_entity index) {
    static const char *const characters[] = {"someone", "someone", "roamer", "bold"};
    scene->members[index] = (member_t){0};
    return wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, characters[pick(&scene->random, 4)]), &index,
                      &scene->members[index].agent, 1);
}

wits_status start_crowd(wits_world *world, const wits_program *program, uint32_t agents) {
    scene_t *scene;
    TRY(wits_host_block_resize(world, "scene", 1, sizeof *scene + agents * sizeof(member_t), (void **)&scene));
    scene->count = agents;
    for (uint32_t i = 0; i < agents; i++) TRY(spawn(world, program, scene, i));
    return WITS_OK;
}

static wits_status disturb(wits_world *world, const wits_program *program, scene_t *scene, uint32_t index) {
    member_t *member = &scene->members[index];
    uint32_t choice = pick(&scene->random, 100), small = pick(&scene->random, FACT_RANGE);
    float x = between(&scene->random, 0, 1);
#define FACT(name) world, wits_find(program, WITS_KIND_FACT, name), &member->agent
    if (choice < 20)
        return wits_set_ints(FACT(((char[]){'f', (char)('0' + choice % 4), 0})), &(int32_t){(int32_t)small}, 1);
    if (choice < 30) return wits_set_vectors(FACT("at"), &(wits_vec3){x, 1 - x, (float)small / 8}, 1);
    if (choice < 34) return wits_set_entities(FACT("foe"), &(wits_entity){(uint64_t)small << 32}, 1);
    if (choice < 38) return wits_set_bools(FACT("alert"), &(uint8_t){(uint8_t)small}, 1);
    if (choice == 38)
        return wits_set(world, wits_find(program, WITS_KIND_FACT, "called"), member->agent,
                        &(wits_value){WITS_TYPE_TEXT, .text = &"abcd"[small]});
    if (choice == 39)
        return wits_set(world, wits_find(program, WITS_KIND_PARAMETER, "nerve.range"), member->agent,
                        small ? FLOAT_VALUE(x) : NULL);
    if (choice == 40) {
        TRY(wits_despawn(world, member->agent));
        return spawn(world, program, scene, index);
    }
    if (choice > 60) return WITS_OK;
    wits_status status = member->has_result ? wits_finish_with(world, member->ticket, FLOAT_VALUE(x))
                                            : wits_finish(world, member->ticket, small ? WITS_SUCCESS : WITS_FAILURE);
    return status == WITS_ERROR_STALE ? WITS_OK : status;
}

// With an even number of agents, some are left unread now and then.
static void read_requests(wits_world *world, const wits_program *program, scene_t *scene) {
    wits_id look = wits_find(program, WITS_KIND_ACTION, "look");
    wits_request requests[50];
    bool sloppy = scene->count % 2 == 0;
    for (uint32_t count; (!sloppy || pick(&scene->random, 40)) &&
                         (count = wits_read_requests(world, requests, sizeof *requests, 50)) != 0;) {
        for (const wits_request *request = requests; request < requests + count; request++) {
            if (request->kind == WITS_REQUEST_RESUME) continue;
            scene->requests = hash_word(hash_word(scene->requests, request->agent + request->action),
                                        request->ticket + request->kind);
            if (request->argument_count)
                scene->requests = request->action == look
                                      ? hash_text(scene->requests, request->arguments[1].text)
                                      : hash_word(scene->requests, (uint64_t)request->arguments[1].integer);
            if (request->kind != WITS_REQUEST_START) continue;
            scene->members[request->entity].ticket = request->ticket;
            scene->members[request->entity].has_result = request->action == look;
        }
    }
}

wits_status play_crowd(wits_world *world, const wits_program *program, uint32_t steps) {
    scene_t *scene;
    TRY(wits_host_block(world, "scene", 1, (void **)&scene, NULL));
    for (uint32_t step = 0; step < steps; step++) {
        TRY(wits_step(world, pick(&scene->random, BEAT)));
        read_requests(world, program, scene);
        for (uint32_t i = 0; i < scene->count; i++) TRY(disturb(world, program, scene, i));
    }
    return WITS_OK;
}
