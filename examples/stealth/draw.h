// The picture.
#ifndef DRAW_H
#define DRAW_H

#include "minds.h"

#include <SDL.h>

enum { TILE = 32 }; // pixels

void draw(SDL_Renderer *renderer, const game_t *game, minds_t *minds);

#endif
