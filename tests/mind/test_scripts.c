// Runs each file of scripts/. Its comments drive one agent, and say what it must request:
//
//   //> spawn CHARACTER        //> set FACT NUMBER         //> succeed ACTION [NUMBER]      //> fail ACTION
//   //> step SECONDS: REQUEST; REQUEST                     //> despawn: REQUEST; REQUEST                  //> send
//   STIMULUS [INT]
#include <glob.h>

#include "support/command.h"
#include "support/game.h"
#include "wits/stimulus.h"

typedef struct script_t {
    const wits_program *program;
    wits_world *world;
    wits_agent agent;
    wits_ticket tickets[256]; // by action
    const char *place;
} script_t;

static wits_value value_for(const script_t *script, wits_id id, double number) {
    wits_info info = {.size = sizeof info};
    assert_ok(wits_inspect(script->program, id, &info));
    double scale = info.type == WITS_TYPE_DURATION ? 1e6 : 1;
    return (wits_value){info.type,     0,           (int64_t)(number * scale), (wits_entity)(int64_t)number,
                        (float)number, .text = NULL};
}

static void expect_requests(script_t *script, const char *line) {
    text_t got = {0};
    for (wits_request request; wits_read_requests(script->world, &request, sizeof request, 1);) {
        append(&got, "%s", got.length ? "; " : "");
        append_request(&got, script->program, &request);
        if (request.kind == WITS_REQUEST_START) script->tickets[request.action] = request.ticket;
    }
    const char *colon = strchr(line, ':'), *wanted = colon ? colon + 2 : "";
    require(!strcmp(text_in(&got), wanted), "%s:\n  wanted: %s\n     got: %s", script->place, wanted, text_in(&got));
    clear(&got);
}

static void obey(script_t *script, const char *line) {
    char verb[16] = "", name[64] = "";
    int length = 0;
    sscanf(line, "%15[a-z] %63[^ :]%n", verb, name, &length);
    double number = strtod(line + length, NULL);
    wits_status status = WITS_OK;
    if (!strcmp(verb, "spawn")) {
        script->agent = spawn_one(script->world, script->program, name);
    } else if (!strcmp(verb, "set")) {
        wits_id fact = id_of(script->program, WITS_KIND_FACT, name);
        wits_value value = value_for(script, fact, number);
        status = wits_set(script->world, fact, script->agent, &value);
    } else if (!strcmp(verb, "send")) {
        status = wits_stimulate(script->world, id_of(script->program, WITS_KIND_STIMULUS, name), &script->agent, 1,
                                INT_VALUE((int64_t)number), line[length] != 0);
    } else if (!strcmp(verb, "succeed") || !strcmp(verb, "fail")) {
        wits_id action = id_of(script->program, WITS_KIND_ACTION, name);
        wits_value value = value_for(script, action, number);
        status = line[length]
                     ? wits_finish_with(script->world, script->tickets[action], &value)
                     : wits_finish(script->world, script->tickets[action], *verb == 's' ? WITS_SUCCESS : WITS_FAILURE);
    } else {
        require(!strcmp(verb, "step") || !strcmp(verb, "despawn"), "%s: unknown command", script->place);
        status = *verb == 's' ? wits_step(script->world, (wits_duration)(strtod(name, NULL) * 1e6 + 0.5))
                              : wits_despawn(script->world, script->agent);
        expect_requests(script, line);
    }
    require(!status, "%s: %s", script->place, wits_world_error(script->world));
}

static void run_script(const char *path, uint32_t flags) {
    const char *source = contents_of(path, NULL);
    wits_program *program = compile_text(source);
    script_t script = {program, make_world(program, flags, NULL)};
    uint32_t number = 1, commands = 0;
    for (const char *line = source, *end; (end = strchr(line, '\n')) != NULL; line = end + 1, number++) {
        if (strncmp(line, "//> ", 4) != 0) continue;
        script.place = text_of("%s:%u%s", path, number, flags ? " (not sleeping)" : "");
        obey(&script, text_of("%.*s", (int)(end - line - 4), line + 4));
        commands++;
    }
    require(commands > 1, "%s does nothing", path);
    wits_world_destroy(script.world);
    wits_program_destroy(program);
}

TEST(scripts_make_the_requests_in_their_comments) {
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/tests/mind/scripts/*.wits", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        run_script(found.gl_pathv[i], 0);
        run_script(found.gl_pathv[i], WITS_WORLD_NO_SLEEP);
    }
    globfree(&found);
}

RUN_TESTS(CASE(scripts_make_the_requests_in_their_comments))
