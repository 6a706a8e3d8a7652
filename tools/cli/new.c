// `wits new`: writes a copy of examples/starter.
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/common.h"
#include "options.h"

static const char readme[] = {
#include "README.md.inc"
};
static const char mind[] = {
#include "mind.wits.inc"
};
static const char match[] = {
#include "match.wits.inc"
};
static const char arena[] = {
#include "arena.wits.inc"
};
static const char tests[] = {
#include "tests.wits.inc"
};
static const char level[] = {
#include "level.obj.inc"
};

typedef struct starter_file_t {
    const char *name, *bytes;
    size_t size;
} starter_file_t;

static const starter_file_t files[] = {
    {"README.md", readme, sizeof readme}, {"mind.wits", mind, sizeof mind},    {"match.wits", match, sizeof match},
    {"arena.wits", arena, sizeof arena},  {"tests.wits", tests, sizeof tests}, {"level.obj", level, sizeof level},
};

// With the folders on the way to it. One that exists is fine.
static bool make_folder(const char *folder) {
    char *path = format_text("%s/", folder);
    bool made = true;
    for (char *slash = strchr(path + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        made = mkdir(path, 0777) == 0 || errno == EEXIST;
        if (!made) complain("cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
    }
    free(path);
    return made;
}

static bool check_empty(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return !complain("cannot make a project in %s: %s", folder, strerror(errno));
    const struct dirent *entry = readdir(listing);
    while (entry && (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))) entry = readdir(listing);
    bool empty = !entry;
    if (!empty) complain("%s is not empty: it holds %s. Name a new folder, or an empty one", folder, entry->d_name);
    closedir(listing);
    return empty;
}

// Writes the files from `index` on, all or none, so that a second try finds the folder empty.
static bool write_files(const char *folder, uint32_t index) {
    if (index == COUNT_OF(files)) return true;
    const starter_file_t *each = &files[index];
    char *path = format_text("%s/%s", folder, each->name);
    FILE *file = fopen(path, "wbx"); // fails if the file has appeared since the folder was found empty
    bool created = file != NULL, written = created && fwrite(each->bytes, 1, each->size, file) == each->size;
    if (created && fclose(file) != 0) written = false;
    if (!written) complain("cannot write %s: %s", path, strerror(errno));
    written = written && write_files(folder, index + 1);
    if (created && !written) remove(path);
    free(path);
    return written;
}

// In a form that can be pasted into a shell.
static void print_operand(const char *path) {
    const char *quote = path[strcspn(path, " \t\n!\"#$&'()*;<>?[\\]`{|}~")] ? "'" : "";
    printf("%s%s", quote, *path == '-' ? "./" : "");
    for (; *path; path++) {
        if (*path == '\'') fputs("'\\'", stdout);
        putchar(*path);
    }
    puts(quote);
}

int new_command(int count, char **words) {
    word_list_t operands;
    const usage_t usage = {"new", "DIR",
                           "Makes a starter project in DIR: a level, a mind to edit, and a README. DIR must be new or\n"
                           "empty, so nothing is ever overwritten.\n",
                           "  wits new my_game && wits run my_game\n", (const option_t[]){{0}}};
    int status;
    if (!parse_options(&usage, count, words, &operands, &status)) return status;
    const char *folder = operands.items[0];
    if (!*folder) return misused("new", "DIR is an empty name");
    if (!make_folder(folder) || !check_empty(folder) || !write_files(folder, 0)) return EXIT_BAD_INPUT;
    printf("Made a starter project in %s. Edit its mind.wits, and play a match with\n\n  wits run ", folder);
    print_operand(folder);
    return fflush(stdout) == 0 ? EXIT_OK : complain("cannot write the output");
}
