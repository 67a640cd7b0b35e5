/* Some settings were in force for the queries that did the work behind the step's output. */
#include "checks/kinds.h"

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
		bool works = chain_link_works(chain, link);
		EACH (setting, own->wanted)
			if (concerns_write(setting->key) ? link->consumer < 0 : works)
				grade_setting(grading, link->settings, setting->key,
				              setting->value);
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
