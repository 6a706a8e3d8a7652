// Turning BehaviorTree.CPP's XML into Wits source. docs/import.md says what becomes of each thing.
#ifndef WITS_IMPORT_H
#define WITS_IMPORT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// How every imported file begins.
#define IMPORT_HEADER "// Imported from BehaviorTree.CPP"

typedef struct import_enum_t {
    const char *name;
    int32_t value;
} import_enum_t;

typedef struct import_desc_t {
    const char *const *paths; // the first says which tree is the main one
    uint32_t path_count;
    const import_enum_t *enums;
    uint32_t enum_count;
    const char *main_tree; // or null
} import_desc_t;

// Formatted source that compiles, for the caller to free; or null. Errors and warnings go to standard error.
char *import_trees(const import_desc_t *desc);

// ---- digest.c

typedef enum origin_t { NOT_IMPORTED, IMPORTED, IMPORTED_AND_EDITED } origin_t;

// The source with a digest of its other lines at the end of its first, for the caller to free; or null.
char *add_digest(const char *source, size_t size);
// Reads the file to its end.
origin_t origin_of(FILE *file);

#endif
