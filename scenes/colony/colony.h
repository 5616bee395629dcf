/* Colony: a small strategy game for two. This header has its state; docs/colony.md has its rules.
 * Times are in ticks, and speeds in units a tick. */
#ifndef SCENES_COLONY_H
#define SCENES_COLONY_H

#include "shoal/input.h"
#include "shoal/transform.h"

enum { SECOND = 60, SIDES = 2, SQUADS = 3, FIELD_X = 24, FIELD_Z = 14 };
enum { NEUTRAL = SIDES };             /* The side of crystals, and the winner of a draw. */
enum { SUDDEN_DEATH = 150 * SECOND }; /* From this tick on, both bases crumble. */

typedef enum unit_kind { NO_UNIT, WORKER, KNIGHT, ARCHER, UNIT_KINDS } unit_kind;
typedef enum hit_effect { PLAIN, FIRE, FROST } hit_effect;

/* What a player does in one tick. It names a squad by its number, because a rollback may give a
 * handle to another entity. */
typedef struct Command {
    uint8_t squad; /* The one that marches, or that recruits are to join. */
    uint8_t train; /* The base turns to this kind of unit, unless it is NO_UNIT. */
    bool march;
    float x, z; /* Where to. */
} Command;
SHOAL_COMPONENT(Command, SHOAL_U8(squad), SHOAL_ENUM(train, "none worker knight archer"),
                SHOAL_BOOL(march), SHOAL_F32(x), SHOAL_F32(z));

/* A singleton, which appears when a base has fallen. */
typedef struct Victory {
    uint32_t side;
} Victory;
SHOAL_COMPONENT(Victory, SHOAL_U32(side));

/* Everything that has a side is in the spatial index. */
typedef struct Team {
    uint32_t side;
} Team;
SHOAL_COMPONENT(Team, SHOAL_U32(side));

typedef struct Health {
    int32_t points, most;
} Health;
SHOAL_COMPONENT(Health, SHOAL_I32(points), SHOAL_I32(most));

typedef struct Base {
    shoal_entity prefabs[UNIT_KINDS], squads[SQUADS];
    int32_t stock;
    uint32_t wait;    /* Until it can train again. */
    uint8_t training; /* What it makes whenever it can pay. */
    uint8_t squad;    /* The one that new fighters join. */
} Base;
SHOAL_COMPONENT(Base, SHOAL_PREFAB(prefabs), SHOAL_ENTITY(squads), SHOAL_I32(stock),
                SHOAL_U32(wait), SHOAL_ENUM(training, "none worker knight archer"),
                SHOAL_U8(squad));

/* On a prefab and its instances. */
typedef struct Unit {
    shoal_vec3 goal;
    float speed;
    int32_t cost;
} Unit;
SHOAL_COMPONENT(Unit, SHOAL_F32(goal), SHOAL_F32(speed), SHOAL_I32(cost));

typedef struct Crystal {
    int32_t left;
} Crystal;
SHOAL_COMPONENT(Crystal, SHOAL_I32(left));

/* The links do the bookkeeping. A spent crystal frees its workers, and a fallen base takes along
 * its workers, its squads, and through those, their members. */
typedef struct Worker {
    shoal_entity home, crystal;
    int32_t load;
    uint32_t dug; /* Ticks spent on the next load. */
} Worker;
SHOAL_COMPONENT(Worker, SHOAL_LINK(home, SHOAL_DESTROY_SOURCE),
                SHOAL_LINK(crystal, SHOAL_CLEAR_LINK), SHOAL_I32(load), SHOAL_U32(dug));

/* A squad is a flag, which its members follow. */
typedef struct Squad {
    shoal_entity home;
} Squad;
SHOAL_COMPONENT(Squad, SHOAL_LINK(home, SHOAL_DESTROY_SOURCE));

typedef struct Member {
    shoal_entity squad;
} Member;
SHOAL_COMPONENT(Member, SHOAL_LINK(squad, SHOAL_DESTROY_SOURCE));

typedef struct Weapon {
    float range;
    int32_t damage;
    uint32_t effect, reload, wait;
    shoal_entity target;
} Weapon;
SHOAL_COMPONENT(Weapon, SHOAL_F32(range), SHOAL_I32(damage), SHOAL_ENUM(effect, "plain fire frost"),
                SHOAL_U32(reload), SHOAL_U32(wait), SHOAL_LINK(target, SHOAL_CLEAR_LINK));

typedef struct Hit {
    shoal_entity victim;
    shoal_vec3 from, to;
    int32_t damage;
    uint32_t effect;
} Hit;
SHOAL_COMPONENT(Hit, SHOAL_EVENT, SHOAL_ENTITY(victim), SHOAL_F32(from), SHOAL_F32(to),
                SHOAL_I32(damage), SHOAL_ENUM(effect, "plain fire frost"));

/* Status effects come and go often, so they are sparse. Each lasts for its `ticks`. */
typedef struct status_effect {
    uint32_t ticks;
} status_effect;
typedef status_effect Burning; /* Loses health. */
SHOAL_COMPONENT(Burning, SHOAL_SPARSE, SHOAL_U32(ticks));
typedef status_effect Chilled; /* Walks at half speed. */
SHOAL_COMPONENT(Chilled, SHOAL_SPARSE, SHOAL_U32(ticks));
typedef status_effect Rushing; /* Has fresh orders and ignores enemies, so it can retreat. */
SHOAL_COMPONENT(Rushing, SHOAL_SPARSE, SHOAL_U32(ticks));

/* On the squad that this machine's player commands. No peer hears of it. */
SHOAL_TAG(Selected, SHOAL_LOCAL);

/* Adds the simulation's systems. */
void add_colony_systems(shoal_world *world);
/* Lays out the field. The players' entities are for the caller to add. */
void populate_colony(shoal_world *world);
/* Returns a side's base, or null if it has fallen. */
shoal_entity colony_base(shoal_world *world, uint32_t side);

/* The hooks of shoal_app_desc. Each `input` is a Command. */
void control_colony(shoal_world *world, uint32_t player, const shoal_input *devices, void *input,
                    void *user);
void predict_colony(void *input, void *user);
void play_colony(shoal_world *world, uint32_t player, uint64_t random, void *input, void *user);
void show_colony(shoal_world *world, shoal_world *effects, uint32_t player, void *user);

#endif
