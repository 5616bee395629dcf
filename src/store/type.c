#include "store/type.h"

#include "shoal/entity.h"
#include "store/binding.h"
#include "store/declaration.h"
#include "store/flatten.h"

/* A type and its parts share one block. */
typedef struct type_parts {
    size_t clause_count, field_count, reference_count, choice_count, choice_bytes;
    shoal_clause *clauses;
    shoal_field *fields;
    const shoal_field **field_list;
    sh_reference *references;
    const char **choices;
    char *choice_text, *default_value, *initial;
    unsigned char *mask;
} type_parts;

static type_parts count_parts(const shoal_type *declared) {
    type_parts parts = {.clause_count = 1, .field_count = 1};
    for (const shoal_clause *clause = declared->clauses; clause->kind; clause++) {
        parts.clause_count++;
        parts.field_count += sh_clause_is_field(clause);
        if (sh_family_of(clause->kind) == SH_REFERENCE)
            parts.reference_count += clause->size / sizeof(shoal_entity);
        if (clause->kind == SHOAL_FIELD_ENUM) {
            parts.choice_bytes += strlen(clause->choices) + 1;
            parts.choice_count += strlen(clause->choices) / 2 + 2;
        }
    }
    return parts;
}

static void *carve(char *block, size_t *used, size_t size) {
    size_t start = *used;
    *used = sh_align_up(start + size, SHOAL_MAX_ALIGNMENT);
    return block ? block + start : NULL;
}

/* With a null block this only measures. */
static size_t place_parts(type_parts *parts, char *block, const sh_type *type) {
    size_t used = 0;
    carve(block, &used, sizeof *type);
    parts->clauses = carve(block, &used, parts->clause_count * sizeof(shoal_clause));
    parts->fields = carve(block, &used, parts->field_count * sizeof(shoal_field));
    parts->field_list = carve(block, &used, parts->field_count * sizeof(void *));
    parts->references = carve(block, &used, parts->reference_count * sizeof(sh_reference));
    parts->choices = carve(block, &used, parts->choice_count * sizeof(char *));
    parts->choice_text = carve(block, &used, parts->choice_bytes);
    parts->default_value = carve(block, &used, type->size);
    parts->mask = carve(block, &used, type->size);
    parts->initial =
        type->traits & SH_HAS_BLOCKS ? carve(block, &used, type->stride) : parts->default_value;
    return used;
}

static sh_type shape_of(const shoal_type *declared) {
    sh_type type = {
        .kinds = sh_declaration_kinds(declared),
        .size = declared->size,
        .alignment = declared->alignment,
        .name_hash = sh_hash_text(declared->name),
        .fingerprint = sh_declaration_fingerprint(declared),
        .declaration = *declared,
    };
    type.traits = type.kinds & SHOAL_KIND_CLEANUP ? SH_HAS_CLEANUP : 0;
    if (sh_is_buffer(&type))
        sh_shape_buffer(&type);
    else if (sh_is_owned(&type))
        sh_shape_owned(&type);
    else
        sh_shape_flat(&type);
    return type;
}

static const char *const *split_choices(type_parts *parts, const char *choices) {
    const char **first = parts->choices;
    for (bool in_word = false; *choices; choices++, parts->choice_text++) {
        if (*choices != ' ' && !in_word)
            *parts->choices++ = parts->choice_text;
        in_word = *choices != ' ';
        if (in_word)
            *parts->choice_text = *choices;
    }
    parts->choices++;
    parts->choice_text++;
    return first;
}

static void add_field(sh_type *type, type_parts *parts, const shoal_clause *clause) {
    shoal_field *field = &parts->fields[type->info.field_count];
    parts->field_list[type->info.field_count++] = field;
    uint32_t element_size = sh_clause_element_size(clause);
    *field = (shoal_field){.name = clause->text,
                           .kind = clause->kind,
                           .offset = clause->offset,
                           .element_size = element_size,
                           .count = clause->size / element_size};
    memset(parts->mask + clause->offset, 0xFF, clause->size);
    if (field->kind == SHOAL_FIELD_ENUM)
        field->choices = split_choices(parts, clause->choices);
    bool is_link = field->kind == SHOAL_FIELD_ENTITY && clause[1].kind == SHOAL_CLAUSE_LINK;
    uint8_t rule = is_link ? (uint8_t)clause[1].offset : 0;
    if (sh_family_of(field->kind) == SH_REFERENCE)
        for (uint32_t i = 0; i < field->count; i++)
            parts->references[type->reference_count++] = (sh_reference){
                field->offset + i * element_size, field->kind == SHOAL_FIELD_ENTITY, rule};
    type->link_count += rule ? field->count : 0;
}

static void digest_clauses(sh_type *type, type_parts *parts) {
    bool text = false;
    for (const shoal_clause *clause = parts->clauses; clause->kind; clause++) {
        if (sh_clause_is_field(clause))
            add_field(type, parts, clause);
        text |= clause->kind == SHOAL_FIELD_TEXT;
    }
    if (sh_declaration_is_opaque(&type->declaration))
        add_field(type, parts, &(shoal_clause){SHOAL_FIELD_U8, 0, type->size, "bytes", NULL, {0}});
    sh_write_defaults(&type->declaration, parts->default_value);
    type->dense = !text && !memchr(parts->mask, 0, type->size);
}

static sh_type *copy_type(sh_types *types, const shoal_type *declared) {
    sh_type shape = shape_of(declared);
    type_parts parts = count_parts(declared);
    shape.bytes = place_parts(&parts, NULL, &shape);
    sh_type *type = sh_allocate_zeroed(types->heap, shape.bytes);
    if (!type)
        return NULL;
    *type = shape;
    place_parts(&parts, (char *)type, type);

    bool kept = sh_keep(types->heap, &types->strings, &type->declaration.name);
    for (size_t i = 0; i + 1 < parts.clause_count && kept; i++) {
        parts.clauses[i] = declared->clauses[i];
        kept = sh_keep(types->heap, &types->strings, &parts.clauses[i].text) &&
               sh_keep(types->heap, &types->strings, &parts.clauses[i].choices);
    }
    if (!kept) {
        sh_release(types->heap, type, type->bytes);
        return NULL;
    }
    parts.clauses[parts.clause_count - 1].offset = SH_COPY_MARK;
    type->declaration.clauses = parts.clauses;
    type->default_value = parts.default_value;
    type->fields = parts.fields;
    type->name = type->declaration.name;
    type->info = (shoal_type_info){&type->declaration, type->kinds, 0, parts.field_list,
                                   parts.default_value};
    type->references = parts.references;
    type->initial = parts.initial;
    type->mask = parts.mask;
    digest_clauses(type, &parts);
    return type;
}

static sh_type *add_type(sh_types *types, const shoal_type *declared) {
    sh_type *type = copy_type(types, declared);
    if (!type)
        return NULL;
    type->id = (uint32_t)types->all.count;
    if (!sh_reserve(types->heap, types->all, types->all.count + 1) ||
        !sh_reserve(types->heap, types->linking, types->linking.count + (type->link_count > 0)) ||
        !sh_map_add(types->heap, &types->by_name, type->name_hash, type->id)) {
        sh_release(types->heap, type, type->bytes);
        return NULL;
    }
    if (type->link_count)
        types->linking.items[types->linking.count++] = type;
    return types->all.items[types->all.count++] = type;
}

bool sh_types_init(sh_types *types, sh_heap *heap) {
    const struct {
        const shoal_type *declared;
        uint32_t trait;
    } built_in[SH_BUILT_IN_TYPES] = {
        [SH_PARENT] = {SHOAL_TYPE(shoal_parent), SH_HAS_PARENT},
        [SH_PREFAB] = {SHOAL_TYPE(shoal_prefab), SH_HAS_PREFAB},
        [SH_DISABLED] = {SHOAL_TYPE(shoal_disabled), SH_HAS_DISABLED},
        [SH_DESTROYED] = {SHOAL_TYPE(shoal_destroyed), SH_HAS_DESTROYED},
    };
    *types = (sh_types){.heap = heap};
    for (size_t id = 0; id < SH_BUILT_IN_TYPES; id++) {
        sh_type *type = add_type(types, built_in[id].declared);
        if (!type)
            return false;
        type->traits |= built_in[id].trait;
    }
    return true;
}

void sh_types_finish(sh_types *types) {
    sh_for (sh_type *, type, types->all) {
        sh_free_revisions(types->heap, (*type)->revision);
        sh_array_free(types->heap, (*type)->archetypes);
        sh_release(types->heap, *type, (*type)->bytes);
    }
    sh_array_free(types->heap, types->all);
    sh_array_free(types->heap, types->linking);
    sh_map_free(types->heap, &types->by_name);
    sh_map_free(types->heap, &types->by_address);
    sh_strings_free(types->heap, &types->strings);
}

void sh_types_unbind(sh_types *types) {
    sh_map_clear(&types->by_address);
    sh_for (sh_type *, type, types->all)
        (*type)->bound = false;
}

sh_type *sh_type_named(const sh_types *types, const char *name) {
    uint64_t hash = sh_hash_text(name);
    for (uint32_t probe = 0, id; (id = sh_map_next(&types->by_name, hash, &probe)) != SH_ABSENT;)
        if (strcmp(types->all.items[id]->name, name) == 0)
            return types->all.items[id];
    return NULL;
}

static shoal_status refuse_declaration(sh_reporter *reporter, sh_problem problem,
                                       const shoal_type *declared, const char *fault,
                                       const char *member) {
    return sh_report(reporter, problem, "component %.127s %s%s%.127s",
                     declared->name ? declared->name : "", fault, member ? ": " : "",
                     member ? member : "");
}

static shoal_status check_soundness(sh_reporter *reporter, sh_origin origin,
                                    const shoal_type *declared) {
    sh_problem problem = {.code = SHOAL_ERROR_ARGUMENT, .origin = origin};
    if (!declared)
        return sh_report(reporter, problem, "the component type is null");
    const char *member, *fault = sh_declaration_fault(declared, &member, &problem.code);
    return fault ? refuse_declaration(reporter, problem, declared, fault, member) : SHOAL_OK;
}

static shoal_status refuse_layout(sh_reporter *reporter, sh_origin origin, const sh_type *known) {
    return sh_report(reporter, (sh_problem){SHOAL_ERROR_TYPE_CONFLICT, origin, .type = known->name},
                     "this world already knows %s with another layout; rename one of them",
                     known->name);
}

static shoal_status lack_memory_for_type(sh_reporter *reporter, sh_origin origin) {
    return sh_report_shortage(reporter, SHOAL_ERROR_OUT_OF_MEMORY, origin, "adding a type");
}

static shoal_status find_or_add_type(sh_types *types, sh_reporter *reporter, sh_origin origin,
                                     const shoal_type *declared, sh_type **type) {
    sh_type *known = sh_type_named(types, declared->name);
    if (known && known->fingerprint != sh_declaration_fingerprint(declared))
        return refuse_layout(reporter, origin, known);
    if (!known && types->all.count == SHOAL_MAX_TYPES)
        return sh_report(reporter, (sh_problem){.code = SHOAL_ERROR_LIMIT, .origin = origin},
                         "%s is one type more than SHOAL_MAX_TYPES", declared->name);
    *type = known ? known : add_type(types, declared);
    return *type ? SHOAL_OK : lack_memory_for_type(reporter, origin);
}

shoal_status sh_type_learn(sh_types *types, sh_reporter *reporter, sh_origin origin,
                           const shoal_type *declared, sh_type **type) {
    *type = NULL;
    SH_TRY(check_soundness(reporter, origin, declared));
    return find_or_add_type(types, reporter, origin, declared, type);
}

static shoal_status accept_from_program(sh_types *types, sh_reporter *reporter, sh_origin origin,
                                        const sh_flat_declaration *flat, sh_type **type) {
    const shoal_type *declared = &flat->type;
    const char *ignored = sh_ignored_in_shared(declared);
    if (ignored)
        return sh_report(
            reporter, (sh_problem){.code = SHOAL_ERROR_BAD_TYPE, .origin = origin},
            "component %s is shared, so its SHOAL_IGNORED member %s would be lost; describe "
            "it as a number such as an id, or move it to a component that is not shared",
            declared->name, ignored);
    sh_type *found = NULL;
    SH_TRY(find_or_add_type(types, reporter, origin, declared, &found));
    /* The fingerprint does not tell opaque bytes from members that are all ignored. */
    if (sh_declaration_is_opaque(declared) != sh_declaration_is_opaque(&found->declaration))
        return refuse_layout(reporter, origin, found);
    if (!sh_bind_type(types, reporter, origin, found, flat))
        return lack_memory_for_type(reporter, origin);
    *type = found;
    return SHOAL_OK;
}

static shoal_status accept_flat(sh_types *types, sh_reporter *reporter, sh_origin origin,
                                const sh_flat_declaration *flat, sh_type **type) {
    SH_TRY(check_soundness(reporter, origin, &flat->type));
    return sh_last_clause(&flat->type)->offset == SH_COPY_MARK
               ? find_or_add_type(types, reporter, origin, &flat->type, type)
               : accept_from_program(types, reporter, origin, flat, type);
}

shoal_status sh_type_register(sh_types *types, sh_reporter *reporter, sh_origin origin,
                              const shoal_type *declared, sh_type **type) {
    *type = sh_type_seen(types, declared);
    if (*type)
        return SHOAL_OK;
    if (!declared)
        return check_soundness(reporter, origin, declared);
    sh_flat_declaration flat;
    shoal_status status = sh_flatten(types->heap, declared, &flat);
    if (status == SHOAL_ERROR_OUT_OF_MEMORY)
        lack_memory_for_type(reporter, origin);
    else if (status)
        refuse_declaration(reporter, (sh_problem){.code = status, .origin = origin}, declared,
                           flat.fault, flat.member);
    else
        status = accept_flat(types, reporter, origin, &flat, type);
    sh_flat_declaration_finish(types->heap, &flat);
    SH_TRY(status);
    /* This is only a cache: without memory for it, the next use goes by name again. */
    (void)sh_map_add(types->heap, &types->by_address, (uintptr_t)declared, (*type)->id);
    return SHOAL_OK;
}
