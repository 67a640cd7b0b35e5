/* The table `settings`. */
#include "evidence/tables.h"

/* Most queries share their settings with the one before, and so can share the list in force. */
struct latest {
	const struct settings *own;
	struct settings in_force;
};

static const struct settings *settings_of(const struct row *row)
{
	return row->query ? &row->query->settings
	       : row->job ? &row->job->settings
	                  : &row->app->settings;
}

static void add(struct rows *rows, struct latest *latest, struct row row)
{
	const struct settings *own = settings_of(&row);
	if (!latest->own || latest->own->set.items != own->set.items)
		*latest = (struct latest){own, settings_in_force(&rows->arena, own)};
	EACH (setting, latest->in_force.set)
		ADD_ROW(rows, .app = row.app, .query = row.query, .job = row.job,
		        .setting = setting);
}

static void fill(struct rows *rows)
{
	EACH (app, rows->scope->apps) {
		struct latest latest = {0};
		add(rows, &latest, (struct row){.app = *app});
		EACH (query, (*app)->queries)
			add(rows, &latest, (struct row){.app = *app, .query = query});
		EACH (job, (*app)->jobs)
			if (!app_query(*app, job->query))
				add(rows, &latest, (struct row){.app = *app, .job = job});
	}
}

static struct value value(const struct cell *cell)
{
	return (struct value){VALUE_TEXT, .text = span_of(cell->row->setting->value)};
}

static struct value meaning(const struct cell *cell)
{
	const struct setting *setting = cell->row->setting;
	struct value number = {VALUE_REAL};
	return settings_meaning(setting->key, setting->value, &number.real) ? number : value(cell);
}

static struct value is_explicit(const struct cell *cell)
{
	return count_value(settings_explicit(settings_of(cell->row), cell->row->setting->key) !=
	                   NULL);
}

static const struct builtin_column columns[] = {
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	MEMBER("job", job, id),
	MEMBER("key", setting, key),
	{"value", COLUMN_TEXT, value},
	{"meaning", COLUMN_ANY, meaning, .costly = true},
	{"explicit", COLUMN_FLAG, is_explicit, .costly = true},
	{0},
};

const struct builtin_table settings_table = {"settings", fill, {columns}};
