// Writing trees as behaviors. The formatter indents them afterwards.
//
// A behavior's arguments are copies, whereas a subtree shares its caller's entries. So a subtree is written once for
// each way in which it is remapped, with the entries' own names in it.
#include "base/hash.h"
#include "importer.h"

static const char *write_behavior(importer_t *importer, const node_t *call);

// ---- Lines

// Where a long line is best broken, or zero. A statement goes on after a comma, and before `and` or `or`.
static size_t find_break(const char *text) {
    enum { WIDTH = 100 };
    size_t best = 0, at = 0;
    for (bool quoted = false; text[at] && (at <= WIDTH || !best); at++) {
        quoted ^= text[at] == '"';
        if (quoted || !at || text[at] != ' ')
            at += text[at] == '\\';
        else if (text[at - 1] == ',' || !strncmp(text + at, " and ", 5) || !strncmp(text + at, " or ", 4))
            best = at;
    }
    return text[at] ? best : 0;
}

void add_line(importer_t *importer, lines_t *lines, const element_t *element, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = wits_bump_format_list(&importer->bump, format, arguments);
    va_end(arguments);
    for (size_t length; (length = find_break(text)) != 0; text += length + 1)
        PUSH(importer, *lines, (line_t){wits_bump_text(&importer->bump, text, length), element});
    PUSH(importer, *lines, (line_t){text, element});
}

void add_comment(importer_t *importer, lines_t *lines, const char *text) {
    while (*(text += strspn(text, " \t\n\r"))) {
        size_t length = strcspn(text, "\n\r");
        char *line = FORMAT(importer, "// %s", wits_bump_text(&importer->bump, text, length));
        for (char *at = line; *at; at++) {
            if ((unsigned char)*at < ' ' || *at == 0x7F) *at = ' ';
        }
        PUSH(importer, *lines, (line_t){line, NULL});
        text += length;
    }
}

void add_comments(importer_t *importer, lines_t *lines, texts_t texts) {
    for (uint32_t i = 0; i < texts.count; i++) add_comment(importer, lines, texts.items[i]);
}

// ---- Scripts

static void write_assignment(importer_t *importer, texts_t *statements, const value_t *assignment) {
    entry_t *entry = assignment->entry;
    const value_t *value = assignment->operands[0];
    kind_t kind = kind_of_entry(importer, entry);
    bool is_change = value->shape == BINARY && (same(value->text, "+") || same(value->text, "-")) &&
                     value->operands[0]->entry == entry && (kind == INT || kind == FLOAT) &&
                     kind_of(importer, value) == kind;
    const char *name = name_of_entry(importer, entry), *counter = counter_of_entry(importer, entry);
    const char *written = write_value(importer, is_change ? value->operands[1] : value, kind);
    PUSH(importer, *statements, FORMAT(importer, "set %s %s= %s", name, is_change ? value->text : "", written));
    if (counter) PUSH(importer, *statements, FORMAT(importer, "set %s += 1", counter));
}

static texts_t write_script(importer_t *importer, script_t script, const value_t *condition) {
    texts_t statements = {0};
    for (uint32_t i = 0; i < script.count; i++) write_assignment(importer, &statements, script.items[i]);
    if (condition) PUSH(importer, statements, FORMAT(importer, "condition %s", write_value(importer, condition, BOOL)));
    return statements;
}

static void add_block(importer_t *importer, lines_t *lines, const element_t *element, const char *head,
                      texts_t statements) {
    if (statements.count == 1) {
        add_line(importer, lines, element, "%s { %s }", head, statements.items[0]);
        return;
    }
    add_line(importer, lines, element, "%s {", head);
    for (uint32_t i = 0; i < statements.count; i++) add_line(importer, lines, element, "%s", statements.items[i]);
    add_line(importer, lines, element, "}");
}

// ---- Nodes

static void write_node(importer_t *importer, lines_t *lines, map_t *labels, const node_t *node);

// The parameters that a subtree's body has used, with their types or with their values.
static const char *write_parameters(importer_t *importer, const node_t *call, bool as_values) {
    const char *list = "";
    for (uint32_t i = 0; call->scope && i < call->scope->own.count; i++) {
        const entry_t *entry = call->scope->own.items[i];
        if (!entry->is_parameter || !entry->is_used) continue;
        kind_t kind = kind_of_entry(importer, entry);
        list = FORMAT(importer, "%s%s%s: %s", list, *list ? ", " : "", entry->name,
                      as_values ? write_value(importer, entry->preset, kind) : write_type(importer, kind, 0));
    }
    return list;
}

static const char *write_head(importer_t *importer, const node_t *node) {
    if (node->tree) {
        const char *name = write_behavior(importer, node);
        return FORMAT(importer, "%s(%s)", name, write_parameters(importer, node, true));
    }
    if (node->model) return write_call(importer, node);
    const char *head = node->keyword;
    for (uint32_t i = 0; i < node->pieces.count; i++)
        head = FORMAT(importer, "%s%s", head, write_piece(importer, &node->pieces.items[i]));
    return head;
}

// The node itself, with `label` before its head and `clauses` after it.
static void write_statement(importer_t *importer, lines_t *lines, map_t *labels, const node_t *node, const char *label,
                            const char *clauses) {
    const element_t *element = node->element;
    if (!node->keyword && !node->model && !node->tree) {
        texts_t statements = write_script(importer, node->script, node->condition);
        if (statements.count > 1)
            add_block(importer, lines, element, FORMAT(importer, "%ssequence%s", label, clauses), statements);
        else
            add_line(importer, lines, element, "%s%s%s", label, statements.count ? statements.items[0] : "succeed",
                     clauses);
        add_comments(importer, lines, element->after);
        return;
    }
    bool has_block = node->children.count && !node->tree;
    const char *head = write_head(importer, node);
    add_line(importer, lines, element, "%s%s%s%s", label, head, clauses, has_block ? " {" : "");
    for (uint32_t i = 0; has_block && i < node->children.count; i++)
        write_node(importer, lines, labels, node->children.items[i]);
    add_comments(importer, lines, element->after);
    if (has_block) add_line(importer, lines, element, "}");
}

static void write_node(importer_t *importer, lines_t *lines, map_t *labels, const node_t *node) {
    const element_t *element = node->element;
    const char *name = attribute_of(element, "name"), *label = "", *clauses = "";
    map_t inner_labels = {0};
    add_comments(importer, lines, element->before);
    add_comments(importer, lines, node->remarks);
    if (name && *name && !same(name, element->tag) && !same(name, attribute_of(element, "ID"))) {
        label = FORMAT(importer, "%s: ", claim_name(importer, labels, name));
        labels = &inner_labels;
    }
    bool is_observed = false;
    for (uint32_t i = 0; i < HOOK_COUNT; i++) {
        piece_t clause = {FORMAT(importer, "%s %s ", clauses, test_hooks[i].words), node->tests[i], BOOL, false};
        if (node->tests[i]) clauses = write_piece(importer, &clause);
        is_observed |= node->posts[i].count != 0;
    }
    if (!is_observed) {
        write_statement(importer, lines, labels, node, label, clauses);
        return;
    }
    add_line(importer, lines, element, "%sObserve%s {", label, clauses);
    write_statement(importer, lines, labels, node, "", "");
    for (uint32_t i = 0; i < HOOK_COUNT; i++) {
        if (node->posts[i].count)
            add_block(importer, lines, element, post_hooks[i].words, write_script(importer, node->posts[i], NULL));
    }
    add_line(importer, lines, element, "}");
}

// ---- Behaviors

// Returns its name, which is that of an earlier one if that says the same.
static const char *write_behavior(importer_t *importer, const node_t *call) {
    tree_t *tree = call->tree;
    behavior_t *behavior = MAKE(importer, behavior_t, .tree = tree);
    uint32_t place = PUSH(importer, importer->behaviors, NULL); // so that callers come first
    map_t labels = {0};
    if (call->children.count) write_node(importer, &behavior->body, &labels, call->children.items[0]);
    behavior->parameters = write_parameters(importer, call, false);
    uint64_t key = hash_text(hash_text(0, tree->id), behavior->parameters);
    for (uint32_t i = 0; i < behavior->body.count; i++) key = hash_text(key, behavior->body.items[i].text);
    const behavior_t *earlier = wits_map_get(&importer->behaviors_by_text, key);
    if (earlier) return earlier->name;
    behavior->name = tree->name ? tree->name : claim_name(importer, &importer->node_names, tree->id);
    behavior->is_copy = tree->is_written;
    tree->name = NULL;
    tree->is_written = true;
    wits_map_put(&importer->bump, &importer->behaviors_by_text, key, behavior);
    importer->behaviors.items[place] = behavior;
    return behavior->name;
}

static void add_behavior(importer_t *importer, lines_t *lines, const behavior_t *behavior) {
    const element_t *element = behavior->tree->element;
    add_line(importer, lines, NULL, "%s", "");
    if (behavior->is_copy) {
        add_comment(importer, lines, FORMAT(importer, "%s again, with other entries.", behavior->tree->id));
    } else {
        const char *description = attribute_of(element, "_description");
        const model_t *model = look_up(&importer->subtree_models, behavior->tree->id);
        add_comments(importer, lines, element->before);
        if (description) add_comment(importer, lines, description);
        if (model) describe_model(importer, lines, model);
    }
    add_line(importer, lines, element, *behavior->parameters ? "behavior %s(%s) {" : "behavior %s%s {", behavior->name,
             behavior->parameters);
    for (uint32_t i = 0; i < behavior->body.count; i++) PUSH(importer, *lines, behavior->body.items[i]);
    add_comments(importer, lines, element->after);
    add_line(importer, lines, element, "}");
}

lines_t write_behaviors(importer_t *importer) {
    lines_t lines = {0}, characters = {0};
    add_line(importer, &characters, NULL, "%s", "");
    for (uint32_t i = 0; i < importer->roots.count; i++) {
        const node_t *root = importer->roots.items[i];
        const char *name = write_behavior(importer, root);
        add_line(importer, &characters, root->element, "character %s { runs %s }", name, name);
    }
    for (uint32_t i = 0; i < importer->behaviors.count; i++) {
        if (importer->behaviors.items[i]) add_behavior(importer, &lines, importer->behaviors.items[i]);
    }
    for (uint32_t i = 0; i < characters.count; i++) PUSH(importer, lines, characters.items[i]);
    return lines;
}
