#include "submission/markdown.h"

#include <cmark.h>
#include <ctype.h>

#include "base/limits.h"
#include "base/text.h"

#include "result/messages/grade.def"

enum { DEEPEST_LEVEL = 6, LONGEST_TITLE = 300 };

struct outliner {
	struct arena *arena;
	struct markdown *markdown;
	struct buffer text; /* of the heading or the passage that is being read */
};

/* Left in, YAML front matter would be read as a heading. Its lines are kept, for their numbers. */
static void blank_front_matter(char *text)
{
	if (!starts_with(text, "---\n") && !starts_with(text, "---\r\n"))
		return;
	const char *end = strstr(text + 3, "\n---");
	const char *heading = strstr(text, "\n#");
	for (; end && !(heading && heading < end) && text < end + 4; text++)
		*text = *text == '\n' ? '\n' : ' ';
}

/* CommonMark wants a plain space after "##", but a student may have typed a no-break one. */
static char *prepare(struct arena *arena, struct span source)
{
	struct buffer text = {0};
	while (source.size) {
		struct span line = span_cut(&source, '\n');
		size_t marks = 0;
		while (marks < line.size && line.data[marks] == '#')
			marks++;
		struct span title = text_trim(span_after(line, marks));
		if (marks && title.size && title.data > line.data + marks) {
			buffer_add(&text, (struct span){line.data, marks});
			buffer_putc(&text, ' ');
			line = title;
		}
		buffer_add(&text, line);
		buffer_putc(&text, '\n');
	}
	char *prepared = arena_span(arena, buffer_span(&text));
	buffer_free(&text);
	blank_front_matter(prepared);
	return prepared;
}

static struct passage *current(const struct outliner *outliner)
{
	return &outliner->markdown->passages.items[outliner->markdown->passages.count - 1];
}

static const char *take_text(struct outliner *outliner)
{
	const char *text = arena_span(outliner->arena, text_trim(buffer_span(&outliner->text)));
	outliner->text.size = 0;
	return text;
}

static void end_passage(struct outliner *outliner)
{
	struct passage *passage = current(outliner);
	passage->text = take_text(outliner);
	passage->has_content |= *passage->text != '\0';
}

static void add_html(struct outliner *outliner, const char *html)
{
	for (const char *open; html && (open = strchr(html, '<'));) {
		buffer_add(&outliner->text, span_between(html, open));
		buffer_putc(&outliner->text, ' ');
		current(outliner)->has_content |= starts_with(open, "<img");
		const char *closer = starts_with(open, "<!--") ? "-->" : ">";
		html = strstr(open, closer);
		html = html ? html + strlen(closer) : NULL;
	}
	buffer_puts(&outliner->text, html ? html : "");
}

static void mark_code(struct outliner *outliner, cmark_node *block)
{
	size_t count = outliner->markdown->lines.count;
	int last = cmark_node_get_end_line(block);
	for (int line = cmark_node_get_start_line(block);
	     line > 0 && line <= last && (size_t)line <= count; line++)
		outliner->markdown->lines.items[line - 1].in_code = true;
}

static void on_heading(struct outliner *outliner, cmark_node *node, cmark_event_type event)
{
	if (event == CMARK_EVENT_EXIT) {
		current(outliner)->heading.title = take_text(outliner);
		return;
	}
	end_passage(outliner);
	int line = cmark_node_get_start_line(node);
	*VEC_PUSH(outliner->arena, &outliner->markdown->passages) =
		(struct passage){{cmark_node_get_heading_level(node)},
	                         line,
	                         .underlined = cmark_node_get_end_line(node) > line};
}

static void on_node(struct outliner *outliner, cmark_node *node, cmark_event_type event)
{
	cmark_node_type type = cmark_node_get_type(node);
	const char *literal = cmark_node_get_literal(node);
	if (type == CMARK_NODE_HEADING &&
	    cmark_node_get_type(cmark_node_parent(node)) != CMARK_NODE_BLOCK_QUOTE) {
		on_heading(outliner, node, event);
		return;
	}
	if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
		add_html(outliner, literal);
	else if (literal)
		buffer_puts(&outliner->text, literal);
	/* A line that is just "1356." parses as a numbered list. */
	if (type == CMARK_NODE_LIST && event == CMARK_EVENT_ENTER &&
	    cmark_node_get_list_start(node) > 1)
		buffer_printf(&outliner->text, "\n%d", cmark_node_get_list_start(node));
	if (type == CMARK_NODE_CODE_BLOCK)
		mark_code(outliner, node);
	current(outliner)->has_content |= type == CMARK_NODE_IMAGE;
	/*
	 * Emphasis may split a number, as in 1만 **8,197**, so it joins text. Other markup
	 * separates words.
	 */
	if (type != CMARK_NODE_TEXT && type != CMARK_NODE_EMPH && type != CMARK_NODE_STRONG &&
	    type != CMARK_NODE_CODE)
		buffer_putc(&outliner->text, '\n');
}

static void outline(struct arena *arena, struct markdown *markdown, const char *text)
{
	struct outliner outliner = {arena, markdown};
	*VEC_PUSH(arena, &markdown->passages) = (struct passage){{0, ""}};
	for (struct span rest = span_of(text); rest.size;) {
		struct span line = text_trim(span_cut(&rest, '\n'));
		struct source_line kept = {(int)markdown->lines.count + 1,
		                           line.size <= LONGEST_TITLE ? arena_span(arena, line)
		                                                      : ""};
		*VEC_PUSH(arena, &markdown->lines) = kept;
	}
	cmark_node *document =
		allocated(cmark_parse_document(text, strlen(text), CMARK_OPT_DEFAULT));
	cmark_iter *walk = allocated(cmark_iter_new(document));
	for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
		on_node(&outliner, cmark_iter_get_node(walk), event);
	end_passage(&outliner);
	cmark_iter_free(walk);
	cmark_node_free(document);
	buffer_free(&outliner.text);
}

/* Whether some line opens a list item past the limit, by indentation or as in "- - - a". */
static bool nests_too_deep(const char *text)
{
	size_t column = 0;
	bool in_margin = true;
	for (; *text; text++) {
		bool new_line = *text == '\n' || *text == '\r';
		column = new_line ? 0 : column + (*text == '\t' ? 4 : 1);
		in_margin = new_line || (in_margin && strchr(" \t>-+*.)0123456789", *text));
		if (in_margin && column > LIMIT_MARKDOWN_INDENT && strchr("-+*.)", *text) &&
		    isblank((unsigned char)text[1]))
			return true;
	}
	return false;
}

struct markdown markdown_read(struct arena *arena, const struct file *file)
{
	struct markdown markdown = {0};
	struct span source;
	if (!file_read_text(arena, file, &source, &markdown.failure))
		return markdown;
	size_t brackets = 0;
	for (size_t i = 0; i < source.size; i++)
		brackets += source.data[i] == '[' || source.data[i] == '<';
	if (brackets > LIMIT_MARKDOWN_BRACKETS)
		markdown.failure =
			MESSAGE(TOO_MANY_BRACKETS, file->path, GROUPED(LIMIT_MARKDOWN_BRACKETS));
	else if (nests_too_deep(source.data))
		markdown.failure = MESSAGE(LIST_TOO_DEEP, file->path, PLAIN(LIMIT_MARKDOWN_INDENT));
	else
		outline(arena, &markdown, prepare(arena, source));
	return markdown;
}

bool heading_parse(struct arena *arena, const char *source, struct heading *heading)
{
	size_t marks = strspn(source, "#");
	*heading =
		(struct heading){(int)marks, arena_span(arena, text_trim(span_of(source + marks)))};
	return marks >= 1 && marks <= DEEPEST_LEVEL && *text_fold(arena, span_of(heading->title));
}

/* A first word such as 2., 2-1), 제2절, II. or 나. */
static const char *after_numbering(const char *title)
{
	size_t size = strcspn(title, " ");
	bool has_digit = strcspn(title, "0123456789") < size;
	bool is_label = size && size <= strlen("III.") + 1 && strchr(".)", title[size - 1]);
	return title[size] && (has_digit || is_label) ? title + size + 1 : title;
}

static bool folds_to(struct arena *arena, struct span title, const char *wanted)
{
	const char *folded = text_fold(arena, title);
	return strcmp(folded, wanted) == 0 ||
	       strcmp(folded + strspn(folded, "0123456789"), wanted) == 0;
}

static bool matches_up_to_remark(struct arena *arena, const char *title, const char *wanted)
{
	static const char *const openers[] = {"(", "[", ":", " - ", "–", "—"};
	bool matches = folds_to(arena, span_of(title), wanted);
	for (size_t i = 0; i < COUNT_OF(openers) && !matches; i++) {
		const char *remark = strstr(title, openers[i]);
		matches = remark && folds_to(arena, span_between(title, remark), wanted);
	}
	return matches;
}

bool title_matches(const char *title, const char *wanted)
{
	if (strcmp(title, wanted) == 0)
		return true;
	if (strlen(title) > LONGEST_TITLE)
		return false;
	struct arena arena = {0};
	const char *plain = text_plain(&arena, span_of(title));
	const char *folded = text_fold(&arena, span_of(wanted));
	bool matches = matches_up_to_remark(&arena, plain, folded) ||
	               matches_up_to_remark(&arena, after_numbering(plain), folded);
	arena_free(&arena);
	return matches;
}

static bool has_heading(const struct passage *passage, const struct heading *heading)
{
	return passage->heading.level == heading->level &&
	       title_matches(passage->heading.title, heading->title);
}

bool markdown_section(struct arena *arena, const struct markdown *markdown,
                      const struct heading *heading, struct passage *section)
{
	strings texts = {0};
	const struct passage *opener = NULL;
	*section = (struct passage){*heading};
	EACH (passage, markdown->passages) {
		bool above_rule = opener && !opener->underlined && passage->underlined;
		if (passage->heading.level <= heading->level && !above_rule)
			opener = has_heading(passage, heading) ? passage : NULL;
		if (!opener)
			continue;
		section->line = section->line ? section->line : passage->line;
		section->has_content |= passage->has_content || above_rule;
		*VEC_PUSH(arena, &texts) = passage->heading.title;
		*VEC_PUSH(arena, &texts) = passage->text;
	}
	section->text = arena_join(arena, &texts, "\n");
	return texts.count > 0;
}
