// wits check: compiles files or folders, and prints what is wrong with them.
#include <stdio.h>

#include "cli/readers/check_positions.h"
#include "cli/writers/awareness.h"

typedef struct tally_t {
    uint32_t programs, files, errors, warnings;
    json_t *diagnostics; // null unless they are wanted as JSON
    json_t *awareness;   // one for each program, or null if it is not wanted
    const word_list_t *counts;
} tally_t;

static void count_diagnostics(findings_t *findings, const wits_diagnostics *diagnostics) {
    wits_diagnostic each = {.size = sizeof each};
    for (uint32_t i = 0; wits_diagnostics_get(diagnostics, i, &each) == WITS_OK; i++)
        count_finding(findings, &(finding_t){each.is_error, each.code, each.file, each.line, each.column, each.length},
                      each.message);
    if (!findings->diagnostics) fputs(wits_diagnostics_text(diagnostics), stderr);
}

static bool add_awareness(tally_t *tally, const project_t *project, const wits_program *program) {
    json_t *awareness = analyze_awareness(program, tally->counts);
    if (!awareness) return false;
    json_object_set_new(awareness, "file", json_text(project->files.items[0]));
    json_array_append_new(tally->awareness, awareness);
    return true;
}

static bool check_projects(project_t *project, const stage_desc_t *desc, tally_t *tally) {
    bool readable = project != NULL;
    for (; project; project = project->next) {
        wits_program *program = NULL;
        wits_diagnostics *diagnostics = NULL;
        project->wants_warnings = true;
        readable &= compile_project(project, desc->settings, &program, &diagnostics);
        findings_t findings = {.diagnostics = tally->diagnostics};
        count_diagnostics(&findings, diagnostics);
        if (program) readable &= check_positions(project, program, desc, &findings);
        if (program && tally->awareness) readable &= add_awareness(tally, project, program);
        tally->errors += findings.errors;
        tally->warnings += findings.warnings;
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
    word_list_t operands, settings = {0}, counts = {0};
    bool json = false, awareness = false, strict = false;
    stage_desc_t desc = {.settings = &settings, .scale = 1, .up = "y"};
    const option_t options[] = {
        {"set", 0, "NAME=VALUE", "check a setting too, as 'wits run' would apply it", .texts = &settings},
        {"level", 0, "MESH", "check positions and areas against this level, not the scenario's own",
         .text = &desc.level},
        {"hints", 0, "FILE", "check this file of hints and sites, not LEVEL.hints", .text = &desc.hints},
        {"scale", 0, "X", "meters per unit of the mesh (default 1)", .number = &desc.scale, .least = 1e-9},
        {"up", 0, "y|z", "the mesh's axis that points up (default y)", .text = &desc.up},
        {"awareness", 0, NULL, "print who is aware of whom, as a reflexive polynomial", .flag = &awareness},
        {"count", 0, "CHARACTER=N", "with --awareness, a head count", .texts = &counts},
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
    if ((status = check_stage_options("check", &desc)) != EXIT_OK) return status;

    project_t *projects = find_projects(operands.items, operands.count);
    tally_t tally = {.diagnostics = json ? json_array() : NULL,
                     .awareness = awareness || counts.count ? json_array() : NULL,
                     .counts = &counts};
    bool readable = check_projects(projects, &desc, &tally);
    free_projects(projects);
    status = readable && !tally.errors && !(strict && tally.warnings) ? EXIT_OK : EXIT_BAD_INPUT;
    if (json && readable)
        return print_json(json_pack("{s:i, s:i, s:i, s:o, s:o*}", "files", tally.files, "errors", tally.errors,
                                    "warnings", tally.warnings, "diagnostics", tally.diagnostics, "awareness",
                                    tally.awareness))
                   ? EXIT_BAD_INPUT
                   : status;
    for (size_t i = 0; !json && i < json_array_size(tally.awareness); i++)
        print_awareness(json_array_get(tally.awareness, i), tally.programs > 1);
    json_decref(tally.awareness);
    json_decref(tally.diagnostics);
    if (tally.warnings && !json) fprintf(stderr, "%u warning%s.\n", tally.warnings, plural(tally.warnings));
    if (tally.errors && !json)
        fprintf(stderr, "%u error%s.\n", tally.errors, plural(tally.errors));
    else if (readable)
        printf("No errors in %u file%s, %u program%s.\n", tally.files, plural(tally.files), tally.programs,
               plural(tally.programs));
    return status;
}
