/** @file
 * The player's input, as a singleton. This header needs no library of its own.
 */
#ifndef SHOAL_INPUT_H
#define SHOAL_INPUT_H

#include "shoal/math.h"
#include "shoal/type.h"

/** What the user did since the last frame, or inside the fixed step, since the last tick. A viewer
 * with a window sets this singleton.
 *
 * Each click reaches exactly one frame and exactly one tick, with the pointer where it was made;
 * further clicks wait for later ones. A key that is pressed, however briefly, is down in at least
 * one frame and one tick. */
typedef struct shoal_input {
    shoal_vec3 pointer; /**< Where the pointer's ray meets y = 0, or else a point mid-scene. */
    shoal_vec3 eye;     /**< Where the ray through the pointer starts. */
    float arrows[2];    /**< The arrow keys, to the right and upwards: each -1, 0 or 1. */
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
