#include "keys/report.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "report/columns.h"

#include "result/messages/keys.def"

enum { INDENT = 2, WIDEST_KEY = 36, WIDEST_BAR = 30, MOST_LISTED = 32, LARGEST_LISTED = 10 };

struct report {
	struct buffer *out;
	const struct keys *keys;
	const struct report_style *style;
	struct arena arena;
};

/* A label, two figures and a bar. */
struct row {
	const char *cells[MOST_COLUMNS];
	int64_t bar;
};

typedef VEC(struct row) listing;

#define WRITE(report, indent, ...) paragraph(report, indent, MESSAGE(__VA_ARGS__))
static void paragraph(struct report *report, size_t indent, struct message message)
{
	const char *text = message_string(&report->arena, report->style->lang, message);
	text_wrap(report->out, span_of(text), indent, report->style->width);
}

/* Never 0.0% for something, nor 100.0% for less than all. */
static const char *share(struct report *report, int64_t part, int64_t whole)
{
	double percent = whole ? 100.0 * (double)part / (double)whole : 0;
	if (part && percent < 0.05)
		return "<0.1%";
	if (part < whole && percent >= 99.95)
		return ">99.9%";
	return arena_printf(&report->arena, "%.1f%%", percent);
}

/* In quotes where it could be missed, or taken for null. */
static const char *label(struct report *report, const struct value *key)
{
	if (key->type == VALUE_NULL)
		return "null";
	struct span text = span_of(keys_name(&report->arena, key, &report->keys->type));
	struct buffer visible = {0};
	text_visible(&visible, text, SIZE_MAX);
	struct span shown = text_fit(buffer_span(&visible), WIDEST_KEY);
	const char *quote =
		!text.size || text_trim(text).size < text.size || span_is(text, "null") ? "\"" : "";
	const char *name =
		arena_printf(&report->arena, "%s%s%s%s", quote, text_compose(&report->arena, shown),
	                     shown.size < visible.size ? "…" : "", quote);
	buffer_free(&visible);
	return name;
}

static listing start_listing(struct report *report, const struct wording *first,
                             const struct wording *second, const struct wording *third)
{
	enum lang lang = report->style->lang;
	listing rows = {0};
	*VEC_PUSH(&report->arena, &rows) =
		(struct row){{first->text.in[lang], second->text.in[lang], third->text.in[lang]}};
	return rows;
}

static void add_share(struct report *report, listing *rows, const char *name, int64_t count)
{
	*VEC_PUSH(&report->arena, rows) =
		(struct row){{name, arena_text(&report->arena, GROUPED(count)),
	                      share(report, count, report->keys->rows)},
	                     count};
}

static void write_listing(struct report *report, const listing *rows)
{
	struct columns columns = {0};
	int64_t longest = 1;
	EACH (row, *rows) {
		columns_fit(&columns, row->cells);
		longest = MAX(row->bar, longest);
	}
	size_t used = columns.width + INDENT;
	size_t room = report->style->width > used ? report->style->width - used : 0;
	room = MIN(room, WIDEST_BAR);
	EACH (row, *rows) {
		columns_write(report->out, &columns, row->cells);
		size_t bar = (size_t)((double)room * (double)row->bar / (double)longest + 0.5);
		buffer_repeat(report->out, " ", bar ? INDENT : 0);
		buffer_repeat(report->out, "█", bar);
		buffer_putc(report->out, '\n');
	}
}

static void write_top(struct report *report)
{
	const struct keys *keys = report->keys;
	WRITE(report, 0, KEYS_SUMMARY, keys->request->column, keys_type_name(&keys->type),
	      GROUPED(keys->rows), GROUPED(keys->distinct));
	listing rows =
		start_listing(report, &M_KEYS_HEAD_KEY, &M_KEYS_HEAD_ROWS, &M_KEYS_HEAD_SHARE);
	EACH (count, keys->top)
		add_share(report, &rows, label(report, &count->key), count->rows);
	if (keys->top.count)
		write_listing(report, &rows);
	WRITE(report, INDENT, KEYS_NULLS, GROUPED(keys->nulls),
	      share(report, keys->nulls, keys->rows));
}

static void write_forecast(struct report *report, const struct forecast *forecast)
{
	key_counts partitions = {0};
	for (size_t i = 0; i < forecast->count; i++)
		*VEC_PUSH(&report->arena, &partitions) = (struct key_count){
			{VALUE_INTEGER, .integer = (int64_t)i}, forecast->rows[i]};
	if (forecast->count > MOST_LISTED) {
		VEC_SORT(&partitions, keys_hottest_first);
		partitions.count = LARGEST_LISTED;
	}
	listing rows = start_listing(report, &M_KEYS_HEAD_PARTITION, &M_KEYS_HEAD_RECORDS,
	                             &M_KEYS_HEAD_SHARE);
	EACH (partition, partitions)
		add_share(report, &rows, arena_text(&report->arena, PLAIN(partition->key.integer)),
		          partition->rows);
	write_listing(report, &rows);
	if (partitions.count < forecast->count)
		WRITE(report, INDENT, KEYS_ONLY_LARGEST, PLAIN(partitions.count));
	WRITE(report, INDENT, KEYS_LARGEST, PLAIN(forecast->largest),
	      GROUPED(forecast->rows[forecast->largest]), GROUPED(forecast->median));
}

static void write_shuffle(struct report *report)
{
	const struct keys *keys = report->keys;
	buffer_putc(report->out, '\n');
	WRITE(report, 0, KEYS_SHUFFLE, GROUPED(keys->forecast.count));
	write_forecast(report, &keys->forecast);
	WRITE(report, INDENT, KEYS_COMMONEST, label(report, &keys->commonest.key),
	      GROUPED(keys->commonest.rows),
	      share(report, keys->commonest.rows, keys->forecast.rows[keys->forecast.largest]));
	if (keys->nulls)
		WRITE(report, INDENT, KEYS_NULLS_COUNTED, PLAIN(keys->null_partition),
		      GROUPED(keys->nulls));
}

static void write_salts(struct report *report)
{
	const struct salting *asked = &report->keys->asked, *advised = &report->keys->recommended;
	size_t hot = report->keys->hot.count;
	buffer_putc(report->out, '\n');
	if (asked->salts && hot) {
		WRITE(report, 0, KEYS_SALTED, GROUPED(asked->salts), GROUPED(hot));
		write_forecast(report, &asked->forecast);
		WRITE(report, INDENT, KEYS_SALT_COST, GROUPED(asked->salts),
		      GROUPED(asked->copies));
		WRITE(report, INDENT, KEYS_SALT_MODEL, PLAIN(asked->salts - 1));
		buffer_putc(report->out, '\n');
	}
	if (advised->salts)
		WRITE(report, 0, KEYS_RECOMMENDED, GROUPED(advised->salts), GROUPED(hot),
		      GROUPED(advised->forecast.rows[advised->forecast.largest]),
		      GROUPED(advised->copies));
	else
		WRITE(report, 0, KEYS_NO_HOT_KEY);
}

static const char *with_share(struct report *report, bool at_most, int64_t part, int64_t whole)
{
	return arena_printf(&report->arena, "%s%s %6s", at_most ? "<= " : "", GROUPED(part),
	                    share(report, part, whole));
}

static void write_growing(struct report *report)
{
	const struct keys *keys = report->keys;
	buffer_putc(report->out, '\n');
	WRITE(report, 0, KEYS_GROWING, keys->request->since, GROUPED(keys->rows_before));
	listing rows =
		start_listing(report, &M_KEYS_HEAD_KEY, &M_KEYS_HEAD_BEFORE, &M_KEYS_HEAD_NOW);
	bool any_bound = false;
	EACH (growth, keys->growing) {
		any_bound |= growth->at_most;
		*VEC_PUSH(&report->arena, &rows) = (struct row){
			{label(report, &growth->now.key),
		         with_share(report, growth->at_most, growth->before, keys->rows_before),
		         with_share(report, false, growth->now.rows, keys->rows)}};
	}
	if (keys->growing.count)
		write_listing(report, &rows);
	else
		WRITE(report, INDENT, KEYS_NONE_GROWING);
	if (any_bound)
		WRITE(report, INDENT, KEYS_AT_MOST);
}

void keys_write_text(struct buffer *out, const struct keys *keys, const struct report_style *style)
{
	struct report report = {out, keys, style};
	write_top(&report);
	if (keys->forecast.count && keys->rows) {
		write_shuffle(&report);
		write_salts(&report);
	}
	if (keys->request->since)
		write_growing(&report);
	arena_free(&report.arena);
}
