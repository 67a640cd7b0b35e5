#include "grade/own-data.h"

#include "data/generate.h"
#include "data/student-id.h"

#include "result/messages/own-data.def"

enum { MOST_ATTEMPTS = 50 };

bool own_data_possible(const struct rubric *rubric, struct message *why)
{
	EACH (source, rubric->sources)
		if (!source->generate)
			return FAIL(why, OWN_DATA_NO_GENERATOR, source->file);
	return true;
}

static bool add_source(struct lab *lab, size_t index, struct message *why)
{
	const struct source *source = &lab->rubric->sources.items[index];
	struct generated generated = {0};
	struct source_contents contents;
	bool made = source_generate(source, lab->seed, GENERATE_READ, &generated, why);
	EACH (file, generated.files)
		file->path = strcmp(file->path, source->file) == 0
		                     ? file_name(file->path)
		                     : file->path + strlen(source->file) + 1;
	made = made &&
	       source_read_files(&lab->data, source, generated.files.items, generated.files.count,
	                         &contents, why) &&
	       lab_add_source(lab, index, &contents, why);
	generated_free(&generated);
	return made;
}

static struct lab *generate_lab(const struct rubric *rubric, int64_t seed, struct message *why)
{
	struct lab *lab = lab_new(rubric);
	lab->is_own = true;
	lab->seed = seed;
	bool fine = true;
	for (size_t i = 0; fine && i < rubric->sources.count; i++)
		fine = add_source(lab, i, why);
	if (fine && lab_solve(lab, why))
		return lab;
	lab_free(lab);
	return NULL;
}

static bool is_refusal(const struct rubric *rubric, const struct message *why)
{
	EACH (mistake, rubric->unfit)
		if (why->wording == &(*mistake)->wording)
			return true;
	return false;
}

struct lab *own_data_lab(const struct rubric *rubric, int64_t course_seed, const char *student,
                         struct message *why)
{
	if (!own_data_possible(rubric, why))
		return NULL;
	for (int attempt = 0;; attempt++) {
		struct lab *lab =
			generate_lab(rubric, student_seed(course_seed, student, attempt), why);
		if (lab || attempt == MOST_ATTEMPTS || !is_refusal(rubric, why))
			return lab;
	}
}
