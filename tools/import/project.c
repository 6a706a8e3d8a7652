// A project's files: their includes, trees and models of nodes.
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "importer.h"

enum { MAX_FILES = 1024, MAX_FOLDERS_UP = 16 };

// ---- Models

model_t *model_named(importer_t *importer, const char *id) {
    model_t *model = look_up(&importer->models_by_id, id);
    if (model) return model;
    model = MAKE(importer, model_t, .id = id);
    enter(importer, &importer->models_by_id, id, model);
    PUSH(importer, importer->models, model);
    return model;
}

uint32_t port_named(importer_t *importer, model_t *model, const char *name) {
    for (uint32_t i = 0; i < model->ports.count; i++) {
        if (same(model->ports.items[i]->id, name)) return i;
    }
    return model->ports.count < MAX_PORTS ? PUSH(importer, model->ports, MAKE(importer, port_t, .id = name)) : NONE;
}

static void read_ports(importer_t *importer, model_t *model, const element_t *element) {
    model->element = element;
    for (uint32_t i = 0; i < element->children.count; i++) {
        const element_t *each = element->children.items[i];
        const char *name = attribute_of(each, "name"), *type = attribute_of(each, "type");
        if (!strstr(each->tag, "_port")) continue;
        uint32_t place = name ? port_named(importer, model, name) : NONE;
        if (place == NONE) {
            refuse(importer, each, name ? "this node has too many ports" : "this port has no name");
            continue;
        }
        port_t *port = model->ports.items[place];
        *port = (port_t){name, .element = each, .preset = attribute_of(each, "default")};
        port->declared = type ? kind_of_cpp_type(type) : UNKNOWN;
        port->is_input_only = same(each->tag, "input_port");
        port->is_output_only = same(each->tag, "output_port");
    }
}

static void read_models(importer_t *importer, const element_t *models) {
    for (uint32_t i = 0; i < models->children.count; i++) {
        const element_t *each = models->children.items[i];
        const char *id = attribute_of(each, "ID");
        if (!id) {
            refuse(importer, each, "a model needs an ID");
        } else if (!strncmp(each->tag, "SubTree", strlen("SubTree"))) {
            model_t *model = MAKE(importer, model_t, .id = id);
            enter(importer, &importer->subtree_models, id, model);
            read_ports(importer, model, each);
        } else if (!is_builtin(id)) {
            model_t *model = model_named(importer, id);
            model->is_composite = same(each->tag, "Control") || same(each->tag, "Decorator");
            read_ports(importer, model, each);
        }
    }
}

// ---- Trees

static void read_tree(importer_t *importer, const element_t *element) {
    const char *id = attribute_of(element, "ID");
    if (!id || !*id) id = importer->trees.count ? FORMAT(importer, "BehaviorTree_%u", importer->trees.count) : "Main";
    tree_t *tree = look_up(&importer->trees_by_id, id);
    if (tree) {
        warn_of(importer, tree->element, "this tree is left out, as '%s' is defined again at %s:%u", id,
                element->document->path, element->line);
        tree->element = element;
        return;
    }
    tree = MAKE(importer, tree_t, .id = id, .element = element);
    enter(importer, &importer->trees_by_id, id, tree);
    PUSH(importer, importer->trees, tree);
}

// ---- Files

static void read_include(importer_t *importer, const element_t *element) {
    const char *written = attribute_of(element, "path"), *package = attribute_of(element, "ros_pkg");
    if (!written) {
        refuse(importer, element, "an <include> needs a path");
        return;
    }
    char *path = FORMAT(importer, "%s", written);
    for (char *at = path; (at = strchr(at, '\\')) != NULL;) *at = '/';
    const char *own = element->document->path, *slash = strrchr(own, '/');
    const char *folder = *path == '/' || !slash ? "" : FORMAT(importer, "%.*s", (int)(slash + 1 - own), own);
    if (!package || *path == '/') {
        read_document(importer, FORMAT(importer, "%s%s", folder, path), element);
        return;
    }
    // There is no ROS to ask, but a workspace's packages are folders side by side.
    for (uint32_t up = 0; up < MAX_FOLDERS_UP; up++, folder = FORMAT(importer, "%s../", folder)) {
        const char *guess = FORMAT(importer, "%s%s/%s", folder, package, path);
        struct stat found;
        if (stat(guess, &found) != 0) continue;
        read_document(importer, guess, element);
        return;
    }
    refuse(importer, element, "no folder above this file has %s/%s; give the file's path without ros_pkg", package,
           path);
}

enum { SIGN_OF_3 = 1, SIGN_OF_4 = 2 };

// The names of nodes and attributes that only one of the versions has.
static uint32_t sign_in(importer_t *importer, const char *name) {
    static const char of_3[] =
        " SubTreePlus SequenceStar FallbackStar RetryUntilSuccesful BlackboardCheckInt "
        "BlackboardCheckBool BlackboardCheckDouble BlackboardCheckString remap __shared_blackboard __autoremap "
        "success_threshold failure_threshold ";
    static const char of_4[] = " ScriptCondition SequenceWithMemory _autoremap _skipIf _successIf _failureIf _while "
                               "_onSuccess _onFailure _onHalted _post ";
    const char *word = FORMAT(importer, " %s ", name);
    return strstr(of_3, word) ? SIGN_OF_3 : strstr(of_4, word) ? SIGN_OF_4 : 0;
}

static uint32_t signs_in(importer_t *importer, const element_t *element) {
    uint32_t signs = sign_in(importer, element->tag);
    if (same(element->tag, "Script") && attribute_of(element, "code")) signs |= SIGN_OF_4;
    for (uint32_t i = 0; i < element->attributes.count; i++)
        signs |= sign_in(importer, element->attributes.items[i].name);
    for (uint32_t i = 0; i < element->children.count; i++) signs |= signs_in(importer, element->children.items[i]);
    return signs;
}

static void guess_version(importer_t *importer, document_t *document, const element_t *root, const element_t *from) {
    uint32_t signs = signs_in(importer, root);
    document->is_v3 = (!from || from->document->is_v3) && signs != SIGN_OF_4;
    document->is_guessed = signs != SIGN_OF_3 && (!from || from->document->is_guessed);
}

static void read_root(importer_t *importer, document_t *document, const element_t *root, const element_t *from) {
    if (!same(root->tag, "root")) {
        refuse(importer, root, "a file of BehaviorTree.CPP begins with <root>, not <%s>", root->tag);
        return;
    }
    const char *format = attribute_of(root, "BTCPP_format");
    if (format)
        document->is_v3 = *format == '3';
    else
        guess_version(importer, document, root, from);
    if (format && *format != '3' && *format != '4') refuse(importer, root, "the formats are 3 and 4, not '%s'", format);
    PUSH(importer, importer->roots_of_files, root);
    for (uint32_t i = 0; i < root->children.count; i++) {
        if (same(root->children.items[i]->tag, "include")) read_include(importer, root->children.items[i]);
    }
    for (uint32_t i = 0; i < root->children.count; i++) {
        const element_t *each = root->children.items[i];
        if (same(each->tag, "BehaviorTree"))
            read_tree(importer, each);
        else if (same(each->tag, "TreeNodesModel"))
            read_models(importer, each);
        else if (!same(each->tag, "include"))
            warn_of(importer, each, "<%s> is left out, as BehaviorTree.CPP ignores it too", each->tag);
    }
}

// Null, with `*why`, if it cannot be read.
static const char *read_bytes(importer_t *importer, const char *path, struct stat *found, const char **why) {
    *why = stat(path, found) != 0                   ? strerror(errno)
           : !S_ISREG(found->st_mode)               ? "it is not a plain file"
           : found->st_size > MAX_FILE_BYTES        ? "it is larger than 16 MiB"
           : importer->documents.count >= MAX_FILES ? "a project may have at most 1,024 files"
                                                    : NULL;
    if (*why) return NULL;
    char *bytes = BUMP_NEW(&importer->bump, char, (size_t)found->st_size + 1);
    FILE *file = fopen(path, "rb");
    if (!file || fread(bytes, 1, (size_t)found->st_size, file) != (size_t)found->st_size) *why = strerror(errno);
    if (file) fclose(file);
    return *why ? NULL : bytes;
}

static const char *identity_of(importer_t *importer, const struct stat *found) {
    return FORMAT(importer, "%ju:%ju", (uintmax_t)found->st_dev, (uintmax_t)found->st_ino);
}

void read_document(importer_t *importer, const char *path, const element_t *from) {
    document_t *document = MAKE(importer, document_t, .path = path, .is_open = true);
    struct stat found;
    const document_t *earlier =
        stat(path, &found) ? NULL : look_up(&importer->documents, identity_of(importer, &found));
    if (earlier && earlier->is_open) refuse(importer, from, "%s includes itself, by way of this", earlier->path);
    if (earlier) return;
    const char *why, *bytes = read_bytes(importer, path, &found, &why);
    if (!bytes) {
        refuse(importer, from ? from : &(element_t){.document = document}, "cannot read %s: %s", path, why);
        return;
    }
    enter(importer, &importer->documents, identity_of(importer, &found), document);
    const element_t *root = parse_xml(importer, document, bytes, (size_t)found.st_size);
    if (root) read_root(importer, document, root, from);
    document->is_open = false;
}
