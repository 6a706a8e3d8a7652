// Reports a finding in the form of the compiler's diagnostics.
#include "findings.h"

#include <stdio.h>
#include <stdlib.h>

void add_finding(findings_t *findings, const finding_t *finding, char *message) {
    const char *severity = finding->is_error ? "error" : "warning";
    ++*(finding->is_error ? &findings->errors : &findings->warnings);
    if (findings->diagnostics) {
        json_array_append_new(findings->diagnostics,
                              json_pack("{s:o, s:i, s:i, s:i, s:s, s:s, s:o}", "file", json_text(finding->file), "line",
                                        finding->line, "column", finding->column, "length", finding->length, "severity",
                                        severity, "code", finding->code, "message", json_text(message)));
    } else {
        fputs(finding->file, stderr);
        if (finding->line) fprintf(stderr, ":%u:%u", finding->line, finding->column);
        fprintf(stderr, ": %s[%s]: %s\n", severity, finding->code, message);
    }
    free(message);
}
