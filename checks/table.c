/* The step's output holds an expected table. */
#include "checks/difference.h"
#include "checks/kinds.h"
#include "grade/found.h"
#include "rubric/data.h"

#include "result/messages/checks.def"
#include "result/messages/rubric.def"

struct parameters {
	const struct target *output;
	VEC(size_t) equals; /* among the rubric's expected tables; any one of them is right */
	enum table_format format;
	bool any_names;
	int key_columns;
	mistakes mistakes;
};

static const struct truth *first_truth(const struct lab *lab, const struct parameters *parameters)
{
	return &lab->truths[parameters->equals.items[0]];
}

static struct found read_output(struct arena *arena, const struct grading *grading,
                                const struct parameters *parameters)
{
	struct form form = {first_truth(grading->lab, parameters), parameters->format,
	                    parameters->any_names};
	return found_read(arena, evidence_output(grading->evidence, parameters->output), &form);
}

/* Keeps only the size and digest, so that one step's huge table can't use up another's memory. */
static const void *summarise_output(struct evidence *evidence, const void *parameters,
                                    void *grading)
{
	struct arena arena = {0};
	struct found whole = read_output(&arena, grading, parameters);
	arena_free(&arena);
	struct found *summary = ARENA_NEW(&evidence->arena, struct found);
	*summary =
		(struct found){{.rows = whole.table.rows}, whole.digest, .failure = whole.failure};
	return summary;
}

static bool is_right(const struct lab *lab, const struct parameters *parameters,
                     const struct found *found)
{
	EACH (index, parameters->equals) {
		const struct truth *truth = &lab->truths[*index];
		if (truth->table.rows == found->table.rows && truth->digest == found->digest)
			return true;
	}
	return false;
}

/* A summary of another step's own table, if it should be the same as this one's; or NULL. */
static const struct found *peer_table(struct grading *grading, const struct parameters *own,
                                      const struct step *step)
{
	const struct parameters *peer = kind_parameters(&table_kind, step);
	if (step == grading->step || !peer || peer->equals.items[0] != own->equals.items[0] ||
	    !evidence_output(grading->evidence, peer->output)->parts.count ||
	    evidence_origin(grading->evidence, peer->output)->copied)
		return NULL;
	const struct found *found =
		evidence_once(grading->evidence, summarise_output, peer, grading);
	return found->failure.wording ? NULL : found;
}

/* Which outputs agree tells the student where to look: in this script, or in what they share. */
static void compare_with_peers(struct grading *grading, const struct parameters *parameters,
                               const struct found *found)
{
	strings alike = {0};
	strings right = {0};
	EACH (step, grading->evidence->rubric->steps) {
		const struct found *peer = peer_table(grading, parameters, step);
		if (peer && peer->digest == found->digest)
			*VEC_PUSH(grading->arena, &alike) =
				arena_printf(grading->arena, "%d", step->number);
		else if (peer && is_right(grading->lab, parameters, peer))
			*VEC_PUSH(grading->arena, &right) =
				arena_printf(grading->arena, "%d", step->number);
	}
	const char *path = grading->output->path;
	if (alike.count)
		grading_note(grading, path,
		             MESSAGE(WRONG_ALIKE, arena_join(grading->arena, &alike, ", ")));
	else if (right.count)
		grading_note(grading, path,
		             MESSAGE(ODD_ONE_OUT, arena_join(grading->arena, &right, ", ")));
}

static void explain(struct grading *grading, const struct parameters *parameters,
                    const struct found *found)
{
	struct message message;
	/* A student's odd values can make a sound query fail, and that costs only the diagnosis. */
	grading_try(grading, &parameters->mistakes, &found->table, grading->output->path, &message);
	difference_report(grading, &first_truth(grading->lab, parameters)->table, &found->table,
	                  parameters->key_columns ? (size_t)parameters->key_columns : 1);
	compare_with_peers(grading, parameters, found);
}

static void grade_table(struct grading *grading, const void *parameters)
{
	const char *path = grading->output->path;
	const struct origin *origin = evidence_origin(grading->evidence, grading->output);
	if (origin->absence.wording || origin->copied) {
		grading_error(grading, path, origin->copied ? origin->remark : origin->absence);
		return;
	}
	struct found found = read_output(grading->arena, grading, parameters);
	if (found.failure.wording)
		grading_error(grading, path, found.failure);
	else if (!is_right(grading->lab, parameters, &found))
		explain(grading, parameters, &found);
	if (found.ignored.count)
		grading_note(grading, path,
		             MESSAGE(EXTRA_COLUMNS, path,
		                     arena_join(grading->arena, &found.ignored, ",")));
	if (origin->remark.wording)
		grading_note(grading, path, origin->remark);
}

static const struct expected *first_expected(const struct loader *loader,
                                             const struct parameters *parameters)
{
	return &loader->rubric->expected.items[parameters->equals.items[0]];
}

static bool read_equals(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	strings names = {0};
	EACH (expected, loader->rubric->expected)
		*VEC_PUSH(loader->arena, &names) = expected->name;
	parameters->output = loader->check->output;
	struct yaml_items items = items_of(node);
	EACH (item, items) {
		size_t *index = VEC_PUSH(loader->arena, &parameters->equals);
		if (!read_choice(loader, item, &names, index))
			return false;
		const struct expected *first = first_expected(loader, parameters);
		if (loader->rubric->expected.items[*index].columns.count != first->columns.count)
			return REJECT(loader, item, OTHER_COLUMNS, names.items[*index],
			              first->name);
	}
	return true;
}

static bool read_key_columns(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	size_t columns = first_expected(loader, parameters)->columns.count;
	return read_count(loader, node, &parameters->key_columns) &&
	       ((size_t)parameters->key_columns <= columns ||
	        REJECT(loader, node, NOT_A_COUNT, node->key, node->text, PLAIN(columns)));
}

static bool read_known_mistakes(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	return read_table_mistakes(loader, node, &first_expected(loader, parameters)->columns,
	                           &parameters->mistakes);
}

/* Tracing a run takes knowing from which data an output is made, and which outputs are alike. */
static bool finish(struct loader *loader, const struct yaml *node, void *target)
{
	const struct parameters *parameters = target;
	(void)node;
	if (parameters->output) {
		struct target *output = &loader->rubric->outputs.items[parameters->output->index];
		output->table = first_expected(loader, parameters)->name;
		output->format = parameters->format;
	}
	return true;
}

static const struct field fields[] = {
	{"equals", read_equals, 0, REQUIRED},
	{"format", read_format, offsetof(struct parameters, format), REQUIRED},
	{"any_names", read_flag, offsetof(struct parameters, any_names)},
	{"key_columns", read_key_columns},
	{"mistakes", read_known_mistakes},
	{0},
};

const struct kind table_kind = {
	.name = "table",
	.title = &M_TITLE_TABLE,
	.fields = fields,
	.size = sizeof(struct parameters),
	.needs_run = true,
	.needs_output = true,
	.finish = finish,
	.grade = grade_table,
};
