// The `wits` program: finds the command and runs it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/spelling.h"
#include "cli/cli.h"
#include "cli/installed.h"

static const struct {
    const char *name;
    int (*run)(int count, char **words);
    const char *summary;
} commands[] = {
    {"new", new_command, "make a starter project, or copy an example"},
    {"check", check_command, "compile .wits files and print their errors"},
    {"test", test_command, "run the test blocks of .wits files"},
    {"fmt", fmt_command, "indent and space .wits files"},
    {"lsp", lsp_command, "serve an editor, by the Language Server Protocol"},
    {"import", import_command, "convert the XML of BehaviorTree.CPP to a .wits file"},
    {"tick", tick_command, "dry-run a behavior with scripted leaves, a line for each tick"},
    {"run", run_command, "play a scenario in the arena, and say who won"},
    {"sweep", sweep_command, "play many seeds and settings, and give win rates"},
    {"view", view_command, "open a recording in the browser, or write it as one page"},
    {"why", why_command, "explain an agent's decision from a recording"},
    {"bake", bake_command, "build a navmesh from a level's mesh"},
    {"path", path_command, "find the shortest paths between pairs of points on a navmesh"},
    {"terrain", terrain_command, "work out a level's positions, cover, hints and choke points"},
    {"plan", plan_command, "solve a planning problem written in HDDL, or check a plan"},
};

static void print_commands(FILE *stream) {
    fputs("Wits " WITS_VERSION ", a game-AI engine.\n\nUsage: wits COMMAND [ARGUMENTS]\n\nCommands:\n", stream);
    for (uint32_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-7s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'wits COMMAND --help' describes one. Exit status: 0 for success, 1 for bad input, 2 for wrong usage.\n",
          stream);
    char *folder = find_installed_files();
    if (folder) fprintf(stream, "The manual (docs), the examples and the standard behaviors (std) are in %s\n", folder);
    free(folder);
}

int main(int argc, char **argv) {
    insist_on_whole_json();
    if (argc > 0) remember_program(argv[0]);
    if (argc < 2) {
        print_commands(stderr);
        return EXIT_USAGE;
    }
    bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (help && argc == 2) {
        print_commands(stdout);
        return EXIT_OK;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("wits " WITS_VERSION);
        return EXIT_OK;
    }
    near_miss_t miss = {.written = argv[help ? 2 : 1]};
    for (uint32_t i = 0; i < COUNT_OF(commands); i++) {
        if (!strcmp(miss.written, commands[i].name))
            return help ? commands[i].run(1, (char *[]){"--help"}) : commands[i].run(argc - 2, argv + 2);
        wits_consider_spelling(&miss, commands[i].name);
    }
    if (miss.best)
        complain("unknown command '%s'; did you mean '%s'?", miss.written, miss.best);
    else
        complain("unknown command '%s'; 'wits --help' lists them", miss.written);
    return EXIT_USAGE;
}
