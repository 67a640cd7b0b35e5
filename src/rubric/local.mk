libskewgrade_a_SOURCES += %D%/arguments.c %D%/arguments.h
libskewgrade_a_SOURCES += %D%/builtin.c %D%/builtin.h
libskewgrade_a_SOURCES += %D%/data.c %D%/data.h
libskewgrade_a_SOURCES += %D%/expected.c %D%/expected.h
libskewgrade_a_SOURCES += %D%/field.c %D%/field.h
libskewgrade_a_SOURCES += %D%/include.c %D%/include.h
libskewgrade_a_SOURCES += %D%/lint.c
libskewgrade_a_SOURCES += %D%/rubric.c %D%/rubric.h
libskewgrade_a_SOURCES += %D%/query.c %D%/query.h
libskewgrade_a_SOURCES += %D%/rules.c
libskewgrade_a_SOURCES += %D%/steps.c
libskewgrade_a_SOURCES += %D%/upgrade.c %D%/upgrade.h
libskewgrade_a_SOURCES += %D%/yaml.c %D%/yaml.h

cli_tests += tests/cli/rubric.sh
cli_tests += tests/cli/stored.sh
cli_tests += tests/cli/language.sh
unit_tests += tests/unit/yaml.c
