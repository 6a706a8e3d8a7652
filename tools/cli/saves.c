// Saved matches on disk.
#include "saves.h"

#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "wits/save.h"

int load_match(const char *path, arena_t *arena) {
    size_t size;
    wits_error error;
    char *bytes = read_file(path, &size);
    int status = !bytes                                   ? EXIT_BAD_INPUT
                 : arena_load(arena, bytes, size, &error) ? complain("%s: %s", path, error.message)
                                                          : EXIT_OK;
    free(bytes);
    for (const char *line = wits_load_report(arena_world(arena)), *end; !status && (end = strchr(line, '\n')) != NULL;
         line = end + 1)
        complain("%s: note: %.*s", path, (int)(end - line), line);
    return status;
}

int save_match(const char *path, const arena_t *arena) {
    wits_world *world = arena_world(arena);
    uint64_t size;
    if (wits_save(world, NULL, 0, &size)) return complain("%s", wits_world_error(world));
    void *bytes = must_allocate(size, 1);
    int status = wits_save(world, bytes, size, &size) ? complain("%s", wits_world_error(world))
                 : write_file(path, bytes, size)      ? EXIT_OK
                                                      : EXIT_BAD_INPUT;
    free(bytes);
    return status;
}
