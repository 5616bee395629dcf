/* Battle: two armies in the fixed step, each marching on the point that its player names. */
#ifndef SCENES_BATTLE_H
#define SCENES_BATTLE_H

#include "stock.h"

/* The singleton through which the players act. */
typedef struct Orders {
    shoal_vec3 rally[2];
    bool hold_fire[2];
} Orders;
SHOAL_COMPONENT(Orders, SHOAL_F32(rally), SHOAL_BOOL(hold_fire));

/* Shared by the soldiers of one side. */
typedef struct Army {
    uint32_t side;
} Army;
SHOAL_COMPONENT(Army, SHOAL_SHARED, SHOAL_U32(side));

/* The singleton that says what the armies are made of. */
typedef struct Arsenal {
    shoal_entity soldier[2], arrow[2], debris[2];
    uint32_t strength; /* Soldiers that each side is kept at. */
    float field;       /* Half the width of a formation. */
} Arsenal;
SHOAL_COMPONENT(Arsenal, SHOAL_PREFAB(soldier), SHOAL_PREFAB(arrow), SHOAL_PREFAB(debris),
                SHOAL_U32(strength), SHOAL_F32(field));

typedef struct Soldier {
    shoal_vec3 post; /* The soldier's place in the formation. */
    int32_t health;
} Soldier;
SHOAL_COMPONENT(Soldier, SHOAL_F32(post), SHOAL_I32(health), SHOAL_DEFAULT(100));

/* Switched on while a soldier cannot shoot. */
typedef struct Reloading {
    float seconds;
} Reloading;
SHOAL_COMPONENT(Reloading, SHOAL_ENABLEABLE, SHOAL_F32(seconds));

/* The hits that have landed since the last tick. */
typedef struct Damage {
    shoal_entity shooter;
    int32_t amount;
} Damage;
SHOAL_COMPONENT(Damage, SHOAL_BUFFER(2), SHOAL_ENTITY(shooter), SHOAL_I32(amount));

typedef struct Arrow {
    shoal_entity shooter, target;
    shoal_vec3 from, to;
    float progress;
} Arrow;
SHOAL_COMPONENT(Arrow, SHOAL_ENTITY(shooter), SHOAL_ENTITY(target), SHOAL_F32(from), SHOAL_F32(to),
                SHOAL_F32(progress));

typedef struct Debris {
    shoal_vec3 velocity;
} Debris;
SHOAL_COMPONENT(Debris, SHOAL_F32(velocity));

/* The state of the system "Wounds". */
typedef struct Casualties {
    uint32_t fallen[2];
    uint32_t overkills; /* Deaths from several hits in one tick. */
} Casualties;
SHOAL_COMPONENT(Casualties, SHOAL_U32(fallen), SHOAL_U32(overkills));

enum { BATTLE_SOLDIERS = 1500 };

void add_battle_systems(shoal_world *world);
/* Sets up a battle with `soldiers` on each side. */
void populate_battle(shoal_world *world, uint32_t soldiers);

#endif
