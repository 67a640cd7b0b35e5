#include <criterion/criterion.h>

#include "base/limits.h"
#include "files/block.h"
#include "files/stream.h"
#include "tests/unit/scratch.h"
#include "tests/unit/squeeze.h"

#include "result/messages/files.def"

TestSuite(stream, .init = scratch_enter, .fini = scratch_leave, .timeout = 60);

/* Lines that hardly compress, and one that is longer than any run. */
static struct buffer sample(void)
{
	struct buffer text = {0};
	for (unsigned i = 0; i < 30000; i++) {
		buffer_printf(&text, "%x\n", i * 2654435761U);
		if (i == 20000)
			buffer_repeat(&text, "long ", 60000);
	}
	buffer_puts(&text, "no newline");
	return text;
}

static enum stream_end drain(struct stream *stream, struct buffer *out, struct message *why)
{
	cr_assert(stream);
	bool whole = true;
	for (struct span lines; stream_lines(stream, &lines); whole = span_ends(lines, "\n")) {
		cr_assert(whole && lines.size);
		buffer_add(out, lines);
	}
	return stream_close(stream, why);
}

/* Reads from memory and from disk. Returns the wording of the fault, if there is one. */
static const struct wording *read_both(struct span bytes, enum codec codec, int64_t limit,
                                       struct span expected)
{
	struct message why[2] = {0};
	struct file files[] = {file_in_memory("f", bytes), {"f", .disk_path = "f"}};
	cr_assert(file_replace("f", bytes, why));
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		struct buffer out = {0};
		enum stream_end end =
			drain(stream_open(&files[i], codec, limit, why), &out, &why[i]);
		cr_expect_eq(end == STREAM_CUT, why[i].wording == &M_FILE_CUT);
		cr_expect(span_equal(buffer_span(&out), expected), "codec %d: %zu bytes, not %zu",
		          codec, out.size, expected.size);
		buffer_free(&out);
	}
	cr_expect_eq(why[0].wording, why[1].wording);
	return why[0].wording;
}

Test(stream, names_give_codecs)
{
	cr_expect_eq(codec_of_log("local-1.lz4.inprogress"), CODEC_LZ4_JAVA);
	cr_expect_eq(codec_of_log("events_2_local-1.zstd.compact"), CODEC_ZSTD);
	cr_expect_eq(codec_of_log("local-1.inprogress"), CODEC_NONE);
	cr_expect_eq(codec_of_part("part-0.csv.snappy"), CODEC_SNAPPY_HADOOP);
	cr_expect_eq(codec_of_part("part-0.snappy.parquet"), CODEC_NONE);
	cr_expect_eq(codec_of_part("USERS.CSV.GZ"), CODEC_GZIP);
}

Test(stream, every_codec_reads_joined_streams)
{
	struct buffer text = sample();
	for (enum codec codec = CODEC_NONE; codec <= CODEC_SNAPPY_HADOOP; codec++) {
		struct buffer file = {0};
		add_streams(&file, codec, buffer_span(&text));
		cr_expect_null(read_both(buffer_span(&file), codec, (int64_t)text.size,
		                         buffer_span(&text)));
		cr_expect_eq(read_both(buffer_span(&file), codec, 12, span_of("0\n9e3779b1\n")),
		             &M_FILE_TOO_LARGE);
		cr_expect_null(read_both(span_of(""), codec, 0, span_of("")));
		buffer_free(&file);
	}
	buffer_free(&text);
}

Test(stream, all_before_a_cut_or_damage_is_delivered)
{
	for (enum codec codec = CODEC_GZIP; codec <= CODEC_SNAPPY_HADOOP; codec++) {
		struct buffer file = {0};
		add_stream(&file, codec, span_of("one\ntw"));
		size_t first = file.size;
		add_stream(&file, codec, span_of("o\nthree\n"));
		for (size_t size = first + 1; size < first + 4; size++)
			cr_expect_eq(read_both((struct span){file.data, size}, codec, MIB,
			                       span_of("one\ntw")),
			             &M_FILE_CUT);
		file.size = first;
		buffer_puts(&file, "text that was never compressed");
		cr_expect(read_both(buffer_span(&file), codec, MIB, span_of("one\n")));
		buffer_free(&file);
	}
}

Test(stream, lz4_checks_its_checksum_and_end_mark)
{
	struct buffer file = {0};
	add_stream(&file, CODEC_LZ4_JAVA, span_of("one\n"));
	file.size -= 21;
	cr_expect_eq(read_both(buffer_span(&file), CODEC_LZ4_JAVA, MIB, span_of("one\n")),
	             &M_FILE_CUT);
	file.data[file.size - 2] = 'E';
	cr_expect_eq(read_both(buffer_span(&file), CODEC_LZ4_JAVA, MIB, span_of("")),
	             &M_FILE_DAMAGED);
	buffer_free(&file);
}

Test(stream, huge_blocks_and_lines_are_refused)
{
	/* Empty frames with windows of 128 MiB, as `zstd --long` writes, and of twice that. */
	struct span long_window = {"\x28\xB5\x2F\xFD\x00\x88\x01\x00\x00", 9};
	struct span wide_window = {"\x28\xB5\x2F\xFD\x00\x90\x01\x00\x00", 9};
	cr_expect_null(read_both(long_window, CODEC_ZSTD, MIB, span_of("")));
	cr_expect_eq(read_both(wide_window, CODEC_ZSTD, MIB, span_of("")), &M_FILE_BLOCK_TOO_LARGE);
	cr_expect_eq(read_both(span_of("\x7F\xFF\xFF\xFF"), CODEC_LZ4_HADOOP, MIB, span_of("")),
	             &M_FILE_BLOCK_TOO_LARGE);

	struct message why;
	struct buffer out = {0};
	char *zeros = xcalloc(LIMIT_LINE_BYTES + MIB, 1);
	struct file line = file_in_memory("f", (struct span){zeros, LIMIT_LINE_BYTES + MIB});
	cr_expect_eq(drain(stream_open(&line, CODEC_NONE, INT64_MAX, &why), &out, &why),
	             STREAM_FAILED);
	cr_expect(why.wording == &M_FILE_LINE_TOO_LONG && !out.size);
	free(zeros);
}

static void expect_shared_out(struct span text, int64_t step)
{
	struct message why;
	struct file files[] = {file_in_memory("f", text), {"f", .disk_path = "f"}};
	cr_assert(file_replace("f", text, &why));
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		struct buffer out = {0};
		for (int64_t at = 0; at < (int64_t)text.size + step; at += step)
			drain(stream_open_range(&files[i], at, at + step, &why), &out, &why);
		cr_expect(span_equal(buffer_span(&out), text), "step %d", (int)step);
		buffer_free(&out);
	}
}

Test(stream, ranges_share_out_every_line_once)
{
	for (int64_t step = 1; step < 16; step++)
		expect_shared_out(span_of("\nab\n\n\ncdefg\nh\nij"), step);
	struct buffer text = sample();
	expect_shared_out(buffer_span(&text), 70001);
	expect_shared_out(buffer_span(&text), 200003);
	buffer_free(&text);
}

Test(stream, a_block_must_have_exactly_its_size)
{
	static const struct {
		enum codec codec;
		bool framed;
		bool (*decode)(struct span block, char *out, size_t size);
	} kinds[] = {
		{CODEC_GZIP, true, block_gzip},
		{CODEC_ZSTD, true, block_zstd},
		{CODEC_LZ4_HADOOP, true, block_lz4_hadoop},
		{CODEC_LZ4_JAVA, false, block_lz4},
		{CODEC_SNAPPY_JAVA, false, block_snappy},
	};
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		char room[ROOM];
		char out[8] = "";
		struct buffer framed = {0};
		add_stream(&framed, kinds[i].codec, span_of("abc"));
		add_stream(&framed, kinds[i].codec, span_of("def"));
		struct span block = kinds[i].framed
		                            ? buffer_span(&framed)
		                            : squeeze(kinds[i].codec, span_of("abcdef"), room);
		cr_expect(kinds[i].decode(block, out, 6) && strcmp(out, "abcdef") == 0);
		cr_expect(!kinds[i].decode(block, out, 5) && !kinds[i].decode(block, out, 7));
		cr_expect(!kinds[i].decode((struct span){block.data, block.size - 1}, out, 6));
		buffer_free(&framed);
	}
}
