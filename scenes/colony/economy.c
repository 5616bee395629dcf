/* Workers carry crystal to their base, which turns it into units. */
#include "rules.h"

enum { LOAD = 10, DIGGING = 90, TRAINING = 75 };

static void train(shoal_batch *batch) {
    Base *bases = shoal_write(batch, Base);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        Base *base = &bases[i];
        /* This trickle lets a colony that has lost its workers start again. */
        base->stock += shoal_batch_time(batch).tick % (SECOND / 2) == 0;
        base->wait -= base->wait > 0;
        shoal_entity prefab = base->prefabs[base->training % UNIT_KINDS];
        const Unit *unit = shoal_lookup(batch, prefab, Unit);
        if (!unit || base->wait || base->stock < unit->cost)
            continue;
        base->stock -= unit->cost;
        base->wait = TRAINING;
        shoal_entity recruit = shoal_cmd_instantiate(commands, prefab);
        if (base->training != WORKER)
            shoal_cmd_set(commands, recruit, Member, {base->squads[base->squad % SQUADS]});
    }
}

static shoal_entity nearest_crystal(shoal_batch *batch, shoal_vec3 place) {
    shoal_hit hit = {0};
    shoal_spatial_nearest(shoal_batch_data(batch), place, INFINITY, &hit, 1,
                          &(shoal_spatial_filter){.skip_teams = ~(1U << NEUTRAL)});
    return hit.entity;
}

static void dig(shoal_batch *batch, Worker *worker) {
    Crystal *crystal = shoal_lookup_write(batch, worker->crystal, Crystal);
    if (!crystal || !crystal->left || ++worker->dug < DIGGING)
        return;
    worker->dug = 0;
    worker->load = crystal->left < LOAD ? crystal->left : LOAD;
    crystal->left -= worker->load;
    if (!crystal->left)
        shoal_cmd_destroy(shoal_batch_commands(batch), worker->crystal);
}

static void unload(shoal_batch *batch, Worker *worker) {
    Base *base = shoal_lookup_write(batch, worker->home, Base);
    if (base)
        base->stock += worker->load;
    worker->load = 0;
}

/* Workers write to the crystals and bases that they share, so this job is serial. */
static void gather(shoal_batch *batch) {
    Worker *workers = shoal_write(batch, Worker);
    Unit *units = shoal_write(batch, Unit);
    const shoal_translation *places = shoal_read(batch, shoal_translation);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        Worker *worker = &workers[i];
        if (shoal_is_null(worker->crystal))
            worker->crystal = nearest_crystal(batch, places[i].value);
        bool homeward = worker->load || shoal_is_null(worker->crystal);
        units[i].goal = look_up_place(batch, homeward ? worker->home : worker->crystal);
        if (!within(places[i].value, units[i].goal, 2))
            continue;
        units[i].goal = places[i].value;
        if (homeward)
            unload(batch, worker);
        else
            dig(batch, worker);
    }
}

/* A reaction, which runs only for the crystals that are new or have been dug. */
static void size_crystals(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        float width = 0.8F + sqrtf((float)shoal_read(batch, Crystal)[i].left) / 16;
        shoal_cmd_set(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], shoal_scale,
                      {{1.5F * width, 2.5F * width, 1.5F * width}});
    }
}

void add_colony_economy(shoal_world *world, shoal_spatial *index) {
    shoal_system_desc systems[] = {
        {.name = "Train",
         .job = train,
         .query = SHOAL_QUERY(SHOAL_WRITE(Base), SHOAL_LOOKUP(Unit))},
        {.name = "Gather",
         .job = gather,
         .user = index,
         .serial = true,
         .query = SHOAL_QUERY(SHOAL_WRITE(Worker), SHOAL_WRITE(Unit), SHOAL_READ(shoal_translation),
                              SHOAL_LOOKUP(shoal_translation), SHOAL_LOOKUP_WRITE(Crystal),
                              SHOAL_LOOKUP_WRITE(Base), SHOAL_LOOKUP(Nearby))},
        {.name = "SizeCrystals",
         .entered = size_crystals,
         .modified = size_crystals,
         .query = SHOAL_QUERY(SHOAL_READ(Crystal))},
    };
    add_to_colony(world, systems, sizeof systems / sizeof *systems);
}
