#include "author/student.h"

#include <assert.h>

#include "author/list.h"
#include "checks/kinds.h"
#include "checks/question.h"
#include "checks/table.h"

#include "result/messages/author.def"

/* An answer that the copy is not to hold. */
struct withheld {
	const char *check;
	const struct yaml *equals;
};

struct copier {
	struct arena arena;
	const struct rubric *rubric;
	struct lab *lab;
	mistakes kept;        /* the uses of mistakes and rules that stay */
	strings tables;       /* the views and expected tables that what stays reads */
	strings hidden;       /* these are checks, as STEP.CHECK */
	strings unanswered;   /* the steps whose answer, which a report may quote, is hidden */
	strings also_hidden;  /* not marked so, but they can't be judged without their answers */
	strings with_queries; /* they stay, with a query of their own about the data or an answer */
	VEC(struct withheld) withheld;
};

static struct yaml scalar(const char *key, const char *text)
{
	return (struct yaml){.key = key, .text = text};
}

static bool is_query(const struct yaml *node)
{
	static const char *const openings[] = {"SELECT", "WITH", "VALUES", NULL};
	const char *rest = node->text;
	return rest && token_is_any(token_next(&rest), openings) && *rest;
}

static bool is_phrase(const struct yaml *node)
{
	static const char *keys[] = {"title", "chart", "say", "hint"};
	return node->key && strings_have_caseless(&(strings){keys, COUNT_OF(keys)}, node->key);
}

/* Adds the name, and for an expected table all that it is made from. */
static void need_table(struct copier *copier, const char *name, strings *needed);

/* Adds what the queries at or below the node read. With `names`, other text names a table. */
static void need_tables_of(struct copier *copier, const struct yaml *node, bool names,
                           strings *needed)
{
	if (is_query(node)) {
		strings read =
			query_expand(&copier->arena, copier->rubric, node->text, &(arguments){0})
				.tables;
		EACH (name, read)
			need_table(copier, *name, needed);
	} else if (names && node->text) {
		need_table(copier, node->text, needed);
	}
	EACH (child, node->children)
		if (!is_phrase(child))
			need_tables_of(copier, child,
			               child->key ? strcmp(child->key, "equals") == 0 : names,
			               needed);
}

static const struct yaml *expected_named(const struct rubric *rubric, const char *name)
{
	const struct yaml *all = yaml_find(rubric->root, "expected");
	if (all)
		EACH (expected, all->children)
			if (strcasecmp(expected->key, name) == 0)
				return expected;
	return NULL;
}

static void need_table(struct copier *copier, const char *name, strings *needed)
{
	if (strings_have_caseless(needed, name))
		return;
	*VEC_PUSH(&copier->arena, needed) = name;
	const struct yaml *expected = expected_named(copier->rubric, name);
	if (expected)
		need_tables_of(copier, expected, false, needed);
}

static bool any_is_own(const struct rubric *rubric, const strings *tables)
{
	EACH (name, *tables)
		if (rubric_has_table(rubric, *name))
			return true;
	return false;
}

static bool reads_data(struct copier *copier, const struct yaml *node)
{
	strings tables = {0};
	need_tables_of(copier, node, false, &tables);
	return any_is_own(copier->rubric, &tables);
}

/* Whether an expected table, or a list of them, is read from a file that students won't have. */
static bool is_from_file(const struct yaml *expected)
{
	bool found = expected && yaml_find(expected, "file");
	if (expected && expected->type == YAML_LIST)
		EACH (item, expected->children)
			found |= is_from_file(item);
	return found;
}

/* The use of a mistake or a rule that this item of a list makes, or NULL. */
static const struct mistake *use_at(const struct rubric *rubric, const struct yaml *item)
{
	EACH (use, rubric->mistakes)
		if ((*use)->use == item)
			return *use;
	return NULL;
}

/*
 * Copies a node without the flags that it lists, which are for the instructor; and if `digested`,
 * without the mistakes that explain a wrong table from the data. Adds the other uses to `kept`.
 * Returns false if nothing is left of the node.
 */
static bool copy_filtered(struct copier *copier, const struct yaml *node, bool digested,
                          struct yaml *copy, mistakes *kept)
{
	const struct mistake *use = use_at(copier->rubric, node);
	if (use || !node->children.count) {
		bool explains = use && digested && !use->required && use->effect == MISTAKE_FAILS &&
		                (use->gives || any_is_own(copier->rubric, &use->tables));
		if (explains || (use && use->effect == MISTAKE_FLAGS))
			return false;
		if (use)
			*VEC_PUSH(&copier->arena, kept) = use;
		*copy = yaml_copy(&copier->arena, node);
		return true;
	}
	*copy = (struct yaml){node->type, .key = node->key};
	struct yaml member;
	EACH (child, node->children)
		if (copy_filtered(copier, child, digested, &member, kept))
			*VEC_PUSH(&copier->arena, &copy->children) = member;
	return copy->children.count > 0;
}

static bool put_digest(struct copier *copier, const struct check *check, struct yaml *copy)
{
	struct buffer text = {0};
	uint64_t salt = copier->rubric->hash ^ copier->lab->data_hash;
	bool possible = table_check_digest(copier->lab, check, salt, &text);
	if (possible) {
		struct yaml *digest = yaml_read(&copier->arena, buffer_span(&text),
		                                &(struct yaml){0}, &(struct message){0});
		assert(digest);
		digest->key = "equals";
		yaml_put(&copier->arena, copy, *digest);
	}
	buffer_free(&text);
	return possible;
}

/* Whether `equals` is an answer in itself, rather than a question about the student's own run. */
static bool tells_answer(struct copier *copier, const struct yaml *equals)
{
	strings tables = {0};
	need_tables_of(copier, equals, true, &tables);
	return !tables.count || any_is_own(copier->rubric, &tables);
}

static bool is_digested(const struct copier *copier, const struct check *check)
{
	return copier->lab && check->kind == &table_kind && yaml_find(check->source, "equals");
}

/* Makes the students' form of a check, and notes what it needs. False if it has to be hidden. */
static bool copy_check(struct copier *copier, const struct check *check, struct yaml *copy)
{
	const struct yaml *equals = yaml_find(check->source, "equals");
	const struct yaml *quoted = yaml_find(check->source, "answer");
	if (quoted && strings_have_caseless(&copier->unanswered, quoted->text))
		return false;
	bool digested = is_digested(copier, check);
	mistakes kept = {0};
	copy_filtered(copier, check->source, digested, copy, &kept);
	if (digested ? !put_digest(copier, check, copy)
	             : equals && (is_from_file(equals) ||
	                          (copier->lab && tells_answer(copier, equals))))
		return false;
	if (check->kind == &method_kind && !kept.count)
		return false;
	strings tables = {0};
	need_tables_of(copier, copy, false, &tables);
	EACH (use, kept)
		EACH (name, (*use)->tables)
			need_table(copier, *name, &tables);
	EACH (name, tables)
		if (is_from_file(expected_named(copier->rubric, *name)))
			return false;
	EACH (name, tables)
		need_table(copier, *name, &copier->tables);
	EACH (use, kept)
		*VEC_PUSH(&copier->arena, &copier->kept) = *use;
	return true;
}

static struct yaml hidden_check(struct arena *arena, const struct step *step,
                                const struct check *check)
{
	struct yaml title = {YAML_MAP, .key = "title"};
	for (enum lang lang = 0; lang < LANG_COUNT; lang++)
		yaml_put(arena, &title, scalar(lang_names[lang], check->title.in[lang]));
	struct yaml map = {YAML_MAP};
	yaml_put(arena, &map, scalar("kind", hidden_kind.name));
	yaml_put(arena, &map, scalar("id", check->id));
	yaml_put(arena, &map, title);
	yaml_put(arena, &map, *yaml_find(check->source, "points"));
	if (check->needs_run)
		yaml_put(arena, &map, scalar("needs_run", "true"));
	if (check->needs_run && yaml_find(check->source, "output"))
		yaml_put(arena, &map, scalar("output", check->output->path));
	/* So that pack hands in the files that only hidden checks read. */
	struct yaml paths = {YAML_LIST, .key = "paths"};
	EACH (path, step->paths)
		if (!step->output || strcmp(*path, step->output->path) != 0)
			*VEC_PUSH(arena, &paths.children) = scalar(NULL, *path);
	if (paths.children.count)
		yaml_put(arena, &map, paths);
	return map;
}

/* What the copy must say of an output, so that pack and check find the run that batch will. */
static struct yaml describe_output(struct copier *copier, const struct target *output)
{
	struct arena *arena = &copier->arena;
	struct yaml map = {YAML_MAP};
	struct yaml from = {YAML_LIST, .key = "from"};
	const struct target *like = copier->rubric->outputs.items;
	while (like->table != output->table || like->format != output->format)
		like++;
	strings data = rubric_data_behind(arena, copier->rubric, output);
	EACH (name, data)
		*VEC_PUSH(arena, &from.children) = scalar(NULL, *name);
	yaml_put(arena, &map, scalar("path", output->path));
	if (output->table)
		yaml_put(arena, &map, scalar("like", like->path));
	if (data.count)
		yaml_put(arena, &map, from);
	const char *key = rubric_output_key(copier->rubric, output);
	if (key)
		yaml_put(arena, &map, scalar("key", key));
	if (output->arranged)
		yaml_put(arena, &map, scalar("arranged", "true"));
	return map;
}

static void copy_step(struct copier *copier, const struct step *step, struct yaml *copy)
{
	struct arena *arena = &copier->arena;
	struct yaml *checks = yaml_find(copy, "checks");
	assert(checks->children.count == step->checks.count);
	for (size_t i = 0; i < step->checks.count; i++) {
		const struct check *check = &step->checks.items[i];
		const struct yaml *equals = yaml_find(check->source, "equals");
		const char *name = arena_printf(arena, "%s.%s", step->id, check->id);
		struct yaml *own = &checks->children.items[i];
		bool stays = !check->hidden && copy_check(copier, check, own);
		if (equals && (!stays || is_digested(copier, check)))
			*VEC_PUSH(arena, &copier->withheld) = (struct withheld){name, equals};
		if (stays &&
		    ((equals && is_query(yaml_find(own, "equals"))) || reads_data(copier, own)))
			*VEC_PUSH(arena, &copier->with_queries) = name;
		if (stays)
			continue;
		*own = hidden_check(arena, step, check);
		strings *list = check->hidden ? &copier->hidden : &copier->also_hidden;
		*VEC_PUSH(arena, list) = name;
		if (check->parameters == answer_check_of(step))
			*VEC_PUSH(arena, &copier->unanswered) = step->id;
	}
	struct yaml outputs = {YAML_LIST, .key = "outputs"};
	EACH (output, copier->rubric->outputs)
		if (output->step == step)
			*VEC_PUSH(arena, &outputs.children) = describe_output(copier, output);
	if (outputs.children.count)
		yaml_put(arena, copy, outputs);
}

/* Leaves in the top-level map only the members with these names. */
static void keep_only(struct yaml *root, const char *section, const strings *names)
{
	struct yaml *map = yaml_find(root, section);
	size_t kept = 0;
	if (!map)
		return;
	EACH (member, map->children)
		if (strings_have_caseless(names, member->key))
			map->children.items[kept++] = *member;
	map->children.count = kept;
	if (!kept)
		yaml_take(root, section, NULL);
}

static void drop_sql_comments(struct arena *arena, struct yaml *node)
{
	EACH (child, node->children)
		if (!is_phrase(child))
			drop_sql_comments(arena, child);
	if (is_query(node))
		node->text = query_without_comments(arena, node->text);
}

/* Setup needs `refuse_data` to make a student's own data, but digests fit one data set anyway. */
static void copy_rubric(struct copier *copier, struct yaml *root)
{
	const struct rubric *rubric = copier->rubric;
	struct arena *arena = &copier->arena;
	*root = yaml_copy(arena, rubric->root);
	EACH (step, rubric->steps)
		copy_step(copier, step,
		          &yaml_find(root, "steps")->children.items[step->number - 1]);
	yaml_put(arena, root, scalar("copy_of", arena_text(arena, HASH(rubric->hash))));
	if (copier->lab) {
		yaml_put(arena, root,
		         scalar("data_hash", arena_text(arena, HASH(copier->lab->data_hash))));
		yaml_take(root, "refuse_data", NULL);
	} else {
		EACH (use, rubric->unfit)
			*VEC_PUSH(arena, &copier->kept) = *use;
	}
	strings forbidden = {0};
	strings rules = {0};
	EACH (use, copier->kept) {
		strings *names = (*use)->required ? &rules : &forbidden;
		*VEC_PUSH(arena, names) = (*use)->name;
		EACH (name, (*use)->tables)
			need_table(copier, *name, &copier->tables);
	}
	need_tables_of(copier, yaml_find(root, "data"), false, &copier->tables);
	keep_only(root, "mistakes", &forbidden);
	keep_only(root, "rules", &rules);
	keep_only(root, "views", &copier->tables);
	keep_only(root, "expected", &copier->tables);
	yaml_take(root, "templates", NULL);
	drop_sql_comments(arena, root);
}

/* Where the copy has a query of the data or of an answer, as SECTION.NAME or STEP.CHECK. */
static strings queries_that_stay(struct copier *copier, const struct yaml *root)
{
	static const char *const sections[] = {"expected", "views", "mistakes", "rules"};
	struct arena *arena = &copier->arena;
	strings places = {0};
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		const struct yaml *map = yaml_find(root, sections[i]);
		if (!map)
			continue;
		EACH (member, map->children)
			if (i == 0 || reads_data(copier, member))
				*VEC_PUSH(arena, &places) =
					arena_printf(arena, "%s.%s", map->key, member->key);
	}
	EACH (name, copier->with_queries)
		*VEC_PUSH(arena, &places) = *name;
	return places;
}

/*
 * A digest, or hiding a check, is in vain if something else keeps its expected table in the copy.
 */
static void warn_of_answers(struct copier *copier, struct buffer *report, enum lang lang)
{
	strings told = {0};
	EACH (withheld, copier->withheld) {
		struct yaml_items names = items_of(withheld->equals);
		EACH (name, names) {
			if (!name->text || !expected_named(copier->rubric, name->text) ||
			    !strings_have_caseless(&copier->tables, name->text) ||
			    strings_have_caseless(&told, name->text))
				continue;
			*VEC_PUSH(&copier->arena, &told) = name->text;
			SAY_LINE(report, lang, COPY_GIVES_AWAY, name->text, withheld->check);
		}
	}
}

void student_copy(const struct rubric *rubric, struct lab *lab, struct buffer *text,
                  struct buffer *report, enum lang lang)
{
	struct copier copier = {.rubric = rubric, .lab = lab};
	struct yaml root;
	copy_rubric(&copier, &root);
	yaml_write(text, &root);
	strings queries = queries_that_stay(&copier, &root);
	author_list(report, lang, MESSAGE(COPY_HIDDEN), &copier.hidden);
	author_list(report, lang, MESSAGE(COPY_ALSO_HIDDEN), &copier.also_hidden);
	author_list(report, lang, MESSAGE(COPY_QUERIES_STAY), &queries);
	warn_of_answers(&copier, report, lang);
	if (!lab)
		SAY_LINE(report, lang, COPY_HAS_ANSWERS);
	arena_free(&copier.arena);
}
