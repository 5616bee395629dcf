/* A small game whose state depends on every input, and which creates and destroys entities. */
#ifndef TEST_NETPLAY_GAME_H
#define TEST_NETPLAY_GAME_H

#include "shoal/netplay.h"
#include "shoal/shoal.h"

typedef struct Pad {
    bool fire;
    float push;
    uint8_t stance;
    shoal_entity target;
} Pad;
SHOAL_COMPONENT(Pad, SHOAL_BOOL(fire), SHOAL_F32(push), SHOAL_ENUM(stance, "stand duck jump"),
                SHOAL_ENTITY(target));

typedef struct Shot {
    int32_t life;
    float height;
} Shot;
SHOAL_COMPONENT(Shot, SHOAL_I32(life), SHOAL_F32(height));

typedef struct Score {
    uint32_t spare, points;
} Score;
SHOAL_COMPONENT(Score, SHOAL_U32(spare), SHOAL_U32(points));

typedef struct Fired {
    uint32_t player;
} Fired;
SHOAL_COMPONENT(Fired, SHOAL_EVENT, SHOAL_U32(player));

typedef struct game {
    shoal_entity board; /* It has the Score. */
    uint64_t cheat_at;  /* The first tick whose score is one too high, or zero. */
} game;

/* `rules` must outlive the world. Scenery makes a state long enough to be sent in many pieces. */
void build_game(shoal_world *world, game *rules, uint32_t players, size_t scenery);

/* A seeded player, which depends only on the player and the tick. */
void poll_bot(shoal_world *world, uint32_t player, uint64_t tick, void *input, void *user);
void predict_no_fire(void *input, void *user);

/* Writes the last four bytes of a message anew, as docs/netplay.md describes them. */
void reseal(uint8_t *bytes, size_t size);

#endif
