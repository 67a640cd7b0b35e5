/* Gradescope's "Export Submissions", in which only a YAML file says whose each folder is. */
#include <yaml.h>

#include "base/limits.h"
#include "base/text.h"
#include "lms/moment.h"
#include "lms/platform.h"

#include "result/messages/roster.def"

#define METADATA "submission_metadata.yml"

extern const struct platform gradescope_platform;

/* How deep in the file a key lies: submission_7: {:submitters: [{:name: ...}]}. */
enum { SUBMISSION = 1, FIELD, SUBMITTERS, SUBMITTER_FIELD };

/* The file also holds every attempt's results, so it is read as events and not as a tree. */
struct reader {
	struct arena *arena;
	entries *all;
	struct name_index index; /* of the entries */
	struct entry *entry;     /* the one being read about; NULL if the download lacks it */
	int depth;
	struct {
		bool is_map, at_value;
		const char *key;
	} levels[SUBMITTER_FIELD + 1];
	size_t submissions;
};

static bool gradescope_read_name(struct arena *arena, struct entry *entry)
{
	(void)arena;
	entry->role = ENTRY_RECORD;
	return strcmp(entry->name, METADATA) == 0;
}

/* Ruby writes its keys with a colon before them. */
static bool is_under(const struct reader *reader, int depth, const char *key)
{
	const char *found = reader->levels[depth].key;
	return found && strcmp(found + (*found == ':'), key) == 0;
}

static void begin_submission(struct reader *reader, const char *name)
{
	size_t found;
	reader->entry = NULL;
	if (name_index_find(&reader->index, name, &found) != MATCH_ONE)
		return;
	struct entry *entry = reader->entry = &reader->all->items[found];
	*entry = (struct entry){entry->file, entry->name, &gradescope_platform,
	                        .own_name = entry->name};
	reader->submissions++;
}

static void take_value(struct reader *reader, const yaml_event_t *event)
{
	struct entry *entry = reader->entry;
	const char *value = (const char *)event->data.scalar.value;
	if (!entry || !*value ||
	    (event->data.scalar.plain_implicit && sheet_is_one_of(value, "null")))
		return;
	if (reader->depth == FIELD && is_under(reader, FIELD, "created_at"))
		entry->timing.handed_in = moment_read(value);
	if (reader->depth != SUBMITTER_FIELD || !is_under(reader, FIELD, "submitters") ||
	    !entry->owners.count)
		return;
	struct owner *owner = &entry->owners.items[entry->owners.count - 1];
	const char *copy = text_compose(reader->arena, text_trim(span_of(value)));
	if (is_under(reader, SUBMITTER_FIELD, "name"))
		owner->name = copy;
	else if (is_under(reader, SUBMITTER_FIELD, "sid"))
		owner->id = copy;
	else if (is_under(reader, SUBMITTER_FIELD, "email"))
		owner->email = copy;
}

/* Any node that begins: a scalar, an alias, a list or a map. */
static void take_node(struct reader *reader, const yaml_event_t *event)
{
	int depth = reader->depth;
	if (depth > SUBMITTER_FIELD || !reader->levels[depth].is_map)
		return;
	bool is_value = reader->levels[depth].at_value,
	     is_scalar = event->type == YAML_SCALAR_EVENT;
	reader->levels[depth].at_value = !is_value;
	if (is_value) {
		if (is_scalar)
			take_value(reader, event);
		return;
	}
	reader->levels[depth].key =
		is_scalar ? arena_text(reader->arena, (const char *)event->data.scalar.value) : "";
	if (depth == SUBMISSION)
		begin_submission(reader, reader->levels[depth].key);
}

static void take_event(struct reader *reader, const yaml_event_t *event)
{
	bool is_map = event->type == YAML_MAPPING_START_EVENT;
	bool opens = is_map || event->type == YAML_SEQUENCE_START_EVENT;
	if (opens || event->type == YAML_SCALAR_EVENT || event->type == YAML_ALIAS_EVENT)
		take_node(reader, event);
	reader->depth -=
		event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT;
	if (!opens || ++reader->depth > SUBMITTER_FIELD)
		return;
	memset(&reader->levels[reader->depth], 0, sizeof(*reader->levels));
	reader->levels[reader->depth].is_map = is_map;
	if (reader->entry && reader->depth == SUBMITTER_FIELD &&
	    is_under(reader, FIELD, "submitters"))
		entry_add_owner(reader->arena, reader->entry, (struct owner){reader->entry->name});
}

static bool read_metadata(struct reader *reader, struct span text, struct message *why)
{
	yaml_parser_t parser;
	yaml_event_t event;
	bool ended = false;
	if (!yaml_parser_initialize(&parser))
		die("out of memory");
	yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
	while (!ended && reader->depth <= LIMIT_JSON_DEPTH && yaml_parser_parse(&parser, &event)) {
		ended = event.type == YAML_STREAM_END_EVENT;
		take_event(reader, &event);
		yaml_event_delete(&event);
	}
	if (!ended)
		*why = MESSAGE(METADATA_DAMAGED, METADATA, PLAIN(parser.mark.line + 1),
		               parser.problem ? parser.problem : "nested too deeply");
	yaml_parser_delete(&parser);
	return ended && (reader->submissions || FAIL(why, METADATA_UNRELATED, METADATA));
}

/* An account is its address. Its student id may be missing, or be another's too, such as "N/A". */
static void choose_ids(struct arena *arena, entries *all)
{
	VEC(struct owner *) owners = {0};
	struct name_index accounts = {.of_ids = true}, ids = {.of_ids = true};
	EACH (entry, *all)
		EACH (owner, entry->owners)
			if (entry->platform == &gradescope_platform && owner->email) {
				name_index_add(arena, &accounts, owner->email, owners.count);
				*VEC_PUSH(arena, &owners) = owner;
			}
	name_index_sort(&accounts);
	size_t account = 0;
	EACH (owner, owners)
		if ((*owner)->id &&
		    name_index_find(&accounts, (*owner)->email, &account) != MATCH_NONE)
			name_index_add(arena, &ids, (*owner)->id, account);
	name_index_sort(&ids);
	EACH (owner, owners)
		if (!(*owner)->id || name_index_find(&ids, (*owner)->id, &account) != MATCH_ONE)
			(*owner)->id = (*owner)->email;
}

static bool gradescope_read_download(struct arena *arena, entries *all, const struct roster *roster,
                                     struct message *why)
{
	(void)roster;
	struct reader reader = {arena, all, {.of_ids = true}};
	struct span text = span_of("");
	EACH (entry, *all)
		if (entry->platform == &gradescope_platform)
			text = entry->text;
		else if (entry->platform)
			name_index_add(arena, &reader.index, entry->name,
			               (size_t)(entry - all->items));
	name_index_sort(&reader.index);
	if (!read_metadata(&reader, text, why))
		return false;
	choose_ids(arena, all);
	EACH (entry, *all) {
		if (entry->platform != &gradescope_platform || entry->role != ENTRY_WORK)
			continue;
		if (entry->owners.count > 1)
			entry->group = entry->group_id = entry->name;
		if (!entry->owners.count)
			platform_read_as_plain(arena, entry);
	}
	return true;
}

const struct platform gradescope_platform = {
	.read_name = gradescope_read_name,
	.read_download = gradescope_read_download,
	.uses_school_ids = true,
	.makes_folders = true,
};
