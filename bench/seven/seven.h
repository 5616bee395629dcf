/* `seven-systems`: frames of seven small systems over six archetypes, after the complex update of
 * abeimler/ecs_benchmark. Each round starts from the same values. The time is for each entity in
 * each frame. */
#ifndef BENCH_SEVEN_H
#define BENCH_SEVEN_H

#include "../bench.h"

typedef struct Spot {
    float x, y;
} Spot;
typedef struct Heading {
    float x, y;
} Heading;
typedef struct Timer {
    uint32_t ticks, random;
} Timer;
typedef struct Life {
    int32_t points, most;
} Life;
typedef struct Role {
    int32_t rank;
} Role;
typedef struct Wound {
    int32_t attack, defence;
} Wound;
typedef struct Sprite {
    uint32_t glyph, cell;
} Sprite;

/* Each component, its member of a creature, and whether entity `number` has it. */
#define SEVEN_PARTS(X)                 \
    X(Spot, spot, true)                \
    X(Heading, heading, true)          \
    X(Timer, timer, has_timer(number)) \
    X(Life, life, number % 3 > 0)      \
    X(Role, role, number % 3 > 0)      \
    X(Wound, wound, number % 3 > 1)    \
    X(Sprite, sprite, number % 3 > 0)

/* Each system in order, with the component that it writes and the one that it reads. */
#define SEVEN_SYSTEMS(X)     \
    X(travel, Spot, Heading) \
    X(tick, Timer, Spot)     \
    X(steer, Heading, Timer) \
    X(revive, Life, Role)    \
    X(hurt, Life, Wound)     \
    X(dress, Sprite, Life)   \
    X(draw, Sprite, Spot)

typedef struct creature {
    Spot spot;
    Heading heading;
    Timer timer;
    Life life;
    Role role;
    Wound wound;
    Sprite sprite;
} creature;

static inline bool has_timer(uint32_t number) {
    return in_half(number, 0);
}

static inline creature creature_for(uint32_t number) {
    int32_t rank = (int32_t)(scramble(number, 1) >> 29);
    creature c = {{(float)(number % 320 + 1000), (float)(number % 240 + 1000)},
                  {1, -1},
                  {number % 8, number},
                  {rank + 1, rank + 1},
                  {rank},
                  {rank % 4 + 1, 2},
                  {0, 0}};
    return c;
}

/* A small world takes many frames to be long enough to time. */
static inline uint32_t frames_for(const setting *s) {
    return s->entities < 1000 ? 200 : 2 + 200000 / s->entities;
}

static inline void travel(Spot *spot, const Heading *heading) {
    spot->x += heading->x * STEP_SECONDS;
    spot->y += heading->y * STEP_SECONDS;
}

static inline void tick(Timer *timer, const Spot *spot) {
    timer->ticks++;
    timer->random = scramble(timer->random, (uint32_t)(int32_t)spot->x);
}

static inline void steer(Heading *heading, const Timer *timer) {
    if (timer->ticks % 8)
        return;
    heading->x = (float)(timer->random >> 30) - 1;
    heading->y = (float)(timer->random >> 28 & 3) - 2;
}

static inline void revive(Life *life, const Role *role) {
    if (life->points > 0)
        return;
    life->most = 10 + role->rank;
    life->points = life->most;
}

static inline void hurt(Life *life, const Wound *wound) {
    if (wound->attack > wound->defence)
        life->points -= wound->attack - wound->defence;
}

static inline void dress(Sprite *sprite, const Life *life) {
    sprite->glyph = life->points <= 0 ? 1U : life->points < life->most ? 2U : 3U;
}

static inline void draw(Sprite *sprite, const Spot *spot) {
    sprite->cell = (uint32_t)((int32_t)spot->y * 320 + (int32_t)spot->x);
}

/* A component that the entity lacks is tallied with the value that creature_for() gives it. */
static inline void tally_creature(tally *total, const creature *c) {
    total->entities++;
    total->x += c->spot.x + c->spot.y + c->heading.x;
    total->lives += (uint64_t)(c->life.points + c->life.most) + c->sprite.glyph;
    total->marks += (uint64_t)c->timer.random + c->sprite.cell;
}

#ifdef __cplusplus
extern "C" {
#endif

extern const library seven_shoal, seven_flecs, seven_entt;

#ifdef __cplusplus
}
#endif

#endif
