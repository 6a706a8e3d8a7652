// A hints file: marks in plain text, which are added to a level's own. The format is in docs/terrain.md.
#ifndef WITS_CLI_READERS_HINTS_H
#define WITS_CLI_READERS_HINTS_H

#include "cli/readers/nodes.h"

#define HINTS_HEADER "wits hints 1"

// The file that was named, if one was; or else castle.hints, if that lies beside castle.glb; or null. The caller frees
// it.
char *find_hints(const char *level, const char *named);

// Adds the file's marks to the nodes. A bad line is a finding, and is left out. False, with a complaint, if the file
// cannot be read or is no hints file.
bool read_hints(const char *path, nodes_t *nodes, findings_t *findings);

// The file's text without the lines that a sweep found, for the caller to free. Null, with a complaint, likewise.
char *read_kept_hints(const char *path);

#endif
