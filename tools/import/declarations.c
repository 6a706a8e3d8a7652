// Writing the top of the file: its header, and the blackboards as facts and memory.
#include "importer.h"

enum { USUAL_LIST = 32, LONGEST_LIST = 256 };

static void write_header(importer_t *importer, lines_t *lines) {
    const char *path = importer->desc->paths[0], *slash = strrchr(path, '/');
    add_comment(importer, lines, FORMAT(importer, "%s: %s", &IMPORT_HEADER[strlen("// ")], slash ? slash + 1 : path));
    for (uint32_t i = 0; i < importer->roots_of_files.count; i++) {
        const element_t *root = importer->roots_of_files.items[i];
        add_comments(importer, lines, root->before);
        for (uint32_t k = 0; k < root->children.count; k++) {
            if (same(root->children.items[k]->tag, "include"))
                add_comments(importer, lines, root->children.items[k]->before);
        }
        add_comments(importer, lines, root->after);
    }
    add_line(importer, lines, NULL, "%s", "");
    add_line(importer, lines, NULL, "dialect btcpp");
    // Models alone are for trees in other files.
    if (!importer->trees.count) add_line(importer, lines, NULL, "allow unused");
}

typedef enum group_t { ENUMS, GUESSES, FACTS, MEMORIES, GROUP_COUNT } group_t;

static group_t group_of(const entry_t *entry) {
    if (entry->is_constant) return entry->preset ? ENUMS : GUESSES;
    return entry->is_written || entry->preset ? MEMORIES : FACTS;
}

static void write_entry(importer_t *importer, lines_t *lines, entry_t *entry, uint32_t rank) {
    kind_t kind = kind_of_entry(importer, entry);
    group_t group = group_of(entry);
    const char *preset = entry->preset ? write_value(importer, entry->preset, kind) : NULL;
    // So that they differ, which is all that most trees ask of an enum.
    if (group == GUESSES && (kind == INT || entry->is_fixed))
        preset = write_value(importer, make_literal(importer, FORMAT(importer, "%u", rank + 1), entry->element), kind);
    if (group == GUESSES)
        warn_of(importer, entry->element, "the XML does not give the value of %s; use --enum%s", entry->key,
                entry->is_fixed ? "" : ", or let the game set that fact");
    if (!entry->scope->parent && !same(entry->name, entry->key))
        add_comment(importer, lines, FORMAT(importer, "{%s}", entry->key));
    if (group == ENUMS || entry->is_fixed)
        add_line(importer, lines, entry->element, "derived %s = %s", entry->name, preset);
    else
        add_line(importer, lines, entry->element, "%s %s: %s%s%s", group == MEMORIES ? "memory" : "fact", entry->name,
                 write_type(importer, kind, importer->longest_list), preset ? " = " : "", preset ? preset : "");
    if (entry->counter)
        add_line(importer, lines, entry->element, "memory %s: int%s", entry->counter, preset ? " = 1" : "");
}

static void write_entries(importer_t *importer, lines_t *lines) {
    static const char *const headings[GROUP_COUNT] = {
        [GUESSES] = "Enums or settings whose values are not in the XML. Give them here, or let the game set them.",
        [FACTS] = "No node writes these, so the game does."};
    // A preset may name an enum that nothing else does, and which must then be a constant.
    for (uint32_t i = 0; i < importer->entries.count; i++) {
        const entry_t *entry = importer->entries.items[i];
        kind_t kind = kind_of_entry(importer, entry);
        if (!entry->is_used || !entry->preset || entry->preset->shape != LITERAL || !(kind & NUMERIC)) continue;
        write_value(importer, entry->preset, kind);
        entry_t *constant = constant_named(importer, entry->preset->text, entry->element, false);
        if (constant) constant->is_fixed = true;
    }
    for (group_t group = 0; group < GROUP_COUNT; group++) {
        add_line(importer, lines, NULL, "%s", "");
        for (uint32_t i = 0, rank = 0; i < importer->entries.count; i++) {
            entry_t *entry = importer->entries.items[i];
            if (!entry->is_used || entry->is_parameter || group_of(entry) != group) continue;
            if (!rank && headings[group]) add_comment(importer, lines, headings[group]);
            write_entry(importer, lines, entry, rank++);
        }
    }
}

lines_t write_declarations(importer_t *importer) {
    lines_t lines = {0};
    // All lists have one capacity, so that any can be given to any port.
    importer->longest_list = USUAL_LIST;
    for (uint32_t i = 0; i < importer->entries.count; i++)
        importer->longest_list = MAX(importer->longest_list, MIN(importer->entries.items[i]->longest, LONGEST_LIST));
    write_header(importer, &lines);
    write_entries(importer, &lines);
    add_line(importer, &lines, NULL, "%s", "");
    if (importer->needs_nearly) {
        add_comment(importer, &lines, "BehaviorTree.CPP's == allows for rounding.");
        add_line(importer, &lines, NULL,
                 "derived nearly(a: float, b: float) = abs(a - b) <= min(5e-7 * max(1, abs(a)), 0.5)");
        add_line(importer, &lines, NULL, "%s", "");
    }
    write_models(importer, &lines);
    return lines;
}
