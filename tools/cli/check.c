// wits check: compiles files or folders, and prints what is wrong with them.
#include <stdio.h>

#include "sources.h"

typedef struct tally_t {
    uint32_t programs, files, errors, warnings;
    json_t *diagnostics; // null unless they are wanted as JSON
} tally_t;

static void count_diagnostics(tally_t *tally, const wits_diagnostics *diagnostics) {
    wits_diagnostic each = {.size = sizeof each};
    for (uint32_t i = 0; wits_diagnostics_get(diagnostics, i, &each) == WITS_OK; i++) {
        ++*(each.is_error ? &tally->errors : &tally->warnings);
        if (!tally->diagnostics) continue;
        json_array_append_new(tally->diagnostics,
                              json_pack("{s:o, s:i, s:i, s:i, s:s, s:s, s:o}", "file", json_text(each.file), "line",
                                        each.line, "column", each.column, "length", each.length, "severity",
                                        each.is_error ? "error" : "warning", "code", each.code, "message",
                                        json_text(each.message)));
    }
    if (!tally->diagnostics) fputs(wits_diagnostics_text(diagnostics), stderr);
}

static bool check_projects(project_t *project, const word_list_t *settings, tally_t *tally) {
    bool readable = project != NULL;
    for (; project; project = project->next) {
        wits_program *program = NULL;
        wits_diagnostics *diagnostics = NULL;
        project->wants_warnings = true;
        readable &= compile_project(project, settings, &program, &diagnostics);
        count_diagnostics(tally, diagnostics);
        tally->programs++;
        tally->files += project->files.count;
        wits_diagnostics_destroy(diagnostics);
        wits_program_destroy(program);
    }
    return readable;
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

int check_command(int count, char **words) {
    word_list_t operands, settings = {0};
    bool json = false, strict = false;
    const option_t options[] = {
        {"set", 0, "NAME=VALUE", "check a setting too, as 'wits run' would apply it", .texts = &settings},
        {"strict", 0, NULL, "fail on warnings too", .flag = &strict},
        {"json", 0, NULL, "print files, errors, warnings and diagnostics as JSON", .flag = &json},
        {0},
    };
    const usage_t usage = {"check", "PATH...",
                           "Compiles .wits files, and prints each error and warning with its place.\n\n"
                           "Files named together are one program. So is a folder that has .wits files, with its\n"
                           "subfolders. A folder that has none is searched for such folders.\n",
                           "  wits check guard.wits common.wits\n  wits check examples\n", options};
    int status;
    if (!parse_options(&usage, count, words, &operands, &status)) return status;

    project_t *projects = find_projects(operands.items, operands.count);
    tally_t tally = {.diagnostics = json ? json_array() : NULL};
    bool readable = check_projects(projects, &settings, &tally);
    free_projects(projects);
    status = readable && !tally.errors && !(strict && tally.warnings) ? EXIT_OK : EXIT_BAD_INPUT;
    if (json && readable)
        return print_json(json_pack("{s:i, s:i, s:i, s:o}", "files", tally.files, "errors", tally.errors, "warnings",
                                    tally.warnings, "diagnostics", tally.diagnostics))
                   ? EXIT_BAD_INPUT
                   : status;
    json_decref(tally.diagnostics);
    if (tally.warnings && !json) fprintf(stderr, "%u warning%s.\n", tally.warnings, plural(tally.warnings));
    if (tally.errors && !json)
        fprintf(stderr, "%u error%s.\n", tally.errors, plural(tally.errors));
    else if (readable)
        printf("No errors in %u file%s, %u program%s.\n", tally.files, plural(tally.files), tally.programs,
               plural(tally.programs));
    return status;
}
