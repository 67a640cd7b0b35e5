/* Some settings were in force for the query that made the step's output. */
#include "checks/kinds.h"

#include "result/messages/checks.def"
#include "result/messages/rubric.def"

struct parameters {
	VEC(struct setting) wanted;
};

static void grade_setting(struct grading *grading, const char *key, const char *wanted)
{
	const struct settings *settings = grading_settings(grading);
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

static void grade_settings(struct grading *grading, const void *parameters)
{
	EACH (setting, ((const struct parameters *)parameters)->wanted)
		grade_setting(grading, setting->key, setting->value);
}

static bool read_values(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	EACH (child, node->children) {
		struct setting *setting = VEC_PUSH(loader->arena, &parameters->wanted);
		setting->key = child->key;
		lint_setting(loader, child, child->key);
		if (!read_text(loader, child, &setting->value))
			return false;
		if (!settings_valid(setting->key, setting->value))
			return REJECT(loader, child, BAD_SETTING_VALUE, setting->key,
			              setting->value);
	}
	return node->children.count || REJECT(loader, node, EMPTY_VALUE, node->key);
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
