/*
 * Calls into a shared library that is loaded only when it is first needed. Loading libarchive and
 * libsnappy, with the eight that they bring along, would double the time that any command takes to
 * start. configure checks for them as for the others.
 */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

/* The library's function, to be called as usual: LIBARCHIVE(archive_read_new)(). */
#define LIBARCHIVE(function) LIBRARY_FUNCTION("libarchive.so.13", function)
#define LIBSNAPPY(function) LIBRARY_FUNCTION("libsnappy.so.1", function)

#define LIBRARY_FUNCTION(soname, function) \
	__extension__({ \
		static void *_Atomic address; \
		if (!address) \
			address = library_find(soname, #function); \
		(__typeof__(function) *)address; \
	})

/* Loads the library if need be, for good. Dies if it or the symbol is missing. */
void *library_find(const char *soname, const char *symbol);

#endif
