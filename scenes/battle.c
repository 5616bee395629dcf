#include "battle.h"

#include "kit.h"

enum { GLANCES = 4, SHARDS = 5 };

#define MARCH_SPEED 5.0F
#define ARROW_SECONDS 0.9F

static uint32_t side_of(shoal_batch *batch) {
    return shoal_read_one(batch, Army)->side % 2;
}

static float tick_seconds(const shoal_batch *batch) {
    return (float)shoal_batch_time(batch).delta;
}

static size_t soldiers_of(shoal_world *world, uint32_t side) {
    return shoal_count(world, &(shoal_query)SHOAL_QUERY(SHOAL_WHERE(Army, &(Army){side}),
                                                        SHOAL_WITH(shoal_translation)));
}

/* Recruits: a task for each side makes up its losses. The first stand at their posts at once. */

static void recruit(shoal_batch *batch) {
    size_t side = shoal_batch_first(batch),
           present = ((const size_t *)shoal_batch_data(batch))[side];
    const Arsenal *arsenal = shoal_read_one(batch, Arsenal);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = present; i < arsenal->strength; i++) {
        shoal_vec3 post = random_within(batch, (shoal_vec3){arsenal->field / 3, 0, arsenal->field});
        shoal_vec3 start = {post.x +
                                (side ? 1.0F : -1.0F) * arsenal->field * (present ? 1.2F : 0.8F),
                            0.8F, post.z};
        shoal_entity soldier = shoal_cmd_instantiate(commands, arsenal->soldier[side]);
        shoal_cmd_set(commands, soldier, Soldier, {post, 100});
        shoal_cmd_set(commands, soldier, shoal_translation, {start});
    }
}

static void update_recruits(shoal_world *world, shoal_system *system) {
    (void)system;
    size_t present[2] = {soldiers_of(world, 0), soldiers_of(world, 1)};
    shoal_schedule_for(world, 2,
                       &(shoal_job_desc){.run = recruit,
                                         .query = SHOAL_QUERY(SHOAL_SINGLETON(Arsenal)),
                                         .data = present,
                                         .data_size = sizeof present,
                                         .batch_size = 1});
}

static void march(shoal_batch *batch) {
    shoal_vec3 rally = shoal_read_one(batch, Orders)->rally[side_of(batch)];
    const Soldier *soldiers = shoal_read(batch, Soldier);
    shoal_translation *places = shoal_write(batch, shoal_translation);
    float stride = MARCH_SPEED * tick_seconds(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        shoal_vec3 way = minus(plus(rally, soldiers[i].post), places[i].value);
        way.y = 0;
        places[i].value = plus(
            places[i].value, length_squared(way) > stride * stride ? at_length(way, stride) : way);
    }
}

static void reload(shoal_batch *batch) {
    Reloading *reloading = shoal_write(batch, Reloading);
    bool *busy = shoal_write_enabled(batch, Reloading);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        busy[i] = (reloading[i].seconds -= tick_seconds(batch)) > 0;
}

/* Shooting: a job lists each army, and its enemies shoot the nearest of a few that they glance at.
 */

typedef struct roster {
    struct listed {
        shoal_entity entity;
        shoal_vec3 place;
    } * soldiers;
    size_t count;
} roster;

static void list_soldiers(shoal_batch *batch) {
    const roster *army = shoal_batch_data(batch);
    const shoal_translation *places = shoal_read(batch, shoal_translation);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        army->soldiers[shoal_batch_first(batch) + i] =
            (struct listed){shoal_batch_entities(batch)[i], places[i].value};
}

static struct listed pick_target(shoal_batch *batch, const roster *enemy, shoal_vec3 from) {
    struct listed best = enemy->soldiers[shoal_random(batch) % enemy->count];
    for (int glance = 1; glance < GLANCES; glance++) {
        struct listed other = enemy->soldiers[shoal_random(batch) % enemy->count];
        if (length_squared(minus(other.place, from)) < length_squared(minus(best.place, from)))
            best = other;
    }
    return best;
}

static void shoot(shoal_batch *batch) {
    uint32_t side = side_of(batch);
    const roster *enemy = (const roster *)shoal_batch_data(batch) + (1 - side);
    const Arsenal *arsenal = shoal_read_one(batch, Arsenal);
    if (!enemy->count || shoal_read_one(batch, Orders)->hold_fire[side])
        return;
    const shoal_translation *places = shoal_read(batch, shoal_translation);
    Reloading *reloading = shoal_write(batch, Reloading);
    bool *busy = shoal_write_enabled(batch, Reloading);
    float range = 1.9F * arsenal->field; /* This reaches from one rear rank to the other. */
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        if (busy[i])
            continue;
        struct listed target = pick_target(batch, enemy, places[i].value);
        bool in_range = length_squared(minus(target.place, places[i].value)) < range * range;
        reloading[i].seconds = shoal_random_between(batch, 0.2F, in_range ? 3 : 1);
        busy[i] = true;
        if (!in_range)
            continue;
        shoal_entity arrow = shoal_cmd_instantiate(commands, arsenal->arrow[side]);
        shoal_cmd_set(commands, arrow, shoal_translation, places[i]);
        shoal_cmd_set(
            commands, arrow, Arrow,
            {shoal_batch_entities(batch)[i], target.entity, places[i].value, target.place, 0});
    }
}

static void update_shooting(shoal_world *world, shoal_system *system) {
    (void)system;
    roster armies[2];
    shoal_job listed = {0};
    for (uint32_t side = 0; side < 2; side++) {
        armies[side].count = soldiers_of(world, side);
        armies[side].soldiers =
            shoal_frame_memory(world, armies[side].count * sizeof(struct listed));
        if (!armies[side].soldiers)
            return;
        shoal_job job = shoal_schedule(
            world, &(shoal_job_desc){.run = list_soldiers,
                                     .query = SHOAL_QUERY(SHOAL_WHERE(Army, &(Army){side}),
                                                          SHOAL_READ(shoal_translation)),
                                     .data = &armies[side],
                                     .data_size = sizeof(roster)});
        listed = shoal_combine(world, listed, job);
    }
    shoal_schedule(world, &(shoal_job_desc){.run = shoot,
                                            .query = SHOAL_QUERY(
                                                SHOAL_READ(Army), SHOAL_READ(shoal_translation),
                                                SHOAL_TOGGLE(Reloading), SHOAL_SINGLETON(Arsenal),
                                                SHOAL_SINGLETON(Orders)),
                                            .data = armies,
                                            .data_size = sizeof armies,
                                            .after = listed});
}

/* An arrow follows its target while that lives. A hit on the dead is simply skipped. */
static void fly(shoal_batch *batch) {
    Arrow *arrows = shoal_write(batch, Arrow);
    shoal_translation *places = shoal_write(batch, shoal_translation);
    shoal_rotation *rotations = shoal_write(batch, shoal_rotation);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        Arrow *arrow = &arrows[i];
        const shoal_translation *target = shoal_lookup(batch, arrow->target, shoal_translation);
        arrow->to = target ? target->value : arrow->to;
        float t = arrow->progress += tick_seconds(batch) / ARROW_SECONDS;
        shoal_vec3 span = minus(arrow->to, arrow->from), place = plus(arrow->from, times(span, t));
        place.y += sqrtf(length_squared(span)) * t * (1 - t);
        rotations[i].value = shoal_quat_pointing(minus(place, places[i].value));
        places[i].value = place;
        if (t < 1)
            continue;
        shoal_cmd_append(commands, arrow->target, Damage,
                         {arrow->shooter, 15 + (int32_t)(shoal_random(batch) % 30)});
        shoal_cmd_destroy(commands, shoal_batch_entities(batch)[i]);
    }
}

/* Wounds. */

static void shatter(shoal_batch *batch, shoal_entity debris, shoal_translation place) {
    shoal_commands *commands = shoal_batch_commands(batch);
    for (int i = 0; i < SHARDS; i++) {
        shoal_entity shard = shoal_cmd_instantiate(commands, debris);
        shoal_cmd_set(commands, shard, shoal_translation, place);
        shoal_cmd_set(commands, shard, Debris,
                      {plus(random_within(batch, (shoal_vec3){3, 2, 3}), (shoal_vec3){0, 5, 0})});
    }
}

static void take_damage(shoal_batch *batch) {
    uint32_t side = side_of(batch);
    Soldier *soldiers = shoal_write(batch, Soldier);
    Casualties *casualties = shoal_batch_result(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        shoal_buffer hits = shoal_write_buffer(batch, i, Damage);
        if (!hits.count)
            continue;
        const Damage *damage = shoal_items(&hits, Damage);
        for (size_t k = 0; k < hits.count; k++)
            soldiers[i].health -= damage[k].amount;
        if (soldiers[i].health <= 0) {
            casualties->fallen[side]++;
            casualties->overkills += hits.count > 1;
            shatter(batch, shoal_read_one(batch, Arsenal)->debris[side],
                    shoal_read(batch, shoal_translation)[i]);
            shoal_cmd_destroy(shoal_batch_commands(batch), shoal_batch_entities(batch)[i]);
        }
        shoal_buffer_resize(&hits, 0);
    }
}

static void add_casualties(void *total, const void *part) {
    Casualties *sum = total;
    const Casualties *more = part;
    *sum = (Casualties){{sum->fallen[0] + more->fallen[0], sum->fallen[1] + more->fallen[1]},
                        sum->overkills + more->overkills};
}

static void update_wounds(shoal_world *world, shoal_system *system) {
    Casualties this_tick = {{0, 0}, 0};
    shoal_wait(world, shoal_schedule(
                          world, &(shoal_job_desc){
                                     .run = take_damage,
                                     .query = SHOAL_QUERY(
                                         SHOAL_TERM(Damage, SHOAL_TERM_WRITE | SHOAL_TERM_CHANGED),
                                         SHOAL_WRITE(Soldier), SHOAL_READ(Army),
                                         SHOAL_READ(shoal_translation), SHOAL_SINGLETON(Arsenal)),
                                     .reduce = add_casualties,
                                     .result = &this_tick,
                                     .result_size = sizeof this_tick}));
    add_casualties(shoal_system_state(system, Casualties), &this_tick);
}

static void tumble(shoal_batch *batch) {
    Debris *debris = shoal_write(batch, Debris);
    shoal_translation *places = shoal_write(batch, shoal_translation);
    float delta = tick_seconds(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        debris[i].velocity.y -= 14 * delta;
        if (places[i].value.y > 0.2F)
            places[i].value = plus(places[i].value, times(debris[i].velocity, delta));
    }
}

void add_battle_systems(shoal_world *world) {
    add_stock_systems(world);
    shoal_system_desc systems[] = {
        {.name = "Recruits", .update = update_recruits},
        {.name = "Wounds", .update = update_wounds, .state = SHOAL_TYPE(Casualties)},
        {.name = "March",
         .job = march,
         .query = SHOAL_QUERY(SHOAL_READ(Army), SHOAL_READ(Soldier), SHOAL_WRITE(shoal_translation),
                              SHOAL_SINGLETON(Orders))},
        {.name = "Reload", .job = reload, .query = SHOAL_QUERY(SHOAL_WRITE(Reloading))},
        {.name = "Shooting", .update = update_shooting},
        {.name = "Arrows",
         .job = fly,
         .query = SHOAL_QUERY(SHOAL_WRITE(Arrow), SHOAL_WRITE(shoal_translation),
                              SHOAL_WRITE(shoal_rotation), SHOAL_LOOKUP(shoal_translation)),
         .disjoint = true /* It moves arrows, and looks only at soldiers. */},
        {.name = "Debris",
         .job = tumble,
         .query = SHOAL_QUERY(SHOAL_WRITE(Debris), SHOAL_WRITE(shoal_translation))},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        systems[i].group = SHOAL_FIXED_STEP;
        systems[i].required = (shoal_query)SHOAL_QUERY(SHOAL_WITH(Arsenal));
        shoal_system_add(world, &systems[i]);
    }
}

static void make_prefabs(shoal_world *world, uint32_t side, Arsenal *arsenal) {
    static const shoal_shape coats[] = {{SHOAL_CONE, {0.9F, 0.1F, 0.06F, 1}},
                                        {SHOAL_CONE, {0.06F, 0.3F, 1, 1}}};
    static const shoal_shape arrows[] = {{SHOAL_CONE, {2.4F, 1.3F, 0.2F, 1}},
                                         {SHOAL_CONE, {0.6F, 2, 2.4F, 1}}};
    const shoal_vec3 origin = {0, 0, 0};
    shoal_entity soldier = arsenal->soldier[side] =
        make_shape(world, coats[side], origin, (shoal_vec3){0.9F, 1.6F, 0.9F});
    shoal_entity head = make_shape(world, (shoal_shape){SHOAL_SPHERE, {0.9F, 0.75F, 0.6F, 1}},
                                   (shoal_vec3){0, 0.42F, 0}, (shoal_vec3){0.55F, 0.31F, 0.55F});
    shoal_set_parent(world, head, soldier);
    shoal_add_value(world, soldier, Army, {side});
    shoal_add(world, soldier, Soldier);
    shoal_add(world, soldier, Reloading);
    shoal_add(world, soldier, Damage);
    shoal_entity arrow = arsenal->arrow[side] =
        make_shape(world, arrows[side], origin, (shoal_vec3){0.14F, 1.2F, 0.14F});
    shoal_add(world, arrow, Arrow);
    shoal_shape shard = coats[side];
    shard.kind = SHOAL_CUBE;
    shoal_entity debris = arsenal->debris[side] =
        make_shape(world, shard, origin, (shoal_vec3){0.25F, 0.25F, 0.25F});
    shoal_add(world, debris, Debris);
    shoal_add_value(world, debris, Lifetime, {2});
    shoal_add_many(world, ((shoal_entity[]){soldier, arrow, debris}), 3, shoal_prefab);
}

void populate_battle(shoal_world *world, uint32_t soldiers) {
    float field = 1.1F * sqrtf((float)soldiers);
    Arsenal arsenal = {.strength = soldiers, .field = field};
    make_prefabs(world, 0, &arsenal);
    make_prefabs(world, 1, &arsenal);
    shoal_set_singleton(world, Arsenal, arsenal);
    shoal_set_singleton(world, Orders, {.rally = {{-0.55F * field, 0, 0}, {0.55F * field, 0, 0}}});
    make_shape(world, (shoal_shape){SHOAL_CUBE, {0.05F, 0.085F, 0.04F, 1}},
               (shoal_vec3){0, -0.5F, 0}, (shoal_vec3){5 * field, 1, 3 * field});
    make_camera(world, (shoal_vec3){-0.45F * field, 0.62F * field, 1.75F * field}, -0.22F, -0.42F);
}
