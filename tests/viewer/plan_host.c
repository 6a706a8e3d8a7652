// Writes the planners' story, of tests/htn/story.c, to the file that is named.
#include "htn/story.h"

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file) return 1;
    text_t story = record_story();
    bool written = fwrite(story.bytes, 1, story.length, file) == story.length;
    clear(&story);
    return fclose(file) != 0 || !written;
}
