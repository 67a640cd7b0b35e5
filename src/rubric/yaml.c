#include "rubric/yaml.h"

#include <assert.h>
#include <ctype.h>
#include <yaml.h>

#include "base/limits.h"
#include "base/text.h"

#include "result/messages/rubric.def"

struct reader {
	struct arena *arena;
	const char *file;
	struct span text;
	yaml_parser_t parser;
	yaml_event_t event; /* the current one */
	size_t line;
	struct message *why;
};

static void shift_lines(struct yaml *node, size_t lines)
{
	node->line += lines;
	EACH (child, node->children)
		shift_lines(child, lines);
}

static struct yaml *read_unread(struct yaml *member)
{
	if (!member->unread.size)
		return member;
	struct yaml *map = yaml_read(member->arena, member->unread,
	                             &(struct yaml){.file = member->file}, &(struct message){0});
	assert(map && map->children.count == 1);
	shift_lines(map, member->line - 1);
	*member = map->children.items[0];
	return member;
}

struct yaml *yaml_outline(struct arena *arena, struct span text, const char *file)
{
	struct yaml *root = ARENA_NEW(arena, struct yaml);
	struct yaml *section = NULL;
	struct yaml *open = NULL; /* the member to which further lines belong */
	*root = (struct yaml){YAML_MAP, .file = file, .line = 1};
	for (size_t number = 1; text.size; number++) {
		struct span line = span_cut(&text, '\n');
		size_t indent = span_starts(line, "  ") ? 2 : 0;
		if (line.size > indent && isalnum((unsigned char)line.data[indent]) &&
		    (!indent || section)) {
			struct span rest = span_after(line, indent);
			struct yaml *map = indent ? section : root;
			open = VEC_PUSH(arena, &map->children);
			*open = (struct yaml){.key = arena_span(arena, span_cut(&rest, ':')),
			                      .file = file,
			                      .line = number,
			                      .unread = line,
			                      .arena = arena};
			if (!indent)
				section = rest.size ? NULL : open;
			if (section == open)
				*section = (struct yaml){YAML_MAP, .key = open->key, .file = file,
				                         .line = number};
		}
		if (open && open != section)
			open->unread = span_between(open->unread.data, text.data);
	}
	return root;
}

struct yaml *yaml_find(const struct yaml *map, const char *key)
{
	EACH (child, map->children)
		if (child->key && strcmp(child->key, key) == 0)
			return read_unread(child);
	return NULL;
}

bool yaml_take(struct yaml *map, const char *key, struct yaml *taken)
{
	struct yaml *child = yaml_find(map, key);
	if (!child)
		return false;
	if (taken)
		*taken = *child;
	const struct yaml *last = &map->children.items[--map->children.count];
	memmove(child, child + 1, (size_t)(last - child) * sizeof(*child));
	return true;
}

struct yaml *yaml_put(struct arena *arena, struct yaml *map, struct yaml child)
{
	struct yaml *place = yaml_find(map, child.key);
	if (!place)
		place = VEC_PUSH(arena, &map->children);
	*place = child;
	return place;
}

struct yaml yaml_copy(struct arena *arena, const struct yaml *node)
{
	struct yaml copy = *node;
	copy.children = (__typeof__(copy.children)){0};
	EACH (child, node->children)
		*VEC_PUSH(arena, &copy.children) = yaml_copy(arena, read_unread(child));
	return copy;
}

struct yaml yaml_key(const struct yaml *member)
{
	return (struct yaml){.file = member->file, .line = member->line, .text = member->key};
}

struct message yaml_blame(const struct yaml *node, const struct message *fault)
{
	struct message blamed = *fault;
	struct buffer place = {0};
	text_visible(&place, span_of(node->file), sizeof(blamed.place) - NUMBER_SIZE);
	if (node->line)
		buffer_printf(&place, ":%zu", node->line);
	memcpy(blamed.place, buffer_text(&place), place.size + 1);
	buffer_free(&place);
	return blamed;
}

static bool advance(struct reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;
	yaml_event_delete(&reader->event);
	if (yaml_parser_parse(&reader->parser, &reader->event)) {
		reader->line = reader->event.start_mark.line + 1;
		return true;
	}
	reader->line = parser->error == YAML_READER_ERROR
	                       ? text_line_at(reader->text, parser->problem_offset)
	                       : parser->problem_mark.line + 1;
	return FAIL(reader->why, YAML_SYNTAX, parser->problem ? parser->problem : "");
}

static bool is_plain(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return !event->data.scalar.tag;
	if (event->type == YAML_SEQUENCE_START_EVENT)
		return !event->data.sequence_start.tag;
	return event->type == YAML_MAPPING_START_EVENT && !event->data.mapping_start.tag;
}

static const char *scalar(struct reader *reader)
{
	return arena_text(reader->arena, (const char *)reader->event.data.scalar.value);
}

static bool read_node(struct reader *reader, struct yaml *node, int depth);

static bool read_member(struct reader *reader, struct yaml *map, int depth)
{
	if (reader->event.type != YAML_SCALAR_EVENT)
		return FAIL(reader->why, YAML_NOT_PLAIN);
	if (map->children.count == LIMIT_YAML_KEYS)
		return FAIL(reader->why, YAML_TOO_LARGE, PLAIN(LIMIT_YAML_DEPTH),
		            PLAIN(LIMIT_YAML_KEYS));
	const char *key = scalar(reader);
	const struct yaml *twin = yaml_find(map, key);
	if (twin)
		return FAIL(reader->why, YAML_DUPLICATE, key, PLAIN(twin->line));
	struct yaml *member = VEC_PUSH(reader->arena, &map->children);
	*member = (struct yaml){.key = key, .line = reader->line};
	return advance(reader) && read_node(reader, member, depth);
}

static bool read_node(struct reader *reader, struct yaml *node, int depth)
{
	node->file = reader->file;
	if (!node->line)
		node->line = reader->line;
	if (!is_plain(&reader->event))
		return FAIL(reader->why, YAML_NOT_PLAIN);
	if (reader->event.type == YAML_SCALAR_EVENT) {
		node->text = scalar(reader);
		node->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
		return true;
	}
	if (depth == LIMIT_YAML_DEPTH)
		return FAIL(reader->why, YAML_TOO_LARGE, PLAIN(LIMIT_YAML_DEPTH),
		            PLAIN(LIMIT_YAML_KEYS));
	node->type = reader->event.type == YAML_MAPPING_START_EVENT ? YAML_MAP : YAML_LIST;
	while (advance(reader)) {
		if (reader->event.type == YAML_MAPPING_END_EVENT ||
		    reader->event.type == YAML_SEQUENCE_END_EVENT)
			return true;
		if (node->type == YAML_MAP
		            ? !read_member(reader, node, depth + 1)
		            : !read_node(reader, VEC_PUSH(reader->arena, &node->children),
		                         depth + 1))
			break;
	}
	return false;
}

static bool advance_twice(struct reader *reader)
{
	return advance(reader) ? advance(reader) : false;
}

static bool read_document(struct reader *reader, struct yaml *root)
{
	if (!advance_twice(reader))
		return false;
	if (reader->event.type != YAML_DOCUMENT_START_EVENT)
		return FAIL(reader->why, YAML_NOT_ONE_DOCUMENT);
	if (!advance(reader) || !read_node(reader, root, 0) || !advance_twice(reader))
		return false;
	return reader->event.type == YAML_STREAM_END_EVENT ||
	       FAIL(reader->why, YAML_NOT_ONE_DOCUMENT);
}

struct yaml *yaml_read(struct arena *arena, struct span text, struct yaml *place,
                       struct message *why)
{
	struct reader reader = {.arena = arena, .file = place->file, .text = text, .why = why};
	struct yaml *root = ARENA_NEW(arena, struct yaml);
	if (!yaml_parser_initialize(&reader.parser))
		die("out of memory");
	yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text.data, text.size);
	bool read = read_document(&reader, root);
	place->line = reader.line;
	yaml_event_delete(&reader.event);
	yaml_parser_delete(&reader.parser);
	return read ? root : NULL;
}

/* Returns its number in the document. */
static int add_node(yaml_document_t *document, const struct yaml *node)
{
	if (node->type == YAML_SCALAR) {
		yaml_scalar_style_t style = strchr(node->text, '\n') ? YAML_LITERAL_SCALAR_STYLE
		                            : node->quoted ? YAML_SINGLE_QUOTED_SCALAR_STYLE
		                                           : YAML_PLAIN_SCALAR_STYLE;
		return yaml_document_add_scalar(document, NULL, (yaml_char_t *)node->text, -1,
		                                style);
	}
	int id = node->type == YAML_MAP
	                 ? yaml_document_add_mapping(document, NULL, YAML_ANY_MAPPING_STYLE)
	                 : yaml_document_add_sequence(document, NULL, YAML_ANY_SEQUENCE_STYLE);
	EACH (child, node->children) {
		int key = node->type == YAML_MAP
		                  ? add_node(document, &(struct yaml){.text = child->key})
		                  : 0;
		int value = add_node(document, child);
		if (!id || !value ||
		    !(key ? yaml_document_append_mapping_pair(document, id, key, value)
		          : yaml_document_append_sequence_item(document, id, value)))
			die("out of memory");
	}
	return id;
}

static int append(void *out, unsigned char *bytes, size_t size)
{
	buffer_add(out, (struct span){(const char *)bytes, size});
	return 1;
}

void yaml_write(struct buffer *out, const struct yaml *root)
{
	yaml_emitter_t emitter;
	yaml_document_t document;
	if (!yaml_emitter_initialize(&emitter) ||
	    !yaml_document_initialize(&document, NULL, NULL, NULL, true, true))
		die("out of memory");
	yaml_emitter_set_output(&emitter, append, out);
	yaml_emitter_set_unicode(&emitter, true);
	yaml_emitter_set_width(&emitter, -1);
	if (!add_node(&document, root) || !yaml_emitter_dump(&emitter, &document) ||
	    !yaml_emitter_flush(&emitter))
		die("out of memory");
	yaml_emitter_delete(&emitter);
}
