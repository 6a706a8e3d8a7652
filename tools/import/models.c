// Writing the host's nodes: their calls, and their declarations as native actions and composites.
#include "importer.h"

enum { MAX_VARIANTS = 64 };

// The model's ports as it lists them, and then the others by name, so that an edit of a tree moves no argument.
static void order_ports(const model_t *model, uint32_t order[MAX_PORTS]) {
    port_t *const *ports = model->ports.items;
    for (uint32_t i = 0; i < model->ports.count; i++) {
        uint32_t at = i;
        for (; at && !ports[i]->element && !ports[order[at - 1]]->element &&
               strcmp(ports[order[at - 1]]->id, ports[i]->id) > 0;
             at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
}

static void name_ports(importer_t *importer, const model_t *model) {
    map_t taken = {0};
    uint32_t order[MAX_PORTS] = {0};
    order_ports(model, order);
    for (uint32_t i = 0; i < model->ports.count; i++) {
        port_t *port = model->ports.items[order[i]];
        if (!port->name) port->name = claim_name(importer, &taken, port->id);
    }
}

// The type that its literals have.
static kind_t usual_kind(importer_t *importer, const port_t *port) {
    bool has_preset = port->preset && *port->preset && !key_in(importer, port->id, port->preset);
    kind_t seen = port->seen | (has_preset ? spelled_kind(port->preset) : UNKNOWN);
    if (port->declared) return port->declared == HANDLE && has_preset ? TEXT : port->declared;
    return !seen || seen & TEXT || (seen & BOOL && seen != BOOL) ? TEXT : widest(seen);
}

// A name in capitals may be an enum.
static bool can_be_read_as(const char *text, kind_t kind) {
    double number = 0;
    if (read_number(text, &number) == TEXT) return !(kind & NUMERIC) || is_in_capitals(text);
    if (kind == FLOAT) return number > -1e38 && number < 1e38;
    return !(kind & NUMERIC) || (number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number);
}

static kind_t kind_of_argument(importer_t *importer, const port_t *port, const value_t *value) {
    kind_t usual = usual_kind(importer, port);
    if (value->shape == LITERAL && !can_be_read_as(value->text, usual) &&
        !constant_named(importer, value->text, value->element, false)) {
        if (port->declared)
            warn_of(importer, value->element, "'%s' is not the %s that the model of '%s' has, so it stays a text",
                    value->text, write_type(importer, usual, 0), port->id);
        return TEXT;
    }
    if (value->shape == LITERAL) return usual == HANDLE || (!port->declared && !*value->text) ? TEXT : usual;
    kind_t own = kind_of(importer, value);
    return port->is_input_only && own & NUMERIC && !(own & LIST) && usual & NUMERIC && (port->declared || own < usual)
               ? usual
               : own;
}

static variant_t *add_variant(importer_t *importer, model_t *model) {
    variant_t *variant = MAKE(importer, variant_t, .name = model->name);
    if (!model->name || model->variants.count) variant->name = claim_name(importer, &importer->node_names, model->id);
    variant->kinds = BUMP_NEW(&importer->bump, kind_t, model->ports.count);
    variant->writes = BUMP_NEW(&importer->bump, bool, model->ports.count);
    PUSH(importer, model->variants, variant);
    name_ports(importer, model);
    return variant;
}

static variant_t *choose_variant(importer_t *importer, const node_t *node) {
    model_t *model = node->model;
    for (uint32_t i = 0; i < model->variants.count; i++) {
        variant_t *variant = model->variants.items[i];
        bool fits = true;
        for (uint32_t k = 0; fits && k < node->arguments.count; k++) {
            argument_t argument = node->arguments.items[k];
            kind_t kind = variant->kinds[argument.port];
            fits = !kind || kind == kind_of_argument(importer, model->ports.items[argument.port], argument.value);
        }
        if (fits) return variant;
    }
    if (model->variants.count < MAX_VARIANTS) {
        variant_t *variant = add_variant(importer, model);
        if (model->variants.count > 1)
            warn_of(importer, node->element,
                    "%s is given other types here, so it is declared again as %s; the game must bind that too",
                    model->id, variant->name);
        return variant;
    }
    refuse(importer, node->element, "the ports of %s are given too many mixtures of types", model->id);
    return model->variants.items[0];
}

const char *write_call(importer_t *importer, const node_t *node) {
    variant_t *variant = choose_variant(importer, node);
    const char *arguments = "";
    for (uint32_t i = 0; i < node->arguments.count; i++) {
        argument_t argument = node->arguments.items[i];
        const port_t *port = node->model->ports.items[argument.port];
        kind_t kind = variant->kinds[argument.port] = kind_of_argument(importer, port, argument.value);
        if (argument.value->entry && port->declared & (NUMERIC | TEXT) && kind != port->declared)
            warn_of(importer, node->element, "the model of '%s' has %s, but {%s} is %s, and the game gets it as that",
                    port->id, write_type(importer, port->declared, 0), argument.value->entry->key,
                    kind & LIST ? "a list" : write_type(importer, kind, 0));
        variant->writes[argument.port] |= argument.value->entry && !port->is_input_only;
        variant->is_live |= argument.value->entry && !port->is_output_only;
        arguments = FORMAT(importer, "%s%s%s: %s", arguments, i ? ", " : "", port->name,
                           write_value(importer, argument.value, kind));
    }
    return FORMAT(importer, "%s(%s)", variant->name, arguments);
}

// ---- Declarations

void describe_model(importer_t *importer, lines_t *lines, const model_t *model) {
    const element_t *element = model->element;
    if (!element) return;
    add_comments(importer, lines, element->before);
    for (uint32_t i = 0; i < element->children.count; i++) {
        const element_t *each = element->children.items[i];
        const char *name = attribute_of(each, "name"), *description = attribute_of(each, "description");
        add_comments(importer, lines, each->before);
        if (each->after.count) description = each->after.items[each->after.count - 1];
        if (description)
            add_comment(importer, lines,
                        name ? FORMAT(importer, "%s: %s", name, description + strspn(description, " \t\n"))
                             : description);
    }
    add_comments(importer, lines, element->after);
}

// A model's default is only a description of the C++, and may be an expression of it.
static const char *write_preset(importer_t *importer, lines_t *lines, const port_t *port, kind_t kind) {
    double number = 0;
    if (!port->preset || !*port->preset || key_in(importer, port->id, port->preset)) return write_zero(kind);
    bool is_number = kind & NUMERIC && !(kind & LIST) && read_number(port->preset, &number) != TEXT;
    if (kind == TEXT || (is_number && can_be_read_as(port->preset, kind)))
        return write_value(importer, make_literal(importer, port->preset, port->element), kind);
    warn_of(importer, port->element, "the default '%s' is no %s, so %s stands for it", port->preset,
            write_type(importer, kind, importer->longest_list), write_zero(kind));
    add_comment(importer, lines,
                FORMAT(importer, "%s: %s stands for the default, %s.", port->id, write_zero(kind), port->preset));
    return write_zero(kind);
}

static void write_variant(importer_t *importer, lines_t *lines, const model_t *model, const variant_t *variant) {
    const element_t *element = model->element ? model->element : model->first_use;
    const char *parameters = "", *written = "";
    uint32_t spare = MAX_PARAMETERS;
    for (uint32_t i = 0; i < model->ports.count; i++) spare -= spare && variant->kinds[i];
    uint32_t order[MAX_PORTS] = {0};
    order_ports(model, order);
    for (uint32_t place = 0; place < model->ports.count; place++) {
        uint32_t i = order[place];
        const port_t *port = model->ports.items[i];
        kind_t kind = variant->kinds[i] ? variant->kinds[i] : usual_kind(importer, port);
        if (!variant->kinds[i] && !spare) {
            warn_of(importer, element, "the port '%s' is left out, as nothing uses it and there may be only %d",
                    port->id, MAX_PARAMETERS);
            continue;
        }
        spare -= !variant->kinds[i];
        const char *preset = write_preset(importer, lines, port, kind);
        parameters = FORMAT(importer, "%s%s%s: %s = %s", parameters, *parameters ? ", " : "", port->name,
                            write_type(importer, kind, importer->longest_list), preset);
        if (variant->writes[i] || (port->element && !port->is_input_only))
            written = FORMAT(importer, "%s%s %s", written, *written ? "," : " writes", port->name);
    }
    const char *alias =
        same(variant->name, model->id) ? "" : FORMAT(importer, " alias %s", write_text(importer, model->id, element));
    add_line(importer, lines, element, "%s %s(%s) native%s%s%s", model->is_composite ? "composite" : "action",
             variant->name, parameters, variant->is_live && !model->is_composite ? " live" : "", written, alias);
}

// Every native must be bound before a world steps, so one that no tree uses is not declared.
void write_models(importer_t *importer, lines_t *lines) {
    for (uint32_t i = 0; i < importer->models.count; i++) {
        model_t *model = importer->models.items[i];
        if (!importer->trees.count) add_variant(importer, model);
        if (!model->variants.count) continue;
        uint32_t start = lines->count;
        add_line(importer, lines, NULL, "%s", "");
        describe_model(importer, lines, model);
        bool is_described = lines->count > start + 1;
        if (!is_described) lines->count = start;
        for (uint32_t k = 0; k < model->variants.count; k++)
            write_variant(importer, lines, model, model->variants.items[k]);
        if (is_described) add_line(importer, lines, NULL, "%s", "");
    }
    for (uint32_t i = 0; i < importer->models.count; i++) {
        const model_t *model = importer->models.items[i];
        if (!model->variants.count)
            add_comment(importer, lines, FORMAT(importer, "Not declared, as no tree uses it: %s", model->id));
    }
}
