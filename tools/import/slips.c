// Warnings of what is probably a slip in the XML: a key, a port or a node that is misspelt, or a key that is not
// remapped.
#include "base/spelling.h"
#include "importer.h"

// Each searches a whole blackboard for a near miss.
enum { MAX_KEY_WARNINGS = 200 };

static const char *suggestion(importer_t *importer, const char *name) {
    return name ? FORMAT(importer, "; did you mean '%s'?", name) : "";
}

// ---- Keys

// Another key of its blackboard that has a value, or that the call remaps.
static const char *key_like(const entry_t *entry) {
    const scope_t *scope = entry->scope;
    near_miss_t miss = {.written = entry->key};
    for (uint32_t i = 0; i < scope->own.count; i++) {
        const entry_t *other = scope->own.items[i];
        if (other != entry && (other->is_created || other->is_bound)) wits_consider_spelling(&miss, other->key);
    }
    for (uint32_t i = 0; scope->call && i < scope->call->attributes.count; i++) {
        const char *port = scope->call->attributes.items[i].name;
        if (!is_common_attribute(port) && !same(port, entry->key)) wits_consider_spelling(&miss, port);
    }
    return miss.best;
}

static bool is_known_above(const entry_t *entry) {
    const scope_t *scope = entry->scope->parent;
    while (scope && !look_up(&scope->entries, entry->key) && !look_up(&scope->remaps, entry->key))
        scope = scope->parent;
    return scope;
}

static void warn_if_unmapped(importer_t *importer, const entry_t *entry) {
    const char *like = key_like(entry);
    bool is_above = is_known_above(entry);
    // A port without a model may be an output, so it takes more to suspect one.
    if (entry->is_written && !is_above && !like) return;
    warn_of(importer, entry->element,
            "nothing %s '%s' in the subtree '%s', and the call at line %u does not remap it%s",
            entry->is_written ? "else uses" : "writes", entry->key, entry->scope->tree->id, entry->scope->call->line,
            is_above ? FORMAT(importer, "; did you mean to add %s=\"{%s}\"?", entry->key, entry->key)
                     : suggestion(importer, like));
}

void warn_of_keys(importer_t *importer) {
    for (uint32_t i = 0, count = 0; i < importer->entries.count && count < MAX_KEY_WARNINGS; i++) {
        const entry_t *entry = importer->entries.items[i];
        if (entry->is_created || entry->preset || entry->is_constant) continue;
        if (entry->change && !entry->is_bound) {
            warn_of(importer, entry->change,
                    "'%s' is assigned, but no ':=' creates it, so BehaviorTree.CPP would throw%s%s", entry->key,
                    entry->scope->parent ? "" : " unless the game does", suggestion(importer, key_like(entry)));
            count++;
        } else if (entry->scope->parent && entry->mentions && !entry->is_assigned && !is_in_capitals(entry->key) &&
                   (!entry->is_written || entry->mentions == 1)) {
            warn_if_unmapped(importer, entry);
            count++;
        }
    }
}

// ---- Nodes and ports

void warn_of_names(importer_t *importer, const node_t *node) {
    const model_t *model = node->model;
    const element_t *element = node->element;
    const char *builtin =
        model->element || model->first_use != element ? NULL : builtin_like(model->id, element->children.count);
    if (builtin)
        warn_of(importer, element, "'%s' is not built in, so the game must define it%s", model->id,
                suggestion(importer, builtin));
    for (uint32_t i = 0; model->element && i < model->ports.count; i++) {
        const port_t *port = model->ports.items[i];
        if (port->element || !attribute_of(element, port->id)) continue;
        near_miss_t miss = {.written = port->id};
        for (uint32_t k = 0; k < model->ports.count; k++) {
            if (model->ports.items[k]->element) wits_consider_spelling(&miss, model->ports.items[k]->id);
        }
        warn_of(importer, element, "the model of %s has no port '%s'%s", model->id, port->id,
                suggestion(importer, miss.best));
    }
}
