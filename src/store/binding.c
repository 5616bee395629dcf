#include "store/binding.h"

#include "store/declaration.h"

#include <inttypes.h>

/* Room for a type's later clauses, and then their texts. It is used again while they fit. One that
 * is outgrown stays, since a caller may point into it; sizes double, so that is bounded. */
typedef struct sh_revision {
    struct sh_revision *outgrown;
    size_t bytes;
    shoal_clause clauses[];
} sh_revision;

void sh_free_revisions(sh_heap *heap, sh_revision *revision) {
    while (revision) {
        sh_revision *outgrown = revision->outgrown;
        sh_release(heap, revision, revision->bytes);
        revision = outgrown;
    }
}

static bool reserve_revision(sh_heap *heap, sh_type *type, size_t bytes) {
    if (type->revision && type->revision->bytes >= bytes)
        return true;
    sh_revision *revision = sh_allocate(heap, 2 * bytes);
    if (!revision)
        return false;
    revision->outgrown = type->revision;
    revision->bytes = 2 * bytes;
    type->revision = revision;
    return true;
}

static size_t text_bytes(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const char *append_text(char **end, const char *text) {
    if (!text)
        return NULL;
    const char *copy = memcpy(*end, text, text_bytes(text));
    *end += text_bytes(text);
    return copy;
}

/* Migration tells fields apart by the address of their names. */
static const char *own_field_name(const sh_type *type, const char *name) {
    for (uint32_t i = 0; i < type->info.field_count; i++)
        if (strcmp(type->info.fields[i]->name, name) == 0)
            return type->info.fields[i]->name;
    return NULL;
}

/* The texts are not interned, since each reload may bring new ones. */
static bool adopt_clauses(sh_heap *heap, sh_type *type, const shoal_type *declared) {
    size_t count = (size_t)(sh_last_clause(declared) - declared->clauses);
    size_t bytes = sizeof(sh_revision) + (count + 1) * sizeof(shoal_clause);
    for (size_t i = 0; i < count; i++)
        bytes += text_bytes(declared->clauses[i].text) + text_bytes(declared->clauses[i].choices);
    if (!reserve_revision(heap, type, bytes))
        return false;
    shoal_clause *clauses = type->revision->clauses;
    char *texts = (char *)(clauses + count + 1);
    for (size_t i = 0; i < count; i++) {
        const shoal_clause *given = &declared->clauses[i];
        clauses[i] = *given;
        clauses[i].text = sh_clause_is_field(given) ? own_field_name(type, given->text)
                                                    : append_text(&texts, given->text);
        clauses[i].choices = append_text(&texts, given->choices);
    }
    clauses[count] = (shoal_clause){.offset = SH_COPY_MARK};
    type->declaration.clauses = clauses;
    sh_write_defaults(declared, type->default_value);
    return true;
}

static bool warn_of_other_defaults(sh_heap *heap, sh_reporter *reporter, sh_origin origin,
                                   const sh_type *type, const shoal_type *declared) {
    if (!type->size)
        return true;
    char *value = sh_allocate(heap, type->size);
    if (!value)
        return false;
    sh_write_defaults(declared, value);
    bool same = sh_values_equal(type, value, type->default_value);
    sh_release(heap, value, type->size);
    if (!same)
        sh_report(
            reporter, (sh_problem){SHOAL_WARNING_IGNORED, origin, .type = type->name},
            "ignored these defaults for %s, since a declaration with others is in use; declare it "
            "once, in a header, and rebuild all that includes it",
            type->name);
    return true;
}

/* A type that is not saved loses nothing by a hidden member, unless it is shared. */
static bool warn_of_hidden_member(sh_heap *heap, sh_reporter *reporter, sh_origin origin,
                                  sh_type *type, const shoal_type *declared) {
    bool harmless = !sh_is_saved(type) && !sh_is_shared(type);
    if (harmless || type->hides_member || !sh_has_probe(declared) ||
        !memchr(type->mask, 0, type->size))
        return true;
    unsigned char *room = sh_allocate(heap, type->size);
    if (!room)
        return false;
    uint32_t offset = sh_find_hidden_member(declared, room);
    sh_release(heap, room, type->size);
    type->hides_member = offset < type->size;
    if (type->hides_member)
        sh_report(reporter, (sh_problem){SHOAL_WARNING_IGNORED, origin, .type = type->name},
                  "component %s does not describe its member at byte %" PRIu32 ", so %s",
                  type->name, offset,
                  sh_is_shared(type)
                      ? "it always reads as zero; describe it"
                      : "saves and hashes leave it out; describe it, or name it in SHOAL_IGNORED");
    return true;
}

/* Two equal declarations may list their fields in different orders. */
static bool adopt_notes(sh_types *types, sh_type *type, const sh_flat_declaration *flat) {
    for (shoal_field *field = type->fields; field < type->fields + type->info.field_count;
         field++) {
        shoal_field noted = {.help = NULL};
        for (size_t i = 0; i < flat->field_count; i++)
            if (flat->notes[i].offset == field->offset)
                noted = flat->notes[i];
        if (!sh_keep(types->heap, &types->strings, &noted.help))
            return false;
        field->help = noted.help;
        field->has_range = noted.has_range;
        field->least = noted.least;
        field->most = noted.most;
    }
    return true;
}

bool sh_bind_type(sh_types *types, sh_reporter *reporter, sh_origin origin, sh_type *type,
                  const sh_flat_declaration *flat) {
    const shoal_type *declared = &flat->type;
    sh_heap *heap = types->heap;
    if (!warn_of_hidden_member(heap, reporter, origin, type, declared))
        return false;
    bool same = sh_same_clauses(declared, &type->declaration);
    if (type->bound)
        return same || warn_of_other_defaults(heap, reporter, origin, type, declared);
    if (!same && types->scheduler)
        sh_job_wait_all(types->scheduler); /* One that grows a buffer reads the default. */
    type->bound = adopt_notes(types, type, flat) && (same || adopt_clauses(heap, type, declared));
    return type->bound;
}
