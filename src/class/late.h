/* Who was late, and what it costs them. */
#ifndef CLASS_LATE_H
#define CLASS_LATE_H

#include "class/overrides.h"

/* Points, or a percentage of the maximum; either in hundredths. */
struct amount {
	int hundredths;
	bool is_percentage;
};

/* Zeroed, there is neither a deadline nor a rule. */
struct late_policy {
	struct moment due; /* with an offset */
	bool has_rule;
	struct amount amount;
	int64_t period; /* seconds for which the amount is taken; 0 if it is taken once */
	int64_t grace;  /* in seconds */
	struct amount cap;
};

struct penalty {
	int points;
	const char *reason; /* for the student */
};

/* Reads the arguments of --due and --late, either of which may be NULL. */
bool late_read(const char *due, const char *rule, struct late_policy *policy, struct message *why);

struct late_run {
	struct arena *arena;
	const struct late_policy *policy;
	const struct overrides *overrides;
	int max_score;
	enum lang lang;
	notices *told; /* gets those whose lateness can't be known */
};

/*
 * Marks the late students, and returns a penalty for each of the class. NULL if a deadline is
 * missing or has no offset.
 */
struct penalty *late_penalties(const struct late_run *run, students *class, struct message *why);

#endif
