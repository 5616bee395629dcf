/* This compiles, except with a MISTAKE: a pointer where a value is wanted. */
#include "firsts.h"

void give(shoal_world *world, shoal_commands *commands, shoal_entity entity, Counts *counts);

void give(shoal_world *world, shoal_commands *commands, shoal_entity entity, Counts *counts) {
    /* C lets a lone value stand for the first member, and programs rely on it. */
    shoal_set(world, entity, Counts, counts->low);
    shoal_set(world, entity, Counts, 1, 2);
    shoal_set(world, entity, shoal_translation, {1, 2, 3});
    shoal_cmd_set(commands, entity, Aim, entity);
#if MISTAKE == 1
    shoal_set(world, entity, Counts, counts);
#elif MISTAKE == 2
    shoal_set(world, entity, Flag, &(Flag){true});
#elif MISTAKE == 3
    shoal_set(world, entity, Handle, &(Handle){counts});
#elif MISTAKE == 4
    shoal_set(world, entity, Caption, shoal_get(world, entity, Caption));
#elif MISTAKE == 5
    shoal_set(world, entity, shoal_scale, shoal_get(world, entity, shoal_scale));
#elif MISTAKE == 6
    shoal_add_value(world, entity, Aim, shoal_edit(world, entity, Aim));
#elif MISTAKE == 7
    shoal_set_singleton(world, Counts, counts);
#elif MISTAKE == 8
    shoal_append(world, entity, Counts, counts);
#elif MISTAKE == 9
    shoal_cmd_set(commands, entity, Counts, counts + 1);
#elif MISTAKE == 10
    shoal_destroy(world, &entity);
#elif MISTAKE == 11
    shoal_set(world, entity, Either, shoal_get(world, entity, Either));
#elif MISTAKE == 12
    shoal_set(world, entity, Mass, shoal_get(world, entity, Mass));
#elif MISTAKE == 13
    shoal_add_value_all(world, NULL, Counts, counts);
#endif
}
