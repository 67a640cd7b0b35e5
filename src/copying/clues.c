#include "copying/clues.h"

#include <xxhash.h>

#include "evidence/chain.h"
#include "grade/other-data.h"

static void add(struct arena *arena, struct clues *clues, struct clue clue, enum flag flag,
                uint64_t value)
{
	clue.flag = (uint16_t)flag;
	clue.value = value;
	*VEC_PUSH(arena, &clues->all) = clue;
}

/* Only runs behind an output count, as a course's machine image may come with logs of its own. */
static void search_output(struct evidence *evidence, const struct target *target,
                          const struct lab *lab, struct clue clue, struct clues *clues)
{
	struct arena *arena = &evidence->arena;
	const struct output *output = evidence_output(evidence, target);
	const struct origin *origin = evidence_origin(evidence, target);
	struct run run = origin->run;
	EACH (set, output->sets)
		if (*set->uuid)
			add(arena, clues, clue, FLAG_SHARED_PARTS,
			    XXH3_64bits(set->uuid, strlen(set->uuid)));
	if (!run.app)
		return;
	/* A local app's id is only the time, so the query's own time goes with it. */
	if (*run.app->id)
		add(arena, clues, clue, FLAG_SHARED_RUN,
		    XXH3_64bits_withSeed(
			    run.app->id, strlen(run.app->id),
			    (uint64_t)execution_start(run.chain->links.items->execution)));
	if (origin->size_differs)
		add(arena, clues, clue, FLAG_SIZE_MISMATCH, 0);
	if (other_data_was_read(lab, run))
		add(arena, clues, clue, FLAG_FOREIGN_LOG, 0);
}

strings clues_reports(struct arena *arena, const struct rubric *rubric)
{
	strings reports = {0};
	EACH (step, rubric->steps) {
		EACH (path, step->paths) {
			if (ends_with(*path, ".md") && !strings_find(&reports, *path, NULL))
				*VEC_PUSH(arena, &reports) = *path;
		}
	}
	return reports;
}

static bool sketch_reports(struct evidence *evidence, struct sketch *sketch)
{
	struct buffer all = {0};
	strings reports = clues_reports(&evidence->arena, evidence->rubric);
	EACH (path, reports) {
		const struct file *file = submission_find(evidence->submission, *path);
		struct span text;
		struct message ignored;
		if (file && file_read_text(&evidence->arena, file, &text, &ignored)) {
			buffer_add(&all, text);
			buffer_putc(&all, '\n');
		}
	}
	bool sketched = sketch_make(buffer_span(&all), sketch);
	buffer_free(&all);
	return sketched;
}

struct clues clues_find(struct evidence *evidence, struct lab *lab, uint32_t student)
{
	other_data_measure(lab, false);
	struct clues clues = {0};
	EACH (target, evidence->rubric->outputs)
		search_output(evidence, target, lab,
		              (struct clue){.student = student, .output = (uint16_t)target->index},
		              &clues);
	const char *id = evidence->submission->manifest.student;
	if (id)
		add(&evidence->arena, &clues,
		    (struct clue){.student = student, .output = UINT16_MAX}, FLAG_SHARED_ID,
		    XXH3_64bits(id, strlen(id)));
	clues.sketched = sketch_reports(evidence, &clues.sketch);
	return clues;
}
