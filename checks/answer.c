/* A JSON file gives the values of some row of a query. */
#include "base/text.h"
#include "checks/kinds.h"
#include "checks/question.h"

#include "result/messages/checks.def"

/* A column of the query that the student is asked for. */
struct asked {
	size_t column;
	bool boolean;      /* its 0 and 1 are false and true, which SQLite has no type for */
	mistakes mistakes; /* tried if its value is wrong, and none of the check's own was made */
};

struct answer_check {
	struct question question;
	struct answer_form form;
	VEC(struct asked) asked; /* one for each of the form's keys, in the query's order */
	strings names;           /* of those columns */
};

const struct answer_check *answer_check_of(const struct step *step)
{
	return kind_parameters(&answer_kind, step);
}

const struct question *answer_question(const struct answer_check *check)
{
	return &check->question;
}

strings answer_names(struct arena *arena, const struct answer_check *check, bool identifiers)
{
	strings names = {0};
	for (size_t i = 0; i < check->asked.count; i++)
		if (identifiers || !check->form.keys.items[i].identifier)
			*VEC_PUSH(arena, &names) = check->names.items[i];
	return names;
}

static bool agrees(const struct answer_check *check, const struct answer_outcome *outcome,
                   const struct value *row, size_t key)
{
	size_t column = check->asked.items[key].column;
	return question_accepts(&check->question, column, &row[column],
	                        &outcome->answer.values[key], outcome->exact);
}

static bool has_boolean_for_number(const struct answer_check *check,
                                   const struct answer_outcome *outcome)
{
	for (size_t key = 0; key < check->asked.count; key++)
		if (value_is_number(&outcome->nearest[check->asked.items[key].column]) &&
		    answer_boolean(&outcome->answer.values[key], &(struct value){0}))
			return true;
	return false;
}

/* Whether `row` agrees with an earlier value than `other` does. Identifiers count last. */
static bool is_nearer(const struct answer_check *check, const struct answer_outcome *outcome,
                      const struct value *row, const struct value *other)
{
	for (int identifiers = 0; identifiers <= 1; identifiers++)
		for (size_t key = 0; key < check->asked.count; key++)
			if (check->form.keys.items[key].identifier == identifiers &&
			    agrees(check, outcome, row, key) != agrees(check, outcome, other, key))
				return agrees(check, outcome, row, key);
	return false;
}

/* Which keys must be numbers. Without right rows to tell, those that are matched by words. */
static bool *find_numeric(struct arena *arena, const struct answer_check *check,
                          const struct table *right)
{
	bool *numeric = arena_array(arena, check->asked.count, sizeof(*numeric));
	for (size_t key = 0; key < check->asked.count; key++) {
		numeric[key] = right->rows || check->form.keys.items[key].words.count;
		for (size_t row = 0; row < right->rows; row++) {
			enum value_type type =
				table_row(right, row)[check->asked.items[key].column].type;
			numeric[key] &= type == VALUE_INTEGER || type == VALUE_REAL;
		}
	}
	return numeric;
}

static void spell_booleans(const struct answer_check *check, struct table *right)
{
	EACH (asked, check->asked) {
		for (size_t row = 0; asked->boolean && row < right->rows; row++) {
			struct value *cell = &table_row(right, row)[asked->column];
			if (cell->type == VALUE_INTEGER)
				*cell = text_value(cell->integer ? "true" : "false");
		}
	}
}

static const void *work_out(struct evidence *evidence, const void *subject, void *grading)
{
	const struct answer_check *check = subject;
	struct answer_outcome *outcome = ARENA_NEW(&evidence->arena, struct answer_outcome);
	const struct answer *answer = &outcome->answer;
	outcome->right = question_rows(grading, &check->question);
	spell_booleans(check, &outcome->right);
	outcome->exact = question_is_exact(grading, &check->question, &outcome->right);
	outcome->answer = answer_read(evidence, &check->form,
	                              find_numeric(&evidence->arena, check, &outcome->right));
	outcome->found = (struct table){check->names.items, check->names.count,
	                                !answer->failure.wording, answer->values};
	for (size_t i = 0; outcome->found.rows && i < outcome->right.rows; i++) {
		const struct value *row = table_row(&outcome->right, i);
		if (!outcome->nearest || is_nearer(check, outcome, row, outcome->nearest))
			outcome->nearest = row;
	}
	outcome->is_right = outcome->nearest != NULL;
	for (size_t key = 0; outcome->is_right && key < check->asked.count; key++)
		outcome->is_right = agrees(check, outcome, outcome->nearest, key);
	return outcome;
}

const struct answer_outcome *answer_outcome(struct grading *grading,
                                            const struct answer_check *check)
{
	return evidence_once(grading->evidence, work_out, check, grading);
}

/* Whether one was made. A student's odd values can break a query, at the cost of the diagnosis. */
static bool names_mistake(struct grading *grading, const struct answer_check *check,
                          const struct answer_outcome *outcome, const mistakes *list)
{
	struct grading about = question_grading(grading, &check->question);
	return grading_try(&about, list, &outcome->found, check->form.file, &(struct message){0}) ==
	       MISTAKE_MADE;
}

static void explain_values(struct grading *grading, const struct answer_check *check,
                           const struct answer_outcome *outcome, bool explained)
{
	const struct answer *answer = &outcome->answer;
	for (size_t key = 0; key < check->asked.count; key++) {
		const struct asked *asked = &check->asked.items[key];
		if (agrees(check, outcome, outcome->nearest, key))
			continue;
		if (!explained && !names_mistake(grading, check, outcome, &asked->mistakes))
			grading_error(grading, check->form.file,
			              MESSAGE(ANSWER_WRONG, check->form.file, answer->keys[key]));
		question_contrast(grading, answer->keys[key], &outcome->nearest[asked->column],
		                  &answer->values[key]);
	}
}

static void grade_answer(struct grading *grading, const void *parameters)
{
	const struct answer_check *check = parameters;
	const struct answer_outcome *outcome = answer_outcome(grading, check);
	if (outcome->answer.failure.wording) {
		grading_error(grading, check->form.file, outcome->answer.failure);
		return;
	}
	if (outcome->is_right && has_boolean_for_number(check, outcome))
		grading_flag(grading, check->form.file, MESSAGE(ANSWER_BOOLEAN, check->form.file));
	if (outcome->is_right || question_waits(grading, &check->question))
		return;
	bool explained = names_mistake(grading, check, outcome, &check->question.mistakes);
	if (!explained && !outcome->nearest)
		grading_wait(grading, MESSAGE(WAITS_FOR_VALUES, check->form.file));
	else if (outcome->nearest && grading->verdict->status != CHECK_SKIP)
		explain_values(grading, check, outcome, explained);
}

static bool read_found(struct grading *grading, const void *check, struct table *found,
                       struct message *why)
{
	const struct answer_outcome *outcome = answer_outcome(grading, check);
	*found = outcome->found;
	*why = outcome->answer.failure;
	return !why->wording;
}

static bool read_words(struct loader *loader, const struct yaml *node, void *target)
{
	strings *words = target;
	if (!read_texts(loader, node, words))
		return false;
	EACH (word, *words)
		*word = text_fold(loader->arena, span_of(*word));
	return true;
}

/* `words` is NULL for a key that must be spelt as the column is. */
static bool ask(struct loader *loader, struct answer_check *check, size_t column,
                const struct yaml *words)
{
	const char *name = *VEC_PUSH(loader->arena, &check->names) =
		check->question.columns.items[column];
	VEC_PUSH(loader->arena, &check->asked)->column = column;
	struct answer_key *key = VEC_PUSH(loader->arena, &check->form.keys);
	key->name = name;
	if (words && !read_words(loader, words, &key->words))
		return false;
	key->name = words ? items_of(words).items->text : name;
	return true;
}

/* `keys` is a list of the columns to ask for, or a map from them to words; NULL asks for all. */
static bool ask_all(struct loader *loader, struct answer_check *check, const struct yaml *keys)
{
	const strings *columns = &check->question.columns;
	const struct yaml **listed = arena_array(loader->arena, columns->count, sizeof(*listed));
	bool by_words = keys && keys->type == YAML_MAP && keys->children.count;
	struct yaml_items items =
		by_words ? (struct yaml_items){keys->children.items, keys->children.count}
		: keys   ? items_of(keys)
			 : (struct yaml_items){0};
	EACH (item, items) {
		struct yaml name = by_words ? yaml_key(item) : *item;
		size_t column = 0;
		if (!read_choice(loader, &name, columns, &column))
			return false;
		listed[column] = item;
	}
	for (size_t column = 0; column < columns->count; column++)
		if ((!keys || listed[column]) &&
		    !ask(loader, check, column, by_words ? listed[column] : NULL))
			return false;
	return true;
}

/* The key that asks for the named column; SIZE_MAX if none does, which a template may not know. */
static bool read_asked(struct loader *loader, const struct yaml *name,
                       const struct answer_check *check, size_t *key)
{
	size_t column = 0;
	if (!read_choice(loader, name, &check->question.columns, &column))
		return false;
	*key = SIZE_MAX;
	EACH (asked, check->asked)
		if (asked->column == column)
			*key = (size_t)(asked - check->asked.items);
	return true;
}

/* Reads the two lists of columns that are marked out from the others. */
static bool read_marks(struct loader *loader, const struct yaml *node, struct answer_check *check)
{
	for (int booleans = 0; booleans <= 1; booleans++) {
		const struct yaml *list = yaml_find(node, booleans ? "booleans" : "identifiers");
		struct yaml_items items = list ? items_of(list) : (struct yaml_items){0};
		EACH (item, items) {
			size_t key = 0;
			if (!read_asked(loader, item, check, &key))
				return false;
			if (key != SIZE_MAX && booleans)
				check->asked.items[key].boolean = true;
			else if (key != SIZE_MAX)
				check->form.keys.items[key].identifier = true;
		}
	}
	return true;
}

static bool read_key_mistakes(struct loader *loader, const struct yaml *map,
                              struct answer_check *check)
{
	bool fine = expect_type(loader, map, YAML_MAP);
	for (size_t i = 0, key = 0; fine && i < map->children.count; i++) {
		const struct yaml *list = &map->children.items[i];
		struct yaml name = yaml_key(list);
		fine = read_asked(loader, &name, check, &key);
		if (!fine || key == SIZE_MAX)
			continue;
		question_give_arguments(loader, &check->question);
		*VEC_PUSH(loader->arena, &loader->arguments) =
			argument_from_text(loader->arena, "key", check->form.keys.items[key].name);
		fine = read_table_mistakes(loader, list, &check->names,
		                           &check->asked.items[key].mistakes);
	}
	return fine;
}

/* These keys all build on `keys`, which may be left out. */
static bool finish(struct loader *loader, const struct yaml *node, void *target)
{
	struct answer_check *check = target;
	const struct yaml *whole = yaml_find(node, "mistakes");
	const struct yaml *by_key = yaml_find(node, "key_mistakes");
	check->form.file = check->question.file;
	return ask_all(loader, check, yaml_find(node, "keys")) && read_marks(loader, node, check) &&
	       (!whole ||
	        read_table_mistakes(loader, whole, &check->names, &check->question.mistakes)) &&
	       (!by_key || read_key_mistakes(loader, by_key, check));
}

static const struct field fields[] = {
	{"file", read_path, offsetof(struct question, file), REQUIRED},
	{"run", question_read_run},
	{"equals", question_read_query, 0, REQUIRED},
	{"tolerance", question_read_tolerance},
	{"prefer", read_words, offsetof(struct answer_check, form.prefer)},
	{"avoid", read_words, offsetof(struct answer_check, form.avoid)},
	{"keys"},
	{"identifiers"},
	{"booleans"},
	{"mistakes"},
	{"key_mistakes"},
	{0},
};

const struct kind answer_kind = {
	.name = "answer",
	.title = &M_TITLE_ANSWER,
	.fields = fields,
	.size = sizeof(struct answer_check),
	.finish = finish,
	.grade = grade_answer,
	.read_found = read_found,
};
