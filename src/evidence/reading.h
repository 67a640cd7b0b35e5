/*
 * The figures that can fairly be read off an app's stages. A lab seldom says whether failed
 * attempts, tasks that read nothing or a stage's earlier attempts count, so every way is one.
 */
#ifndef EVIDENCE_READING_H
#define EVIDENCE_READING_H

#include "spark/app.h"
#include "spark/spread.h"

struct reading {
	int stage;
	struct spread records, bytes; /* read from shuffles, over the tasks */
	bool largest;                 /* counted this way, no stage has a larger maximum */
};

struct readings {
	/* Of stages that read a shuffle; Spark's own way of counting first. */
	VEC(struct reading) all;
	bool partial; /* a stage is left out, as the log lacks some of its tasks */
};

struct readings readings_of(struct arena *arena, const struct app *app);

#endif
