#include <archive.h>
#include <archive_entry.h>
#include <criterion/criterion.h>
#include <locale.h>

#include "base/limits.h"
#include "files/archive.h"
#include "tests/unit/scratch.h"

#include "result/messages/files.def"

TestSuite(archive, .init = scratch_enter, .fini = scratch_leave, .timeout = 60);

static void add_entry(struct archive *writer, struct arena *arena, struct span words)
{
	struct archive_entry *entry = archive_entry_new();
	const char *text = arena_span(arena, words);
	size_t size = strcspn(text, "=>&");
	char kind = text[size];
	const char *rest = text + size + (kind != '\0');
	archive_entry_set_pathname(entry, arena_span(arena, (struct span){text, size}));
	archive_entry_set_mode(entry, 0755 | (kind == '>' ? AE_IFLNK : kind ? AE_IFREG : AE_IFDIR));
	archive_entry_set_size(entry, kind == '=' ? (la_int64_t)strlen(rest) : 0);
	if (kind == '>')
		archive_entry_set_symlink(entry, rest);
	if (kind == '&')
		archive_entry_set_hardlink(entry, rest);
	cr_assert(archive_write_header(writer, entry) >= ARCHIVE_WARN);
	if (kind == '=')
		archive_write_data(writer, rest, strlen(rest));
	archive_entry_free(entry);
}

/* Writes "folder", "file=contents", "symbolic>target" and "hard&target", as the name says. */
static void pack(const char *name, const char *options, const char *entries)
{
	struct arena arena = {0};
	struct archive *writer = archive_write_new();
	cr_assert(archive_write_set_format_filter_by_ext(
			  writer, strstr(name, ".zst") ? ".tar" : name) == ARCHIVE_OK);
	if (strstr(name, ".zst"))
		archive_write_add_filter_zstd(writer);
	cr_assert(archive_write_set_options(writer, options) == ARCHIVE_OK);
	archive_write_set_passphrase(writer, "word");
	cr_assert(archive_write_open_filename(writer, name) == ARCHIVE_OK);
	for (struct span rest = span_of(entries); rest.size;)
		add_entry(writer, &arena, span_cut(&rest, ' '));
	archive_write_free(writer);
	arena_free(&arena);
}

static void expect_unpacked(const char *name, const char *entries, const char *expected)
{
	struct message why;
	pack(name, "", entries);
	scratch_expect_tree(tree_open(name, &why), expected);
}

static struct buffer bytes_of(const char *name)
{
	struct buffer bytes = {0};
	struct message why;
	cr_assert(file_read(&(struct file){name, .disk_path = name}, MIB, &bytes, &why));
	return bytes;
}

static struct tree *open_bytes(struct span bytes, struct message *why)
{
	struct file file = file_in_memory("upload", bytes);
	return tree_open_file(&file, why);
}

Test(archive, every_format_gives_the_same_tree)
{
	static const char *const names[] = {"a.zip",     "a.tar",    "a.tar.gz",
	                                    "a.tar.bz2", "a.tar.xz", "a.tar.zst"};
	for (size_t i = 0; i < COUNT_OF(names); i++)
		expect_unpacked(
			names[i],
			"./w/z=old w/out/a/b=1 w/empty w\\win\\c=2 w/none= __MACOSX/w/._z=x "
			"w/.git/HEAD=x w/venv/pyvenv.cfg=x w/venv/bin/a=x w/pyvenv.cfg=3 w/z=new",
			"w/ w/empty/ w/none= w/out/ w/out/a/ w/out/a/b=1 w/pyvenv.cfg=3 w/win/ "
			"w/win/c=2 w/z=new");
}

Test(archive, korean_names_survive_in_any_encoding)
{
	expect_unpacked("cp949.zip", "\xB1\xE8/a=1 \xB1\xE8\\b=2",
	                "\xB1\xE8/ \xB1\xE8/a=1 \xB1\xE8/b=2");
	expect_unpacked("mac.zip", "\u1112\u1161\u11AB/a=1", "한/ 한/a=1");
	struct message why;
	cr_assert(setlocale(LC_CTYPE, "C.UTF-8"));
	pack("flagged.zip", "", "김/a=1");
	setlocale(LC_CTYPE, "C");
	scratch_expect_tree(tree_open("flagged.zip", &why), "김/ 김/a=1");
}

Test(archive, no_name_or_link_leads_out)
{
	expect_unpacked("a.zip", "../up=1 a/../../b=2 /root/c=3 l>/outside m>../a",
	                "(unsafe)!unreadable-file a/ a/(unsafe)!unreadable-file l!unreadable-file "
	                "m!unreadable-file root/ root/c=3");
	expect_unpacked(
		"a.tar", "d/f=1 d/g>../h h&./d/f x/y/e>../../d d/up>.. p>q q>p",
		"d/ d/f=1 d/g=1 d/up!unreadable-file h=1 p!unreadable-file "
		"q!unreadable-file x/ x/y/ x/y/e/ x/y/e/f=1 x/y/e/g=1 x/y/e/up!unreadable-file");
}

Test(archive, a_bad_entry_costs_only_itself)
{
	static const char *const methods[] = {"compression=store", "compression=deflate"};
	struct message why;
	for (size_t i = 0; i < COUNT_OF(methods); i++) {
		pack("a.zip", methods[i], "first=1 middle=some-contents last=3");
		struct buffer zip = bytes_of("a.zip");
		char *name = memmem(zip.data, zip.size, "middle", strlen("middle"));
		size_t extra_size = (unsigned char)name[-2];
		name[strlen("middle") + extra_size] ^= 4;
		scratch_expect_tree(open_bytes(buffer_span(&zip), &why),
		                    "first=1 last=3 middle!damaged-file");
		buffer_free(&zip);
	}
	pack("locked.zip", "encryption=zipcrypt", "a=1");
	cr_expect(!tree_open("locked.zip", &why) && why.wording == &M_ARCHIVE_ENCRYPTED);
}

Test(archive, a_compression_method_that_we_lack_is_no_submission)
{
	enum { LOCAL_METHOD = 8, CENTRAL_METHOD = 10, DEFLATE64 = 9 };
	struct message why;
	pack("a.zip", "", "a=1");
	struct buffer zip = bytes_of("a.zip");
	zip.data[LOCAL_METHOD] = DEFLATE64;
	((char *)memmem(zip.data, zip.size, "PK\1\2", 4))[CENTRAL_METHOD] = DEFLATE64;
	cr_expect(!open_bytes(buffer_span(&zip), &why) && why.wording == &M_ARCHIVE_UNKNOWN_METHOD);
	buffer_free(&zip);
}

Test(archive, half_an_upload_is_no_submission)
{
	static const char *const names[] = {"a.zip", "a.tar.gz"};
	struct message why;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		pack(names[i], "", "first=1 second=2 third=3");
		struct buffer bytes = bytes_of(names[i]);
		for (size_t size = 0; size < bytes.size; size++) {
			struct tree *tree = open_bytes((struct span){bytes.data, size}, &why);
			cr_expect(!tree && strcmp(why.wording->code, "bad-archive") == 0, "%s %zu",
			          names[i], size);
		}
		buffer_free(&bytes);
	}
	cr_expect(!open_bytes(span_of("just words\n"), &why) && why.wording == &M_ARCHIVE_UNKNOWN);
}

Test(archive, a_gzip_must_match_its_checksum)
{
	enum { TRAILER_SIZE = 8 };
	struct message why;
	pack("a.tar.gz", "", "a=1");
	struct buffer bytes = bytes_of("a.tar.gz");
	size_t checksum = bytes.size - TRAILER_SIZE;
	buffer_add(&bytes, (struct span){"\0\0\0", 3});
	scratch_expect_tree(open_bytes(buffer_span(&bytes), &why), "a=1");
	bytes.data[checksum] ^= 1;
	cr_expect(!open_bytes(buffer_span(&bytes), &why) && why.wording == &M_ARCHIVE_DAMAGED);
	buffer_free(&bytes);
}

Test(archive, limits_are_met_before_anything_is_loaded)
{
	struct message why;
	struct file file = {"a.tar.gz", .disk_path = "a.tar.gz"};
	pack(file.path, "", "a=1 b=2 c=3");
	struct archive_reader *reader = archive_reader_open(&file, &why);
	struct tree *trees[] = {tree_new(), tree_new(), tree_new()};
	cr_expect(!archive_reader_list(reader, trees[0], 2, MIB, &why) &&
	          why.wording == &M_FILE_TOO_MANY);
	cr_expect(!archive_reader_list(reader, trees[1], 3, 1000, &why) &&
	          why.wording == &M_ARCHIVE_TOO_LARGE);
	cr_assert(archive_reader_list(reader, trees[2], 3, MIB, &why));
	trees[2]->files.items[2].size = LIMIT_ARCHIVE_BYTES;
	cr_expect(!archive_reader_load(reader, trees[2], &why) &&
	          why.wording == &M_ARCHIVE_TOO_LARGE);
	cr_expect_eq(trees[2]->contents.count, 0);
	for (size_t i = 0; i < COUNT_OF(trees); i++)
		tree_free(trees[i]);
	archive_reader_close(reader);
}

static void expect_student(struct archive_reader *reader, const struct tree *class,
                           const char *folder, const char *expected)
{
	struct message why;
	struct file_range files = tree_below(class, folder);
	struct tree *tree = tree_of_files(files.items, files.count, folder, &why);
	cr_assert(tree && archive_reader_load(reader, tree, &why));
	scratch_expect_tree(tree, expected);
}

Test(archive, a_class_is_loaded_a_student_at_a_time)
{
	struct message why;
	struct file file = {"class.zip", .disk_path = "class.zip"};
	pack(file.path, "", "kim/a=1 lee/a=2 lee/theirs>../kim/a kim/own>a");
	struct archive_reader *reader = archive_reader_open(&file, &why);
	struct tree *class = tree_new();
	cr_assert(reader && archive_reader_list(reader, class, LIMIT_FILES, MIB, &why));
	cr_expect(tree_find(class, "lee/a")->size == 1 && tree_find(class, "lee/a")->entry == 2);
	expect_student(reader, class, "lee", "a=2 theirs!unreadable-file");
	expect_student(reader, class, "kim", "a=1 own=1");
	cr_expect_eq(class->contents.count, 0);
	tree_free(class);
	archive_reader_close(reader);
}
