// Expanding trees into nodes: subtrees, the host's own nodes, and what any node may have.
#include "base/spelling.h"
#include "importer.h"

const hook_t test_hooks[HOOK_COUNT] = {
    {"_failureIf", "failure_if"}, {"_successIf", "success_if"}, {"_skipIf", "skip_if"}, {"_while", "skip_unless"}};
const hook_t post_hooks[HOOK_COUNT] = {
    {"_onSuccess", "on success"}, {"_onFailure", "on failure"}, {"_post", "on end"}, {"_onHalted", "on halt"}};

typedef struct expansion_t {
    scope_t *scope;
    const tree_t *tree;
    const struct expansion_t *caller;
    uint32_t depth;
} expansion_t;

static node_t *expand(importer_t *importer, expansion_t at, const element_t *element);

bool is_common_attribute(const char *name) {
    return *name == '_' || same(name, "name") || same(name, "ID");
}

static bool is_one_of(const char *text, const char *const *words) {
    while (*words && !same(text, *words)) words++;
    return *words;
}

static bool calls_subtree(const element_t *element) {
    return same(element->tag, "SubTree") || same(element->tag, "SubTreePlus");
}

// The tag, or the ID in the long form. Null if that is missing.
static const char *id_of(const element_t *element) {
    static const char *const long_forms[] = {"Action", "Condition", "Control", "Decorator", NULL};
    const char *id =
        calls_subtree(element) || is_one_of(element->tag, long_forms) ? attribute_of(element, "ID") : element->tag;
    return id && *id ? id : NULL;
}

// In version 3 a tree's ID is a node's too.
static tree_t *tree_called_by(const importer_t *importer, const element_t *element) {
    const char *id = id_of(element);
    if (!id) return NULL;
    const model_t *model = look_up(&importer->models_by_id, id);
    bool may_be_tree =
        element->document->is_v3 && !element->children.count && !is_builtin(id) && !(model && model->element);
    return calls_subtree(element) || may_be_tree ? look_up(&importer->trees_by_id, id) : NULL;
}

// ---- What any node may have

static void read_hooks(importer_t *importer, scope_t *scope, node_t *node) {
    static const char *const silent[] = {"_uid",        "_fullpath",           "_fullPath", "_autoremap",
                                         "__autoremap", "__shared_blackboard", NULL};
    const element_t *element = node->element;
    for (uint32_t i = 0; i < HOOK_COUNT; i++) {
        script_t test = parse_script(importer, scope, element, test_hooks[i].attribute);
        if (test.count) node->tests[i] = test.items[test.count - 1];
        if (test.count > 1)
            refuse(importer, element, "%s assigns a value, but a condition may have no effect; move that to a Script",
                   test_hooks[i].attribute);
        node->posts[i] = parse_script(importer, scope, element, post_hooks[i].attribute);
        node->posts[i].count -= node->posts[i].count != 0;
    }
    for (uint32_t i = 0; i < element->attributes.count; i++) {
        attribute_t each = element->attributes.items[i];
        bool known = *each.name != '_' || is_one_of(each.name, silent);
        near_miss_t miss = {.written = each.name};
        for (uint32_t k = 0; !known && k < 2 * HOOK_COUNT; k++) {
            const char *hook = (k < HOOK_COUNT ? test_hooks : post_hooks)[k % HOOK_COUNT].attribute;
            known = same(each.name, hook);
            wits_consider_spelling(&miss, hook);
        }
        if (known) continue;
        if (miss.best)
            warn_of(importer, element, "BehaviorTree.CPP ignores %s, so it is only a comment; did you mean %s?",
                    each.name, miss.best);
        PUSH(importer, node->remarks,
             same(each.name, "_description") ? each.value : FORMAT(importer, "%s=\"%s\"", each.name, each.value));
    }
}

// ---- The host's nodes

static void bind_port(importer_t *importer, scope_t *scope, node_t *node, uint32_t place, const char *text) {
    const port_t *port = node->model->ports.items[place];
    const element_t *element = node->element;
    value_t *value = read_port(importer, scope, element, port->id, text);
    // Groot writes every port that was left blank.
    if (!*text && (port->is_output_only || port->declared != TEXT) && !(port->preset && *port->preset)) return;
    if (value->shape == LITERAL && port->is_output_only && *text) {
        if (element->document->is_v3)
            value = make_reference(importer, entry_in(importer, scope, text, element), element);
        else
            warn_of(importer, element, "the output '%s' goes nowhere; did you mean {%s}?", port->id, text);
    }
    if (value->shape == LITERAL && (port->is_output_only || (!*text && port->declared & ~(kind_t)TEXT))) return;
    if (value->shape == ENTRY) {
        value->entry->is_bound = true;
        value->entry->is_written |= !port->is_input_only;
        value->entry->is_created |= !port->is_input_only && port->element;
    }
    PUSH(importer, node->arguments, (argument_t){place, value});
}

static void read_hosted(importer_t *importer, scope_t *scope, node_t *node, const char *id) {
    const element_t *element = node->element;
    model_t *model = node->model = model_named(importer, id);
    bool is_composite = element->children.count || same(element->tag, "Control") || same(element->tag, "Decorator");
    // A model may be out of date, and BehaviorTree.CPP does not read it, so the first use decides.
    if (!model->first_use) model->is_composite = is_composite;
    if (!model->first_use) model->first_use = element;
    const element_t *other = model->first_use;
    if (model->is_composite && !element->children.count)
        refuse(importer, element, "%s needs a child, as %s:%u has it", id, other->document->path, other->line);
    else if (!model->is_composite && is_composite)
        refuse(importer, element, "%s can have no child, as it is a leaf at %s:%u", id, other->document->path,
               other->line);
    for (uint32_t i = 0; i < element->attributes.count; i++) {
        attribute_t each = element->attributes.items[i];
        if (is_common_attribute(each.name) && (!same(each.name, "ID") || id == each.value)) continue;
        uint32_t place = port_named(importer, model, each.name);
        if (place == NONE)
            refuse(importer, element, "%s has too many ports", id);
        else
            bind_port(importer, scope, node, place, each.value);
    }
    for (uint32_t i = 0; i < model->ports.count; i++) {
        const port_t *port = model->ports.items[i];
        if (port->preset && !attribute_of(element, port->id) && key_in(importer, port->id, port->preset))
            bind_port(importer, scope, node, i, port->preset);
    }
    warn_of_names(importer, node);
}

// ---- Subtrees

// Gives `call` the tree's root as its child.
static void expand_tree(importer_t *importer, expansion_t at, tree_t *tree, node_t *call) {
    const element_t *element = tree->element;
    tree->is_expanded = true;
    if (element->children.count == 1 && same(element->children.items[0]->tag, "Root"))
        element = element->children.items[0];
    if (element->children.count != 1)
        refuse(importer, element, "the tree '%s' must have exactly one node at its top", tree->id);
    else
        PUSH(importer, call->children, expand(importer, at, element->children.items[0]));
}

static void read_subtree(importer_t *importer, const expansion_t *at, node_t *node, tree_t *tree) {
    const element_t *element = node->element;
    const scope_t *outer = at->scope;
    for (const expansion_t *caller = at; caller; caller = caller->caller) {
        if (caller->tree != tree) continue;
        refuse(importer, element, "the tree '%s' calls itself, by way of this", tree->id);
        return;
    }
    node->tree = tree;
    scope_t *scope = open_scope(importer, at->scope, tree, element);
    if (scope != outer) node->scope = scope;
    expand_tree(importer, (expansion_t){scope, tree, at, at->depth}, tree, node);
}

static void refuse_missing_tree(importer_t *importer, const element_t *element, const char *id) {
    near_miss_t miss = {.written = id};
    for (uint32_t i = 0; i < importer->trees.count; i++) wits_consider_spelling(&miss, importer->trees.items[i]->id);
    refuse(importer, element, "there is no tree '%s'; %s", id,
           miss.best ? FORMAT(importer, "did you mean '%s'?", miss.best)
                     : "include its file, or name that too on the command line");
}

// After an error the node is an empty script.
static node_t *expand(importer_t *importer, expansion_t at, const element_t *element) {
    node_t *node = MAKE(importer, node_t, .element = element);
    if (importer->expanded_bytes > MAX_EXPANDED_BYTES) return node;
    importer->expanded_bytes += element->weight;
    if (++at.depth > MAX_NESTING) importer->expanded_bytes = MAX_EXPANDED_BYTES + 1;
    if (importer->expanded_bytes > MAX_EXPANDED_BYTES) {
        refuse(importer, element, "the trees are too %s, once their subtrees are expanded",
               at.depth > MAX_NESTING ? "deep" : "large");
        return node;
    }
    PUSH(importer, importer->nodes, node);
    read_hooks(importer, at.scope, node);
    const char *id = id_of(element);
    tree_t *tree = tree_called_by(importer, element);
    if (!id)
        refuse(importer, element, "<%s> needs an ID", element->tag);
    else if (tree)
        read_subtree(importer, &at, node, tree);
    else if (calls_subtree(element))
        refuse_missing_tree(importer, element, id);
    else if (!read_builtin(importer, at.scope, node, id))
        read_hosted(importer, at.scope, node, id);
    for (uint32_t i = 0; !calls_subtree(element) && i < element->children.count; i++) {
        node_t *child = expand(importer, at, element->children.items[i]);
        PUSH(importer, node->children, child);
    }
    return node;
}

// ---- Roots

static void mark_called(importer_t *importer, const element_t *element) {
    for (uint32_t i = 0; i < element->children.count; i++) {
        tree_t *tree = tree_called_by(importer, element->children.items[i]);
        if (tree) tree->is_called = true;
        mark_called(importer, element->children.items[i]);
    }
}

static void add_root(importer_t *importer, tree_t *tree) {
    node_t *root = MAKE(importer, node_t, .element = tree->element, .tree = tree);
    PUSH(importer, importer->roots, root);
    expand_tree(importer, (expansion_t){MAKE(importer, scope_t, .tree = tree), tree, NULL, 0}, tree, root);
}

// A tree that the main one does not reach stands alone, so that nothing is lost.
void expand_trees(importer_t *importer) {
    const element_t *file = importer->roots_of_files.items[0];
    const char *id = importer->desc->main_tree ? importer->desc->main_tree : attribute_of(file, "main_tree_to_execute");
    tree_t *main_tree = id ? look_up(&importer->trees_by_id, id) : NULL;
    if (main_tree)
        add_root(importer, main_tree);
    else if (id && *id && importer->trees.count)
        refuse_missing_tree(importer, file, id);
    for (uint32_t i = 0; i < importer->trees.count; i++) mark_called(importer, importer->trees.items[i]->element);
    // The first file's trees come first, and those that only a cycle calls come last.
    for (uint32_t pass = 0; pass < 3; pass++) {
        for (uint32_t i = 0; i < importer->trees.count; i++) {
            tree_t *tree = importer->trees.items[i];
            bool is_due = pass == 2 || (!tree->is_called && (pass || tree->element->document == file->document));
            if (is_due && !tree->is_expanded) add_root(importer, tree);
        }
    }
    if (!importer->trees.count && !importer->models.count)
        warn_of(importer, file, "there is no tree here, and no model");
}
