// A picture: a copy of all that an agent knows, so that every slice of a job sees it as it was at the job's start.
//
// It holds the time, and the agent's variables, parameters, relations, props and the letters that bindings look for.
// They are rows that last while their node runs. Members, natives, maps and claims are not the agent's, and stay live.
#ifndef WITS_MIND_BINDING_PICTURE_H
#define WITS_MIND_BINDING_PICTURE_H

#include "world/builder.h"

// While compiling a node that takes pictures.
void wits_need_pictures(compiler_t *compiler);
// For the `finish` of a system whose table can be read by expressions.
void wits_add_to_pictures(compiler_t *compiler, uint32_t table);

// It takes the place of any that the node has. The caller has committed, and no binder is open.
void wits_take_picture(think_t *think, const node_t *node);
void wits_drop_picture(think_t *think, const node_t *node);

// Between these two the agent is as it was, and whatever is written to its variables is undone. Open and close a binder
// inside them. Entering is false if there is no picture or no memory; nothing has then changed, so do not leave.
bool wits_enter_picture(think_t *think, const node_t *node);
void wits_leave_picture(think_t *think);

#endif
