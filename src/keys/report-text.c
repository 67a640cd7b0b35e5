#include "keys/report.h"

#include <stdlib.h>

#include "base/text.h"

#include "result/messages/keys.def"

enum { INDENT = 2, WIDEST_KEY = 36, WIDEST_BAR = 30, MOST_LISTED = 32, LARGEST_LISTED = 10 };

struct sheet {
	struct buffer *out;
	const struct keys *keys;
	const struct report_style *style;
	struct arena arena;
};

/* A label, two figures and a bar. */
struct row {
	const char *cells[3];
	int64_t bar;
};

typedef VEC(struct row) listing;

#define WRITE(sheet, indent, ...) paragraph(sheet, indent, MESSAGE(__VA_ARGS__))
static void paragraph(struct sheet *sheet, size_t indent, struct message message)
{
	struct buffer text = {0};
	message_say(&text, sheet->style->lang, message);
	text_wrap(sheet->out, buffer_span(&text), indent, sheet->style->width);
	buffer_free(&text);
}

/* Never 0.0% for something, nor 100.0% for less than all. */
static const char *share(struct sheet *sheet, int64_t part, int64_t whole)
{
	double percent = whole ? 100.0 * (double)part / (double)whole : 0;
	if (part && percent < 0.05)
		return "<0.1%";
	if (part < whole && percent >= 99.95)
		return ">99.9%";
	return arena_printf(&sheet->arena, "%.1f%%", percent);
}

static const char *figure(struct sheet *sheet, int64_t number)
{
	return arena_text(&sheet->arena, GROUPED(number));
}

/* In quotes where it could be missed, or taken for null. */
static const char *label(struct sheet *sheet, const struct value *key)
{
	if (key->type == VALUE_NULL)
		return "null";
	struct span text = key_text(key, (char[NUMBER_SIZE]){0});
	struct buffer visible = {0};
	text_visible(&visible, text, SIZE_MAX);
	struct span shown = text_fit(buffer_span(&visible), WIDEST_KEY);
	const char *quote =
		!text.size || text_trim(text).size < text.size || span_is(text, "null") ? "\"" : "";
	const char *name =
		arena_printf(&sheet->arena, "%s%s%s%s", quote, text_compose(&sheet->arena, shown),
	                     shown.size < visible.size ? "…" : "", quote);
	buffer_free(&visible);
	return name;
}

static listing start_listing(struct sheet *sheet, const struct wording *first,
                             const struct wording *second, const struct wording *third)
{
	enum lang lang = sheet->style->lang;
	listing rows = {0};
	*VEC_PUSH(&sheet->arena, &rows) =
		(struct row){{first->text.in[lang], second->text.in[lang], third->text.in[lang]}};
	return rows;
}

static void add_share(struct sheet *sheet, listing *rows, const char *name, int64_t count)
{
	*VEC_PUSH(&sheet->arena, rows) = (struct row){
		{name, figure(sheet, count), share(sheet, count, sheet->keys->rows)}, count};
}

/* The width of each column, and what a full bar stands for. */
static int64_t measure(const listing *rows, size_t widths[static 3])
{
	int64_t longest = 1;
	EACH (row, *rows) {
		longest = row->bar > longest ? row->bar : longest;
		for (size_t i = 0; i < COUNT_OF(row->cells); i++) {
			size_t width = text_width(span_of(row->cells[i]));
			widths[i] = width > widths[i] ? width : widths[i];
		}
	}
	return longest;
}

static void write_listing(struct sheet *sheet, const listing *rows)
{
	size_t widths[3] = {0};
	int64_t longest = measure(rows, widths);
	size_t used = 4 * INDENT + widths[0] + widths[1] + widths[2];
	size_t room = sheet->style->width > used ? sheet->style->width - used : 0;
	room = room < WIDEST_BAR ? room : WIDEST_BAR;
	EACH (row, *rows) {
		buffer_repeat(sheet->out, " ", INDENT);
		text_pad(sheet->out, row->cells[0], widths[0]);
		for (size_t i = 1; i < COUNT_OF(row->cells); i++) {
			buffer_repeat(sheet->out, " ",
			              INDENT + widths[i] - text_width(span_of(row->cells[i])));
			buffer_puts(sheet->out, row->cells[i]);
		}
		size_t bar = (size_t)((double)room * (double)row->bar / (double)longest + 0.5);
		buffer_repeat(sheet->out, " ", bar ? INDENT : 0);
		buffer_repeat(sheet->out, "█", bar);
		buffer_putc(sheet->out, '\n');
	}
}

static void write_top(struct sheet *sheet)
{
	const struct keys *keys = sheet->keys;
	WRITE(sheet, 0, KEYS_SUMMARY, keys->request->column, key_type_names[keys->type],
	      GROUPED(keys->rows), GROUPED(keys->distinct));
	listing rows =
		start_listing(sheet, &M_KEYS_HEAD_KEY, &M_KEYS_HEAD_ROWS, &M_KEYS_HEAD_SHARE);
	EACH (count, keys->top)
		add_share(sheet, &rows, label(sheet, &count->key), count->rows);
	if (keys->top.count)
		write_listing(sheet, &rows);
	WRITE(sheet, INDENT, KEYS_NULLS, GROUPED(keys->nulls),
	      share(sheet, keys->nulls, keys->rows));
}

static void write_forecast(struct sheet *sheet, const struct forecast *forecast)
{
	key_counts partitions = {0};
	for (size_t i = 0; i < forecast->count; i++)
		*VEC_PUSH(&sheet->arena, &partitions) = (struct key_count){
			{VALUE_INTEGER, .integer = (int64_t)i}, forecast->rows[i]};
	if (forecast->count > MOST_LISTED) {
		VEC_SORT(&partitions, keys_hottest_first);
		partitions.count = LARGEST_LISTED;
	}
	listing rows = start_listing(sheet, &M_KEYS_HEAD_PARTITION, &M_KEYS_HEAD_RECORDS,
	                             &M_KEYS_HEAD_SHARE);
	EACH (partition, partitions)
		add_share(sheet, &rows, label(sheet, &partition->key), partition->rows);
	write_listing(sheet, &rows);
	if (partitions.count < forecast->count)
		WRITE(sheet, INDENT, KEYS_ONLY_LARGEST, PLAIN(partitions.count));
	WRITE(sheet, INDENT, KEYS_LARGEST, PLAIN(forecast->largest),
	      GROUPED(forecast->rows[forecast->largest]), GROUPED(forecast->median));
}

static void write_shuffle(struct sheet *sheet)
{
	const struct keys *keys = sheet->keys;
	buffer_putc(sheet->out, '\n');
	WRITE(sheet, 0, KEYS_SHUFFLE, GROUPED(keys->forecast.count));
	write_forecast(sheet, &keys->forecast);
	WRITE(sheet, INDENT, KEYS_FILLER, label(sheet, &keys->filler.key),
	      GROUPED(keys->filler.rows),
	      share(sheet, keys->filler.rows, keys->forecast.rows[keys->forecast.largest]));
	if (keys->nulls)
		WRITE(sheet, INDENT, KEYS_NULLS_COUNTED, PLAIN(keys->null_partition),
		      GROUPED(keys->nulls));
}

static void write_salts(struct sheet *sheet)
{
	const struct salting *asked = &sheet->keys->asked, *advised = &sheet->keys->recommended;
	size_t hot = sheet->keys->hot.count;
	buffer_putc(sheet->out, '\n');
	if (asked->salts && hot) {
		WRITE(sheet, 0, KEYS_SALTED, GROUPED(asked->salts), GROUPED(hot));
		write_forecast(sheet, &asked->forecast);
		WRITE(sheet, INDENT, KEYS_SALT_COST, GROUPED(asked->salts), GROUPED(asked->copies));
		WRITE(sheet, INDENT, KEYS_SALT_MODEL, PLAIN(asked->salts - 1));
		buffer_putc(sheet->out, '\n');
	}
	if (advised->salts)
		WRITE(sheet, 0, KEYS_RECOMMENDED, GROUPED(advised->salts), GROUPED(hot),
		      GROUPED(advised->forecast.rows[advised->forecast.largest]),
		      GROUPED(advised->copies));
	else
		WRITE(sheet, 0, KEYS_NO_HOT_KEY);
}

static const char *with_share(struct sheet *sheet, bool at_most, int64_t part, int64_t whole)
{
	return arena_printf(&sheet->arena, "%s%s %6s", at_most ? "<= " : "", GROUPED(part),
	                    share(sheet, part, whole));
}

static void write_growing(struct sheet *sheet)
{
	const struct keys *keys = sheet->keys;
	buffer_putc(sheet->out, '\n');
	WRITE(sheet, 0, KEYS_GROWING, keys->request->since, POINTS(keys->rows_before));
	listing rows =
		start_listing(sheet, &M_KEYS_HEAD_KEY, &M_KEYS_HEAD_BEFORE, &M_KEYS_HEAD_NOW);
	bool any_bound = false;
	EACH (growth, keys->growing) {
		any_bound |= growth->at_most;
		*VEC_PUSH(&sheet->arena, &rows) = (struct row){
			{label(sheet, &growth->now.key),
		         with_share(sheet, growth->at_most, growth->before, keys->rows_before),
		         with_share(sheet, false, growth->now.rows, keys->rows)}};
	}
	if (keys->growing.count)
		write_listing(sheet, &rows);
	else
		WRITE(sheet, INDENT, KEYS_NONE_GROWING);
	if (any_bound)
		WRITE(sheet, INDENT, KEYS_AT_MOST);
}

void keys_write_text(struct buffer *out, const struct keys *keys, const struct report_style *style)
{
	struct sheet sheet = {out, keys, style};
	write_top(&sheet);
	if (keys->forecast.count && keys->rows) {
		write_shuffle(&sheet);
		write_salts(&sheet);
	}
	if (keys->request->since)
		write_growing(&sheet);
	arena_free(&sheet.arena);
}
