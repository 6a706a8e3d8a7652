// Reading and writing whole files.
#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_FILE ((size_t)1 << 30)

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        complain("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *bytes = NULL;
    *size = 0;
    // Read until the end rather than ask for the size, so that pipes work too.
    for (size_t capacity = 1 << 16; capacity <= LARGEST_FILE; capacity *= 2) {
        bytes = must_resize(bytes, capacity + 1, 1);
        *size += fread(bytes + *size, 1, capacity - *size, file);
        if (*size < capacity) break;
    }
    const char *problem = ferror(file) ? strerror(errno) : *size == LARGEST_FILE ? "it is 1 GiB or more" : NULL;
    fclose(file);
    if (problem) {
        complain("cannot read %s: %s", path, problem);
        free(bytes);
        return NULL;
    }
    bytes[*size] = 0;
    return bytes;
}

static bool write_whole(const char *path, const void *bytes, size_t size, bool to_disk) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && (!to_disk || fsync(fileno(file)) == 0);
    return fclose(file) == 0 && written;
}

bool write_file(const char *path, const void *bytes, size_t size) {
    // A rename would replace a device or a pipe rather than write to it.
    struct stat found;
    bool special = stat(path, &found) == 0 && !S_ISREG(found.st_mode);
    char *beside = format_text("%s.%ld.tmp", path, (long)getpid());
    bool written = special ? write_whole(path, bytes, size, false)
                           : write_whole(beside, bytes, size, true) && rename(beside, path) == 0;
    if (!written) {
        complain("cannot write %s: %s", path, strerror(errno));
        remove(beside);
    }
    free(beside);
    return written;
}

bool has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    return length > tail && !strcasecmp(path + length - tail, extension);
}
