// A small HDDL domain and problem, and reading them with one thing changed.
#ifndef WITS_TESTS_COURIER_H
#define WITS_TESTS_COURIER_H

#include "hddl/verify.h"
#include "support/command.h"

extern const char courier_domain[], courier_problem[], courier_plan[];

// The text with the first `from` in it changed. It lasts until the test program ends.
const char *changed(const char *text, const char *from, const char *to);

// "valid", or the first error as "file:line:column: code: message". With no plan, "read" in place of "valid".
const char *verdict_on(const char *domain, const char *problem, const char *plan);

#endif
