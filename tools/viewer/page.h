// The viewer's page: one self-contained HTML file, split at the place where a recording goes.
#ifndef WITS_VIEWER_PAGE_H
#define WITS_VIEWER_PAGE_H

// Put a recording between the two, as base64. With nothing between them the page is live: it asks the server that it
// came from for the frames. Both are UTF-8 and end in a zero.
const char *wits_page_before(void);
const char *wits_page_after(void);

#endif
