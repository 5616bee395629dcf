/** @file
 * The player's input, as a singleton. This header needs no library of its own.
 */
#ifndef SHOAL_INPUT_H
#define SHOAL_INPUT_H

#include "shoal/math.h"
#include "shoal/type.h"

/** What the user did since the last frame, or inside the fixed step, since the last tick. A window
 * makes it.
 *
 * Each click reaches exactly one frame and exactly one tick, with the pointer where it was made;
 * several wait their turns. Each press of a key, however short, is down in at least one of each. */
typedef struct shoal_input {
    shoal_vec3 pointer; /**< Where the pointer meets the plane y = 0, or else mid-scene. */
    shoal_vec3 eye;     /**< Where the ray through the pointer starts. */
    float arrows[2];    /**< Right and up: -1, 0 or 1. */
    bool clicked;       /**< The left button went down and up without dragging. */
    bool keys[128];     /**< Held down, by lower-case ASCII code: see docs/player.md. */
} shoal_input;
/** Declares ::shoal_input. */
SHOAL_COMPONENT(shoal_input, SHOAL_F32(pointer), SHOAL_F32(eye), SHOAL_F32(arrows),
                SHOAL_BOOL(clicked), SHOAL_BOOL(keys));

/** Spawns its prefab wherever the user clicks, in any program that shoal_app_main() runs. Scenes
 * call it `Summoner`. */
typedef struct shoal_summoner {
    shoal_entity prefab; /**< What appears. */
} shoal_summoner;
/** Declares ::shoal_summoner. */
SHOAL_COMPONENT(shoal_summoner, SHOAL_PREFAB(prefab));

#endif
