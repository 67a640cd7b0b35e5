libskewgrade_a_SOURCES +=
