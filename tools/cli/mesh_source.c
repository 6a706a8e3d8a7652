// Serves a mesh file to Assimp.
//
// Its text readers stumble over a byte order mark, UTF-16 and indented lines. So it reads every file through us, and
// gets text in one plain form.
#include "mesh_source.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/unicode.h"
#include "files.h"

typedef struct served_t {
    struct aiFile file; // first, so that the two pointers convert
    const char *bytes;
    size_t size, at;
    bool owned;
} served_t;

static size_t serve_read(struct aiFile *file, char *to, size_t item_size, size_t count) {
    served_t *served = (served_t *)file;
    count = item_size ? MIN(count, (served->size - served->at) / item_size) : 0;
    copy_bytes(to, served->bytes + served->at, count * item_size);
    served->at += count * item_size;
    return count;
}

static size_t serve_tell(struct aiFile *file) {
    return ((served_t *)file)->at;
}

static size_t serve_size(struct aiFile *file) {
    return ((served_t *)file)->size;
}

static enum aiReturn serve_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    served_t *served = (served_t *)file;
    size_t at = offset + (origin == aiOrigin_CUR ? served->at : origin == aiOrigin_END ? served->size : 0);
    if (at > served->size) return aiReturn_FAILURE;
    served->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *serve_open(struct aiFileIO *files, const char *path, const char *mode) {
    (void)mode;
    const mesh_source_t *source = (const mesh_source_t *)(void *)files->UserData;
    served_t served = {.bytes = source->bytes, .size = source->size, .owned = strcmp(path, source->path) != 0};
    served.file = (struct aiFile){
        .ReadProc = serve_read, .TellProc = serve_tell, .FileSizeProc = serve_size, .SeekProc = serve_seek};
    // Only a glTF file keeps geometry in other files. The rest would be materials, which may well be missing.
    if (served.owned) {
        bool wanted = has_extension(source->path, ".gltf") || has_extension(source->path, ".glb");
        served.bytes = wanted && access(path, F_OK) == 0 ? read_file(path, &served.size) : NULL;
        if (!served.bytes) return NULL;
    }
    return memcpy(must_allocate(1, sizeof served), &served, sizeof served);
}

static void serve_close(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    served_t *served = (served_t *)file;
    if (served->owned) free((void *)served->bytes);
    free(served);
}

static void make_plain(mesh_source_t *source) {
    char *text = must_allocate(plain_text_bound(source->size) + 1, 1);
    size_t length = wits_plain_text(text, source->bytes, source->size), kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool indent = (text[i] == ' ' || text[i] == '\t') && (!kept || text[kept - 1] == '\n');
        if (!indent) text[kept++] = text[i];
    }
    text[kept++] = '\n';
    text[kept] = 0;
    free(source->bytes);
    source->bytes = text;
    source->size = kept;
}

bool read_mesh_source(const char *path, mesh_source_t *source) {
    source->path = path;
    source->bytes = read_file(path, &source->size);
    if (source->bytes && (has_extension(path, ".obj") || has_extension(path, ".gltf"))) make_plain(source);
    return source->bytes != NULL;
}

struct aiFileIO serve_mesh_source(mesh_source_t *source) {
    return (struct aiFileIO){serve_open, serve_close, (char *)source};
}
