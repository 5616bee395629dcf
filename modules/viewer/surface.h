/* An OpenGL 3.3 context: SDL's, with a window, or EGL's, with nothing. */
#ifndef SH_SURFACE_H
#define SH_SURFACE_H

#include "shoal/viewer.h"

#include <epoxy/gl.h>

#include <SDL.h>

typedef struct view_surface {
    SDL_Window *window;
    void *display, *context;
} view_surface;

/* Null, or why there is none. Close it either way. */
const char *sh_surface_open(view_surface *surface, const shoal_viewer_desc *desc);
void sh_surface_use(const view_surface *surface);
void sh_surface_close(view_surface *surface);

#endif
