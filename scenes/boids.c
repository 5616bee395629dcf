/* Each frame builds a spatial grid in two parallel steps, with no locks and in a fixed order: each
 * batch sorts its fish by the shelf that their cell is on, and then each shelf sums its own fish,
 * batch by batch. A fish steers by the sums of its cell. */
#include "boids.h"

#include "kit.h"

#include <string.h>

enum { SHELVES = 32, CELLS_PER_SHELF = 2048, MOST_LURES = 16, FISH_PER_HATCHERY = 2500 };

typedef struct sighting {
    shoal_vec3 place, direction;
    uint32_t cell;
} sighting;

typedef struct cell {
    shoal_vec3 places, directions;
    float count;
} cell;

/* Where a batch's sightings for each shelf start. */
typedef struct shelf_starts {
    uint32_t at[SHELVES + 1];
} shelf_starts;

typedef struct grid {
    sighting *sightings;
    shelf_starts *batches;
    size_t batch_count;
    cell *cells;
    struct {
        shoal_vec3 place;
        uint32_t school;
    } lures[MOST_LURES];
    size_t lure_count;
} grid;

/* Cells are hashed, so the sea has no edge. */
static uint32_t cell_of(shoal_vec3 place, const School *school) {
    shoal_vec3 scaled = times(place, 1 / school->cell_size);
    if (!(length_squared(scaled) < 1e9F))
        return 0;
    uint32_t x = (uint32_t)(scaled.x + 65536), y = (uint32_t)(scaled.y + 65536),
             z = (uint32_t)(scaled.z + 65536);
    return (x * 73856093U + y * 19349663U + z * 83492791U + school->number * 7919U) * 2654435761U >>
           16;
}

static void sight_fish(shoal_batch *batch) {
    const grid *sea = shoal_batch_data(batch);
    const School *school = shoal_read_one(batch, School);
    const shoal_translation *places = shoal_read(batch, shoal_translation);
    const Heading *headings = shoal_read(batch, Heading);
    size_t count = shoal_batch_count(batch);
    uint32_t *cells = shoal_batch_scratch(batch, count * sizeof *cells);
    if (!cells)
        return;
    shelf_starts next = {{(uint32_t)shoal_batch_first(batch)}};
    for (size_t i = 0; i < count; i++)
        next.at[(cells[i] = cell_of(places[i].value, school)) / CELLS_PER_SHELF + 1]++;
    for (size_t shelf = 0; shelf < SHELVES; shelf++)
        next.at[shelf + 1] += next.at[shelf];
    sea->batches[shoal_batch_index(batch)] = next;
    for (size_t i = 0; i < count; i++)
        sea->sightings[next.at[cells[i] / CELLS_PER_SHELF]++] =
            (sighting){places[i].value, headings[i].direction, cells[i]};
}

static void sum_shelf(shoal_batch *batch) {
    const grid *sea = shoal_batch_data(batch);
    size_t shelf = shoal_batch_first(batch);
    memset(sea->cells + shelf * CELLS_PER_SHELF, 0, CELLS_PER_SHELF * sizeof(cell));
    for (const shelf_starts *starts = sea->batches; starts < sea->batches + sea->batch_count;
         starts++)
        for (uint32_t i = starts->at[shelf]; i < starts->at[shelf + 1]; i++) {
            const sighting *fish = &sea->sightings[i];
            cell *sum = &sea->cells[fish->cell];
            *sum = (cell){plus(sum->places, fish->place), plus(sum->directions, fish->direction),
                          sum->count + 1};
        }
}

static shoal_vec3 way_to_nearest_lure(const grid *sea, shoal_vec3 place, uint32_t school) {
    shoal_vec3 best = {0, 0, 0};
    for (size_t i = 0, seen = 0; i < sea->lure_count; i++) {
        shoal_vec3 way = minus(sea->lures[i].place, place);
        if (sea->lures[i].school == school &&
            (!seen++ || length_squared(way) < length_squared(best)))
            best = way;
    }
    return best;
}

static void steer_fish(shoal_batch *batch) {
    const grid *sea = shoal_batch_data(batch);
    const School *school = shoal_read_one(batch, School);
    shoal_translation *places = shoal_write(batch, shoal_translation);
    shoal_rotation *rotations = shoal_write(batch, shoal_rotation);
    Heading *headings = shoal_write(batch, Heading);
    float delta = (float)shoal_batch_time(batch).delta;
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        shoal_vec3 place = places[i].value, direction = headings[i].direction;
        const cell *around = &sea->cells[cell_of(place, school)];
        shoal_vec3 wish =
            at_length(way_to_nearest_lure(sea, place, school->number), school->attraction);
        wish = plus(wish, at_length(around->directions, school->alignment));
        wish = plus(wish, at_length(minus(times(place, around->count), around->places),
                                    school->separation));
        direction = at_length(
            plus(direction, times(minus(at_length(wish, 1), direction), 2.5F * delta)), 1);
        headings[i].direction = direction;
        places[i].value = plus(place, times(direction, school->speed * delta));
        rotations[i].value = shoal_quat_pointing(direction);
    }
}

static void move_lures(shoal_batch *batch) {
    grid *sea = shoal_batch_data(batch);
    const Lure *lures = shoal_read(batch, Lure);
    shoal_translation *places = shoal_write(batch, shoal_translation);
    float now = (float)shoal_batch_time(batch).now;
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        Lure lure = lures[i];
        places[i].value = (shoal_vec3){lure.reach.x * shoal_cos(lure.rate.x * now + lure.phase),
                                       lure.reach.y * shoal_sin(lure.rate.y * now + 2 * lure.phase),
                                       lure.reach.z * shoal_sin(lure.rate.z * now + lure.phase)};
        if (sea->lure_count < MOST_LURES) {
            sea->lures[sea->lure_count].place = places[i].value;
            sea->lures[sea->lure_count++].school = lure.school;
        }
    }
}

static void update_boids(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_query fish =
        SHOAL_QUERY(SHOAL_READ(School), SHOAL_READ(shoal_translation), SHOAL_READ(Heading));
    grid sea = {.batch_count = shoal_count_batches(world, &fish)};
    sea.sightings = shoal_frame_memory(world, shoal_count(world, &fish) * sizeof(sighting));
    sea.batches = shoal_frame_memory(world, sea.batch_count * sizeof(shelf_starts));
    sea.cells = shoal_frame_memory(world, sizeof(cell) * SHELVES * CELLS_PER_SHELF);
    if (!sea.sightings || !sea.batches || !sea.cells)
        return;
    memset(sea.batches, 0, sea.batch_count * sizeof(shelf_starts));
    shoal_each(world, &(shoal_job_desc){
                          .run = move_lures,
                          .query = SHOAL_QUERY(SHOAL_READ(Lure), SHOAL_WRITE(shoal_translation)),
                          .data = &sea});

    shoal_job job = shoal_schedule(
        world,
        &(shoal_job_desc){.run = sight_fish, .query = fish, .data = &sea, .data_size = sizeof sea});
    job = shoal_schedule_for(world, SHELVES,
                             &(shoal_job_desc){.run = sum_shelf,
                                               .data = &sea,
                                               .data_size = sizeof sea,
                                               .batch_size = 1,
                                               .after = job});
    shoal_schedule(world, &(shoal_job_desc){.run = steer_fish,
                                            .query = SHOAL_QUERY(
                                                SHOAL_READ(School), SHOAL_WRITE(shoal_translation),
                                                SHOAL_WRITE(shoal_rotation), SHOAL_WRITE(Heading)),
                                            .data = &sea,
                                            .data_size = sizeof sea,
                                            .after = job});
}

static void hatch(shoal_batch *batch) {
    const Hatchery *hatchery = shoal_read(batch, Hatchery);
    shoal_vec3 centre = shoal_read(batch, shoal_translation)->value;
    shoal_commands *commands = shoal_batch_commands(batch);
    shoal_cmd_instantiate_many(commands, hatchery->prefab, hatchery->count);
    shoal_translation *places = shoal_cmd_column(commands, shoal_translation);
    Heading *headings = shoal_cmd_column(commands, Heading);
    for (uint32_t i = 0; places && headings && i < hatchery->count; i++) {
        headings[i].direction = at_length(random_within(batch, (shoal_vec3){1, 1, 1}), 1);
        places[i].value =
            plus(centre, times(headings[i].direction,
                               hatchery->radius * shoal_random_between(batch, 0.3F, 1)));
    }
    shoal_cmd_destroy(commands, *shoal_batch_entities(batch));
}

void add_boids_systems(shoal_world *world) {
    shoal_add_transforms(world);
    shoal_register(world, Lure);
    shoal_system_add(world,
                     &(shoal_system_desc){
                         .name = "Hatchery",
                         .group = SHOAL_INITIALIZATION,
                         .query = SHOAL_QUERY(SHOAL_READ(Hatchery), SHOAL_READ(shoal_translation)),
                         .job = hatch,
                         .batch_size = 1});
    shoal_system_add(
        world, &(shoal_system_desc){.name = "Boids",
                                    .query = SHOAL_QUERY(SHOAL_WITH(School), SHOAL_WITH(Heading)),
                                    .update = update_boids});
}

void populate_boids(shoal_world *world, uint32_t fish) {
    static const shoal_shape looks[] = {{SHOAL_CONE, {0.1F, 0.75F, 1, 1}},
                                        {SHOAL_CONE, {1, 0.42F, 0.08F, 1}}};
    for (uint32_t number = 0; number < 2; number++) {
        shoal_entity prefab =
            make_shape(world, looks[number], (shoal_vec3){0, 0, 0}, (shoal_vec3){0.3F, 1.1F, 0.3F});
        shoal_add_value(world, prefab, School, {number, 4, number ? 19.0F : 16.0F, 1.3F, 1, 1});
        shoal_add(world, prefab, shoal_prefab);
        for (uint32_t left = (fish + number) / 2, count; left; left -= count) {
            count = left < FISH_PER_HATCHERY ? left : FISH_PER_HATCHERY;
            shoal_entity hatchery = shoal_create(world);
            shoal_add_value(world, hatchery, Hatchery, {prefab, count, 36});
            shoal_add_value(world, hatchery, shoal_translation, {{number ? 30.0F : -30.0F, 0, 0}});
        }
        for (uint32_t i = 0; i < 2; i++) {
            shoal_entity lure = make_shape(world, (shoal_shape){SHOAL_SPHERE, {1, 1, 0.8F, 1}},
                                           (shoal_vec3){0, 0, 0}, (shoal_vec3){1.5F, 1.5F, 1.5F});
            shoal_add_value(world, lure, Lure,
                            {number,
                             {62, 22, 30},
                             {0.24F, 0.37F, 0.31F},
                             1.4F * (float)number + 3.1F * (float)i});
        }
    }
    make_camera(world, (shoal_vec3){0, 30, 125}, 0, -0.24F);
}
