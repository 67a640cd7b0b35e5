/* What the Spark installed on this machine does with its event logs. */
#ifndef SPARK_CONF_H
#define SPARK_CONF_H

#include "base/arena.h"

#define SPARK_DEFAULT_EVENTS "/tmp/spark-events"

struct conf {
	const char *path;     /* of spark-defaults.conf, which need not exist; NULL without Spark */
	bool configures_logs; /* it sets spark.eventLog.enabled or .dir, or can't be read */
	bool logs;
	const char *events; /* the folder that logs go to */
};

/* Looks by SPARK_CONF_DIR, then SPARK_HOME, then the spark-submit on PATH. */
struct conf conf_find(struct arena *arena);

#endif
