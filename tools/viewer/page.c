// The viewer's page, as CMakeLists.txt put it together.
#include "page.h"

const char *wits_page_before(void) {
    static const char text[] = {
#include "before.html.inc"
        0};
    return text;
}

const char *wits_page_after(void) {
    static const char text[] = {
#include "after.html.inc"
        0};
    return text;
}
