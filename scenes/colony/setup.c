/* The order of the systems, the units' numbers, and the field at the start. */
#include "rules.h"

static void index_everything(shoal_world *world, shoal_system *system) {
    (void)world;
    shoal_spatial_build(shoal_system_user(system),
                        &(shoal_spatial_desc){.position = SHOAL_FIELD_OF(shoal_translation, value),
                                              .axes = SHOAL_XZ,
                                              .team = SHOAL_FIELD_OF(Team, side),
                                              .tag = SHOAL_TYPE(Nearby)});
}

static void free_index(shoal_world *world, shoal_system *system) {
    (void)world;
    shoal_spatial_destroy(shoal_system_user(system));
}

void add_colony_systems(shoal_world *world) {
    shoal_add_transforms(world);
    shoal_system_add(world, &(shoal_system_desc){
                                .name = COLONY, .kind = SHOAL_GROUP, .group = SHOAL_FIXED_STEP});
    /* The index is in no snapshot, so each tick builds it afresh. */
    shoal_spatial *index = shoal_spatial_create(world);
    if (!shoal_system_add(world, &(shoal_system_desc){.name = "Index",
                                                      .group = COLONY,
                                                      .update = index_everything,
                                                      .destroy = free_index,
                                                      .user = index})) {
        shoal_spatial_destroy(index);
        return;
    }
    add_colony_status(world);
    add_colony_orders(world);
    add_colony_economy(world, index);
    add_colony_combat(world, index);
    add_colony_movement(world, index);
}

static const struct unit_design {
    uint32_t shape;
    shoal_vec3 size;
    int32_t health;
    Unit unit;
    Weapon weapon;
} designs[UNIT_KINDS] = {
    [WORKER] = {SHOAL_SPHERE, {0.7F, 0.7F, 0.7F}, 40, .unit = {.speed = 0.07F, .cost = 40}},
    [KNIGHT] = {SHOAL_CUBE,
                {0.75F, 1.2F, 0.75F},
                110,
                {.speed = 0.075F, .cost = 30},
                {.range = 1.6F, .damage = 10, .reload = 40}},
    [ARCHER] = {SHOAL_CONE,
                {0.85F, 1.5F, 0.85F},
                55,
                {.speed = 0.06F, .cost = 30},
                {.range = 6, .damage = 12, .effect = FIRE, .reload = 60}},
};

static shoal_shape coat_of(uint32_t side, uint32_t kind) {
    return side ? (shoal_shape){kind, {0.06F, 0.3F, 1, 1}}
                : (shoal_shape){kind, {0.9F, 0.1F, 0.06F, 1}};
}

/* The second side's half of the field is the first's, turned about the centre. */
static shoal_vec3 on_half(uint32_t side, float x, float y, float z) {
    return side ? (shoal_vec3){-x, y, -z} : (shoal_vec3){x, y, z};
}

static shoal_entity make_prefab(shoal_world *world, uint32_t side, unit_kind kind,
                                shoal_entity base) {
    const struct unit_design *design = &designs[kind];
    shoal_entity unit = make_shape(world, coat_of(side, design->shape),
                                   on_half(side, -16.5F, design->size.y / 2, 0), design->size);
    shoal_add_value(world, unit, Team, {side});
    shoal_add_value(world, unit, Health, {design->health, design->health});
    shoal_add_value(world, unit, Unit, design->unit);
    if (kind == WORKER) {
        shoal_add_value(world, unit, Worker, {.home = base});
    } else {
        shoal_add_value(world, unit, Weapon, design->weapon);
        shoal_add(world, unit, Member);
    }
    shoal_add(world, unit, shoal_prefab);
    return unit;
}

static void make_base(shoal_world *world, uint32_t side) {
    shoal_entity entity = make_shape(world, coat_of(side, SHOAL_CUBE), on_half(side, -18, 1.2F, 0),
                                     (shoal_vec3){2.2F, 2.4F, 2.2F});
    Base base = {.stock = 160, .training = WORKER};
    for (unit_kind kind = WORKER; kind < UNIT_KINDS; kind++)
        base.prefabs[kind] = make_prefab(world, side, kind, entity);
    for (int i = 0; i < SQUADS; i++) {
        base.squads[i] = make_shape(world, coat_of(side, SHOAL_CONE),
                                    on_half(side, -12, FLAG_HEIGHT / 2, 4.0F * (float)(i - 1)),
                                    (shoal_vec3){0.3F, FLAG_HEIGHT, 0.3F});
        shoal_add_value(world, base.squads[i], Squad, {entity});
    }
    shoal_add_value(world, entity, Base, base);
    shoal_add_value(world, entity, Team, {side});
    shoal_add_value(world, entity, Health, {1500, 1500});
    shoal_add_value(world, entity, Weapon,
                    {.range = 8, .damage = 14, .effect = FROST, .reload = 25});
}

static void make_crystal(shoal_world *world, shoal_vec3 place, int32_t amount) {
    shoal_entity crystal = make_shape(world, (shoal_shape){SHOAL_CONE, {0.2F, 1.3F, 0.8F, 1}},
                                      place, (shoal_vec3){1, 1, 1});
    shoal_add_value(world, crystal, Team, {NEUTRAL});
    shoal_add_value(world, crystal, Crystal, {amount});
}

void populate_colony(shoal_world *world) {
    for (uint32_t side = 0; side < SIDES; side++) {
        make_base(world, side);
        /* The safe crystals run out, and then the workers need a guard. */
        make_crystal(world, on_half(side, -21, 0, 6), 400);
        make_crystal(world, on_half(side, -20, 0, -7), 400);
        make_crystal(world, on_half(side, -5, 0, 10), 1500);
    }
    make_shape(world, (shoal_shape){SHOAL_CUBE, {0.05F, 0.085F, 0.04F, 1}},
               (shoal_vec3){0, -0.5F, 0}, (shoal_vec3){2 * FIELD_X + 2, 1, 2 * FIELD_Z + 2});
    make_camera(world, (shoal_vec3){0, 31, 30}, 0, -0.83F);
}

shoal_entity colony_base(shoal_world *world, uint32_t side) {
    shoal_entity base = {0};
    shoal_query bases = SHOAL_QUERY(SHOAL_WITH(Base), SHOAL_READ(Team));
    SHOAL_FOR_EACH (batch, world, &bases)
        for (size_t i = 0; i < shoal_batch_count(batch); i++)
            if (shoal_read(batch, Team)[i].side == side)
                base = shoal_batch_entities(batch)[i];
    return base;
}
