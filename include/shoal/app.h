/** @file
 * The player's command line, loader, frame loop and viewer, for any program. Link `shoal::app`.
 */
#ifndef SHOAL_APP_H
#define SHOAL_APP_H

#include "shoal/input.h"
#include "shoal/scene.h"

/** How a program differs from the plain player. Each callback may run for several worlds. */
typedef struct shoal_app_desc {
    const char *name;    /**< For messages. Default: the program's. */
    const char *version; /**< For `--version`. Default: Shoal's. */
    /** Registers components and adds systems, ahead of any scene or save. */
    void (*setup)(shoal_world *world, void *user);
    /** Optional: adds converters to a scene that has been read. */
    void (*prepare)(shoal_scene *scene, void *user);
    /** The names of built-in scenes, ended by null. The first is the default. */
    const char *const *scenes;
    /** Makes a built-in scene, by its place in `scenes`. Null, reported, on failure. */
    shoal_scene *(*make_scene)(shoal_world *world, size_t index, void *user);
    void *user; /**< Passed to the callbacks. */
} shoal_app_desc;

/** Runs the command line with a ::shoal_app_desc: see shoal_app_main_at(). */
#define shoal_app_main(argc, argv, ...) shoal_app_main_at(argc, argv, SHOAL_SIZED(__VA_ARGS__))

SHOAL_BEGIN_C

/** Runs the player's command line for the program that `desc` describes, and returns the exit
 * status: 0, 1 for bad input or a failed run, 2 for wrong usage, or 128 plus the signal that
 * stopped a run. While it runs a scene it handles SIGINT and SIGTERM, unless the program ignores or
 * handles them itself. The caller becomes the main thread of the worlds it makes. */
SHOAL_API int shoal_app_main_at(int argc, char **argv, const shoal_app_desc *desc,
                                size_t desc_size);

SHOAL_END_C

#endif
