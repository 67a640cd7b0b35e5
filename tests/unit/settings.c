#include <criterion/criterion.h>

#include "spark/settings.h"

TestSuite(settings, .timeout = 60);

#define AQE "spark.sql.adaptive.enabled"
#define BROADCAST "spark.sql.autoBroadcastJoinThreshold"
#define PARTITIONS "spark.sql.shuffle.partitions"
#define ADVISORY "spark.sql.adaptive.advisoryPartitionSizeInBytes"
#define THRESHOLD "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes"
#define ONE(version, key, value) (&(struct settings){version, {&(struct setting){key, value}, 1}})

Test(settings, values_compare_by_meaning)
{
	cr_expect(settings_same(THRESHOLD, "256k", " 262144B") &&
	          settings_same(THRESHOLD, "256KB", "256k"));
	cr_expect(settings_same(BROADCAST, "-1", "-1b") && !settings_same(BROADCAST, "-1", "-1k"));
	cr_expect(settings_same(AQE, "True", "true") && !settings_same(AQE, "1", "true"));
	cr_expect(settings_same("spark.other", "5", "5.0") &&
	          settings_same("spark.other", "1024m", "1g"));
	cr_expect(settings_same(PARTITIONS, "+08", "8") &&
	          !settings_same("spark.other", "08", "8"));
}

Test(settings, what_spark_refuses_is_invalid)
{
	const char *sizes[] = {"256KiB", "256 k", "0.25m", "+1", "", "k", " -1", "9999999p"};
	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		cr_expect_not(settings_valid(THRESHOLD, sizes[i]), "%s", sizes[i]);
	cr_expect_not(settings_valid(PARTITIONS, "8.0") || settings_valid(AQE, "yes"));
	cr_expect(settings_valid("spark.other", "anything"));
}

Test(settings, defaults_follow_the_version)
{
	cr_expect_str_eq(settings_value(&(struct settings){301}, AQE), "false");
	cr_expect_str_eq(settings_value(&(struct settings){302}, AQE), "true");
	cr_expect_null(settings_value(&(struct settings){204}, THRESHOLD));
	cr_expect_str_eq(
		settings_value(
			ONE(400, "spark.sql.adaptive.shuffle.targetPostShuffleInputSize", "1k"),
			ADVISORY),
		"1k");
	cr_expect_eq(settings_number(ONE(400, ADVISORY, "bad"), ADVISORY), 64 << 20);
}

Test(settings, an_adaptive_key_overrides_only_under_aqe)
{
	const char *initial = "spark.sql.adaptive.coalescePartitions.initialPartitionNum";
	cr_expect(settings_override(ONE(400, initial, "9"), PARTITIONS));
	cr_expect_null(settings_override(ONE(301, initial, "9"), PARTITIONS));
	cr_expect_null(settings_override(ONE(400, initial, "9"), BROADCAST));
}

Test(settings, slips_are_found_and_real_keys_are_not_slips)
{
	const char *slips[][2] = {
		{"spark.sql.shuffle.partition", PARTITIONS},
		{"spark.shuffle.partitions", PARTITIONS},
		{"spark.sql.autobroadcastjointhreshold", BROADCAST},
		{"spark.sql.adaptive.skewedPartitionThreshold", THRESHOLD},
		{"spark.sql.adaptive.skewJoin.advisoryPartitionSizeInBytes", ADVISORY},
	};
	for (size_t i = 0; i < COUNT_OF(slips); i++)
		cr_expect(settings_misspelt(ONE(400, slips[i][0], ""), slips[i][1]), "%s",
		          slips[i][0]);
	const char *real[] = {AQE, "spark.sql.ansi.enabled", "spark.sql.adaptive.skewJoin.enabled",
	                      "spark.ui.enabled"};
	for (size_t i = 0; i < COUNT_OF(real); i++)
		cr_expect_null(settings_misspelt(ONE(400, real[i], ""), AQE), "%s", real[i]);
}
