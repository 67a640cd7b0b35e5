/*
 * Every limit on input, each far above real use. Input past one is refused at once, with a
 * message that names it. skewgrade(1) lists them under LIMITS.
 */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

#include <stdint.h>

#define MIB (INT64_C(1) << 20)

/* A submission */
#define LIMIT_FILES 100000              /* files and folders, or archive entries */
#define LIMIT_FOLDER_DEPTH 32           /* folders inside folders */
#define LIMIT_ARCHIVE_BYTES (512 * MIB) /* an archive's entries together, unpacked */
#define LIMIT_DOCUMENT_BYTES (1 * MIB)  /* a report, a JSON answer or a rubric */
#define LIMIT_SCRIPT_BYTES (32 * MIB)   /* a script, or a notebook with its pictures */
#define LIMIT_MARKDOWN_BRACKETS 20000   /* cmark is quadratic in these */
#define LIMIT_MARKDOWN_INDENT 500       /* and in this, the column of a list item's marker */
#define LIMIT_ANSWER_VALUES 10000       /* in a JSON answer */

/* Compressed data */
#define LIMIT_BLOCK_BYTES (128 * MIB) /* one block, or zstd's window; a power of two */

/* Tables */
#define LIMIT_OUTPUT_BYTES (256 * MIB)   /* one output's parts together, decompressed */
#define LIMIT_OUTPUT_CELLS 10000000      /* one output's rows times its columns */
#define LIMIT_EVIDENCE_BYTES (768 * MIB) /* one table in memory, or one expected file */
#define LIMIT_FIELD_BYTES (1 * MIB)      /* one value */
#define LIMIT_PAIRING_STEPS 100000000    /* rows tried in pairing two tables within a tolerance */
#define LIMIT_COLUMNS 2000
#define LIMIT_PARQUET_ROWS 1000000000 /* in one file */
#define LIMIT_PARQUET_FIELDS 100000   /* in its schema, nested ones too */
#define LIMIT_PARQUET_DEPTH 100       /* groups inside groups; a list takes two */
#define LIMIT_PARQUET_FOOTER_BYTES (64 * MIB)
#define LIMIT_PARQUET_PAGE_BYTES (128 * MIB) /* decompressed; DuckDB writes up to 100 MB */

/* Event logs and JSON */
#define LIMIT_LOG_BYTES (4096 * MIB)  /* one application's log, decompressed */
#define LIMIT_LINE_BYTES (128 * MIB)  /* one event, or one line of JSON Lines */
#define LIMIT_LOG_MEMORY (1024 * MIB) /* what is kept of one application */
#define LIMIT_LOG_LINES 20000000      /* lines of one application's log */
#define LIMIT_LOG_SETTINGS 20000000   /* those in force, summed over one application's queries */
#define LIMIT_ALL_LOGS 2         /* a submission's logs together get this many times one's limits */
#define LIMIT_PLAN_DEPTH 1000    /* operators inside operators */
#define LIMIT_PLAN_NODES 1000000 /* operators in one plan */
#define LIMIT_JUDGED_NODES 2000  /* in one that is graded; rules join it with itself */
#define LIMIT_APPENDS 200        /* writes that are traced behind one folder, the newest */
#define LIMIT_COLLECTS 200       /* collects that are tried as an output's source, the likeliest */
#define LIMIT_DRIVER_UPDATES 4000000 /* metric values in one event */
#define LIMIT_SETTINGS 10000         /* settings in one event */
#define LIMIT_JSON_DEPTH 1000        /* as in cJSON */

/* A class */
#define LIMIT_CLASS_FILES 5000000 /* entries of its archive; a folder may have LIMIT_FILES */
#define LIMIT_CLASS_BYTES (256 * 1024 * MIB) /* its tar archive, decompressed */
#define LIMIT_WORKER_SECONDS 60          /* for one submission, unless --timeout says otherwise */
#define LIMIT_WORKER_MEMORY (2048 * MIB) /* unless --memory does */

/* A roster, or overrides */
#define LIMIT_SHEET_BYTES (32 * MIB)
#define LIMIT_SHEET_ROWS 200000
#define LIMIT_STUDENT_ID_BYTES 200
#define LIMIT_GENERATED_FILES 1000 /* in one folder of data */

/* Rubrics */
#define LIMIT_YAML_DEPTH 32
#define LIMIT_YAML_KEYS 1000 /* in one map */
#define LIMIT_QUERY_SECONDS 10
#define LIMIT_REGEXP_STEPS 1000000   /* of a regular expression, from one place in a text */
#define LIMIT_SQL_BYTES (1024 * MIB) /* the expected tables and a query's own memory */

#endif
