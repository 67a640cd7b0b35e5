/*
 * PySpark logs no plan for a DataFrame that is used through `.rdd`. Its stages still list their
 * RDDs, and the names of the metrics that their tasks added to. Most operators show in those.
 */
#ifndef SPARK_UNPLANNED_H
#define SPARK_UNPLANNED_H

#include "spark/lineage.h"

/* Finds the aggregates and broadcasts among the RDDs, and each one's metric. For lineage.c. */
void unplanned_recover(struct arena *arena, struct lineage *lineage);

/* The stage that wrote what a shuffle reads, or NULL. */
const struct stage *unplanned_map_stage(const struct lineage *lineage,
                                        const struct lineage_rdd *shuffle);

/* Whether AQE split a partition of the join, as shown by a side that was read more than once. */
bool unplanned_is_skew_join(const struct lineage *lineage, const struct lineage_rdd *join);

/* The value that the shuffle shows a setting to have had, or NULL. */
const char *unplanned_setting(struct arena *arena, const struct lineage *lineage,
                              const struct lineage_rdd *shuffle, const char *key);

/*
 * How many of the stage's operators counted rows, besides one scan of files, its aggregates and its
 * shuffle joins. Filters, generators and broadcast joins look alike. NOT_LOGGED if it can't tell.
 */
int unplanned_count_unnamed(const struct stage *stage);

#endif
