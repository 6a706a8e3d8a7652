// Reading and importing the recorded cases.
#include "cases.h"

#include <glob.h>

#define CASES SOURCE_DIR "/tests/import/cases/"

static case_t import_case(const char *name, const char *xml, const char *trace) {
    const char *source = scratch_path("case.wits");
    const char *import[MAX_CASE_WORDS] = {WITS_PROGRAM, "import", scratch_file("case.xml", xml), "-o", source};
    case_t each = {name, source, {WITS_PROGRAM, "tick", source, "--arguments"}, trace + strcspn(trace, "\n") + 1};
    char *options = (char *)text_of("%.*s", (int)strcspn(trace, "\n"), trace);
    uint32_t import_count = 5, tick_count = 4;
    for (const char *option = strtok(options, " "); option; option = strtok(NULL, " ")) {
        const char **pair =
            !strcmp(option, "--enum") ? &import[(import_count += 2) - 2] : &each.tick[(tick_count += 2) - 2];
        pair[0] = option;
        pair[1] = strtok(NULL, " ");
    }
    ran_t ran = run_program(import);
    require(!ran.status, "%s: %s", name, ran.err);
    return each;
}

uint32_t for_each_case(void (*check)(const case_t *each)) {
    glob_t found;
    uint32_t count = 0;
    assert_int_equal(glob(CASES "*.xml", 0, NULL, &found), 0);
    for (; count < found.gl_pathc; count++) {
        const char *path = found.gl_pathv[count];
        const char *trace = contents_of(text_of("%.*s.trace", (int)(strlen(path) - strlen(".xml")), path), NULL);
        case_t each = import_case(path, contents_of(path, NULL), trace);
        check(&each);
    }
    globfree(&found);
    uint32_t line = 1;
    for (const char *at = contents_of(CASES "generated.jsonl", NULL); *at; at += strcspn(at, "\n") + 1, count++) {
        json_t *json = json_loadb(at, strcspn(at, "\n"), 0, NULL);
        require(json, "generated.jsonl:%u is not JSON", line);
        case_t each =
            import_case(text_of("generated.jsonl:%u", line++), json_string_value(json_object_get(json, "xml")),
                        json_string_value(json_object_get(json, "trace")));
        check(&each);
        json_decref(json);
    }
    return count;
}
