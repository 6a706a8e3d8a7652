// Running the built `wits` program from a test, on files in a scratch folder.
#define _XOPEN_SOURCE 700
#include "support/command.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

extern char **environ;

typedef struct kept_t {
    struct kept_t *previous;
    json_t *json;
    char text[];
} kept_t;

static kept_t *kept; // reachable to the end, so no leak
static const char *scratch_folder;

static kept_t *keep(size_t size) {
    kept_t *item = calloc(1, sizeof *item + size + 1);
    require(item, "out of memory");
    item->previous = kept;
    return kept = item;
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = keep(length)->text;
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

const char *contents_of(const char *path, size_t *size) {
    struct stat found;
    FILE *file = fopen(path, "rb");
    require(file && stat(path, &found) == 0, "cannot read %s", path);
    char *text = keep((size_t)found.st_size)->text;
    assert_int_equal(fread(text, 1, (size_t)found.st_size, file), found.st_size);
    fclose(file);
    if (size) *size = (size_t)found.st_size;
    return text;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *walk) {
    (void)found, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        const char *temporary = getenv("TMPDIR");
        scratch_folder = mkdtemp((char *)text_of("%s/wits-test-XXXXXX", temporary ? temporary : "/tmp"));
        require(scratch_folder, "cannot make a scratch folder");
        atexit(remove_scratch_folder);
    }
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(text_of("%s/%.*s", scratch_folder, (int)(slash - name), name), 0700);
    return text_of("%s/%s", scratch_folder, name);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    require(file, "cannot write %s", path);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}

ran_t run_program(const char *const *words) {
    const char *out = scratch_path(".out"), *err = scratch_path(".err");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status;
    require(posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ) == 0, "cannot start %s",
            words[0]);
    posix_spawn_file_actions_destroy(&actions);
    require(waitpid(child, &status, 0) == child, "lost %s", words[0]);

    ran_t ran = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    ran.out = contents_of(out, NULL);
    ran.err = contents_of(err, NULL);
    // A sanitizer exits with 1, which would pass for a refusal of bad input.
    require(!strstr(ran.err, "Sanitizer") && !strstr(ran.err, "runtime error:"), "%s", ran.err);
    ran.json = keep(0)->json = json_loads(ran.out, 0, NULL);
    return ran;
}
