/* Some settings were in force for the queries that did the work behind the step's output. */
#include "checks/kinds.h"
#include "spark/unplanned.h"

#include "result/messages/checks.def"
#include "result/messages/rubric.def"

struct parameters {
	VEC(struct setting) wanted;
};

static void grade_setting(struct grading *grading, const struct settings *settings, const char *key,
                          const char *wanted)
{
	const char *value = settings_value(settings, key);
	if (value && settings_same(key, value, wanted)) {
		const struct setting *override = settings_override(settings, key);
		if (override && !settings_same(key, override->value, wanted))
			grading_error(
				grading, NULL,
				MESSAGE(SETTING_OVERRIDDEN, key, override->key, override->value));
		return;
	}
	const struct setting *slip = settings_misspelt(settings, key);
	if (slip)
		grading_error(
			grading, NULL,
			MESSAGE(SETTING_MISSPELT, slip->key, key, value ? value : "-", wanted));
	else if (settings_explicit(settings, key))
		grading_error(grading, NULL, MESSAGE(SETTING_WRONG, key, value, wanted));
	else if (value)
		grading_error(grading, NULL, MESSAGE(SETTING_DEFAULT, key, value, wanted));
	else
		grading_error(grading, NULL, MESSAGE(SETTING_UNSET, key, wanted));
}

/* Settings that shape the files are judged on the write, even if another query made the rows. */
static bool concerns_write(const char *key)
{
	static const char *const parts[] = {"compression.codec", "maxRecordsPerFile",
	                                    "partitionOverwriteMode", "outputTimestampType",
	                                    "writeLegacyFormat"};
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (strstr(key, parts[i]))
			return true;
	return false;
}

/* Only a query logs what `conf.set` changed, and work through `.rdd` may have none above it. */
static bool may_be_unlogged(const struct chain *chain, const struct chain_link *link,
                            const char *key)
{
	const struct chain_link *above = link;
	while (!above->execution.query && above->consumer >= 0)
		above = &chain->links.items[above->consumer];
	if (above->execution.query || !starts_with(key, "spark.sql.") ||
	    settings_explicit(link->settings, key) || settings_misspelt(link->settings, key))
		return false;
	EACH (node, chain->nodes)
		if (node->rdd && rdd_is_sql(node->rdd->rdd))
			return true;
	return false;
}

/* Any of the link's shuffles may show the value, as the others may have been given their size. */
static void grade_unlogged(struct grading *grading, const struct chain_link *link,
                           const struct setting *wanted)
{
	const struct chain *chain = grading->run.chain;
	const char *shown = NULL, *by_default = settings_value(link->settings, wanted->key);
	EACH (node, chain->nodes) {
		if (node->link != link - chain->links.items || !chain_has_task_figures(node))
			continue;
		const char *value =
			unplanned_setting(grading->arena, node->lineage, node->rdd, wanted->key);
		if (value && settings_same(wanted->key, value, wanted->value))
			return;
		shown = value ? value : shown;
	}
	if (shown)
		grading_error(grading, NULL,
		              MESSAGE(SETTING_SHOWN, wanted->key, shown, wanted->value));
	else if (!by_default || !settings_same(wanted->key, by_default, wanted->value))
		grading_flag(grading, NULL, MESSAGE(SETTING_NOT_LOGGED, wanted->key));
}

static void grade_settings(struct grading *grading, const void *parameters)
{
	const struct parameters *own = parameters;
	const struct chain *chain = grading->run.chain;
	if (!chain) {
		EACH (setting, own->wanted)
			grade_setting(grading, grading_settings(grading), setting->key,
			              setting->value);
		return;
	}
	EACH (link, chain->links) {
		EACH (setting, own->wanted) {
			if (concerns_write(setting->key) ? link->consumer >= 0 : !link->works)
				continue;
			if (may_be_unlogged(chain, link, setting->key))
				grade_unlogged(grading, link, setting);
			else
				grade_setting(grading, link->settings, setting->key,
				              setting->value);
		}
		if (grading->verdict->status == CHECK_FAIL) {
			if (chain->links.count > 1)
				grading_cite(grading, link->execution);
			return;
		}
	}
}

static bool read_values(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	bool fine = node->children.count || REJECT(loader, node, EMPTY_VALUE, node->key);
	EACH (child, node->children) {
		struct setting *setting = VEC_PUSH(loader->arena, &parameters->wanted);
		setting->key = child->key;
		lint_setting(loader, child, child->key);
		fine &= read_text(loader, child, &setting->value) &&
		        (settings_valid(setting->key, setting->value) ||
		         REJECT(loader, child, BAD_SETTING_VALUE, setting->key, setting->value));
	}
	return fine;
}

static const struct field fields[] = {
	{"values", read_values, 0, REQUIRED},
	{0},
};

const struct kind settings_kind = {
	.name = "settings",
	.title = &M_TITLE_SETTINGS,
	.fields = fields,
	.size = sizeof(struct parameters),
	.needs_run = true,
	.grade = grade_settings,
};
