#include "model/story.h"

#include "model/ledger.h"
#include "model/mirrors.h"
#include "model/readers.h"

/* There are few values, so that many writes change nothing or change something back. */
enum { VALUES = 4 };

/* Jobs. */

static void write_columns(shoal_batch *batch) {
    Health *health = shoal_write(batch, Health);
    Heat *heat = shoal_write(batch, Heat);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        uint32_t luck = shoal_random(batch) % 16;
        if (luck == 0)
            health[i].points = (int32_t)(shoal_random(batch) % VALUES);
        else if (luck == 1 && heat)
            heat[i].points = (int32_t)(shoal_random(batch) % VALUES);
        else if (luck == 2 && shoal_random(batch) % 2)
            shoal_cmd_remove(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], Marked);
        else if (luck == 2)
            shoal_cmd_add(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], Marked);
    }
}

static void flip_switches(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        if (shoal_random(batch) % 8 == 0)
            shoal_write_enabled(batch, Shield)[i] = shoal_random(batch) % 2;
}

static void write_by_lookup(shoal_batch *batch) {
    const stage *s = shoal_batch_data(batch);
    dice source = {.seed = shoal_random(batch)};
    Shield *shield = shoal_lookup_write(batch, someone(s, &source), Shield);
    if (shield)
        shield->strength = (int32_t)roll(&source, VALUES);
    Heat *heat = shoal_lookup_write(batch, someone(s, &source), Heat);
    if (heat)
        heat->points = (int32_t)roll(&source, VALUES);
    shoal_entity entity = someone(s, &source);
    bool on = roll(&source, 2);
    shoal_lookup_enable_at(batch, entity, roll(&source, 2) ? SHOAL_TYPE(Heat) : SHOAL_TYPE(Shield),
                           on, SHOAL_HERE);
}

static void brighten(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        if (blend(shoal_batch_entities(batch)[i].bits, shoal_batch_time(batch).frame) % 4 == 0)
            shoal_write(batch, Glow)[i].points ^= 1;
}

static const char *const WRITERS[] = {"Columns", "Switches", "Lookups", "Brighten", "Relink"};
enum { WRITER_COUNT = sizeof WRITERS / sizeof *WRITERS };

void add_cast(stage *s) {
    shoal_system_desc systems[] = {
        {.name = "Columns",
         .group = SHOAL_FIXED_STEP,
         .query = SHOAL_QUERY(SHOAL_WRITE(Health),
                              SHOAL_TERM(Heat, SHOAL_TERM_OPTIONAL | SHOAL_TERM_WRITE)),
         .job = write_columns},
        {.name = "Switches", .query = SHOAL_QUERY(SHOAL_TOGGLE(Shield)), .job = flip_switches},
        {.name = "Lookups",
         .query =
             SHOAL_QUERY(SHOAL_WITH(Marked), SHOAL_LOOKUP_WRITE(Shield), SHOAL_LOOKUP_WRITE(Heat)),
         .job = write_by_lookup,
         .serial = true},
        {.name = "Brighten",
         .query = SHOAL_QUERY(SHOAL_WRITE(Glow)),
         .job = brighten,
         .local = true}};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        systems[i].user = s;
        systems[i].batch_size = 16;
        add_system(s, systems[i]);
    }
    add_link_systems(s);
    add_mirrors(s);
    add_readers(s);
}

/* Calls. */

static const shoal_type *some_type(dice *source) {
    const shoal_type *types[] = {SHOAL_TYPE(Health), SHOAL_TYPE(Shield), SHOAL_TYPE(Heat),
                                 SHOAL_TYPE(Team), SHOAL_TYPE(Glow)};
    return types[roll(source, sizeof types / sizeof *types)];
}

static bool has_room(const stage *s) {
    return s->living_count < s->crowd + 8;
}

static shoal_status create_some(stage *s) {
    const shoal_type *types[] = {SHOAL_TYPE(Health), SHOAL_TYPE(Shield), SHOAL_TYPE(Heat), NULL};
    size_t count = s->living_count < s->crowd ? (s->crowd - s->living_count) / 3 + 1 : 1;
    types[1 + roll(&s->story, 3)] = NULL;
    return has_room(s) ? shoal_create_many(s->world, types, count, NULL) : SHOAL_OK;
}

static shoal_status change_value(stage *s, shoal_entity entity) {
    const shoal_type *type = some_type(&s->story);
    int32_t value = (int32_t)roll(&s->story, VALUES);
    switch (roll(&s->story, 8)) {
    case 0:
    case 1:
        return shoal_remove_at(s->world, &entity, 1, type, SHOAL_HERE);
    case 2:
        return shoal_set_at(s->world, entity, type, &value, 1, SHOAL_HERE);
    case 3:
        return shoal_enable_at(s->world, entity, value < 2 ? SHOAL_TYPE(Heat) : SHOAL_TYPE(Shield),
                               value % 2, SHOAL_HERE);
    case 4:
        if (shoal_has(s->world, entity, Health))
            shoal_edit(s->world, entity, Health)->points = value;
        return SHOAL_OK;
    default:
        return shoal_add_at(s->world, &entity, 1, type, &value, SHOAL_HERE);
    }
}

static shoal_status change_structure(stage *s, shoal_entity entity) {
    shoal_query marked = SHOAL_QUERY(SHOAL_WITH(Marked));
    shoal_query finished = SHOAL_QUERY(SHOAL_WITH(Socket), SHOAL_WITH(shoal_destroyed));
    switch (roll(&s->story, 16)) {
    case 0:
        return shoal_add(s->world, entity, shoal_prefab);
    case 1:
        return shoal_add(s->world, entity, shoal_disabled);
    case 2:
    case 3:
        return shoal_remove(s->world, entity, shoal_disabled);
    case 4:
    case 5:
        return shoal_add(s->world, entity, Socket);
    case 6:
        return shoal_remove_all(s->world, &finished, Socket);
    case 7:
        return shoal_add_all_at(s->world, &marked, some_type(&s->story), NULL, SHOAL_HERE);
    case 8:
        return shoal_remove_all_at(s->world, &marked, some_type(&s->story), SHOAL_HERE);
    case 9:
        return shoal_world_trim(s->world);
    case 10:
    case 11:
    case 12:
        return has_room(s) ? shoal_instantiate_many(s->world, entity, 1, NULL) : SHOAL_OK;
    default:
        return shoal_set_parent(s->world, entity, someone(s, &s->story));
    }
}

static shoal_status switch_some_system(stage *s) {
    uint32_t index = roll(&s->story, MIRROR_COUNT + READER_COUNT + WRITER_COUNT);
    const char *name = index < MIRROR_COUNT ? mirror_name(index)
                       : index < MIRROR_COUNT + READER_COUNT
                           ? reader_name(index - MIRROR_COUNT)
                           : WRITERS[index - MIRROR_COUNT - READER_COUNT];
    return shoal_system_enable(shoal_system_find(s->world, name), roll(&s->story, 3));
}

static shoal_status emit_some(stage *s, shoal_entity entity) {
    Hurt value = {entity, roll(&s->story, 2)};
    return emit(s, roll(&s->story, 2) ? SHOAL_TYPE(Hurt) : SHOAL_TYPE(Ping), value);
}

/* The other world has a reader, and an unread event that must stay behind. */
static shoal_status merge_some(stage *s) {
    stage other = {.slots = s->slots, .crowd = 9, .story.seed = roll(&s->story, 1 << 20)};
    if (!has_room(s))
        return SHOAL_OK;
    open_world(&other, (shoal_world_desc){.threads = 1});
    other.living = zeroed(other.slots, sizeof *other.living);
    other.ledger = open_ledger(&other);
    add_system(&other, (shoal_system_desc){.name = "LateReader",
                                           .query = SHOAL_QUERY(SHOAL_RECEIVES(Hurt))});
    create_some(&other);
    list_living(&other);
    for (size_t i = 0; i < other.living_count; i++) {
        write_some_link(&other, other.living[i]);
        write_some_name(&other, other.living[i]);
    }
    emit_some(&other, other.living[0]);
    shoal_status status = shoal_world_merge(s->world, other.world, NULL, 0);
    shoal_world_destroy(other.world);
    close_ledger(other.ledger);
    free(other.living);
    return status;
}

static shoal_status try_some_call(stage *s) {
    enum { CREATE, VALUE, STRUCTURE, LINK, NAME, DESTROY, PLAY, EMIT, SWITCH, MERGE, CALL_COUNT };
    static const uint32_t WEIGHTS[CALL_COUNT] = {8, 20, 14, 20, 8, 3, 3, 6, 6, 1};
    shoal_entity entity = someone(s, &s->story);
    switch (s->living_count ? roll_weighted(&s->story, WEIGHTS, CALL_COUNT) : CREATE) {
    case CREATE:
        return create_some(s);
    case VALUE:
        return change_value(s, entity);
    case STRUCTURE:
        return change_structure(s, entity);
    case LINK:
        return write_some_link(s, entity);
    case NAME:
        return write_some_name(s, entity);
    case DESTROY:
        return destroy_with_rules(s, entity);
    case PLAY:
        return play_with_rules(s);
    case EMIT:
        return emit_some(s, entity);
    case SWITCH:
        return switch_some_system(s);
    default:
        return merge_some(s);
    }
}

void make_some_call(stage *s) {
    dice before = s->story;
    if (try_some_call(s) == SHOAL_ERROR_OUT_OF_MEMORY) {
        s->story = before;
        try_some_call(s);
    }
    list_living(s);
}

shoal_status run_some_frame(stage *s) {
    static const double TICKS[] = {0, 0.5, 1, 1, 1, 3};
    if (has_room(s) && roll(&s->story, 2)) {
        shoal_commands *commands = shoal_barrier_commands(s->world, SHOAL_BEGIN_SIMULATION);
        shoal_cmd_instantiate(commands, someone(s, &s->story));
        if (!commands)
            return SHOAL_ERROR_OUT_OF_MEMORY;
    }
    shoal_status status = shoal_world_update(s->world, TICKS[roll(&s->story, 6)] / 60);
    if (shoal_world_interrupted(s->world))
        status = shoal_world_update(s->world, 0);
    settle_mirrors(s);
    if (s->watchful)
        check_readers(s);
    list_living(s);
    return status;
}

void open_stage(stage *s, shoal_world_desc desc) {
    s->slots = s->crowd + s->crowd / 8 + 128;
    s->living = zeroed(s->slots, sizeof *s->living);
    s->mirrors = open_mirrors(s);
    s->readers = open_readers(s);
    s->ledger = open_ledger(s);
    open_world(s, desc);
    add_cast(s);
    while (s->living_count < s->crowd) {
        dice before = s->story;
        if (create_some(s) != SHOAL_OK)
            s->story = before;
        list_living(s);
    }
}

void close_stage(stage *s) {
    shoal_world_destroy(s->world);
    close_mirrors(s->mirrors);
    close_readers(s->readers);
    close_ledger(s->ledger);
    free(s->living);
}
